"""Frames of nouns and adjectives."""

from functools import lru_cache

from counters.model.cue import Cue
from framelex.frames import Slot
from stream.lang.de.attachment import find_verb_ancestor, is_date, is_in_prefield
from stream.lang.de.case import DATIVE, infer_cases
from stream.lang.de.clauses import extract_clause_slot, is_subjunctive
from stream.lang.de.conjugation import is_participle
from stream.lang.de.dependents import Clause
from stream.lang.de.headwords import lemmatize_adjective, lemmatize_noun
from stream.lang.de.prepositions import PP_TAGS, extract_pp_slot, find_object, has_correlative
from stream.lang.slots import (
    ObservedSlot,
    Slots,
    create_nominal_cue,
    create_plain_cue,
    is_prepositional,
)  # fmt: skip
from stream.lang.tokens import Token
from stream.lang.tree import find_child

_NOUN_COMPLEMENT_DEPS = frozenset(("mnr", "op", "pg", "oc"))
_ADJECTIVE_COMPLEMENT_DEPS = frozenset(("mo", "op", "mnr", "sbp", "oc", "da"))
_DETERMINER_TAGS = frozenset(("ART", "PPOSAT", "PDAT"))


def extract_noun_cue(noun: Token, tokens: list[Token]) -> Cue | None:
    """Return the cue of a common noun: "das Interesse an dem Projekt"."""
    for word in noun.children:
        if word.dep in _NOUN_COMPLEMENT_DEPS:
            break
    else:
        return _create_plain_noun_cue(noun.text, noun.lemma, noun.morph)
    if (lemma := lemmatize_noun(noun.text, noun.lemma, noun.morph)) is None:
        return None
    slots = [] if is_date(noun) else _extract_noun_slots(noun, tokens)
    return create_nominal_cue(noun, lemma, "noun", slots)


def extract_attribute_cue(adjective: Token, tokens: list[Token]) -> Cue | None:
    """Return the cue of an attributive adjective: "die auf Spenden angewiesenen Kliniken"."""
    cue = _create_plain_attribute_cue(adjective.text, adjective.lemma)
    if cue is None or not adjective.children:
        return cue
    return _extract_modifier_cue(adjective, cue.lemma, "attribute", tokens)


def extract_adverb_cue(adjective: Token, tokens: list[Token]) -> Cue | None:
    """Return the cue of an adjective that modifies a verb, if it has a complement."""
    if find_child(adjective, _ADJECTIVE_COMPLEMENT_DEPS) is None:
        return None
    lemma = lemmatize_adjective(adjective.text, adjective.tag, adjective.lemma) or ""
    cue = _extract_modifier_cue(adjective, lemma, "adverb-of-verb", tokens)
    return cue if cue is not None and cue.spans else None


def extract_predicate_cues(
    adjective: Token, copula: Clause | None, tokens: list[Token]
) -> list[Cue]:
    """Return the cue of a predicate, if any. The phrases attached to `copula` count as its own."""
    # The clause of a stative passive already contains the participle's phrases.
    is_stative = adjective.tag == "VVPP" and copula and adjective is not copula.predicate
    phrases = [] if is_stative else _find_adjective_phrases(adjective)
    if copula is not None:
        phrases += copula.prepositions + copula.objects
        # If the subject is "es", the clause is the real subject: "Es ist wichtig, dass ...".
        if any(subject.text.lower() not in ("es", "das") for subject in copula.subjects):
            phrases += copula.complements
    cue = _create_adjective_cue(adjective, _extract_adjective_slots(adjective, phrases, "", tokens))
    return [] if cue is None else [cue]


@lru_cache(maxsize=1 << 16)
def _create_plain_noun_cue(form: str, lemma: str, morph: str) -> Cue | None:
    headword = lemmatize_noun(form, lemma, morph)
    return None if headword is None else create_plain_cue(headword, "noun", form)


@lru_cache(maxsize=1 << 15)
def _create_plain_attribute_cue(form: str, lemma: str) -> Cue | None:
    if form[0].isupper() and form.endswith("er"):
        return None  # Derived from a name: "Berliner".
    headword = lemmatize_adjective(form, "ADJA", lemma)
    return None if headword is None else create_plain_cue(headword, "adj", form)


def _extract_modifier_cue(
    adjective: Token, lemma: str, role: str, tokens: list[Token]
) -> Cue | None:
    role = "participle" if is_participle(lemma) else role
    slots = _extract_adjective_slots(adjective, _find_adjective_phrases(adjective), role, tokens)
    # "die in Wien lebende Autorin" and "die vom Rat gefassten Beschlüsse" are verb phrases.
    if slots and role == "participle":
        has_agent = any(Slot.parse(slot.notation).preposition in ("von", "durch") for slot in slots)
        if has_agent or lemma.endswith("end"):
            return None
    return _create_adjective_cue(adjective, slots)


def _extract_noun_slots(noun: Token, tokens: list[Token]) -> Slots:
    slots, clause = [], None
    for word in noun.children:
        if word.dep not in _NOUN_COMPLEMENT_DEPS:
            continue
        if word.tag[0] == "V":
            clause = clause or extract_clause_slot(word, tokens)
            if clause is None and is_subjunctive(word) and not find_child(word, ("cp",)):
                clause = ObservedSlot("that", word)  # "der Vorwurf, er habe ..."
        elif word.tag in PP_TAGS and (word.index > noun.index or word.tag == "PROAV"):
            if _replaces_genitive(word):
                continue
            if slot := extract_pp_slot(word, _classify_noun_position(noun, word), tokens):
                slots.append(slot)
    return slots if clause is None or has_correlative(slots) else [*slots, clause]


def _replaces_genitive(preposition: Token) -> bool:
    """Distinguish "der Bau von Wohnungen" from "der Abschied von der Kohle" by the determiner."""
    if preposition.text != "von" or preposition.dep == "op":
        return False
    nominal = find_object(preposition)
    return nominal is None or not any(word.tag in _DETERMINER_TAGS for word in nominal.children)


def _classify_noun_position(noun: Token, preposition: Token) -> str:
    """Return the position feature of a noun's phrase. Attachment in the prefield is unambiguous."""
    if preposition.index != noun.index + 1:
        return "apart"
    verb = find_verb_ancestor(noun)
    return "next prefield" if verb is not None and is_in_prefield(preposition, verb) else "next"


def _find_adjective_phrases(adjective: Token) -> list[Token]:
    return [word for word in adjective.children if word.dep in _ADJECTIVE_COMPLEMENT_DEPS]


def _extract_adjective_slots(
    adjective: Token, phrases: list[Token], role: str, tokens: list[Token]
) -> Slots:
    """Return the slots of `phrases`. A non-empty `role` replaces their position feature."""
    slots = []
    for word in phrases:
        if word.tag in PP_TAGS:
            position = role or _classify_predicate_position(adjective, word, tokens)
            if slot := extract_pp_slot(word, position, tokens):
                slots.append(slot)
        elif word.dep == "da" and infer_cases(word) & DATIVE and word.tag != "PRF":
            slots.append(ObservedSlot("np:dat", word))
        elif word.dep == "oc" and word.tag[0] == "V":
            slots += filter(None, [extract_clause_slot(word, tokens)])
    return slots


def _classify_predicate_position(adjective: Token, preposition: Token, tokens: list[Token]) -> str:
    if preposition.index > adjective.index:
        return "next" if preposition.index == adjective.index + 1 else "apart"
    between = tokens[preposition.index + 1 : adjective.index]
    if any(word.tag.endswith("FIN") for word in between):
        return "fronted"
    return "middle" if any(word.tag.startswith("APPR") for word in between) else "last"


def _create_adjective_cue(adjective: Token, slots: Slots) -> Cue | None:
    if (lemma := lemmatize_adjective(adjective.text, adjective.tag, adjective.lemma)) is None:
        return None
    if slots:
        phrases = [slot for slot in slots if is_prepositional(slot.notation)]
        datives = [slot for slot in slots if slot.notation == "np:dat"]
        clauses = [slot for slot in slots if slot.notation in ("that", "wh", "inf")]
        slots = datives[:1] + phrases + ([] if has_correlative(phrases) else clauses[:1])
    return create_nominal_cue(adjective, lemma, "adj", slots)
