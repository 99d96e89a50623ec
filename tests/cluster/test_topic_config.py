"""No topic or broker setting deletes or rejects text that was accepted."""

import re

import pytest

from framelex.errors import BrokerUnavailableError, FramelexError
from tests.harness import wait_until, write_jsonl
from tests.synthetic_news import generate_uses

QUEUE_SUFFIXES = [
    f"{stage}{priority}"
    for stage in ("documents", "sentences", "tagged")
    for priority in ("", "-backfill")
]
RELEASE_0_1_CHANGES_CONFIG = {"max.message.bytes": "50000000", "min.insync.replicas": "1"}
RELEASE_0_1_QUEUE_CONFIG = RELEASE_0_1_CHANGES_CONFIG | {"retention.ms": "3153600000000"}
OPERATOR_CONFIG = {"retention.ms": "-1", "max.message.bytes": "60000000"}


@pytest.fixture
def set_broker_config(admin):
    yield admin.set_broker_config
    admin.set_broker_config({})


def test_the_brokers_retention_bytes_deletes_no_unread_record(
    kafka, admin, sender, prefix, set_broker_config
):
    old_topic, new_topic, other_topic = (
        f"{prefix}-{suffix}" for suffix in ("documents", "sentences", "other")
    )
    set_broker_config({"log.retention.bytes": "1000000", "log.segment.bytes": "1048576"})
    admin.create_topic(old_topic, RELEASE_0_1_QUEUE_CONFIG)
    admin.create_topic(other_topic, RELEASE_0_1_QUEUE_CONFIG)
    sender.prepare_topics(prefix)
    for topic in (old_topic, new_topic, other_topic):
        kafka.produce_values(topic, [b"x" * 600_000] * 8)
    wait_until(lambda: admin.get_start_offset(other_topic))
    assert (len(kafka.consume_values(old_topic)), len(kafka.consume_values(new_topic))) == (8, 8)


def test_the_brokers_compaction_does_not_apply(kafka, admin, sender, prefix, set_broker_config):
    set_broker_config({"log.cleanup.policy": "compact"})
    admin.create_topic(f"{prefix}-documents", RELEASE_0_1_QUEUE_CONFIG)
    admin.create_topic(f"{prefix}-changes", RELEASE_0_1_CHANGES_CONFIG)
    for topic in sender.prepare_topics(prefix):
        sender.send_values(topic, b"A compacted topic rejects a record without a key.")
        assert admin.get_config(topic)["cleanup.policy"] == "delete"


def test_our_topic_is_reported_by_the_check_and_corrected_at_start(admin, sender, prefix):
    topic = f"{prefix}-tagged"
    overrides = {"retention.bytes": "1000", "max.message.bytes": "70000000", "flush.messages": "7"}
    admin.create_topic(topic, RELEASE_0_1_QUEUE_CONFIG | overrides)
    initial_config = admin.get_config(topic)
    with pytest.raises(FramelexError, match=rf"{topic} has retention.bytes=1000.*framelex serve"):
        sender.check_topics(prefix)
    assert admin.get_config(topic) == initial_config
    assert sender.prepare_topics(prefix) == sender.check_topics(prefix)
    assert admin.get_config(topic) == initial_config | {"retention.bytes": "-1"}


@pytest.mark.parametrize(
    ("suffix", "key", "value"),
    [
        ("documents", "retention.ms", "604800000"),
        ("documents-backfill", "retention.bytes", "1000000"),
        ("sentences", "cleanup.policy", "compact"),
        ("tagged", "cleanup.policy", "compact,delete"),
        ("tagged-backfill", "max.message.bytes", "1048588"),
        ("changes", "cleanup.policy", "compact"),
    ],
)
def test_an_operators_unsafe_topic_is_refused_and_not_altered(
    admin, sender, prefix, suffix, key, value
):
    topic = f"{prefix}-{suffix}"
    admin.create_topic(topic, OPERATOR_CONFIG | {key: value})
    for check in (sender.check_topics, sender.prepare_topics):
        with pytest.raises(FramelexError, match=f"{topic} has {key}={value}.*--add-config {key}="):
            check(prefix)
    assert admin.get_config(topic)[key] == value


def test_a_topic_with_kafkas_defaults_is_refused_before_text_is_accepted(
    cluster, kafka, admin, prefix, tmp_path
):
    topic = f"{prefix}-documents-backfill"
    admin.create_topic(topic, {})
    news_path = write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on"))
    for arguments in (["serve", "--port", 0], ["worker"], ["feed", news_path]):
        stderr = cluster.run_command(*arguments, status=1, timeout=60).stderr
        assert "max.message.bytes=1048588" in stderr and "retention.ms=604800000" in stderr
    assert kafka.consume_values(topic) == []

    remedy = re.search(r"--add-config\s+(\S+)", stderr)[1]
    admin.set_config(topic, dict(pair.split("=") for pair in remedy.split(",")))
    cluster.run_command("feed", news_path, "--workers", 1)
    assert cluster.get_status()["sentences"] == 30


def test_a_changes_topic_with_several_partitions_is_refused(admin, sender, prefix):
    admin.create_topic(f"{prefix}-changes", {}, partition_count=3)
    with pytest.raises(FramelexError, match="changes has 3 partitions"):
        sender.prepare_topics(prefix)


def test_the_check_creates_nothing_and_returns_the_partition_counts(kafka, admin, sender, prefix):
    assert sender.check_topics(prefix) == {}
    admin.create_topic(f"{prefix}-documents", OPERATOR_CONFIG, partition_count=3)
    assert sender.check_topics(prefix) == {f"{prefix}-documents": 3}
    assert [name for name in kafka.list_topics() if name.startswith(prefix)] == [
        f"{prefix}-documents"
    ]


def test_a_safe_topic_needs_no_permission_to_alter_it(admin, restricted_sender, prefix):
    for suffix in QUEUE_SUFFIXES:
        admin.create_topic(f"{prefix}-{suffix}", RELEASE_0_1_QUEUE_CONFIG)
    admin.deny_operation("AlterConfigs", prefix)
    assert len(restricted_sender.prepare_topics(prefix)) == 7


@pytest.mark.parametrize(
    ("operation", "expected_remedy"),
    [
        ("AlterConfigs", "--add-config retention.bytes=-1"),
        ("DescribeConfigs", "Allow the DescribeConfigs operation"),
        ("Describe", "Allow the Describe operation"),
    ],
)
def test_a_topic_that_cannot_be_corrected_or_inspected_is_refused(
    admin, restricted_sender, prefix, operation, expected_remedy
):
    config = RELEASE_0_1_QUEUE_CONFIG | {"retention.bytes": "1000"}
    admin.create_topic(f"{prefix}-documents", config)
    admin.deny_operation(operation, f"{prefix}-documents")
    with pytest.raises(FramelexError, match=expected_remedy) as raised:
        restricted_sender.prepare_topics(prefix)
    assert not isinstance(raised.value, BrokerUnavailableError)
