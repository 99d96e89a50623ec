"""A Faust transport on Redis streams, with one stream a topic that all workers share.

A worker processes one message at a time, from the first non-empty topic: live before backfill,
and later stages before earlier ones. Faust's offsets are only this worker's own message counts.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Iterable, Mapping
from typing import Any, cast

from faust.sensors import Sensor
from faust.transport import base
from faust.types import TP, ConsumerMessage, Message, RecordMetadata

from counters.jobs.queues import QueueEntry, QueueReader, QueueWriter
from counters.model.sentences import PRIORITIES
from stream.agents.consumer import MonitoredConsumer
from stream.brokers.messages import STAGES, get_topic_name


class Producer(base.Producer):
    async def send_and_wait(  # type: ignore[override]
        self, topic: str, key: bytes | None, value: bytes, *args: Any, **kwargs: Any
    ) -> RecordMetadata:
        QueueWriter(cast(Any, self.app).context.store).send_values(topic, value)
        return RecordMetadata(topic, 0, TP(topic, 0), 0)

    async def send(self, *args: Any, **kwargs: Any) -> Awaitable[RecordMetadata]:
        future = asyncio.get_running_loop().create_future()
        future.set_result(await self.send_and_wait(*args, **kwargs))
        return future

    async def create_topic(self, *args: Any, **kwargs: Any) -> None:
        """No-op: a stream is created on first use."""

    def key_partition(self, topic: str, key: bytes) -> TP:
        return TP(topic, 0)


class _AckSensor(Sensor):
    """Faust's compiled streams bypass `Consumer.ack`, but they notify the sensors."""

    def __init__(self) -> None:
        super().__init__()
        self.idle = asyncio.Event()
        self.idle.set()

    def on_message_out(self, tp: TP, offset: int, message: Message) -> None:
        self.idle.set()


class Consumer(MonitoredConsumer):
    consumer_stopped_errors = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        context, sensor = self.context, _AckSensor()
        timeout = context.worker_config.heartbeat_timeout
        self._queue = QueueReader(context.store, context.worker_id, timeout)
        self._topics: list[str] = []
        self._offsets: Counter[TP] = Counter()
        self._claimed_entries: deque[QueueEntry] = deque()
        self._delivered_entries: list[QueueEntry] = []
        self._idle = sensor.idle
        self.app.sensors.add(sensor)

    async def subscribe(self, topics: Iterable[str]) -> None:
        prefix, subscribed_topics = self.context.store_config.prefix, set(topics)
        all_topics = [get_topic_name(prefix, r, p) for p in PRIORITIES for r in reversed(STAGES)]
        self._topics = [topic for topic in all_topics if topic in subscribed_topics]
        self.app.on_rebalance_start()
        generation = self.app.consumer_generation_id
        self.add_future(self.on_partitions_assigned(self.assignment(), generation))

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        await self._idle.wait()
        if not self._claimed_entries:
            self._claim_entry(self._topics)
        if not self._claimed_entries:
            await asyncio.to_thread(self._wait_for_entries)
        if not self._claimed_entries or not self.flow_active:
            return {}
        if (tp := TP(self._claimed_entries[0].topic, 0)) not in (active_partitions or ()):
            await asyncio.sleep(0.01)  # Faust would drop the entry without acknowledging it.
            return {}
        self._delivered_entries.append(entry := self._claimed_entries.popleft())
        self._idle.clear()
        return {tp: [entry]}

    def _claim_entry(self, topics: list[str]) -> None:
        with self.context.exit_on_error():
            self._claimed_entries += self._queue.claim_entry(
                topics, self._delivered_entries, prune_consumers=not self.last_poll_time
            )
        self._delivered_entries = []

    def _wait_for_entries(self) -> None:
        with self.context.exit_on_error():
            self._claimed_entries += self._queue.wait_for_entries(self._topics)

    def _to_message(self, tp: TP, record: QueueEntry) -> ConsumerMessage:
        self._offsets[tp] += 1
        return ConsumerMessage(
            *tp,
            offset=self._offsets[tp] - 1,
            timestamp=int(record.id.partition(b"-")[0]) / 1000,
            timestamp_type=0,
            headers=[("stream-entry", record.id)],
            key=None,
            value=record.value,
            checksum=None,
            tp=tp,
            generation_id=self.app.consumer_generation_id,
        )

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        if self._idle.is_set() and self._delivered_entries:
            self._claim_entry([])
        return True

    def assignment(self) -> set[TP]:
        return {TP(topic, 0) for topic in self._topics}

    async def seek_to_committed(self) -> Mapping[TP, int]:
        return await self.highwaters(*self.assignment())

    def highwater(self, tp: TP) -> int:
        return self._offsets[tp]

    async def highwaters(self, *partitions: TP) -> dict[TP, int]:
        return {tp: self._offsets[tp] for tp in partitions}

    async def earliest_offsets(self, *partitions: TP) -> dict[TP, int]:
        return dict.fromkeys(partitions, 0)

    async def position(self, tp: TP) -> int:
        return self._offsets[tp]

    async def _skip_request(self, *args: Any, **kwargs: Any) -> None:
        """No-op: Redis tracks the position, and creates a stream on first use."""

    _seek = seek_wait = create_topic = _skip_request

    def _new_topicpartition(self, topic: str, partition: int) -> TP:
        return TP(topic, partition)

    def key_partition(self, topic: str, key: bytes | None, partition: int | None = None) -> int:
        return 0

    def topic_partitions(self, topic: str) -> int:
        return 1


class Transport(base.Transport):
    Consumer = Consumer
    Producer = Producer
    driver_version = "redis-streams"
