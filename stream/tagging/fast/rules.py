"""spaCy's attribute ruler, with each set of rules stored as a bit mask."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from stream.lang.tokens import COLUMNS
from stream.tagging.fast.features import RULE_CLASS
from stream.tagging.fast.jit import compile_kernel
from stream.tagging.fast.model import Array

WINDOW_SIZE = 3
"""A rule can test the previous token, the token itself and the next token."""
OUTPUT_COLUMNS = ("lemma", "pos", "morph")
UNSET = -1
_count_trailing_zeros: Any = trailing_zeros
_TARGETS = tuple(map(COLUMNS.index, OUTPUT_COLUMNS))
_TAG, _DEP = COLUMNS.index("tag"), COLUMNS.index("dep")


class Rules(NamedTuple):
    """`words`, `tags` and `deps` hold the mask of matching rules by value and window position."""

    words: Array
    tags: Array
    deps: Array
    outside: Array
    """By window position: the rules that require no token there."""
    effects: Array
    """By rule: the label that it assigns to each of `OUTPUT_COLUMNS`, or `UNSET`."""


@compile_kernel
def apply_rules(rules: Rules, features: Array, bounds: Array, words: Array, columns: Array) -> None:
    """Apply every matching rule in order, so that later rules overwrite earlier ones."""
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        for token in range(start, end):
            for group in range(rules.outside.shape[1]):
                matches = np.int64(-1)
                for position in range(WINDOW_SIZE):
                    neighbor = token + position - 1
                    if start <= neighbor < end:
                        word = features[words[neighbor], RULE_CLASS]
                        matches &= rules.words[word, position, group]
                        matches &= rules.tags[columns[_TAG, neighbor], position, group]
                        matches &= rules.deps[columns[_DEP, neighbor], position, group]
                    else:
                        matches &= rules.outside[position, group]
                while matches:
                    effects = rules.effects[64 * group + _count_trailing_zeros(matches)]
                    for effect, target in enumerate(_TARGETS):
                        if effects[effect] != UNSET:
                            columns[target, token] = effects[effect]
                    matches &= matches - 1
