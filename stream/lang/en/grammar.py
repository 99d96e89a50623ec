"""Cue extraction for English."""

from counters.model.cue import SentenceCues
from stream.lang.en.headwords import find_compound_parts, lemmatize_capitalized, lemmatize_word
from stream.lang.en.nominals import extract_adjective_cue, extract_noun_cue, is_adjectival
from stream.lang.en.verbs import extract_verb_cue
from stream.lang.slots import create_plain_cue
from stream.lang.tokens import Token
from stream.lang.word_lists import invert_table, split_words

_POS_BY_TAG = invert_table(
    {"verb": "VB VBD VBG VBN VBP VBZ", "noun": "NN NNS", "adj": "JJ JJR JJS"}
)
# Roles in which a word's complements are not observable.
_SKIPPED_DEPS = split_words("aux auxpass case compound nmod poss prep quantmod")
# A verb or an adjective in one of these roles is nominalized or mistagged.
_NOMINAL_DEPS = split_words("dobj npadvmod nsubj nsubjpass pobj")
_NON_VERBAL_DEPS = _NOMINAL_DEPS | split_words("amod appos attr dep intj punct")


def extract_cues(tokens: list[Token]) -> SentenceCues:
    """Return a cue for every verb, common noun and adjective whose frame is unambiguous."""
    cues = []
    compound_parts = find_compound_parts(tokens)
    for word in tokens:
        tag = word.tag
        if tag not in _POS_BY_TAG or word.dep in _SKIPPED_DEPS or word.index in compound_parts:
            continue
        lemma = lemmatize_word(word.text, word.lemma, tag) or lemmatize_capitalized(word, tokens)
        if not lemma:
            continue
        pos, children = _POS_BY_TAG[tag], word.children
        if pos == "verb":
            if word.dep in _NON_VERBAL_DEPS:
                continue
            if tag in ("VBN", "VBG") and is_adjectival(word):
                cue = extract_adjective_cue(word, word.text.lower(), tokens)
            else:
                cue = extract_verb_cue(word, lemma, tokens)
        elif word.dep != "acomp" and not (children and children[-1].index > word.index):
            # An attributive adjective cannot take a complement: "a good plan".
            is_attributive = pos == "adj" and word.dep == "amod" and word.head.index > word.index
            cue = None if is_attributive else create_plain_cue(lemma, pos, word.text)
        elif pos == "noun":
            cue = extract_noun_cue(word, lemma, tokens)
        else:
            cue = None if word.dep in _NOMINAL_DEPS else extract_adjective_cue(word, lemma, tokens)
        if cue is not None:
            cues.append(cue)
    return SentenceCues(cues)
