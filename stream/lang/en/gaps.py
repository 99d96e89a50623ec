"""Distinguishes an intransitive verb from one whose complement is missing from the parse.

Any parser error can remove a complement, so a verb without one counts only in a simple clause.
"""

from stream.lang.en import words
from stream.lang.en.dependents import VerbContext
from stream.lang.en.objects import starts_object
from stream.lang.tokens import Token
from stream.lang.tree import find_child, get_left_edge
from stream.lang.word_lists import split_words

_COMPLEMENT_TAGS = frozenset((":", "``", "TO", "VB", "VBG", "VBN", "WDT", "WP"))
_COMPLEMENT_WORDS = split_words(
    "alone enough how just like more much nearly otherwise rather so that too very whether why"
)
_BOUNDARY_TAGS = frozenset(("VBD", "VBZ", "VBP", "MD", "."))
_ADVERBIAL_DEPS = frozenset(("advcl", "advmod", "npadvmod", "prep"))
_CHAIN_DEPS = frozenset(("xcomp", "ccomp", "conj", "pcomp"))


def is_intransitive(context: VerbContext) -> bool:
    """Return whether a verb that was parsed without object, predicate or clause has none."""
    if may_be_passive(context) or _is_nominal(context):
        return False
    next_token = context.next_token
    has_phrase = next_token in context.prepositions
    if has_phrase and next_token.text not in words.SETTING_PREPOSITIONS:
        return True
    if context.conjunction and context.conjunction.text.lower() in ("as", "than", "like"):
        return False  # "as he said", "more than it earns"
    if _is_parenthetical(context) or _may_have_gap(context) or _precedes_clause(context):
        return False
    return has_phrase or not (_is_elliptical(context) or precedes_complement(context))


def is_clearly_intransitive(context: VerbContext) -> bool:
    """Detect unambiguous intransitive uses: "Prices fell sharply", "if it fails, we go"."""
    if context.subject is None or context.verb.dep not in ("ROOT", "ccomp", "advcl"):
        return False
    return context.next_token.tag in (".", ",", "RB", "IN")


def may_be_passive(context: VerbContext) -> bool:
    """Detect a participle tagged as a past tense: "Ban welcomed", "want the law repealed"."""
    verb = context.verb
    if verb.tag != "VBD" or not verb.text.endswith("ed"):
        return False
    if verb.dep in ("ROOT", "conj"):
        remaining = context.tokens[verb.index + 1 :]
        return not remaining or (remaining[-1].pos != "PUNCT" and remaining[0].tag in ("TO", "IN"))
    if verb.dep == "relcl" or (verb.dep == "ccomp" and verb.head.tag in ("VBD", "VBZ")):
        return False
    return context.conjunction is None and get_left_edge(verb).tag != "WRB"


def _is_nominal(context: VerbContext) -> bool:
    """Detect an "-ing" form that may be a noun: "denied him funding", "their targeting of us"."""
    verb = context.verb
    if verb.tag != "VBG" or find_child(verb, ("aux",)) is not None:
        return False
    if verb.text in words.PARTICIPIAL_PREPOSITIONS or find_child(verb, ("poss", "amod")):
        return True
    return context.next_token.text == "of" or (context.subject is not None and verb.dep != "pcomp")


def _precedes_clause(context: VerbContext) -> bool:
    """Detect "said in a statement that ...", where the parser attaches the clause to the noun."""
    for word in context.tokens[context.end + 1 :]:
        if word.tag in _BOUNDARY_TAGS:
            break
        if word.text == "that" and word.tag == "IN":
            return True
    return False


def _follows_noun(verb: Token, tokens: list[Token]) -> bool:
    """Detect a mislabelled relative clause: "the noise it makes", "a target to hit"."""
    if verb.index > 1 and tokens[verb.index - 1].tag == "TO":
        return tokens[verb.index - 2].tag in ("NN", "NNS", "JJ", "JJR", "RBR")
    subject = find_child(verb, ("nsubj",))
    if not subject or subject.tag in words.WH_TAGS or not (start := get_left_edge(subject).index):
        return False
    previous = tokens[start - 1]
    return previous.tag in ("NN", "NNS") and previous.lemma not in words.TIME_NOUNS


def _may_have_gap(context: VerbContext) -> bool:
    """Return whether the object may be extracted: "hard to believe", "a law they hope to pass"."""
    verb = context.verb
    while not _follows_noun(verb, context.tokens):
        if verb.dep not in _CHAIN_DEPS:
            return verb.dep == "csubj" and get_left_edge(verb).tag == "WP"
        head = verb.head
        if head.tag[0] == "J" or head.pos == "AUX":
            return verb.dep == "xcomp"
        if head.dep == "relcl":
            subject = find_child(head, words.SUBJECT_DEPS)
            return subject is None or subject.tag not in words.WH_TAGS
        first_child = head.children[0]
        if first_child.tag in ("WP", "WDT") and first_child.dep not in words.SUBJECT_DEPS:
            return True
        verb = head
    return True


def _is_elliptical(context: VerbContext) -> bool:
    """Detect an elided complement: "we did", "much left to consider"."""
    verb = context.verb
    if verb.pos == "AUX":
        return not context.prepositions
    if verb.dep in ("advcl", "acl", "relcl") and context.tokens[verb.index - 1].tag == "TO":
        return True
    if context.subject is None:
        # A gerund may be a noun: "in need of dismantling".
        return verb.tag == "VBG" and verb.dep != "xcomp" and find_child(verb, ("aux",)) is None
    if verb.dep == "advcl" and context.subject.text == "you":
        return context.next_token.tag in (",", ".", "CC")  # "if you like"
    if verb.dep != "relcl" or verb.head.lemma in words.TIME_NOUNS:
        return False
    return context.subject.tag not in words.WH_TAGS and get_left_edge(verb).tag not in ("WRB", "IN")


def _is_parenthetical(context: VerbContext) -> bool:
    """Detect a reporting verb whose speech is attached elsewhere: '"It failed," she said'."""
    if context.subject is None:
        return context.verb.dep == "parataxis"
    boundary_index = min(get_left_edge(context.subject).index, context.verb.index) - 1
    boundary = context.tokens[boundary_index].tag if boundary_index > 0 else ""
    if boundary != ",":
        return boundary == "''"
    # A non-reporting verb follows a comma only after its own fronted adverbial.
    fronted_deps = {word.dep for word in context.verb.children if word.index < boundary_index}
    return context.verb.dep == "ccomp" or not fronted_deps & _ADVERBIAL_DEPS


def precedes_complement(context: VerbContext) -> bool:
    """Return whether the tokens after the verb look like a complement that the parser missed."""
    next_tokens = context.tokens[context.end + 1 : context.end + 3]
    if not next_tokens:
        return False
    first, second = next_tokens[0], next_tokens[-1]
    if starts_object(first):
        return True
    if first.tag in (",", "CC"):
        conjunct = context.conjunct
        if conjunct and conjunct.children and not find_child(conjunct, words.SUBJECT_DEPS):
            return True  # The verbs may share a complement: "to fund and narrate a film".
        return second.tag == "``" or second.text in _COMPLEMENT_WORDS
    if first.text == "as":
        return second.text in ("if", "though", "little", "many", "much", "soon")
    if first.tag in ("MD", "VBZ"):
        # After a subordinate clause, this is the verb of the main clause.
        return context.verb.dep not in ("relcl", "acl", "csubj")
    return first.tag in _COMPLEMENT_TAGS or first.text in _COMPLEMENT_WORDS
