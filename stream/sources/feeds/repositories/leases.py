"""Expiring keys that coordinate servers: exclusive leases, and cooldowns of hosts."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError
from redis.exceptions import LockError
from redis.lock import Lock

from stream.sources.feeds.repositories.registry import FeedRepository

LEASE_SECONDS = 15.0


class LeaseRepository:
    """A server keeps its leases for as long as it calls `renew_leases` every few seconds."""

    def __init__(self, feeds: FeedRepository) -> None:
        self._redis, self._keys = feeds.redis, feeds.keys
        self._renewal_times: dict[Lock, float] = {}

    @contextmanager
    def hold_lease(self, name: str) -> Iterator[Lock | None]:
        """Hold the lease `name` for the block, or yield None if it already has an owner."""
        key = self._keys.get_lease_key(name)
        lease = Lock(self._redis, key, LEASE_SECONDS, blocking=False, thread_local=False)
        if not lease.acquire():
            yield None
            return
        self._renewal_times[lease] = time.monotonic()
        try:
            yield lease
        finally:
            del self._renewal_times[lease]
            with suppress(RedisError):  # The lease then expires by itself.
                lease.release()

    def renew_leases(self) -> None:
        now = time.monotonic()
        for lease, renewal_time in self._renewal_times.items():
            if now - renewal_time > LEASE_SECONDS / 3:
                with suppress(LockError):  # Ownership is checked again before each commit.
                    lease.reacquire()
                self._renewal_times[lease] = now

    def get_cooldown(self, host: str) -> float:
        """Return the seconds until an article may be requested from `host`; negative for now."""
        return float(self._redis.pttl(self._keys.get_cooldown_key(host)) / 1000)

    def start_cooldown(self, host: str, seconds: float, *, extend: bool = False) -> bool:
        """Return False if `host` already has a cooldown, which `extend` raises to `seconds`."""
        key, milliseconds = self._keys.get_cooldown_key(host), int(seconds * 1000) + 1
        if extend:
            self._redis.pexpire(key, milliseconds, gt=True)
        return bool(self._redis.set(key, 1, nx=True, px=milliseconds))
