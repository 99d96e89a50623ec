"""A lemma's counters, grouped into observed frames and the evidence for each slot."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from counters.methods.classifier import Counts
from counters.model.cue import EVIDENCE_SEPARATOR, Lemma
from counters.model.profile import LanguageProfile
from framelex.frames import Frame, Slot

type MarkCounts = list[tuple[str, int]]
"""Each combination of a slot's marks, joined by spaces, with its count."""

MIN_CUE_COUNT = 3
MIN_RELATIVE_FREQUENCY = 0.004
"""The minimum effect size: no amount of text establishes anything rarer."""
# This many uses of a lemma are never scaled down, however large the corpus is.
_UNSCALED_USE_COUNT = 60


class FrameParts(NamedTuple):
    core: str
    """The frame without its prepositions."""
    prepositions: tuple[str, ...]


@dataclass(slots=True)
class LemmaUsage:
    """The counts of one lemma. Keys are inserted in an order independent of the input's."""

    lemma: Lemma
    profile: LanguageProfile
    total: int = 0
    frames: dict[str, int] = field(default_factory=dict)
    prepositions: dict[str, int] = field(default_factory=dict)
    cores: dict[str, int] = field(default_factory=dict)
    cores_by_preposition: dict[str, dict[str, int]] = field(default_factory=dict)
    evidence: dict[str, MarkCounts] = field(default_factory=dict)
    corpus_scale: float = 1.0
    """Scales counts to the reference corpus size, so that more text does not lower a threshold."""

    def count_slot(self, slot: str) -> int:
        """Count the uses that have `slot`, which is not a preposition."""
        return sum(count for core, count in self.cores.items() if slot in list_core_slots(core))

    def count_marked(self, slot: str, *marks: str) -> int:
        """Count the uses of `slot` that have any of `marks`."""
        return sum(n for names, n in self.evidence.get(slot, ()) if _has_any_mark(names, marks))

    def is_frequent(self, count: int) -> bool:
        """Return whether `count` cues are enough to be scored at all."""
        minimum = MIN_RELATIVE_FREQUENCY * self.total
        return count * self.corpus_scale >= MIN_CUE_COUNT and count >= minimum


@lru_cache(maxsize=1 << 14)
def split_frame(notation: str) -> FrameParts:
    """Separate the prepositions from the other slots.

    >>> split_frame("np pp:at pp:to inf")
    FrameParts(core='np inf', prepositions=('pp:at', 'pp:to'))
    """
    frame = Frame.parse(notation)
    core = Frame.from_slots(slot for slot in frame if not slot.preposition)
    return FrameParts(str(core), tuple(str(slot) for slot in frame if slot.preposition))


@lru_cache(maxsize=1 << 14)
def join_frame(core: str, prepositions: tuple[str, ...]) -> str:
    """Invert `split_frame`, dropping duplicate prepositions."""
    return str(Frame.from_slots([*Frame.parse(core), *map(Slot.parse, set(prepositions))]))


@lru_cache(maxsize=1 << 10)
def list_core_slots(core: str) -> tuple[str, ...]:
    """Return the names under which `core` has evidence. `intrans` is its own name."""
    return tuple(map(str, Frame.parse(core))) or (core,)


@lru_cache(maxsize=1 << 12)
def _has_any_mark(combination: str, marks: tuple[str, ...]) -> bool:
    return any(mark in marks for mark in combination.split())


def parse_counts(
    lemma: Lemma, counts: Counts, profile: LanguageProfile, growth: float
) -> LemmaUsage:
    """Group a lemma's counters. `growth` is the corpus size in reference sizes, at least 1."""
    usage = LemmaUsage(lemma, profile)
    for name, count in sorted(counts.items()):
        if count <= 0:
            continue
        if EVIDENCE_SEPARATOR in name:
            slot, _, marks = name.partition(EVIDENCE_SEPARATOR)
            usage.evidence.setdefault(slot, []).append((marks, count))
            continue
        usage.frames[name] = count
        core, prepositions = split_frame(name)
        usage.cores[core] = usage.cores.get(core, 0) + count
        for slot in prepositions:
            usage.prepositions[slot] = usage.prepositions.get(slot, 0) + count
            cores = usage.cores_by_preposition.setdefault(slot, {})
            cores[core] = cores.get(core, 0) + count
    usage.total = sum(usage.frames.values())
    usage.corpus_scale = max(1 / growth, min(_UNSCALED_USE_COUNT / (usage.total or 1), 1.0))
    return usage
