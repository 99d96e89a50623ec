"""Compare the methods with each other, and score them against a gold table."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TextIO

from counters.evaluation import comparison
from counters.evaluation.gold import read_gold
from counters.evaluation.scoring import Evaluation
from counters.exports.tables import write_rows
from counters.store.connection import Store
from stream.app.queries.arguments import normalize_word, resolve_method
from stream.lang.registry import load_profiles
from stream.sources.decoding import decode_bytes


class MethodComparison(NamedTuple):
    methods: list[str]
    frames: list[comparison.FrameComparison]


class MethodScores(NamedTuple):
    methods: list[str]
    scores: list[dict[str, Any]]


def compare_methods(
    store: Store, methods: Sequence[str], word: str, langs: Sequence[str]
) -> MethodComparison:
    names, word = _resolve_methods(store, methods), normalize_word(word)
    frames = comparison.compare_methods(store, names, load_profiles(), word, langs)
    return MethodComparison(names, frames)


def score_methods(store: Store, methods: Sequence[str], gold_table: bytes) -> MethodScores:
    names, profiles = _resolve_methods(store, methods), load_profiles()
    gold = read_gold(decode_bytes(gold_table), profiles)
    return MethodScores(names, comparison.score_methods(store, names, profiles, gold))


def evaluate_method(store: Store, method: str, gold_table: bytes) -> Evaluation:
    method, profiles = resolve_method(store, method), load_profiles()
    gold = read_gold(decode_bytes(gold_table), profiles)
    return comparison.evaluate_methods(store, [method], profiles, gold)[method]


def write_lacking_items(evaluation: Evaluation, output: TextIO) -> None:
    """Write the items that the gold table lacks, as TSV."""
    write_rows([("lang", "pos", "lemma", "item"), *evaluation.lacking], output, "\t", "\n")


def _resolve_methods(store: Store, methods: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(methods)) or comparison.list_counted_methods(store)
