"""Killing any process during a feed does not change the lexicon."""

import subprocess

import pytest

from counters.jobs import backlog
from counters.store.connection import Store
from tests.harness import Framelex, get_exact_fields, wait_until, write_jsonl
from tests.synthetic_news import generate_documents

DOCUMENT_COUNT = 4000


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return write_jsonl(
        tmp_path_factory.mktemp("news") / "news.jsonl", generate_documents(DOCUMENT_COUNT)
    )


@pytest.fixture(scope="module")
def expected_lexicon(news):
    with Framelex(news.with_name("data")) as framelex:
        framelex.run_command("feed", news, "--workers", 1)
        lexicon = get_exact_fields(framelex.export_entries("--candidates"))
    assert len(lexicon) > 15
    return lexicon


def start_feed_and_wait_for_counts(framelex, news):
    feed_process = framelex.start_command("feed", news, "--workers", 2, stderr=subprocess.DEVNULL)
    socket_path = framelex.data_directory / "redis" / "redis.sock"
    wait_until(lambda: framelex.find_workers() and socket_path.exists())
    store = Store(f"unix://{socket_path}")
    sentence_count = wait_until(lambda: backlog.get_stats(store).get("sentences:default"))
    store.redis.close()
    assert sentence_count < DOCUMENT_COUNT * 10
    return feed_process


PROCESS_FINDERS = {
    "worker": lambda framelex: framelex.find_workers()[0],
    "redis": lambda framelex: next(
        p for p in framelex.find_processes() if p.name() == "redis-server"
    ),
    "redis supervisor": lambda framelex: framelex.find_processes("redis_supervisor.py")[0],
}


@pytest.mark.parametrize("process_name", PROCESS_FINDERS)
def test_a_feed_recovers_from_a_killed_process(framelex, news, expected_lexicon, process_name):
    feed_process = start_feed_and_wait_for_counts(framelex, news)
    PROCESS_FINDERS[process_name](framelex).kill()
    assert feed_process.wait(400) == 0
    assert not framelex.find_processes()
    report = framelex.get_status()
    assert (report["documents"], report["sentences"]) == (DOCUMENT_COUNT, DOCUMENT_COUNT * 10)
    assert (report["duplicates"], report["failed"], report["backlog"]) == (0, 0, 0)
    assert get_exact_fields(framelex.export_entries("--candidates")) == expected_lexicon


def test_a_killed_command_leaves_no_process_and_feeding_again_completes(
    framelex, news, expected_lexicon
):
    feed_process = start_feed_and_wait_for_counts(framelex, news)
    feed_process.kill()
    feed_process.wait()
    wait_until(lambda: not framelex.find_processes())
    assert framelex.get_status()["sentences"] < DOCUMENT_COUNT * 10
    framelex.run_command("feed", news)
    assert framelex.get_status()["backlog"] == 0
    assert get_exact_fields(framelex.export_entries("--candidates")) == expected_lexicon


def test_a_backfill_blocks_while_the_backlog_is_full(framelex, store, news):
    feed_process = framelex.start_command(
        "feed", news, news, news, "--workers", 0, "--redis", store.url
    )
    backlog_size = wait_until(
        lambda: (size := backlog.get_backlog_characters(store, "backfill")) >= 2_000_000 and size
    )
    with pytest.raises(subprocess.TimeoutExpired):
        feed_process.wait(1)
    assert backlog.get_backlog_characters(store, "backfill") == backlog_size < 2_200_000
