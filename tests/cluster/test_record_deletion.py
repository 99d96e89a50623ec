"""Records that were deleted from the queue topics are never counted."""

import json
from contextlib import closing

import pytest

from framelex.errors import BrokerUnavailableError, FramelexError
from stream.brokers.kafka import KafkaSender
from tests.harness import wait_until
from tests.synthetic_news import generate_uses


@pytest.mark.parametrize("has_committed_offsets", [False, True])
def test_a_later_worker_reads_only_newer_records(
    cluster, kafka, admin, sender, prefix, has_committed_offsets
):
    topic = f"{prefix}-documents"
    sender.prepare_topics(prefix)
    if has_committed_offsets:
        kafka.produce_values(topic, [b"The town relies on the ferry."])
        worker = cluster.start_command("worker", "--workers", 1)
        wait_until(lambda: admin.get_committed_offset(prefix, f"{prefix}-tagged") == 1)
        wait_until(lambda: admin.get_committed_offset(prefix, topic) == 1)
        worker.terminate()
        worker.wait()
    kafka.produce_values(
        topic, [json.dumps(record).encode() for record in generate_uses("bet on", 5)]
    )

    sender.delete_records(prefix, consumed_only=False)

    kafka.produce_values(topic, [json.dumps(generate_uses("insist on")).encode()])
    cluster.start_command("worker", "--workers", 1)
    wait_until(lambda: admin.get_committed_offset(prefix, topic) == 6 + has_committed_offsets)
    wait_until(lambda: "insist" in {entry["lemma"] for entry in cluster.export_entries()})
    status = cluster.get_status()
    assert status["documents"] == status["sentences"] == 30 + has_committed_offsets


def test_all_queue_topics_are_emptied_and_the_changes_are_kept(kafka, sender, prefix):
    topics = sender.prepare_topics(prefix)
    for topic in topics:
        sender.send_values(topic, b"one", b"two")
    sender.delete_records(prefix, consumed_only=False)
    assert [topic for topic in topics if kafka.consume_values(topic)] == [f"{prefix}-changes"]


def test_every_partition_is_emptied(kafka, admin, prefix):
    topic = f"{prefix}-documents"
    with closing(KafkaSender(kafka.url)) as sender:
        partitions = range(sender.prepare_topics(prefix)[topic])
        sender.send_values(topic, *[b"text"] * 200)
        sender.delete_records(prefix, consumed_only=False)
    assert sum(admin.get_start_offset(topic, partition) for partition in partitions) == 200


def test_consumed_only_keeps_unread_records(cluster, kafka, admin, sender, prefix):
    topic, unread_topic = f"{prefix}-documents", f"{prefix}-sentences"
    sender.prepare_topics(prefix)
    kafka.produce_values(topic, [b"The town relies on the ferry."])
    sender.delete_records(prefix, consumed_only=True)
    worker = cluster.start_command("worker", "split", "--workers", 1)
    wait_until(lambda: admin.get_committed_offset(prefix, topic) == 1)
    worker.terminate()
    worker.wait()
    kafka.produce_values(topic, [b"unread"])

    sender.delete_records(prefix, consumed_only=True)

    assert (kafka.consume_values(topic), len(kafka.consume_values(unread_topic))) == (
        [b"unread"],
        1,
    )


@pytest.mark.parametrize("consumed_only", [False, True])
def test_missing_topics_are_tolerated_and_not_created(kafka, admin, sender, prefix, consumed_only):
    sender.delete_records(prefix, consumed_only=consumed_only)
    admin.create_topic(f"{prefix}-tagged", {})
    sender.delete_records(prefix, consumed_only=consumed_only)
    assert [name for name in kafka.list_topics() if name.startswith(prefix)] == [f"{prefix}-tagged"]


@pytest.mark.parametrize(
    ("operation", "resource_type", "consumed_only"),
    [("Delete", "topic", False), ("Describe", "topic", False), ("Describe", "group", True)],
)
def test_a_denial_names_the_missing_permission(
    admin, sender, restricted_sender, prefix, operation, resource_type, consumed_only
):
    sender.prepare_topics(prefix)
    admin.deny_operation(operation, prefix, resource_type)
    with pytest.raises(FramelexError, match=f"Allow the {operation} operation") as raised:
        restricted_sender.delete_records(prefix, consumed_only=consumed_only)
    assert not isinstance(raised.value, BrokerUnavailableError)


def test_a_compacted_topic_is_refused_with_the_remedy(admin, sender, prefix):
    admin.create_topic(f"{prefix}-documents", {"cleanup.policy": "compact"})
    with pytest.raises(FramelexError, match=r"cleanup\.policy=delete"):
        sender.delete_records(prefix, consumed_only=False)
