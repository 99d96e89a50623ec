"""The commands, as a user runs them."""

import gzip
import json
import signal
import subprocess

import pytest

from tests.harness import Framelex, get_exact_fields, wait_until, write_jsonl
from tests.synthetic_news import generate_documents, generate_uses

DUTCH = "De gemeente wacht al weken op een antwoord van het ministerie over de nieuwe brug."


@pytest.fixture(scope="module")
def populated(tmp_path_factory):
    directory = tmp_path_factory.mktemp("populated")
    news = write_jsonl(directory / "news.jsonl", generate_documents(90))
    with Framelex(directory / "data") as framelex:
        framelex.run_command("feed", news)
        yield framelex


def test_show_prints_frames_counts_and_examples(populated):
    for word, frame, example in [("relies", "pp:on", "relies on"), ("warten", "pp:auf:acc", "auf")]:
        output = populated.run_command("show", word).stdout
        assert f"[{frame}]" in output and "p = " in output and example in output
    assert "nothing for 'zzz'" in populated.run_command("show", "zzz", status=1).stderr


def test_status_reports_the_counts(populated):
    report = populated.get_status()
    assert (report["documents"], report["sentences"], report["backlog"]) == (90, 900, 0)
    assert report["entries"] == len(populated.export_entries())
    assert "en_core_web" in report["made_by"]["default:en"]
    assert "900" in populated.run_command("status").stdout


def test_analyze_marks_prepositions_and_stores_nothing(populated):
    before = populated.export_entries()
    [line] = populated.run_json_command(
        "analyze", "--json", input="Many small towns rely on volunteers."
    )
    cue = {"lemma": "rely", "pos": "verb", "frame": "pp:on", "roles": {"pp:on": "argument"}}
    assert cue in line["cues"] and populated.export_entries() == before


def test_analyze_needs_no_store(framelex):
    assert (
        "[pp:auf:acc]" in framelex.run_command("analyze", "Die Pendler warten auf den Zug.").stdout
    )
    assert "none of: de, en" in framelex.run_command("analyze", DUTCH, status=1).stderr
    assert (
        "Choose from: de, en"
        in framelex.run_command("analyze", "--lang", "fr", "x", status=1).stderr
    )
    assert not framelex.data_directory.exists()


def test_evaluate_and_compare_score_against_a_table(populated, tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text("lang;pos;lemma;frame\nen;verb;rely;pp:on\nen;verb;depend;pp:with\n")
    [report] = populated.run_json_command("evaluate", gold, "--json")
    [board] = report["boards"]
    assert (board["board"], board["recall"]) == ("en-verb-prep", 50)
    assert "en\tverb\tdepend\tpp:on" in populated.run_command("evaluate", gold, "--lacking").stdout
    assert populated.run_json_command("compare", "--gold", gold, "--json")[0]["recall"] == 50
    assert "pp:on" in populated.run_command("compare", "rely").stdout


def test_export_takes_its_format_from_the_file_name(populated, tmp_path):
    populated.run_command("export", "--output", tmp_path / "lexicon.sqlite")
    assert (tmp_path / "lexicon.sqlite").read_bytes().startswith(b"SQLite format 3")
    assert "Choose from" in populated.run_command("export", "--format", "pdf", status=1).stderr


def test_trends_compares_the_given_periods(populated):
    arguments = ("trends", "--json", "--lang", "en", "--earlier", "2021-01..2021-06")
    [report] = populated.run_json_command(*arguments)
    assert report["later"]["first"] == "2021-07-01" and report["tested"] and not report["trends"]


def test_watch_replays_the_log(populated):
    watch_process = populated.start_command(
        "watch", "--since", "0", "--json", "--lemma", "rely", stdout=-1
    )
    change = json.loads(watch_process.stdout.readline())
    assert (change["event"], change["frame"]) == ("added", "pp:on")
    watch_process.send_signal(signal.SIGINT)
    assert watch_process.wait(30) == 0
    watch_process.stdout.close()


def test_feeding_twice_changes_no_count(framelex, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_documents(30))
    framelex.run_command("feed", news)
    expected = framelex.export_entries()
    assert "300 duplicates" in framelex.run_command("feed", news).stderr
    assert expected and framelex.export_entries() == expected
    assert not framelex.find_processes()


def test_bad_input_is_reported_and_the_rest_is_counted(framelex, tmp_path):
    directory = tmp_path / "crawl"
    directory.mkdir()
    lines = [json.dumps(record) for record in generate_uses("rely on", 3)]
    lines[1:1] = ['{"text": "cut off', json.dumps({"text": DUTCH, "lang": "de"})]
    (directory / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (directory / "b.txt").write_text("Die Pendler warten auf den Zug.")
    stdin = "The chair accused the auditor of bias."
    result = framelex.run_command(
        "feed", directory, tmp_path / "absent.txt", "-", input=stdin, status=1
    )
    assert "a.jsonl.gz:2" in result.stderr and "absent.txt" in result.stderr
    assert "other language: 1" in result.stderr
    assert framelex.get_status()["sentences"] == 5


def test_lines_of_a_pipe_are_counted_as_they_arrive_and_reach_watch(framelex):
    watch_process = framelex.start_command("watch", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert "Watching" in watch_process.stderr.readline()
    feed_process = framelex.start_command("feed", "-", "--workers", 1, stdin=subprocess.PIPE)
    feed_process.stdin.writelines(json.dumps(record) + "\n" for record in generate_uses("rely on"))
    feed_process.stdin.flush()
    assert any("added" in line and "rely" in line for line in watch_process.stdout)
    feed_process.stdin.close()
    assert feed_process.wait(60) == 0


def test_concurrent_feeds_give_the_lexicon_of_a_single_feed(framelex, tmp_path):
    records = generate_documents(600)
    parts = [write_jsonl(tmp_path / f"{n}.jsonl", records[n : n + 400]) for n in (0, 200)]
    processes = [framelex.start_command("feed", part, "--workers", 1) for part in parts]
    assert [process.wait(300) for process in processes] == [0, 0]
    concurrent_lexicon = get_exact_fields(framelex.export_entries())
    with Framelex(tmp_path / "reference") as reference:
        reference.run_command("feed", write_jsonl(tmp_path / "all.jsonl", records))
        assert concurrent_lexicon == get_exact_fields(reference.export_entries())


def test_an_external_redis_gets_only_keys_under_the_prefix(framelex, store, tmp_path):
    store.redis.flushall()
    store.redis.set("foreign", "kept")
    store_options = ("--redis", store.url, "--prefix", "news")
    framelex.run_command(
        "feed", write_jsonl(tmp_path / "news.jsonl", generate_documents(9)), *store_options
    )
    assert {key.partition(b":")[0] for key in store.redis.scan_iter()} == {b"news", b"foreign"}
    streams = list(store.redis.scan_iter("news:topic:*"))
    assert streams and not any(map(store.redis.xlen, streams))

    framelex.run_command("reset", *store_options, input="n\n", status=1)
    assert framelex.get_status(*store_options)["sentences"] == 90
    framelex.run_command("reset", *store_options, input="y\n")
    assert (
        framelex.get_status(*store_options)["sentences"] == 0
        and store.redis.get("foreign") == b"kept"
    )


def test_an_unreachable_redis_is_reported_without_the_password(framelex, redis_server):
    redis_server.kill_server()
    url = redis_server.url.replace("//", "//:hunter2@")
    message = framelex.run_command("status", "--redis", url, status=1).stderr
    assert "Redis failed" in message and "hunter2" not in message
    message = framelex.run_command("status", "--redis", url.replace("2@", "2/x@"), status=1).stderr
    assert "percent-encode" in message and "hunter2" not in message


def test_a_data_directory_may_have_a_long_path_with_spaces(tmp_path):
    with Framelex(tmp_path / ("my data 100% " + "x" * 120)) as framelex:
        assert framelex.get_status()["documents"] == 0


def test_a_failed_download_names_the_missing_program(tmp_path, redis_server):
    redis_server.kill_server()
    closed_url = f"http://127.0.0.1:{redis_server.port}"
    offline = dict.fromkeys(("HTTPS_PROXY", "https_proxy"), closed_url) | {
        "NO_PROXY": "",
        "no_proxy": "",
    }
    variables = {"FRAMELEX_CACHE": str(tmp_path / "cache"), "FRAMELEX_REDIS_SERVER": "", "PATH": ""}
    with Framelex(tmp_path / "data", **offline, **variables) as framelex:
        message = framelex.run_command("status", status=1).stderr
    assert "redis-server is missing" in message and "--redis URL" in message


def test_an_unknown_model_aborts_the_feed_and_loses_no_text(framelex, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on"))
    assert "nowhere" in framelex.run_command("feed", news, "--model", "nowhere", status=1).stderr
    framelex.run_command("feed", "-")
    wait_until(lambda: framelex.get_status()["sentences"] == 30)
