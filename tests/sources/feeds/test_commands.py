"""The feeds commands and `serve`, run as subprocesses. Only feeds on loopback are polled."""

import json
import time

import httpx
import pytest

from tests.harness import wait_until
from tests.sources.feeds.site import Response, build_item, build_page, build_rss

OUTCOMES = "vote harvest season budget festival merger election strike verdict match trip sale"
CAUSES = "weather turnout price report money forecast result timing survey pitch ferry market"


@pytest.fixture
def cli(framelex, redis_url):
    framelex.env["FRAMELEX_REDIS"] = redis_url
    return framelex


def list_feeds(cli):
    return json.loads(cli.run_command("feeds", "list", "--json").stdout)


def test_feeds_are_added_listed_paused_resumed_and_removed(cli):
    assert "No feeds yet" in cli.run_command("feeds", "list").stderr
    urls = ["https://me:hunter2@a.example/rss", "b.example/atom"]
    stderr = cli.run_command("feeds", "add", *urls, "--every", "2h", "--full-text").stderr
    assert "no feed 9" in cli.run_command("feeds", "pause", "2", "9", status=1).stderr
    stderr += cli.run_command("feeds", "pause", urls[0]).stderr
    assert [(f["state"], f["interval"]) for f in list_feeds(cli)] == [
        ("paused", 7200),
        ("new", 7200),
    ]
    stderr += cli.run_command("feeds", "resume", "all").stderr
    stderr += cli.run_command("feeds", "remove", "2").stderr
    table = cli.run_command("feeds", "list").stdout
    assert table.splitlines()[1].split()[:7] == [
        *("1", "new", "0", "never", "due", "full", "https://***@a.example/rss")
    ]
    assert "hunter2" not in stderr and "b.example" not in table


def test_import_adds_valid_urls_and_reports_invalid_ones(cli):
    opml = '<opml><outline xmlUrl="ftp://a.example/"/><outline xmlUrl="https://b.example/"/></opml>'
    assert (
        "ftp://a.example/" in cli.run_command("feeds", "import", "-", input=opml, status=1).stderr
    )
    assert "Added 20 feeds" in cli.run_command("feeds", "import", "--starter").stderr
    assert [feed["lang"] for feed in list_feeds(cli)] == ["", *["en"] * 10, *["de"] * 10]


def test_a_frame_from_a_newly_posted_article_reaches_a_subscriber(framelex, site, create_site):
    pairs = zip(OUTCOMES.split(), CAUSES.split(), strict=True)
    sentences = [f"Officials said that the {a} would hinge on the {b}." for a, b in pairs]
    old = build_item("The ferry is back in service.", link=site.get_url("/gone"))
    disallowed = build_item(
        "The council meets today.", link=site.add_route("/paid/story", build_page(*sentences))
    )
    new = build_item("Much is still […] Read more", link=site.get_url("/story"))
    site.add_route("/robots.txt", "User-agent: *\nDisallow: /paid/\n")
    site.add_route("/story", Response(status=503), build_page(*sentences))
    url = site.add_route("/rss", Response(status=500), build_rss(old, disallowed))
    stalled = create_site().add_route("/rss", Response(build_rss("Never ends."), drip=5))

    server, address = framelex.start_service("--workers", 1, "--allow-private")
    framelex.run_command(
        "feeds", "add", stalled, url, site.get_url("/none"), "--full-text", "--every", "1s"
    )
    wait_until(lambda: framelex.get_status()["documents"] == 2)
    with httpx.stream("GET", f"{address}/v1/events", trust_env=False, timeout=90) as events:
        site.add_route("/rss", build_rss(new, old, disallowed))
        deadline = time.monotonic() + 90
        for line in events.iter_lines():
            assert time.monotonic() < deadline
            entry = json.loads(line[5:]) if line.startswith("data:") else {}
            if entry.get("lemma") == "hinge":
                break
    assert (entry["frame"], entry["count"], entry["status"]) == ("pp:on", 12, "established")
    _, working, missing = wait_until(
        lambda: (feeds := list_feeds(framelex))[1]["items"] == 3 and feeds
    )
    assert (working["state"], working["articles_missed"]) == ("ok", 2)
    assert missing["last_error"] == "HTTP 404 Not Found"
    assert (site.get_requests("/paid/story"), site.max_active_count) == ([], 1)
    assert framelex.get_status()["documents"] == 3

    server.terminate()
    assert server.wait(10) == 0
