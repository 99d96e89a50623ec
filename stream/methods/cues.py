"""Cue helpers that the published methods share."""

from functools import cache, lru_cache

from counters.methods.published import USES_COUNTER
from counters.model.cue import Cue
from framelex.frames import Frame, Slot


@lru_cache(maxsize=1 << 16)
def create_use_cue(lemma: str, pos: str) -> Cue:
    """Return a cue without a frame, which only increments the lemma's total."""
    return Cue(lemma, pos, USES_COUNTER)


@cache
def fill_preposition(template: str, preposition: str) -> str:
    """Put `preposition` into the open `pp` slot of `template`, or drop the slot if it is empty."""
    slots = Frame.parse(template).remove_slots({Slot("pp")})
    return str(Frame.from_slots([*slots, Slot("pp", preposition)] if preposition else slots))
