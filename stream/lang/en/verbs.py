"""Verb frames: collects the dependents, then normalizes voice, gaps and coordination.

Each function returns None for a use whose frame is ambiguous.
"""

from counters.model.cue import INTRANSITIVE, Cue
from stream.lang.en import clauses, gaps, objects
from stream.lang.en.dependents import VerbContext
from stream.lang.en.prepositions import extract_pp_slot, is_stranded
from stream.lang.slots import ObservedSlot, Slots, create_cue
from stream.lang.tokens import Token
from stream.lang.tree import find_child, get_right_edge

_SURE_INTRANSITIVE = ObservedSlot(INTRANSITIVE, features="sure")


def extract_verb_cue(verb: Token, lemma: str, tokens: list[Token]) -> Cue | None:
    if (is_passive := objects.is_passive(verb)) is None:
        return None
    context = VerbContext(verb, tokens, is_passive)
    if context.is_misparsed or (slots := _extract_complements(context)) is None:
        return None
    if is_passive:
        slots = _convert_to_active(context, slots)
    elif not slots:
        slots = _find_displaced_object(context)
    # No English verb takes three objects, or two and a clause.
    if slots is None or len(slots) > 2:
        return None
    direct_object = context.objects[-1] if context.objects else None
    voice_feature = " passive" if is_passive else ""
    for preposition in context.prepositions:
        if is_passive and preposition.text == "by":
            continue
        if slot := extract_pp_slot(preposition, context.end, tokens, voice_feature, direct_object):
            slots.append(slot)
    if context.particle is not None:
        lemma = f"{lemma} {context.particle.text}"
    return create_cue(verb, lemma, "verb", slots, context.particle)


def _extract_complements(context: VerbContext) -> Slots | None:
    """Return the slots of the objects, predicates and clauses in the parse."""
    verb, clause = context.verb, context.clause
    slots = []
    for noun in context.objects:
        slots.append(objects.create_direct_object_slot(noun, context.next_token))
    if predicate := context.predicate:
        if clause is not None and clause.index < predicate.index:
            return None  # "make voting harder"
        if not (slots or context.is_passive) and objects.find_antecedent(verb):
            return None  # "rulings he deems unjust"
        return [*slots, ObservedSlot("ap", predicate, predicate.text.lower())]
    if clause is not None:
        return _add_clause_slots(context, clause, slots)
    if context.speech is not None:
        speech = clauses.find_fronted_speech(verb, context.speech, context.tokens)
        if not slots:
            return [speech] if speech else None
        if speech is not None and speech.notation == "quote":
            slots.append(speech)
    elif verb.dep == "parataxis" and context.subject and not slots:
        speech = clauses.find_split_speech(verb, context.subject, context.tokens)
        return [speech] if speech else None
    return slots


def _add_clause_slots(context: VerbContext, clause: Token, slots: Slots) -> Slots | None:
    verb, tokens = context.verb, context.tokens
    if verb.text == "going" and clause.dep == "xcomp":
        return None  # The future tense.
    if verb.dep == "csubj" and context.subject is not None:
        return None  # "What we want is that it ends"
    if not slots and clause.dep == "xcomp" and gaps.may_be_passive(context):
        return None  # "Growers urged to act"
    if clause.tag == "VBG" and not slots and _is_part_of_object(clause, tokens):
        return None
    if slots and context.objects[0].index < verb.index:
        return None  # "What they want to do": the object may belong to either verb.
    end = get_right_edge(context.objects[-1]) if slots else tokens[context.end]
    position = clauses.classify_clause_position(end, clause, bool(slots))
    if not slots and position == "distant" and objects.starts_object(context.next_token):
        return None
    clause_slots = clauses.extract_clause_slots(verb, clause, tokens, position, context.is_passive)
    if clause_slots is None:
        return None
    if clause_slots and position == "distant" and (slots or context.is_passive):
        # A clause this far from an object is a purpose clause or belongs to a noun.
        return slots + clause_slots if clause_slots[0].features == "distant marked" else slots
    return _repair_false_particle(context, slots + clause_slots)


def _is_part_of_object(gerund: Token, tokens: list[Token]) -> bool:
    """Detect "made *cutting* taxes a priority" and "replace *retiring* Senator Smith"."""
    if gerund.index + 1 < len(tokens) and tokens[gerund.index + 1].tag == "NNP":
        return True
    next_index = get_right_edge(gerund).index + 1
    if next_index < len(tokens) and tokens[next_index].tag in ("DT", "JJ", "JJR", "PRP$"):
        return True
    return find_child(gerund, ("ccomp", "oprd", "dative")) is not None


def _repair_false_particle(context: VerbContext, slots: Slots) -> Slots:
    """Handle "called on them to act", whose preposition the parser labels as a particle."""
    particle = context.particle
    if particle is None or particle.text != "on":
        return slots
    notations = [slot.notation for slot in slots]
    if notations == ["np", "inf"]:
        context.particle = None
        return [ObservedSlot("pp:on", particle, slots[0].filler, "adjacent infinitive"), slots[1]]
    if notations == ["inf"] and context.is_passive:
        context.particle = None
        context.prepositions.insert(0, particle)
    return slots


def _convert_to_active(context: VerbContext, slots: Slots) -> Slots | None:
    """Add the subject of a passive to `slots` as the object."""
    verb = context.verb
    is_reduced = verb.dep == "acl" and context.subject is None
    subject = verb.head if is_reduced else context.subject
    if context.speech is not None or (is_reduced and context.objects):
        return None
    # "Were relied on" has no object, but "the crime he was accused of" has one.
    if any(map(is_stranded, context.prepositions)) and objects.find_antecedent(verb) is None:
        return slots
    if subject is None:
        return [ObservedSlot("np", None, "", "passive"), *slots]
    if slots and slots[-1].notation in ("that", "wh") and subject.text in ("it", "It"):
        return slots  # "It is feared that"
    return [objects.create_object_slot(subject, "reduced" if is_reduced else "passive"), *slots]


def _find_displaced_object(context: VerbContext) -> Slots | None:
    """Find the shared or relativized object of a verb, or verify that it is intransitive."""
    verb = context.verb
    if any(map(is_stranded, context.prepositions)):
        return []
    if context.conjunct and (noun := objects.find_shared_object(verb, context.tokens)):
        return [objects.create_object_slot(noun, "shared")]
    if noun := objects.find_antecedent(verb):
        # "A place to live" is parsed like "a bill to pay", and "the idea that they rose" like
        # "the idea that they raised".
        is_ambiguous = context.conjunction or not clauses.Clause(verb).is_finite()
        if is_ambiguous or gaps.precedes_complement(context):
            return None
        return [objects.create_object_slot(noun, "gap")]
    if not gaps.is_intransitive(context):
        return None
    return [_SURE_INTRANSITIVE] if gaps.is_clearly_intransitive(context) else []
