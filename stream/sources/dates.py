"""Parse the date formats of publishers, programs and spreadsheets. The default zone is UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from framelex.errors import FramelexError
from stream.lang.registry import LANGUAGES
from stream.text.conventions import get_conventions

if TYPE_CHECKING:
    from dateutil.parser import parser

MAX_DATE_LENGTH = 80
_NULL_VALUES = frozenset(["", "-", "null", "none", "nan", "nat", "na", "n/a", "#n/a", "unknown"])
_COMPACT_DATE = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./+-])(\d\d?)([./-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_OFFSET_PREFIX = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")

_SPREADSHEET_DAYS = range(10_000, 80_000)
_SPREADSHEET_EPOCH = 25_569
_EPOCH_SECONDS = range(10**8, 10**10)


class AmbiguousDateError(FramelexError):
    """The order of day and month is unknown."""


def parse_date(value: object) -> float | None:
    """Return seconds since the epoch, or None if the date is missing, invalid or ambiguous.

    >>> parse_date("Di, 15 Okt 2024 09:30:00 CEST") == parse_date("2024-10-15T07:30Z")
    True
    >>> parse_date("01/02/2024") is None
    True
    """
    try:
        return parse_date_strictly(value)
    except FramelexError:
        return None


def parse_date_strictly(value: object, day_first: bool | None = None) -> float | None:
    """Like `parse_date`, but raise FramelexError if `value` is invalid or ambiguous."""
    text = "" if value is None else str(value).strip()
    if text.lower() in _NULL_VALUES:
        return None
    if len(text) <= MAX_DATE_LENGTH:
        with suppress(ValueError, OverflowError):
            return _parse_timestamp(text, day_first)
    raise FramelexError(f"{text[:MAX_DATE_LENGTH]!r} is no date. Write it as 2024-10-15T09:30:00Z.")


def infer_day_first(text: str) -> bool | None:
    """Return True for 25/01/2024, False for 01/25/2024, and None if `text` implies no order."""
    match = _DAY_AND_MONTH.search(text[:MAX_DATE_LENGTH])
    if not match or (int(match[1]) > 12) == (int(match[3]) > 12):
        return None
    return int(match[1]) > 12


@lru_cache(maxsize=4096)
def _parse_timestamp(text: str, day_first: bool | None) -> float | None:
    if _COMPACT_DATE.fullmatch(text):
        date = datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    elif _NUMBER.fullmatch(text):
        return _convert_number(float(text.replace(",", ".")))
    else:
        try:
            date = datetime.fromisoformat(text)
        except ValueError:
            date = _parse_free_form(text, _resolve_day_first(text, day_first))
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp()


def _convert_number(number: float) -> float | None:
    """Convert a spreadsheet's day number, or seconds to nanoseconds since the epoch."""
    if number == 0:
        return None
    if int(number) in _SPREADSHEET_DAYS:
        return float(round((number - _SPREADSHEET_EPOCH) * 86_400))
    for unit in (1, 1e3, 1e6, 1e9):
        if int(number / unit) in _EPOCH_SECONDS:
            return number / unit
    raise ValueError(number)


def _resolve_day_first(text: str, day_first: bool | None) -> bool:
    if not (match := _DAY_AND_MONTH.search(text)):
        return False
    if (inferred := infer_day_first(text)) is not None:
        return inferred
    if day_first is None and match[2] != "." and int(match[1]) != int(match[3]):
        raise AmbiguousDateError(f"{text!r} may have the day or the month first.")
    return day_first is not False


def _parse_free_form(text: str, day_first: bool) -> datetime:
    # dateutil reads "GMT+2" as POSIX does, two hours behind UTC; publishers mean ahead.
    text = _OFFSET_PREFIX.sub("", text)
    # It also fills in missing fields, so two defaults show whether year and month were given.
    first, second = (
        _create_parser().parse(text, default, dayfirst=day_first, tzinfos=_get_utc_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))
    )
    if first != second:
        raise ValueError(text)
    return first


def _get_utc_offset(zone: str | None, offset: int | None) -> int:
    """Return the offset in seconds. An unknown `zone` counts as UTC, since only the day is used."""
    if offset is not None:
        return offset
    return 3600 * sum({get_conventions(lang).zones.get(zone or "", 0) for lang in LANGUAGES})


@cache
def _create_parser() -> parser:
    from dateutil.parser import parser, parserinfo

    languages = [get_conventions(lang) for lang in LANGUAGES]

    def merge_names(tables: Iterable[tuple[tuple[str, ...], ...]]) -> list[Any]:
        return [sum(names, ()) for names in zip(*filter(None, tables), strict=True)]

    class ParserInfo(parserinfo):
        MONTHS = merge_names(language.months for language in languages)
        WEEKDAYS = merge_names(language.weekdays for language in languages)
        JUMP = sorted({*parserinfo.JUMP, "|"}.union(*(each.date_fillers for each in languages)))

    return parser(ParserInfo())
