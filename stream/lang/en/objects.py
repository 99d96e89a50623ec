"""Objects, including those displaced by the passive, a relative clause or coordination."""

from stream.lang.en import words
from stream.lang.slots import ObservedSlot
from stream.lang.tokens import Token
from stream.lang.tree import find_child, get_left_edge, get_right_edge
from stream.lang.word_lists import split_words

_PASSIVE_DEPS = frozenset(("auxpass", "agent"))
_ARGUMENT_DEPS = words.SUBJECT_DEPS | {"dobj", "ccomp"}
_NOUN_PHRASE_TAGS = split_words("$ CD DT EX JJ JJR NN NNP NNS PRP PRP$")
_SURE_TAGS = frozenset(("DT", "PRP", "PRP$"))
_ADVERBIAL_NOUNS = words.TIME_NOUNS | words.MEASURE_NOUNS | words.DEGREE_NOUNS | {"way"}
_DEICTICS = frozenset(("last", "next", "this", "every", "each"))
_ADVERBIAL_ANTECEDENTS = words.TIME_NOUNS | {"way", "reason", "place"}


def create_object_slot(noun: Token, features: str | None = None) -> ObservedSlot:
    return ObservedSlot("np", noun, noun.lemma if noun.tag[0] == "N" else "", features)


def create_direct_object_slot(noun: Token, next_token: Token) -> ObservedSlot:
    """Return an object's slot, marked `sure` if `next_token` is a determiner or pronoun."""
    is_sure = next_token.tag in _SURE_TAGS and next_token.index <= noun.index
    features = "sure" if is_sure and noun.lemma not in _ADVERBIAL_NOUNS else None
    return create_object_slot(noun, features)


def is_adverbial(noun: Token) -> bool:
    """Detect a temporal adverbial labelled as an object: "voted Tuesday", "left last week"."""
    lemma = noun.lemma.lower()
    return lemma in words.TIME_NOUNS and (
        lemma in words.DAYS
        or any(word.text in _DEICTICS or word.text.lower() in words.DAYS for word in noun.children)
    )


def starts_object(word: Token) -> bool:
    """Return whether `word` starts a noun phrase other than a date or a measure ("5 percent")."""
    if word.tag not in _NOUN_PHRASE_TAGS:
        return False
    is_measure = word.head.dep == "npadvmod" and word.head.text in words.MEASURE_NOUNS
    return not (is_measure or is_adverbial(word) or is_adverbial(word.head))


def is_passive(participle: Token) -> bool | None:
    """Return whether `participle` is passive, or None if the parse is ambiguous."""
    if participle.tag == "VBD":
        # The tagger labels many participles as past tenses: "a bill dubbed the Care Act".
        if find_child(participle, _PASSIVE_DEPS) is None:
            if participle.dep == "conj" and find_child(participle.head, ("auxpass",)):
                # In "was cut from the text and kept from us", "kept" may have either voice.
                return False if find_child(participle, _ARGUMENT_DEPS) else None
            return participle.dep == "acl" and find_child(participle, words.SUBJECT_DEPS) is None
    elif participle.tag != "VBN":
        return False
    while True:
        children = {dependent.dep: dependent for dependent in participle.children}
        if (auxiliary := children.get("auxpass")) is not None:
            # The parser analyses "she's liked him" as "she is liked".
            return auxiliary.text not in ("'s", "’s") or (False if "dobj" in children else None)
        if "aux" in children:
            return False
        if "agent" in children:
            return True if "nsubj" not in children else None
        if "nsubj" in children:
            # A mistagged past tense, or a headline without its auxiliary.
            return False if "dobj" in children or "ccomp" in children else None
        if participle.dep != "conj" or participle.head.tag != "VBN":
            return True if participle.dep == "acl" else None
        participle = participle.head


def find_antecedent(verb: Token) -> Token | None:
    """Return the antecedent of a relative clause without a pronoun: "the law it passed"."""
    if verb.dep != "relcl" or verb.head.lemma.lower() in _ADVERBIAL_ANTECEDENTS:
        return None
    for word in verb.children:
        if word.index > verb.index:
            break
        is_pronoun = word.text == "that" or get_left_edge(word).tag in words.WH_TAGS
        # "Many of which" and "in which" end with their pronoun.
        if word.dep != "mark" and (is_pronoun or get_right_edge(word).tag in words.WH_TAGS):
            return None
    return verb.head


def find_shared_object(verb: Token, tokens: list[Token]) -> Token | None:
    """Return the object of a verb coordinated directly after `verb`: "designs and builds cars"."""
    conjunct = find_child(verb, ("conj",))
    while conjunct and 0 < conjunct.index - verb.index <= 3:
        if tokens[verb.index + 1].tag not in ("CC", ","):
            break
        if find_child(conjunct, words.SUBJECT_DEPS):
            break
        if shared_object := find_child(conjunct, ("dobj",)):
            return shared_object
        verb, conjunct = conjunct, find_child(conjunct, ("conj",))
    return None
