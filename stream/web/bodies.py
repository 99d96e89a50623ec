"""Read request bodies with size limits and timeouts."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.exceptions import HTTPException
from starlette.requests import Request

from framelex.errors import BacklogFullError
from stream.text.limits import MAX_REQUEST_BYTES, TooLargeError

_MAX_BUFFERED_BYTES = 4 * MAX_REQUEST_BYTES
BODY_TIMEOUT_SECONDS = 30
MIN_BYTES_PER_SECOND = 1000


class BodyReader:
    """Limits the size of each body, and the total size of all buffered bodies."""

    def __init__(self) -> None:
        self._free_bytes = _MAX_BUFFERED_BYTES

    @asynccontextmanager
    async def read_body(self, request: Request, max_bytes: int) -> AsyncIterator[bytes]:
        """Yield the body. Raises as soon as its declared or received size exceeds `max_bytes`."""
        if request.headers.get("content-encoding", "identity") != "identity":
            raise HTTPException(415, "The body is compressed. Send it without Content-Encoding.")
        _check_size(int(request.headers.get("content-length", 0)), max_bytes)
        size, chunks, stream = 0, [], request.stream()
        start_time = time.monotonic()
        try:
            while chunk := await _read_chunk(stream, start_time + size / MIN_BYTES_PER_SECOND):
                size += len(chunk)
                self._free_bytes -= len(chunk)
                _check_size(size, max_bytes)
                if self._free_bytes < 0:
                    raise BacklogFullError("Too many large requests are in progress. Retry later.")
                chunks.append(chunk)
            chunks = [b"".join(chunks)]
            yield chunks[0]
        finally:
            self._free_bytes += size


async def _read_chunk(stream: AsyncIterator[bytes], due_time: float) -> bytes:
    """Read with a timeout that shrinks once `due_time`, set by the minimum rate, has passed."""
    delay = max(time.monotonic() - due_time, 0)
    try:
        async with asyncio.timeout(BODY_TIMEOUT_SECONDS - delay):
            return await anext(stream, b"")
    except TimeoutError:
        raise HTTPException(
            408,
            f"The body paused for {BODY_TIMEOUT_SECONDS} seconds, or arrived at less than "
            f"{MIN_BYTES_PER_SECOND:,} bytes a second.",
        ) from None


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise TooLargeError(f"The request body exceeds {max_bytes:,} bytes. Send it in parts.")
