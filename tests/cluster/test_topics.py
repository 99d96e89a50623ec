import json
import signal
import time

from counters.store.connection import Store
from tests.harness import find_free_port, wait_until
from tests.synthetic_news import generate_uses


def test_old_records_are_trimmed_only_after_they_are_consumed(
    cluster, kafka, admin, sender, prefix, redis_url
):
    managed_topic, operator_topic, expiring_topic = (
        f"{prefix}-documents",
        f"{prefix}-documents-backfill",
        f"{prefix}-x",
    )
    admin.create_topic(operator_topic, {"retention.ms": "-1", "max.message.bytes": "50000000"})
    admin.create_topic(expiring_topic, {})
    sender.prepare_topics(prefix)
    old_value, recent_value, operator_value = (
        json.dumps(generate_uses(f"{verb} on")).encode() for verb in ("rely", "bet", "act")
    )
    for topic, value in (
        (managed_topic, old_value),
        (operator_topic, operator_value),
        (expiring_topic, old_value),
    ):
        kafka.produce_values(topic, [value], days_ago=30)
    wait_until(lambda: not kafka.consume_values(expiring_topic))
    kafka.produce_values(managed_topic, [recent_value])
    store = Store(redis_url, prefix)

    def trim_and_consume():
        store.redis.delete(store.build_key("trimmed"))
        wait_until(lambda: store.redis.exists(store.build_key("trimmed")))
        time.sleep(0.5)
        return kafka.consume_values(managed_topic)

    cluster.start_command("worker", "filter", "--workers", 1)
    assert trim_and_consume() == [old_value, recent_value]
    cluster.start_command("worker", "split", "tag", "cue", "--workers", 1)
    wait_until(lambda: cluster.get_status()["sentences"] == 90)
    wait_until(lambda: trim_and_consume() == [recent_value])
    assert kafka.consume_values(operator_topic) == [operator_value]


def test_the_demo_removes_its_topics(cluster, kafka, prefix):
    def list_demo_topics():
        return [topic for topic in kafka.list_topics() if topic.startswith(f"{prefix}-demo-")]

    demo = cluster.start_command("demo", "--port", find_free_port(), "--workers", 0)
    wait_until(lambda: len(list_demo_topics()) == 7)
    demo.send_signal(signal.SIGTERM)
    demo.wait(60)
    wait_until(lambda: not list_demo_topics())
