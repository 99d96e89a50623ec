"""The event stream, on a store that the tests fill by themselves."""

import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from urllib.parse import urlsplit

import httpx
import orjson

from counters.filtering.filter import Filter
from counters.lexicon import changes
from counters.model.entry_filter import CHANGE_KINDS
from stream.app.queries.change_log import MAX_BUFFERED_CHANGES
from stream.app.queries.subscription import HEARTBEAT_SECONDS
from stream.lang.registry import load_profiles
from stream.provisioning.conda import fetch_conda_package
from tests.counters.synthetic_cues import count_uses, create_uses, flush_filter
from tests.harness import PROJECT_DIRECTORY, find_free_port, wait_until
from tests.web.clients import (
    Subscriber,
    apply_events,
    create_client,
    create_replica,
    fetch_export,
    serve_without_workers,
)


def establish_lemmas(store, *lemmas, frame="np", lexicon_filter=None):
    count_uses(store, [use for lemma in lemmas for use in create_uses(lemma, frame, 8)])
    flush_filter(store, lexicon_filter)
    return changes.get_latest_cursor(store)


def make_random_changes(store, rng, round_count):
    """Add, change and remove entries: a rare frame drops out when its lemma grows."""
    for _ in range(round_count):
        frame = rng.choice(["np", "np", "pp:on", "that"])
        count_uses(store, create_uses(f"verb{rng.randrange(12)}", frame, rng.choice([1, 5, 300])))
        flush_filter(store)
    return changes.get_latest_cursor(store)


def append_large_changes(store, count):
    """Log many large changes quickly, as the filter would for one busy entry."""
    entry = orjson.loads(store.redis.xrevrange(store.build_key("changes"), count=1)[0][1][b"entry"])
    logged = [("changed", orjson.dumps(entry | {"wording": "x" * 500}))] * count
    store.run_script("lease", holder="tester", timeout_ms=30_000)
    batch = {"records": [], "entry_deltas": {}, "stale": [], "log_length": changes.LOG_LENGTH}
    assert store.run_script("publish", holder="tester", changes=logged, **batch)
    return changes.get_latest_cursor(store)


def read_log_ids(store):
    return [id.decode() for id, _ in store.redis.xrange(store.build_key("changes"))]


def test_a_client_resumes_after_a_restart_with_exactly_what_it_missed(framelex, store):
    process, url = serve_without_workers(framelex, "--redis", store.url)
    with Subscriber(url) as before:
        assert before.last_id == changes.get_latest_cursor(store)
        establish_lemmas(store, *"abcdefg")
        fifth = before.wait_for_events(5)[-1].id
    process.terminate()
    assert process.wait(10) == 0
    establish_lemmas(store, "h", "i")
    _, url = serve_without_workers(framelex, "--redis", store.url)
    # A browser resumes at its original URL, so the header must override `since`.
    with Subscriber(url, "since=0", last_id=fifth) as after:
        events = after.wait_for_cursor(establish_lemmas(store, "j"))
    assert [event.id for event in events] == read_log_ids(store)[5:]
    assert len(events) >= 5


def test_a_cursor_that_is_expired_foreign_or_malformed_gets_reset(framelex, store):
    expired = establish_lemmas(store, "a")
    latest_cursor = establish_lemmas(
        store, *"bcdefg", lexicon_filter=Filter(store, "tester", load_profiles(), log_length=3)
    )
    _, url = serve_without_workers(framelex, "--redis", store.url)
    for cursor in (expired, "1-1", f"{latest_cursor}000", "yesterday"):
        with Subscriber(url, last_id=cursor) as subscriber:
            (event,) = subscriber.wait_for_events(1)
        assert (event.id, event.kind, event.data["cursor"]) == (
            latest_cursor,
            "reset",
            latest_cursor,
        )


def test_emptying_the_store_resets_subscribers_and_searches(server_url, store):
    establish_lemmas(store, "old")
    with Subscriber(server_url, "snapshot=true") as subscriber, create_client(server_url) as client:
        assert [event.kind for event in subscriber.events] == ["reset", "added"]
        store.reset()
        replica = apply_events({}, subscriber.wait_for_cursor(establish_lemmas(store, "new")))
        assert list(replica) == [("en", "verb", "new", "np")]
        assert [match["lemma"] for match in client.get("/v1/search").json()["items"]] == ["new"]


def test_a_large_entry_is_never_older_than_its_last_change(server_url, store):
    with create_client(server_url) as client:
        for total, count in ((6000, 6000), (6001, 1)):
            count_uses(store, create_uses("say", "that", count, day=730_000 + total))
            flush_filter(store)
            first, again = (client.get("/v1/lexicon/en/say").json()["entries"] for _ in range(2))
            assert first == again == fetch_export(client)
            assert first[0]["total"] == total


def test_filters_select_changes(server_url, store):
    expected = {
        "lemma=rely&lemma=wait": {("added", "rely"), ("added", "wait"), ("changed", "rely")},
        "frame=pp:on": {("added", "rely"), ("changed", "rely")},
        "kind=changed&lang=en&pos=verb&lemma=rely": {("changed", "rely")},
        "lang=de": set(),
        "pos=noun": set(),
        "method=brent": set(),
    }
    start = changes.get_latest_cursor(store)
    establish_lemmas(store, "wait", "see")
    establish_lemmas(store, "rely", frame="pp:on")
    establish_lemmas(store, "rely", frame="pp:on")
    with ExitStack() as stack:
        subscribers = {
            query: stack.enter_context(Subscriber(server_url, query, start)) for query in expected
        }
        wait_until(
            lambda: all(
                len(subscribers[query].events) >= len(expected[query]) for query in expected
            )
        )
        time.sleep(0.3)
    for query, subscriber in subscribers.items():
        assert {(e.kind, e.data["lemma"]) for e in subscriber.events} == expected[query], query


def test_snapshot_plus_changes_equals_the_export_across_restarts(framelex, store, redis_server):
    rng, replicas = random.Random(1), []
    for _ in range(2):
        process, url = serve_without_workers(framelex, "--redis", store.url)
        with create_client(url) as client, ExitStack() as stack:
            replicas.append([{}, None, "snapshot=true"])
            for _ in range(3):
                make_random_changes(store, rng, 5)
                snapshot = client.get("/v1/snapshot").json()
                replicas.append([create_replica(snapshot["entries"]), snapshot["cursor"], ""])
            readers = [stack.enter_context(Subscriber(url, query, id)) for _, id, query in replicas]
            make_random_changes(store, rng, 10)
            redis_server.kill_server()
            redis_server.start_server()
            cursor = make_random_changes(store, rng, 10)
            for replica, reader in zip(replicas, readers, strict=True):
                replica[:2] = apply_events(replica[0], reader.wait_for_cursor(cursor)), cursor
                assert replica[0] == create_replica(fetch_export(client))
        process.kill()
    assert {
        change.kind for change in changes.read_changes(store, changes.get_oldest_cursor(store))
    } == set(CHANGE_KINDS)


def test_a_paused_subscriber_delays_no_other_and_misses_no_change(server_url, store, redis_server):
    start = establish_lemmas(store, "a")
    with Subscriber(server_url, last_id=start, paused=True) as slow, Subscriber(server_url) as fast:
        fast.wait_for_cursor(append_large_changes(store, MAX_BUFFERED_CHANGES * 2))
        redis_server.kill_server()
        redis_server.start_server()
        cursor = establish_lemmas(store, "b")
        expected = read_log_ids(store)[1:]
        assert [event.id for event in fast.wait_for_cursor(cursor)] == expected
        assert not slow.events
        slow.is_reading.set()
        assert [event.id for event in slow.wait_for_cursor(cursor)] == expected


def test_sigterm_ends_the_server_although_a_subscriber_has_stalled(framelex, store):
    start = establish_lemmas(store, "a")
    process, url = serve_without_workers(framelex, "--redis", store.url, stderr=subprocess.PIPE)
    with Subscriber(url, last_id=start, paused=True), Subscriber(url) as reading:
        reading.wait_for_cursor(append_large_changes(store, MAX_BUFFERED_CHANGES * 2))
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=10)[1]
        assert process.returncode == 0
        wait_until(reading.has_ended)


@contextmanager
def run_nginx(directory, upstream):
    """Yield the URL of a reverse proxy to `upstream` that has default settings."""
    program = shutil.which("nginx") or (
        fetch_conda_package("nginx", "1", with_dependencies=True, remedy="Install it.")
        / "sbin"
        / "nginx"
    )
    port = find_free_port()
    user = "user root;" if os.geteuid() == 0 else ""  # The default group is not on every system.
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (directory / "nginx.conf").write_text(
        f"{user} daemon off; master_process off; pid nginx.pid; "
        "events {} http { access_log off; "
        + "".join(f"{kind}_temp_path {kind}; " for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {upstream}; }} }} }}"
    )

    def is_healthy():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

    with subprocess.Popen(
        [program, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]
    ) as process:
        try:
            wait_until(is_healthy, 20)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_change_passes_a_default_nginx_after_an_idle_time(server_url, store, tmp_path):
    with run_nginx(tmp_path, server_url) as url, Subscriber(url, "lemma=rely") as subscriber:
        filtered_cursor = establish_lemmas(store, "other")
        wait_until(lambda: subscriber.comment_count, HEARTBEAT_SECONDS + 10)
        subscriber.wait_for_cursor(
            filtered_cursor
        )  # The heartbeat moves the cursor past filtered changes.
        establish_lemmas(store, "rely")
        assert subscriber.wait_for_events(1, timeout=2)[0].data["lemma"] == "rely"


def test_the_documented_subscriber_keeps_its_copy_across_restarts(framelex, store, tmp_path):
    page = (PROJECT_DIRECTORY / "docs" / "subscribing.md").read_text("utf-8")
    (tmp_path / "follow.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    server, url = serve_without_workers(framelex, "--redis", store.url)
    rng = random.Random(2)

    @contextmanager
    def run_subscriber():
        command = [sys.executable, "follow.py", url, "copy.sqlite"]
        with subprocess.Popen(command, cwd=tmp_path, env={"no_proxy": "*"}) as process:
            try:
                yield
            finally:
                process.kill()

    def is_current():
        db = sqlite3.connect(tmp_path / "copy.sqlite")
        with closing(db), create_client(url) as client, suppress(sqlite3.OperationalError):
            rows = db.execute("SELECT entry FROM entries").fetchall()
            return create_replica(orjson.loads(row[0]) for row in rows) == create_replica(
                fetch_export(client)
            )

    make_random_changes(store, rng, 10)
    with run_subscriber():
        wait_until(is_current)
        server.kill()
        server.wait()
        make_random_changes(store, rng, 10)
        serve_without_workers(framelex, "--redis", store.url, port=urlsplit(url).port)
        wait_until(is_current)
    make_random_changes(store, rng, 10)
    with run_subscriber():
        wait_until(is_current)
    store.reset()
    make_random_changes(store, rng, 3)
    with run_subscriber():
        wait_until(is_current)
