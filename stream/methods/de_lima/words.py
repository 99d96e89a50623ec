"""Encodes each German token as a letter for the shallow parser, and as uses of its lemmas."""

import re
from functools import lru_cache

from counters.model.cue import Cue
from stream.lang.de.headwords import lemmatize_adjective, lemmatize_noun, lemmatize_verb
from stream.lang.de.words import AUXILIARIES, PARTICLES, PRONOMINAL_ADVERBS
from stream.lang.tokens import Token
from stream.lang.word_lists import invert_table
from stream.methods.cues import create_use_cue

Uses = tuple[Cue, ...]
"""A use of each lemma that a word may be a form of."""

_LETTER_BY_TAG = invert_table({
    "d": "ART PDAT PIAT PPOSAT", "j": "ADJA CARD TRUNC", "J": "ADJD", "n": "NN", "N": "NE NNE FM",
    "r": "PPER PDS PIS PPOSS", "s": "PRF", "R": "PRELS PRELAT", "w": "PWS PWAT PWAV",
    "f": "VVFIN VVIMP", "i": "VVINF", "Z": "VVIZU", "e": "VVPP",
    "F": "VAFIN VMFIN VAIMP", "I": "VAINF VAPP VMINF VMPP",
    "p": "APPR APPRART KOKOM", "z": "PTKZU", "k": "PTKVZ", "u": "KOUS KOUI", "&": "KON",
    ",": "$,", ".": "$.", "q": "$( _SP",
})  # fmt: skip
_LETTER_BY_WORD = {
    **{adverb: "A" for adverb in PRONOMINAL_ADVERBS if adverb.startswith("d")},
    **dict.fromkeys(("dass", "daß", "ob"), "T"),
}
# A particle belongs to the last finite verb that does not end a clause of its own.
_SEPARATED_VERB = re.compile(r"f(?:[^fk.]|f(?=,))*+k")


def encode_tokens(tokens: list[Token]) -> tuple[str, list[Uses]]:
    """Return the letters and uses of a sentence, with separated verbs rejoined."""
    words = [_analyze_word(token.text, token.tag, token.lemma, token.morph) for token in tokens]
    letters = "".join([word[0] for word in words])
    uses = [word[1] for word in words]
    for match in _SEPARATED_VERB.finditer(letters) if "k" in letters else ():
        verb, particle = match.start(), tokens[match.end() - 1].text
        if particle in PARTICLES:
            uses[verb] = tuple([create_use_cue(particle + use.lemma, "verb") for use in uses[verb]])
    return letters, uses


@lru_cache(maxsize=1 << 17)
def _analyze_word(text: str, tag: str, lemma: str, morph: str) -> tuple[str, Uses]:
    letter = _LETTER_BY_WORD.get(text.lower()) or _LETTER_BY_TAG.get(tag, "a")
    lemmas = {}
    if letter in "fiZe" and text.lower() in AUXILIARIES:
        letter = "F" if letter == "f" else "I"
    elif letter in "fiZe":
        lemmas["verb"] = lemmatize_verb(text, tag)
    elif letter == "n":
        lemmas["noun"] = lemmatize_noun(text, lemma, morph)
    # A participle is an adjective as well: "ist darauf angewiesen".
    if letter in "Je" or tag == "ADJA":
        lemmas["adj"] = lemmatize_adjective(text, tag, lemma)
    return letter, tuple(create_use_cue(word, pos) for pos, word in lemmas.items() if word)
