"""The public files in ../shared/files, unchanged and re-encoded."""

import json
from collections import Counter

import pytest

from stream.sources.dates import parse_date
from stream.text.splitting import split_document
from tests.sources.helpers import (
    SHARED_DIRECTORY,
    needs_shared,
    read_sentences,
    read_valid_documents,
    write_file,
)

pytestmark = needs_shared
FILES_DIRECTORY = SHARED_DIRECTORY / "files"

CORPORA = {
    "csv/10kgnad-test.csv": ("de", 300),
    "csv/ag-news-test.csv": ("en", 1500),
    "csv/deu_news_2020_10K-sentences.csv": ("de", 3334),
    "leipzig/eng_news_2024_30K-sentences.txt": ("en", 5000),
    "json/news-please-sample.json": ("en", 1),
}
CRAWLS = {
    "warc/dolma-sample-0001.warc.gz": ("en", 15),
    "warc/cc-whirlwind.warc.gz": ("", 1),
    "warc/cc-whirlwind.warc.wet.gz": ("", 1),
}


def load_expectations(name):
    return (
        json.loads((FILES_DIRECTORY / name).read_text(encoding="utf-8"))
        if FILES_DIRECTORY.is_dir()
        else {}
    )


def normalize_whitespace(text):
    return " ".join(text.replace("\u00ad", "").split())


@pytest.mark.parametrize(("name", "expected"), (CORPORA | CRAWLS).items())
def test_every_record_is_a_document_of_the_language(name, expected):
    lang, count = expected
    languages = Counter(
        split_document(document).lang for document in read_valid_documents(FILES_DIRECTORY / name)
    )
    assert languages.total() == count
    # The sentence files hold a few lines in other languages.
    assert languages[lang] >= 0.998 * count


def test_unquoted_commas_stay_in_the_text():
    path = FILES_DIRECTORY / "csv/deu_news_2020_10K-sentences.csv"
    lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")[1:]
    assert [document.text for document in read_valid_documents(path)] == [
        line[3:] for line in lines
    ]


@pytest.mark.parametrize(("name", "expected"), load_expectations("expected.json").items())
def test_page_text_language_and_date_are_extracted(name, expected):
    [document] = read_valid_documents(FILES_DIRECTORY / name)
    text = normalize_whitespace(document.text)
    assert [
        phrase for phrase in expected["must_contain"] if normalize_whitespace(phrase) not in text
    ] == []
    assert [
        phrase for phrase in expected["must_not_contain"] if normalize_whitespace(phrase) in text
    ] == []
    assert split_document(document).lang == expected["lang"]
    assert document.published == parse_date(expected["date"])


@pytest.mark.parametrize(("name", "expected"), load_expectations("expected_feeds.json").items())
def test_saved_feeds_yield_all_entries(name, expected):
    results = [
        split_document(document) for document in read_valid_documents(FILES_DIRECTORY / name)
    ]
    assert len(results) == expected["entries"]
    assert {result.lang for result in results} - {""} == {expected["lang"]} - {"pt"}
    assert not any("Ã" in sentence for result in results for sentence in result.sentences)


@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("cp1252", "\r")])
def test_reencoded_files_yield_the_same_sentences(tmp_path, name, encoding, newline):
    text = (
        (FILES_DIRECTORY / name)
        .read_text(encoding="utf-8")
        .encode(encoding, "ignore")
        .decode(encoding)
    )
    plain = write_file(tmp_path, f"plain/{name}", text)
    other = write_file(tmp_path, name, text.replace("\n", newline).encode(encoding))
    assert read_sentences(other) == read_sentences(plain)
