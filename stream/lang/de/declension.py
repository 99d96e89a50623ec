"""Rule-based lemmatization of nouns and adjectives.

The model's lemmatizer truncates unseen words ("Schutzmaßnahm", "Pflegekräft"). Rules take
precedence, and its `guess` is used only if it can inflect to the form.
"""

import re

_MIN_COMPOUND_LENGTH = 8
_NO_UMLAUTS = str.maketrans("äöüÄÖÜ", "aouAOU")
# Suffixes that determine the singular, regardless of the morphologizer's gender.
_SUFFIXED = re.compile(
    r"(.{2,}(?:(?<!j)(?<!-z)ung|(?<!hä)nom|heit|keit|schaft|ion|tät|ist|[^dg]ent|dent|[^k]ant))en"
    r"|(.{3,}in)nen|(.{2,}nis)se[ns]?|(.{2,}[^e]oge)n"
)
# Feminines that end in these sounds add "-en". The others end in "e" and add "-n".
_FEMININE_WITHOUT_E = re.compile(
    r"(?:(?<!gr)enz|(?<!fl)anz|ur|ik|ei|ahl|[zb]eit|frau|ift|fahrt|tat|(?<![kpw])art|[ia]cht"
    r"|[fn]orm|ahr|elt|bahn|bank|son|gend|ühr|tür|uhr|last|wort|urt|urg|uld|lut|aat"
    r"|inz|liz|tiz|(?<!apo)thek|box|iplin|ront|stalt)$"
    r"(?<!geschicht)",
    re.IGNORECASE,
)
# The few masculines and neuters that add "-en" in every case of the plural.
_WEAK_STEM = re.compile(
    r"(?:mensch|herr|held|prinz|fürst|herz|schmerz|strahl|zins|ohr|hemd|bär|graf|soph|ekt|rad"
    r"|fakt|nerv|typ|rebell|arch|ehr|[^fy]or|[adkmrs]at|[ae]nt|[ae]ut|[ln]et|[il]ot|[^e]it|and"
    r"|ar|ur|ik|ys?t|se|ling|dienst)$",
    re.IGNORECASE,
)
_ENDS_IN_EN = re.compile(r"(?:arten|agen|chen|ogen|aden|oden|osten|ahmen|ehen|aufen)$(?<!schen)")
_LEXICAL_S = re.compile(r"[^aeä]us$|nis$")
_DIMINUTIVE = re.compile(r"[^aeiouäöünrs]chen$")
# An umlaut before "-e" marks the plural ("Märkte"), except after these stems.
_LEXICAL_UMLAUT = re.compile(
    r"(?:ge(?:rät|schäft|spräch|fäß|tränk|würz|fühl|rücht|räusch|bäud)|stück|öl|lös|önch|[äö]r"
    r"|kostüm|gemüt)$",
    re.IGNORECASE,
)
_LAST_UMLAUT = re.compile(r"[äöüÄÖÜ](?=u?[^aeiouäöü]+$)")
_NOUN_ENDINGS = frozenset(("", "e", "en", "n", "s", "es", "er", "ern", "ns", "se", "sen"))
_LOANWORD_ENDINGS = ("um", "us", "a", "o", "on", "is")
# Irregular plurals and plurals without a singular, also as the last part of a compound.
_IRREGULAR_PLURALS = {
    "zentren": "zentrum", "viren": "virus", "praxen": "praxis", "themen": "thema",
    "firmen": "firma", "museen": "museum", "risiken": "risiko", "konten": "konto",
    "prinzipien": "prinzip", "betten": "bett", "ferien": "ferien", "kosten": "kosten",
    "eltern": "eltern", "leute": "leute", "stadien": "stadion", "fonds": "fonds",
    "prämien": "prämie", "gegenden": "gegend", "gärten": "garten",
    "häfen": "hafen", "läden": "laden", "schäden": "schaden", "böden": "boden", "bögen": "bogen",
}  # fmt: skip
_IRREGULAR_PLURAL = re.compile(f"(?:{'|'.join(_IRREGULAR_PLURALS)})$")
# Guesses with these endings are mostly truncated incorrectly, or adjectives: "Reisend".
_INVALID_ENDING = re.compile(
    r"(?:[^aeiouäöüyhrl][rl]|thm|ahm|[^ae][iu]|che|ente|ande|tre|die|vire?|[^l]än"
    r"|[^bgprsz]end|[^Tt]rend|isend|htet|iert|[dt]ig)$"
)
_ADJECTIVE_ENDING = re.compile(r"(?:er|e?st)?(?:e[mnrs]?)?")
_ADJECTIVE_SUFFIX = re.compile(r"(.{2,}(?:ig|lich|isch|bar|sam|haft|los|voll|iv|ell|end))(.*)")
_IRREGULAR_DEGREES = {
    "besser": "gut", "best": "gut", "größer": "groß", "größt": "groß", "hoh": "hoch",
    "höher": "hoch", "höchst": "hoch", "näher": "nah", "nah": "nah",
}  # fmt: skip


def find_singular(form: str, guess: str, morph: str) -> str | None:
    """Return the nominative singular of the noun `form`, or None if it is uncertain.

    >>> find_singular("Pflegekräfte", "Pflegekräft", "Gender=Fem|Number=Plur")
    'Pflegekraft'
    """
    if guess[:1].islower() and not (form.endswith("n") and "Neut|Number=Sing" in morph):
        return None  # A nominalized adjective: "die Betroffenen".
    if match := _IRREGULAR_PLURAL.search(form.lower()):
        return form[: match.start() + 1] + _IRREGULAR_PLURALS[match[0]][1:]
    match = _SUFFIXED.fullmatch(form)
    if match and not ("Fem" in morph and form.endswith("nten") and "ienten" not in form):
        return match[match.lastindex or 0]
    if _DIMINUTIVE.search(form) or ("Sing" in morph and _LEXICAL_S.search(form)):
        return form
    if _is_feminine_plural(form, guess, morph):
        return _singularize_feminine(form, guess)
    if "Plur" in morph:
        return _singularize_plural(form, guess, morph)
    if form.endswith("s") and "Case=Gen" in morph and "Fem" not in morph:
        return guess if guess != form and _inflects_to(guess, form) else None
    # "den Kunden" has an ending, and "den Garten" has none.
    is_weak = "Masc" in morph and "Nom" not in morph and form in (guess + "n", guess + "en")
    is_e_dative = "Dat" in morph and "Fem" not in morph and form == guess + "e" and len(form) < 8
    is_loan_plural = form == guess + "s" and guess.endswith(("a", "o", "y"))
    if is_weak and _ENDS_IN_EN.search(form):
        return form
    return guess if is_weak or is_e_dative or is_loan_plural else form


def find_positive(form: str, guess: str, *, is_declined: bool) -> str | None:
    """Return the uninflected positive of the adjective `form`, or None if it is uncertain.

    >>> find_positive("wichtigsten", "wichtigst", is_declined=True)
    'wichtig'
    """
    match = _ADJECTIVE_SUFFIX.fullmatch(form)
    if match and _ADJECTIVE_ENDING.fullmatch(match[2]):
        return match[1]
    stem = re.sub(r"e[mnrs]?$", "", form) if is_declined else form
    if stem in _IRREGULAR_DEGREES:
        return _IRREGULAR_DEGREES[stem]
    if not is_declined and not form.endswith(("er", "sten")):
        return form
    guess = re.sub(r"(?<=b)l$", "el", guess)
    return guess if _is_degree_of(guess, form) and not (is_declined and guess == form) else None


def _is_feminine_plural(form: str, guess: str, morph: str) -> bool:
    """Check the ending too, because the morphologizer often misjudges a compound's gender."""
    if "Fem" in morph:
        return form.endswith(("en", "eln", "ern")) and not form.endswith("enschen")
    # Outside the dative, few others add "-en" to their singular.
    adds_en = form == guess + "en" and "Plur" in morph and "Dat" not in morph
    if not adds_en or len(guess) < _MIN_COMPOUND_LENGTH:
        return False
    return not _WEAK_STEM.search(guess) and not guess.endswith(("end", "ig", "thm", "iert"))


def _singularize_feminine(form: str, guess: str) -> str:
    stem = form[:-2]
    if not form.endswith("en"):
        return form[:-1]
    if guess in (stem + "a", stem + "is") and len(form) < 8:
        return guess
    if stem.endswith(("äft", "ünft", "ädt", "änd", "ächt")):
        return _remove_umlaut(stem)
    return stem if _FEMININE_WITHOUT_E.search(stem) else form[:-1]


def _singularize_plural(form: str, guess: str, morph: str) -> str | None:
    if guess == form:
        return form if form.endswith(("er", "el", "en")) and "Dat" not in morph else None
    if not _inflects_to(guess, form) or _INVALID_ENDING.search(guess):
        return None
    stem, ending = form[: len(guess)], form[len(guess) :]
    if ending == "es":
        return form[:-1]  # "Updates"
    if _LEXICAL_UMLAUT.search(stem):
        return stem
    return _remove_umlaut(guess) if ending in ("e", "en", "er", "ern") else guess


def _remove_umlaut(stem: str) -> str:
    return _LAST_UMLAUT.sub(lambda match: match[0].translate(_NO_UMLAUTS), stem)


def _inflects_to(lemma: str, form: str) -> bool:
    """Return whether an ending and an optional umlaut turn `lemma` into `form`."""
    stem, word = lemma.translate(_NO_UMLAUTS), form.translate(_NO_UMLAUTS)
    if word.startswith(stem):
        return word[len(stem) :] in _NOUN_ENDINGS
    return word.endswith("en") and any(stem == word[:-2] + ending for ending in _LOANWORD_ENDINGS)


def _is_degree_of(lemma: str, form: str) -> bool:
    word, stem = form.translate(_NO_UMLAUTS), lemma.translate(_NO_UMLAUTS)
    # "teuer" and "flexibel" lose their last "e" before an ending, and "müde" its only one.
    stems = (stem, re.sub(r"e(?=[lr]?$)", "", stem))
    return any(word.startswith(s) and _ADJECTIVE_ENDING.fullmatch(word, len(s)) for s in stems)
