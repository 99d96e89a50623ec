"""The status and readiness of a store, and a server's recent activity."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from counters.jobs.presence import get_missing_roles
from counters.jobs.status import get_status
from counters.store.connection import Store
from stream.app.queries.threads import StoreUnavailableError, ThreadPool

STALL_TIMEOUT_SECONDS = 30
_ACTIVITY_SECONDS = 600
_STATUS_TIMEOUT_SECONDS = 3


class ActivitySample(NamedTuple):
    time: float
    words: int
    entries: int
    backlog: int


def get_readiness_error(store: Store, *, allow_idle: bool = False) -> str | None:
    """Return why text is not being counted. `allow_idle` accepts no workers and no backlog."""
    status = get_status(store)
    is_idle = not status["workers"] and not status["backlog"]
    return None if allow_idle and is_idle else _find_readiness_error(store, status)


def _find_readiness_error(store: Store, status: dict[str, Any]) -> str | None:
    remedy = "Start `framelex serve` or `framelex worker`."
    if not status["workers"]:
        return f"No worker is running. {remedy}"
    if missing_roles := get_missing_roles(store):
        return f"No worker takes these roles: {', '.join(missing_roles)}. {remedy}"
    if (seconds := status["backlog_still_seconds"]) > STALL_TIMEOUT_SECONDS:
        return (
            f"The backlog has been stalled for {seconds:.0f} seconds. Read the workers' output. "
            "If the broker has lost messages, `framelex rebuild` counts them."
        )
    return None


class HealthMonitor:
    def __init__(self, store: Store) -> None:
        self._store, self._pool = store, ThreadPool(2)
        self._samples: deque[tuple[float, dict[str, Any], int]] = deque(maxlen=_ACTIVITY_SECONDS)

    async def get_status(self, method: str = "") -> dict[str, Any]:
        """Return the status, with the readiness error as `trouble`. Raises if Redis hangs."""
        try:
            async with asyncio.timeout(_STATUS_TIMEOUT_SECONDS):
                return await self._pool.run_blocking(self._read_status, method)
        except TimeoutError:
            raise StoreUnavailableError from None

    def _read_status(self, method: str) -> dict[str, Any]:
        status = get_status(self._store, method)
        return status | {"trouble": _find_readiness_error(self._store, status)}

    async def record_activity(self) -> None:
        """Take a sample every second, so that the dashboard's charts have data when it opens."""
        while True:
            with suppress(StoreUnavailableError):
                status = await self.get_status()
                self._samples.append((round(time.time(), 3), status["methods"], status["backlog"]))
            await asyncio.sleep(1)

    def list_activity(self, method: str, since: float) -> list[ActivitySample]:
        return [
            ActivitySample(timestamp, stats["words"], stats["entries"], backlog)
            for timestamp, methods, backlog in self._samples
            if timestamp > since
            for stats in [methods.get(method, {"words": 0, "entries": 0})]
        ]
