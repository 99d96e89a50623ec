"""A blocking Kafka client for callers outside Faust."""

import asyncio
import logging
import threading
from collections.abc import Coroutine, Sequence
from typing import Any

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from framelex.errors import BrokerUnavailableError
from stream.brokers import record_deletion, topics
from stream.brokers.address import parse_kafka_address
from stream.brokers.kafka_admin import TIMEOUT_SECONDS
from stream.brokers.topic_config import MAX_MESSAGE_BYTES

# aiokafka logs every failed attempt to connect. We report the outcome, once.
logging.getLogger("aiokafka").setLevel(logging.CRITICAL + 1)


class KafkaSender:
    """Thread-safe. Calls raise `BrokerUnavailableError`, or `FramelexError` with a remedy."""

    def __init__(self, url: str) -> None:
        self._address = parse_kafka_address(url)
        self._producer: Any = None
        self._producer_lock = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="kafka", daemon=True).start()

    def prepare_topics(self, prefix: str) -> dict[str, int]:
        """Create and correct the topics, and return their partition counts. Raise if unsafe."""
        return self._run_request(topics.prepare_topics(self._address, prefix))

    def check_topics(self, prefix: str) -> dict[str, int]:
        """Return the partition counts of the existing topics, read-only. Raise if one is unsafe."""
        return self._run_request(topics.check_topics(self._address, prefix))

    def delete_records(self, prefix: str, *, consumed_only: bool) -> None:
        """Empty the queue topics that exist; if `consumed_only`, up to the committed offsets.

        Not atomic. Records that a running worker has already fetched still reach its agents.
        """
        self._run_request(record_deletion.delete_records(self._address, prefix, consumed_only))

    def trim_topics(self, prefix: str) -> None:
        self._run_request(record_deletion.trim_topics(self._address, prefix))

    def remove_topics(self, prefix: str) -> None:
        self._run_request(topics.remove_topics(self._address, prefix))

    def send_values(self, topic: str, *values: bytes) -> None:
        """Return once all in-sync replicas have the messages."""
        self._run_request(self._produce_values(topic, values))

    def close(self) -> None:
        if self._producer:
            asyncio.run_coroutine_threadsafe(self._stop_producer(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run_request[Result](self, request: Coroutine[Any, Any, Result]) -> Result:
        timed_request = asyncio.wait_for(request, 2 * TIMEOUT_SECONDS)
        try:
            return asyncio.run_coroutine_threadsafe(timed_request, self._loop).result()
        except (KafkaError, OSError) as error:
            servers, cause = ", ".join(self._address.servers), type(error).__name__
            raise BrokerUnavailableError(
                f"Kafka at {servers} is unavailable or refused the request ({cause}). "
                "Check that it runs, and the credentials in --broker."
            ) from error

    async def _produce_values(self, topic: str, values: Sequence[bytes]) -> None:
        try:
            async with self._producer_lock:
                if not self._producer:
                    self._producer = AIOKafkaProducer(
                        **self._address.get_client_options(),
                        acks="all",
                        max_request_size=MAX_MESSAGE_BYTES,
                        request_timeout_ms=TIMEOUT_SECONDS * 1000,
                    )
                    await self._producer.start()
                producer = self._producer
            await asyncio.gather(*[await producer.send(topic, value) for value in values])
        except BaseException:
            await self._stop_producer()  # The next call reconnects.
            raise

    async def _stop_producer(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            await asyncio.wait([asyncio.create_task(producer.stop())], timeout=1)
