"""de Lima (1997): EM resolves the candidate sets, and the log-likelihood ratio ranks the winners.

Each corpus counter is a candidate set, or `uses|verb` and the like for a word class. A lemma
that was one candidate of several also has the counter `frame|set`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import fsum, log
from typing import NamedTuple

from counters.methods.classifier import ClassifierOptions, Counts, FrameResult, LemmaResult, Rates
from counters.methods.published import USES_COUNTER, build_result, get_frame_counts, round_to_grid
from counters.methods.significance import compute_binomial_p_value
from counters.model.cue import EVIDENCE_SEPARATOR, Lemma

EM_ITERATIONS = 20
# She only ranks. One cue of a rare lemma already has a ratio near 15, so the minimum is higher.
MIN_RATIO = 20.0


class Candidate(NamedTuple):
    """A word that may govern the pronominal adverb of a sentence, with its frame."""

    pos: str
    lemma: str
    frame: str


def format_candidate_set(candidates: Iterable[tuple[str, str, str]]) -> str:
    """Return the counter name of a candidate set.

    >>> format_candidate_set([("verb", "geben", "np:acc pp:auf"), ("noun", "Recht", "pp:auf")])
    'noun,Recht,pp:auf;verb,geben,np:acc pp:auf'
    """
    return ";".join(sorted(map(",".join, candidates)))


def find_winners(sets: Mapping[str, int]) -> dict[str, str]:
    """Return the likeliest candidate of each set. A set with a tie stays undecided.

    >>> find_winners({"a;b": 3, "b": 1, "c;d": 2})
    {'a;b': 'b', 'b': 'b'}
    """
    # Sums run in sorted order, so that rounding cannot depend on the order of the text.
    members = {name: name.split(";") for name in sorted(sets)}
    weights = {candidate: 1.0 for candidates in members.values() for candidate in candidates}
    for _ in range(EM_ITERATIONS):
        expected_counts = dict.fromkeys(weights, 0.0)
        for name, candidates in members.items():
            portion = sets[name] / sum([weights[candidate] for candidate in candidates])
            for candidate in candidates:
                expected_counts[candidate] += portion * weights[candidate]
        weights = expected_counts
    winners = {}
    for name, candidates in members.items():
        best, *others = sorted(candidates, key=weights.__getitem__, reverse=True)
        if not others or weights[best] > weights[others[0]] * (1 + 1e-9):
            winners[name] = best
    return winners


def compute_log_likelihood_ratio(
    both: float, frame_only: float, lemma_only: float, neither: float
) -> float:
    """Return Dunning's G² for a table of lemma by frame. This is her "hinweisen auf":

    >>> round(compute_log_likelihood_ratio(1225, 1691, 2842, 3897009), 4)
    13270.3167
    """
    cells = (both, frame_only, lemma_only, neither)
    margins = (both + frame_only, lemma_only + neither, both + lemma_only, frame_only + neither)
    terms = [n * log(n) for n in (*cells, sum(cells)) if n] + [-n * log(n) for n in margins if n]
    return 2 * fsum(terms)


def list_pooled_counters(pos: str, counter: str) -> Iterable[str]:
    return (USES_COUNTER + pos,) if counter == USES_COUNTER else ()


def estimate_rates(lang: str, corpus: Counts, previous: Rates) -> Rates:
    """Resolve the candidate sets, and sum the margins of the contingency table."""
    sets = get_frame_counts(corpus)
    best = find_winners(sets)
    margins = Counter({name: count for name, count in corpus.items() if name not in sets})
    for name, candidate in best.items():
        pos, _, frame = candidate.split(",")
        margins[f"{pos} {frame}"] += sets[name]
    return {
        "winners": {name: candidate for name, candidate in best.items() if name != candidate},
        "margins": {name: round_to_grid(count) for name, count in sorted(margins.items())},
    }


def classify_frames(
    lemma: Lemma, counts: Counts, rates: Rates, options: ClassifierOptions
) -> LemmaResult:
    """Rank the frames of the sets that the lemma wins. The significance level has no effect."""
    cues = get_frame_counts(counts)
    winners, margins = rates.get("winners", {}), rates.get("margins", {})
    for counter, count in counts.items():
        frame, _, set_name = counter.partition(EVIDENCE_SEPARATOR)
        own = lemma.pos, lemma.text, frame
        if set_name and winners.get(set_name) != format_candidate_set([own]):
            cues[frame] -= count
    total = max(counts.get(USES_COUNTER, 0), sum(cues.values()))
    class_total = margins.get(USES_COUNTER + lemma.pos, 0)
    ranked = [
        _rank_frame(frame, count, total, margins.get(f"{lemma.pos} {frame}", 0), class_total)
        for frame, count in cues.items()
        if count
    ]
    return build_result((result for _, result in sorted(ranked)), options)


def _rank_frame(
    frame: str, count: int, total: int, frame_total: float, class_total: float
) -> tuple[float, FrameResult]:
    """Return a key that sorts the highest ratio first, and the result."""
    # The margins are rounded, and may lag behind the lemma's counters.
    other_count = max(frame_total - count, 0)
    neither = max(class_total - total - other_count, 1)
    base_rate = (count + other_count) / (total + other_count + neither)
    ratio = compute_log_likelihood_ratio(count, other_count, total - count, neither)
    if count < base_rate * total:
        ratio = -ratio
    reason = f"its log-likelihood ratio, {ratio:.1f}, is under {MIN_RATIO:g}"
    p_value = compute_binomial_p_value(count, total, miscue_rate=base_rate)
    return -ratio, FrameResult(frame, count, total, p_value, "" if ratio >= MIN_RATIO else reason)
