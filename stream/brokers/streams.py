"""Move queued messages from Redis streams to Kafka."""

from collections.abc import Callable

from counters.jobs.queues import drain_topic
from counters.store.connection import Store
from stream.brokers.messages import list_queue_topics


def forward_messages(store: Store, prefix: str, send_message: Callable[[str, bytes], None]) -> None:
    for topic in list_queue_topics(prefix):
        drain_topic(store, topic, send_message)
