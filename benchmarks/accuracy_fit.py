"""Fit the default classifier's weights to a gold table."""

from collections import Counter
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from counters.evaluation.scoring import EvaluationItem
from counters.methods.default.classification import LemmaClassification
from counters.methods.default.scoring import (
    MARK_EXPONENT,
    MARK_PREFIX,
    FeatureVector,
    Scorer,
    Scorers,
    build_frame_vector,
    load_scorers,
)
from counters.model.profile import NEUTRAL_PROFILE
from framelex import Frame

FOLD_COUNT = 5
MAX_PREPOSITION_WEIGHTS, MAX_FRAME_WEIGHTS = 40, 20
REQUIRED_SAMPLE_WEIGHT = 2.0  # A row that counts for recall weighs more than an allowed one.
# Precisions of the Gaussian priors, whose means are the neutral weights or else zero.
FEATURE_PRECISION, MARK_PRECISION = 1.5, 4.0
# Reliable signs of an adjunct or a miscue. The tables cannot give their strength: they have no
# lemma that occurs only with them, and list many frames that the text does not have.
FIXED_WEIGHTS = {
    f"{MARK_PREFIX}time": -3.0,
    f"{MARK_PREFIX}adverbial": -3.0,
    f"{MARK_PREFIX}manner": -1.5,
    f"{MARK_PREFIX}participle": -1.5,
    f"{MARK_PREFIX}wh|free": -1.5,
    "alone verb intrans": 0.7,
}
# (Preposition weights, frame weights), chosen by inspecting entries and added after the fit. The
# tables omit genitive and agent markers; they omit lemmas that govern nothing, with which adjunct
# prepositions are frequent; and they allow an object for nearly any verb.
UNFITTED_WEIGHTS = {
    "en": (
        {
            **{"noun pp:of": -1.3, "noun pp:by": -1.0, "verb pp:in": -0.7, "verb pp:at": -0.7},
            **{f"noun pp:{word}": -0.4 for word in ("for", "from", "in")},
            **{f"verb pp:{word}": -0.4 for word in ("for", "with")},
        },
        {"unsure verb np": -5.0, "unsure verb intrans": -5.0},
    ),
    "de": (
        {
            **{f"noun pp:{word}:dat": -0.8 for word in ("bei", "in", "mit", "von")},
            **{"noun pp:für:acc": -0.8, "noun pp:als": -0.8, "verb pp:mit:dat": -0.6},
        },
        {"unsure verb np:acc": -5.0},
    ),
}


class Sample(NamedTuple):
    item: EvaluationItem
    vector: FeatureVector
    is_correct: bool
    is_required: bool


def get_fold(lemma):
    return crc32(lemma.text.lower().encode()) % FOLD_COUNT


def fit_scorers(usages, gold):
    """Fit prepositions twice, since German cases depend on their weights, and then frames."""
    scorers = neutral = load_scorers(NEUTRAL_PROFILE)
    lemmas = {usage.lemma for usage in usages}
    required_items = [item for item in gold.required if item[:3] in lemmas]
    for _ in range(2):
        samples = list(_iter_preposition_samples(usages, gold, scorers))
        weights = _fit_weights(samples, neutral.prepositions, MAX_PREPOSITION_WEIGHTS)
        scorers = Scorers(_calibrate_biases(weights, samples, required_items), neutral.frames)
    samples = list(_iter_frame_samples(usages, gold, scorers))
    frame_names = {f"{sample.item.pos} {sample.item.item}" for sample in samples}
    weights = _fit_weights(samples, neutral.frames, MAX_FRAME_WEIGHTS, frame_names)
    fitted = scorers.prepositions, _calibrate_biases(weights, samples, required_items)
    unfitted = UNFITTED_WEIGHTS.get(samples[0].item.lang, ({}, {}))
    return Scorers(*(Scorer({**s.weights, **w}) for s, w in zip(fitted, unfitted, strict=True)))


def _iter_preposition_samples(usages, gold, scorers):
    for usage in usages:
        for each in LemmaClassification(usage, scorers, include_candidates=False).prepositions:
            [(item, case)] = gold.extract_items(usage.lemma, Frame.parse(each.slot))
            if gold.is_scored(item) and usage.is_frequent(each.vector.cue_count):
                cases = gold.cases.get(item)
                is_correct = cases is not None and (not cases or not case or case in cases)
                yield Sample(item, each.vector, is_correct, is_correct and item in gold.required)


def _iter_frame_samples(usages, gold, scorers):
    for usage in usages:
        classification = LemmaClassification(usage, scorers, include_candidates=False)
        for frame, count in classification.frame_counts.items():
            item = EvaluationItem._make((*usage.lemma, frame))
            if not item.is_preposition and gold.is_scored(item) and usage.is_frequent(count):
                vector = build_frame_vector(usage, frame, count)
                yield Sample(item, vector, item in gold.cases, item in gold.required)


def _fit_weights(samples, neutral, max_count, kept_names=frozenset()):
    """Fit every feature and mark, then prune to `max_count` weights by backward elimination."""
    model = _LogisticModel(samples, neutral.weights)
    kept_names = {*kept_names, *FIXED_WEIGHTS, "share", "hits", *(s.item.pos for s in samples)}
    mask, indexes = np.ones(len(model.names), bool), np.arange(len(model.names))
    weights = model.minimize_loss(model.prior, mask)
    max_count = max(max_count, len(kept_names.intersection(model.names)))
    while (surplus := mask.sum() - max_count) > 0:
        removable = [i for i in np.flatnonzero(mask) if model.names[i] not in kept_names]
        removable.sort(key=lambda i: model.compute_loss(weights * (indexes != i), 0)[0])
        mask[removable[: -(-surplus // 6)]] = False
        weights = model.minimize_loss(weights, mask)
    return {model.names[index]: float(weights[index]) for index in np.flatnonzero(mask)}


class _LogisticModel:
    """`Scorer.compute_score`, vectorized over `samples`, with the gradient of its logistic loss."""

    def __init__(self, samples, neutral_weights):
        mark_rows = [
            (index, dict.fromkeys((MARK_PREFIX + mark for mark in marks.split()), 1.0), count)
            for index, sample in enumerate(samples)
            for marks, count in [*sample.vector.mark_counts, ("", 1e-9)]
        ]
        sample_indexes, marks, counts = zip(*mark_rows, strict=True)
        features = [{k: v for k, v in s.vector.features.items() if _is_fitted(k)} for s in samples]
        self.names = sorted({name for row in (*features, *marks) for name in row})
        self.prior = np.array([FIXED_WEIGHTS.get(n, neutral_weights.get(n, 0)) for n in self.names])
        is_mark = [name.startswith(MARK_PREFIX) for name in self.names]
        self._precisions = np.where(is_mark, MARK_PRECISION, FEATURE_PRECISION)
        self._features, self._marks = self._build_matrix(features), self._build_matrix(marks)
        self._indexes = np.array(sample_indexes)
        self._shares = np.array(counts) / np.bincount(sample_indexes, counts)[self._indexes]
        self._labels = np.array([sample.is_correct for sample in samples], float)
        self._costs = np.where([s.is_required for s in samples], REQUIRED_SAMPLE_WEIGHT, 1.0)

    def minimize_loss(self, initial_weights, mask):
        bounds = [
            (FIXED_WEIGHTS.get(name),) * 2 if is_active else (0, 0)
            for name, is_active in zip(self.names, mask, strict=True)
        ]
        start, options = initial_weights * mask, {"ftol": 1e-6}
        return minimize(self.compute_loss, start, jac=True, bounds=bounds, options=options).x

    def compute_loss(self, weights, regularization=1):
        mark_weights = self._shares * np.exp(self._marks @ weights)
        means = np.bincount(self._indexes, mark_weights)
        scores = self._features @ weights + MARK_EXPONENT * np.log(means)
        errors = self._costs * (expit(scores) - self._labels)
        prior_gradient = regularization * self._precisions * (weights - self.prior)
        loss = self._costs @ (np.logaddexp(0, scores) - self._labels * scores)
        mark_errors = MARK_EXPONENT * ((errors / means)[self._indexes] * mark_weights)
        gradient = errors @ self._features + mark_errors @ self._marks + prior_gradient
        return loss + prior_gradient @ (weights - self.prior) / 2, gradient

    def _build_matrix(self, rows):
        columns = {name: index for index, name in enumerate(self.names)}
        cells = [(v, i, columns[name]) for i, row in enumerate(rows) for name, v in row.items()]
        values, *coordinates = zip(*cells, strict=True) if cells else ((), (), ())
        return csr_array((values, tuple(coordinates)), shape=(len(rows), len(columns)))


def _is_fitted(name):
    """Return False for the kinds of feature that only UNFITTED_WEIGHTS sets."""
    return " pp:" not in name and not name.startswith("unsure ")


def _calibrate_biases(weights, samples, required_items):
    """Shift the bias of each part of speech so that the threshold 0 maximizes the F-score."""
    scorer, weights = Scorer(weights), dict(weights)
    boards = {sample.item.board for sample in samples}
    for pos, required_count in Counter(i.pos for i in required_items if i.board in boards).items():
        pos_samples = [sample for sample in samples if sample.item.pos == pos]
        weights[pos] -= _find_best_threshold(scorer, pos_samples, required_count)
    return Scorer({name: round(weight, 2) for name, weight in weights.items()})


def _find_best_threshold(scorer, samples, required_count):
    """The threshold is smoothed, so that one or two rows of a small board do not determine it."""
    thresholds = np.arange(-2, 3, 0.05)
    scores = np.array([scorer.compute_score(sample.vector) for sample in samples])
    accepted = expit((scores - thresholds[:, None]) / 0.2)
    precision = accepted @ [sample.is_correct for sample in samples] / accepted.sum(axis=1)
    recall = accepted @ [sample.is_required for sample in samples] / required_count
    return float(thresholds[np.argmax(precision * recall / (precision + recall))])
