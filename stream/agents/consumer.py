"""The base class of both transports' consumers."""

import time
from typing import Any, cast

from faust.transport import base

from stream.agents.context import WorkerContext


class MonitoredConsumer(base.Consumer):
    """Records the time of each poll, because Faust can stop polling while its timers run."""

    last_poll_time = 0.0

    @property
    def context(self) -> WorkerContext:
        return cast(WorkerContext, cast(Any, self.app).context)

    async def _wait_next_records(self, timeout: float) -> Any:
        records = await super()._wait_next_records(timeout)
        self.last_poll_time = time.monotonic()
        return records
