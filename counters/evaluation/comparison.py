"""Compare the methods, for one word or against a gold table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from counters.evaluation.gold import GoldRow
from counters.evaluation.gold_lemmas import KnownLemmas
from counters.evaluation.scoring import Evaluation, evaluate_entries
from counters.jobs import backlog, status
from counters.lexicon.entries import iter_entries
from counters.lexicon.reader import Lexicon, read_snapshot
from counters.model.profile import Profiles
from counters.store.connection import Store
from framelex import Entry, Frame


class FrameComparison(NamedTuple):
    """One frame of one lemma, with the entry of each method that has it."""

    lang: str
    lemma: str
    pos: str
    frame: Frame
    wording: str
    methods: dict[str, Entry]

    def to_dict(self) -> dict[str, Any]:
        methods = {method: entry.to_dict() for method, entry in self.methods.items()}
        return self._asdict() | {"frame": str(self.frame), "methods": methods}


def list_counted_methods(store: Store) -> list[str]:
    return list(status.summarize_stats(backlog.get_stats(store))["methods"])


def compare_methods(
    store: Store, methods: Sequence[str], profiles: Profiles, word: str, langs: Sequence[str] = ()
) -> list[FrameComparison]:
    """Return the frames of `word` that any method has established or, if none, the candidates."""
    lexicons = [Lexicon(store, method, profiles) for method in methods]
    lemmas = dict.fromkeys(key.lemma for each in lexicons for key in each.find_lemmas(word, langs))
    rows: dict[tuple[object, ...], FrameComparison] = {}
    for lexicon in lexicons:
        for entry in iter_entries(lexicon.add_candidates(lexicon.read_results(lemmas)), profiles):
            key = entry.lang, entry.lemma, entry.pos, entry.frame, entry.wording
            rows.setdefault(key, FrameComparison(*key, {})).methods[lexicon.method] = entry
    established = [row for row in rows.values() if any(not e.reason for e in row.methods.values())]
    return sorted(established or rows.values(), key=lambda row: (row.lang, row.lemma, row.pos))


def evaluate_methods(
    store: Store, methods: Sequence[str], profiles: Profiles, gold: Sequence[GoldRow]
) -> dict[str, Evaluation]:
    """Score each of `methods`. All of the store's methods complete `gold`, so it is one table."""
    lexicons = [Lexicon(store, name, profiles) for name in {*methods, *list_counted_methods(store)}]
    results = read_snapshot(store, [lexicon.method for lexicon in lexicons]).results
    is_complete = all(row.lang and row.pos for row in gold)
    counted = set() if is_complete else {k.lemma for each in lexicons for k in each.scan_lemmas()}
    known = KnownLemmas({key.lemma for key, _ in results}, counted)
    evaluations = {}
    for method in methods:
        entries = iter_entries((pair for pair in results if pair[0].method == method), profiles)
        evaluations[method] = evaluate_entries(entries, gold, profiles, known)
    return evaluations


def score_methods(
    store: Store, methods: Sequence[str], profiles: Profiles, gold: Sequence[GoldRow]
) -> list[dict[str, Any]]:
    """Return each method's scores on every board of `gold`, also where it has no entries."""
    rows = [
        {"board": board.name, "method": method} | board.to_dict()
        for method, evaluation in evaluate_methods(store, methods, profiles, gold).items()
        for board in evaluation.boards
    ]
    return sorted(rows, key=lambda row: row["board"])
