"""The default classifier: separate arguments from adjuncts, then apply the binomial test."""

from counters.methods.classifier import ClassifierOptions, Counts, LemmaResult, Rates
from counters.methods.default.classification import LemmaClassification
from counters.methods.default.rates import GROWTH, estimate_rates, list_pooled_counters  # noqa: F401
from counters.methods.default.scoring import load_scorers
from counters.methods.default.usage import MIN_CUE_COUNT, parse_counts
from counters.model.cue import INTRANSITIVE, Lemma


def classify_frames(
    lemma: Lemma, counts: Counts, rates: Rates, options: ClassifierOptions
) -> LemmaResult:
    profile, significance_level, include_candidates = options
    bare_count = 0 if lemma.pos == "verb" else counts.get(INTRANSITIVE, 0)
    if not include_candidates and sum(counts.values()) - bare_count < MIN_CUE_COUNT:
        return LemmaResult([])
    usage = parse_counts(lemma, counts, profile, rates.get(GROWTH, 1.0))
    classification = LemmaClassification(usage, load_scorers(profile), include_candidates)
    return classification.build_result(rates, significance_level)
