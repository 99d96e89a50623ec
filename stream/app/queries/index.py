"""An in-memory index of the published lexicon, for the searches that Redis has no index for."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nlargest, nsmallest
from itertools import takewhile
from typing import Literal, NamedTuple
from unicodedata import combining, normalize

from counters.model.cue import Lemma, LemmaKey
from counters.model.entry_filter import EntryFilter
from framelex import Entry, Frame
from stream.app.queries.paging import Page, PageRequest

EntryOrder = Literal["count", "share", "lemma"]


class SearchMatch(NamedTuple):
    lang: str
    pos: str
    lemma: str
    match: str
    entries: list[Entry]


class FrameSummary(NamedTuple):
    lang: str
    pos: str
    frame: Frame
    lemmas: int
    count: float  # type: ignore[assignment]
    commonest: list[str]


class _FrameKey(NamedTuple):
    lang: str
    pos: str
    notation: str
    method: str


@lru_cache(maxsize=1 << 16)
def fold_word(word: str) -> str:
    """Remove case and accents, for searching and alphabetical order.

    >>> fold_word("Äußern")
    'aussern'
    """
    return "".join(c for c in normalize("NFD", word.casefold()) if not combining(c))


class LexiconIndex:
    """Holds established entries, without their details. Not thread-safe."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._by_lemma: dict[LemmaKey, dict[str, Entry]] = {}
        self._by_frame: dict[_FrameKey, dict[str, Entry]] = defaultdict(dict)
        self._sorted_lemmas: list[tuple[str, LemmaKey]] = []
        for entry in entries:
            self.apply_change("added", entry)

    def apply_change(self, kind: str, entry: Entry) -> None:
        key = LemmaKey(entry.method, Lemma(entry.lang, entry.pos, entry.lemma))
        notation = str(entry.frame)
        if key not in self._by_lemma:
            self._by_lemma[key] = {}
            insort(self._sorted_lemmas, (fold_word(entry.lemma), key))
        lemmas = self._by_frame[_FrameKey(entry.lang, entry.pos, notation, entry.method)]
        self._by_lemma[key][notation] = lemmas[entry.lemma] = entry
        if kind == "removed":
            del self._by_lemma[key][notation], lemmas[entry.lemma]

    def select_entries(self, entry_filter: EntryFilter) -> list[Entry]:
        return [entry for _, entries in self._group_by_frame(entry_filter) for entry in entries]

    def search_lemmas(
        self, word: str, keys: list[LemmaKey], entry_filter: EntryFilter, paging: PageRequest
    ) -> Page[SearchMatch]:
        """Rank `keys`, the lemmas of the whole `word`, before those that start with it."""
        prefix = fold_word(word)
        matches = {
            key: "lemma" if fold_word(key.lemma.text) == prefix else "form"
            for key in sorted(keys, key=lambda key: not self._by_lemma.get(key))
        }
        for key, _ in sorted(self._find_by_prefix(prefix), key=lambda pair: -pair[1]):
            if key.method in entry_filter.methods:
                matches.setdefault(key, "prefix")
        page = paging.select_page([key for key in matches if entry_filter.matches_lemma(key.lemma)])
        items = [SearchMatch(*k.lemma, matches[k], self._get_entries(k)) for k in page.items]
        return paging.create_page(items, page.total)

    def list_entries(
        self, entry_filter: EntryFilter, order: EntryOrder, paging: PageRequest, *, exact: bool
    ) -> Page[Entry]:
        """With `exact`, a frame of one slot does not match the frames that contain this slot."""
        rows = [
            # The lemma and the key break ties, so that consecutive pages do not overlap.
            (fold_word(e.lemma) if order == "lemma" else -getattr(e, order), e.lemma, key, e)
            for key, entries in self._group_by_frame(entry_filter)
            if not (exact and entry_filter.frames) or entries[0].frame in entry_filter.frames
            for e in entries
        ]
        entries = [row[-1] for row in nsmallest(paging.end, rows)[paging.offset :]]
        return paging.create_page(entries, len(rows))

    def list_frames(self, entry_filter: EntryFilter, paging: PageRequest) -> Page[FrameSummary]:
        groups = self._group_by_frame(entry_filter)
        page = paging.select_page(sorted(groups, key=lambda g: (-len(g[1]), g[0].method, g[0])))
        return paging.create_page([_summarize_frame(group) for _, group in page.items], page.total)

    def _get_entries(self, key: LemmaKey) -> list[Entry]:
        return sorted(self._by_lemma.get(key, {}).values(), key=lambda e: (-e.count, str(e.frame)))

    def _find_by_prefix(self, prefix: str) -> Iterator[tuple[LemmaKey, float]]:
        """Yield the lemmas that start with `prefix` and have entries, each with its total."""
        tail = self._sorted_lemmas[bisect_left(self._sorted_lemmas, (prefix,)) :]
        for _, key in takewhile(lambda pair: pair[0].startswith(prefix), tail):
            if entries := self._by_lemma[key]:
                yield key, next(iter(entries.values())).total

    def _group_by_frame(self, entry_filter: EntryFilter) -> Iterator[tuple[_FrameKey, list[Entry]]]:
        words = entry_filter.lemmas
        for key, group in self._by_frame.items():
            entries = [group[each] for each in words if each in group] if words else group.values()
            # Apart from the lemma, the entries of a group agree in every field of a filter.
            if entries and entry_filter.matches(next(iter(entries))):
                yield key, list(entries)


def _summarize_frame(entries: list[Entry]) -> FrameSummary:
    first, count = entries[0], sum(entry.count for entry in entries)
    top_lemmas = [entry.lemma for entry in nlargest(5, entries, key=lambda entry: entry.count)]
    return FrameSummary(first.lang, first.pos, first.frame, len(entries), count, top_lemmas)
