"""Faust's Kafka transport, which commits an offset only after its results are durable."""

import logging
from collections.abc import Mapping
from typing import Any

from aiokafka.consumer import fetcher
from faust.auth import SASLCredentials
from faust.transport.drivers import aiokafka
from faust.types import TP

from stream.agents.consumer import MonitoredConsumer
from stream.brokers.address import parse_kafka_address
from stream.brokers.kafka_records import TolerantPartitionRecords
from stream.brokers.topic_config import MAX_MESSAGE_BYTES

# The worker silences the loggers under "faust", and reports their errors itself.
_LOGGER = logging.getLogger("faust.durable_kafka")


def build_faust_settings(broker_url: str) -> dict[str, Any]:
    address = parse_kafka_address(broker_url)
    credentials = SASLCredentials(
        username=address.user,
        password=address.password,
        mechanism=address.mechanism,
        ssl_context=address.ssl_context,
    )
    return {
        "broker": [f"durable-kafka://{server}" for server in address.servers],
        "broker_credentials": credentials if address.user else None,
        "ssl_context": address.ssl_context,
        "broker_commit_interval": 1,
        "broker_heartbeat_interval": 1,
        "broker_session_timeout": 10,
        "broker_rebalance_timeout": 30,
        "broker_request_timeout": 40,
        "broker_max_poll_records": 2,
        "consumer_max_fetch_size": 2**20,
        "producer_acks": -1,
        "producer_max_request_size": MAX_MESSAGE_BYTES,
        "producer_request_timeout": 40,
        # This selects round-robin assignment, which lets workers take different topics.
        "table_standby_replicas": 0,
    }


class ConsumerThread(aiokafka.AIOKafkaConsumerThread):
    logger = _LOGGER

    def _create_worker_consumer(self, transport: aiokafka.Transport) -> Any:
        fetcher.PartitionRecords = TolerantPartitionRecords  # aiokafka has no hook for this.
        consumer = super()._create_worker_consumer(transport)
        # Faust skips aborted transactions only with `exactly_once`, which does not cover Redis.
        consumer._isolation_level = "read_committed"
        return consumer


class Consumer(MonitoredConsumer, aiokafka.Consumer):
    logger = _LOGGER

    def _new_consumer_thread(self) -> ConsumerThread:
        return ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        with self.context.exit_on_error():
            self.context.durability.confirm_writes()
        return await super()._commit(offsets)


class Transport(aiokafka.Transport):
    Consumer = Consumer
