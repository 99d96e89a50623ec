"""Lemmatization: repairs the model's lemmas, and rejects names and non-words."""

import re
from functools import lru_cache

from stream.lang.en.words import INDEFINITE_PRONOUNS, NON_ADJECTIVES
from stream.lang.tokens import Token
from stream.lang.word_lists import split_words

_WORD = re.compile(r"(?=.*[aeiouy])[a-zé]{2,30}")
_INFLECTED = re.compile(r"(?!embed).*[aeiouy].*(?:(?<!e)ed|ing|(?<![suia])s)")
_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have"}
# Tokenizer fragments of "gonna", "ain't" and "won't", and prefixes split off at a hyphen.
_FRAGMENTS = split_words("ai anti ca co de ex gon mid na non pre re ta un wo")
# Plural forms that have no singular, or whose singular is another word.
_PLURAL_NOUNS = split_words(
    """acumen belongings data diabetes earnings economics ethics goods headquarters mathematics
    means measles media odds outskirts physics politics remains series species specimen
    surroundings thanks whereabouts"""
)
# Forms that the model lemmatizes incorrectly.
_LEMMA_OVERRIDES = {
    "best": "good", "better": "good", "worse": "bad", "worst": "bad", "bases": "base",
    "taxes": "tax", "singing": "sing", "swinging": "swing", "installed": "install",
    "installing": "install", "fulfilled": "fulfill", "fulfilling": "fulfill", "enrolled": "enroll",
    "enrolling": "enroll", "focussed": "focus", "focussing": "focus", "got": "get", "leapt": "leap",
    "mistook": "mistake", "retook": "retake", "rewrote": "rewrite", "swam": "swim",
}  # fmt: skip
# The lemmatizer appends "e" to unknown stems. These endings do not occur in English.
_SPURIOUS_ENDINGS = (
    (r"([bdglmnpt])\1e$", r"\1"),  # preplanned
    (r"((?:ee|oo|ai|oa)[dfklmnprt]|[cnr]k|[nl][dt]|[cfpr]t|sh|tch|ss|[wxy])(?<=...)e$", r"\1"),
    (r"(?<=.)(el|ial|xt|au|mp|ther)e$", r"\1"),  # gaveled, texted, untethered
    (r"([^a]st|r[dm]|eam|ight|[dkpt]er)e$", r"\1"),  # reinvested, suckered
    (r"(?<=..[^lmt])ie$", "y"),  # readied
)


@lru_cache(maxsize=1 << 14)
def lemmatize_word(text: str, lemma: str, tag: str) -> str:
    """Return the lemma of the lowercase word `text`, or "" if it is not a valid headword.

    >>> lemmatize_word("relies", "rely", "VBZ"), lemmatize_word("retweeted", "retweete", "VBD")
    ('rely', 'retweet')
    >>> lemmatize_word("texted", "texte", "VBD"), lemmatize_word("adhered", "adhere", "VBD")
    ('text', 'adhere')
    >>> lemmatize_word("Jobs", "job", "NNS"), lemmatize_word("g20", "g20", "NN")
    ('', '')
    """
    if tag[0] == "V" and (full_form := _CONTRACTIONS.get(text.replace("’", "'"))):
        return full_form
    if not _WORD.fullmatch(text) or text in _FRAGMENTS:
        return ""
    if text in INDEFINITE_PRONOUNS or (tag[0] == "J" and text in NON_ADJECTIVES):
        return ""
    if text in _LEMMA_OVERRIDES:
        return _LEMMA_OVERRIDES[text]
    if tag in ("NN", "JJ") or (tag == "NNS" and text in _PLURAL_NOUNS):
        return text
    lemma = lemma.lower()
    if tag[0] == "V":
        return _lemmatize_verb(text, lemma)
    if tag[0] == "J":
        lemma = re.sub(r"i$", "y", lemma)  # grimier
    lemma = re.sub(r"viruse$", "virus", lemma)
    return lemma if len(lemma) > 2 and _WORD.fullmatch(lemma) else ""


def _lemmatize_verb(text: str, lemma: str) -> str:
    if text == "according" or (text, lemma) == ("lay", "lie"):
        return ""  # A preposition, and a form that is ambiguous between two verbs.
    if lemma == text:
        # "Famed" has no stem, though "need" and "bring" are their own.
        return "" if _INFLECTED.fullmatch(text) else lemma
    if text.endswith("ing") and not re.search("[aeiouy]", text[:-3]):
        return text  # "cling"
    for ending, replacement in _SPURIOUS_ENDINGS:
        lemma = re.sub(ending, replacement, lemma)
    return lemma if _WORD.fullmatch(lemma) else ""


def lemmatize_capitalized(word: Token, tokens: list[Token]) -> str:
    """Return the lemma of a word that is capitalized only as the first of a sentence or quote."""
    index = word.index
    if index and tokens[index - 1].tag != "``":
        return ""
    # A second capitalized word indicates a name or a headline.
    if not word.text.istitle() or index + 1 == len(tokens):
        return ""
    if word.tag[0] != "V" and tokens[index + 1].text[0].isupper():
        return ""
    if word.dep == "amod":
        return ""  # As likely "Australian" as "Small".
    return lemmatize_word(word.text.lower(), word.lemma, word.tag)


def find_compound_parts(tokens: list[Token]) -> list[int]:
    """Return the indexes of the parts of hyphenated compounds: "sold-out", "co-chair"."""
    indexes = []
    for hyphen in tokens:
        if hyphen.text == "-" and hyphen.index and tokens[hyphen.index - 1].span[1] == hyphen.start:
            indexes += [hyphen.index - 1, hyphen.index + 1]
    return indexes
