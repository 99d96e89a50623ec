"""The weighing of evidence: a small log-linear model whose score is positive for a complement.

Each use counts for more or less by its marks, so that "on Tuesday" adds next to nothing to the
case for "on", and takes next to nothing from "rely on volunteers".
"""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from math import exp, log, sqrt
from pathlib import Path
from typing import NamedTuple

from counters.methods.default.uses import Marked, Uses, count_marked
from counters.model.cue import Lemma
from counters.model.profile import LanguageProfile

_NEUTRAL_WEIGHTS_PATH = Path(__file__).with_name("neutral_weights.json")
MARK = "mark "
"""Starts the name of a mark's weight."""
MARKS_POWER = 2.0
LEAST_HITS = 3
LEAST_SHARE = 0.004
"""The least effect size: no amount of text establishes anything rarer."""

# More cues than this are no further argument, so that a score cannot grow with the corpus.
_ENOUGH_HITS = 20
_ENOUGH_VARIETY = 10
# Two uses in three are not yet a share of two thirds.
_PRIOR_USES = 25
# A small share of cues, hardly any of which leaves no doubt, is what parsing errors look like.
_SMALL_SHARE = 0.1
_LEAST_SURE = 0.25


class Brief(NamedTuple):
    """What speaks for and against one preposition or frame of one lemma."""

    hits: int
    features: dict[str, float]
    marked: Marked


class Scorer:
    """Weights by name. Whatever has none counts for nothing."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self.worth = lru_cache(maxsize=1 << 12)(self._worth)

    def score(self, brief: Brief) -> float:
        weight = self.weights.get
        score = MARKS_POWER * log(self.mean_worth(brief.marked))
        for name, value in brief.features.items():
            score += weight(name, 0.0) * value
        return score

    def mean_worth(self, marked: Marked) -> float:
        worth, uses = 0.0, 0
        for marks, count in marked:
            worth += count * self.worth(marks)
            uses += count
        return worth / uses if uses else 1.0

    def _worth(self, marks: str) -> float:
        """Return how many plain uses one use with these marks is worth."""
        return exp(sum(self.weights.get(MARK + mark, 0.0) for mark in marks.split()))


class Scorers(NamedTuple):
    """The weights of one language."""

    prepositions: Scorer
    frames: Scorer


@cache
def scorers_for(profile: LanguageProfile) -> Scorers:
    """Load a language's fitted weights, or the neutral ones if it has none."""
    weights = profile.weights or json.loads(_NEUTRAL_WEIGHTS_PATH.read_bytes())
    return Scorers(*(Scorer(weights[part]) for part in Scorers._fields))


def preposition_brief(
    lemma: Lemma, slot: str, seen_as: list[str], uses: Uses, profile: LanguageProfile
) -> Brief:
    """Gather the evidence on a preposition, which may have been seen with and without a case."""
    hits = 0
    marked: Marked = []
    for name in seen_as:
        hits += uses.prepositions[name]
        marked += uses.evidence.get(name, ())
    features = {lemma.pos: 1.0, slot: 1.0, f"{lemma.pos} {slot}": 1.0, **_frequency(hits, uses)}
    if hits >= LEAST_HITS:
        features |= {
            "echo": lemma.text.lower().startswith(
                tuple(profile.prefixes_by_preposition.get(slot, ()))
            ),
            # Some words attract phrases of every sort, and each of those says less.
            "crowding": log(sum(uses.prepositions.values()) / uses.total),
            # An argument keeps its place in any company; a set phrase comes in one shape.
            "variety": log(min((len(marked) or 1) * sqrt(uses.credit), _ENOUGH_VARIETY)),
            "share in one frame": _share_in_one_frame(seen_as, uses) - features["share"],
        }
    return Brief(hits, features, marked)


def frame_brief(pos: str, frame: str, hits: int, uses: Uses, profile: LanguageProfile) -> Brief:
    """Gather the evidence on a frame without prepositions. Its rarest slot has the marks."""
    name = f"{pos} {frame}"
    features = {pos: 1.0, name: 1.0, **_frequency(hits, uses)}
    features[f"share of {name}"] = features["share"]
    for other in profile.cooccurring_frames.get(frame, ()):
        features[f"{frame} beside {other}"] = 2 * sqrt(uses.cores.get(other, 0) / uses.total)
    features[f"alone {name}"] = log((_alone(frame, uses) + 0.5) / (uses.cores[frame] + 0.5))
    slot = min(reversed(frame.split()), key=uses.of_slot)
    marked = [(_of_slot(slot, marks), count) for marks, count in uses.evidence.get(slot, ())]
    if hits < _SMALL_SHARE * uses.total:
        sure = count_marked(uses.evidence.get(slot, []), "sure", "passive")
        features[f"unsure {name}"] = sure < _LEAST_SURE * uses.of_slot(slot)
    unmarked = uses.of_slot(slot) - sum(count for _, count in marked)
    return Brief(hits, features, [*marked, ("", max(unmarked, 0))])


def _frequency(hits: int, uses: Uses) -> dict[str, float]:
    return {
        "share": log(hits / (uses.total + _PRIOR_USES / uses.credit)),
        "hits": log(min(hits * uses.credit, _ENOUGH_HITS)),
    }


def _alone(core: str, uses: Uses) -> float:
    """Count the uses with no phrase that could be an argument. Times are estimated."""
    alone: float = uses.frames.get(core, 0)
    for slot, cores in uses.beside.items():
        if core in cores:
            times = count_marked(uses.evidence.get(slot, []), "time")
            alone += cores[core] * times / uses.prepositions[slot]
    return min(alone, uses.cores[core])


def _share_in_one_frame(seen_as: list[str], uses: Uses) -> float:
    """A word may govern a preposition in one reading only: "rechnen mit" without an object."""
    hits: dict[str, int] = {}
    for name in seen_as:
        for core, count in uses.beside[name].items():
            hits[core] = hits.get(core, 0) + count
    prior = _PRIOR_USES / uses.credit
    return log(max(count / (uses.cores[core] + prior) for core, count in hits.items()))


@lru_cache(maxsize=1 << 12)
def _of_slot(slot: str, marks: str) -> str:
    return " ".join(f"{slot}|{mark}" for mark in marks.split())
