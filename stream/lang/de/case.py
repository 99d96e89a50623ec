"""Infers the possible cases of a noun phrase, as a bit mask, from its determiner and endings.

The morphologizer's case is not used, because it often depends on the attachment in question.
"""

from functools import lru_cache

from stream.lang.tokens import Token
from stream.lang.word_lists import invert_table, split_words

NOMINATIVE, ACCUSATIVE, DATIVE, GENITIVE = 1, 2, 4, 8
DIRECT = NOMINATIVE | ACCUSATIVE
ANY_CASE = DIRECT | DATIVE | GENITIVE

_INFLECTED_TAGS = frozenset(("ART", "PDAT", "PPOSAT", "PIAT", "PWAT", "ADJA"))
_PRONOUN_CASES = invert_table({
    NOMINATIVE: "ich du er wir man wer",
    ACCUSATIVE: "mich dich ihn wen den einen jeden jemanden niemanden",
    DATIVE: "mir dir ihm ihnen wem dem denen einem jedem allem allen vielen jemandem niemandem",
    GENITIVE: "dessen deren derer",
    DIRECT: "sie es das die dies diese was alle alles viele beide einige andere welche",
    ACCUSATIVE | DATIVE: "sich uns euch einander",
    NOMINATIVE | DATIVE: "ihr der dieser jeder einer keiner",
})  # fmt: skip
_DIRECT_DETERMINERS = split_words("das die ein kein mein dein sein ihr unser")
_UNINFLECTED = frozenset(("dessen", "deren", "bisschen", "weniger", "mehr"))


def infer_cases(nominal: Token) -> int:
    """Return the possible cases of `nominal`: "den Helfern" can only be dative."""
    if nominal.tag not in ("NN", "NE"):
        return _PRONOUN_CASES.get(nominal.text.lower(), ANY_CASE)
    for word in nominal.children:
        if word.index > nominal.index:
            break
        if word.tag in _INFLECTED_TAGS and word.dep == "nk":
            return _infer_np_cases(word.text, word.tag, nominal.text, nominal.lemma, nominal.morph)
    if nominal.tag == "NE":
        return ANY_CASE
    return _infer_np_cases("", "", nominal.text, nominal.lemma, nominal.morph)


@lru_cache(maxsize=1 << 16)
def _infer_np_cases(determiner: str, tag: str, noun: str, lemma: str, morph: str) -> int:
    word = determiner.lower().removesuffix("selben")
    # "Berliner" and "dessen" look inflected and are not.
    if word in _UNINFLECTED or (tag == "ADJA" and word != determiner and word.endswith("er")):
        word = ""
    if word in _DIRECT_DETERMINERS or word.endswith("e"):
        return DIRECT
    if word.endswith("em"):
        return DATIVE
    if word.endswith("en"):
        return _infer_cases_after_den(word, noun, lemma, morph)
    if word.endswith("er"):
        if "Plur" in morph and not noun.endswith("in"):
            return GENITIVE | (NOMINATIVE if noun == lemma and "Masc" in morph else 0)
        return DATIVE | GENITIVE | (0 if "Fem" in morph or word == "einer" else NOMINATIVE)
    if word.endswith("es"):
        return GENITIVE if word in ("des", "eines") or noun != lemma else DIRECT
    if _is_dative_plural(noun, lemma, morph):
        return DATIVE
    return ANY_CASE & ~DATIVE if noun != lemma and noun.endswith(("e", "er")) else ANY_CASE


def _infer_cases_after_den(word: str, noun: str, lemma: str, morph: str) -> int:
    """Distinguish the accusative singular "den Zug" from the dative plural "den Zügen"."""
    looks_plural = noun.endswith(("en", "rn", "ln")) or (noun[-1] == "s" and noun != lemma)
    if word in ("einen", "jeden") or not (looks_plural or noun.isupper()):
        return ACCUSATIVE
    if word in ("allen", "vielen", "beiden") or _is_dative_plural(noun, lemma, morph):
        return DATIVE
    return DATIVE if "Masc" not in morph and "Plur" in morph else ACCUSATIVE | DATIVE


def _is_dative_plural(noun: str, lemma: str, morph: str) -> bool:
    """Return whether `noun` is a plural with the dative ending "n": "Kindern", "Ärzten"."""
    if noun == lemma or not noun.endswith("n"):
        return False
    if noun.endswith(("ern", "eln")):
        return "Fem" not in morph and not noun.endswith("auern")
    return noun[:-2] != lemma and len(noun) == len(lemma) + 2 and noun[-3] == lemma[-1]
