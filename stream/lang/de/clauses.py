"""Clausal complements: "dass" clauses, questions, infinitives and reported speech."""

from stream.lang.de.words import QUESTION_TAGS, QUOTATION_MARKS
from stream.lang.slots import ObservedSlot
from stream.lang.tokens import Token
from stream.lang.tree import find_child, get_left_edge, get_right_edge

CONJUNCTIONS = {"dass": "that", "daß": "that", "ob": "wh"}
_LEADING_TAGS = frozenset(("$,", "$(", "KON", "APPR"))
_CLAUSE_DEPS = frozenset(("re", "oc"))
# The maximum number of tokens between a correlative and its comma.
_MAX_BRACKET_LENGTH = 4


def extract_clause_slot(head: Token, tokens: list[Token]) -> ObservedSlot | None:
    """Return the slot of a clause that is marked by "dass", "ob", a question word or "zu"."""
    if conjunction := find_child(head, ("cp",)):
        notation = CONJUNCTIONS.get(conjunction.text.lower())
        return ObservedSlot(notation, conjunction) if notation else None
    if has_zu(head):
        return ObservedSlot("inf", head)
    # Skip punctuation, conjunctions and a preposition before the question word: "mit wem".
    first = get_left_edge(head)
    while first.index < head.index and first.tag in _LEADING_TAGS:
        first = tokens[first.index + 1]
    is_verb_final = head.index + 1 == len(tokens) or tokens[head.index + 1].tag[0] in "$KV"
    return ObservedSlot("wh", first) if first.tag in QUESTION_TAGS and is_verb_final else None


def extract_speech_slot(head: Token, tokens: list[Token]) -> ObservedSlot | None:
    """Return the slot of a main clause that is quoted or reported: "Die Lage sei ernst"."""
    if find_child(head, ("cp",)) is not None:
        return None
    start, end = get_left_edge(head).index, get_right_edge(head).index
    edge_tokens = (*tokens[max(start - 1, 0) : start + 1], *tokens[end : end + 2])
    is_quoted = any(token.text in QUOTATION_MARKS for token in edge_tokens)
    if is_quoted and not is_subjunctive(head):
        return ObservedSlot("quote", head)
    return ObservedSlot("that", head) if head.tag.endswith("FIN") else None


def has_zu(verb: Token) -> bool:
    """Return whether `verb` is an infinitive with "zu": "zu senken", "teilzunehmen"."""
    return verb.tag == "VVIZU" or any(word.tag == "PTKZU" for word in verb.children)


def is_bare_infinitive(verb: Token, tokens: list[Token]) -> bool:
    """Distinguish "ließ ihn warten" from a separate clause, which a comma delimits."""
    start, end = sorted((verb.index, verb.head.index))
    return not any(word.tag in ("$,", "$.") for word in tokens[start:end])


def is_subjunctive(verb: Token) -> bool:
    return "Mood=Sub" in verb.morph


def is_correlative(adverb: Token, tokens: list[Token]) -> bool:
    """Return whether a pronominal adverb anticipates a clause: "warten darauf, dass ..."."""
    if adverb.text[0] in "wW":
        return False
    if find_child(adverb, _CLAUSE_DEPS) is not None:
        return True
    # The parser often attaches the clause to the verb, so also search past the verb bracket.
    for word in tokens[adverb.index + 1 : adverb.index + _MAX_BRACKET_LENGTH + 1]:
        if word.text == ",":
            return starts_complement(word.index + 1, tokens)
        if word.tag[0] != "V" and word.tag not in ("PTKVZ", "PTKZU", "ADJD"):
            break
    return False


def starts_complement(index: int, tokens: list[Token]) -> bool:
    """Return whether a clause with "dass", a question word or "zu" starts at `index`."""
    if index >= len(tokens):
        return False
    first = tokens[index]
    if first.text in CONJUNCTIONS or first.tag in QUESTION_TAGS:
        return True
    if first.tag in ("KOUI", "KOUS", "PRELS", "KON"):
        return False
    for word in tokens[index : index + 25]:
        if word.tag in ("PTKZU", "VVIZU"):
            return True
        if word.tag.endswith("FIN") or word.tag in ("$,", "$."):
            break
    return False
