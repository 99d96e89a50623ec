"""A headed phrase structure grammar over English chunks.

Phrases are in upper case and chunks in lower case. A star marks the head daughter. The numbers
are guessed initial weights for training, equal for all words.
"""

from collections.abc import Iterator
from typing import NamedTuple

from stream.lang.en.words import PREPOSITIONS

ROOT, START, END = "ROOT", "start", "end"


class Rule(NamedTuple):
    """One expansion of a phrase."""

    parent: str
    daughters: tuple[str, ...]
    head: int
    weight: float
    family: str
    """Rules of a family form one distribution. All verb forms in one voice share a family."""
    name: str
    frame: str = ""
    """The frame of the head word. A `pp` slot receives the chosen preposition."""


# Complements, with their frame and initial weight.
_Complements = list[tuple[str, str, float]]
_ACTIVE: _Complements = [
    ("", "intrans", 15), ("NP", "np", 30), ("PP", "pp", 10), ("NP PP", "np pp", 6),
    ("THAT", "that", 5), ("S", "that", 4), ("WH", "wh", 2), ("INF", "inf", 5), ("ING", "ing", 1),
    ("BARE", "bare", 0.3), ("AP", "ap", 4), ("NP NP", "np np", 0.5), ("NP AP", "np ap", 0.5),
    ("NP THAT", "np that", 0.4), ("NP S", "np that", 0.1), ("NP WH", "np wh", 0.2),
    ("NP INF", "np inf", 1.5), ("NP BARE", "np bare", 0.7), ("NP ING", "np ing", 0.2),
    ("speech", "quote", 3), ("NP speech", "np quote", 0.2),
]  # fmt: skip
_PASSIVE: _Complements = [
    ("", "np", 40), ("PP", "np pp", 30), ("NP", "np np", 2), ("AP", "np ap", 1),
    ("THAT", "np that", 1), ("S", "np that", 0.5), ("WH", "np wh", 0.3), ("INF", "np inf", 5),
    ("ING", "np ing", 0.5),
]  # fmt: skip
_NOUN: _Complements = [
    ("", "intrans", 70), ("PP", "pp", 18), ("THAT", "that", 0.7), ("INF", "inf", 1.5),
    ("RELATIVE", "intrans", 3), ("PARTICIPLE", "intrans", 2), ("ING", "intrans", 1),
    ("conjunction NP", "intrans", 3),
]  # fmt: skip
_ADJECTIVE: _Complements = [
    ("", "intrans", 55), ("PP", "pp", 25), ("THAT", "that", 4), ("S", "that", 1),
    ("INF", "inf", 10), ("WH", "wh", 1),
]  # fmt: skip
# Each phrase that takes complements, its head chunk, and its family.
_PROJECTIONS = [
    ("FINITE", "finite", "active", _ACTIVE),
    ("FINITE", "finite passive", "passive", _PASSIVE),
    ("INF", "infinitive", "active", _ACTIVE),
    ("INF", "infinitive passive", "passive", _PASSIVE),
    ("ING", "gerund", "active", _ACTIVE),
    ("ING", "gerund passive", "passive", _PASSIVE),
    ("BARE", "bare", "active", _ACTIVE),
    ("PARTICIPLE", "participle", "passive", _PASSIVE),
    ("NP", "noun", "noun", _NOUN),
    ("AP", "adjective", "adjective", _ADJECTIVE),
]
# A "that" or question word without a sister starts a clause that the grammar cannot parse.
_OTHER_PHRASES: dict[str, dict[str, float]] = {
    "S": {"NP *FINITE": 96, "time *S": 1, "PP *S": 0.5},
    "PP": {"*preposition NP": 88, "*preposition time": 3, "*preposition ING": 7,
           "*preposition WH": 2},
    "THAT": {"*that S": 85, "*that": 5, "time *THAT": 3, "PP *THAT": 1},
    "WH": {"*wh S": 50, "*wh FINITE": 20, "*wh INF": 10, "*wh": 10},
    "RELATIVE": {"*relative FINITE": 80, "*relative S": 20},
}  # fmt: skip
# The categories that the finite-state layer concatenates. With every chunk, all text parses.
_TOP_LEVEL_CATEGORIES = [
    "S", "FINITE", "INF", "ING", "BARE", "PARTICIPLE", "NP", "AP", "PP", "THAT", "WH", "RELATIVE",
    "time", "preposition", "relative", "subordinator", "conjunction", "particle", "comma", "stop",
    "speech",
]  # fmt: skip

OTHER = "*"
_PRONOUNS = ("i", "me", "you", "he", "him", "she", "her", "it", "we", "us", "they", "them", "there")
# The words that a head may choose among. All others of a chunk's kind count as one, which keeps
# the model's size independent of the number of pairs of words in the text.
CHOICES = {
    "noun": (OTHER, "NNP", "CD", *_PRONOUNS),
    "preposition": (OTHER, *sorted(set(PREPOSITIONS.values()))),
    "wh": (OTHER, "how", "what", "whether", "why"),
}


def iter_rules() -> Iterator[Rule]:
    for parent, chunk, family, complements in _PROJECTIONS:
        for sisters, frame, weight in complements:
            yield Rule(parent, (chunk, *sisters.split()), 0, weight, family, sisters, frame)
    for parent, expansions in _OTHER_PHRASES.items():
        for expansion, weight in expansions.items():
            head = expansion[: expansion.index("*")].count(" ")
            daughters = tuple(expansion.replace("*", "").split())
            yield Rule(parent, daughters, head, weight, parent, expansion)
    yield from _iter_finite_state_rules()


def _iter_finite_state_rules() -> Iterator[Rule]:
    """Yield a bigram model of phrases as rules: `..NP` is any sequence that ends in NP."""
    for last in _TOP_LEVEL_CATEGORIES:
        sequence = f"..{last}"
        yield Rule(ROOT, (sequence, END), 0, 1, ROOT, last)
        yield Rule(sequence, (START, last), 0, 1, sequence, START)
        for previous in _TOP_LEVEL_CATEGORIES:
            yield Rule(sequence, (f"..{previous}", last), 0, 1, sequence, previous)
