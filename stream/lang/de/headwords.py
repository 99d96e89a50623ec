"""Lemmatization: returns citation forms, and rejects names and non-words."""

import re
from functools import lru_cache

from stream.lang.de.conjugation import find_infinitive
from stream.lang.de.declension import find_positive, find_singular

_CACHE_SIZE = 1 << 16
_MAX_WORD_LENGTH = 48
_NOUN = re.compile(r"(?:[\w.]+-)*[A-ZÄÖÜ][a-zäöüßé]+(?:-[a-zäöüß]+)*")
_ADJECTIVE = re.compile(r"[a-zäöüß]{3,}")


@lru_cache(maxsize=_CACHE_SIZE)
def lemmatize_verb(form: str, tag: str) -> str | None:
    """Return a verb's infinitive: "Hilfst" gives "helfen"."""
    if len(form) > _MAX_WORD_LENGTH:
        return None
    return find_infinitive(form.lower().removesuffix("'s"), tag)


@lru_cache(maxsize=_CACHE_SIZE)
def lemmatize_noun(form: str, lemma: str, morph: str) -> str | None:
    """Return a common noun's singular: "Hinweise" gives "Hinweis"."""
    if len(form) > _MAX_WORD_LENGTH or not _NOUN.fullmatch(form):
        return None
    return find_singular(form, _modernize_spelling(lemma, form), morph)


@lru_cache(maxsize=_CACHE_SIZE)
def lemmatize_adjective(form: str, tag: str, lemma: str) -> str | None:
    """Return an adjective's positive without an ending: "stolzesten" gives "stolz"."""
    form = form.lower()
    if len(form) > _MAX_WORD_LENGTH or not _ADJECTIVE.fullmatch(form):
        return None
    return find_positive(form, _modernize_spelling(lemma.lower(), form), is_declined=tag == "ADJA")


def _modernize_spelling(lemma: str, form: str) -> str:
    """Undo the lemmatizer's pre-reform spelling: "Beschluß" for "Beschlüsse"."""
    return lemma if "ß" in form else lemma.replace("ß", "ss")
