"""Run blocking calls off the event loop."""

from collections.abc import Callable
from functools import partial

from anyio import CapacityLimiter, to_thread
from redis.exceptions import OutOfMemoryError, RedisError

from framelex.errors import FramelexError, StoreFullError


class StoreUnavailableError(FramelexError):
    """Redis failed or timed out. The message omits the cause, which may name its address."""

    def __init__(self, message: str = "Redis is unavailable. Retry later.") -> None:
        super().__init__(message)


class RedisFullError(StoreFullError, StoreUnavailableError):
    """Redis has reached maxmemory, and refuses even the reads of a transaction."""


class ThreadPool:
    """Threads for one kind of call, so that a burst of one kind cannot starve the others."""

    def __init__(self, max_threads: int) -> None:
        self.limiter = CapacityLimiter(max_threads)

    async def run_blocking[**P, Result](
        self, function: Callable[P, Result], *args: P.args, **kwargs: P.kwargs
    ) -> Result:
        """Call `function`. Cancelling abandons the thread, so a hung Redis blocks no shutdown."""
        call = partial(function, *args, **kwargs)
        try:
            return await to_thread.run_sync(call, limiter=self.limiter, abandon_on_cancel=True)
        except OutOfMemoryError as error:
            raise RedisFullError("Redis is full. Raise its maxmemory.") from error
        except RedisError as error:
            raise StoreUnavailableError from error
