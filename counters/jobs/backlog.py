"""The open messages, and each job's statistics.

A message id is `job/...`. A document message is registered once the broker has it, and replaced by
its sentence messages when it is split. Each step is idempotent, so redelivery changes no count.
"""

import secrets
from collections.abc import Mapping, Sequence

from counters.model.sentences import PRIORITIES, Priority
from counters.store.connection import Store
from counters.store.ledger import get_digest_bucket

LIVE_JOB = "live"
_MAX_SOURCES = 10_000
_MAX_MEMORY_FRACTION = 0.8
_LIVE_TTL_SECONDS, _FEED_TTL_SECONDS = 6 * 3600, 7 * 86400  # Of the record of split messages.


def create_job_id() -> str:
    return secrets.token_hex(6)


def create_live_id(timestamp: float, name: str = "") -> str:
    """Return an id for a message outside any `feed`. Such messages form one job an hour."""
    return f"{LIVE_JOB}-{int(timestamp // 3600)}/{name or secrets.token_hex(8)}"


def register_message(store: Store, id: str, priority: Priority, size: int) -> None:
    """Add a message of documents, `size` characters long, to the backlog."""
    store.run_script("register", id=id, priority=priority, size=size)


def split_message(
    store: Store,
    id: str,
    priority: Priority,
    parts: Sequence[tuple[str, int]] = (),
    stats: Mapping[str, int] | None = None,
    sources: Mapping[str, int] | None = None,
    *,
    digests: Sequence[int] = (),
    from_archive: bool = False,
    store_id: str | None = None,
) -> list[bool]:
    """Replace a document message by `parts` (id and size). Return whether each part is open.

    `digests` identify the archive records that hold the documents, and are marked as counted.
    Raises `ResponseError` if `store_id` is given and is no longer the store's.
    """
    open_flags = store.run_script(
        "fan_out",
        id=id,
        priority=priority,
        parts=parts,
        stats=dict(stats or {}),
        sources=dict(sources or {}),
        digests=[(get_digest_bucket(digest), str(digest)) for digest in digests],
        from_archive=from_archive,
        store_id=store_id,
        max_sources=_MAX_SOURCES,
        ttl_seconds=_LIVE_TTL_SECONDS if id.startswith(LIVE_JOB) else _FEED_TTL_SECONDS,
    )
    return list(map(bool, open_flags))


def is_message_open(store: Store, id: str, priority: Priority) -> bool:
    return bool(store.redis.hexists(store.build_key("open", priority), id))


def get_open_messages(store: Store, priorities: Sequence[Priority] = PRIORITIES) -> set[str]:
    """Return the ids of the messages of documents that are not completely counted."""
    with store.redis.pipeline() as pipe:
        for priority in priorities:
            pipe.hkeys(store.build_key("open", priority))
        return {"/".join(id.decode().split("/")[:2]) for ids in pipe.execute() for id in ids}


def get_open_jobs(store: Store, priorities: Sequence[Priority] = PRIORITIES) -> set[str]:
    return {id.partition("/")[0] for id in get_open_messages(store, priorities)}


def get_backlog_characters(store: Store, priority: Priority) -> int:
    return int(store.redis.hget(store.build_key("waiting"), priority) or 0)


def is_memory_low(store: Store) -> bool:
    """Return whether Redis needs its remaining `maxmemory` to count the backlog."""
    memory = store.redis.info("memory")
    return bool(0 < _MAX_MEMORY_FRACTION * memory["maxmemory"] < memory["used_memory"])


def get_stats(store: Store, job: str = "") -> dict[str, int]:
    """Return the statistics of `job`, or by default of the whole store."""
    stats = store.redis.hgetall(store.build_key("job", job) if job else store.build_key("figures"))
    return {name.decode(): int(value) for name, value in stats.items()}
