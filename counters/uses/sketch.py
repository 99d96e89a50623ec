"""Bounded summaries of a frame's uses: documents, dates and fillers.

A lemma's sketches are stored as a log. Counting appends occurrences, which is cheap, and
the filter compacts the log into one summary whenever it has doubled.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import Any

import msgpack

from counters.model.days import UNDATED, get_period_start, get_today

MAX_DOCUMENT_HASHES = 256
MAX_FILLERS = 24
DOCUMENT_HASH_RANGE = 2**32

Occurrence = tuple[str, int, int, tuple[tuple[str, str], ...]]
"""A use: its frame, day, document hash and fillers."""

_get_period_start = lru_cache(maxsize=16384)(get_period_start)


@dataclass(slots=True)
class Sketch:
    first: int = UNDATED
    last: int = UNDATED
    hashes: set[int] = field(default_factory=set)
    """The smallest document hashes: a KMV estimator of the document count."""
    periods: dict[int, list[int]] = field(default_factory=dict)
    """Uses, and a lower bound on their documents, by the first day of the period."""
    fillers: dict[str, dict[str, int]] = field(default_factory=dict)

    def count_documents(self) -> int:
        """Return the number of documents: exact below 256, and within about 6% above."""
        if len(self.hashes) < MAX_DOCUMENT_HASHES:
            return len(self.hashes)
        rank = MAX_DOCUMENT_HASHES - 1
        return max(rank + 1, round(rank * DOCUMENT_HASH_RANGE / sorted(self.hashes)[rank]))

    def get_top_fillers(self, slot: str, limit: int) -> list[tuple[str, int]]:
        return sorted(self.fillers.get(slot, {}).items(), key=itemgetter(1), reverse=True)[:limit]

    def add_sketch(self, other: Sketch) -> None:
        """Add the uses of another frame of the same lemma."""
        self._extend_dates(other.first)
        self._extend_dates(other.last)
        self.hashes |= other.hashes
        for period, (uses, documents) in other.periods.items():
            own_uses, own_documents = self.periods.get(period, (0, 0))
            # The two frames may share their documents, so the maximum is the lower bound.
            self.periods[period] = [own_uses + uses, max(own_documents, documents)]
        for slot, words in other.fillers.items():
            if word_counts := self.fillers.get(slot):
                word_counts |= {word: word_counts.get(word, 0) + n for word, n in words.items()}
            else:
                self.fillers[slot] = words.copy()

    def _extend_dates(self, day: int) -> None:
        if day and (day < self.first or not self.first):
            self.first = day
        if day > self.last:
            self.last = day

    def _add_to_period(self, period: int, uses: int, documents: int) -> None:
        if counts := self.periods.get(period):
            counts[0] += uses
            counts[1] += documents
        else:
            self.periods[period] = [uses, documents]


def read_log(log: bytes) -> dict[str, Sketch]:
    """Return the sketch of each observed frame."""
    sketches: dict[str, Sketch] = {}
    unpacker = msgpack.Unpacker(strict_map_key=False, max_buffer_size=0)
    unpacker.feed(log)
    today = get_today()
    for record in unpacker:
        if isinstance(record, dict):
            sketches = {frame: _load_summary(summary, today) for frame, summary in record.items()}
            continue
        for frame, day, document, fillers in record:
            sketch = sketches.get(frame) or sketches.setdefault(frame, Sketch())
            if day:
                sketch._extend_dates(day)
                is_new = document not in sketch.hashes
                sketch._add_to_period(_get_period_start(day, today), 1, is_new)
            sketch.hashes.add(document)
            for slot, word in fillers:
                words = sketch.fillers.setdefault(slot, {})
                words[word] = words.get(word, 0) + 1
    return sketches


def compact_log(log: bytes) -> bytes:
    """Replace the records of `log` by one summary of bounded size."""
    summaries = {frame: _dump_summary(sketch) for frame, sketch in read_log(log).items()}
    return bytes(msgpack.packb(summaries))


def merge_sketches(
    sketches: Mapping[str, Sketch], groups: Mapping[str, Iterable[str]]
) -> dict[str, Sketch]:
    """Merge the sketches of each entry's observed frames, which `groups` lists."""
    merged = {frame: Sketch() for frame in groups}
    for frame, group in groups.items():
        for observed in group:
            if observed in sketches:
                merged[frame].add_sketch(sketches[observed])
    return merged


def _dump_summary(sketch: Sketch) -> list[Any]:
    fillers = {slot: dict(sketch.get_top_fillers(slot, MAX_FILLERS)) for slot in sketch.fillers}
    hashes = sorted(sketch.hashes)[:MAX_DOCUMENT_HASHES]
    return [sketch.first, sketch.last, hashes, sketch.periods, fillers]


def _load_summary(summary: list[Any], today: int) -> Sketch:
    first, last, hashes, periods, fillers = summary
    sketch = Sketch(first, last, set(hashes), {}, fillers)
    for day, (uses, documents) in periods.items():
        sketch._add_to_period(_get_period_start(day, today), uses, documents)
    return sketch
