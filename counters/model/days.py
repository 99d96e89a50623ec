"""Dates of publication, as day numbers."""

import time
from datetime import date

UNDATED = 0
_EPOCH = date(1970, 1, 1).toordinal()
_MIN_DAY = date(1700, 1, 1).toordinal()
# Counts are stored by day, later by month, and finally by year.
DAILY_RETENTION_DAYS = 92
MONTHLY_RETENTION_DAYS = 15 * 366


def get_today() -> int:
    return _EPOCH + int(time.time() // 86400)


def get_day(published: float | None) -> int:
    """Return the UTC day of a timestamp, or UNDATED if it is missing or out of range.

    >>> format_day(get_day(86400.0)), get_day(None), get_day(9e12)
    ('1970-01-02', 0, 0)
    """
    if published is None:
        return UNDATED
    day = _EPOCH + published // 86400
    return int(day) if _MIN_DAY <= day <= get_today() + 1 else UNDATED


def get_timestamp(day: int) -> float | None:
    return (day - _EPOCH) * 86400.0 if day else None


def format_day(day: int) -> str | None:
    return date.fromordinal(day).isoformat() if day else None


def get_period_start(day: int, today: int) -> int:
    """Return the first day of the period in which the counts of `day` are stored.

    >>> today = date(2020, 6, 30).toordinal()
    >>> [format_day(get_period_start(today - age, today)) for age in (3, 200, 7000)]
    ['2020-06-27', '2019-12-01', '2001-01-01']
    """
    if day == UNDATED:
        return day
    # Whole months and years age together, so that no period is ever half merged.
    month = date.fromordinal(day).replace(day=1)
    if today - month.toordinal() <= DAILY_RETENTION_DAYS + 31:
        return day
    year = month.replace(month=1).toordinal()
    return month.toordinal() if today - year <= MONTHLY_RETENTION_DAYS else year
