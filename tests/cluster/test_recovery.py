"""`reset`, `rebuild` and `restore` on Kafka."""

import json
import subprocess

from counters.jobs import backlog
from counters.store.connection import Store
from tests.harness import Framelex, wait_until, write_jsonl
from tests.recovery.inspection import get_lemmas, read_state
from tests.synthetic_news import generate_documents, generate_uses


def test_reset_deletes_read_and_unread_text(cluster, kafka, prefix, tmp_path):
    cluster.env["FRAMELEX_BROKER"] = f"kafka://{kafka.server}?partitions=1"
    cluster.run_command("feed", write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on")))
    kafka.produce_values(f"{prefix}-documents", [json.dumps(generate_uses("bet on")).encode()])
    assert "Give --broker" in cluster.run_command("reset", "--yes", "--broker", "", status=1).stderr
    cluster.run_command("reset", "--yes")
    for stage in ("documents", "sentences", "tagged"):
        assert kafka.consume_values(f"{prefix}-{stage}") == []
    cluster.run_command("feed", write_jsonl(tmp_path / "later.jsonl", generate_uses("account for")))
    assert get_lemmas(cluster) == {"account"} and cluster.get_status()["documents"] == 30


def test_a_running_worker_counts_nothing_from_before_a_reset(cluster, kafka, prefix, redis_url):
    cluster.env["FRAMELEX_BROKER"] = f"kafka://{kafka.server}?partitions=1"
    cluster.start_command("worker", stderr=subprocess.DEVNULL)
    store = Store(redis_url, prefix)
    wait_until(lambda: f"{prefix}-documents" in kafka.list_topics())
    values = [json.dumps(generate_documents(150, seed)).encode() for seed in range(100)]
    kafka.produce_values(f"{prefix}-documents", values)
    wait_until(lambda: backlog.get_stats(store).get("documents"))
    cluster.run_command("reset", "--yes")
    cluster.run_command("feed", "-", "--workers", 0, input="Towns rely on trade.")
    assert (cluster.get_status()["documents"], cluster.get_status()["sentences"]) == (1, 1)


def test_a_backup_moves_with_its_queue_from_redis_streams_to_kafka(cluster, tmp_path):
    news, path = write_jsonl(tmp_path / "news.jsonl", generate_documents(30)), tmp_path / "backup"
    with Framelex(tmp_path / "embedded") as embedded:
        feed_process = embedded.start_command("feed", news, "--workers", 0)
        wait_until(lambda: embedded.data_directory.exists() and embedded.get_status()["backlog"])
        embedded.run_command("backup", path)
        embedded.run_command("feed", "-")
        assert feed_process.wait(60) == 0
        cluster.run_command("restore", path)
        cluster.run_command("rebuild", "--catch-up")
        assert read_state(cluster) == read_state(embedded)
        cluster.run_command("rebuild", "--yes")
        assert read_state(cluster) == read_state(embedded)
