"""Verb frames. Each function returns None or no cue for a use whose frame is ambiguous."""

from counters.model.cue import Cue
from stream.lang.de import clauses, gaps, words
from stream.lang.de.attachment import Reattachments
from stream.lang.de.case import NOMINATIVE, infer_cases
from stream.lang.de.chains import Chain, Voice, build_chain, governs_verb, may_be_future
from stream.lang.de.dependents import Clause, build_clause, classify_position
from stream.lang.de.headwords import lemmatize_verb
from stream.lang.de.nominals import extract_predicate_cues
from stream.lang.de.objects import extract_active_objects, extract_passive_objects
from stream.lang.de.prepositions import extract_pp_slot, has_correlative
from stream.lang.slots import ObservedSlot, Slots, create_cue, has_slot
from stream.lang.tokens import Token

_AUXILIARY_LEMMAS = frozenset(words.AUXILIARIES.values())


def extract_verb_cues(verb: Token, reattachments: Reattachments, tokens: list[Token]) -> list[Cue]:
    """Return the cues of `verb` and of its predicative adjective."""
    chain = None if verb.tag[1] != "V" and governs_verb(verb) else build_chain(verb)
    if chain is None:
        return []
    # Under an auxiliary, a form in "-t" is a participle regardless of its tag.
    is_participle = len(chain.verbs) > 1 and verb.text[-1] == "t"
    if (lemma := lemmatize_verb(verb.text, "VVPP" if is_participle else verb.tag)) is None:
        return []
    if chain.voice is Voice.PASSIVE and lemma == verb.text and may_be_future(chain):
        return []
    clause = build_clause(chain, reattachments, tokens)
    if chain.voice is Voice.STATIVE:
        return extract_predicate_cues(verb, clause, tokens)
    cues = []
    if (predicate := clause.predicate) and predicate.tag in ("ADJD", "VVPP"):
        if lemma in words.COPULAS:
            copula_cue = create_cue(verb, lemma, "verb", [ObservedSlot("ap", predicate)])
            return [*extract_predicate_cues(predicate, clause, tokens), copula_cue]
        cues = extract_predicate_cues(predicate, None, tokens)
    if (slots := _extract_slots(chain, clause, tokens)) is None:
        return cues
    if particle := clause.particle:
        # "Ist vorbei" and "muss her" are two words in the infinitive as well.
        if lemma == "sein" or lemma in words.MODALS or not _is_particle(particle, clause, slots):
            return cues
        if _is_adposition(particle, slots, tokens):
            return cues
        lemma = particle.text.lower() + lemma
    elif lemma in _AUXILIARY_LEMMAS and not _is_main_verb(lemma, verb, slots, tokens):
        return cues
    return [*cues, create_cue(verb, lemma, "verb", slots, particle)]


def _is_particle(particle: Token, clause: Clause, slots: Slots) -> bool:
    """Distinguish a particle from the adverb in "steigt wieder" and "..., heißt es weiter"."""
    if (word := particle.text.lower()) in words.ADVERB_PARTICLES:
        return not clause.complements and (word != "wieder" or has_slot(slots, "np:acc"))
    return word in words.PARTICLES


def _is_adposition(particle: Token, slots: Slots, tokens: list[Token]) -> bool:
    """Detect "von Montag *an*" and "*vor* oder nach der Wahl"."""
    next_tags = [word.tag for word in tokens[particle.index + 1 : particle.index + 3]]
    if next_tags == ["KON", "APPR"] and tokens[particle.index + 1].text == "oder":
        return True
    von_features = (slot.features or "" for slot in slots if slot.notation == "pp:von:dat")
    return particle.text == "an" and any("time" in features for features in von_features)


def _is_main_verb(lemma: str, verb: Token, slots: Slots, tokens: list[Token]) -> bool:
    """Distinguish "Sie mag Hunde" from an auxiliary whose main verb is misattached."""
    if lemma in words.COPULAS:
        return has_slot(slots, "ap") and not has_slot(slots, "np:acc")
    return has_slot(slots, "np:acc") and not gaps.has_nearby_non_finite_verb(verb, tokens)


def _extract_slots(chain: Chain, clause: Clause, tokens: list[Token]) -> Slots | None:
    if gaps.has_misattached_nominal(chain, clause, tokens):
        return None
    is_passive = chain.voice is Voice.PASSIVE
    extract_objects = _extract_passive_slots if is_passive else _extract_active_slots
    if (slots := extract_objects(chain, clause, tokens)) is None:
        return None
    is_transitive = bool(slots) and has_slot(slots, "np:acc")
    if clause.predicate is not None:
        slots.append(ObservedSlot("ap", clause.predicate))
    sole_feature = " sole" if len(clause.prepositions) == 1 and not is_transitive else ""
    for preposition in clause.prepositions:
        if not (is_passive and _is_agent(preposition)):
            position = classify_position(preposition, clause, tokens) + sole_feature
            if slot := extract_pp_slot(preposition, position, tokens):
                slots.append(slot)
    if clause.prepositions and has_correlative(slots):
        return slots
    if complement := _find_complement_clause(chain, clause, is_transitive, tokens):
        return [*(slot for slot in slots if not _is_placeholder(slot)), complement]
    if is_transitive or clause.predicate or not gaps.may_lack_object(chain, clause, tokens):
        return slots
    return None


def _extract_active_slots(chain: Chain, clause: Clause, tokens: list[Token]) -> Slots | None:
    top_verb = clause.top_verb
    if not (clause.subjects or clause.has_expletive or clause.subject_clause):
        if not (top_verb.dep == "cj" or top_verb.tag == "VVIMP" or clauses.has_zu(top_verb)):
            return None
        # In "und die Preise steigen", the parser labels the subject as an object.
        for word in clause.objects if top_verb.tag.endswith("FIN") else ():
            if word.index < top_verb.index and infer_cases(word) & NOMINATIVE:
                return None
    slots = extract_active_objects(clause.subjects, clause.objects, tokens)
    if slots is None or chain.voice is not Voice.PERFECT_WITH_SEIN:
        return slots
    is_ambiguous = has_slot(slots, "np:acc") or gaps.may_be_stative(chain.verbs[0], clause)
    return None if is_ambiguous else slots


def _extract_passive_slots(chain: Chain, clause: Clause, tokens: list[Token]) -> Slots | None:
    top_verb, subjects = clause.top_verb, clause.subjects
    # An "es" in the prefield is an expletive, not a subject: "Es wurde getanzt".
    if clause.is_verb_second and clause.has_es_subject() and subjects[0].index < top_verb.index:
        subjects = subjects[1:]
    slots = extract_passive_objects(subjects, clause.objects, tokens)
    if slots is None or subjects or has_slot(slots, "np:acc"):
        return slots
    if clauses.has_zu(top_verb) and top_verb is not chain.verbs[0]:
        return [*slots, ObservedSlot("np:acc", features="sure passive")]
    # A conjunct may share a subject, and an impersonal passive is singular.
    return None if top_verb.dep == "cj" or "Plur" in top_verb.morph else slots


def _find_complement_clause(
    chain: Chain, clause: Clause, is_transitive: bool, tokens: list[Token]
) -> ObservedSlot | None:
    heads = clause.complements
    # In a passive or beside another subject, a clause labelled as the subject is an object.
    if clause.subject_clause is not None and not is_transitive:
        has_other_subject = clause.subjects and not clause.has_es_subject()
        if has_other_subject or chain.voice is Voice.PASSIVE:
            heads = [*heads, clause.subject_clause]
    for head in heads:
        slot = clauses.extract_clause_slot(head, tokens)
        if slot is None and head.tag.endswith("INF") and head.dep == "oc":
            slot = ObservedSlot("bare", head) if clauses.is_bare_infinitive(head, tokens) else None
        elif slot is None and not is_transitive:
            slot = clauses.extract_speech_slot(head, tokens)
        if slot is not None:
            return slot
    if heads or is_transitive or clause.predicate is not None:
        return None
    return _find_fronted_quote(clause, tokens) or _find_detached_clause(chain, clause, tokens)


def _find_detached_clause(chain: Chain, clause: Clause, tokens: list[Token]) -> ObservedSlot | None:
    """Find a clause after the verb that the parser attached to another word: "prüft, ob ..."."""
    boundary = gaps.find_clause_boundary(chain, clause, tokens)
    if boundary is None or boundary.index + 1 == len(tokens):
        return None
    first = tokens[boundary.index + 1]
    if boundary.text == ":":
        return ObservedSlot("quote") if first.text in words.QUOTATION_MARKS else None
    if (notation := clauses.CONJUNCTIONS.get(first.text)) is None:
        return None
    if chain.voice is not Voice.PASSIVE and (clause.has_es_subject() or not clause.subjects):
        return None
    # In "so schnell, dass ..." and "mit der Frage, ob ...", the parser's governor is correct.
    governor = first.head.head
    return None if governor.tag in ("ADV", "ADJD", "NN", "PROAV") else ObservedSlot(notation, first)


def _find_fronted_quote(clause: Clause, tokens: list[Token]) -> ObservedSlot | None:
    """Find a quotation that the parser did not attach: "„...“, sagte sie"."""
    index = clause.top_verb.index
    if index < 3 or not clause.top_verb.tag.endswith("FIN"):
        return None
    previous = {tokens[index - 1].text, tokens[index - 2].text}
    return ObservedSlot("quote") if "," in previous and previous & words.QUOTATION_MARKS else None


def _is_agent(preposition: Token) -> bool:
    """Return whether a phrase in a passive is the subject of the corresponding active."""
    if preposition.dep in ("sbp", "op"):
        return preposition.dep == "sbp"
    return preposition.text.lower() in ("von", "vom")


def _is_placeholder(slot: ObservedSlot) -> bool:
    """Detect an "es" that only anticipates the clause: "lehnt es ab, zu zahlen"."""
    return slot.notation == "np:acc" and slot.marker is not None and slot.marker.text == "es"
