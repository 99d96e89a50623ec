import base64
import gzip
import logging
import socket
import subprocess
import sys
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from counters.jobs import backlog
from framelex.errors import FramelexError
from stream.sources.feeds import http_client, producer, scheduler
from stream.sources.feeds.repositories import leases, tasks
from tests.harness import wait_until
from tests.sources.feeds.site import Response, build_item, build_redirect, build_rss

BUS, FERRY, TRAM = "Residents rely on the bus.", "Tourists wait for the ferry.", "The tram is late."


def force_poll(feeds, feed_id=1):
    """Make the feed due now, and wait until it has been polled."""
    before = wait_until(lambda: feeds.find_feed(feed_id).last_poll)
    feeds.resume_feed(feed_id)
    wait_until(lambda: feeds.find_feed(feed_id).last_poll != before)


def wait_for_error(feeds, feed_id=1):
    return wait_until(lambda: feeds.find_feed(feed_id).last_error)


def test_items_are_deduplicated_across_restarts_regardless_of_guid(feeds, site, start_poller):
    def build_version(index, *texts):
        return build_rss(
            *(build_item(f"No guid. {text}") for text in texts),
            *(build_item(f"Changing. {text}", guid=f"{index}{text}") for text in texts),
            *(build_item(f"The same. {text}", guid="1") for text in texts),
        )

    feeds.add_feed(
        site.add_route("/rss", build_version(1, BUS, FERRY), build_version(2, TRAM, BUS, FERRY))
    )
    first = start_poller()
    wait_until(lambda: feeds.find_feed(1).items)
    first.stop_polling()
    second = start_poller()
    force_poll(feeds)
    assert len(first.texts) == len(set(first.texts)) == 6
    assert second.texts == [f"{kind}. {TRAM}" for kind in ("Changing", "No guid", "The same")]
    assert feeds.find_feed(1).items == 9


@pytest.mark.parametrize(
    ("full_text", "seen_key"), [("", "06af6bdf39bf822f"), ("1", "c40848762dd5975f")]
)
def test_a_feed_stored_by_release_0_1_keeps_its_id_and_seen_items(
    feeds, site, start_poller, full_text, seen_key
):
    link = "http://127.0.0.1/a%3Ab/../c?utm_source=rss"
    seen = build_item("<p>Die Bürger warten &amp; hoffen.</p>", title="Fähre", link=link)
    url = site.add_route("/rss", build_rss(seen, BUS)) + "?keyword=a%3Ab"
    feeds.redis.hset(feeds.keys.ids, url, 7)
    feeds.redis.hset(feeds.keys.get_feed_key(7), mapping={"url": url, "full_text": full_text})
    feeds.redis.zadd(feeds.keys.get_seen_key(7), {seen_key: 1})
    assert feeds.add_feed(url).id == 7
    poller = start_poller()
    wait_until(lambda: feeds.find_feed(7).last_success)
    assert (poller.texts, feeds.find_feed(7).waiting) == ([BUS], 0)


def test_the_latest_validators_are_sent_also_after_a_restart(feeds, site, start_poller):
    modified = "Tue, 15 Oct 2024 07:30:00 GMT"
    a = Response(build_rss(BUS), headers={"ETag": '"a"'})
    b = Response(build_rss(BUS), headers={"ETag": '"b"', "Last-Modified": modified})
    feeds.add_feed(site.add_route("/rss", a, b, Response(status=304)))
    first = start_poller()
    force_poll(feeds)
    first.stop_polling()
    second = start_poller()
    force_poll(feeds)
    force_poll(feeds)
    assert [r.headers["If-None-Match"] for r in site.requests] == [None, '"a"', '"b"', '"b"']
    assert site.requests[2].headers["If-Modified-Since"] == modified
    assert site.requests[0].headers["User-Agent"].startswith("framelex/")
    assert (first.texts, second.texts, feeds.find_feed(1).state) == ([BUS], [], "ok")


@pytest.mark.parametrize(
    ("error", "expected_message"),
    [(FramelexError("The backlog is full."), "backlog is full"), (KeyError("x"), "Unexpected")],
)
def test_no_state_is_committed_until_the_items_are_durable(
    feeds, site, start_poller, error, expected_message
):
    poller = start_poller()
    poller.sink_error = error
    feeds.add_feed(site.add_route("/rss", Response(build_rss(BUS), headers={"ETag": '"a"'})))
    assert expected_message in wait_for_error(feeds)
    poller.sink_error = None
    force_poll(feeds)
    assert site.requests[1].headers["If-None-Match"] is None
    assert poller.texts == [BUS]


def test_a_large_backlog_delays_items_until_the_timeout(feeds, store, site, start_poller):
    backlog.register_message(
        store, backlog.create_live_id(time.time()), "live", producer.MAX_BACKLOG_CHARACTERS + 1
    )
    assert (
        feeds.get_backlog()
        == backlog.get_backlog_characters(store, "live")
        > producer.MAX_BACKLOG_CHARACTERS
    )
    feeds.add_feed(site.add_route("/rss", build_rss(BUS)))
    poller = start_poller()
    wait_until(lambda: poller.texts == [BUS])
    assert time.time() >= site.requests[0].time + producer.MAX_WAIT_SECONDS


def test_current_items_are_resubmitted_after_a_reset(feeds, site, start_poller):
    feeds.add_feed(site.add_route("/rss", Response(build_rss(BUS), headers={"ETag": '"a"'})))
    poller = start_poller()
    wait_until(lambda: feeds.find_feed(1).items)
    feeds.reset_item_state()
    force_poll(feeds)
    assert (poller.texts, site.requests[1].headers["If-None-Match"]) == ([BUS, BUS], None)


def test_polling_obeys_retry_after_backs_off_and_recovers(feeds, site, start_poller):
    busy = Response(status=429, headers={"Retry-After": "2"})
    feeds.add_feed(site.add_route("/rss", busy, Response(status=503), build_rss(BUS)), interval=1)
    poller = start_poller()
    assert wait_for_error(feeds) == "HTTP 429 Too Many Requests"
    feeds.resume_feed(1)
    wait_until(lambda: feeds.find_feed(1).state == "ok")
    gaps = [later.time - earlier.time for earlier, later in pairwise(site.requests[:3])]
    assert min(gaps) >= 2
    assert (poller.texts, feeds.find_feed(1).failures) == ([BUS], 0)


def test_a_retry_after_date_is_relative_to_the_date_header():
    headers = {"Date": formatdate(1000, usegmt=True), "Retry-After": formatdate(1090, usegmt=True)}
    assert http_client.parse_retry_after(headers) == 90
    assert (
        http_client.parse_retry_after({"Retry-After": "9" * 400})
        == http_client.MAX_RETRY_AFTER_SECONDS
    )


def test_a_slow_response_times_out_without_blocking_other_hosts(
    feeds, create_site, start_poller, monkeypatch
):
    monkeypatch.setattr(http_client, "TIMEOUT_SECONDS", 2)
    slow, fast = create_site(), create_site()
    feeds.add_feed(slow.add_route("/rss", Response(build_rss(FERRY), drip=0.5)))
    feeds.add_feed(fast.add_route("/rss", build_rss(BUS)))
    poller = start_poller()
    assert "timeout" in wait_for_error(feeds)
    wait_until(lambda: poller.texts == [BUS])
    assert fast.requests[0].time < slow.requests[0].time + 2


def test_each_poll_failure_reports_its_cause(feeds, site, start_poller):
    gzip_bomb = gzip.compress(b" " * (http_client.MAX_BODY_BYTES + 1))
    with socket.create_server(("127.0.0.1", 0)) as closed_socket:
        refused = f"http://127.0.0.1:{closed_socket.getsockname()[1]}/rss"
    causes = {
        site.get_url("/missing"): "HTTP 404",
        site.add_route("/page", "<html><body>Welcome</body></html>"): "not an RSS or Atom feed",
        site.add_route("/empty", ""): "not an RSS or Atom feed",
        site.add_route("/large", b" " * (http_client.MAX_BODY_BYTES + 1)): "limit of 10 MB",
        site.add_route(
            "/bomb", Response(gzip_bomb, headers={"Content-Encoding": "gzip"})
        ): "limit of 10 MB",
        site.add_route(
            "/cut", Response(build_rss(TRAM), headers={"Content-Length": 9999})
        ): "truncated",
        site.add_route("/loop", build_redirect("/loop")): "redirects",
        site.add_route("/ftp", build_redirect("ftp://127.0.0.1/rss")): "not an HTTP or HTTPS URL",
        refused: "refused",
    }
    for url in [*causes, site.add_route("/rss", build_rss(BUS))]:
        feeds.add_feed(url)
    poller = start_poller(allow_private=True)
    wait_until(lambda: all(feed.last_poll for feed in feeds.list_feeds()))
    for url, cause in causes.items():
        assert cause in feeds.find_feed(url).last_error
    assert poller.texts == [BUS]


def test_servers_share_the_work_with_one_request_at_a_time_per_host(
    feeds, site, create_site, start_poller
):
    other = create_site()
    for index in range(12):
        url = site.add_route(f"/{index}", Response(build_rss(f"Story {index}."), delay=0.05))
        feeds.add_feed(other.add_route(f"/{index}", build_redirect(url)) if index % 2 else url)
    pollers = [start_poller(allow_private=True) for _ in range(3)]
    wait_until(lambda: all(feed.items for feed in feeds.list_feeds()))
    assert (len(site.requests), site.max_active_count) == (12, 1)
    assert sum(len(poller.documents) for poller in pollers) == 12


def test_a_lease_expires_unless_it_is_renewed(feeds, site, start_poller, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 1.5)
    feeds.add_feed(site.add_route("/rss", Response(build_rss(BUS), delay=3)))
    crash_time = time.time()
    feeds.redis.set(feeds.keys.get_lease_key(f"poll 127.0.0.1:{site.server_port}"), "dead", px=500)
    start_poller(), start_poller()
    wait_until(lambda: feeds.find_feed(1).items)
    assert [request.time - crash_time >= 0.5 for request in site.requests] == [True]


def test_polling_resumes_after_a_redis_restart(
    feeds, site, start_poller, redis_server, monkeypatch
):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 1.5)
    monkeypatch.setattr(scheduler, "REDIS_RETRY_SECONDS", 0.1)
    feeds.add_feed(
        site.add_route("/rss", build_rss(BUS), Response(build_rss(BUS, TRAM), delay=0.5)),
        interval=1,
    )
    poller = start_poller()
    wait_until(lambda: len(site.requests) == 2)
    redis_server.kill_server()
    time.sleep(1)
    redis_server.start_server()
    wait_until(lambda: poller.texts == [BUS, TRAM])


def test_stopping_mid_request_releases_the_leases(feeds, site, start_poller):
    feeds.add_feed(site.add_route("/rss", Response(build_rss(BUS), delay=600), build_rss(BUS)))
    first = start_poller()
    wait_until(lambda: site.requests)
    first.stop_polling()
    wait_until(
        lambda: not feeds.redis.keys(feeds.keys.get_lease_key("*")), leases.LEASE_SECONDS / 2
    )
    assert feeds.find_feed(1).state == "new"


@pytest.mark.parametrize("action", ["pause", "remove"])
def test_a_running_poll_does_not_undo_pause_or_remove(feeds, site, start_poller, action):
    feeds.add_feed(site.add_route("/rss", Response(build_rss(BUS), delay=1)), interval=1)
    start_poller()
    wait_until(lambda: site.requests)
    (feeds.pause_feed if action == "pause" else feeds.remove_feed)(1)
    wait_until(lambda: not feeds.redis.keys(feeds.keys.get_lease_key("*")))
    assert not feeds.redis.exists(feeds.keys.schedule)
    assert feeds.redis.exists(feeds.keys.get_feed_key(1), feeds.keys.get_seen_key(1)) == 2 * (
        action == "pause"
    )


def test_the_seen_set_is_bounded_but_covers_all_current_items(
    feeds, site, start_poller, monkeypatch
):
    monkeypatch.setattr(tasks, "MAX_PAST_ITEMS", 3)
    versions = [build_rss(BUS, *(f"Story {n}{m}." for m in range(9))) for n in range(3)]
    feeds.add_feed(site.add_route("/rss", *versions))
    poller = start_poller()
    force_poll(feeds)
    force_poll(feeds)
    assert (len(poller.texts), feeds.redis.zcard(feeds.keys.get_seen_key(1))) == (28, 13)


def test_credentials_are_sent_only_to_their_own_host(
    feeds, site, create_site, start_poller, caplog
):
    caplog.set_level(logging.DEBUG)
    other = create_site()
    body = build_rss(build_item(BUS, link=other.get_url("/story?token=t0ps3cret")))
    site.add_route("/rss", build_redirect("/moved"))
    site.add_route("/moved", build_redirect(other.add_route("/rss", Response(status=500), body)))
    feeds.add_feed(site.get_url("/rss?token=t0ps3cret").replace("//", "//reader:hunter%4022@"))
    poller = start_poller(allow_private=True)
    failing = wait_for_error(feeds) and feeds.list_feeds()
    force_poll(feeds)
    basic = "Basic " + base64.b64encode(b"reader:hunter@22").decode()
    assert {request.headers["Authorization"] for request in site.requests} == {basic}
    assert {request.headers["Authorization"] for request in other.requests} == {None}
    visible = f"{caplog.text} {failing} {feeds.list_feeds()} {poller.documents}"
    assert "HTTP 500" in caplog.text and poller.texts == [BUS]
    assert not any(secret in visible for secret in ("hunter", "t0ps3cret", "reader:"))


def test_trusted_urls_are_fetched_through_the_proxy(
    feeds, site, create_site, start_poller, monkeypatch
):
    proxy = create_site()
    monkeypatch.setenv("http_proxy", proxy.get_url(""))
    monkeypatch.setenv("no_proxy", "")
    proxy.add_route(site.get_url("/rss"), build_rss(BUS))
    feeds.add_feed(site.get_url("/rss"))
    poller = start_poller()
    wait_until(lambda: poller.texts == [BUS])
    assert not site.requests


def test_an_idle_poller_imports_no_http_client_or_parser(redis_url):
    script = """
import asyncio, sys, redis
from stream.sources.feeds.poller import poll_feeds
from stream.sources.feeds.repositories.registry import FeedRepository

async def poll_briefly():
    feeds = FeedRepository(redis.Redis.from_url(sys.argv[1]), "idle:")
    await asyncio.wait([asyncio.create_task(poll_feeds(feeds, None, allow_private=False))],
                       timeout=0.7)

asyncio.run(poll_briefly())
print({"aiohttp", "anyio", "feedparser", "lxml", "protego", "trafilatura"} & set(sys.modules))
"""
    result = subprocess.run([sys.executable, "-c", script, redis_url], capture_output=True)
    assert (result.stdout, result.stderr) == (b"set()\n", b"")
