from datetime import UTC, datetime

import pytest

from stream.sources.dates import AmbiguousDateError, parse_date, parse_date_strictly


def create_timestamp(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "value",
    [
        *("2024-10-15T07:30:00Z", "2024-10-15 07:30:00", "2024-10-15T09:30:00+0200"),
        *("Di, 15 Okt 2024 09:30:00 +0200", "Di, 15 Okt 2024 09:30:00 CEST"),
        *("Tue, 15 Oct 2024 03:30:00 EDT", "Tue, 15 Oct 2024 07:30:00 GMT"),
        *("Tue, 15 Oct 2024 09:30:00 GMT+2", "2024/10/15 07:30:00", "15.10.2024 07:30"),
        *("Dienstag, 15. Oktober 2024 um 09:30 Uhr MESZ", "October 15, 2024 at 7:30 AM"),
        *("10/15/2024 07:30", "15/10/24 07:30", "20241015073000", "45580.3125"),
        *(1728977400, 1728977400000, "1728977400", 1728977400.0),
    ],
)
def test_date_formats_give_the_same_timestamp(value):
    assert parse_date(value) == create_timestamp(2024, 10, 15, 7, 30)


def test_a_leading_year_implies_month_before_day():
    assert parse_date("2024/6/18 09:30:00") == create_timestamp(2024, 6, 18, 9, 30)
    assert parse_date_strictly("2024/01/02", day_first=True) == create_timestamp(2024, 1, 2)


def test_dotted_dates_are_day_first():
    assert parse_date("01.02.2024") == create_timestamp(2024, 2, 1)


def test_an_ambiguous_date_requires_day_first():
    assert parse_date("01/02/2024") is None
    with pytest.raises(AmbiguousDateError, match="01/02/2024"):
        parse_date_strictly("01/02/2024")
    assert parse_date_strictly("01/02/2024", day_first=True) == create_timestamp(2024, 2, 1)
    assert parse_date_strictly("01/02/2024", day_first=False) == create_timestamp(2024, 1, 2)


@pytest.mark.parametrize(
    "value",
    [
        None,
        "",
        "N/A",
        float("nan"),
        float("inf"),
        True,
        7,
        [],
        "soon",
        "09:30",
        "May 5",
        "9" * 70,
        "2024-13-45",
        "1e99",
        "2024-10-15T07:30:00+99:00",
        "x" * 10_000,
    ],
    ids=lambda value: repr(value)[:20],
)
def test_an_invalid_date_returns_none(value):
    assert parse_date(value) is None
