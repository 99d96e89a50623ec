"""The lexical features of a word: the hashes of its norm, prefix, suffix and shape."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from stream.tagging.fast.jit import compile_inline, compile_internal, compile_kernel
from stream.tagging.fast.model import Array

HASH_COUNT = 4
NORM, PREFIX, SUFFIX, SHAPE, VECTOR, RULE_CLASS, LENGTH = range(HASH_COUNT + 3)
"""The columns of a feature row. The first `HASH_COUNT` are hashes."""
_SPACE = ord(" ")
_LONG_WORD_LENGTH = 100
_LONG_SHAPE = tuple(b"LONG")
_MAX_RUN_LENGTH = 4


class Lookups(NamedTuple):
    """Each map has two rows: sorted string ids, and their values."""

    symbols: Array
    """By hash: the small id of each of spaCy's reserved strings, such as "X" and "agent"."""
    norms: Array
    vectors: Array
    rule_classes: Array
    shapes: Array
    """For each code point, "X", "x", "d", or 0 if the shape keeps the character."""


def encode_text(text: str) -> Array:
    """Return `text` in UTF-8, with a trailing space."""
    return np.frombuffer(f"{text} ".encode("utf-8", "surrogatepass"), np.uint8)


def extract_features(words: list[str], lookups: Lookups, features: Array) -> None:
    """Fill one row of `features` for each of `words`."""
    # A lemma may contain a space. Its row is never read, but must not shift the others.
    text = "\n".join(words).replace(" ", "_").replace("\n", " ")
    shape = np.empty(4 * _LONG_WORD_LENGTH, np.uint8)
    _fill_rows(encode_text(text), encode_text(text.lower()), lookups, shape, features)


@compile_kernel
def _fill_rows(text: Array, lower_text: Array, lookups: Lookups, shape: Array, rows: Array) -> None:
    start = lower_start = 0
    for row in rows:
        word = text[start : find_word_end(text, start)]
        lower = lower_text[lower_start : find_word_end(lower_text, lower_start)]
        start += len(word) + 1
        lower_start += len(lower) + 1
        length = 0
        for byte in word:
            length += _starts_character(byte)
        word_id, lower_id = _compute_id(word, lookups.symbols), _compute_id(lower, lookups.symbols)
        row[NORM] = _get_value(lookups.norms, word_id, lower_id)
        row[PREFIX] = _compute_id(word[: _find_offset(word, 1)], lookups.symbols)
        row[SUFFIX] = _compute_id(word[_find_offset(word, length - 3) :], lookups.symbols)
        size = _write_shape(word, length, lookups.shapes, shape)
        row[SHAPE] = _compute_id(shape[:size], lookups.symbols)
        row[VECTOR] = _get_value(lookups.vectors, word_id, uint64(0))
        row[RULE_CLASS] = _get_value(lookups.rule_classes, lower_id, uint64(0))
        row[LENGTH] = length


@compile_inline
def find_word_end(text: Array, start: int) -> int:
    end = start
    while text[end] != _SPACE:
        end += 1
    return end


@compile_inline
def _starts_character(byte: int) -> bool:
    return byte & 0xC0 != 0x80


@compile_inline
def _find_offset(word: Array, character_count: int) -> int:
    """Return the byte offset after the first `character_count` characters of `word`."""
    for index in range(len(word)):
        if _starts_character(word[index]):
            if character_count <= 0:
                return index
            character_count -= 1
    return len(word)


@compile_inline
def _write_shape(word: Array, length: int, shapes: Array, shape: Array) -> int:
    """Write the shape, "Xxxxx-dd" for "Airbus-20", and return its size in bytes."""
    if length >= _LONG_WORD_LENGTH:
        for index, byte in enumerate(_LONG_SHAPE):
            shape[index] = byte
        return len(_LONG_SHAPE)
    size = end = run = 0
    previous = np.int64(-1)
    while end < len(word):
        start, code_point = end, np.int64(word[end])
        end += 1
        while end < len(word) and not _starts_character(word[end]):
            code_point = code_point << 6 | word[end] & 0x3F
            end += 1
        if end - start > 1:
            code_point &= (2 << 5 * (end - start)) - 1
        symbol = np.int64(shapes[code_point]) or code_point
        run = run + 1 if symbol == previous else 1
        previous = symbol
        if run <= _MAX_RUN_LENGTH:
            for index in range(start, start + 1 if shapes[code_point] else end):
                shape[size] = shapes[code_point] or word[index]
                size += 1
    return size


@compile_inline
def _get_value(table: Array, key: uint64, default: uint64) -> uint64:
    first, count = 0, table.shape[1]
    while count > 1:
        half = count >> 1
        first += half * (table[0, first + half] <= key)
        count -= half
    return table[1, first] if count and table[0, first] == key else default


@compile_internal
def _compute_id(text: Array, symbols: Array) -> uint64:
    """Return spaCy's id for UTF-8 text."""
    value = hash_bytes(text, uint64(1))
    return _get_value(symbols, value, value)


@compile_inline
def hash_bytes(text: Array, seed: uint64) -> uint64:
    """Return Appleby's MurmurHash64A of `text`."""
    factor, shift = uint64(0xC6A4A7935BD1E995), uint64(47)
    state = seed ^ uint64(len(text)) * factor
    for start in range(0, len(text), 8):
        block = uint64(0)
        for index in range(start, min(start + 8, len(text))):
            block |= uint64(text[index]) << uint64(8 * (index - start))
        if start + 8 <= len(text):
            block *= factor
            block = (block ^ block >> shift) * factor
        state = (state ^ block) * factor
    state = (state ^ state >> shift) * factor
    return state ^ state >> shift
