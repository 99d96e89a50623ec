"""Dead letters (items that could not be processed), and the attempt counts that detect them."""

import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field
from typing import Any

import msgpack

from counters.store.connection import Store

FILTER_STAGE = "filter"  # Its dead letters' `text` is a lemma key or a group with stale entries.


@dataclass(frozen=True, slots=True)
class DeadLetter:
    id: str
    stage: str
    reason: str
    document: dict[str, Any]  # The fields of a document with the text, for a retry.
    methods: list[str]
    failed_at: float = field(default_factory=time.time)


def record_attempt(store: Store, id: str) -> int:
    """Count an attempt that may crash the process, and return the number of attempts."""
    return int(store.redis.hincrby(store.build_key("attempts"), id))


def clear_attempts(store: Store, id: str) -> None:
    store.redis.hdel(store.build_key("attempts"), id)


def add_dead_letter(store: Store, dead_letter: DeadLetter) -> None:
    """Store `dead_letter`, unless its id is stored already."""
    store.redis.hsetnx(
        store.build_key("failed"), dead_letter.id, msgpack.packb(astuple(dead_letter))
    )


def has_dead_letter(store: Store, id: str) -> bool:
    return bool(store.redis.hexists(store.build_key("failed"), id))


def iter_dead_letters(store: Store) -> Iterator[DeadLetter]:
    for _, packed in store.redis.hscan_iter(store.build_key("failed")):
        yield DeadLetter(*msgpack.unpackb(packed))


def remove_dead_letter(store: Store, id: str) -> None:
    store.redis.hdel(store.build_key("failed"), id)
