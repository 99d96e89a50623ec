"""Cue extraction for German."""

from counters.model.cue import Cue, SentenceCues
from stream.lang.de.attachment import Reattachments, find_governing_verb
from stream.lang.de.nominals import extract_adverb_cue, extract_attribute_cue, extract_noun_cue
from stream.lang.de.verbs import extract_verb_cues
from stream.lang.tokens import Token
from stream.lang.word_lists import invert_table

_NOUN, _ATTRIBUTE, _ADVERB, _VERB, _PREPOSITION, _PARTICLE_OR_REFLEXIVE = range(6)
_KIND_BY_TAG = invert_table({
    _NOUN: "NN", _ATTRIBUTE: "ADJA", _ADVERB: "ADJD",
    _VERB: "VVFIN VVINF VVIZU VVPP VVIMP VAFIN VAINF VAPP VMFIN",
    _PREPOSITION: "APPR APPRART", _PARTICLE_OR_REFLEXIVE: "PTKVZ PRF",
})  # fmt: skip


def extract_cues(tokens: list[Token]) -> SentenceCues:
    """Return a cue for every verb, common noun and adjective whose frame is unambiguous."""
    cues: list[Cue] = []
    verbs = []
    reattachments: Reattachments = {}
    for token in tokens:
        kind = _KIND_BY_TAG.get(token.tag)
        if kind is None or (kind == _PREPOSITION and token.children and token.dep != "mnr"):
            continue
        cue = None
        if kind == _NOUN:
            cue = extract_noun_cue(token, tokens)
        elif kind == _VERB:
            verbs.append(token)
        elif kind == _ATTRIBUTE:
            cue = extract_attribute_cue(token, tokens)
        elif kind == _ADVERB:
            if token.children and token.dep != "pd":
                cue = extract_adverb_cue(token, tokens)
        elif verb := find_governing_verb(token, tokens):
            reattachments.setdefault(verb, []).append(token)
        if cue is not None:
            cues.append(cue)
    for verb in verbs:
        cues += extract_verb_cues(verb, reattachments, tokens)
    return SentenceCues(cues)
