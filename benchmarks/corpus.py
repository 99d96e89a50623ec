"""The benchmark news and gold tables. docs/measurements.md describes the files."""

import gzip
import json
import os
from pathlib import Path

from counters.evaluation.gold import read_gold
from counters.evaluation.scoring import evaluate_entries
from stream.lang.registry import load_profiles
from stream.text.document import Document
from stream.text.splitting import split_document, split_sentences
from tests.harness import SHARED_DIRECTORY

DATA_DIRECTORY = Path(os.environ.get("BENCHMARK_DATA", SHARED_DIRECTORY / "bench"))


def get_news_path(name):
    """Return the path of a news file, such as `en` or `de-more`."""
    return DATA_DIRECTORY / "news" / f"{name}.jsonl.gz"


def read_gold_rows(lang):
    return read_gold((DATA_DIRECTORY / f"gold-{lang}.tsv").read_text("utf-8"), load_profiles())


def score_entries(entries, lang):
    """Return the scores of `entries` against the gold table of `lang`, by board name."""
    evaluation = evaluate_entries(entries, read_gold_rows(lang), load_profiles())
    return {board.name: board for board in evaluation.boards}


def format_board(board):
    scores = f"P {board.precision:5.1f}  R {board.recall:5.1f}  F {board.f:5.1f}"
    case = "" if board.case is None else f"  case {board.case:.1f}"
    return f"  {board.name:13} {scores}  ({board.claimed} claimed){case}"


def iter_records(name):
    with gzip.open(get_news_path(name)) as lines:
        yield from map(json.loads, lines)


def iter_sentences(name):
    """Yield the sentences of a news file, without cleaning or language identification."""
    for record in iter_records(name):
        yield from split_sentences(record["text"], name[:2])


def read_unique_sentences(name):
    """Return the sentences of a news file that the pipeline would count."""
    splits = (split_document(Document(record["text"])) for record in iter_records(name))
    return list(
        dict.fromkeys(s for split in splits if split.lang == name[:2] for s in split.sentences)
    )
