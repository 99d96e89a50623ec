"""Our own model-labelled sentences, through the real tagger and each language's grammar."""

import csv
import re
from pathlib import Path

import pytest

from stream.methods import default
from stream.tagging.tagger import load_tagger

MANUAL_PATH = Path(__file__).parents[2] / "docs" / "grammar.md"
NO_CUE = "-"
# A statistical parser misparses a few sentences, regardless of the grammar.
MIN_ACCURACY = 0.9


def find_mismatches(lang, rows):
    """Return the rows of (sentence, lemma, pos or None, frame) whose extracted frame differs."""
    tagged = load_tagger(lang).tag_sentences([row[0] for row in rows])
    extract_cues = default.create_extractor(lang, {})
    mismatches = []
    for (sentence, lemma, pos, frame), tokens in zip(rows, tagged.build_sentences(), strict=True):
        cues = [
            cue
            for cue in extract_cues(tokens).cues
            if cue.lemma == lemma and pos in (None, cue.pos)
        ]
        frames = [cue.frame for cue in cues] or [NO_CUE]
        if frames != [frame]:
            mismatches.append((sentence, frame, frames))
    return mismatches


@pytest.mark.parametrize("lang", ["de", "en"])
def test_labelled_sentences_reach_the_minimum_accuracy(lang):
    with Path(__file__).with_name("sentences.tsv").open(encoding="utf-8") as lines:
        table = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = [row[1:] for row in table if row[0] == lang]
    mismatches = find_mismatches(lang, rows)
    assert len(rows) > 20
    assert len(mismatches) <= (1 - MIN_ACCURACY) * len(rows), mismatches


@pytest.mark.parametrize(("lang", "heading"), [("de", "German"), ("en", "English")])
def test_manual_examples_give_their_documented_frames(lang, heading):
    section = (
        MANUAL_PATH.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    )
    examples = re.findall(r"^\|[^|]+\| ([^|]+) \| ([^|]+) \| `([^`]+)` \|$", section, re.MULTILINE)
    assert len(examples) > 10
    assert (
        find_mismatches(lang, [(text, lemma, None, frame) for text, lemma, frame in examples]) == []
    )
