"""The real command must stay above pinned scores on the project's own, model-labelled text."""

import csv
from pathlib import Path

import pytest

from framelex.frames import Frame
from tests.harness import SAMPLE_DIRECTORY, Framelex

DATA_DIRECTORY = Path(__file__).with_name("accuracy_floor")
# In percent. Each floor allows one error more than was measured; see docs/measurements.md.
MIN_RECALL = {"en": 91, "de": 92}
MIN_REJECTION_RATE = {"en": 91, "de": 95}


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """The established entries, and the same with the candidates that the classifier rejected."""
    paths = [*DATA_DIRECTORY.glob("*.jsonl"), *SAMPLE_DIRECTORY.glob("*.jsonl")]
    with Framelex(tmp_path_factory.mktemp("data")) as framelex:
        framelex.run_command("feed", *paths, "--workers", 1)
        return {
            "established": framelex.export_entries(),
            "unfiltered": framelex.export_entries("--candidates"),
        }


def read_rows(lang, label):
    with (DATA_DIRECTORY / "frames.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [row for row in rows if (row["lang"], row["label"]) == (lang, label)]


def find_frames(entries, row):
    """Return the frames that `entries` have for the lemma of `row`."""
    return [e["frame"] for e in entries if all(e[k] == row[k] for k in ("lang", "pos", "lemma"))]


def contains_frame(frame, part):
    """Return whether `frame` has all slots of `part`. Only `intrans` contains `intrans`."""
    slots = set(Frame.parse(part).slots)
    return slots <= set(Frame.parse(frame).slots) if slots else frame == part


def score_rows(rows, is_correct):
    """Return the percentage of correct `rows`, and a description of each incorrect one."""
    errors = [f"{row['lemma']} {row['frame']}" for row in rows if not is_correct(row)]
    return 100 * (1 - len(errors) / len(rows)), errors


def compute_recall(entries, lang):
    return score_rows(
        read_rows(lang, "expected"), lambda row: row["frame"] in find_frames(entries, row)
    )


def compute_rejection_rate(entries, lang):
    return score_rows(
        read_rows(lang, "forbidden"),
        lambda row: not any(contains_frame(f, row["frame"]) for f in find_frames(entries, row)),
    )


@pytest.mark.parametrize("lang", MIN_RECALL)
def test_expected_frames_are_established(exports, lang):
    recall, missing = compute_recall(exports["established"], lang)
    print(f"{lang}: recall {recall:.1f}, missing {missing}")
    assert recall >= MIN_RECALL[lang], missing


@pytest.mark.parametrize("lang", MIN_REJECTION_RATE)
def test_forbidden_frames_are_rejected(exports, lang):
    rate, accepted = compute_rejection_rate(exports["established"], lang)
    print(f"{lang}: rejection rate {rate:.1f}, accepted {accepted}")
    assert rate >= MIN_REJECTION_RATE[lang], accepted


@pytest.mark.parametrize("lang", MIN_REJECTION_RATE)
def test_accepting_every_candidate_fails_the_floor(exports, lang):
    rate, _ = compute_rejection_rate(exports["unfiltered"], lang)
    print(f"{lang}: rejection rate {rate:.1f} without the classifier")
    assert rate < MIN_REJECTION_RATE[lang] / 2
