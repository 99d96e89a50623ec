"""Prepositional phrases, with the features that distinguish arguments from adjuncts.

A slot's features are, in order: its position relative to its head; `op`, `idiom` or `agent` if
the parser labels it an object, part of a light verb or a passive's agent; the kind of its
object; and `guessed` if the word forms do not determine the slot's case.
"""

from functools import lru_cache

from framelex.frames import Slot
from stream.lang.de import words
from stream.lang.de.case import ACCUSATIVE, DATIVE, infer_cases
from stream.lang.de.clauses import is_correlative
from stream.lang.slots import ObservedSlot, Slots
from stream.lang.tokens import Token

PP_TAGS = frozenset(("APPR", "APPRART", "APPO", "PROAV", "PWAV"))
_FEATURE_BY_DEP = {"op": "op", "cvc": "idiom", "sbp": "agent"}
_OBJECT_KINDS = {
    "NE": "name", "FM": "name", "CARD": "number", "PPER": "pronoun", "PRF": "pronoun",
    "PDS": "pronoun", "PIS": "pronoun", "PWS": "pronoun", "PRELS": "relative",
}  # fmt: skip
_DETERMINER_KINDS = {"CARD": "counted", "ART": "", "PDAT": "", "PPOSAT": "", "PIAT": "", "PWAT": ""}
_TOPONYM_PREPOSITIONS = frozenset(("in", "nach", "aus"))
_EVENT_PREPOSITIONS = frozenset(("bei", "nach", "zu", "vor", "durch"))
_PLACE_KINDS = {
    **{(word, case): "place" for word in ("in", "an", "auf", "vor") for case in ("dat", "")},
    **{(word, "acc"): "direction" for word in ("in", "an", "auf", "durch")},
    **{(word, "dat"): "direction" for word in ("nach", "aus", "zu")},
}
_CASE_NAMES = {ACCUSATIVE: "acc", DATIVE: "dat"}


def extract_pp_slot(token: Token, position: str, tokens: list[Token]) -> ObservedSlot | None:
    """Return the slot of a preposition or pronominal adverb, or None if it heads no phrase."""
    text, next_index = token.text.lower(), token.index + 1
    if next_index < len(tokens) and tokens[next_index].text in words.FIXED_ADVERBS.get(text, ()):
        return None
    if text in words.PRONOMINAL_ADVERBS:
        return _extract_adverb_slot(token, position, tokens)
    if (nominal := token.head if token.dep == "cm" else find_object(token)) is None:
        return None
    word, case = words.CONTRACTIONS.get(text, (text, ""))
    filler = nominal.lemma if nominal.tag in ("NN", "NE") else ""
    if word == "als":
        return ObservedSlot("pp:als", token, filler, _format_features(position, token.dep))
    if word in words.ADVERBIAL_PREPOSITIONS:
        notation = _format_slot(word, words.ADVERBIAL_PREPOSITIONS[word])
        return ObservedSlot(notation, token, "", "adverbial")
    is_contracted = token.tag == "APPRART"
    is_superlative = is_contracted and nominal.tag in ("ADJD", "ADJA")  # "am besten"
    if word not in words.GOVERNED_CASES or is_superlative:
        return None
    kind = _classify_object(word, nominal, is_contracted)
    case = case or words.GOVERNED_CASES[word]
    overt_case = case or _CASE_NAMES.get(infer_cases(nominal) & (ACCUSATIVE | DATIVE), "")
    case = overt_case or _guess_case(word, nominal, kind)
    if kind == "place" or (kind == "name" and word in _TOPONYM_PREPOSITIONS):
        kind = _PLACE_KINDS.get((word, case), "")
    elif kind == "event" and (word not in _EVENT_PREPOSITIONS or case == "acc"):
        kind = ""
    if kind in ("time", "formula"):
        features = _format_features("", "", kind, case != overt_case)  # Position adds nothing.
    else:
        features = _format_features(position, token.dep, kind, case != overt_case)
    return ObservedSlot(_format_slot(word, case), token, filler, features)


def has_correlative(slots: Slots) -> bool:
    """Return whether a slot is a correlative, whose clause then is not a separate slot."""
    return "correlative" in "".join([slot.features or "" for slot in slots])


def find_object(preposition: Token) -> Token | None:
    """Return the head of a preposition's object: "auf den Zug" gives "Zug"."""
    candidate = None
    for word in preposition.children:
        if word.dep == "nk":
            if word.tag == "NN":
                return word
            candidate = word
    return candidate


def _extract_adverb_slot(token: Token, position: str, tokens: list[Token]) -> ObservedSlot | None:
    """Return the slot of a pronominal adverb: "worauf", or "darauf", which may be a correlative."""
    text = token.text.lower()
    is_adjacent = position.startswith(("last", "next"))
    if is_correlative(token, tokens):
        kind = "correlative"
    elif text in words.CONNECTIVES and token.dep != "op" and not is_adjacent:
        # It is likely an argument only if the verb has no other: "Damit rechnet niemand".
        if "sole" not in position:
            return None
        kind = "connective"
    else:
        kind = "wo" if text.startswith("wo") else "adverb"
    word = words.PRONOMINAL_ADVERBS[text]
    overt_case = words.GOVERNED_CASES[word]
    # The accusative of "darin" is "hinein".
    case = overt_case or words.DEFAULT_CASES.get(word, "dat" if word == "in" else "")
    features = _format_features(position, token.dep, kind, case != overt_case)
    return ObservedSlot(_format_slot(word, case), token, "", features)


def _guess_case(word: str, nominal: Token, kind: str) -> str:
    """Return the far more likely case of a phrase whose forms allow both, or ""."""
    if nominal.tag == "NN":
        is_plural = "Plur" in nominal.morph
        if infer_cases(nominal) == ACCUSATIVE | DATIVE:
            return "dat" if is_plural else "acc"
        if is_plural and not nominal.text.endswith(("n", "s")):
            return "acc"
        # "Rohstoffen" is a dative, whereas "Spenden" and "Ideen" are any case.
        if is_plural and nominal.text == nominal.lemma + "en" and "Fem" not in nominal.morph:
            return words.DEFAULT_CASES.get(word, "dat")
    if kind == "name" and word in ("in", "auf"):
        return "dat" if word == "in" else ""  # "hofft auf Merkel", but "schreibt auf Twitter".
    return words.DEFAULT_CASES.get(word, "")


def _classify_object(word: str, nominal: Token, is_contracted: bool) -> str:
    """Return the feature for the kind of `nominal`, as far as closed classes determine it."""
    if nominal.tag != "NN":
        kind = _OBJECT_KINDS.get(nominal.tag, "other")
        is_year = len(nominal.text) == 4 and nominal.text.startswith(("18", "19", "20"))
        return "time" if kind == "number" and is_year else kind
    kind = classify_noun(nominal.text, word)
    if kind or is_contracted:
        return kind or "fused"
    for determiner in nominal.children:
        if determiner.tag in _DETERMINER_KINDS and determiner.index < nominal.index:
            return _DETERMINER_KINDS[determiner.tag]
    return "bare"


@lru_cache(maxsize=1 << 16)
def classify_noun(noun: str, preposition: str = "") -> str:
    """Return `formula`, `number`, `time`, `place`, `event` or ""."""
    if noun in words.FORMULAS.get(preposition, ()):
        return "formula"
    if noun in words.MEASURE_NOUNS:
        return "number"
    ending = noun[-24:].lower()
    if words.TIME_NOUN.search(ending):
        return "time"
    if words.PLACE_NOUN.search(ending):
        return "place"
    return "event" if words.EVENT_NOUN.search(ending) else ""


@lru_cache(maxsize=256)
def _format_slot(preposition: str, case: str) -> str:
    return str(Slot("pp", preposition, case))


@lru_cache(maxsize=4096)
def _format_features(position: str, dep: str, kind: str = "", is_guessed: bool = False) -> str:
    features = (position, _FEATURE_BY_DEP.get(dep, ""), kind, "guessed" if is_guessed else "")
    return " ".join(filter(None, features))
