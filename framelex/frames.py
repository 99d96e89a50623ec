"""Slots and frames. No other module parses their notation."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import lru_cache

_INTRANSITIVE = "intrans"
_SLOT_ORDER = ("refl", "np:dat", "np", "np:acc", "np:gen", "ap", "pp")
_CLAUSE_ORDER = ("that", "quote", "wh", "inf", "bare", "ing")
_RANKS = {name: rank for rank, name in enumerate(_SLOT_ORDER + _CLAUSE_ORDER)}
_TYPED_CASES = {"acc": "acc", "akk": "acc", "dat": "dat", "gen": "gen"}
_CACHE_SIZE = 2**16


@dataclass(frozen=True, slots=True)
class Slot:
    """One complement.

    >>> Slot.parse("pp:auf:acc"), str(Slot("np", case="dat"))
    (Slot(category='pp', preposition='auf', case='acc'), 'np:dat')
    """

    category: str
    """`np`, `pp`, `refl`, `ap`, or a kind of clause."""
    preposition: str = ""
    case: str = ""

    @staticmethod
    @lru_cache(_CACHE_SIZE)
    def parse(notation: str) -> Slot:
        category, _, remainder = notation.partition(":")
        if category != "pp":
            return Slot(category, case=remainder)
        return Slot(category, *remainder.split(":", 1))

    def __str__(self) -> str:
        return ":".join(filter(None, (self.category, self.preposition, self.case)))

    def with_case(self, case: str) -> Slot:
        return Slot(self.category, self.preposition, case)


@dataclass(frozen=True, slots=True)
class Frame:
    """The complements of a word. `str` gives the notation, and iteration the slots.

    >>> frame = Frame.parse("refl pp:auf:acc")
    >>> str(frame.remove_slots({Slot("refl")})), str(Frame(()))
    ('pp:auf:acc', 'intrans')
    """

    slots: tuple[Slot, ...] = field(compare=False)
    _notation: str = field(init=False, repr=False)
    """Stored, because formatting and hashing the slots would slow down publishing."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "_notation", " ".join(map(str, self.slots)) or _INTRANSITIVE)

    @staticmethod
    @lru_cache(_CACHE_SIZE)
    def parse(notation: str) -> Frame:
        """Parse the canonical notation."""
        return Frame(() if notation == _INTRANSITIVE else tuple(map(Slot.parse, notation.split())))

    @staticmethod
    def parse_input(text: str) -> Frame:
        """Parse a frame or a slot from user input, in the notation or in dictionary style.

        >>> [str(Frame.parse_input(text)) for text in ("PP:of NP", "auf + Akk", "refl mit+Dat")]
        ['np pp:of', 'pp:auf:acc', 'refl pp:mit:dat']
        """
        slots: list[Slot] = []
        # In a URL that was typed by hand, plus signs have become spaces already.
        for word in text.lower().replace("+", " ").split():
            if word in _TYPED_CASES and slots:
                previous = slots.pop()
                slots.append(Slot("pp", previous.preposition or str(previous), _TYPED_CASES[word]))
            elif word != _INTRANSITIVE:
                slot = Slot.parse(word)
                slots.append(slot.with_case(_TYPED_CASES.get(slot.case, slot.case)))
        return Frame.from_slots(slots)

    @staticmethod
    def from_slots(slots: Iterable[Slot]) -> Frame:
        """Return the frame that has `slots`, in the order of the notation."""
        return Frame.parse(format_frame(map(str, slots)))

    def __str__(self) -> str:
        return self._notation

    def __iter__(self) -> Iterator[Slot]:
        return iter(self.slots)

    def remove_slots(self, removed_slots: Set[Slot]) -> Frame:
        return Frame(tuple(slot for slot in self.slots if slot not in removed_slots))


def format_frame(slot_notations: Iterable[str]) -> str:
    """Join slots into a frame's notation without creating values, for hot loops.

    >>> format_frame(["inf", "pp:to", "pp:at", "np"]), format_frame([])
    ('np pp:at pp:to inf', 'intrans')
    """
    ordered = sorted(slot_notations, key=lambda slot: (_RANKS.get(slot, _RANKS["pp"]), slot))
    return " ".join(ordered) or _INTRANSITIVE
