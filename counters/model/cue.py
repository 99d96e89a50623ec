"""Cues: the observation of one word's frame in one sentence.

These are named tuples, not frozen dataclasses, because one is created for every third word
of text and tuples cost a third as much.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

INTRANSITIVE = "intrans"
WORD_CLASSES = ("verb", "noun", "adj")
# A counter whose name contains this separator is evidence; any other counter is a frame.
EVIDENCE_SEPARATOR = "|"

Span = tuple[int, int]
"""Start and end, in characters of the sentence."""


class Lemma(NamedTuple):
    lang: str
    pos: str
    text: str


class LemmaKey(NamedTuple):
    """A lemma of one method, as it is named in Redis: `default:en:verb:rely`."""

    method: str
    lemma: Lemma

    @classmethod
    def parse(cls, key: str) -> LemmaKey:
        method, lang, pos, text = key.split(":", 3)
        return cls(method, Lemma(lang, pos, text))

    def __str__(self) -> str:
        return ":".join((self.method, *self.lemma))


class Cue(NamedTuple):
    """One use of a lemma. The frame contains every attached preposition."""

    lemma: str
    pos: str
    frame: str
    form: str = ""
    """The inflected form."""
    spans: tuple[Span, ...] = ()
    """The spans to highlight in an example: the lemma's first, then one for each slot."""
    fillers: tuple[tuple[str, str], ...] = ()
    """Slots with the words that fill them: `("pp:on", "volunteer")`."""
    evidence: tuple[str, ...] = ()
    """Further counters of the lemma to increment, such as `pp:on|adjacent pronoun`."""
    prepositions: tuple[tuple[str, int], ...] = ()
    """The index in `spans` of each preposition, so that an adjunct's span can be removed."""


class SentenceCues(NamedTuple):
    """The output of a cue extractor for one sentence."""

    cues: Sequence[Cue]
    corpus: Mapping[str, int] = MappingProxyType({})
    """Counts that belong to no single lemma, for methods that learn from the whole corpus."""
