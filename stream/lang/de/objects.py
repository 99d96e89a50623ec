"""Objects and reflexives. The case of the word forms overrides the parser's labels."""

from stream.lang.de.case import ACCUSATIVE, ANY_CASE, DATIVE, GENITIVE, NOMINATIVE, infer_cases
from stream.lang.de.prepositions import classify_noun
from stream.lang.de.words import QUANTIFIERS, REFLEXIVE_SUBJECTS
from stream.lang.slots import ObservedSlot, Slots, has_slot
from stream.lang.tokens import Token
from stream.lang.tree import get_left_edge

_CASE_BY_DEP = {"oa": ACCUSATIVE, "oa2": ACCUSATIVE, "da": DATIVE, "og": GENITIVE}
_ADVERB_TAGS = frozenset(("ADJD", "ADV"))
_DEGREE_WORDS = frozenset(("viel", "mehr", "wenig", "weniger"))
_NOTATION_BY_CASE = {ACCUSATIVE: "np:acc", DATIVE: "np:dat", GENITIVE: "np:gen"}


def extract_active_objects(
    subjects: list[Token], objects: list[Token], tokens: list[Token]
) -> Slots | None:
    """Return the slots of an active verb's objects, or None if their roles are ambiguous."""
    if len(subjects) > 1:
        return None
    subject = subjects[0] if subjects else None
    if subject and (not infer_cases(subject) & NOMINATIVE or _is_dative_relative(subject)):
        return None
    return _extract_objects(objects, subject, tokens) if objects else []


def extract_passive_objects(
    subjects: list[Token], objects: list[Token], tokens: list[Token]
) -> Slots | None:
    """Return the objects of the corresponding active: "Er wurde geprüft" has an accusative."""
    slots = _extract_objects(objects, None, tokens)
    if slots is None or len(subjects) > 1:
        return None
    for subject in subjects:
        cases = infer_cases(subject)
        if not cases & (NOMINATIVE | DATIVE) or _continues_phrase(subject, tokens):
            return None
        case = ACCUSATIVE if cases & NOMINATIVE else DATIVE
        is_doubtful = _is_quantity(subject) or subject.text == "es" or cases == ANY_CASE
        slots.append(_create_slot(subject, case, "passive" if is_doubtful else "sure passive"))
    notations = {slot.notation for slot in slots}
    return slots if len(notations) == len(slots) and "refl" not in notations else None


def _extract_objects(
    objects: list[Token], subject: Token | None, tokens: list[Token]
) -> Slots | None:
    slots: Slots = []
    for nominal in objects:
        slot = _extract_object(nominal, subject, tokens)
        if slot is None or has_slot(slots, slot.notation):
            return None
        slots.append(slot)
    return slots


def _is_dative_relative(pronoun: Token) -> bool:
    """Detect "die Partei, *der* er angehört", whose pronoun the parser labels as the subject."""
    if pronoun.tag != "PRELS" or pronoun.text != "der":
        return False
    clause = pronoun.head
    return clause.dep == "rc" and clause.head.tag == "NN" and "Fem" in clause.head.morph


def _is_reflexive(nominal: Token, subject: Token | None) -> bool:
    """Distinguish "ich freue mich" from "er erinnert mich"."""
    if nominal.tag != "PRF" and nominal.tag != "PPER":
        return False
    pronoun = nominal.text.lower()
    if pronoun not in REFLEXIVE_SUBJECTS:
        return pronoun in ("sich", "einander")
    if subject is None:
        return nominal.tag == "PRF"
    return REFLEXIVE_SUBJECTS[pronoun] == subject.text.lower()


def _extract_object(
    nominal: Token, subject: Token | None, tokens: list[Token]
) -> ObservedSlot | None:
    if _is_reflexive(nominal, subject):
        return ObservedSlot("refl", nominal)
    if nominal.tag == "NN" and classify_noun(nominal.text) == "time":
        return None  # "Er schlief die ganze Nacht" looks like "Er genoss die ganze Nacht".
    if nominal.text in _DEGREE_WORDS:
        return None  # "telefoniert viel" looks like "weiß viel".
    if subject is None and nominal.text in REFLEXIVE_SUBJECTS and nominal.head.dep == "cj":
        return None  # "und kümmern uns" may be reflexive, but its subject is in another conjunct.
    if nominal.tag in _ADVERB_TAGS or _continues_phrase(nominal, tokens):
        return None
    cases = infer_cases(nominal)
    case = _CASE_BY_DEP.get(nominal.dep, ACCUSATIVE)
    if case == DATIVE and cases == GENITIVE:
        case = GENITIVE
    elif not cases & case:
        # "der Minister" labelled as an object is a mislabelled subject.
        case = 0 if cases & NOMINATIVE and cases & DATIVE else cases & (ACCUSATIVE | DATIVE)
    if case not in _NOTATION_BY_CASE:
        return None
    return _create_slot(nominal, case, _classify_certainty(nominal, cases, subject))


def _continues_phrase(nominal: Token, tokens: list[Token]) -> bool:
    """Return whether `nominal` is part of a prepositional phrase: "auf Reisen und *Besuche*"."""
    start = get_left_edge(nominal).index
    if start < 2:
        return False
    previous_tag = tokens[start - 1].tag
    if previous_tag == "KON":
        return tokens[start - 2].tag == "NN" and nominal.head.dep != "cj"
    return previous_tag in ("APPR", "APPRART", "ADJA")


def _classify_certainty(nominal: Token, cases: int, subject: Token | None) -> str:
    """Return the feature for how reliably the form of `nominal` identifies an object."""
    if _is_quantity(nominal):
        return "quantity"
    if cases & NOMINATIVE and subject is not None and subject.text in ("es", "Es"):
        return "beside-es"
    if cases & ACCUSATIVE and cases & DATIVE:
        return "caseless"
    # "die Stadt" may be the subject, unless the clause has an unambiguous nominative.
    if cases & NOMINATIVE and (subject is None or infer_cases(subject) & ACCUSATIVE):
        return "declined"
    return "sure"


def _is_quantity(nominal: Token) -> bool:
    """Return whether an accusative may be an adverb of degree: "telefoniert viel"."""
    if nominal.tag == "NN" and classify_noun(nominal.text) == "number":
        return True
    return nominal.tag == "CARD" or nominal.text.lower() in QUANTIFIERS


def _create_slot(nominal: Token, case: int, features: str) -> ObservedSlot:
    filler = nominal.lemma if nominal.tag == "NN" else ""
    return ObservedSlot(_NOTATION_BY_CASE[case], nominal, filler, features)
