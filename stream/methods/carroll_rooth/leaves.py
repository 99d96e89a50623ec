"""Converts a sentence to the parser's input: segments of chunks with terminals and head words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from stream.lang.en.headwords import lemmatize_word
from stream.lang.en.words import PARTICLES, PREPOSITIONS
from stream.lang.tokens import Token
from stream.methods.carroll_rooth.grammar import Terminal
from stream.methods.carroll_rooth.rules import CHOICES, END, OTHER, START
from stream.methods.chunks import VERB_KINDS, Chunk, find_chunks

# Longer sentences are split, which bounds the cubic parse time and prevents underflow.
_MAX_SEGMENT_LENGTH = 36
_POS_BY_KIND = {"noun": "noun", "adjective": "adj"} | dict.fromkeys(VERB_KINDS, "verb")


class Leaf(NamedTuple):
    """The model's representation of a chunk."""

    terminal: Terminal
    head: str = ""
    """The word's name in the model's counters. Empty for a name, a number or punctuation."""
    lemma: str = ""
    """Empty unless the chunk's frame belongs in the lexicon."""
    pos: str = ""


_START, _END = Leaf((START, OTHER)), Leaf((END, OTHER))


def iter_segments(tokens: list[Token]) -> Iterator[tuple[list[Leaf], list[Token]]]:
    """Yield each segment's leaves, between a start and an end leaf, and their head tokens."""
    leaves: list[Leaf] = []
    words: list[Token] = []
    for kind, word, is_passive in _insert_speech_chunks(find_chunks(tokens)):
        follows_verb = kind == "particle" and leaves and leaves[-1].pos == "verb"
        if follows_verb and leaves[-1].lemma and word.text in PARTICLES:
            terminal, head, lemma, pos = leaves[-1]
            particle = f" {word.text}"
            leaves[-1] = Leaf(terminal, head + particle, lemma + particle, pos)
        else:
            text = word.text if word.index else word.text.lower()
            leaves.append(_create_leaf(kind, is_passive, text, word.lemma, word.tag))
            words.append(word)
    start = 0
    while start < len(leaves):
        stop = start + _MAX_SEGMENT_LENGTH
        if stop < len(leaves):
            boundaries = (i + 1 for i in range(start, stop) if leaves[i].terminal[0] == "comma")
            stop = max(boundaries, default=stop)
        yield [_START, *leaves[start:stop], _END], [words[0], *words[start:stop]]
        start = stop


def _insert_speech_chunks(chunks: list[Chunk]) -> list[Chunk]:
    """Replace quotation marks by one chunk for direct speech, after its verb in either order."""
    kinds = [chunk[0] for chunk in chunks]
    if "open" not in kinds and "close" not in kinds:
        return chunks
    result: list[Chunk] = []
    for index, chunk in enumerate(chunks):
        previous_kinds = kinds[max(index - 3, 0) : index]
        if chunk.kind == "open" and previous_kinds[-1:] == ["comma"]:
            result[-1] = chunk._replace(kind="speech")
        elif chunk.kind not in ("open", "close"):
            result.append(chunk)
            if chunk.kind == "finite" and "close" in previous_kinds and "comma" in previous_kinds:
                quote = chunks[index - len(previous_kinds) + previous_kinds.index("close")]
                result.append(quote._replace(kind="speech"))
    return result


@lru_cache(maxsize=1 << 16)
def _create_leaf(kind: str, is_passive: bool, text: str, lemma: str, tag: str) -> Leaf:
    pos = _POS_BY_KIND.get(kind, "")
    if is_passive:
        kind = "participle" if kind in ("bare", "participle") else f"{kind} passive"
    word = text.lower()
    if kind == "preposition":
        word = PREPOSITIONS.get(word, "")
    choice = next((c for c in (word, tag[:3]) if c in CHOICES.get(kind, ())), OTHER)
    if choice != OTHER:
        return Leaf((kind, choice), f"{kind} {choice}")
    if not pos or tag[0] != {"verb": "V", "noun": "N", "adj": "J"}[pos]:
        return Leaf((kind, OTHER))
    lemma = lemmatize_word(text, lemma, tag)
    # A participle on its own is too often a past tense or an adjective to be evidence.
    head = lemma and f"{pos} {lemma}"
    return Leaf((kind, OTHER), head, "" if kind == "participle" else lemma, pos)
