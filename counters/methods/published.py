"""Functions shared by the classifiers of the published methods."""

from collections.abc import Iterable, Mapping

from counters.methods.classifier import ClassifierOptions, Counts, FrameResult, LemmaResult
from counters.methods.significance import compute_binomial_p_value
from counters.model.cue import EVIDENCE_SEPARATOR

USES_COUNTER = f"uses{EVIDENCE_SEPARATOR}"
"""Counts the uses of a lemma in which a method found no frame."""


def list_pooled_counters(pos: str, counter: str) -> Iterable[str]:
    """The default for a method that has no pooled counters."""
    return ()


def get_frame_counts(counts: Counts) -> dict[str, int]:
    return {name: count for name, count in counts.items() if EVIDENCE_SEPARATOR not in name}


def apply_binomial_test(
    counts: Counts, total: int, miscue_rates: Mapping[str, float], options: ClassifierOptions
) -> LemmaResult:
    """Brent's test, which Manning also uses: accept the frames that miscues cannot explain."""
    results = []
    for frame, count in sorted(counts.items()):
        p_value = compute_binomial_p_value(count, total, miscue_rate=miscue_rates[frame])
        reason = f"miscues at a rate of {miscue_rates[frame]:g} could explain it"
        is_significant = p_value < options.significance_level
        results.append(FrameResult(frame, count, total, p_value, "" if is_significant else reason))
    return build_result(results, options)


def build_result(results: Iterable[FrameResult], options: ClassifierOptions) -> LemmaResult:
    return LemmaResult([each for each in results if options.include_candidates or not each.reason])


def round_to_grid(value: float) -> float:
    """Round to two significant digits, so that new text rarely reclassifies every lemma.

    >>> round_to_grid(0.01324), round_to_grid(3902767)
    (0.013, 3900000.0)
    """
    return float(f"{value:.1e}")
