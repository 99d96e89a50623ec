"""Lemmatization by numbered edits: spaCy's rules for English, its edit trees for German."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from stream.tagging.fast.model import Array
from stream.tagging.fast.words import WordTable

KEEP, LOWER = 0, 1
"""The first two edit ids of every model. Model-specific edits follow."""

Edit = Callable[[str], str]
Tree = list[Any]
"""Either [old, new], or [prefix size, suffix size, prefix tree, suffix tree] around a stem."""


class Lemmatizer:
    def __init__(self, tables: dict[str, Any]) -> None:
        self._edits: list[Edit] = [str, str.lower]
        self._edits += [_Inflections(**rules).lemmatize_word for rules in tables["inflections"]]
        self._edits += [partial(_apply_tree_or_keep, tree) for tree in tables["trees"]]

    def lemmatize_words(self, table: WordTable, texts: Array, edits: Array) -> Array:
        """Return the row in `table` of each of `texts` after its edit."""
        slot_count = table.lemma_cache.shape[1]
        cached_edits, cached_lemmas = table.lemma_cache.reshape(-1, 2).T
        indexes = texts * slot_count + edits % slot_count
        lemmas = np.where(edits == KEEP, texts, cached_lemmas[indexes])
        misses = np.flatnonzero((edits != KEEP) & (cached_edits[indexes] != edits))
        count, strings, functions = len(self._edits), table.strings, self._edits
        keys = texts[misses] * np.int64(count) + edits[misses]
        pairs, inverse = np.unique(keys, return_inverse=True)
        new_texts, new_edits = np.divmod(pairs, count)
        requests = zip(new_texts.tolist(), new_edits.tolist(), strict=True)
        edited = [functions[edit](strings[text]) for text, edit in requests]
        results = np.array(table.intern_words(edited), np.int32)
        lemmas[misses] = results[inverse]
        # Two edits may collide in a slot, so write each (edit, lemma) pair as one int64.
        entries = np.stack([new_edits, results], axis=1).astype(np.int32).view(np.int64)
        table.lemma_cache.view(np.int64)[new_texts, new_edits % slot_count] = entries
        return lemmas


class _Inflections:
    """The tables of one part of speech."""

    def __init__(
        self, endings: list[list[str]], known: list[str], exceptions: dict[str, list[str]]
    ) -> None:
        self._endings, self._known, self._exceptions = endings, frozenset(known), exceptions

    def lemmatize_word(self, text: str) -> str:
        """Prefer an exception, then a known word, then a form with non-letter characters."""
        word = text.lower()
        forms = [word.removesuffix(old) + new for old, new in self._endings if word.endswith(old)]
        candidates = [form for form in forms if form in self._known]
        candidates += [form for form in forms if form and not form.isalpha()]
        for exception in reversed(self._exceptions.get(word, ())):
            if exception not in candidates:
                return exception
        return next(filter(None, candidates or forms), text)


def _apply_tree_or_keep(tree: Tree, text: str) -> str:
    return _apply_tree(tree, text) or text


def _apply_tree(tree: Tree | None, text: str) -> str | None:
    """Return the edited text, or None if the tree does not match it.

    >>> _apply_tree([2, 1, ["ge", ""], ["t", "en"]], "gesagt")
    'sagen'
    """
    if tree is None:
        return ""
    if len(tree) == 2:
        return tree[1] if text == tree[0] else None
    start, end = tree[0], len(text) - tree[1]
    if start > end:
        return None
    prefix, suffix = _apply_tree(tree[2], text[:start]), _apply_tree(tree[3], text[end:])
    return None if prefix is None or suffix is None else prefix + text[start:end] + suffix
