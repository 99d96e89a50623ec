import csv
import io
import json
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest

from counters.exports import export_lexicon
from counters.lexicon import changes
from counters.model.export_formats import EXPORT_FORMATS
from tests.counters.synthetic_cues import (
    count_uses,
    create_cue,
    create_uses,
    flush_filter,
    open_lexicon,
)

SPECIAL_CHARACTER_TEXT = '=SUM(A1), "Müller" & <b>\t\x01 will rely on {} grants.'
TEI = "{http://www.tei-c.org/ns/1.0}"


@pytest.fixture
def export_bytes(store):
    count_uses(
        store,
        [
            (SPECIAL_CHARACTER_TEXT.format(n), [create_cue("rely", "pp:on")], n, 738000)
            for n in range(30)
        ],
    )
    count_uses(store, create_uses("accuse", "np pp:of", 30) + create_uses("accuse", "that", 1))
    flush_filter(store)

    def run_export(format, **options):
        output = io.BytesIO()
        cursor = export_lexicon(open_lexicon(store), output, format, **options)
        assert cursor == changes.get_latest_cursor(store)
        return output.getvalue()

    return run_export


def test_json_lines_are_sorted_and_include_candidates_only_on_request(export_bytes):
    def list_statuses(**options):
        entries = map(json.loads, export_bytes("jsonl", **options).splitlines())
        return [(entry["lemma"], entry["status"]) for entry in entries]

    assert list_statuses() == [("accuse", "established"), ("rely", "established")]
    assert ("accuse", "candidate") in list_statuses(include_candidates=True)


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_a_table_has_one_byte_order_mark_and_escapes_formulas(
    store, export_bytes, format, separator
):
    data = export_bytes(format)
    assert data.startswith(b"\xef\xbb\xbf") and data.count(b"\xef\xbb\xbf") == 1
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))
    assert [row["count"] for row in rows] == ["30", "30"]
    assert rows[1]["example_1"].startswith('\'=SUM(A1), "Müller"')
    assert rows[1]["snapshot"] == changes.get_latest_cursor(store)


def test_sqlite_can_be_searched_by_slot(store, export_bytes):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(export_bytes("sqlite"))
        query = "SELECT lemma FROM entries JOIN slots ON id = entry WHERE slot = 'pp:of'"
        assert database.execute(query).fetchall() == [("accuse",)]
        [(cursor,)] = database.execute("SELECT cursor FROM snapshot")
        assert cursor == changes.get_latest_cursor(store)


def test_tei_is_well_formed_and_escapes_markup(store, export_bytes):
    tree = ElementTree.fromstring(export_bytes("tei"))
    assert [orth.text for orth in tree.iter(f"{TEI}orth")] == ["accuse", "rely"]
    assert '"Müller" & <b>' in list(tree.iter(f"{TEI}quote"))[-1].text
    assert changes.get_latest_cursor(store) in next(tree.iter(f"{TEI}edition")).text


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_example_text_can_be_left_out(export_bytes, format):
    assert b"SUM(A1)" in export_bytes(format)
    assert b"SUM(A1)" not in export_bytes(format, include_examples=False)
