import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from stream.text import limits
from stream.text.document import Document
from tests.sources.helpers import (
    ENGLISH,
    GERMAN,
    create_zip,
    measure_peak_bytes,
    read_results,
    read_texts,
    read_valid_documents,
    write_file,
)

FEBRUARY_1 = 1706745600.0
ROWS = [(1, GERMAN), (2, ENGLISH)]


def create_workbook(sheets, hidden=(), **options):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy", **options}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
            if name in hidden:
                sheet.hide()
    return file.getvalue()


def replace_in_sheet(workbook, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet1.xml"
    assert old in parts[name]
    return create_zip(parts | {name: parts[name].replace(old, new)})


@pytest.mark.parametrize("inline_strings", [False, True])
@pytest.mark.parametrize(
    "header_rows",
    [[], [("id", "text")], [("key", "story")], [("Export of May",), (), ("ID", "TEXT"), ()]],
)
def test_headers_are_found_as_in_csv(tmp_path, header_rows, inline_strings):
    data = create_workbook({"News": header_rows + ROWS}, constant_memory=inline_strings)
    assert read_texts(write_file(tmp_path, "news.xlsx", data)) == [GERMAN, ENGLISH]


@pytest.mark.parametrize("date", [datetime(2024, 2, 1), "1.2.2024", 45323])
def test_cells_become_fields(tmp_path, date):
    rows = [("id", "date", "title", "text"), (7, date, "Plan fails", "It rained.\r\nNobody came.")]
    path = write_file(tmp_path, "news.xlsx", create_workbook({"News": rows}))
    text = "Plan fails\n\nIt rained.\r\nNobody came."
    assert read_valid_documents(path, lang="en") == [
        Document(text, "7", "en", FEBRUARY_1, "news.xlsx")
    ]


def test_every_visible_sheet_but_notes_is_read(tmp_path):
    sheets = {
        "Read me": [("This file was exported last week.",), ("Ask the desk before you use it.",)],
        "May": [("text",), (GERMAN,)],
        "Empty": [],
        "Draft": [("text",), ("It is a draft.",)],
        "June": [(index, ENGLISH) for index in range(20)],
    }
    path = write_file(
        tmp_path, "news", create_zip({"a": create_workbook(sheets, hidden=["Draft"])})
    )
    assert read_texts(path) == [GERMAN] + [ENGLISH] * 20


def test_problems_name_the_sheet_and_row_and_options_apply(tmp_path):
    rows = [("date", "Original", "Version"), (), ("01/02/2024", GERMAN, ENGLISH)]
    path = write_file(tmp_path, "news.xlsx", create_workbook({"May": rows}))
    assert "--text-column from: Original, Version" in read_results(path)[1][0].detail
    [problem] = read_results(path, text_column="version")[1]
    assert (problem.location, problem.reason) == (f"{path}/May:3", "ambiguous date")
    [document] = read_valid_documents(path, text_column="3", day_first=True, format="xlsx")
    assert (document.text, document.published) == (ENGLISH, FEBRUARY_1)


@pytest.mark.parametrize("option", [{"encoding": "cp1252"}, {"format": "csv"}])
def test_an_inapplicable_option_is_rejected(tmp_path, option):
    path = write_file(tmp_path, "news.xlsx", create_workbook({"News": ROWS}))
    documents, [problem] = read_results(path, **option)
    assert (documents, problem.reason) == ([], "unsupported option")


@pytest.mark.parametrize("dimension", [b"A1", b"A1:XFD1048576"])
def test_the_declared_dimension_is_ignored(tmp_path, dimension):
    data = replace_in_sheet(create_workbook({"News": ROWS}), b"A1:B2", dimension)
    assert read_texts(write_file(tmp_path, "news.xlsx", data)) == [GERMAN, ENGLISH]


def test_a_stray_cell_in_the_last_row_and_column_is_ignored(tmp_path):
    row = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    data = replace_in_sheet(
        create_workbook({"News": [("id", "text"), *ROWS]}), b"</sheetData>", row
    )
    assert read_texts(write_file(tmp_path, "news.xlsx", data)) == [GERMAN, ENGLISH]


def test_a_shared_string_is_stored_once(tmp_path):
    text = f"{ENGLISH} " * 500
    path = write_file(tmp_path, "news.xlsx", create_workbook({"News": [(text,)] * 2000}))
    assert read_texts(path) == [text] * 2000
    _, peak_bytes = measure_peak_bytes(lambda: read_valid_documents(path))
    assert peak_bytes < 2000 * len(text) / 10


@pytest.mark.parametrize(("filler", "cause"), [(b"<c/>", "XML tags"), (b" " * 8, "1 MiB")])
def test_a_decompression_bomb_is_rejected(tmp_path, monkeypatch, filler, cause):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", limits.MEBIBYTE)
    data = replace_in_sheet(create_workbook({"News": ROWS}), b"</row>", filler * 10**5 + b"</row>")
    documents, [problem] = read_results(write_file(tmp_path, "news.xlsx", data))
    assert (documents, problem.reason) == ([], "too large")
    assert cause in problem.detail
