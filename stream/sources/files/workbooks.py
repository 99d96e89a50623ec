"""Read Excel workbooks (.xlsx). Each visible sheet is a table."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZipFile

from framelex.errors import FramelexError
from stream.sources.files.layout import SAMPLE_ROWS, Cells, detect_layout, has_text_column
from stream.sources.files.rows import Row, RowConverter
from stream.sources.files.source import CHUNK_BYTES, Results, Source, create_size_error
from stream.sources.files.tables import UNCLEAR_COLUMN
from stream.text import limits
from stream.text.limits import TooLargeError

_MAX_ROW_NUMBER = 1 << 20  # Excel's limit. openpyxl yields an empty row for each omitted number.
_MAX_NOTES_CHARACTERS = 500


def is_workbook(file: IO[bytes]) -> bool:
    with ZipFile(file) as archive:
        return "xl/workbook.xml" in archive.namelist()


def read_workbook(source: Source, file: IO[bytes]) -> Results:
    from openpyxl import load_workbook

    _check_size(file)
    # It warns of styles and extensions that it would lose if it saved the workbook.
    warnings.filterwarnings("ignore", module="openpyxl")
    with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as workbook:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        if not sheets:
            raise FramelexError("The workbook has no readable sheet. Save it as CSV.")
        samples = ([*_read_sample(sheet).values()] for sheet in sheets)
        header_flags = [has_text_column(rows, source.options.text_column) for rows in samples]
        for sheet, has_header in zip(sheets, header_flags, strict=True):
            sample = _read_sample(sheet)
            is_short = sum(map(len, chain(*sample.values()))) < _MAX_NOTES_CHARACTERS
            is_notes_sheet = is_short and not has_header and any(header_flags)
            if sample and not is_notes_sheet:
                yield from _read_sheet(source, sheet, sample)


def _check_size(file: IO[bytes]) -> None:
    """Reject a decompression bomb. openpyxl holds the strings, the styles and a row in memory."""
    with ZipFile(file) as archive:
        parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        if sum(part.file_size for part in parts) > limits.MAX_WORKBOOK_BYTES:
            raise create_size_error("The decompressed workbook", limits.MAX_WORKBOOK_BYTES)
        tag_count = 0
        for part in parts:
            with archive.open(part) as stream:
                while chunk := stream.read(CHUNK_BYTES):
                    tag_count += chunk.count(b"<")
    if tag_count > limits.MAX_WORKBOOK_TAGS_PER_BYTE * file.seek(0, 2):
        raise TooLargeError(
            f"The workbook has {tag_count:,} XML tags, and the limit is "
            f"{limits.MAX_WORKBOOK_TAGS_PER_BYTE} for each byte of the file. Save it as CSV."
        )


def _read_sample(sheet: Any) -> dict[int, Cells]:
    """Return the first non-empty rows by number."""
    sheet.reset_dimensions()  # Some writers declare a range that omits most cells.
    return dict(islice(_read_rows(sheet), SAMPLE_ROWS))


def _read_sheet(workbook_source: Source, sheet: Any, sample: dict[int, Cells]) -> Results:
    location = f"{workbook_source.location}/{sheet.title}"
    source = replace(workbook_source, location=location, read_raw=lambda _: b"", pipe_fd=None)
    width = max(map(len, sample.values()))
    padded = [cells + [""] * (width - len(cells)) for cells in sample.values()]
    try:
        layout = detect_layout(padded, source.options.text_column)
    except FramelexError as error:
        yield source.create_problem(UNCLEAR_COLUMN, str(error))
        return
    header_number = [0, *sample][layout.header_row_count]
    # A stray cell far to the right must not widen every row.
    width = max(index for index, name in enumerate(layout.field_names, start=1) if name)
    header = sample.get(header_number, [])[:width]
    rows: Iterator[Row] = (
        (number, dict(zip(layout.field_names, cells + [""] * width, strict=False)))
        for number, cells in _read_rows(sheet, width)
        if number > header_number and cells != header  # Joined tables repeat the header.
    )
    yield from RowConverter(source).convert_rows(rows)


def _read_rows(sheet: Any, column_count: int | None = None) -> Iterator[tuple[int, Cells]]:
    """Yield each non-empty row with its number, without its trailing empty cells."""
    from openpyxl.utils.escape import unescape

    rows = sheet.iter_rows(max_row=_MAX_ROW_NUMBER, max_col=column_count, values_only=True)
    for number, values in enumerate(rows, start=1):
        if values.count(None) == len(values):
            continue
        cells = ["" if value is None else unescape(str(value)) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells
