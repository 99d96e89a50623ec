"""Frames that are new, rising or falling between two periods of publication.

A frame's uses are compared with the words published in each period, so neither the amount of text
nor the order of ingestion causes a trend. Uses cluster within a story, so the test counts
documents.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate, batched
from typing import Any, NamedTuple

from counters.lexicon.entries import KeyedResult, iter_entries
from counters.lexicon.reader import BATCH_SIZE, Lexicon
from counters.methods.significance import compute_binomial_p_value
from counters.model.days import format_day, get_period_start, get_today
from counters.uses.sketch import Sketch
from framelex import Entry, Frame, FramelexError, PeriodCount

FALSE_DISCOVERY_RATE = 0.05
MIN_DOCUMENTS = 5
MIN_RATIO = 2.0
_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")


class Period(NamedTuple):
    """An inclusive range of day numbers."""

    first: int
    last: int


class _Usage(NamedTuple):
    """The counts of one frame in one period, and the period's size."""

    use_count: int
    document_count: int
    word_count: int

    def to_dict(self) -> dict[str, float]:
        rate = round(1e6 * self.use_count / self.word_count, 1)
        return {"count": self.use_count, "documents": self.document_count, "per_million": rate}


def parse_period(text: str) -> Period:
    """Parse a year, a month, a day, or two of them joined by `..`.

    >>> [format_day(day) for day in parse_period("2019..2020-02")]
    ['2019-01-01', '2020-02-29']
    """
    start, _, end = text.partition("..")
    try:
        period = Period(_parse_date(start).first, _parse_date(end or start).last)
    except ValueError, OverflowError:
        raise FramelexError(
            f"{text[:50]!r} is not a period. Write 2024, 2024-03 or 2024-03-01..2024-04-15."
        ) from None
    if period.first > period.last:
        raise FramelexError(f"The period {text!r} ends before it starts.")
    return period


def _parse_date(text: str) -> Period:
    if not (match := _DATE.fullmatch(text.strip())):
        raise ValueError(text)
    year, month, day = match.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    if day:
        return Period(first.toordinal(), first.toordinal())
    following = (first + timedelta(31 if month else 366)).replace(day=1)
    return Period(first.toordinal(), following.toordinal() - 1)


def _read_word_counts(lexicon: Lexicon, lang: str) -> dict[int, int]:
    """Return the number of dated words by the first day of each stored period, in order."""
    store, today = lexicon.store, get_today()
    word_counts: Counter[int] = Counter()
    for day, count in store.redis.hgetall(store.build_key("days", lexicon.method, lang)).items():
        if period := get_period_start(int(day), today):
            word_counts[period] += int(count)
    return dict(sorted(word_counts.items()))


def get_history(lexicon: Lexicon, result: KeyedResult) -> dict[Frame, list[PeriodCount]]:
    """Return each frame's uses in every period that has dated text.

    The periods are days or, if any text is old enough to be stored by month, months.
    """
    word_counts, today = _read_word_counts(lexicon, result[0].lemma.lang), get_today()
    is_daily = all(get_period_start(day + 1, today) != day for day in word_counts)

    def sum_by_period(counts: Iterable[tuple[int, int]]) -> Counter[str]:
        sums: Counter[str] = Counter()
        for day, count in counts:
            sums[str(format_day(day))[: 10 if is_daily else 7]] += count
        return sums

    totals, histories = sum_by_period(word_counts.items()), {}
    for frame, sketch in lexicon.read_sketches([result])[0].items():
        uses = sum_by_period((day, counts[0]) for day, counts in sketch.periods.items())
        histories[Frame.parse(frame)] = [PeriodCount(p, uses[p], totals[p]) for p in totals]
    return histories


def find_trends(
    lexicon: Lexicon, lang: str, earlier: str | None = None, later: str | None = None
) -> dict[str, Any]:
    """Compare two periods; by default, the newest quarter of the dated text with all before it."""
    word_counts = _read_word_counts(lexicon, lang)
    periods = _resolve_periods(word_counts, earlier, later)
    sizes = [sum(n for d, n in word_counts.items() if p.first <= d <= p.last) for p in periods]
    tested = list(_test_entries(lexicon, lang, periods, sizes)) if all(sizes) else []
    report: dict[str, Any] = {"lang": lang, "method": lexicon.method, "tested": len(tested)}
    for name, (first, last), size in zip(("earlier", "later"), periods, sizes, strict=True):
        report[name] = {"first": format_day(first), "last": format_day(last), "words": size}
    return report | {"trends": [trend for trend in _select_significant(tested) if trend["kind"]]}


def _resolve_periods(
    word_counts: dict[int, int], earlier: str | None, later: str | None
) -> tuple[Period, Period]:
    days, today = list(word_counts), get_today()
    before, after = (_widen_period(parse_period(t), today) if t else None for t in (earlier, later))
    if not days:
        return before or Period(0, 0), after or Period(0, 0)
    if not after:
        sums = list(accumulate(word_counts.values()))
        index = next(i for i, total in enumerate(sums) if total > 0.75 * sums[-1])
        start = before.last + 1 if before else days[min(max(index, 1), len(days) - 1)]
        after = Period(start, max(start, _widen_period(Period(days[0], days[-1]), today).last))
    before = before or Period(min(days[0], after.first - 1), after.first - 1)
    if before.last >= after.first:
        raise FramelexError(
            f"The earlier period ends on {format_day(before.last)}, which is not before the later "
            f"one starts on {format_day(after.first)}. Text older than three months is kept by "
            "month."
        )
    return before, after


def _widen_period(period: Period, today: int) -> Period:
    """Extend `period` to the whole months or years in which its counts are stored."""
    last = period.last
    while last < today and get_period_start(last + 1, today) == get_period_start(last, today):
        last += 1
    return Period(get_period_start(period.first, today), last)


def _test_entries(
    lexicon: Lexicon, lang: str, periods: Sequence[Period], sizes: Sequence[int]
) -> Iterator[dict[str, Any]]:
    results = (pair for pair in lexicon.read_snapshot().results if pair[0].lemma.lang == lang)
    for batch in batched(results, BATCH_SIZE, strict=False):
        for result, sketches in zip(batch, lexicon.read_sketches(batch), strict=True):
            for entry in iter_entries([result], lexicon.profiles):
                sketch = sketches[str(entry.frame)]
                old, new = (_sum_usage(sketch, *pair) for pair in zip(periods, sizes, strict=True))
                if old.document_count + new.document_count >= MIN_DOCUMENTS:
                    yield _build_trend(entry, old, new, is_new=sketch.first >= periods[1].first)


def _sum_usage(sketch: Sketch, period: Period, word_count: int) -> _Usage:
    pairs = [pair for day, pair in sketch.periods.items() if period.first <= day <= period.last]
    return _Usage(sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs), word_count)


def compute_trend_p_value(old: int, new: int, new_share: float) -> float:
    """Test the document counts `old` and `new`, two-sided, against the later share of the text.

    >>> round(compute_trend_p_value(0, 10, 0.5), 4), compute_trend_p_value(5, 5, 0.5)
    (0.002, 1.0)
    """
    rising = compute_binomial_p_value(new, old + new, miscue_rate=new_share)
    falling = compute_binomial_p_value(old, old + new, miscue_rate=1 - new_share)
    return min(1.0, 2 * min(rising, falling))


def _build_trend(entry: Entry, old: _Usage, new: _Usage, *, is_new: bool) -> dict[str, Any]:
    # The ratios of uses and of documents. 0.5 replaces a count of zero, so that they are finite.
    ratios = [
        max(new[i], 0.5) / new.word_count / (max(old[i], 0.5) / old.word_count) for i in (0, 1)
    ]
    kind = ""
    if min(ratios) >= MIN_RATIO and new.document_count >= MIN_DOCUMENTS:
        kind = "new" if is_new else "rising"
    elif max(ratios) <= 1 / MIN_RATIO and old.document_count >= MIN_DOCUMENTS:
        kind = "falling"
    new_share = new.word_count / (old.word_count + new.word_count)
    return {
        **{key: str(getattr(entry, key)) for key in ("lang", "lemma", "pos", "frame", "wording")},
        "earlier": old.to_dict(),
        "later": new.to_dict(),
        "kind": kind,
        "ratio": float(f"{ratios[0]:.3g}"),
        "p_value": compute_trend_p_value(old.document_count, new.document_count, new_share),
    }


def _select_significant(trends: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Apply the Benjamini-Hochberg procedure. The result is sorted by p-value."""
    ranked = sorted(trends, key=lambda trend: trend["p_value"])
    passing_ranks = (
        rank
        for rank, trend in enumerate(ranked, 1)
        if trend["p_value"] <= FALSE_DISCOVERY_RATE * rank / len(ranked)
    )
    return ranked[: max(passing_ranks, default=0)]
