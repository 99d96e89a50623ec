"""The language-specific data that `counters` needs. Each language supplies its own."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from framelex import Frame, Slot

_DEFAULT_SLOT_LABELS = {
    "np": "sb/sth",
    "ap": "+ adj/noun",
    "that": "that …",
    "quote": "“…”",
    "wh": "whether/what …",
    "inf": "to do sth",
    "bare": "do sth",
    "ing": "doing sth",
}


@dataclass(frozen=True, slots=True, eq=False)
class LanguageProfile:
    """Slots and frames are in their notation. Every field has a language-neutral default."""

    cases: Mapping[str, str] = field(default_factory=dict)
    """The grammatical cases, each with its display label."""

    # Display patterns
    slot_labels: Mapping[str, str] = field(default_factory=_DEFAULT_SLOT_LABELS.copy)
    leading_slots: Collection[str] = ()
    """Slots that are written before the headword."""
    thing_label: str = "sth"
    """Follows a preposition without a case, and labels `direct_object` after an indirect one."""
    direct_object: str = "np"
    indirect_objects: Mapping[str, str] = field(default_factory=lambda: {"np": "sb"})
    """The label of each slot that can precede `direct_object`, in that position."""

    # The default classifier
    weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Feature weights for `prepositions` and for `frames`. If empty, the neutral weights."""
    default_cases: Mapping[str, str] = field(default_factory=dict)
    """The case that a preposition with two cases usually has when it is governed."""
    prefixes_by_preposition: Mapping[str, Collection[str]] = field(default_factory=dict)
    cooccurring_frames: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For a frame, the frames whose relative frequency is a feature of it."""

    # Reading a gold table
    names: Collection[str] = ()
    """The names and abbreviations of the language, in lower case."""
    table_terms: Mapping[str, str] = field(default_factory=dict)
    """Column names, word classes and cases in this language, each with its standard term."""
    distinctive_slots: Collection[str] = ()
    distinctive_letters: str = ""
    capitalizes_nouns: bool = False

    # Scoring against a gold table
    core_frames: Collection[str] = ()
    """Frames that any dictionary of verbs lists. Others are scored only if it requires them."""
    trivial_frames: Collection[str] = ()
    """Frames that nearly every verb has. If there are any, the rest also form a `hard` board."""
    unlisted_prepositions: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By word class, the genitive, agent and comparison markers that most dictionaries omit."""
    preposition_variants: Mapping[str, str] = field(default_factory=dict)
    case_scored_prepositions: Collection[str] = ()

    def format_pattern(self, headword: str, frame: Frame) -> str:
        """Return `frame` as a dictionary prints it.

        >>> LanguageProfile().format_pattern("accuse", Frame.parse("np pp:of"))
        'accuse sb/sth of sth'
        """
        return headword.join(_format_context(self, frame))


type Profiles = Mapping[str, LanguageProfile]
NEUTRAL_PROFILE = LanguageProfile()


@lru_cache(maxsize=1 << 12)
def _format_context(profile: LanguageProfile, frame: Frame) -> tuple[str, str]:
    """Return the text before and after the headword."""
    slots = [str(slot) for slot in frame]
    labels = [profile.slot_labels.get(str(s)) or _format_preposition(profile, s) for s in frame]
    if profile.direct_object in slots[1:] and slots[0] in profile.indirect_objects:
        labels[0] = profile.indirect_objects[slots[0]]
        labels[slots.index(profile.direct_object, 1)] = profile.thing_label
    before = after = ""
    for slot, label in zip(slots, labels, strict=True):
        if slot in profile.leading_slots:
            before += f"{label} "
        else:
            after += label if label[0] in ",:" else f" {label}"
    return before, after


def _format_preposition(profile: LanguageProfile, slot: Slot) -> str:
    word = slot.preposition or slot.category
    if slot.case and profile.cases:
        return f"{word} + {profile.cases.get(slot.case, slot.case)}"
    return f"{Slot(word, case=slot.case)} {profile.thing_label}"
