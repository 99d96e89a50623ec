"""Determine the filter's pending work, and request more."""

from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from counters.methods import DEFAULT_SIGNIFICANCE_LEVEL
from counters.store.connection import Store

DRAIN_DELAY_SECONDS = 0.3
"""The backlog counts as drained after it has been empty for this long."""
MAX_STALE_SECONDS = 30
"""Changed counts are published after this long, even if the backlog never drains."""

_SETS = ("urgent", "later", "stale", "moved", "unfolded", "judging", "due")
_META_FIELDS = ("flush_wanted", "flush_served", "progress", "rested", "flushed")


class PendingWork(NamedTuple):
    has_urgent: bool
    has_uncompacted: bool
    is_sweeping: bool
    is_sweep_due: bool
    flushing: bool
    """The sweep also publishes entries whose counts alone have changed."""

    def __bool__(self) -> bool:
        return self.has_urgent or self.has_uncompacted or self.is_sweeping or self.is_sweep_due


def get_pending_work(store: Store) -> PendingWork:
    with store.redis.pipeline() as pipeline:
        for name in _SETS:
            pipeline.exists(store.build_key(name))
        pipeline.exists(store.build_key("open:live"), store.build_key("open:backfill"))
        pipeline.hget(store.build_key("sweep"), "flushing").time().hmget(
            store.build_key("meta"), _META_FIELDS
        )
        *sets, has_backlog, sweep_flushing, clock, meta = pipeline.execute()
    urgent, deferred, stale, changed_groups, uncompacted, claimed, due = map(bool, sets)
    requested, served, progress_at, next_sweep_at, flushed_at = (int(value or 0) for value in meta)
    if sweep_flushing is not None:
        return PendingWork(urgent, uncompacted, True, False, flushing=sweep_flushing == b"1")
    now = clock[0] * 1000 + clock[1] // 1000
    is_drained = not has_backlog and now - progress_at >= DRAIN_DELAY_SECONDS * 1000
    flushing = requested > served or is_drained or now - flushed_at > MAX_STALE_SECONDS * 1000
    changed = deferred or changed_groups or due or (stale and flushing) or (claimed and is_drained)
    is_sweep_due = requested > served or (changed and (is_drained or now >= next_sweep_at))
    return PendingWork(urgent, uncompacted, False, is_sweep_due, flushing)


def request_classification(store: Store, name: str) -> None:
    """Make the next sweep reclassify the lemma key `name`, or re-estimate the group `name`."""
    store.redis.sadd(store.build_key("moved" if name.count(":") == 1 else "due"), name)


def request_flush(store: Store) -> int:
    """Request the publication of all counts so far, and return a ticket for `is_flushed`."""
    return int(store.redis.hincrby(store.build_key("meta"), "flush_wanted"))


def is_flushed(store: Store, ticket: int) -> bool:
    requested, served = store.redis.hmget(store.build_key("meta"), "flush_wanted", "flush_served")
    # A ticket issued before a reset counts as served.
    return int(served or 0) >= min(ticket, int(requested or 0))


@cache
def get_release() -> str:
    return version("framelex")


def get_significance_level(store: Store) -> float:
    return float(store.redis.hget(store.build_key("meta"), "level") or DEFAULT_SIGNIFICANCE_LEVEL)


def configure_filter(store: Store, level: float | None) -> None:
    """Store the significance level, unless None. A new level or release reclassifies all lemmas."""
    settings = {"level": repr(level or get_significance_level(store)), "release": get_release()}
    stored = store.redis.hmget(store.build_key("meta"), *settings)
    if stored != [value.encode() for value in settings.values()]:
        with store.redis.pipeline() as pipeline:
            pipeline.hset(store.build_key("meta"), mapping=settings)
            pipeline.sunionstore(store.build_key("moved"), store.build_key("groups")).execute()
