"""Selection of entries and changes."""

from collections.abc import Collection
from dataclasses import dataclass

from counters.model.cue import Lemma
from counters.model.methods import DEFAULT_METHOD
from framelex import Entry, Frame

CHANGE_KINDS = ("added", "changed", "removed")


@dataclass(frozen=True, slots=True)
class EntryFilter:
    """An empty collection matches every value."""

    methods: Collection[str] = (DEFAULT_METHOD,)
    langs: Collection[str] = ()
    lemmas: Collection[str] = ()
    word_classes: Collection[str] = ()
    frames: Collection[Frame] = ()
    """A frame of one slot also matches every frame that contains this slot."""
    kinds: Collection[str] = ()

    def matches(self, entry: Entry, kind: str = "") -> bool:
        return (
            (not self.methods or entry.method in self.methods)
            and (not self.kinds or not kind or kind in self.kinds)
            and self.matches_lemma(Lemma(entry.lang, entry.pos, entry.lemma))
            and self.matches_frame(entry.frame)
        )

    def matches_lemma(self, lemma: Lemma) -> bool:
        return (
            (not self.langs or lemma.lang in self.langs)
            and (not self.lemmas or lemma.text in self.lemmas)
            and (not self.word_classes or lemma.pos in self.word_classes)
        )

    def matches_frame(self, frame: Frame) -> bool:
        return not self.frames or any(
            other.slots[0] in frame.slots if len(other.slots) == 1 else other == frame
            for other in self.frames
        )
