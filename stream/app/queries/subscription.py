"""One subscriber's updates from a server's shared ChangeLogReader."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import NamedTuple

from counters.model.cursors import CursorExpiredError
from counters.model.entry_filter import EntryFilter
from stream.app.queries.change_log import ChangeLogReader
from stream.app.queries.changes import RETRY_SECONDS, ChangeBatch, Reset
from stream.app.queries.threads import StoreUnavailableError

HEARTBEAT_SECONDS = 10


class Heartbeat(NamedTuple):
    cursor: str
    """Keeps a subscriber with a narrow filter from expiring. Empty until it has been validated."""


type Update = ChangeBatch | Reset | Heartbeat


async def stream_updates(
    reader: ChangeLogReader, entry_filter: EntryFilter, cursor: str, *, snapshot: bool
) -> AsyncIterator[Update]:
    """Yield updates forever, across restarts of Redis. The first has the starting cursor."""
    is_validated, deadline = False, time.monotonic() + HEARTBEAT_SECONDS
    while True:
        reader_cursor, previous_cursor, timeout = reader.cursor, cursor, float(HEARTBEAT_SECONDS)
        try:
            update = await _read_update(reader, entry_filter, cursor, snapshot)
        except StoreUnavailableError:
            timeout = RETRY_SECONDS
        else:
            if not is_validated and isinstance(update, ChangeBatch):
                yield ChangeBatch([], cursor)
            cursor, is_validated = update.cursor, True
            if isinstance(update, Reset) or update.changes:
                yield update
                deadline = time.monotonic() + HEARTBEAT_SECONDS
        if time.monotonic() >= deadline:
            yield Heartbeat(cursor if is_validated else "")
            deadline = time.monotonic() + HEARTBEAT_SECONDS
        if cursor in (previous_cursor, reader_cursor):
            await reader.wait_for_change(reader_cursor, min(timeout, deadline - time.monotonic()))
        else:
            await asyncio.sleep(0)  # Let other tasks run while this one catches up.


async def _read_update(
    reader: ChangeLogReader, entry_filter: EntryFilter, cursor: str, snapshot: bool
) -> ChangeBatch | Reset:
    try:
        return await reader.read_batch(cursor, entry_filter)
    except CursorExpiredError as error:
        reason = str(error) if cursor else "A snapshot follows."
    if snapshot:
        cursor, entries = await reader.take_snapshot(entry_filter)
        return Reset(cursor, reason, entries)
    await reader.sync_index()
    return Reset(reader.cursor, reason, None)
