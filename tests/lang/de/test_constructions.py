"""One model-written, model-labelled sentence a construction, through the real tagger."""

from pathlib import Path

from stream.lang.de.grammar import extract_cues
from stream.tagging.tagger import load_tagger

# The rest are misparsed, or have a case that no form shows.
MIN_ACCURACY = 0.92


def extract_frames(tokens, lemma, pos):
    frames = [cue.frame for cue in extract_cues(tokens).cues if cue[:2] == (lemma, pos)]
    return ", ".join(frames) or "-"


def test_constructions_reach_the_minimum_accuracy():
    table = Path(__file__).with_name("constructions.tsv").read_text(encoding="utf-8")
    texts, lemmas, classes, expected = zip(
        *(line.split("\t") for line in table.splitlines()[1:]), strict=True
    )
    actual = map(
        extract_frames,
        load_tagger("de").tag_sentences(list(texts)).build_sentences(),
        lemmas,
        classes,
        strict=True,
    )
    mismatches = [row for row in zip(texts, expected, actual, strict=True) if row[1] != row[2]]
    assert 1 - len(mismatches) / len(texts) >= MIN_ACCURACY, mismatches
