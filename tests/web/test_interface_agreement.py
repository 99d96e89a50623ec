"""The command line and the HTTP API return the same results for the same store."""

import json
import subprocess
import sys

import pytest

from counters.jobs import backlog
from counters.jobs.presence import ROLES, Presence
from stream.app.queries.health import STALL_TIMEOUT_SECONDS
from tests.counters.synthetic_cues import count_uses, create_uses, flush_filter
from tests.harness import write_jsonl
from tests.synthetic_news import generate_uses
from tests.web.clients import Subscriber, create_client, fetch_export, serve_without_workers

DECOMPOSED_LEMMA = " ku\u0308mmern "


def read_watch_output(framelex, line_count, *arguments):
    process = framelex.start_command("watch", "--json", *arguments, stdout=subprocess.PIPE)
    with process:
        try:
            lines = [json.loads(process.stdout.readline()) for _ in range(line_count)]
        finally:
            process.terminate()
        assert process.wait(10) == 0
    return lines


@pytest.mark.parametrize("word", ["relied", "RELY", DECOMPOSED_LEMMA])
def test_lookups_and_method_comparisons_agree(demo_command, api, word):
    entries = demo_command.run_json_command("show", word, "--json")
    assert entries == api.get(f"/v1/lexicon/{entries[0]['lang']}/{word}").json()["entries"]
    frames = api.get("/v1/methods/compare", params={"lemma": word}).json()["frames"]
    assert demo_command.run_json_command("compare", word, "--json") == frames != []


def test_common_queries_import_no_slow_library():
    modules = ", ".join(f"stream.app.queries.{name}" for name in ("lookup", "reports", "changes"))
    code = f"import sys, {modules}; assert not {{'scipy', 'numpy', 'pydantic'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_unknown_word_has_the_same_error(demo_command, api):
    error = api.get("/v1/lexicon/en/zzz").json()["error"]
    assert demo_command.run_command("show", "zzz", status=1).stderr == f"Error: {error}\n"


@pytest.mark.parametrize(
    ("name", "value"), [("frame", "auf + Akk"), ("frame", "PP:of NP"), ("lemma", DECOMPOSED_LEMMA)]
)
def test_watch_and_snapshot_parse_filters_alike(demo_command, api, name, value):
    snapshot = api.get("/v1/snapshot", params={name: value}).json()
    expected = [{"id": snapshot["cursor"], "event": "added"} | e for e in snapshot["entries"]]
    assert expected
    lines = read_watch_output(demo_command, len(expected), "--snapshot", f"--{name}", value)
    assert lines == expected


def test_an_expired_cursor_is_followed_by_a_reset_and_a_snapshot(demo_command, demo):
    with Subscriber(demo, "since=1-1&snapshot=true") as subscriber:
        expected = [(event.kind, event.data.get("lemma")) for event in subscriber.events]
    lines = read_watch_output(demo_command, len(expected), "--since", "1-1", "--snapshot")
    assert [(line["event"], line.get("lemma")) for line in lines] == expected
    assert expected[0] == ("reset", None) and len(expected) > 1


def test_analyses_agree(demo_command, api):
    text = "The old mill relies on the river."
    [expected] = api.post("/v1/analyze", json={"text": text}).json()["sentences"]
    [actual] = demo_command.run_json_command("analyze", text, "--json")
    for cue, expected_cue in zip(actual["cues"], expected["cues"], strict=True):
        assert cue.items() <= expected_cue.items()
    error = api.post("/v1/analyze", json={"text": " "}).json()["error"]
    assert demo_command.run_command("analyze", " ", status=1).stderr == f"Error: {error}\n"


def test_a_lemma_without_entries_does_not_hide_an_inflected_form(framelex, server_url, store):
    uses = [*create_uses("find", "np", 8), *create_uses("found", "np", 1)]
    count_uses(store, uses)
    store.redis.zadd(store.build_key("forms", "default"), {"found\ten:verb:find": 0})
    flush_filter(store)
    entries = framelex.run_json_command("show", "found", "--json", "--redis", store.url)
    with create_client(server_url) as client:
        assert client.get("/v1/lexicon/en/found").json()["entries"] == entries
        assert client.get("/v1/lexicon/en/found?candidates=true").json()["lemma"] == "found"
    assert [entry["lemma"] for entry in entries] == ["find"]


def test_commands_default_to_the_only_method_that_has_counted_text(framelex, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on", 30))
    framelex.run_command("feed", news, "--method", "manning", "--workers", 1)
    _, url = serve_without_workers(framelex, "--method", "manning")
    with create_client(url) as client:
        assert framelex.export_entries() == fetch_export(client) != []
        entries = client.get("/v1/lexicon/en/rely").json()["entries"]
    assert framelex.run_json_command("show", "rely", "--json") == entries
    assert read_watch_output(framelex, 1, "--snapshot")[0]["method"] == "manning"
    assert framelex.export_entries("--method", "default") == []


def test_feed_lists_agree(framelex, store):
    # The feed is paused before the server starts, so it is never requested.
    framelex.run_command("feeds", "add", "https://news.example/feed", "--redis", store.url)
    framelex.run_command("feeds", "pause", "all", "--redis", store.url)
    [feeds] = framelex.run_json_command("feeds", "list", "--json", "--redis", store.url)
    _, url = serve_without_workers(framelex, "--redis", store.url)
    with create_client(url) as client:
        assert client.get("/v1/feeds").json()["items"] == feeds != []


def test_doctor_and_readyz_report_the_same_stall(framelex, server_url, store):
    worker = Presence(store, worker="one", roles=ROLES)
    backlog.register_message(store, "test/waiting", "live", 10)
    store.redis.hincrby(store.build_key("meta"), "progress", -1000 * (STALL_TIMEOUT_SECONDS + 1))
    findings = framelex.run_json_command("doctor", "--json", "--redis", store.url, status=1)
    with create_client(server_url) as client:
        assert "stalled" in client.get("/readyz").json()["error"]
    assert "stalled" in next(f["detail"] for f in findings if f["check"] == "backlog")
    worker.close()
