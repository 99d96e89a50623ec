"""Stored text cannot control a terminal or run in a spreadsheet."""

import csv
import io
import json
import sqlite3
import sys
import unicodedata
from contextlib import closing

import pytest

from counters.counting import commit
from counters.exports import export_lexicon
from counters.model.control_characters import dump_json_line, replace_controls
from tests.counters.synthetic_cues import create_cue, flush_filter, open_lexicon, open_message

CONTROLS = "\x00\x07\x1b\x7f\x85\x9b\u061c\u200f\u2028\u202e\u2066\uffff"
SOURCE = f'Post{CONTROLS}\r\n=1+1\t=2+2;=3+3; -4;"@5,+6'
LEMMA = "=rely\x1b\x9b\u202e;=3+3"


@pytest.fixture
def filled_store(store):
    """Text as an earlier release may have stored it, without any cleaning."""
    cues = [create_cue(LEMMA, "pp:on", filler=f"x;=7{CONTROLS}")]
    message, sentence_cues = open_message(
        store, [(f"{number} rely;=8{CONTROLS}.", cues, number, 738000) for number in range(30)]
    )
    message.origins[:] = [origin._replace(source=SOURCE, url=SOURCE) for origin in message.origins]
    commit.commit_batch(store, message, sentence_cues, {})
    flush_filter(store)
    return store


def export_bytes(store, format):
    output = io.BytesIO()
    export_lexicon(open_lexicon(store), output, format)
    return output.getvalue()


def find_formulas(text, delimiter):
    rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    return [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "tei"])
def test_a_text_export_has_no_control_character(filled_store, format):
    text = export_bytes(filled_store, format).decode()
    assert "Post" in text and set(text).isdisjoint(CONTROLS)


def test_json_lines_keep_the_exact_text(filled_store):
    entry = json.loads(export_bytes(filled_store, "jsonl"))
    assert (entry["lemma"], entry["examples"][0]["source"]) == (LEMMA, SOURCE)


def test_sqlite_has_no_control_character(filled_store):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(export_bytes(filled_store, "sqlite"))
        text = "\n".join(database.iterdump())
        sources = database.execute("SELECT DISTINCT source FROM examples").fetchall()
    assert set(text).isdisjoint(CONTROLS) and sources == [(replace_controls(SOURCE),)]


@pytest.mark.parametrize("format", ["csv", "tsv"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula_at_any_separator(filled_store, format, delimiter):
    text = export_bytes(filled_store, format).decode("utf-8-sig")
    assert len(text.splitlines()) == 2 and "=3+3" in text
    assert find_formulas(text, delimiter) == []


def test_commands_print_no_control_character(filled_store, framelex, tmp_path):
    framelex.env["FRAMELEX_REDIS"] = filled_store.url
    gold = tmp_path / "gold.tsv"
    gold.write_text("lemma\tframe\nsee\u202e\tpp:to\n", "utf-8")
    filled_store.redis.zadd(
        filled_store.build_key("forms", "default"), {f"relies\ten:verb:{LEMMA}": 0}
    )
    for arguments in (
        ["show", "relies"],
        ["show", "relies", "--json"],
        ["compare", "relies"],
        ["compare", "relies", "--json"],
        ["evaluate", gold, "--json"],
        ["evaluate", gold, "--errors"],
        ["evaluate", gold, "--lacking"],
    ):
        output = framelex.run_command(*arguments).stdout
        assert "=rely" in output or "see" in output
        assert set(output).isdisjoint(CONTROLS), arguments
    assert len(output.splitlines()) == 2
    assert [find_formulas(output, delimiter) for delimiter in ",;\t"] == [[], [], []]


def test_every_control_character_is_replaced_and_escaped_and_no_other():
    characters = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000]
    directions = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    expected = set("\u061c\u200e\u200f\ufffe\uffff") | {
        character
        for character in characters
        if unicodedata.category(character) in ("Cc", "Zl", "Zp")
        or unicodedata.bidirectional(character) in directions
    }
    assert {each for each in characters if replace_controls(each) != each} == expected
    line = dump_json_line(text := "".join(characters)).decode()
    assert set(text) - set(line[:-1]) == expected and json.loads(line) == text
