"""Clausal complements: finite clauses, questions, quotations, infinitives and small clauses."""

from stream.lang.en import words
from stream.lang.en.objects import create_object_slot
from stream.lang.slots import ObservedSlot, Slots
from stream.lang.tokens import Token
from stream.lang.tree import find_child, get_left_edge

_FINITE_TAGS = frozenset(("VBD", "VBZ", "VBP", "MD"))


class Clause:
    """The subject and function words that precede the verb of a clause."""

    __slots__ = ("conjunction", "form", "marker", "subject", "to", "verb")

    def __init__(self, verb: Token) -> None:
        self.verb = verb
        self.subject: Token | None = None
        self.marker: Token | None = None
        self.to: Token | None = None
        form = ""
        for child in verb.children:
            if child.index > verb.index:
                break
            if child.dep in words.SUBJECT_DEPS:
                self.subject = child
            elif child.dep in ("aux", "auxpass"):
                form = form or child.tag
                if child.tag == "TO":
                    self.to = child
            elif child.dep == "mark":
                self.marker = self.marker or child
        self.form = form or verb.tag  # The tag of the first verb of the chain, or `TO`.
        self.conjunction = self.marker.text.lower() if self.marker else ""

    def is_finite(self) -> bool:
        """A pronoun's case overrides the verb's tag: "let them go", "insist they go"."""
        subject = self.subject.text if self.subject else ""
        if subject in words.SUBJECT_PRONOUNS:
            return True
        return self.form in _FINITE_TAGS and subject not in ("me", "him", "her", "us", "them")


def classify_clause_position(end: Token, verb: Token, is_object: bool = False) -> str:
    """Return the position feature of a clause relative to `end`, its head or the head's object."""
    gap = get_left_edge(verb).index - end.index
    if gap > 2 or (gap == 2 and is_object):
        return "distant"
    if not is_object:
        return "adjacent"
    is_person = end.pos == "PROPN" or end.text in words.OBJECT_PRONOUNS
    return "after-person" if is_person else "after-object"


def extract_clause_slots(
    head: Token, verb: Token, tokens: list[Token], position: str, is_passive: bool = False
) -> Slots | None:
    """Return the slots of the clause of `verb` after `head`, or None for an implausible parse."""
    clause, first = Clause(verb), get_left_edge(verb)
    if first.index < head.index:
        return None
    if first.index < verb.index and (first.pos == "PUNCT" or first.text in ("exactly", "just")):
        first = tokens[first.index + 1]
    previous = tokens[first.index - 1]
    if previous.tag == "``" and tokens[first.index - 2].tag in (",", ":"):
        return [ObservedSlot("quote", previous)]
    if clause.conjunction == "that":
        return [ObservedSlot("that", clause.marker, "", f"{position} marked")]
    if previous.tag in (",", ":"):
        return None
    if previous.tag in words.WH_TAGS and previous is not head:
        # In "what you want to do", the parser attaches "what" to "do".
        return [_create_question_slot(previous, clause)]
    if first.text == "for" and clause.to is not None:
        subject = ObservedSlot("pp:for", first, "", "adjacent infinitive")
        return [subject, ObservedSlot("inf", clause.to, verb.lemma, "own-subject")]
    if _starts_question(first, verb):
        return [_create_question_slot(first, clause)]
    if clause.to is not None and clause.subject is not None:
        subject = create_object_slot(clause.subject)
        return [subject, ObservedSlot("inf", clause.to, verb.lemma, "own-subject")]
    if clause.to is not None:
        features = f"{position} passive" if is_passive else position
        return [ObservedSlot("inf", clause.to, verb.lemma, features)]
    if clause.conjunction:
        return []
    if not clause.is_finite():
        return _extract_small_clause(clause)
    # What remains is finite and has no conjunction: "said it fell", 'said "We will appeal"'.
    if clause.subject is None or verb.head.lemma in ("do", "have"):
        return None
    if previous.tag == "``" and first.text.istitle() and first.pos != "PROPN":
        return [ObservedSlot("quote", previous)]
    if clause.subject.tag != "PRP" and verb.pos != "AUX" and _may_be_tenseless(verb):
        slot = ObservedSlot("that", verb, "", f"{position} doubtful")
        return None if verb.head.tag in ("VB", "VBG") else [slot]
    return [ObservedSlot("that", verb, "", position)]


def _may_be_tenseless(verb: Token) -> bool:
    """Detect forms whose finite tag is unreliable: "helps firms adopt it", "wants it repealed"."""
    if verb.tag == "VBD":
        return verb.text.endswith("ed") and find_child(verb, ("dobj", "ccomp", "xcomp")) is None
    return verb.tag == "VBP"


def _starts_question(left_edge: Token, verb: Token) -> bool:
    """Distinguish "asked if it fell" from "said if it fell, he would go"."""
    if left_edge.tag not in words.WH_TAGS and left_edge.text not in ("if", "whether"):
        return False
    while left_edge is not verb and left_edge.head is not left_edge:
        if left_edge.dep in ("advcl", "csubj"):
            return False
        left_edge = left_edge.head
    return True


def _create_question_slot(left_edge: Token, clause: Clause) -> ObservedSlot:
    """Handle "asked whether it rose". A free relative ("took what he wanted") gets `free`."""
    word = left_edge.text.lower()
    if word.endswith("ever") or (word == "what" and clause.verb.head.lemma in ("do", "have")):
        return ObservedSlot("np", left_edge)
    if clause.to is not None or word in ("whether", "why", "which", "whose"):
        return ObservedSlot("wh", left_edge, word, "question")
    return ObservedSlot("wh", left_edge, word, word if word in ("how", "if") else "free")


def _extract_small_clause(clause: Clause) -> Slots | None:
    """Handle "let it stand", "saw it falling" and "made it clear", with or without a subject."""
    verb = clause.verb
    if clause.form in ("VB", "VBP"):
        predicate = ObservedSlot("bare", verb, verb.lemma)
    elif clause.form == "VBG":
        predicate = ObservedSlot("ing", verb, verb.lemma)
    elif clause.subject is not None and (clause.form == "VBN" or verb.tag[0] in "JN"):
        predicate = ObservedSlot("ap", verb, verb.text.lower())
    else:
        return None
    return [create_object_slot(clause.subject), predicate] if clause.subject else [predicate]


def find_fronted_speech(verb: Token, clause: Token, tokens: list[Token]) -> ObservedSlot | None:
    """Return the slot of speech before `verb`: '"We will appeal," she said', "It failed, she said".

    The parser gives the same label to the first of two main clauses, which is not a complement.
    """
    for boundary in reversed(tokens[clause.index : verb.index]):
        if boundary.tag == "''" or (boundary.head is verb and boundary.dep == "punct"):
            break
    if boundary.text in words.QUOTATION_MARKS:
        return ObservedSlot("quote", boundary)
    # Reporting verbs are in a simple tense: "It is cheap, they won't learn" is not speech.
    if boundary.text != "," or verb.tag not in _FINITE_TAGS or verb.lemma in ("be", "do", "have"):
        return None
    subject = find_child(verb, words.SUBJECT_DEPS)
    if subject is None or boundary.index + 1 not in (verb.index, get_left_edge(subject).index):
        return None
    return ObservedSlot("that", clause, "", "fronted")


def find_split_speech(verb: Token, subject: Token, tokens: list[Token]) -> ObservedSlot | None:
    """Return the slot of speech that surrounds `verb`: "The plan, officials said, would fail"."""
    previous = tokens[min(get_left_edge(subject).index, verb.index) - 1]
    if verb.tag not in _FINITE_TAGS or verb.pos == "AUX" or subject.text in ("you", "I"):
        return None  # "You know" and "I mean" are not reporting clauses.
    if previous.tag == "''":
        return ObservedSlot("quote", previous)
    return ObservedSlot("that", verb.head, "", "fronted") if previous.text == "," else None
