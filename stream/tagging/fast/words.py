"""A size-bounded table of recent strings, with cached features, lemmas and vectors."""

import re
from array import array
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from stream.tagging.fast.chunks import ChunkTable
from stream.tagging.fast.embedding import EmbeddingCache
from stream.tagging.fast.features import LENGTH, NORM, Lookups, encode_text, extract_features
from stream.tagging.fast.jit import compile_kernel
from stream.tagging.fast.model import WIDTH, Array, Model
from stream.tagging.fast.simd import allocate_aligned
from stream.tagging.fast.tokenizer import Tokenizer, Word

MAX_CHUNKS = 130_000
MAX_STRINGS = 80_000
MAX_BYTES = 2_000_000
"""The table is cleared before a batch if it exceeds any of these limits."""
MAX_VECTORS = 32_768
"""Vectors are large and cheap to recompute, so fewer are cached."""
_LEMMA_SLOTS = 4
_WHITESPACE = re.compile(r"\s")


class Tokens(NamedTuple):
    """The sentence bounds, and a value for each token."""

    bounds: Array
    words: Array
    spaces: Array
    """1 if a space follows."""
    indexes: Array
    starts: Array


class WordTable:
    """Interns strings as rows. The model's labels come first, so their rows equal their ids."""

    def __init__(self, model: Model) -> None:
        self._tokenizer = Tokenizer(model.tables["tokenizer"])
        self._lookups = Lookups(*(model.arrays[name] for name in Lookups._fields))
        self._labels: list[str] = model.tables["labels"]
        words = (word for words in self._tokenizer.exceptions.values() for word in words)
        self._norm_exceptions = list(dict.fromkeys(w for w in words if isinstance(w, tuple)))
        self._vectors = allocate_aligned((MAX_VECTORS, WIDTH))
        self._reset_tables(MAX_CHUNKS, MAX_BYTES)

    def _reset_tables(self, max_chunks: int, max_bytes: int) -> None:
        self._chunks = ChunkTable(max_chunks, max_bytes)
        self._codes = array("i", [0])
        """By chunk: the row of its only word, or the bitwise NOT of an index in `_pieces`."""
        self._pieces = array("i")
        """For each other chunk: its word count, followed by the rows of its words."""
        self._rows: dict[Word, int] = {}
        self.strings: list[str] = []
        self._extracted_count = 0
        self.features = np.zeros((0, LENGTH + 1), np.uint64)
        self.texts = np.zeros(0, np.int32)
        """The row of a word's text: its own, unless the word has a special norm."""
        self.lemma_cache = np.zeros((0, _LEMMA_SLOTS, 2), np.int32)
        """By word: recent edit ids, each with the row of the resulting lemma."""
        self.cache = EmbeddingCache(np.zeros((0, 2), np.int32), self._vectors, np.zeros(1, int))
        self.intern_words(self._labels)
        texts = [text for text, _ in self._norm_exceptions]
        text_rows = self.intern_words(texts)
        norm_rows = list(range(len(self.strings), len(self.strings) + len(texts)))
        self._rows.update(zip(self._norm_exceptions, norm_rows, strict=True))
        self.strings += texts
        self._extract_new_features()
        self.texts[norm_rows] = text_rows
        self.features[norm_rows, NORM] = [norm for _, norm in self._norm_exceptions]

    def intern_words(self, words: Sequence[Word]) -> list[int]:
        """Return the row of each word, adding those that are new."""
        rows, strings, result = self._rows, self.strings, []
        for word in words:
            row = rows.setdefault(word, len(strings))
            if row == len(strings):
                strings.append(word)  # type: ignore[arg-type]  # Tuples are never new.
            result.append(row)
        return result

    def tokenize_sentences(self, sentences: Sequence[str]) -> Tokens:
        """Return the tokens of `sentences`. Their rows are valid until the next call."""
        text = " ".join(sentences)
        encoded = encode_text(text if text.isprintable() else _WHITESPACE.sub(" ", text))
        chunk_ids = np.empty(np.count_nonzero(encoded == ord(" ")), np.int32)
        if (
            len(self.strings) > MAX_STRINGS
            or not self._chunks.has_capacity(len(chunk_ids), len(encoded))
            or len(self._codes) != self._chunks.count + 1  # The last call was interrupted.
        ):
            self._reset_tables(max(MAX_CHUNKS, len(chunk_ids)), max(MAX_BYTES, len(encoded)))
        self._add_chunks(self._chunks.assign_ids(encoded, chunk_ids))
        self._extract_new_features()
        codes, pieces = (np.frombuffer(ints, np.int32) for ints in (self._codes, self._pieces))
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        tokens = Tokens(np.zeros(len(sentences) + 1, np.int64), *np.empty((4, len(text)), np.int32))
        _expand_chunks(codes[chunk_ids], pieces, self.features, lengths, tokens)
        return Tokens(tokens.bounds, *(column[: tokens.bounds[-1]] for column in tokens[1:]))

    def _add_chunks(self, chunks: list[str]) -> None:
        exceptions, split_chunk = self._tokenizer.exceptions, self._tokenizer.split_chunk
        is_word = [chunk.isalpha() and chunk not in exceptions for chunk in chunks]
        rows = iter(self.intern_words(list(compress(chunks, is_word))))
        codes, pieces = self._codes, self._pieces
        for chunk, plain in zip(chunks, is_word, strict=True):
            if plain:
                codes.append(next(rows))
            else:
                words = split_chunk(chunk)
                codes.append(~len(pieces))
                pieces.fromlist([len(words), *self.intern_words(words)])

    def _extract_new_features(self) -> None:
        new = slice(self._extracted_count, len(self.strings))
        if new.stop > len(self.texts):
            self._grow_arrays(new.stop + MAX_STRINGS)
        if new.stop > new.start:
            extract_features(self.strings[new], self._lookups, self.features[new])
            self.texts[new] = np.arange(new.start, new.stop)
            self._extracted_count = new.stop

    def _grow_arrays(self, size: int) -> None:
        self.features, self.texts = _pad_rows(self.features, size), _pad_rows(self.texts, size)
        self.lemma_cache = _pad_rows(self.lemma_cache, size)
        self.cache = self.cache._replace(slots=_pad_rows(self.cache.slots, size))


def _pad_rows(old: Array, size: int) -> Array:
    new = np.zeros((size, *old.shape[1:]), old.dtype)
    new[: len(old)] = old
    return new


@compile_kernel
def _expand_chunks(
    codes: Array, pieces: Array, features: Array, lengths: Array, tokens: Tokens
) -> None:
    """Write the tokens that the chunk `codes` represent to `tokens`."""
    chunk = token = 0
    for sentence, length in enumerate(lengths):
        start = np.int64(0)
        while start <= length:
            code = codes[chunk]
            count = 1 if code >= 0 else pieces[~code]
            for piece in range(1, count + 1):
                word = tokens.words[token] = code if code >= 0 else pieces[~code + piece]
                tokens.indexes[token] = token - tokens.bounds[sentence]
                tokens.starts[token] = start
                start += np.int64(features[word, LENGTH])
                tokens.spaces[token] = piece == count and start < length
                token += 1
            chunk, start = chunk + 1, start + 1
        tokens.bounds[sentence + 1] = token
