"""Runs the English grammar on an annotated sentence."""

from stream.lang.en.grammar import extract_cues
from tests.lang.annotated import parse_annotation


def extract_all_cues(sentence):
    return extract_cues(parse_annotation(sentence)).cues


def extract_cue(lemma, sentence):
    """Return the lemma's only cue, or None."""
    cues = [cue for cue in extract_all_cues(sentence) if cue.lemma == lemma]
    assert len(cues) <= 1
    return cues[0] if cues else None


def extract_frame(lemma, sentence):
    cue = extract_cue(lemma, sentence)
    return cue and cue.frame
