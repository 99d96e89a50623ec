"""Topics as Redis streams. An entry is delivered at least once, and deleted when it is finished."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from counters.store.connection import Store

_GROUP, _FIELD = "agents", b"value"
_BLOCK_TIMEOUT_MS = 500


class QueueEntry(NamedTuple):
    topic: str
    id: bytes
    value: bytes


def _get_key(store: Store, topic: str) -> str:
    return store.build_key("topic", topic.removeprefix(f"{store.prefix[:-1]}-"))


def drain_topic(store: Store, topic: str, send_message: Callable[[str, bytes], None]) -> None:
    """Pass each entry of `topic` to `send_message`, and then delete it."""
    while entries := store.redis.xrange(key := _get_key(store, topic), count=20):
        for entry_id, fields in entries:
            send_message(topic, fields.get(_FIELD, b""))
            store.redis.xdel(key, entry_id)


@dataclass(frozen=True, slots=True)
class QueueWriter:
    store: Store

    def send_values(self, topic: str, *values: bytes) -> None:
        for value in values:
            self.store.redis.xadd(_get_key(self.store, topic), {_FIELD: value})


@dataclass(frozen=True, slots=True)
class QueueReader:
    store: Store
    worker_id: str
    idle_timeout: float  # Seconds after which another worker's pending entry may be claimed.

    def claim_entry(
        self, topics: list[str], finished_entries: Iterable[QueueEntry], *, prune_consumers: bool
    ) -> list[QueueEntry]:
        """Atomically delete `finished_entries`, and claim at most one entry of `topics`."""
        reply = self.store.run_script(
            "take",
            group=_GROUP,
            worker=self.worker_id,
            idle_timeout_ms=self.idle_timeout * 1000,
            finished_entries=[(_get_key(self.store, e.topic), e.id) for e in finished_entries],
            prune_consumers=prune_consumers,
            streams=[_get_key(self.store, topic) for topic in topics],
        )
        return [QueueEntry(topics[reply[0] - 1], *reply[1:])] if reply else []

    def wait_for_entries(self, topics: list[str]) -> list[QueueEntry]:
        """Block for up to `_BLOCK_TIMEOUT_MS`, and claim at most one new entry a topic."""
        topics_by_key = {_get_key(self.store, topic).encode(): topic for topic in topics}
        offsets = dict.fromkeys(topics_by_key, ">")
        reply = self.store.redis.xreadgroup(_GROUP, self.worker_id, offsets, 1, _BLOCK_TIMEOUT_MS)
        return [
            QueueEntry(topics_by_key[key], entry_id, fields.get(_FIELD, b""))
            for key, [(entry_id, fields)] in reply or ()
        ]
