"""Cue construction from a head and its slots, shared by all grammars."""

from functools import cache, lru_cache
from typing import NamedTuple

from counters.model.cue import EVIDENCE_SEPARATOR, INTRANSITIVE, Cue
from framelex.frames import Slot, format_frame
from stream.lang.tokens import Token

type Slots = list[ObservedSlot]

_format_frame = lru_cache(maxsize=4096)(format_frame)


class ObservedSlot(NamedTuple):
    """A possible complement, as observed in one sentence."""

    notation: str
    """`np`, `pp:on`, `pp:auf:acc` and so on. `intrans` adds no slot and only carries features."""
    marker: Token | None = None
    """The token to highlight: a preposition, a conjunction or the head of an object."""
    filler: str = ""
    """The word to count as the slot's filler, if any."""
    features: str | None = None
    """Space-separated features for the classifier. None adds no evidence counter."""


def has_slot(slots: Slots, notation: str) -> bool:
    return notation in [slot.notation for slot in slots]


@cache
def is_prepositional(notation: str) -> bool:
    return Slot.parse(notation).category == "pp"


@lru_cache(maxsize=1 << 14)
def create_plain_cue(lemma: str, pos: str, form: str) -> Cue:
    """Return the cue of a noun or adjective without complements, which only increments a total."""
    return Cue(lemma, pos, INTRANSITIVE, form)


def create_nominal_cue(head: Token, lemma: str, pos: str, slots: Slots) -> Cue:
    return create_cue(head, lemma, pos, slots) if slots else create_plain_cue(lemma, pos, head.text)


def create_cue(
    head: Token, lemma: str, pos: str, slots: Slots, particle: Token | None = None
) -> Cue:
    """Return the cue of `head` with `slots`.

    Only the first occurrence of a repeated preposition counts, so that its evidence counters sum
    to the count of the frames that contain it.
    """
    spans = [head.span] if particle is None else [head.span, particle.span]
    notations, fillers, evidence = [], [], []
    prepositions: tuple[tuple[str, int], ...] = ()
    for notation, marker, filler, features in slots:
        if notation in notations and is_prepositional(notation):
            continue
        if notation != INTRANSITIVE:
            notations.append(notation)
        if marker is not None:
            if is_prepositional(notation):
                prepositions += ((notation, len(spans)),)
            spans.append((marker.start, marker.start + len(marker.text)))
        if filler:
            fillers.append((notation, filler))
        if features is not None:
            evidence.append(notation + EVIDENCE_SEPARATOR + features)
    frame = _format_frame(tuple(notations))
    details = tuple(spans), tuple(fillers), tuple(evidence), prepositions
    return tuple.__new__(Cue, (lemma, pos, frame, head.text, *details))  # Half the cost of Cue().
