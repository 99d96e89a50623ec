"""The request target that a server receives for a feed's address, a redirect or a link."""

import pytest

from tests.harness import wait_until
from tests.sources.feeds.site import build_item, build_page, build_redirect, build_rss

ESCAPED_QUERY = "?q=site%3Anews.example%2Fworld%2c%7E&sig=a%2Bb%3D&t=a:b+c"


def test_percent_escapes_are_sent_as_given(feeds, site, start_poller):
    site.add_route("/a%3Ab", build_redirect(f"/c%40d{ESCAPED_QUERY}"))
    site.add_route("/c%40d", build_rss(build_item("Teaser.", link=f"/e%2Cf{ESCAPED_QUERY}#top")))
    feeds.add_feed(site.get_url(f"/a%3Ab{ESCAPED_QUERY}").replace("//", "//me:pw@"), full_text=True)
    start_poller(allow_private=True)
    wait_until(lambda: feeds.find_feed(1).items or feeds.find_feed(1).last_error)
    assert [request.target for request in site.requests] == [
        f"/a%3Ab{ESCAPED_QUERY}",
        f"/c%40d{ESCAPED_QUERY}",
        "/robots.txt",
        f"/e%2Cf{ESCAPED_QUERY}",
    ]


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        ("/köln/rss?q=grüne welle%21", "/k%C3%B6ln/rss?q=gr%C3%BCne%20welle%21"),
        ("?email=me@127.0.0.1:{port}", "/?email=me@127.0.0.1:{port}"),
    ],
)
def test_other_characters_are_escaped_only_if_required(feeds, site, start_poller, suffix, expected):
    feeds.add_feed(site.get_url(suffix.format(port=site.server_port)))
    start_poller()
    wait_until(lambda: feeds.find_feed(1).last_poll)
    assert [request.target for request in site.requests] == [expected.format(port=site.server_port)]


def test_robots_txt_is_checked_against_the_normalized_path(feeds, site, start_poller):
    site.add_route("/robots.txt", "User-agent: *\nAllow: /ok/\nDisallow: /private\n")
    site.add_route("/private", build_page("The payroll is kept here. " * 40))
    site.add_route("/moved", build_redirect(site.get_url("/ok/../private")))
    disallowed = ["/ok/../private", "/ok/%2e%2E/private", "/./private", "/%70rivate", "/moved"]
    paths = [*disallowed, "/ok\\..\\private", "/private/../ok/story"]
    items = [
        build_item(f"Teaser {index}.", link=site.get_url(path)) for index, path in enumerate(paths)
    ]
    feeds.add_feed(site.add_route("/rss", build_rss(*items)), full_text=True)
    start_poller(allow_private=True)
    wait_until(lambda: feeds.find_feed(1).items == len(paths))
    assert {r.target for r in site.requests} == {"/rss", "/robots.txt", "/moved", "/ok/story"}
