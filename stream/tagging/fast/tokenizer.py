"""A model's tokenizer rules, applied to one chunk (a whitespace-delimited substring)."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

Word = str | tuple[str, int]
"""A token's text or, if an exception gives it a norm ("ca" in "can't"), both."""

_PUNCTUATION = frozenset(',.:;!?)"')
_DIGIT = re.compile("[0-9]")
_AFFIX_CONTEXT = 3
"""The number of characters that an affix rule reads, except for runs of dots and units."""
_UNIT_CONTEXT = 7


class Tokenizer:
    def __init__(self, rules: dict[str, Any]) -> None:
        self.exceptions: dict[str, list[Word]] = {
            chunk: [(text, norm) if norm else text for text, norm in words]
            for chunk, words in rules["exceptions"].items()
        }
        self._phrases = {tuple(phrase) for phrase in rules["phrases"]}
        self._phrase_starts = {phrase[:2] for phrase in self._phrases}
        self._max_phrase_length = max(map(len, self._phrases))
        self._measure_prefix = _cache_match_length(re.compile(rules["prefix"]).match)
        self._measure_suffix = _cache_match_length(re.compile(rules["suffix"]).search)
        self._find_infixes = re.compile(rules["infix"]).finditer
        self._is_url = re.compile(rules["url"]).match

    def split_chunk(self, chunk: str) -> list[Word]:
        """Return a chunk's words: "(can't)" gives "(", "ca", "n't" and ")"."""
        exceptions, stem, punctuation = self.exceptions, chunk[:-1], chunk[-1:]
        if stem.isalpha() and self._is_word_with_punctuation(stem, punctuation):
            return [stem, punctuation]
        prefixes: list[Word] = []
        suffixes: list[Word] = []
        while chunk not in exceptions and not chunk.isalpha():
            start = self._get_prefix_length(chunk)
            rest = chunk[start:]
            size = 0 if rest in exceptions else self._get_suffix_length(rest)
            if size and chunk[:-size] in exceptions:
                start = 0
            if not start and not size:
                break
            end = len(chunk) - size
            if start:
                prefixes.append(chunk[:start])
            if size:
                suffixes.append(chunk[end:])
            chunk = chunk[start:end]
        words = prefixes + (exceptions.get(chunk) or self._split_infixes(chunk)) + suffixes[::-1]
        return self._join_phrases(words) if len(words) > 1 else words

    def _is_word_with_punctuation(self, stem: str, punctuation: str) -> bool:
        """Detect the most frequent case, a word and one punctuation character, as a fast path."""
        return (
            punctuation in _PUNCTUATION
            and stem not in self.exceptions
            and stem + punctuation not in self.exceptions
            and self._measure_suffix(stem[1 - _AFFIX_CONTEXT :] + punctuation) == 1
        )

    def _get_prefix_length(self, text: str) -> int:
        return self._measure_prefix(text if text[:2] == ".." else text[:_AFFIX_CONTEXT])

    def _get_suffix_length(self, text: str) -> int:
        if text[-2:] == "..":
            return self._measure_suffix(text[len(text.rstrip(".")) :])
        tail = text[-_UNIT_CONTEXT:]
        return self._measure_suffix(tail if _DIGIT.search(tail) else tail[-_AFFIX_CONTEXT:])

    def _split_infixes(self, text: str) -> list[Word]:
        if text.isalpha() or ("." in text and self._is_url(text)):
            return [text]
        offsets = [i for infix in self._find_infixes(text) if infix.start() for i in infix.span()]
        return [text[start:end] for start, end in pairwise([0, *offsets, len(text)]) if start < end]

    def _join_phrases(self, words: list[Word]) -> list[Word]:
        """Restore the exceptions that were split as part of a longer chunk, longest first."""
        texts = tuple([word if isinstance(word, str) else word[0] for word in words])
        if self._phrase_starts.isdisjoint(pairwise(texts)):
            return words
        parts = [[word] for word in words]
        seen: set[int] = set()
        for size in range(min(len(texts), self._max_phrase_length), 1, -1):
            for start in range(len(texts) - size + 1):
                end = start + size
                if texts[start:end] in self._phrases:
                    if start not in seen and end - 1 not in seen:
                        exception = self.exceptions["".join(texts[start:end])]
                        parts[start:end] = [exception] + [[]] * (size - 1)
                    seen.update(range(start, end))
        return [word for part in parts for word in part]


def _cache_match_length(search: Callable[[str], re.Match[str] | None]) -> Callable[[str], int]:
    @lru_cache(maxsize=8192)
    def measure_match(text: str) -> int:
        match = search(text)
        return len(match[0]) if match else 0

    return measure_match
