"""Delete records from the queue topics."""

import asyncio
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete
from aiokafka.errors import (
    GroupAuthorizationFailedError,
    GroupCoordinatorNotAvailableError,
    PolicyViolationError,
    TopicAuthorizationFailedError,
)
from aiokafka.structs import OffsetAndMetadata

from framelex.errors import FramelexError
from stream.brokers.address import KafkaAddress
from stream.brokers.kafka_admin import (
    RETRY_INTERVAL_SECONDS,
    PermissionDeniedError,
    TopicDescription,
    connect_admin,
    describe_topics,
)
from stream.brokers.messages import list_queue_topics
from stream.brokers.topic_config import QUEUE_CONFIG, is_managed

_RETENTION_SECONDS = 7 * 86_400
_HIGH_WATERMARK = -1  # In a DeleteRecords request, the end of the partition.


async def trim_topics(address: KafkaAddress, prefix: str) -> None:
    """Delete the records of our topics that are committed and older than `_RETENTION_SECONDS`."""
    async with connect_admin(address) as admin:
        topics = await describe_topics(admin, list_queue_topics(prefix))
        partitions = _list_partitions(topic for topic in topics if is_managed(topic, QUEUE_CONFIG))
        if committed_offsets := await _get_committed_offsets(admin, prefix, partitions):
            recent_offsets = await _get_first_recent_offsets(address, committed_offsets)
            end_offsets = {
                partition: min(offset, recent_offsets.get(partition, offset))
                for partition, offset in committed_offsets.items()
            }
            await _delete_before(admin, prefix, end_offsets)


async def delete_records(address: KafkaAddress, prefix: str, consumed_only: bool) -> None:
    async with connect_admin(address) as admin:
        partitions = _list_partitions(await describe_topics(admin, list_queue_topics(prefix)))
        if consumed_only:
            end_offsets = await _get_committed_offsets(admin, prefix, partitions)
        else:
            end_offsets = dict.fromkeys(partitions, _HIGH_WATERMARK)
        await _delete_before(admin, prefix, end_offsets)


def _list_partitions(topics: Iterable[TopicDescription]) -> list[TopicPartition]:
    return [
        TopicPartition(topic.name, index)
        for topic in topics
        for index in range(topic.partition_count)
    ]


async def _get_committed_offsets(
    admin: AIOKafkaAdminClient, group_id: str, partitions: list[TopicPartition]
) -> dict[TopicPartition, int]:
    """Return the offsets of those `partitions` in which `group_id` has consumed a record."""
    offsets: dict[TopicPartition, OffsetAndMetadata] = {}
    # While the coordinator loads the group, aiokafka drops the error and returns no partitions.
    while len(offsets) < len(partitions):
        try:
            with suppress(GroupCoordinatorNotAvailableError):
                offsets = await admin.list_consumer_group_offsets(group_id, partitions=partitions)
        except GroupAuthorizationFailedError as error:
            raise PermissionDeniedError("Describe", f"the consumer group {group_id}") from error
        await asyncio.sleep(RETRY_INTERVAL_SECONDS)
    return {partition: commit.offset for partition, commit in offsets.items() if commit.offset > 0}


async def _get_first_recent_offsets(
    address: KafkaAddress, partitions: Iterable[TopicPartition]
) -> dict[TopicPartition, int]:
    """Return the offset of the first record within `_RETENTION_SECONDS`, where there is one."""
    timestamp_ms = int((time.time() - _RETENTION_SECONDS) * 1000)
    async with AIOKafkaConsumer(**address.get_client_options()) as consumer:
        records = await consumer.offsets_for_times(dict.fromkeys(partitions, timestamp_ms))
    return {partition: record.offset for partition, record in records.items() if record}


async def _delete_before(
    admin: AIOKafkaAdminClient, prefix: str, end_offsets: Mapping[TopicPartition, int]
) -> None:
    topic_names = f"the topics {', '.join(list_queue_topics(prefix))}"
    try:
        await admin.delete_records(
            {partition: RecordsToDelete(offset) for partition, offset in end_offsets.items()}
        )
    except TopicAuthorizationFailedError as error:
        raise PermissionDeniedError("Delete", topic_names) from error
    except PolicyViolationError as error:
        raise FramelexError(
            f"Kafka refuses to delete records. Set cleanup.policy=delete on {topic_names}."
        ) from error
