"""Compressed, transactional and undecodable records, as other producers write them."""

import json
import subprocess

from stream.brokers import record_deletion
from tests.harness import wait_until
from tests.synthetic_news import generate_uses


def encode_documents(verb):
    """Return a record value with 30 sentences."""
    return json.dumps(generate_uses(f"{verb} on")).encode()


def test_records_in_every_compression_codec_are_counted(cluster, kafka, sender, prefix):
    sender.prepare_topics(prefix)
    for codec, verb in {"gzip": "rely", "lz4": "bet", "snappy": "act", "zstd": "insist"}.items():
        kafka.produce_values(
            f"{prefix}-documents", [encode_documents(verb)], compression_type=codec
        )
    cluster.start_command("worker", "--workers", 1)
    wait_until(lambda: cluster.get_status()["sentences"] == 120)
    assert cluster.get_status()["failed"] == 0


def test_a_missing_codec_stops_the_workers_and_skips_nothing(
    cluster, kafka, admin, sender, prefix, tmp_path
):
    sender.prepare_topics(prefix)
    kafka.produce_values(f"{prefix}-documents", [encode_documents("rely")], compression_type="lz4")
    (tmp_path / "cramjam.py").write_text("raise ImportError")
    cluster.env["PYTHONPATH"] = str(tmp_path)
    stderr = cluster.run_command("worker", "split", "--workers", 1, status=1, timeout=90).stderr
    assert "lz4" in stderr and "Install framelex again" in stderr
    assert admin.get_committed_offset(prefix, f"{prefix}-documents") is None


def test_a_corrupt_batch_becomes_a_dead_letter_and_adjacent_ones_are_counted(
    cluster, kafka, admin, sender, prefix
):
    topic = f"{prefix}-documents"
    sender.prepare_topics(prefix)
    kafka.produce_values(topic, map(encode_documents, ["rely", "insist", "act"]))
    [segment_path] = (kafka.directory / "logs" / f"{topic}-0").glob("*.log")
    with segment_path.open("r+b") as segment:
        segment.seek(segment.read().index(b"insist"))
        segment.write(b"\0")
    cluster.start_command("worker", "--workers", 1)
    wait_until(lambda: cluster.get_status()["sentences"] == 60)
    wait_until(lambda: admin.get_committed_offset(prefix, topic) == 3)
    [failure] = cluster.run_json_command("failed", "list", "--json")
    assert f"offset 1 of {topic}, partition 0" in failure["reason"]
    assert "Invalid CRC" in failure["reason"]


def test_aborted_transactions_are_not_counted_and_do_not_stall_commits_or_trimming(
    cluster, kafka, admin, sender, prefix, monkeypatch
):
    topic = f"{prefix}-documents"
    sender.prepare_topics(prefix)

    def produce_transactions(aborted_verb, committed_verb):
        """Append 4 offsets: each transaction has one record and one control record."""
        kafka.produce_transaction(topic, [encode_documents(aborted_verb)], commit=False)
        kafka.produce_transaction(topic, [encode_documents(committed_verb)], commit=True)

    def wait_for_offset(expected_offset):
        wait_until(lambda: admin.get_committed_offset(prefix, topic) == expected_offset)

    produce_transactions("bet", "rely")
    worker = cluster.start_command("worker", "--workers", 1, stderr=subprocess.PIPE)
    wait_for_offset(3)
    produce_transactions("act", "depend")
    wait_for_offset(7)
    worker.terminate()
    assert "replaced" not in worker.communicate()[1]
    # The next worker starts at a committed offset that holds a control record.
    produce_transactions("call", "insist")
    cluster.start_command("worker", "--workers", 1)
    wait_for_offset(11)
    wait_until(lambda: "insist" in {entry["lemma"] for entry in cluster.export_entries()})
    assert (cluster.get_status()["documents"], cluster.get_status()["sentences"]) == (90, 90)

    monkeypatch.setattr(record_deletion, "_RETENTION_SECONDS", 0)
    sender.trim_topics(prefix)
    assert admin.get_start_offset(topic) == 11
