"""Brent (1993): the verb finder, the histogram estimator of miscue rates, and the test.

The extractor cannot know yet which words are verbs, so it counts all, and the classifier decides.
Corpus counters are `word|stem` and `word|ing` for uses, `word|frame` for cues, and
`word|frame|next` for an infinitive cue that holds only if the next word is a verb.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import binom, gammaln

from counters.methods import published
from counters.methods.classifier import ClassifierOptions, Counts, LemmaResult, Rates
from counters.methods.published import USES_COUNTER, list_pooled_counters  # noqa: F401
from counters.model.cue import EVIDENCE_SEPARATOR, Lemma

STEM, ING = "stem", "ing"
# His estimates for the Brown corpus, used until the store has MIN_VERB_COUNT frequent verbs.
BROWN_RATES = {
    "np": 0.0132,
    "that": 0.0037,
    "inf": 0.0048,
    "np that": 0.0002,
    "np inf": 0.0005,
    "np np": 0.0004,
}
SAMPLE_SIZE = 100
MIN_VERB_COUNT = 30
MIN_MISCUE_RATE = 0.0002

_BINS = np.arange(SAMPLE_SIZE + 1)


def estimate_rates(lang: str, corpus: Counts, previous: Rates) -> Rates:
    """Find the possible verbs, then each frame's miscue rate."""
    words: dict[str, dict[str, int]] = defaultdict(dict)
    for name, count in corpus.items():
        word, _, counter = name.partition(EVIDENCE_SEPARATOR)
        words[word][counter] = count
    uses = {
        word: counts[STEM] + counts[ING]
        for word, counts in sorted(words.items())
        if STEM in counts and ING in counts
    }
    verbs = dict.fromkeys(uses, True)
    frequent = [word for word in verbs if uses[word] >= SAMPLE_SIZE]
    if len(frequent) < MIN_VERB_COUNT:
        return {"verbs": verbs, "miscues": BROWN_RATES}
    cues = [_sum_corpus_cues(words[word], verbs) for word in frequent]
    totals = [uses[word] for word in frequent]
    rates = {
        frame: estimate_miscue_rate(compute_histogram([counts[frame] for counts in cues], totals))
        for frame in BROWN_RATES
    }
    rates = {f: published.round_to_grid(max(rate, MIN_MISCUE_RATE)) for f, rate in rates.items()}
    return {"verbs": verbs, "miscues": rates}


def _sum_corpus_cues(counts: Counts, verbs: Mapping[str, bool]) -> Counter[str]:
    cues: Counter[str] = Counter()
    for counter, count in counts.items():
        frame, _, next_word = counter.partition(EVIDENCE_SEPARATOR)
        if not next_word or next_word in verbs:
            cues[frame] += count
    return cues


def compute_histogram(cues: Sequence[int], uses: Sequence[int]) -> NDArray[np.float64]:
    """Return how many verbs have 0, 1, 2... cues in a sample of their uses.

    Brent takes each verb's first hundred uses. This is the mean of his histogram over all
    orders of the text, which counters can give.

    >>> compute_histogram([0, 1], [100, 200])[:3].round(2).tolist()
    [1.5, 0.5, 0.0]
    """
    counts, totals = np.array(cues)[:, None], np.array(uses)[:, None]
    probabilities = np.exp(
        _compute_log_choose(counts, _BINS)
        + _compute_log_choose(totals - counts, SAMPLE_SIZE - _BINS)
        - _compute_log_choose(totals, np.array(SAMPLE_SIZE))
    )
    return np.asarray(probabilities.sum(axis=0))


def _compute_log_choose(n: NDArray[np.int64], k: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return log(n choose k). Where k exceeds n, a pole of gamma gives minus infinity."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def estimate_miscue_rate(histogram: NDArray[np.float64]) -> float:
    """Return the rate of the binomial that best fits the low end of a histogram.

    The verbs at that end lack the frame, so their cues are miscues. A boundary at bin 0 would
    always fit perfectly, so the search starts at bin 1.
    """
    best_distance, best_rate = np.inf, 0.0
    for boundary in range(1, SAMPLE_SIZE + 1):
        low = np.where(boundary >= _BINS, histogram, 0.0)
        if not low.any():
            continue
        low /= low.sum()
        rate = min(float(low @ _BINS) / SAMPLE_SIZE, 1.0)
        fitted = binom(SAMPLE_SIZE, _BINS) * rate**_BINS * (1 - rate) ** (SAMPLE_SIZE - _BINS)
        distance = float(np.square(low - fitted).sum())
        if distance < best_distance:
            best_distance, best_rate = distance, rate
    return best_rate


def classify_frames(
    lemma: Lemma, counts: Counts, rates: Rates, options: ClassifierOptions
) -> LemmaResult:
    """Test each frame of a possible verb. Any other word has no entries."""
    verbs = rates.get("verbs", ())
    if lemma.text not in verbs:
        return LemmaResult([])
    cues = published.get_frame_counts(counts)
    total = sum(cues.values()) + counts.get(USES_COUNTER, 0)
    for counter, count in counts.items():
        frame, _, next_word = counter.partition(EVIDENCE_SEPARATOR)
        if next_word and next_word not in verbs:
            cues[frame] -= count
    cues = {frame: count for frame, count in cues.items() if count}
    return published.apply_binomial_test(cues, total, rates["miscues"], options)
