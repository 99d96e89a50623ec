"""A server's single reader of the change log, which keeps an index and the recent changes.

Subscribers hold only a cursor and pull at their own rate, so a slow one costs no memory and
delays no other.
"""

import asyncio
from contextlib import suppress
from itertools import islice
from math import inf
from typing import NamedTuple

from counters.lexicon.changes import get_latest_cursor, get_oldest_cursor, read_changes
from counters.lexicon.entries import iter_entries
from counters.lexicon.reader import read_snapshot
from counters.model.cursors import CursorExpiredError, format_cursor, parse_cursor
from counters.model.entry_filter import EntryFilter
from counters.model.methods import METHODS
from counters.store.connection import Store
from framelex import Change, Entry
from stream.app.queries.changes import ChangeBatch, create_batch, matches_change, sort_entries
from stream.app.queries.index import LexiconIndex
from stream.app.queries.threads import StoreUnavailableError, ThreadPool
from stream.lang.registry import load_profiles

MAX_BUFFERED_CHANGES = 10_000
BATCH_SIZE = 500
_MAX_CACHED_BATCHES = 64
_RETRY_SECONDS = 0.25


class Snapshot(NamedTuple):
    cursor: str
    entries: list[Entry]


class ChangeLogReader:
    """Use it on the event loop only, so that the index and `cursor` always agree."""

    def __init__(self, store: Store) -> None:
        self._store, self._index, self.cursor = store, LexiconIndex(), ""
        self._buffer: list[Change] = []
        self._batches: dict[tuple[EntryFilter, str], ChangeBatch] = {}
        self._advanced = asyncio.Event()
        self._log_pool, self._request_pool = ThreadPool(1), ThreadPool(2)

    async def follow_log(self) -> None:
        while True:
            try:
                await (self._apply_next_changes() if self.cursor else self._load_index())
            except CursorExpiredError:
                self.cursor, self._buffer = "", []
            except StoreUnavailableError:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _load_index(self) -> None:
        self._index, self.cursor, self._buffer = await self._log_pool.run_blocking(self._read_state)
        self._notify_subscribers()

    def _read_state(self) -> tuple[LexiconIndex, str, list[Change]]:
        """Return the lexicon, its cursor, and the last changes before that cursor."""
        cursor, results = read_snapshot(self._store, METHODS)
        epoch, last = parse_cursor(cursor)
        start = max(last - BATCH_SIZE, parse_cursor(get_oldest_cursor(self._store))[1])
        changes = self._read_log(format_cursor(epoch, start)) if start < last else []
        return LexiconIndex(iter_entries(results, load_profiles())), cursor, changes[: last - start]

    def _read_log(self, cursor: str, timeout: float = 0) -> list[Change]:
        return read_changes(self._store, cursor, timeout=timeout, limit=BATCH_SIZE)

    async def _apply_next_changes(self) -> None:
        if changes := await self._log_pool.run_blocking(self._read_log, self.cursor, timeout=1):
            for change in changes:
                assert change.entry
                self._index.apply_change(change.kind, change.entry)
            self._buffer += changes
            del self._buffer[:-MAX_BUFFERED_CHANGES]
            self.cursor = changes[-1].id
            self._notify_subscribers()

    def _notify_subscribers(self) -> None:
        self._batches.clear()
        self._advanced.set()
        self._advanced = asyncio.Event()

    async def wait_for_change(self, cursor: str, timeout: float) -> None:
        """Wait until this reader is no longer at `cursor`, for at most `timeout` seconds."""
        if self.cursor == cursor:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    await self._advanced.wait()

    async def sync_index(self) -> LexiconIndex:
        """Return the index once it has every change so far, or raise StoreUnavailableError."""
        target = await self._request_pool.run_blocking(get_latest_cursor, self._store)
        while not 0 <= _count_changes(target, self.cursor) < inf:
            await self.wait_for_change(self.cursor, 1)
            latest = await self._request_pool.run_blocking(get_latest_cursor, self._store)
            if not 0 <= _count_changes(target, latest) < inf:
                target = latest  # The store was reset, or has lost writes.
        return self._index

    async def take_snapshot(self, entry_filter: EntryFilter) -> Snapshot:
        entries = (await self.sync_index()).select_entries(entry_filter)
        return Snapshot(self.cursor, await self._request_pool.run_blocking(sort_entries, entries))

    async def read_batch(self, cursor: str, entry_filter: EntryFilter) -> ChangeBatch:
        """Return the changes that directly follow `cursor` now, or raise CursorExpiredError."""
        if batch := self._batches.get((entry_filter, cursor)):
            return batch
        lag = _count_changes(cursor, self.cursor)
        if not 0 <= lag <= len(self._buffer):
            changes = await self._request_pool.run_blocking(self._read_log, cursor)
            return create_batch(changes, entry_filter, cursor)
        start = len(self._buffer) - int(lag)
        batch = create_batch(self._buffer[start : start + BATCH_SIZE], entry_filter, cursor)
        if len(self._batches) < _MAX_CACHED_BATCHES:
            self._batches[entry_filter, cursor] = batch
        return batch

    async def list_recent_changes(self, entry_filter: EntryFilter, limit: int) -> ChangeBatch:
        """Return the last `limit` buffered changes, the newest first."""
        await self.sync_index()
        changes = (each for each in reversed(self._buffer) if matches_change(entry_filter, each))
        return ChangeBatch(list(islice(changes, limit)), self.cursor)


def _count_changes(start: str, end: str) -> float:
    """Subtract two cursors. Returns infinity if `end` is empty or has another epoch."""
    if not end:
        return inf
    (start_epoch, start_sequence), (end_epoch, end_sequence) = map(parse_cursor, (start, end))
    return end_sequence - start_sequence if start_epoch == end_epoch else inf
