import pytest

from stream.sources.feeds.ssrf import is_public_address
from tests.harness import wait_until
from tests.sources.feeds.site import build_item, build_page, build_redirect, build_rss

PRIVATE_IPS = """127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1
    100.64.0.1 224.0.0.1 255.255.255.255 198.18.0.1 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1
    ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:a00:1:: 2001::1
    ff02::1 0x7f.1 2130706433 0177.0.0.1 localhost"""


@pytest.mark.parametrize("address", PRIVATE_IPS.split())
def test_private_addresses(address):
    assert not is_public_address(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2a00::1", "64:ff9b::808:808"])
def test_public_addresses(address):
    assert is_public_address(address)


def test_links_and_redirects_reach_no_private_network(feeds, site, create_site, start_poller):
    private_site = create_site()
    secret = private_site.add_route("/secret", build_page("The payroll is kept here. " * 40))
    hosts = ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "127.1"]
    links = [secret.replace("127.0.0.1", host) for host in hosts]
    for index, link in enumerate(links):
        feeds.add_feed(site.add_route(f"/redirect{index}", build_redirect(link)))
    teasers = [build_item(f"Teaser {index}.", link=link) for index, link in enumerate(links)]
    linking_feed = feeds.add_feed(
        site.add_route("/rss", build_rss(*teasers)), full_text=True, interval=1
    )
    poller = start_poller()
    wait_until(lambda: feeds.find_feed(linking_feed.id).articles_missed == len(links))
    assert not private_site.requests
    assert poller.texts == [f"Teaser {index}." for index in range(len(links))]
    assert [feed.state for feed in feeds.list_feeds()] == ["failing"] * len(links) + ["ok"]
    assert all("--allow-private" in feed.last_error for feed in feeds.list_feeds()[:3])


def test_allow_private_permits_a_redirect_to_a_private_address(
    feeds, site, create_site, start_poller
):
    feeds.add_feed(
        site.add_route(
            "/old",
            build_redirect(create_site().add_route("/rss", build_rss("The tram is late.")), 301),
        )
    )
    poller = start_poller(allow_private=True)
    wait_until(lambda: poller.texts == ["The tram is late."])
