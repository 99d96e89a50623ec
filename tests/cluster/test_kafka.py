import json
import subprocess
import time
from contextlib import closing

import httpx
import pytest

from counters.store.connection import Store
from stream.brokers.kafka import KafkaSender
from tests.cluster.broker import PASSWORD
from tests.faults import FaultRun, assert_gap_free
from tests.harness import Framelex, get_exact_fields, wait_until, write_jsonl
from tests.synthetic_news import generate_documents, generate_uses


def test_workers_with_separate_roles_give_the_embedded_lexicon(cluster, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_documents(900))
    for roles in (["split", "cue"], ["tag"], ["filter"]):
        cluster.start_command("worker", *roles)
    cluster.run_command("feed", news, "--workers", 0)
    with Framelex(tmp_path / "embedded") as embedded:
        embedded.run_command("feed", news)
        assert (
            get_exact_fields(cluster.export_entries())
            == get_exact_fields(embedded.export_entries())
            != []
        )


def test_external_messages_are_counted_and_malformed_ones_become_dead_letters(
    cluster, kafka, prefix
):
    with closing(KafkaSender(kafka.url)) as sender:
        sender.prepare_topics(prefix)
    checks = {finding["check"]: finding for finding in cluster.run_json_command("doctor", "--json")}
    assert "7 topics of up to 4 partitions" in checks["broker"]["detail"]
    valid_value = json.dumps(generate_uses("rely on")).encode()
    kafka.produce_values(
        f"{prefix}-documents", [valid_value, b'{"text":', None, b"Towns depend on trade."]
    )
    cluster.start_command("worker")
    wait_until(lambda: cluster.get_status()["sentences"] == 31)
    reasons = [
        failure["reason"] for failure in cluster.run_json_command("failed", "list", "--json")
    ]
    assert len(reasons) == 2 and "Not JSON" in reasons[0] and "null" in reasons[1]
    changes = wait_until(lambda: kafka.consume_values(f"{prefix}-changes"))
    assert ("added", "rely") in {(c["event"], c["lemma"]) for c in map(json.loads, changes)}
    cluster.run_command("rebuild", "--yes")
    wait_until(
        lambda: any(b'"reset"' in value for value in kafka.consume_values(f"{prefix}-changes"))
    )
    assert (cluster.get_status()["sentences"], cluster.get_status()["failed"]) == (31, 2)


def test_a_document_far_larger_than_kafkas_default_limit_is_counted(cluster, tmp_path):
    text = " ".join(record["text"] for record in generate_uses("rely on", 40_000))
    cluster.run_command("feed", write_jsonl(tmp_path / "long.jsonl", [{"text": text}]))
    assert len(text) > 2**20 and cluster.get_status()["sentences"] == 40_000


def test_tls_and_sasl_work_and_the_password_is_never_shown(cluster, kafka, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on"))
    url = kafka.secure_url
    cluster.env["FRAMELEX_BROKER"] = url
    results = [
        cluster.run_command("feed", news),
        cluster.run_command("status"),
        cluster.run_command("doctor"),
    ]
    assert cluster.get_status()["sentences"] == 30
    results.append(
        cluster.run_command(
            "feed", news, "--broker", url.replace(PASSWORD, f"{PASSWORD}x"), status=1
        )
    )
    assert "credentials" in results[-1].stderr
    assert not any(PASSWORD in result.stdout + result.stderr for result in results)


def test_health_fails_while_the_broker_is_down_and_then_recovers(cluster, kafka, prefix, redis_url):
    _, url = cluster.start_service("--workers", 1, stderr=subprocess.DEVNULL)
    with httpx.Client(base_url=url, timeout=90, trust_env=False) as client:
        assert client.post("/v1/documents", json=generate_documents(3000)).status_code == 202
        kafka.kill_server()
        kill_time = time.monotonic()
        try:
            assert cluster.get_status()["backlog"]
            assert client.post("/v1/documents", json=generate_uses("rely on")).status_code == 503
            wait_until(lambda: client.get("/readyz").status_code == 503)
            time.sleep(max(0, kill_time + 60 - time.monotonic()))
            assert client.get("/readyz").status_code == 503
        finally:
            kafka.start_server()
        wait_until(lambda: cluster.get_status()["sentences"] == 30_000, 400)
        wait_until(lambda: client.get("/readyz").is_success)
        assert client.post("/v1/documents", json=generate_uses("rely on")).status_code == 202
    assert Store(redis_url, prefix).redis.hlen(f"{prefix}:failed") == 0


@pytest.mark.timeout(3600)
def test_faults_do_not_change_the_lexicon(kafka, redis_server, prefix, tmp_path):
    lexicon = FaultRun(tmp_path, redis_server, prefix, kafka).run_and_verify()
    changes = {c["id"]: c for c in map(json.loads, kafka.consume_values(f"{prefix}-changes"))}
    assert_gap_free(list(changes.values()), lexicon)
