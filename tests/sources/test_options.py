"""Each read option is applied or refused."""

import json

import pytest

from tests.sources.helpers import ENGLISH, GERMAN, create_page, read_results, read_texts, write_file
from tests.sources.warc_records import create_conversion, create_response

TEXT = "The œuvre of the painter costs 5 € a page, the museum said."
PAGE = create_page(f"<article><p>{TEXT}</p></article>", '<meta charset="iso-8859-1">')
FEED = f"<rss><channel><item><description>{TEXT}</description></item></channel></rss>"
ENCODING = "iso-8859-15"
FILES = {
    "news.txt": TEXT.encode(ENCODING),
    "news.csv": f'id,text\n1,"{TEXT}"\n'.encode(ENCODING),
    "news.json": f'[{{"text": "{TEXT}"}}]'.encode(ENCODING),
    "news.html": PAGE.encode(ENCODING),
    "news.rss": FEED.encode(ENCODING),
    "news.xml": f'<?xml version="1.0" encoding="windows-1252"?>{FEED}'.encode(ENCODING),
    "news.warc": create_response(PAGE.encode(ENCODING)),
    "news.wet": create_conversion(TEXT.encode(ENCODING)),
}


@pytest.mark.parametrize("name", FILES)
def test_encoding_overrides_detection_and_declarations(tmp_path, name):
    assert read_texts(write_file(tmp_path, name, FILES[name]), encoding=ENCODING) == [TEXT]


@pytest.mark.parametrize(
    ("name", "options", "flag"),
    [
        *((name, {"text_column": "body"}, "--text-column") for name in ("news.txt", "news.html")),
        *((name, {"text_column": "body"}, "--text-column") for name in ("news.rss", "news.warc")),
        *((name, {"day_first": True}, "--day-first") for name in ("news.html", "news.rss")),
        ("news.warc", {"day_first": False}, "--month-first"),
        ("news.csv", {"format": "xlsx"}, "--format xlsx"),
        ("news.csv", {"format": "tsv"}, "--format tsv"),
    ],
)
def test_an_inapplicable_option_is_rejected(tmp_path, name, options, flag):
    documents, [problem] = read_results(write_file(tmp_path, name, FILES[name]), **options)
    assert (documents, problem.reason) == ([], "unsupported option")
    assert flag in problem.detail


def test_a_record_without_the_text_column_is_rejected(tmp_path):
    records = [{"text": GERMAN, "translation": ENGLISH}, {"text": GERMAN}]
    path = write_file(tmp_path, "news.json", json.dumps(records))
    documents, [problem] = read_results(path, text_column="translation")
    assert [document.text for document in documents] == [ENGLISH]
    assert "no field 'translation'" in problem.detail


def test_no_other_column_replaces_an_empty_text_cell(tmp_path):
    path = write_file(tmp_path, "news.tsv", f"body\ttranslation\n{GERMAN}\t{ENGLISH}\n{GERMAN}\t\n")
    assert read_texts(path, text_column="translation") == [ENGLISH, ""]


def test_text_column_applies_to_numbered_sentences(tmp_path):
    path = write_file(tmp_path, "sentences.txt", f"1\t{GERMAN}\n2\t{ENGLISH}\n")
    assert read_texts(path, text_column="2") == [GERMAN, ENGLISH]
    assert "no column '3'" in read_results(path, text_column="3")[1][0].detail


def test_format_tsv_splits_only_at_tabs(tmp_path):
    lines = [f"1,{index}00 people rely on volunteers." for index in range(9)]
    assert read_texts(write_file(tmp_path, "news.csv", "\n".join(lines)), format="tsv") == lines
