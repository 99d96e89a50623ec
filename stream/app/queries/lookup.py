"""Look up the entries of a word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache, cached

from counters.lexicon.changes import get_latest_cursor
from counters.lexicon.entries import KeyedResult
from counters.lexicon.reader import Lexicon
from counters.model.cue import WORD_CLASSES, Lemma
from counters.model.cursors import parse_cursor
from counters.store.connection import Store
from framelex import Entry, Example, Frame, FramelexError
from stream.app.queries.arguments import normalize_word, open_lexicon, parse_frames

MAX_EXAMPLES = 100
_MIN_CACHED_TOTAL = 5000
"""The number of uses from which a lemma's fillers and examples are slow enough to cache."""


class LemmaNotFoundError(FramelexError):
    """The word is unknown, or has no established frame."""


class LookupRequest(NamedTuple):
    word: str
    """A lemma, or an inflected form of one."""
    method: str
    langs: Sequence[str] = ()
    word_classes: Sequence[str] = ()
    include_candidates: bool = False


class FramePair(NamedTuple):
    frame: Frame
    a: Entry | None
    b: Entry | None


class LemmaComparison(NamedTuple):
    a: Lemma
    b: Lemma
    frames: list[FramePair]


def lookup_word(
    store: Store,
    request: LookupRequest,
    max_examples: int,
    *,
    max_lemmas: int | None = None,
    include_history: bool = False,
) -> list[Entry]:
    """Return the detailed entries of the lemmas that match a word, the best match first."""
    lexicon = open_lexicon(store, request.method)
    return [
        entry
        for results in _find_lemmas(lexicon, request)[:max_lemmas]
        for result in results
        for entry in _load_entries(lexicon, result, max_examples, include_history)
    ]


def list_examples(store: Store, request: LookupRequest, frame: str) -> list[tuple[Entry, Example]]:
    """Return the best match's examples: of all established frames, or of `frame` alone."""
    frames = parse_frames([frame])
    request = request._replace(include_candidates=bool(frames))
    entries = lookup_word(store, request, MAX_EXAMPLES, max_lemmas=1)
    selected = (entry for entry in entries if not frames or entry.frame in frames)
    return [(entry, example) for entry in selected for example in entry.examples or ()]


def compare_lemmas(store: Store, a: LookupRequest, b: LookupRequest) -> LemmaComparison:
    """Pair the frames that are established for either lemma, in a shared word class if any."""
    lexicon = open_lexicon(store, a.method)
    pair = max(product(*(_find_lemmas(lexicon, each)[0] for each in (a, b))), key=_rank_pair)
    left, right = ({e.frame: e for e in _load_entries(lexicon, result, 1)} for result in pair)
    established = [entry for entry in (*left.values(), *right.values()) if not entry.reason]
    frames = dict.fromkeys(entry.frame for entry in sorted(established, key=lambda e: -e.share))
    pairs = [FramePair(frame, left.get(frame), right.get(frame)) for frame in frames]
    return LemmaComparison(pair[0][0].lemma, pair[1][0].lemma, pairs)


def _rank_pair(pair: Sequence[KeyedResult]) -> tuple[bool, float]:
    min_total = min(result.frame_results[0].total for _, result in pair)
    return pair[0][0].lemma.pos == pair[1][0].lemma.pos, min_total


def _find_lemmas(lexicon: Lexicon, request: LookupRequest) -> list[list[KeyedResult]]:
    """Return the results of each matching lemma that has entries, one for each word class."""
    word, word_classes = normalize_word(request.word), request.word_classes or WORD_CLASSES
    keys = lexicon.find_lemmas(word, request.langs)
    results = lexicon.read_results(key.lemma for key in keys if key.lemma.pos in word_classes)
    # The exact spelling ranks first, and then the lemmas with an established frame.
    results.sort(key=lambda pair: (pair[0].lemma.text != word, not pair[1].frame_results))
    groups: dict[tuple[str, str], dict[str, KeyedResult]] = defaultdict(dict)
    for key, result in lexicon.add_candidates(results) if request.include_candidates else results:
        if result.frame_results:
            groups[key.lemma.lang, key.lemma.text][key.lemma.pos] = key, result
    if groups:
        return [[group[pos] for pos in WORD_CLASSES if pos in group] for group in groups.values()]
    if results and not request.include_candidates:
        raise LemmaNotFoundError(
            f"No frame of {word!r} is established yet. With candidates=true you see its candidates."
        )
    raise LemmaNotFoundError(f"The lexicon has nothing for {word!r}. `framelex feed` adds text.")


def _load_entries(
    lexicon: Lexicon, result: KeyedResult, max_examples: int, include_history: bool = False
) -> list[Entry]:
    is_large = result[1].frame_results[0].total >= _MIN_CACHED_TOTAL
    entries = (_read_cached_details if is_large else _read_details)(lexicon, result, max_examples)
    if not include_history:
        return entries
    from counters.lexicon.trends import get_history  # Imports SciPy, which `show` avoids.

    histories = get_history(lexicon, result)
    return [e if e.reason else replace(e, history=histories[e.frame]) for e in entries]


def _read_details(lexicon: Lexicon, result: KeyedResult, max_examples: int) -> list[Entry]:
    return list(lexicon.iter_detailed_entries([result], max_examples=max_examples))


def _build_cache_key(lexicon: Lexicon, result: KeyedResult, max_examples: int) -> object:
    epoch, _ = parse_cursor(get_latest_cursor(lexicon.store))
    return epoch, repr(result), max_examples


_read_cached_details = cached(TTLCache(64, ttl=60), _build_cache_key, Lock())(_read_details)
