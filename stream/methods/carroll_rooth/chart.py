"""The inside-outside algorithm over a chart of headed phrases, compiled with Numba.

An item is a category over a span with one of its chunks as head. An edge builds an item from
one or two others, and its probability is that of a rule times that of a word choice, both given
the head word.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream.provisioning.jit import compile_function

NULL_EVENT = 0
"""The event of probability 1, for an edge that applies no rule or chooses no word."""
_NULL_ITEM = 0
"""The item of probability 1 that stands for the missing sister in an edge with one daughter."""

Integers = NDArray[np.int32]
Floats = NDArray[np.float32]
_Edge = tuple[int, int, int, int, int]
"""The item built, its head daughter, the sister, the rule's event and the choice's event."""


class Tables(NamedTuple):
    """A grammar as arrays."""

    leaves: Integers
    """The category of each terminal."""
    unary: Integers
    """Rows of a chunk's category, the parent and the rule's event."""
    first_step: Integers
    """At `left * category_count + right`, the index of the first step that joins the two."""
    steps: Integers
    """Rows of the parent, the rule's event, whether the head is left, and a row of `choices`."""
    choices: Integers
    """For each terminal, the event of choosing it."""
    category_count: int
    root: int


@compile_function
def _build_forest(tables: Tables, terminals: Integers) -> tuple[list[_Edge], list[int], int]:
    """Return the edges in topological order, the head of each item, and the root item."""
    size, steps = len(terminals), tables.steps
    categories, heads = [-1], [0]
    edges = [(0, 0, 0, 0, 0) for _ in range(0)]
    # The items of a span are consecutive, from begin to end.
    begin = np.zeros((size, size + 1), np.int64)
    end = np.zeros((size, size + 1), np.int64)
    latest = np.zeros((tables.category_count, size), np.int64)
    for position in range(size):
        leaf = begin[position, position + 1] = len(heads)
        categories.append(tables.leaves[terminals[position]])
        heads.append(position)
        edges.append((leaf, _NULL_ITEM, _NULL_ITEM, NULL_EVENT, NULL_EVENT))
        for rule in range(len(tables.unary)):
            if tables.unary[rule, 0] == categories[leaf]:
                edges.append((len(heads), leaf, _NULL_ITEM, int(tables.unary[rule, 2]), NULL_EVENT))
                categories.append(tables.unary[rule, 1])
                heads.append(position)
        end[position, position + 1] = len(heads)
    for width in range(2, size + 1):
        for start in range(size - width + 1):
            stop = start + width
            first_item = begin[start, stop] = len(heads)
            for split in range(start + 1, stop):
                for right in range(begin[split, stop], end[split, stop]):
                    for left in range(begin[start, split], end[start, split]):
                        pair = categories[left] * tables.category_count + categories[right]
                        for step in range(tables.first_step[pair], tables.first_step[pair + 1]):
                            parent, rule = steps[step, 0], steps[step, 1]
                            daughter, sister = (left, right) if steps[step, 2] else (right, left)
                            head = heads[daughter]
                            if latest[parent, head] < first_item:
                                latest[parent, head] = len(heads)
                                categories.append(parent)
                                heads.append(head)
                            choice = tables.choices[steps[step, 3], terminals[heads[sister]]]
                            item = latest[parent, head]
                            edges.append((item, daughter, sister, int(rule), int(choice)))
            end[start, stop] = len(heads)
    return edges, heads, latest[tables.root, 0]


@compile_function
def run_inside_outside(
    tables: Tables, probabilities: Floats, terminals: Integers, rows: Integers
) -> tuple[float, NDArray[np.float64], NDArray[np.int8]]:
    """Return the segment's probability, and each head chunk's expected count of each event.

    Chunk i uses row `rows[i]` of `probabilities`. The third result holds, for each count, the
    index of a chunk that probably heads the sister.
    """
    edges, heads, root = _build_forest(tables, terminals)
    inside, outside = np.zeros(len(heads)), np.zeros(len(heads))
    weights = np.empty(len(edges))
    inside[_NULL_ITEM] = 1.0
    for index, (item, daughter, sister, rule, choice) in enumerate(edges):
        row = rows[heads[item]]
        weights[index] = np.float64(probabilities[row, rule]) * probabilities[row, choice]
        inside[item] += weights[index] * inside[daughter] * inside[sister]
    counts = np.zeros((len(terminals), probabilities.shape[1]))
    sisters = np.zeros(counts.shape, np.int8)
    outside[root] = 1.0 / inside[root]
    for index in range(len(edges) - 1, -1, -1):
        item, daughter, sister, rule, choice = edges[index]
        flow = outside[item] * weights[index]
        outside[daughter] += flow * inside[sister]
        outside[sister] += flow * inside[daughter]
        expected = flow * inside[daughter] * inside[sister]
        for event in (rule, choice):
            if expected > counts[heads[item], event] / 2:
                sisters[heads[item], event] = heads[sister]
            counts[heads[item], event] += expected
    return inside[root], counts, sisters


@compile_function
def compute_expected_events(
    tables: Tables, probabilities: Floats, terminals: Integers, rows: Integers, scale: int
) -> list[tuple[int, int, int, int]]:
    """Return the chunk, event, scaled count and sister of each count that does not round to 0."""
    _, counts, sisters = run_inside_outside(tables, probabilities, terminals, rows)
    min_count = 0.5 / scale
    return [
        (chunk, event, int(counts[chunk, event] * scale + 0.5), int(sisters[chunk, event]))
        for chunk in range(counts.shape[0])
        for event in range(NULL_EVENT + 1, counts.shape[1])
        if counts[chunk, event] >= min_count
    ]
