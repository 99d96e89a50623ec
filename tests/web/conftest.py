import re
import subprocess

import pytest

from counters.jobs.status import get_status
from stream.app.demo import read_sample_documents
from stream.app.store import open_store
from stream.runtime.settings import StoreConfig
from tests.harness import Framelex, wait_until
from tests.web.clients import create_client, serve_without_workers, wait_until_published


@pytest.fixture
def server_url(framelex, store):
    """The URL of a server without workers, on the test's `store`."""
    return serve_without_workers(framelex, "--redis", store.url)[1]


@pytest.fixture(scope="session")
def demo_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="session")
def demo(demo_directory):
    """The URL of a `demo` that has counted its sample, by two methods. Tests only read it."""
    with Framelex(demo_directory) as framelex:
        methods = "--method", "default", "--method", "manning"
        process = framelex.start_command(
            "demo", "--port", 0, "--workers", 1, *methods, stderr=subprocess.PIPE
        )
        url = next(
            match[0] for line in process.stderr if (match := re.search(r"http://[\d.]+:\d+", line))
        )
        document_count = len(read_sample_documents())
        with open_store(StoreConfig(next(framelex.data_directory.iterdir()))) as store:
            wait_until(lambda: get_status(store)["documents"] == document_count, 300)
            wait_until_published(store)
        yield url
        process.stderr.close()


@pytest.fixture
def demo_command(demo, demo_directory):
    """The command, on the store of `demo`."""
    return Framelex(next(demo_directory.iterdir()))


@pytest.fixture
def api(demo):
    with create_client(demo) as client:
        yield client
