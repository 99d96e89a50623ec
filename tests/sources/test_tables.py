import csv
import io

import pytest

from tests.sources.helpers import (
    ENGLISH,
    GERMAN,
    read_results,
    read_texts,
    read_valid_documents,
    write_file,
)

QUOTED = '"Stop," she said, and "they" did.'
TEXTS = [GERMAN, ENGLISH, QUOTED, "It rained for days.\nNobody came to help."]
FEBRUARY_1, JANUARY_2 = 1706745600.0, 1704153600.0


def format_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "header_rows",
    [
        [],
        [["id", "text"]],
        [["No", " Main Text "]],
        [["key", "story"]],
        [["Export of May"], [], ["ID", "TEXT"], ["", ""]],
    ],
    ids=["no header", "header", "other spelling", "unknown names", "title"],
)
def test_delimiter_quoting_and_header_are_detected(tmp_path, delimiter, quoting, header_rows):
    content = format_csv([*header_rows, *enumerate(TEXTS)], delimiter=delimiter, quoting=quoting)
    assert read_texts(write_file(tmp_path, "news.csv", content)) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        "lang,text\n" + "".join(f"xx,{text}\n" for text in TEXTS[:3]),
        "".join(f"xx,{text}\n" for text in TEXTS[:3]),
        "text,lang\n" + "".join(f"{text},xx\n" for text in TEXTS[:3]),
        "id\ttext\tlang\n" + "".join(f"1\t{text}\txx\n" for text in TEXTS[:3]),
        "text\n" + "\n".join(TEXTS[:3]),
        "\n".join(TEXTS[:3]),
        format_csv((("News", text) for text in TEXTS[:3]), delimiter=";", quotechar="'"),
        "sep=;\n" + format_csv(enumerate(TEXTS[:3]), delimiter=";"),
        format_csv([("id", "text"), (1, GERMAN), ("id", "text"), (2, ENGLISH), (3, QUOTED)]),
    ],
    ids=[
        "unquoted",
        "unquoted, no header",
        "unquoted, text first",
        "unquoted tabs",
        "one column",
        "one column, no header",
        "single quotes",
        "declared separator",
        "joined files",
    ],
)
def test_nonstandard_dialects_are_read(tmp_path, content):
    assert read_texts(write_file(tmp_path, "news.csv", content)) == TEXTS[:3]


def test_unquoted_text_after_the_sample_is_read(tmp_path):
    texts = ["It rained all day."] * 3000 + TEXTS[:3] + ['"Stop" was all she said.']
    content = "id,text\n" + "".join(f"1,{text}\n" for text in texts)
    assert read_texts(write_file(tmp_path, "news.csv", content)) == texts


def test_title_date_and_url_columns_are_inferred_without_a_header(tmp_path):
    rows = [("2024-02-01", "Towns ask for more help", ENGLISH, "https://example.org/1")] * 2
    document = read_valid_documents(write_file(tmp_path, "news.csv", format_csv(rows)))[0]
    assert document.text == f"Towns ask for more help\n\n{ENGLISH}"
    assert (document.published, document.source) == (FEBRUARY_1, "example.org")


def test_two_text_columns_require_the_text_column_option(tmp_path):
    path = write_file(
        tmp_path, "news.csv", format_csv([("id", "Original", "Version"), (1, GERMAN, ENGLISH)])
    )
    documents, [problem] = read_results(path)
    assert documents == []
    assert "--text-column from: Original, Version" in problem.detail
    assert read_texts(path, text_column="version") == read_texts(path, text_column="3") == [ENGLISH]
    assert "no column 'body'" in read_results(path, text_column="body")[1][0].detail


def test_an_unclosed_quote_skips_only_its_row(tmp_path):
    rows = format_csv([("id", "text"), *[(1, ENGLISH)] * 9]) + '2,"It rai\n3,It rained.\n'
    documents, [problem] = read_results(
        write_file(tmp_path, "news.csv", rows + format_csv([(4, GERMAN)]))
    )
    assert [document.text for document in documents[9:]] == ["It rained.", GERMAN]
    assert (problem.location, problem.reason) == (f"{tmp_path}/news.csv:11", "broken line")


def write_dated_csv(directory, *dates):
    return write_file(
        directory, "news.csv", format_csv([("date", "text"), *((date, ENGLISH) for date in dates)])
    )


@pytest.mark.parametrize(
    ("later_date", "expected_timestamp"), [("25/02/2024", FEBRUARY_1), ("02/25/2024", JANUARY_2)]
)
def test_a_later_date_determines_the_order_of_day_and_month(
    tmp_path, later_date, expected_timestamp
):
    assert (
        read_valid_documents(write_dated_csv(tmp_path, "01/02/2024", later_date))[0].published
        == expected_timestamp
    )


def test_an_ambiguous_date_requires_the_day_first_option(tmp_path):
    path = write_dated_csv(tmp_path, "01/02/2024")
    documents, [problem] = read_results(path)
    assert (documents, problem.location) == ([], f"{path}:2")
    assert "'01/02/2024'" in problem.detail and "--day-first" in problem.detail
    assert read_valid_documents(path, day_first=True)[0].published == FEBRUARY_1
    assert read_valid_documents(path, day_first=False)[0].published == JANUARY_2


def test_an_unreadable_date_is_reported_once_and_its_text_kept(tmp_path):
    documents, [problem] = read_results(write_dated_csv(tmp_path, "soon", "later", ""))
    assert [document.published for document in documents] == [None] * 3
    assert problem.reason == "unreadable date"
