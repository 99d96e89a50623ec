"""Normalize the words, frames and methods that a user gives to any interface."""

from collections.abc import Iterable
from unicodedata import normalize

from counters.jobs.backlog import get_stats
from counters.jobs.status import summarize_stats
from counters.lexicon.reader import Lexicon
from counters.model.control_characters import replace_controls
from counters.model.entry_filter import EntryFilter
from counters.store.connection import Store
from framelex import Frame
from stream.lang.registry import load_profiles


def normalize_word(text: str) -> str:
    r"""Return `text` in NFC, with single spaces and without control characters.

    >>> normalize_word(" sich\tku\u0308mmern ")
    'sich kümmern'
    """
    return normalize("NFC", replace_controls(" ".join(text.split())))


def parse_frames(texts: Iterable[str]) -> tuple[Frame, ...]:
    """Parse typed frames, ignoring blank ones."""
    return tuple(map(Frame.parse_input, filter(None, map(normalize_word, texts))))


def create_filter(
    methods: Iterable[str],
    langs: Iterable[str] = (),
    lemmas: Iterable[str] = (),
    word_classes: Iterable[str] = (),
    frames: Iterable[str] = (),
    kinds: Iterable[str] = (),
) -> EntryFilter:
    """Return a hashable filter. An empty collection matches every value."""
    words = frozenset(filter(None, map(normalize_word, lemmas)))
    unique_methods, parsed = tuple(dict.fromkeys(methods)), parse_frames(frames)
    return EntryFilter(unique_methods, (*langs,), words, (*word_classes,), parsed, (*kinds,))


def resolve_method(store: Store, method: str = "") -> str:
    """Return `method`, or else the first method that has counted text, or else `default`."""
    return method or str(summarize_stats(get_stats(store))["method"])


def open_lexicon(store: Store, method: str) -> Lexicon:
    return Lexicon(store, resolve_method(store, method), load_profiles())
