"""Server-sent events. FastAPI's own would encode each change once for every subscriber."""

import asyncio
from collections.abc import AsyncIterator
from functools import lru_cache
from itertools import batched

import orjson
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from framelex import Entry
from stream.app.queries.change_log import BATCH_SIZE
from stream.app.queries.changes import ChangeBatch, Reset
from stream.app.queries.subscription import Heartbeat, Update
from stream.web.state import ServerState


class EventStream(StreamingResponse):
    """Ends on disconnection or shutdown, even during a stalled write."""

    media_type = "text/event-stream"

    def __init__(self, state: ServerState, updates: AsyncIterator[Update], status_code: int = 200):
        super().__init__(_encode_updates(updates), status_code, {"X-Accel-Buffering": "no"})
        self._state = state

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        shutdown = self._state.shutdown_started.wait()
        coroutines = self.stream_response(send), self.listen_for_disconnect(receive), shutdown
        tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
        self._state.subscriber_count += 1
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._state.subscriber_count -= 1
            for task in tasks:
                task.cancel()
        done.pop().result()
        await send({"type": "http.response.body", "body": b""})


async def _encode_updates(updates: AsyncIterator[Update]) -> AsyncIterator[bytes]:
    yield b"retry: 1000\n\n"
    async for update in updates:
        id_line = b"id: %s\n" % update.cursor.encode() if update.cursor else b""
        match update:
            case Heartbeat():
                yield b": heartbeat\n%s\n" % id_line
            case ChangeBatch(changes):
                yield _encode_batch(update) if changes else id_line + b"\n"
            case Reset(cursor, reason, entries):
                data = orjson.dumps({"cursor": cursor, "reason": reason})
                reset = b"event: reset\ndata: %s\n\n" % data
                # The id is blank until the snapshot is complete, so an interrupted client restarts.
                yield (id_line if entries is None else b"id:\n") + reset
                if entries is not None:
                    for batch in batched(entries, BATCH_SIZE, strict=False):
                        yield b"".join(_encode_entry("added", entry) for entry in batch)
                        await asyncio.sleep(0)
                    yield id_line + b"\n"


@lru_cache(maxsize=64)
def _encode_batch(batch: ChangeBatch) -> bytes:
    events = ((c.id.encode(), _encode_entry(c.kind, c.entry)) for c in batch.changes if c.entry)
    return b"".join(b"id: %s\n%s" % event for event in events)


def _encode_entry(kind: str, entry: Entry) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (kind.encode(), orjson.dumps(entry.to_dict()))
