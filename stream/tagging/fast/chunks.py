"""A hash table of chunks (whitespace-delimited substrings), searched as UTF-8 bytes."""

import secrets
from typing import NamedTuple

import numpy as np
from numpy import uint64

from stream.tagging.fast.features import find_word_end, hash_bytes
from stream.tagging.fast.jit import compile_inline, compile_kernel
from stream.tagging.fast.model import Array


class _HashTable(NamedTuple):
    slots: Array
    """Chunk ids, with linear probing. 0 marks a free slot."""
    text: Array
    """The chunks in UTF-8, each followed by a space."""
    ends: Array
    """By chunk id: the offset in `text` after the chunk's space."""
    seed: uint64


class ChunkTable:
    """Assigns ids from 1 to distinct chunks, up to `max_chunks` chunks and `max_bytes` bytes."""

    def __init__(self, max_chunks: int, max_bytes: int) -> None:
        self._table = _HashTable(
            np.zeros(1 << (2 * max_chunks).bit_length(), np.int32),
            np.zeros(max_bytes, np.uint8),
            np.zeros(max_chunks + 1, np.int32),
            uint64(secrets.randbits(64)),
        )
        self.count = 0

    def has_capacity(self, count: int, byte_count: int) -> bool:
        ends, max_bytes = self._table.ends, len(self._table.text)
        return self.count + count < len(ends) and int(ends[self.count]) + byte_count <= max_bytes

    def assign_ids(self, text: Array, ids: Array) -> list[str]:
        """Write the id of each chunk of `text` to `ids`, and return the new chunks in order."""
        table, old_count = self._table, self.count
        self.count = _assign_ids(table, old_count, text, ids)
        new_text = table.text[table.ends[old_count] : table.ends[self.count]]
        return new_text.tobytes().decode("utf-8", "surrogatepass").split(" ")[:-1]


@compile_kernel
def _assign_ids(table: _HashTable, count: int, text: Array, ids: Array) -> int:
    slots, ends, mask = table.slots, table.ends, len(table.slots) - 1
    start = 0
    for index in range(len(ids)):
        chunk = text[start : find_word_end(text, start) + 1]
        start += len(chunk)
        slot = np.int64(hash_bytes(chunk, table.seed)) & mask
        while slots[slot] and not _starts_with(table.text[ends[slots[slot] - 1] :], chunk):
            slot = (slot + 1) & mask
        if not slots[slot]:
            for offset, byte in enumerate(chunk):
                table.text[ends[count] + offset] = byte
            ends[count + 1] = ends[count] + len(chunk)
            count = slots[slot] = count + 1
        ids[index] = slots[slot]
    return count


@compile_inline
def _starts_with(text: Array, chunk: Array) -> bool:
    """`chunk` ends with its only space and `text` contains one, so no index is out of bounds."""
    size = 0
    while size < len(chunk) and text[size] == chunk[size]:
        size += 1
    return size == len(chunk)
