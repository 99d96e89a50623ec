"""The filter worker's periodic Kafka tasks: relay the change log, and trim the queue topics."""

import logging

import orjson

from counters.jobs import kafka_state
from counters.lexicon import changes
from counters.model.cursors import CursorExpiredError
from framelex import Change
from framelex.errors import FramelexError
from stream.agents.context import WorkerContext
from stream.brokers.kafka import KafkaSender
from stream.brokers.messages import get_changes_topic

_TRIM_INTERVAL_SECONDS = 3600

logger = logging.getLogger("framelex.worker")


def relay_changes(context: WorkerContext, sender: KafkaSender) -> bool:
    """Send the next changes to Kafka, at least once and in order. Return whether any were sent."""
    store, lease_timeout = context.store, context.worker_config.heartbeat_timeout
    cursor = kafka_state.get_relay_cursor(store) or changes.get_oldest_cursor(store)
    if cursor == changes.get_latest_cursor(store):
        return False
    if not kafka_state.acquire_relay_lease(store, context.worker_id, lease_timeout):
        return False
    try:
        new_changes = changes.read_changes(store, cursor)
        events = [change.to_dict() for change in new_changes]
    except CursorExpiredError:
        events = [Change(changes.get_oldest_cursor(store), "reset").to_dict()]
    if events:
        sender.send_values(
            get_changes_topic(context.store_config.prefix), *map(orjson.dumps, events)
        )
        kafka_state.set_relay_cursor(store, events[-1]["id"])
    return bool(events)


def trim_topics_if_due(context: WorkerContext, sender: KafkaSender) -> None:
    if kafka_state.claim_trimming(context.store, _TRIM_INTERVAL_SECONDS):
        try:
            sender.trim_topics(context.store_config.prefix)
        except FramelexError as error:
            logger.warning("The topics were not trimmed: %s", error)
