"""The values of a candidate's `reason`. They are part of the exported format."""

from counters.methods.default.prepositions import Preposition
from counters.methods.default.scoring import MARK_PREFIX, Scorer
from counters.methods.default.usage import (
    MIN_CUE_COUNT,
    MIN_RELATIVE_FREQUENCY,
    LemmaUsage,
    count_marked,
)
from framelex import Slot

LOW_COUNT = "seen too seldom so far"
LOW_FREQUENCY = f"under {MIN_RELATIVE_FREQUENCY:.1%} of the word's uses"
NOT_SIGNIFICANT = "not yet more frequent than parsing errors could make it"
LOW_SCALED_COUNT = "too small a share to be trusted in so much text"
ATYPICAL_FRAME = "its preposition mostly stands in another frame"
LOW_SCORE = "too small a share for a frame that is so easily misread"

_EXPLANATIONS_BY_MARK = {
    "time": "it mostly gives a time",
    "place": "it mostly gives a place",
    "manner": "it mostly gives a manner",
    "name": "it mostly stands before a name",
    "fronted": "it mostly opens the sentence",
    "comma": "it is mostly set off by a comma",
}


def explain_removal(preposition: Preposition, usage: LemmaUsage, scorer: Scorer) -> str:
    """Return why `preposition` was removed from an observed frame."""
    word, count = Slot.parse(preposition.slot).preposition, preposition.vector.cue_count
    if preposition.is_governed:
        return f"'{word}' is governed, but seldom together with the other preposition"
    if count < MIN_CUE_COUNT:
        return f"'{word}' was {LOW_COUNT} to tell an argument from an adjunct"
    if count < MIN_RELATIVE_FREQUENCY * usage.total:
        return f"'{word}' stands in {LOW_FREQUENCY}"
    if not usage.is_frequent(count):
        return f"'{word}' has {LOW_SCALED_COUNT}"
    if preposition.score > 0:
        return f"'{word}' is mostly seen with its other case"
    for mark, explanation in _EXPLANATIONS_BY_MARK.items():
        marked_count = count_marked(preposition.vector.mark_counts, mark)
        if 2 * marked_count > count and scorer.weights.get(MARK_PREFIX + mark, 0) < 0:
            return f"'{word}' is an adjunct: {explanation}"
    return f"'{word}' is an adjunct: too loosely tied to this word"
