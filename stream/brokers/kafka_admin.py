"""Connect to Kafka's admin API, and describe topics without creating them."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import TopicAuthorizationFailedError, UnknownTopicOrPartitionError, for_code

from framelex.errors import FramelexError
from stream.brokers.address import KafkaAddress

TIMEOUT_SECONDS = 10
RETRY_INTERVAL_SECONDS = 0.1
_TOPIC_CONFIG_SOURCE = 1  # DYNAMIC_TOPIC_CONFIG in Kafka's DescribeConfigs response.


class PermissionDeniedError(FramelexError):
    def __init__(self, operation: str, resource: str) -> None:
        super().__init__(
            f"Kafka denies access to {resource}. Allow the {operation} operation there for the "
            "user in --broker (kafka-acls.sh --add), and run this command again."
        )


@dataclass(frozen=True, slots=True)
class TopicDescription:
    name: str
    partition_count: int
    config: dict[str, str]
    """The effective configuration, including the values inherited from the broker."""
    overrides: dict[str, str]
    """The part of `config` that is set on the topic itself."""


@asynccontextmanager
async def connect_admin(address: KafkaAddress) -> AsyncIterator[AIOKafkaAdminClient]:
    options = address.get_client_options()
    admin = AIOKafkaAdminClient(**options, request_timeout_ms=TIMEOUT_SECONDS * 1000)
    try:
        await admin.start()
        yield admin
    finally:
        await admin.close()


async def describe_topics(
    admin: AIOKafkaAdminClient, names: Iterable[str]
) -> list[TopicDescription]:
    """Describe those of `names` that exist. Raise `PermissionDeniedError` for a hidden topic."""
    resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in names]
    [response] = await admin.describe_configs(resources)
    topics = []
    for error_code, _, _, name, entries in response.resources:
        if error_code != UnknownTopicOrPartitionError.errno:
            _raise_for_code(error_code, "DescribeConfigs", name)
            config = {key: value for key, value, *_ in entries}
            overrides = {
                key: value
                for key, value, _, source, *_ in entries
                if source == _TOPIC_CONFIG_SOURCE
            }
            partition_count = await _count_partitions(admin, name)
            topics.append(TopicDescription(name, partition_count, config, overrides))
    return topics


async def _count_partitions(admin: AIOKafkaAdminClient, name: str) -> int:
    """The topic must exist, because this request lets the broker create a missing one."""
    while True:
        [metadata] = await admin.describe_topics([name])
        if not for_code(metadata["error_code"]).retriable:
            _raise_for_code(metadata["error_code"], "Describe", name)
            return len(metadata["partitions"])
        await asyncio.sleep(RETRY_INTERVAL_SECONDS)


def _raise_for_code(error_code: int, operation: str, topic_name: str) -> None:
    if error_code == TopicAuthorizationFailedError.errno:
        raise PermissionDeniedError(operation, f"the topic {topic_name}")
    if error_code:
        raise for_code(error_code)(topic_name)
