"""Run the command on the benchmark news, and fail if a board is below its pinned F-score."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import get_news_path, score_entries
from benchmarks.measuring import report_check
from framelex import Entry
from tests.harness import Framelex

# About one point below the scores of the shipped weights; two for the small adjective boards.
MIN_F_SCORES: dict[str, dict[str, float]] = {
    "en": {"verb-core": 89, "verb-hard": 83.5, "verb-prep": 79, "noun-prep": 79, "adj-prep": 84.5},
    "de": {"verb-core": 90, "verb-prep": 70, "noun-prep": 73, "adj-prep": 79},
}
MIN_CASE_ACCURACY = 96


def check_floors(lang):
    with TemporaryDirectory() as directory, Framelex(Path(directory)) as framelex:
        framelex.run_command("feed", get_news_path(lang))
        boards = score_entries(map(Entry.from_dict, framelex.export_entries()), lang)
    for name, min_score in MIN_F_SCORES[lang].items():
        score = round(boards[f"{lang}-{name}"].f, 1)
        yield report_check(f"{lang}-{name}", f"F {score}, minimum {min_score}", score >= min_score)
    if lang == "de":
        accuracy = boards["de-verb-prep"].case
        yield report_check("de verb case", f"{accuracy:.1f}", accuracy >= MIN_CASE_ACCURACY)


if __name__ == "__main__":
    results = [has_passed for lang in MIN_F_SCORES for has_passed in check_floors(lang)]
    sys.exit(not all(results))
