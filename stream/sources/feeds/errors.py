"""The errors of a request, and the delay before its retry."""

import random

from framelex.errors import FramelexError

FIRST_RETRY_SECONDS = 60.0
MAX_BACKOFF_SECONDS = 6 * 3600.0


class FetchError(FramelexError):
    """The message never includes the URL, which may contain credentials."""

    def __init__(
        self, message: str, *, status: int = 0, is_permanent: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.status, self.is_permanent, self.retry_after = status, is_permanent, retry_after


class RateLimitedError(Exception):
    """No request was sent, because the host is busy or cooling down for `delay` seconds."""

    def __init__(self, delay: float) -> None:
        self.delay = delay


def compute_backoff(failure_count: int, interval: float) -> float:
    """Return the seconds to wait after `failure_count` consecutive failures.

    >>> [compute_backoff(count, interval=900) for count in (1, 2, 3, 10, 10_000)]
    [60.0, 120.0, 240.0, 21600.0, 21600.0]
    """
    delay = min(interval, FIRST_RETRY_SECONDS) * 2.0 ** min(failure_count - 1, 30)
    return min(delay, max(MAX_BACKOFF_SECONDS, interval))


def add_jitter(seconds: float) -> float:
    """Add up to 10%, so that feeds added together are not always polled together."""
    return seconds * random.uniform(1, 1.1)
