"""Manning (1993): Brent's test, with a bound on the parser's miscue rate for each frame."""

from counters.methods.classifier import ClassifierOptions, Counts, LemmaResult, Rates
from counters.methods.published import apply_binomial_test, get_frame_counts, list_pooled_counters  # noqa: F401
from counters.model.cue import Lemma

# He gives only the range, 0.02 to 0.25, and the bound for `np pp:of`. The rest are ours: high
# where an adjunct, or a phrase that belongs to the object, looks like a complement.
MIN_BOUND = 0.02
BOUNDS = {
    **dict.fromkeys(("np ap", "pp:at", "pp:on", "pp:for"), 0.03),
    **dict.fromkeys(("that", "np that", "inf", "np ing"), 0.04),
    **dict.fromkeys(("np pp:at", "np pp:to", "np pp:with"), 0.04),
    "np np": 0.05,
    **dict.fromkeys(("np pp:on", "np pp:for"), 0.06),
    "np inf": 0.07,
    "pp:in": 0.08,
    **dict.fromkeys(("intrans", "np"), 0.1),
    "np pp:in": 0.12,
    "np pp:of": 0.25,
}


def estimate_rates(lang: str, corpus: Counts, previous: Rates) -> Rates:
    return {}


def classify_frames(
    lemma: Lemma, counts: Counts, rates: Rates, options: ClassifierOptions
) -> LemmaResult:
    cues = get_frame_counts(counts)
    bounds = {frame: BOUNDS.get(frame, MIN_BOUND) for frame in cues}
    return apply_binomial_test(cues, sum(cues.values()), bounds, options)
