"""Carroll and Rooth (1998): the M step of stepwise EM, and cut-offs on expected frequency.

Corpus counters are `head|event`, an expected count in hundredths, and `head`, a word's uses.
Words that are not yet frequent share the empty head, so training starts unlexicalised.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from counters.methods.classifier import ClassifierOptions, Counts, FrameResult, LemmaResult, Rates
from counters.methods.published import build_result, get_frame_counts, list_pooled_counters  # noqa: F401
from counters.methods.significance import compute_binomial_p_value
from counters.model.cue import EVIDENCE_SEPARATOR, INTRANSITIVE, Lemma
from framelex import Frame

SCALE = 100
MAX_HEADS = 4000
MIN_HEAD_USES = 10
# A step waits until the counts have grown by this factor, since each reloads every extractor.
MIN_GROWTH = 1.1

# The minimum expected share of a lemma's uses, by frame, and the minimum expected count.
CUTOFFS = {"intrans": 0.08, "np": 0.05, "that": 0.03, "inf": 0.03, "np inf": 0.07, "np np": 0.01}
PREPOSITION_CUTOFF = 0.04
OTHER_CUTOFF = 0.02
MIN_EXPECTED_COUNT = 2.5

_CELL = np.dtype([("head", "<u2"), ("event", "<u2"), ("count", "<f4"), ("seen", "<i8")])


class Statistics(NamedTuple):
    """The expected counts from which the probabilities follow."""

    heads: list[str]
    """The words with probabilities of their own, after the empty head."""
    events: list[str]
    cells: NDArray[np.void]
    """A head and an event, their weighted count, and their corpus counter at the last step."""

    @classmethod
    def from_rates(cls, rates: Rates) -> Self:
        cells = np.frombuffer(rates.get("cells", b""), _CELL)
        return cls(list(rates.get("heads", [""])), list(rates.get("events", [])), cells)


def estimate_rates(lang: str, corpus: Counts, previous: Rates) -> Rates:
    """Run one M step: decay the old expected counts, and add those counted since.

    The old counts are divided by the factor by which the corpus has grown. With equal batches,
    that is a step size of 2/(k+1). The decay of the first, poor parses is the same for any batches.
    """
    old = Statistics.from_rates(previous)
    previous_mass = previous.get("mass", 0)
    mass = sum(corpus.values())
    if mass <= previous_mass * MIN_GROWTH:
        return previous
    heads = _select_heads(corpus)
    rows = {head: row for row, head in enumerate(heads)}
    events = {event: number for number, event in enumerate(old.events)}
    records = []
    for name, count in corpus.items():
        head, separator, event = name.partition(EVIDENCE_SEPARATOR)
        if separator and head in rows:
            records.append((rows[head], events.setdefault(event, len(events)), 0.0, count))
    cells = np.array(records, _CELL)
    cells = cells[np.argsort(_compute_keys(cells))]
    cells["count"] = cells["seen"] / SCALE
    kept = _reindex_cells(old, rows)
    indices = np.searchsorted(_compute_keys(cells), _compute_keys(kept))
    increments = (cells["seen"][indices] - kept["seen"]) / SCALE
    cells["count"][indices] = kept["count"] * (previous_mass / mass) + increments
    return {"heads": heads, "events": list(events), "cells": cells.tobytes(), "mass": mass}


def _compute_keys(cells: NDArray[np.void]) -> NDArray[np.int64]:
    return np.asarray(cells["head"].astype(np.int64) << 16 | cells["event"])


def _select_heads(corpus: Counts) -> list[str]:
    """Return the empty head and the most frequent words."""
    frequent = sorted(
        (-uses, name)
        for name, uses in corpus.items()
        if uses >= MIN_HEAD_USES and EVIDENCE_SEPARATOR not in name
    )
    return ["", *(name for _, name in frequent[:MAX_HEADS])]


def _reindex_cells(old: Statistics, rows: dict[str, int]) -> NDArray[np.void]:
    """Return the old cells of the heads that remain in `rows`, with their new indices."""
    new_heads = np.array([rows.get(head, -1) for head in old.heads])[old.cells["head"]]
    kept: NDArray[np.void] = old.cells[new_heads >= 0]
    kept["head"] = new_heads[new_heads >= 0]
    return kept


@lru_cache(maxsize=1 << 14)
def format_share_counter(frame: str, share: int) -> str:
    """Return the counter for a use of `frame` with probability `share`, rounded to tenths.

    >>> format_share_counter("np np", 68), format_share_counter("np", 4)
    ('np np|7', '')
    """
    tenths = min(round(10 * share / SCALE), 10)
    return f"{frame}{EVIDENCE_SEPARATOR}{tenths}" if tenths else ""


def classify_frames(
    lemma: Lemma, counts: Counts, rates: Rates, options: ClassifierOptions
) -> LemmaResult:
    """Apply the cut-offs. There is no test, so the significance level has no effect."""
    total = sum(get_frame_counts(counts).values())
    tenths: Counter[str] = Counter()
    for counter, count in counts.items():
        frame, _, share = counter.partition(EVIDENCE_SEPARATOR)
        if share and (lemma.pos == "verb" or frame != INTRANSITIVE):
            tenths[frame] += count * int(share)
    results = (_apply_cutoff(frame, count / 10, total) for frame, count in sorted(tenths.items()))
    return build_result(results, options)


def _apply_cutoff(frame: str, expected: float, total: int) -> FrameResult:
    has_preposition = any(slot.preposition for slot in Frame.parse(frame))
    cutoff = CUTOFFS.get(frame, PREPOSITION_CUTOFF if has_preposition else OTHER_CUTOFF)
    minimum = max(MIN_EXPECTED_COUNT, cutoff * total)
    reason = "" if expected >= minimum else f"expected in fewer than {minimum:.1f} uses"
    p_value = compute_binomial_p_value(expected, total, miscue_rate=cutoff)
    return FrameResult(frame, expected, total, p_value, reason)
