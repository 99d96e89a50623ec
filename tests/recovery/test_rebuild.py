"""A rebuild replaces the lexicon only with a complete one."""

import subprocess
import time

import httpx
import pytest

from counters.jobs import backlog
from counters.jobs.staging import find_staged_store, open_staging
from counters.store.connection import INCOMPLETE_RESET
from tests.harness import FAULT_INJECTION, Framelex, get_exact_fields, wait_until, write_jsonl
from tests.recovery.inspection import get_archive_files, get_lemmas, read_state
from tests.synthetic_news import generate_documents, generate_uses


def wait_for_staged_counts(store):
    def get_staged_sentence_count():
        staged = find_staged_store(store)
        return staged and backlog.get_stats(staged).get("sentences:default")

    wait_until(get_staged_sentence_count)


def test_a_missing_or_broken_model_leaves_the_lexicon(fed, tmp_path):
    before = read_state(fed)
    assert "no model 'lg'" in fed.run_command("rebuild", "--yes", "--model", "lg", status=1).stderr
    (tmp_path / "meta.json").write_text('{"lang": "en", "name": "broken", "version": "1"}')
    result = fed.run_command("rebuild", "--yes", "--model", f"en={tmp_path}", status=1)
    assert "could not be loaded" in result.stderr
    assert read_state(fed) == before and before[1]


def test_a_full_redis_leaves_the_lexicon_and_frees_the_staged_keys(external, store, large_news):
    external.run_command("feed", large_news)
    before = read_state(external)
    used_bytes = store.redis.info("memory")["used_memory"]
    store.redis.config_set("maxmemory", int((used_bytes + 600_000) / 0.8))
    assert "nearly full" in external.run_command("rebuild", "--yes", status=1).stderr
    assert read_state(external) == before
    assert not list(store.redis.scan_iter("framelex:staging*"))


def test_new_failures_leave_the_lexicon_unless_forced(fed):
    before = read_state(fed)
    fed.env |= FAULT_INJECTION | {"INJECTED_FAULT": "classifier"}
    assert "the old ones stay" in fed.run_command("rebuild", "--yes", status=1).stderr
    assert read_state(fed) == before
    fed.run_command("rebuild", "--yes", "--force", status=1)
    assert "rely" not in get_lemmas(fed) and fed.get_status()["failed"] == 1


def test_a_killed_rebuild_leaves_the_whole_lexicon_in_service(external, store, large_news):
    external.run_command("feed", large_news)
    before = read_state(external)
    _, url = external.start_service("--workers", 1)
    cursor = httpx.get(f"{url}/v1/snapshot").json()["cursor"]
    rebuild = external.start_command("rebuild", "--yes", "--level", 0.0001)
    wait_for_staged_counts(store)
    rebuild.kill()
    assert rebuild.wait() < 0
    snapshot = httpx.get(f"{url}/v1/snapshot").json()
    assert (snapshot["cursor"], get_exact_fields(snapshot["entries"])) == (cursor, before[1])
    assert read_state(external) == before
    external.run_command("rebuild", "--yes", "--workers", 0)
    assert read_state(external) == before
    assert httpx.get(f"{url}/v1/snapshot").json()["cursor"].split("-")[0] != cursor.split("-")[0]


def test_only_one_rebuild_runs_at_a_time(external, store, later_news):
    external.run_command("feed", later_news)
    with open_staging(store):
        assert "Another rebuild" in external.run_command("rebuild", "--yes", status=1).stderr


def test_text_that_arrives_during_a_rebuild_is_counted_once(external, large_news, tmp_path):
    external.run_command("feed", large_news)
    _, url = external.start_service(stderr=subprocess.DEVNULL)
    rebuild, posted = external.start_command("rebuild", "--yes"), []
    with httpx.Client(base_url=url) as client:
        while rebuild.poll() is None:
            posted += generate_documents(1, seed=10_000 + len(posted))
            assert client.post("/v1/documents", json=posted[-1]).status_code == 202
            time.sleep(0.2)  # Live text has priority, so a flood of it would starve the rebuild.
    assert rebuild.returncode == 0 and len(posted) > 3
    wait_until(lambda: not external.get_status()["backlog"])
    external.run_command("feed", "-")
    with Framelex(tmp_path / "undisturbed") as undisturbed:
        undisturbed.run_command("feed", large_news, write_jsonl(tmp_path / "posted.jsonl", posted))
        assert read_state(external) == read_state(undisturbed)


@pytest.mark.parametrize("marker", ["half emptied", "recounting"])
def test_a_rebuild_that_the_first_release_left_unfinished_is_refused_and_repeated(
    external, store, later_news, marker
):
    external.run_command("feed", later_news)
    store.redis.delete(store.build_key("lexicon:default"))
    if marker == "recounting":
        store.redis.set(store.build_key("archive:recounting"), 1)
    else:
        store.redis.hset(store.build_key("meta"), "format", INCOMPLETE_RESET)
    assert "rebuild" in external.run_command("export", status=1).stderr
    external.run_command("rebuild", "--yes")
    assert "account" in get_lemmas(external)


def test_a_method_is_added_and_none_is_dropped(fed):
    before = read_state(fed)
    fed.env["FRAMELEX_METHOD"] = "manning"
    fed.run_command("rebuild", "--yes")
    del fed.env["FRAMELEX_METHOD"]
    added = read_state(fed, "--method", "manning")
    assert read_state(fed) == before and added[1]
    fed.run_command("rebuild", "--yes")
    assert read_state(fed, "--method", "manning") == added


def test_a_source_stays_out_through_a_catch_up_and_can_be_taken_back(fed, later_news, tmp_path):
    fed.run_command("feed", later_news)
    before, files = read_state(fed), get_archive_files(fed)
    assert "No kept text" in fed.run_command("rebuild", "--without", "typo", "-y", status=1).stderr
    fed.run_command("rebuild", "--without", "later", "--yes")
    without_source, skipped = read_state(fed), fed.get_status()["skipped"]
    assert "rely" in get_lemmas(fed) and "account" not in get_lemmas(fed)
    fed.run_command("rebuild", "--catch-up")
    assert read_state(fed) == without_source
    assert fed.get_status()["skipped"] == skipped == {"source left out": 30}
    fed.run_command("rebuild", "--yes")
    assert read_state(fed) == before and get_archive_files(fed) == files


def test_text_that_was_not_archived_is_lost_only_by_force(fed, tmp_path):
    unarchived = write_jsonl(tmp_path / "unarchived.jsonl", generate_uses("bet on"))
    fed.run_command("feed", unarchived, "--no-archive")
    fed.env["FRAMELEX_FORCE"] = "1"
    assert "--force" in fed.run_command("rebuild", "--yes", status=1).stderr
    assert "bet" in get_lemmas(fed)
    fed.run_command("rebuild", "--yes", "--force")
    assert "bet" not in get_lemmas(fed)
    fed.run_command("rebuild", "--yes")
