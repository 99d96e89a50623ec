"""The input vector of a token: a function of its word and of whether a space follows."""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from stream.tagging.fast.features import HASH_COUNT, VECTOR
from stream.tagging.fast.jit import compile_inline, compile_internal
from stream.tagging.fast.model import PIECES, WIDTH, Array
from stream.tagging.fast.simd import load_vector, reduce_sum, select_max, store_vector

_UNITS = PIECES * WIDTH


class Embedding(NamedTuple):
    """spaCy's MultiHashEmbed, with every table already multiplied by the maxout's weights."""

    table: Array
    """The static vectors (row 0 for a word without one), then the rows of each feature."""
    sections: Array
    """For each feature: its first row, its number of rows, and its seed."""
    bias: Array
    """Without and with a space after the word."""
    norm: Array


class EmbeddingCache(NamedTuple):
    """Recently computed vectors. All entries are evicted when it is full."""

    slots: Array
    """By word and space: the row in `vectors`, or 0."""
    vectors: Array
    last_row: Array


@compile_inline
def apply_maxout(units: Any, norm: Array) -> Any:
    """Return the layer-normalized maximum of three vectors. `norm` holds the gain and the bias."""
    values = select_max(select_max(units[0], units[1]), units[2])
    values = values - reduce_sum(values) * np.float32(1 / WIDTH)
    deviation = np.sqrt(reduce_sum(values * values) * np.float32(1 / WIDTH) + np.float32(1e-8))
    gain, bias = load_vector(norm, 0, WIDTH), load_vector(norm, WIDTH, WIDTH)
    return values * (np.float32(1) / deviation) * gain + bias


@compile_inline
def load_pieces(array: Array, row: int) -> Any:
    """Return a row of maxout units as three vectors."""
    start = row * _UNITS
    return (
        load_vector(array, start, WIDTH),
        load_vector(array, start + WIDTH, WIDTH),
        load_vector(array, start + 2 * WIDTH, WIDTH),
    )


@compile_inline
def embed_word(
    embedding: Embedding, cache: EmbeddingCache, features: Array, word: int, space: int
) -> Any:
    slots, vectors, last_row = cache
    if not slots[word, space]:
        if last_row[0] + 1 == len(vectors):
            slots[:] = 0
            last_row[0] = 0
        last_row[0] += 1
        slots[word, space] = last_row[0]
        _compute_vector(embedding, features[word], space, vectors[last_row[0]])
    return load_vector(vectors, slots[word, space] * WIDTH, WIDTH)


@compile_internal
def _compute_vector(embedding: Embedding, features: Array, space: int, vector: Array) -> None:
    bias = load_pieces(embedding.bias, space)
    units = _add_row(bias, embedding.table, np.int64(features[VECTOR]))
    for feature in range(HASH_COUNT):
        offset, count, seed = embedding.sections[feature]
        for key in _hash_id(features[feature], uint64(seed)):
            units = _add_row(units, embedding.table, offset + np.uint32(key) % np.uint32(count))
    store_vector(vector, 0, apply_maxout(units, embedding.norm))


@compile_inline
def _add_row(units: Any, table: Array, row: Any) -> Any:
    pieces = load_pieces(table, row)
    return units[0] + pieces[0], units[1] + pieces[1], units[2] + pieces[2]


@compile_inline
def _hash_id(value: uint64, seed: uint64) -> tuple[uint64, ...]:
    """Return Thinc's four keys for an id, in their low 32 bits: Appleby's MurmurHash3."""
    value *= uint64(0x87C37B91114253D5)
    value = (value << uint64(31) | value >> uint64(33)) * uint64(0x4CF5AD432745937F)
    seed ^= uint64(8)
    low = (value ^ seed) + seed
    low, high = _mix_bits(low), _mix_bits(low + seed)
    low += high
    high += low
    return low, low >> uint64(32), high, high >> uint64(32)


@compile_inline
def _mix_bits(value: uint64) -> uint64:
    shift = uint64(33)
    value = (value ^ value >> shift) * uint64(0xFF51AFD7ED558CCD)
    value = (value ^ value >> shift) * uint64(0xC4CEB9FE1A85EC53)
    return value ^ value >> shift
