"""Prepositional phrases, with the features that distinguish arguments from adjuncts.

A phrase has one feature for its position, at most one for its object, and at most one for its head.
"""

from stream.lang.en import words
from stream.lang.slots import ObservedSlot
from stream.lang.tokens import Token
from stream.lang.tree import find_child, get_right_edge

_OBJECT_DEPS = frozenset(("pobj", "pcomp"))
_DETERMINER_DEPS = frozenset(("det", "poss", "nummod"))
# "By cutting costs" and "after leaving" are adverbial clauses, whatever their verb.
_ADVERBIAL_GERUNDS = dict.fromkeys(("by", "without"), " manner") | dict.fromkeys(
    ("after", "before", "since", "upon"), " time"
)
_NOTATIONS = {spelling: f"pp:{word}" for spelling, word in words.PREPOSITIONS.items()}
_SEPARATOR_TAGS = frozenset((",", ":", "-LRB-"))


def extract_pp_slot(
    token: Token, head_end: int, tokens: list[Token], head_feature: str, noun: Token | None = None
) -> ObservedSlot | None:
    """Return the slot of the preposition `token`, or None for "because of" and "at least".

    `noun` is the direct object of its head, if any.
    """
    word = token.text.lower()
    if (notation := _NOTATIONS.get(word)) is None:
        return None
    complement = None
    for child in token.children:
        if child.dep in _OBJECT_DEPS:
            complement = child
        elif child.dep == "amod" and complement is None:
            if child.index < token.index:
                return None  # "such as", "due to"
            complement = child  # "described as fair"
    position = _classify_position(token, head_end, tokens, noun)
    if complement is None:
        return ObservedSlot(notation, token, "", f"{position} stranded{head_feature}")
    if _is_fixed_expression(token, complement, tokens):
        return None
    kind = _classify_object(token, complement)
    filler = complement.lemma if complement.tag[0] == "N" or kind == " gerund" else ""
    return ObservedSlot(notation, token, filler, position + kind + head_feature)


def _classify_position(
    preposition: Token, head_end: int, tokens: list[Token], direct_object: Token | None
) -> str:
    """Return the position feature relative to `head_end`, the index of the head's last token."""
    index = preposition.index
    if index == head_end + 1:
        return "adjacent"
    if index < head_end:
        complement = find_child(preposition, _OBJECT_DEPS)
        return "pied-piped" if complement and complement.tag in words.WH_TAGS else "fronted"
    previous = tokens[index - 1]
    if previous.tag in _SEPARATOR_TAGS:
        return "comma"
    if direct_object and (previous is direct_object or previous is get_right_edge(direct_object)):
        return "after-object"
    if index == head_end + 2 and (previous.tag[0] == "R" or previous.pos == "PUNCT"):
        return "after-adverb"
    return "distant"


def is_stranded(preposition: Token) -> bool:
    """Return whether `preposition` has no object: "were relied on", "a site which we rely on"."""
    if preposition.text not in words.PREPOSITIONS:
        return False
    # Ignore misattached dependents: "was dealt with quickly", "is referred to as a tax".
    return all(
        word.index < preposition.index
        or word.text == "as"
        or word.dep == "punct"
        or (word.text.endswith("ly") and word.tag == "RB")
        for word in preposition.children
    )


def is_misattached(preposition: Token) -> bool:
    """Return whether a phrase that the parser attaches to an object must belong to the verb.

    Pronouns take no phrases, names take few ("accused Smith of fraud"), and "from" or "into"
    before a gerund follows a verb ("barred firms from bidding").
    """
    noun, word = preposition.head, preposition.text
    if noun.tag == "PRP":
        return True
    complement = find_child(preposition, _OBJECT_DEPS)
    if complement is None or noun.dep != "dobj":
        return False
    if noun.pos != "PROPN":
        return complement.tag == "VBG" and word in ("by", "from", "into")
    if word == "of":
        return complement.tag == "VBG" or _classify_object(preposition, complement) == " bare-noun"
    return complement.pos != "PROPN"


def _is_fixed_expression(preposition: Token, complement: Token, tokens: list[Token]) -> bool:
    word = preposition.text.lower()
    if complement.index == preposition.index + 1 and (word, complement.text) in words.FIXED_ADVERBS:
        return True
    is_participle = complement.tag in ("VBG", "VBN")
    if word == "with" and is_participle and find_child(complement, words.SUBJECT_DEPS):
        return True  # An absolute clause: "with prices rising".
    previous = tokens[preposition.index - 1]
    if previous.text in words.PREPOSITION_PREFIXES and previous.dep != "acomp":
        return True
    next_word = tokens[complement.index + 1].text if complement.index + 1 < len(tokens) else ""
    return (word, complement.text, next_word) in words.COMPLEX_PREPOSITIONS


def _classify_object(preposition: Token, complement: Token) -> str:
    """Return the feature for the type of `complement`. An ordinary noun phrase has none."""
    tag = complement.tag
    if tag[0] == "N":
        return _classify_noun(complement)
    if tag == "CD":
        return " time" if len(complement.text) == 4 and complement.text.isdigit() else " number"
    if tag[0] == "V" and complement.dep == "pcomp":
        return _ADVERBIAL_GERUNDS.get(preposition.text, " gerund") if tag == "VBG" else " clause"
    if complement.index < preposition.index:
        return " stranded"
    if complement.pos == "PRON":
        return " pronoun"
    return " adjective" if tag[0] == "J" else ""


def _classify_noun(noun: Token) -> str:
    lemma = noun.lemma.lower()
    if lemma in words.TIME_NOUNS:
        return " time"
    if noun.pos == "PROPN":
        return " name"
    if lemma in words.MEASURE_NOUNS and find_child(noun, ("nummod",)):
        return " number"
    if lemma in words.PLACE_NOUNS:
        return " place"
    if lemma in words.MANNER_NOUNS:
        return " manner"
    if noun.tag == "NN" and find_child(noun, _DETERMINER_DEPS) is None:
        return " bare-noun"
    return ""
