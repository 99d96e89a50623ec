"""Argument or adjunct: decided once for each lemma and preposition."""

from collections.abc import Iterator
from functools import lru_cache
from math import exp
from typing import NamedTuple

from counters.methods.default.scoring import (
    LEAST_HITS,
    LEAST_SHARE,
    MARKS_POWER,
    Brief,
    Scorer,
    preposition_brief,
)
from counters.methods.default.uses import Uses, count_marked
from counters.model.cue import Lemma
from counters.model.profile import LanguageProfile

_USUAL_LEAD = 1.0
_GUESSED = "guessed"
"""The mark of a cue whose case the text does not show."""
# Few words govern a preposition in both cases, so the weaker one needs this score.
_SECOND_CASE_SCORE = 2.0


class Preposition(NamedTuple):
    """One preposition of one lemma, with its case settled."""

    slot: str
    seen_as: list[str]
    brief: Brief
    score: float
    governed: bool


def prepositions_of(
    lemma: Lemma, uses: Uses, scorer: Scorer, profile: LanguageProfile, *, rare_ones: bool
) -> Iterator[Preposition]:
    """Weigh the prepositions that a lemma was seen with."""
    by_word: dict[str, list[str]] = {}
    for slot in uses.prepositions:
        by_word.setdefault(_without_case(slot), []).append(slot)
    for word, slots in by_word.items():
        if not rare_ones and not is_frequent(sum(map(uses.prepositions.__getitem__, slots)), uses):
            continue
        if word in profile.default_cases:
            yield from _two_cases(lemma, word, slots, uses, scorer, profile)
        else:
            for slot in slots:
                yield _weigh(lemma, slot, [slot], uses, scorer, profile)


def is_frequent(hits: int, uses: Uses) -> bool:
    """Say whether something is common enough to be weighed at all."""
    return hits * uses.credit >= LEAST_HITS and hits >= LEAST_SHARE * uses.total


@lru_cache(maxsize=1 << 10)
def _without_case(slot: str) -> str:
    return ":".join(slot.split(":")[:2])


def _two_cases(
    lemma: Lemma, word: str, slots: list[str], uses: Uses, scorer: Scorer, profile: LanguageProfile
) -> Iterator[Preposition]:
    """Give the cues that show no case, such as "daran", to the case that the others show."""
    usual = f"{word}:{profile.default_cases[word]}"
    best = max(
        sorted({*slots, usual} - {word}),
        key=lambda slot: _shown(slot, uses, scorer) + _USUAL_LEAD * (slot == usual),
    )
    rivals = [slot for slot in slots if slot not in (word, best) and not _guessed(slot, uses)]
    cases = {best: sorted(slot for slot in slots if slot not in rivals)}
    cases |= {slot: [slot] for slot in rivals}
    weighed = [
        _weigh(lemma, slot, seen, uses, scorer, profile) for slot, seen in cases.items() if seen
    ]
    first, *others = sorted(weighed, key=lambda case: (case.governed, case.score), reverse=True)
    yield first
    for other in others:
        yield other._replace(governed=other.governed and other.score > _SECOND_CASE_SCORE)


def _weigh(
    lemma: Lemma,
    slot: str,
    seen_as: list[str],
    uses: Uses,
    scorer: Scorer,
    profile: LanguageProfile,
) -> Preposition:
    brief = preposition_brief(lemma, slot, seen_as, uses, profile)
    score = scorer.score(brief)
    return Preposition(slot, seen_as, brief, score, score > 0 and is_frequent(brief.hits, uses))


def _shown(slot: str, uses: Uses, scorer: Scorer) -> float:
    """Return the worth of the uses that show this case; "am Montag" says nothing of "daran"."""
    marked = uses.evidence.get(slot) or [("", uses.prepositions.get(slot, 0))]
    worth = sum(count * scorer.worth(marks) for marks, count in marked if _GUESSED not in marks)
    return worth * exp(scorer.weights.get(slot, 0.0) / MARKS_POWER)


def _guessed(slot: str, uses: Uses) -> bool:
    """Say whether a case rests mostly on the grammar's guesses."""
    return 2 * count_marked(uses.evidence.get(slot, []), _GUESSED) > uses.prepositions[slot]
