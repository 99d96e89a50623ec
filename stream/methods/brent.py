"""Brent (1993): six frames from the function words right of a verb, in untagged English."""

import re
from collections.abc import Container
from functools import lru_cache, partial

from counters.methods.brent import ING, STEM
from counters.methods.classifier import Rates
from counters.model.cue import EVIDENCE_SEPARATOR, Cue, SentenceCues
from stream.lang.tokens import Depth, Token
from stream.lang.word_lists import invert_table
from stream.methods import CueExtractor
from stream.methods.cues import create_use_cue

LANGUAGES = ("en",)
DEPTH = Depth.WORDS
USES_RATES = True

# Brent's word classes as letters. Otherwise N is capitalized, w may be a verb, and x cannot be.
_LETTER_BY_WORD = invert_table({
    "S": "I he she we they",
    "O": "me him us them",
    "B": "you it yours hers ours theirs",
    "D": "a an the her his its my our their your this whose",
    "t": "that",
    "T": "has have had am is are was were do does did can could may might must will would",
    "C": "when before after as while if",
    ".": ". ? ! , ; :",
    "i": "to",
    # These occur in no cue, but no verb follows them: other determiners, a hyphen, prepositions.
    "d": "'s another any each every no some these those -",
    "p": "about above across against along among around at behind below between beyond by "
    "despite during for from in into of off on onto out over per since through throughout "
    "toward towards under until up upon via with within without",
})  # fmt: skip
_NON_VERB_CONTEXTS = "Dtdp"
_CUE = re.compile(
    r"""(?P<object>[OB]|N++)??
    (?: (?P<np>[OBN](?=[.C])) | (?P<that>t(?=[DtSBN]) | S | B(?=T)) | (?P<inf>i(?=[wT])) )""",
    re.VERBOSE,
)
_MAX_WORD_LENGTH = 30
_INFLECTED = re.compile(r"...[^e]ed$|[^sua]s$")
_ING_FORM = re.compile(r"(.*[aeiouy].*)ing")


def create_extractor(lang: str, rates: Rates) -> CueExtractor:
    return partial(_extract_cues, rates.get("verbs", ()))


def _extract_cues(verbs: Container[str], tokens: list[Token]) -> SentenceCues:
    words = [_analyze_word(token.text) for token in tokens]
    letters = "".join([word[0] for word in words])
    cues = []
    corpus: dict[str, int] = {}
    for index, (_, stems) in enumerate(words):
        if not stems or (index and letters[index - 1] in _NON_VERB_CONTEXTS):
            continue
        match = _CUE.match(letters, index + 1)
        for cue, counter in stems:
            corpus[counter] = corpus.get(counter, 0) + 1
            if match:
                cue = _create_cue(cue.lemma, tokens, match, verbs)
                counter = cue.lemma + EVIDENCE_SEPARATOR + (cue.evidence or (cue.frame,))[0]
                corpus[counter] = corpus.get(counter, 0) + 1
            cues.append(cue)
    return SentenceCues(cues, corpus)


def _create_cue(stem: str, tokens: list[Token], match: re.Match[str], verbs: Container[str]) -> Cue:
    """Return the cue for `match`. "to" before a word not in `verbs` is recorded as undecided."""
    verb, marker = tokens[match.start() - 1], tokens[match.end() - 1]
    slot = str(match.lastgroup)
    frame = f"np {slot}" if match["object"] else slot
    evidence: tuple[str, ...] = ()
    if slot == "inf" and (next_word := tokens[match.end()].text) not in verbs:
        evidence = (frame + EVIDENCE_SEPARATOR + next_word,)
    highlighted = (verb, tokens[match.start()], marker) if match["object"] else (verb, marker)
    return Cue(stem, "verb", frame, verb.text, tuple([t.span for t in highlighted]), (), evidence)


@lru_cache(maxsize=1 << 16)
def _analyze_word(text: str) -> tuple[str, list[tuple[Cue, str]]]:
    """Return the word's letter, and a use cue and a corpus counter for each possible verb stem."""
    letter = _LETTER_BY_WORD.get(text) or (text.istitle() and _LETTER_BY_WORD.get(text.lower()))
    if letter and text not in ("have", "do"):
        return letter, []
    if text[:1].isupper():
        return "N", []
    if not text.isalpha() or len(text) > _MAX_WORD_LENGTH or _INFLECTED.search(text):
        return "x", []
    ing = _ING_FORM.fullmatch(text)
    stems, form = (guess_stems(ing[1]), ING) if ing else ([text], STEM)
    uses = [(create_use_cue(stem, "verb"), stem + EVIDENCE_SEPARATOR + form) for stem in stems]
    return letter or "w", uses


def guess_stems(base: str) -> list[str]:
    """Return the possible stems of `base` + "ing". Only an attested stem becomes a verb.

    >>> [guess_stems(base) for base in ("hop", "hopp", "dy", "play", "visit")]
    [['hope'], ['hop'], ['die'], ['play'], ['visit', 'visite']]
    """
    if re.fullmatch(r"[^aeiou]y", base):
        return [base[0] + "ie"]
    if re.search(r"[aeiou][^aeiou]+[aeiou]ll$", base):
        return [base, base[:-1]]
    if re.search(r"[^aeio][aeiou]([bdgkmnprtv])\1$", base):
        return [base[:-1]]
    if re.search(r"^(qu|[^aeiou]*)[aeiou][^aeiouwxy]$|([cuv]|[^s]s|[^z]z|[^aeiourlw]l|dg)$", base):
        return [base + "e"]
    if re.search(r"([aeiou][^aeiouwxy]|[lnr]g|st|th)$", base):
        return [base, base + "e"]
    return [base]
