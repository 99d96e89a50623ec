"""Tokens and token arrays: the output of tagging and the input of cue extraction."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

STRING_COLUMNS = ("text", "lemma", "pos", "tag", "morph", "dep")
COLUMNS = (*STRING_COLUMNS, "head", "index", "start")


class Depth(IntEnum):
    """The level of annotation. String fields that belong to a deeper level are empty."""

    WORDS = 0
    TAGS = 1
    """Adds `lemma`, `pos`, `tag` and `morph`."""
    PARSE = 2
    """Adds `dep`, `head` and `children`."""


@dataclass(slots=True, eq=False)
class Token:
    """A word in its sentence, with spaCy's labels."""

    text: str
    lemma: str
    pos: str
    tag: str
    morph: str
    """Features as in `Case=Dat|Number=Sing`."""
    dep: str
    index: int
    """The position in the sentence, from 0."""
    start: int
    """The offset in the sentence's text, in characters."""
    children: list[Token] = field(repr=False)
    """Dependents, from left to right."""
    head: Token = field(init=False, repr=False)
    """A root is its own head."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class TokenArrays:
    """The tokens of a batch of sentences, in fields that msgpack serializes directly."""

    strings: list[str]
    columns: bytes
    """Little-endian int32, one row for each of `COLUMNS` and one value a token.

    String columns index `strings`. `head` is a token index within the batch.
    """
    bounds: list[int]
    """The index of each sentence's first token, followed by the token count."""

    def build_sentences(self) -> list[list[Token]]:
        return list(self._iter_sentences(range(len(self.bounds) - 1)))

    def map_sentences[Result](
        self, function: Callable[[list[Token]], Result], sentence_indexes: Iterable[int]
    ) -> list[Result]:
        """Apply `function`, which must not retain its tokens, to each selected sentence.

        Only one sentence's tokens exist at a time, so they stay in the CPU cache. Their reference
        cycles are broken here, because collecting them costs as much as cue extraction.
        """
        results = []
        for tokens in self._iter_sentences(sentence_indexes):
            results.append(function(tokens))
            for token in tokens:
                del token.head
        return results

    def _iter_sentences(self, sentence_indexes: Iterable[int]) -> Iterator[list[Token]]:
        columns = np.frombuffer(self.columns, "<i4").reshape(len(COLUMNS), -1)
        labels = np.array(self.strings, object)[columns[: len(STRING_COLUMNS)]]
        heads, indexes, starts = columns[len(STRING_COLUMNS) :]
        heads = heads - np.arange(len(heads)) + indexes
        numbers = np.stack((indexes, starts, heads))
        for sentence_index in sentence_indexes:
            span = slice(self.bounds[sentence_index], self.bounds[sentence_index + 1])
            index, start, head_indexes = numbers[:, span].tolist()
            fields = labels[:, span].tolist()
            tokens = list(map(Token, *fields, index, start, [[] for _ in index], strict=True))
            for token, head_index in zip(tokens, head_indexes, strict=True):
                head = token.head = tokens[head_index]
                if head is not token:
                    head.children.append(token)
            yield tokens
