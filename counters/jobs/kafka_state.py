"""The Redis state through which workers share the periodic Kafka tasks."""

from counters.store.connection import Store
from counters.store.key_families import RELAY_CURSOR


def get_relay_cursor(store: Store) -> str:
    """Return the cursor of the last change that Kafka has acknowledged, or ""."""
    return str((store.redis.get(store.build_key(RELAY_CURSOR)) or b"").decode())


def set_relay_cursor(store: Store, cursor: str) -> None:
    store.redis.set(store.build_key(RELAY_CURSOR), cursor)


def acquire_relay_lease(store: Store, worker_id: str, timeout: float) -> bool:
    """Acquire or renew the filter's lease, whose holder is also the only relay."""
    return bool(store.run_script("lease", holder=worker_id, timeout_ms=timeout * 1000))


def claim_trimming(store: Store, interval_seconds: int) -> bool:
    """Return True to at most one caller in `interval_seconds`."""
    return bool(store.redis.set(store.build_key("trimmed"), 1, nx=True, ex=interval_seconds))
