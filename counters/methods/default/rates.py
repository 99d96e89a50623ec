"""Miscue rates, estimated from the whole corpus.

Parsing errors are proportional to frequency: a phrase that follows every tenth verb is misattached
far more often than a rare one. So a frame's miscue rate is a fixed fraction of its share of all
uses of its word class.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import log2

from counters.methods.classifier import Counts, Rates
from counters.methods.default.usage import split_frame
from counters.model.cue import EVIDENCE_SEPARATOR, INTRANSITIVE, WORD_CLASSES

MISCUE_FRACTION = 0.02
MIN_MISCUE_RATE = 0.0005
GROWTH = "growth"
"""The key of the corpus size among the rates, relative to that of the weights' training set."""
_REFERENCE_USE_COUNT = 1_400_000  # About four million words.

# Shares are rounded to powers of two and small ones are omitted, so that the rates rarely change.
_RARE_SHARE = 2.0**-6
# The prior keeps a few sentences about one lemma from determining the rates of a new store.
_PRIOR_USE_COUNT = 2000
_PRIOR_SHARES = {
    **dict.fromkeys((f"verb {INTRANSITIVE}", "verb np", "verb np:acc"), 0.25),
    **dict.fromkeys((f"noun {INTRANSITIVE}", f"adj {INTRANSITIVE}"), 1.0),
}


@lru_cache(maxsize=1 << 15)
def list_pooled_counters(pos: str, counter: str) -> Iterable[str]:
    """Pool all uses of a word class, each frame without its prepositions, and each preposition.

    >>> [list_pooled_counters("verb", counter) for counter in ("np pp:to", "pp:to|name")]
    [('verb', 'verb np', 'verb pp:to'), ()]
    """
    if EVIDENCE_SEPARATOR in counter:
        return ()
    core, prepositions = split_frame(counter)
    return (pos, *(f"{pos} {part}" for part in (core, *prepositions)))


def estimate_rates(lang: str, corpus: Counts, previous: Rates) -> Rates:
    """Return the share of each common part of a frame in its word class, and `GROWTH`."""
    shares = {}
    for name in sorted({*corpus, *_PRIOR_SHARES}):
        pos, _, part = name.partition(" ")
        count = corpus.get(name, 0) + _PRIOR_USE_COUNT * _PRIOR_SHARES.get(name, _RARE_SHARE)
        share = 2.0 ** round(log2(count / (corpus.get(pos, 0) + _PRIOR_USE_COUNT)))
        if part and share > _RARE_SHARE:
            shares[name] = share
    size = max(sum(corpus.get(pos, 0) for pos in WORD_CLASSES) / _REFERENCE_USE_COUNT, 1)
    return {**shares, GROWTH: 2.0 ** (round(2 * log2(size)) / 2)}


def compute_miscue_rate(pos: str, frame: str, rates: Rates) -> float:
    """Return the probability of a cue for `frame` with a lemma that does not have it.

    >>> compute_miscue_rate("verb", "np pp:in", {"verb np": 0.5, "verb pp:in": 0.125})
    0.00125
    """
    rate = MISCUE_FRACTION
    for name in tuple(list_pooled_counters(pos, frame))[1:]:
        rate *= rates.get(name) or _PRIOR_SHARES.get(name, _RARE_SHARE)
    return max(rate, MIN_MISCUE_RATE)
