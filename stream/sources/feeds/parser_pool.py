"""Parse untrusted markup in child processes, where it can neither block nor crash the server."""

import asyncio
import logging
from collections.abc import Callable

from anyio import BrokenWorkerProcess, to_process

from framelex.errors import FramelexError
from stream.sources.feeds.errors import FetchError

MAX_PROCESSES = 2
TIMEOUT_SECONDS = 60.0


class ParserPool:
    """A process starts on demand, and exits with the event loop or the server."""

    def __init__(self) -> None:
        self._semaphore = asyncio.Semaphore(MAX_PROCESSES)
        logging.getLogger("asyncio").addFilter(_should_log_record)

    async def run_parser[T](self, parse: Callable[[], T]) -> T:
        """Return the result of `parse`, which must be picklable, or raise FetchError."""
        try:
            async with self._semaphore, asyncio.timeout(TIMEOUT_SECONDS):
                return await to_process.run_sync(parse, cancellable=True)
        except FramelexError as error:
            raise FetchError(str(error), is_permanent=True) from None
        except TimeoutError:
            raise FetchError(f"Parsing took more than {TIMEOUT_SECONDS:g} s.") from None
        except BrokenWorkerProcess:
            raise FetchError("The parsing process ended unexpectedly.") from None
        except Exception as error:  # The parsers raise arbitrary types on malformed input.
            message = f"Parsing failed ({type(error).__name__})."
            raise FetchError(message, is_permanent=True) from None


def _should_log_record(record: logging.LogRecord) -> bool:
    """Drop asyncio's warning that it missed the unused exit status of a killed process."""
    return not str(record.msg).startswith("Unknown child process")
