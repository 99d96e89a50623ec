"""Frames of nouns and adjectives."""

from counters.model.cue import Cue
from stream.lang.en import prepositions, words
from stream.lang.en.clauses import Clause, extract_clause_slots
from stream.lang.slots import ObservedSlot, create_nominal_cue
from stream.lang.tokens import Token
from stream.lang.tree import get_left_edge

_CLAUSE_DEPS = frozenset(("ccomp", "xcomp"))
_COMPLEMENT_DEPS = _CLAUSE_DEPS | {"prep"}
_ADJECTIVE_CLAUSE_SLOTS = frozenset(("that", "wh", "inf", "pp:for"))
_DEGREE_WORDS = frozenset(("too", "so", "enough", "as"))
# The phrase after a subject cannot be the verb's. After a predicate, it may modify the clause.
_HEAD_FEATURES = {
    "nsubj": " subject", "nsubjpass": " subject", "attr": " predicate", "appos": " predicate",
    "pobj": " embedded",
}  # fmt: skip


def extract_noun_cue(noun: Token, lemma: str, tokens: list[Token]) -> Cue | None:
    """Handle "demand for copper", "the decision to close" and "the claim that it was rigged"."""
    if noun.text == "order" and noun.head.text in ("in", "In"):
        return None
    slots, clause = [], None
    for word in noun.children:
        if word.index < noun.index:
            continue
        if word.dep == "prep" and not prepositions.is_misattached(word):
            if (noun.head.text.lower(), noun.text, word.text) in words.COMPLEX_PREPOSITIONS:
                return None
            head_feature = _HEAD_FEATURES.get(noun.dep, "")
            if slot := prepositions.extract_pp_slot(word, noun.index, tokens, head_feature):
                slots.append(slot)
        elif word.dep in ("acl", "ccomp") and not clause and (clause := _extract_noun_clause(word)):
            slots.append(clause)
    return create_nominal_cue(noun, lemma, "noun", slots)


def _extract_noun_clause(verb: Token) -> ObservedSlot | None:
    clause = Clause(verb)
    if clause.conjunction == "whether":
        return ObservedSlot("wh", clause.marker, "whether")
    if clause.conjunction == "that":
        return ObservedSlot("that", clause.marker)
    if clause.to is not None and clause.subject is None:
        return ObservedSlot("inf", clause.to, verb.lemma)
    return None


def extract_adjective_cue(adjective: Token, lemma: str, tokens: list[Token]) -> Cue | None:
    """Handle "proud of it", "reluctant to lend" and "it is clear that it failed"."""
    dependents = [word for word in adjective.children if word.index > adjective.index]
    if adjective.dep == "acomp" and not any(word.dep in _COMPLEMENT_DEPS for word in dependents):
        dependents = _find_copula_phrase(adjective)
    # In "too old to work", "as old as it" and "the oldest of them", the complement is the degree's.
    is_graded = any(word.text in _DEGREE_WORDS for word in adjective.children)
    superlative_prepositions = ("of", "in", "among") if adjective.tag == "JJS" else ()
    excluded = ("as", "for") if is_graded else superlative_prepositions
    slots = []
    for word in dependents:
        # The parser labels the clause of "fair for him to pay" as adverbial.
        is_for_clause = word.dep == "advcl" and get_left_edge(word).text == "for"
        if word.dep == "prep" and word.text not in excluded:
            head_feature = "" if word.head is adjective else " copula"
            if slot := prepositions.extract_pp_slot(word, adjective.index, tokens, head_feature):
                slots.append(slot)
        elif (word.dep in _CLAUSE_DEPS or is_for_clause) and not is_graded:
            position = "adjacent" if word.head is adjective else "copula"
            clause = extract_clause_slots(adjective, word, tokens, position) or []
            if all(s.notation in _ADJECTIVE_CLAUSE_SLOTS and s.features != "free" for s in clause):
                slots += clause
            break
    return create_nominal_cue(adjective, lemma, "adj", slots)


def _find_copula_phrase(adjective: Token) -> list[Token]:
    """Return the phrase directly after a predicate, which the parser attaches to the copula."""
    for word in adjective.head.children:
        if word.index > adjective.index:
            return [word] if get_left_edge(word).index == adjective.index + 1 else []
    return []


def is_adjectival(participle: Token) -> bool:
    """Detect a participle used as an adjective: "seems concerned", "is very interested"."""
    if participle.dep == "acomp":
        return not any(map(prepositions.is_stranded, participle.children))
    for word in participle.children:
        if word.index == participle.index - 1:
            return word.text in words.DEGREE_ADVERBS
    return False
