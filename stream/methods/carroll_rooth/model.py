"""Computes each head word's probabilities from the expected counts that the filter publishes."""

import numpy as np
from numpy.typing import NDArray

from counters.methods.carroll_rooth import Statistics
from stream.methods.carroll_rooth.grammar import Grammar

# The strength of each smoothing prior, in pseudo-counts.
_INITIAL_WEIGHTS_PRIOR = 200.0
_UNLEXICALISED_PRIOR = 10.0


def compute_probabilities(grammar: Grammar, statistics: Statistics) -> NDArray[np.float32]:
    """Return a row of the events' probabilities for each head, row 0 being unlexicalised.

    A head's counts are smoothed towards those of all words, and those towards the grammar's
    initial weights.
    """
    indexes = {str(event): index for event, index in grammar.events.items()}
    events = np.array([indexes.get(name, 0) for name in statistics.events], np.intp)
    counts = np.zeros((len(statistics.heads), len(indexes)), np.float32)
    counts[statistics.cells["head"], events[statistics.cells["event"]]] = statistics.cells["count"]
    _, distributions = np.unique([event[0] for event in grammar.events], return_inverse=True)

    def normalize_table(table: NDArray[np.float32]) -> NDArray[np.float32]:
        members = np.eye(distributions.max() + 1, dtype=np.float32)[distributions]
        return np.asarray(table / (table @ members)[..., distributions])

    initial = normalize_table(np.array(grammar.weights, np.float32))
    unlexicalised = normalize_table(counts.sum(axis=0) + _INITIAL_WEIGHTS_PRIOR * initial)
    counts[0] = 0
    return np.ascontiguousarray(normalize_table(counts + _UNLEXICALISED_PRIOR * unlexicalised))
