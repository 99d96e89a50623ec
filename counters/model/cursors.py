"""Cursors into the change log. A cursor is the id of the last change that a reader has."""

import re

from framelex.errors import FramelexError


class CursorExpiredError(FramelexError):
    """The changes after a cursor have been trimmed, or it belongs to another store."""


def format_cursor(epoch: bytes | int | None, sequence: bytes | int | None) -> str:
    return f"{int(epoch or 0)}-{int(sequence or 0)}"


def parse_cursor(cursor: str) -> tuple[int, int]:
    """Return the epoch and the sequence number, which every change increments.

    >>> parse_cursor("1700000000000-42")
    (1700000000000, 42)
    """
    if match := re.fullmatch(r"(\d{1,18})-(\d{1,18})", cursor, re.ASCII):
        return int(match[1]), int(match[2])
    raise CursorExpiredError(f"{cursor[:40]!r} is not a cursor. One looks like 1700000000000-42.")
