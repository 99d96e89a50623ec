"""The words that may govern a correlative, by clause structure, after de Lima's table."""

from collections.abc import Iterator

from counters.methods.de_lima import Candidate
from framelex.frames import Slot, format_frame
from stream.lang.de.words import AUXILIARIES, GOVERNED_CASES, PRONOMINAL_ADVERBS
from stream.lang.tokens import Token
from stream.methods.de_lima.shallow_parser import Chunk, Clause
from stream.methods.de_lima.words import Uses

_Governor = tuple[int, str, tuple[str, ...]]
"""A token index, its assumed part of speech, and its slots other than the preposition."""


def find_candidates(
    clause: Clause, tokens: list[Token], uses: list[Uses]
) -> dict[Candidate, Token]:
    """Return the candidate set of `clause`, with the token of each candidate."""
    preposition = PRONOMINAL_ADVERBS[tokens[clause.adverb].text.lower()]
    slot = str(Slot("pp", preposition, GOVERNED_CASES[preposition]))
    return {
        Candidate(pos, use.lemma, format_frame((*slots, slot))): tokens[index]
        for index, pos, slots in _iter_governors(clause, tokens)
        for use in uses[index]
        if use.pos == pos
    }


def _iter_governors(clause: Clause, tokens: list[Token]) -> Iterator[_Governor]:
    if not clause.verbs:
        return
    chunks = _merge_genitives(clause.chunks, tokens)
    nouns = [chunk.head for chunk in chunks if chunk.kind == "noun"]
    auxiliaries = {AUXILIARIES.get(tokens[verb].text.lower()) for verb in clause.verbs}
    verb = max((v for v in clause.verbs if tokens[v].text.lower() not in AUXILIARIES), default=None)
    is_reflexive = any(chunk.kind == "reflexive" for chunk in chunks)
    is_participle = verb is not None and tokens[verb].tag == "VVPP" and "haben" not in auxiliaries
    if verb is None:
        if clause.adjective is not None:
            yield clause.adjective, "adj", ()
    elif is_participle and "werden" in auxiliaries:
        yield verb, "verb", ("np:acc",)
        if not nouns or tokens[nouns[0]].text.lower() == "es":
            yield verb, "verb", ()
    else:
        yield verb, "verb", ("refl",) if is_reflexive else _guess_objects(nouns, tokens)
        if is_participle and "sein" in auxiliaries:
            yield verb, "adj", ()
    if nouns and (len(nouns) > 1 or clause.finite is None or nouns[0] > clause.finite):
        yield nouns[-1], "noun", ()
    if chunks and chunks[-1].kind == "pp" and chunks[-1].stop == clause.adverb:
        yield chunks[-1].head, "noun", ()


def _guess_objects(nouns: list[int], tokens: list[Token]) -> tuple[str, ...]:
    """One noun chunk is the subject. A second is an accusative, unless either is a dative."""
    if len(nouns) < 2:
        return ()
    return ("np:dat",) if any("Case=Dat" in tokens[noun].morph for noun in nouns) else ("np:acc",)


def _merge_genitives(chunks: list[Chunk], tokens: list[Token]) -> list[Chunk]:
    """Merge a genitive into the preceding chunk: "der Chef der Bahn"."""
    merged: list[Chunk] = []
    for chunk in chunks:
        is_adjacent = merged and merged[-1].stop == chunk.start and chunk.kind == "noun"
        if is_adjacent and "Case=Gen" in tokens[chunk.start].morph:
            merged[-1] = merged[-1]._replace(stop=chunk.stop)
        else:
            merged.append(chunk)
    return merged
