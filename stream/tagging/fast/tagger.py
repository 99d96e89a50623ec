"""The fast tagger: the word table, the network, the attribute rules and the lemmatizer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stream.lang.tokens import COLUMNS, STRING_COLUMNS, Depth, TokenArrays
from stream.tagging.fast.jit import compile_kernel
from stream.tagging.fast.lemmas import KEEP, Lemmatizer
from stream.tagging.fast.model import Array, Model
from stream.tagging.fast.network import Batch, create_workspace, load_network, predict_batch
from stream.tagging.fast.rules import UNSET, Rules, apply_rules
from stream.tagging.fast.words import Tokens, WordTable

_TEXT, _LEMMA, _POS, _TAG, _MORPH, _DEP, _HEAD, _INDEX, _START = range(len(COLUMNS))
_MAX_WORKSPACE_TOKENS = 1024
"""A batch with a longer sentence allocates a temporary workspace."""


class FastTagger:
    """A sentence's analysis depends on its text alone. Whitespace is never a token."""

    def __init__(self, directory: Path) -> None:
        model = Model.load_files(directory)
        self.name: str = model.tables["name"]
        self._arrays = model.arrays
        self._table = WordTable(model)
        self._network = load_network(model)
        self._workspace = create_workspace(self._network, _MAX_WORKSPACE_TOKENS)
        self._rules = Rules(*(model.arrays[f"rule_{name}"] for name in Rules._fields))
        self._lemmatizer = Lemmatizer(model.tables)

    def tag_sentences(self, sentences: Sequence[str], depth: Depth = Depth.PARSE) -> TokenArrays:
        tokens = self._table.tokenize_sentences(sentences)
        columns = np.zeros((len(COLUMNS), len(tokens.words)), np.int32)
        columns[_TEXT] = self._table.texts[tokens.words]
        columns[_HEAD] = np.arange(len(tokens.words))
        columns[_INDEX], columns[_START] = tokens.indexes, tokens.starts
        if depth >= Depth.TAGS:
            self._assign_labels(tokens, self._run_network(tokens, columns, depth), columns)
        strings = self._table.strings
        labels = columns[: len(STRING_COLUMNS)].reshape(-1)
        used_rows = np.empty(len(labels), np.int32)
        count = _renumber_labels(labels, np.zeros(len(strings), np.int32), used_rows)
        return TokenArrays(
            list(map(strings.__getitem__, used_rows[:count].tolist())),
            columns.astype("<i4", copy=False).tobytes(),
            tokens.bounds.tolist(),
        )

    def _run_network(self, tokens: Tokens, columns: Array, depth: Depth) -> Array:
        """Fill the head and dep columns, and return the classes that each classifier predicts."""
        network, table, work = self._network, self._table, self._workspace
        if (max_tokens := tokens.indexes.max(initial=0) + 1) > _MAX_WORKSPACE_TOKENS:
            work = create_workspace(network, int(max_tokens))
        classes = np.empty((len(network.sections) - 1, len(tokens.words)), np.int32)
        batch = Batch(*tokens[:3], table.features, classes, columns[_HEAD], columns[_DEP])
        predict_batch(network, table.cache, work, batch, depth == Depth.PARSE)
        return classes

    def _assign_labels(self, tokens: Tokens, classes: Array, columns: Array) -> None:
        """German predicts morphology and edits; English derives them from tags, by rule."""
        arrays, table = self._arrays, self._table
        columns[_TAG], columns[_LEMMA] = arrays["class_tags"][classes[0]], UNSET
        if "class_morphs" in arrays:
            columns[_POS] = arrays["class_pos"][classes[1]]
            columns[_MORPH] = arrays["class_morphs"][classes[1]]
        apply_rules(self._rules, table.features, tokens.bounds, tokens.words, columns)
        if "class_edits" in arrays:
            edits = arrays["class_edits"][classes[2]]
        else:
            edits = arrays["label_edits"][columns[_POS], columns[_MORPH]]
        unset = columns[_LEMMA] == UNSET
        edits = np.where(unset, edits, KEEP)
        lemmas = self._lemmatizer.lemmatize_words(table, columns[_TEXT], edits)
        columns[_LEMMA] = np.where(unset, lemmas, columns[_LEMMA])


@compile_kernel
def _renumber_labels(labels: Array, new_ids: Array, used_rows: Array) -> int:
    """Renumber `labels` from 0 in place, list the old ids in `used_rows`, and return the count."""
    count = 0
    for index, row in enumerate(labels):
        if not new_ids[row]:
            used_rows[count] = row
            count += 1
            new_ids[row] = count
        labels[index] = new_ids[row] - 1
    return count
