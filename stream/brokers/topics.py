"""Create, correct, check and remove our Kafka topics."""

import asyncio
from collections.abc import Mapping

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import TopicAlreadyExistsError, for_code

from framelex.errors import FramelexError
from stream.brokers.address import KafkaAddress
from stream.brokers.kafka_admin import (
    RETRY_INTERVAL_SECONDS,
    TopicDescription,
    connect_admin,
    describe_topics,
)
from stream.brokers.messages import get_changes_topic, list_queue_topics
from stream.brokers.topic_config import (
    CHANGES_CONFIG,
    MAX_MESSAGE_BYTES,
    QUEUE_CONFIG,
    find_corrections,
    is_managed,
)

type _Configs = Mapping[str, dict[str, str]]  # The expected configuration, by topic name.


async def prepare_topics(address: KafkaAddress, prefix: str) -> dict[str, int]:
    configs = _get_expected_configs(prefix)
    async with connect_admin(address) as admin:
        topics = await describe_topics(admin, configs)
        if missing_names := configs.keys() - {topic.name for topic in topics}:
            await _create_topics(admin, address, {name: configs[name] for name in missing_names})
        altered_names = {
            topic.name
            for topic in topics
            if await _correct_topic(admin, topic, configs[topic.name])
        }
        # Brokers apply a change after the controller has acknowledged it.
        while len(topics) < len(configs) or any(
            find_corrections(topic.config, configs[topic.name])
            for topic in topics
            if topic.name in altered_names
        ):
            await asyncio.sleep(RETRY_INTERVAL_SECONDS)
            topics = await describe_topics(admin, configs)
    return _validate_topics(topics, configs)


async def check_topics(address: KafkaAddress, prefix: str) -> dict[str, int]:
    configs = _get_expected_configs(prefix)
    async with connect_admin(address) as admin:
        topics = await describe_topics(admin, configs)
    return _validate_topics(topics, configs)


async def remove_topics(address: KafkaAddress, prefix: str) -> None:
    async with connect_admin(address) as admin:
        await admin.delete_topics(list(_get_expected_configs(prefix)))


def _get_expected_configs(prefix: str) -> _Configs:
    queue_configs = dict.fromkeys(list_queue_topics(prefix), QUEUE_CONFIG)
    return queue_configs | {get_changes_topic(prefix): CHANGES_CONFIG}


async def _create_topics(
    admin: AIOKafkaAdminClient, address: KafkaAddress, configs: _Configs
) -> None:
    replica_count = address.replica_count or min(
        3, len((await admin.describe_cluster())["brokers"])
    )
    common_config = {
        "max.message.bytes": str(MAX_MESSAGE_BYTES),
        "min.insync.replicas": str(max(1, replica_count - 1)),
    }
    new_topics = []
    for name, config in configs.items():
        partitions = 1 if config is CHANGES_CONFIG else address.partition_count
        new_topics.append(NewTopic(name, partitions, replica_count, None, common_config | config))
    for name, error_code, *_ in (await admin.create_topics(new_topics)).topic_errors:
        if error_code not in (0, TopicAlreadyExistsError.errno):
            raise FramelexError(f"Kafka refuses to create {name}: {for_code(error_code).message}")


async def _correct_topic(
    admin: AIOKafkaAdminClient, topic: TopicDescription, expected_config: dict[str, str]
) -> bool:
    """Override the unsafe or inheritable values of a managed `topic`. Return True if altered."""
    corrections = find_corrections(topic.overrides, expected_config)
    if not corrections or not is_managed(topic, expected_config):
        return False
    # AlterConfigs resets every key that the request omits.
    resource = ConfigResource(ConfigResourceType.TOPIC, topic.name, topic.overrides | corrections)
    [response] = await admin.alter_configs([resource])
    [(error_code, *_)] = response.resources
    return not error_code


def _validate_topics(topics: list[TopicDescription], configs: _Configs) -> dict[str, int]:
    """Return the partition counts, or raise `FramelexError` with every problem and its remedy."""
    problems = []
    for topic in topics:
        name, expected_config = topic.name, configs[topic.name]
        if corrections := find_corrections(topic.config, expected_config):
            problems.append(_format_config_problem(topic, corrections, expected_config))
        if expected_config is CHANGES_CONFIG and topic.partition_count > 1:
            problems.append(
                f"The Kafka topic {name} has {topic.partition_count} partitions, so "
                "subscribers would get changes out of order. Delete it, or recreate it with one."
            )
    if problems:
        raise FramelexError("\n".join(problems))
    return {topic.name: topic.partition_count for topic in topics}


def _format_config_problem(
    topic: TopicDescription, corrections: dict[str, str], expected_config: dict[str, str]
) -> str:
    actual_values = ", ".join(f"{key}={topic.config.get(key)}" for key in corrections)
    expected_values = ",".join(f"{key}={value}" for key, value in corrections.items())
    remedy = (
        "`framelex serve` corrects it at start if Kafka allows it AlterConfigs. Otherwise run"
        if is_managed(topic, expected_config)
        else "Run"
    )
    return (
        f"The Kafka topic {topic.name} has {actual_values}, so it could lose or reject records. "
        f"{remedy}: kafka-configs.sh --bootstrap-server HOST:PORT --alter --entity-type topics "
        f"--entity-name {topic.name} --add-config {expected_values}"
    )
