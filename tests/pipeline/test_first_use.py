"""The first run with an empty cache, and adding a language."""

import re
import shutil

import pytest

from tests.harness import PROJECT_DIRECTORY, Framelex, write_jsonl
from tests.synthetic_news import generate_uses


def test_feed_fetches_its_dependencies_into_an_empty_cache(tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on"))
    with Framelex(tmp_path / "data", FRAMELEX_CACHE=str(tmp_path / "cache")) as framelex:
        framelex.run_command("feed", news)
        assert "[pp:on]" in framelex.run_command("show", "rely").stdout


@pytest.mark.parametrize("extra_setting", ["", "compile = false"], ids=["compiled", "stock"])
def test_a_third_language_needs_only_one_new_directory(tmp_path, extra_setting):
    source = tmp_path / "source"
    shutil.copytree(PROJECT_DIRECTORY / "stream", source / "stream")
    language_directory = source / "stream" / "lang" / "nl"
    language_directory.mkdir()
    page = (PROJECT_DIRECTORY / "docs" / "languages.md").read_text("utf-8")
    (language_directory / "__init__.py").touch()
    (language_directory / "grammar.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    (language_directory / "model.toml").write_text(
        "\n".join([*re.findall(r'`(\w+ = "\w+")`', page), extra_setting])
    )
    (language_directory / "conventions.toml").touch()

    sentence = "De gemeente met {} inwoners wacht op een antwoord van het ministerie."
    records = [{"text": sentence.format(n), "published": "3 May 2021"} for n in range(2, 32)]
    with Framelex(tmp_path / "data", PYTHONPATH=str(source)) as framelex:
        framelex.run_command("feed", write_jsonl(tmp_path / "news.jsonl", records))
        assert framelex.get_status()["languages"] == {"nl": 360}
        entries = [
            (e["lang"], e["lemma"], e["frame"], e["count"]) for e in framelex.export_entries()
        ]
        assert entries == [("nl", "wachten", "pp:op", 30)]
