"""Copy a store's keys out and back in, as plain values that any Redis or Valkey accepts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

from redis.exceptions import ResponseError

from counters.store.connection import Store
from counters.store.key_families import BACKLOG, FEEDS, OMITTED_FROM_BACKUP, TOPICS
from framelex.errors import FramelexError

_KEYS_PER_CALL = 500
_MEMBERS_PER_CALL = 5000
_SCAN_METHODS = {"hash": "hscan", "set": "sscan", "zset": "zscan"}


class KeyRecord(NamedTuple):
    """A key or, of a large collection, some members."""

    name: bytes
    """Without the store's prefix."""
    ttl_ms: int
    """0 if the key does not expire."""
    value: Any
    type: str = ""
    """Empty in a backup of release 0.1.0, where `value` is a DUMP payload or a part of a hash."""


def dump_keys(store: Store) -> Iterator[KeyRecord]:
    """Yield a consistent copy. Counting waits meanwhile, while documents are still accepted.

    The feeds are read first and the queue last, so every item that a feed has marked as seen
    is in the copy, either counted or queued.
    """
    with store.lock_writes() as renew_lock:
        all_names = {key[len(store.prefix) :] for key in store.iter_keys()}
        excluded = tuple(family.encode() for family in (*OMITTED_FROM_BACKUP, TOPICS, *BACKLOG))
        names = [name for name in all_names if not name.startswith(excluded)]
        names.sort(key=lambda name: (not name.startswith(FEEDS.encode()), name))
        for chunk in batched(names, _KEYS_PER_CALL, strict=False):
            for record in _read_keys(store, chunk):
                yield record
                if record.type != "string" and len(record.value) >= _MEMBERS_PER_CALL:
                    renew_lock()
            renew_lock()
        yield from _read_queue(store)
        renew_lock()


def _read_keys(store: Store, names: Sequence[bytes]) -> Iterator[KeyRecord]:
    prefix = store.prefix.encode()
    with store.redis.pipeline(transaction=False) as pipe:
        for name in names:
            pipe.type(prefix + name).pttl(prefix + name)
        replies = pipe.execute()
        keys = [
            KeyRecord(name, max(ttl_ms, 0), None, key_type.decode())
            for name, key_type, ttl_ms in zip(names, replies[::2], replies[1::2], strict=True)
            if key_type != b"none"
        ]
        for key in keys:
            _read_page(pipe, prefix + key.name, key.type, 0)
        pages = pipe.execute()
    for key, page in zip(keys, pages, strict=True):
        cursor, value = (0, page) if key.type == "string" else page
        while True:
            if value:
                yield key._replace(value=value)
            if not cursor:
                break
            cursor, value = _read_page(store.redis, prefix + key.name, key.type, cursor)


def _read_page(client: Any, key: bytes, key_type: str, cursor: int) -> Any:
    if key_type == "string":
        return client.get(key)
    return getattr(client, _SCAN_METHODS[key_type])(key, cursor, count=_MEMBERS_PER_CALL)


def _read_queue(store: Store) -> Iterator[KeyRecord]:
    """Read the topics and the backlog in one transaction, since messages move between topics."""
    topics = set(store.with_namespace(TOPICS.rstrip(":")).iter_keys())
    with store.redis.pipeline() as transaction:
        for name in BACKLOG:
            transaction.hgetall(store.build_key(name))
        for topic in topics:
            transaction.xrange(topic)
        replies = iter(transaction.execute())
    for name in BACKLOG:
        if fields := next(replies):
            yield KeyRecord(name.encode(), 0, fields, "hash")
    for topic, entries in zip(topics, replies, strict=True):
        for entry in entries:
            yield KeyRecord(topic[len(store.prefix) :], 0, entry, "stream")


def load_keys(store: Store, records: Iterable[KeyRecord]) -> None:
    """Write a copy into an empty store, under a new epoch."""
    for chunk in batched(records, _KEYS_PER_CALL, strict=False):
        with store.redis.pipeline(transaction=False) as pipe:
            for record in chunk:
                _write_record(pipe, store.prefix.encode() + record.name, record)
            try:
                pipe.execute()
            except ResponseError as error:
                if "DUMP payload" not in str(error):
                    raise
                raise FramelexError(
                    "This backup of release 0.1.0 needs a Redis at least as new as its source. "
                    "Restore it into a data directory without --redis, and back that up."
                ) from error
    store.redis.hdel(store.build_key("meta"), "epoch")
    store.initialize()
    if not any(map(store.redis.xlen, store.with_namespace(TOPICS.rstrip(":")).iter_keys())):
        store.redis.delete(*map(store.build_key, BACKLOG))  # Those messages were in Kafka.


def _write_record(pipe: Any, key: bytes, record: KeyRecord) -> None:
    match record.type, record.value:
        case "string", value:
            pipe.set(key, value)
        case "hash" | "", dict(fields):
            pipe.hset(key, mapping=fields)
        case "set", members:
            pipe.sadd(key, *members)
        case "zset", scores:
            pipe.zadd(key, dict(scores))
        case "stream", (entry_id, fields):
            pipe.xadd(key, fields, entry_id)
        case _, payload:
            pipe.restore(key, 0, payload)
    if record.ttl_ms:
        pipe.pexpire(key, record.ttl_ms)
