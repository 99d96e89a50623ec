"""Read the change log of the lexicon."""

import orjson

from counters.model.cursors import CursorExpiredError, format_cursor, parse_cursor
from counters.store.connection import Store
from framelex import Change, Entry

LOG_LENGTH = 100_000


def get_latest_cursor(store: Store) -> str:
    """Return the cursor that follows every change so far."""
    return format_cursor(*store.redis.hmget(store.build_key("meta"), "epoch", "sequence"))


def get_oldest_cursor(store: Store) -> str:
    """Return the cursor that precedes every change still in the log."""
    first = store.redis.xrange(store.build_key("changes"), count=1)
    if not first:
        return get_latest_cursor(store)
    epoch, sequence = parse_cursor(first[0][0].decode())
    return format_cursor(epoch, sequence - 1)


def read_changes(
    store: Store, cursor: str, *, timeout: float = 0, limit: int = 2000
) -> list[Change]:
    """Return the changes that directly follow `cursor`, blocking for up to `timeout` seconds.

    Raises CursorExpiredError rather than skipping a change.
    """
    epoch, sequence = parse_cursor(cursor)
    current_epoch, last = parse_cursor(get_latest_cursor(store))
    if epoch == current_epoch and sequence <= last:
        block = max(1, int(timeout * 1000)) if timeout and sequence == last else None
        reply = store.redis.xread({store.build_key("changes"): cursor}, count=limit, block=block)
        changes = []
        for id, fields in reply[0][1] if reply else ():
            entry = Entry.from_dict(orjson.loads(fields[b"entry"]))
            changes.append(Change(id.decode(), fields[b"kind"].decode(), entry))
        if changes[0].id == format_cursor(epoch, sequence + 1) if changes else sequence == last:
            return changes
    raise CursorExpiredError(f"The changes after {cursor} are no longer kept. Take a new snapshot.")
