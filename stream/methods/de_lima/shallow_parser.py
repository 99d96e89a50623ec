"""The shallow parser: finds each correlative, and chunks the clause that it ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The adverb, the rest of the verb, and a "dass" clause, a question or a "zu" infinitive.
_CORRELATIVE = re.compile(r"A(?P<rest>J?[kfiZeFIz]*)q?,q?(?:T|p?w|[^,.fFuRT]*(?:z[iI]|Z))")
_MODIFIERS = r"d*(?:[aJq]*j)*q?"
_NOUN = rf"(?:{_MODIFIERS}[nN]+q?|r)"
# In "im Vorfeld Berichte" the second noun is no part of the prepositional chunk.
_OBJECT = rf"(?:{_MODIFIERS}[nN]N*q?|r)"
_CHUNK = re.compile(
    rf"(?P<pp>p{_OBJECT}(?:&{_OBJECT})?)|(?P<noun>{_NOUN}(?:&{_NOUN})?|[Rw]n?)|(?P<reflexive>s)"
)
_CLAUSE_START = re.compile(r".*(?:[,.]|(?<=[kfiZeFI])&|&(?=[fF]))")


class Chunk(NamedTuple):
    """A noun chunk, a prepositional one or a reflexive."""

    kind: str
    start: int
    stop: int
    head: int


class Clause(NamedTuple):
    """The clause of a correlative. All positions are token indexes."""

    adverb: int
    finite: int | None
    """The finite verb, if it stands before the adverb as in a main clause."""
    verbs: list[int]
    adjective: int | None
    chunks: list[Chunk]


def iter_correlative_clauses(letters: str) -> Iterator[Clause]:
    """Yield each clause that ends in a pronominal adverb followed by the clause it anticipates."""
    for match in _CORRELATIVE.finditer(letters) if "A" in letters else ():
        adverb, stop = match.start(), match.end("rest")
        boundary = _CLAUSE_START.match(letters, 0, adverb)
        start = boundary.end() if boundary else 0
        finite = max((i for i in range(start, adverb) if letters[i] in "fF"), default=None)
        verb_start = start if finite is None else finite
        verbs = [i for i in range(verb_start, stop) if letters[i] in "fiZeFI"]
        adjectives = [i for i in range(verb_start, stop) if letters[i] == "J"]
        chunks = list(map(_create_chunk, _CHUNK.finditer(letters, start, adverb)))
        yield Clause(adverb, finite, verbs, max(adjectives, default=None), chunks)


def _create_chunk(match: re.Match[str]) -> Chunk:
    start, stop = match.span()
    head = next((i for i in range(start, stop) if match.string[i] in "nNr"), start)
    return Chunk(str(match.lastgroup), start, stop, head)
