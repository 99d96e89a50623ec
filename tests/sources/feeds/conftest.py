import pytest

from stream.sources.feeds.repositories.registry import FeedRepository
from tests.sources.feeds.poller_thread import PollerThread
from tests.sources.feeds.site import Site


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def feeds(store):
    return FeedRepository(store.redis, store.prefix)


@pytest.fixture
def create_site():
    sites = []
    yield lambda: sites.append(Site()) or sites[-1]
    for site in sites:
        site.close()


@pytest.fixture
def site(create_site):
    return create_site()


@pytest.fixture
def start_poller(feeds):
    """A function that starts a poller, which is stopped when the test ends."""
    pollers = []

    def start_poller(**options):
        pollers.append(PollerThread(feeds, **options))
        return pollers[-1]

    yield start_poller
    for poller in pollers:
        poller.stop_polling()
