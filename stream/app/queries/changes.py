"""The semantics of following the change log, and a blocking subscription."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import redis

from counters.lexicon.changes import get_latest_cursor, get_oldest_cursor, read_changes
from counters.lexicon.entries import iter_entries
from counters.lexicon.reader import read_snapshot
from counters.model.cursors import CursorExpiredError
from counters.model.entry_filter import EntryFilter
from counters.store.connection import Store
from framelex import Change, Entry
from stream.lang.registry import load_profiles

RETRY_SECONDS = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class ChangeBatch:
    """Filtered changes, and the cursor after them. Hashed by identity, for caching its encoding."""

    changes: list[Change]
    cursor: str


class Reset(NamedTuple):
    """The subscriber must discard its copy of the lexicon, and continue from `cursor`."""

    cursor: str
    reason: str
    entries: list[Entry] | None
    """The lexicon at `cursor`, if the subscriber asked for snapshots."""


def resolve_cursor(store: Store, since: str, *, snapshot: bool) -> str:
    """Return the cursor to start from. It is empty, which causes a reset, to get a snapshot."""
    if since == "0":
        return get_oldest_cursor(store)
    return since if since or snapshot else get_latest_cursor(store)


def matches_change(entry_filter: EntryFilter, change: Change) -> bool:
    return not change.entry or entry_filter.matches(change.entry, change.kind)


def create_batch(changes: list[Change], entry_filter: EntryFilter, cursor: str) -> ChangeBatch:
    selected = [change for change in changes if matches_change(entry_filter, change)]
    return ChangeBatch(selected, changes[-1].id if changes else cursor)


def sort_entries(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda e: (e.lang, e.lemma, e.pos, -e.count, str(e.frame)))


def watch_changes(
    store: Store, entry_filter: EntryFilter, since: str, *, snapshot: bool
) -> Iterator[ChangeBatch | Reset]:
    """Yield updates forever, across restarts of Redis. The first has the starting cursor."""
    if cursor := resolve_cursor(store, since, snapshot=snapshot):
        yield ChangeBatch([], cursor)
    while True:
        try:
            update = _read_update(store, entry_filter, cursor, snapshot)
        except redis.ConnectionError:
            time.sleep(RETRY_SECONDS)
        else:
            cursor = update.cursor
            yield update


def _read_update(
    store: Store, entry_filter: EntryFilter, cursor: str, snapshot: bool
) -> ChangeBatch | Reset:
    try:
        return create_batch(read_changes(store, cursor, timeout=1), entry_filter, cursor)
    except CursorExpiredError as error:
        if not snapshot:
            return Reset(get_latest_cursor(store), str(error), None)
        cursor, results = read_snapshot(store, entry_filter.methods)
        entries = filter(entry_filter.matches, iter_entries(results, load_profiles()))
        return Reset(cursor, str(error), sort_entries(entries))
