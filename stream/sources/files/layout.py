"""Detect the dialect, header and text column of a table from its first rows."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mean, mode

from framelex.errors import FramelexError
from stream.sources import records
from stream.sources.dates import parse_date
from stream.sources.records import normalize_field_name
from stream.text import limits

type Cells = list[str]

DELIMITERS = "\t;,|"
SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_MIN_REGULAR_ROWS = 5
_MIN_PROSE_WORDS = 3.5  # The mean number of words per cell.

_TEXT_NAMES = frozenset(records.TEXT_FIELDS + records.SUMMARY_FIELDS)
_KNOWN_NAMES = _TEXT_NAMES.union(
    records.TITLE_FIELDS, records.DATE_FIELDS, records.ID_FIELDS, records.LANG_FIELDS
).union(records.URL_FIELDS, records.SOURCE_FIELDS)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.I)
_UNSPACED_COMMA = re.compile(",(?![\"”’']? )")


@dataclass(frozen=True, slots=True)
class Dialect:
    delimiter: str
    quote: str  # Empty if cells are not quoted, so that a quotation mark is part of the text.

    def split_line(self, line: str) -> Cells:
        """Split an unquoted `line`. A comma before a space is punctuation, not a delimiter."""
        line = line.removesuffix("\n")
        return _UNSPACED_COMMA.split(line) if self.delimiter == "," else line.split(self.delimiter)

    def create_reader(self, lines: Iterable[str]) -> Iterator[Cells]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_CHARACTERS))
        if not self.quote:
            return map(self.split_line, lines)
        delimiter, quote = self.delimiter, self.quote
        return csv.reader(
            lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
        )


@dataclass(frozen=True, slots=True)
class Layout:
    header_row_count: int  # Title rows and the header.
    field_names: Cells  # One per column.
    text_index: int


def detect_layout(rows: list[Cells], text_column: str) -> Layout:
    """Return the layout, or raise FramelexError unless exactly one column could be the text."""
    header_row_count, header = _find_header(rows, text_column)
    body = [row for row in rows[header_row_count:] if any(map(str.strip, row))]
    width = len(header) or _get_modal_width(body)
    if width > (limit := limits.MAX_TABLE_COLUMNS):
        raise FramelexError(f"The table has {width:,} columns, and the limit is {limit:,}.")
    names = [normalize_field_name(cell) for cell in header] or [""] * width
    columns = [[row[index] for row in body if len(row) > index] for index in range(width)]
    if text_column:
        text_index = _resolve_text_column(names, header, text_column)
    else:
        text_index = _infer_text_column(names, header, columns)
    if not header:
        names = [name or _infer_field(cells) for name, cells in zip(names, columns, strict=True)]
    # With --text-column, no other column is a fallback for an empty cell.
    ignored_names = records.TEXT_FIELDS if text_column else ("text",)
    names = ["" if name in ignored_names else name for name in names]
    names[text_index] = "text"
    return Layout(header_row_count, names, text_index)


def is_text_header(line: str) -> bool:
    """Return whether `line`, split at any delimiter, is a header that names a text field."""
    rows = (Dialect(delimiter, "").split_line(line) for delimiter in DELIMITERS)
    return any(len(row) > 1 and _is_header(row, _TEXT_NAMES) for row in rows)


def has_text_column(rows: list[Cells], text_column: str) -> bool:
    """Return whether a header in `rows` names `text_column`, or a known text field."""
    names = frozenset([normalize_field_name(text_column)]) if text_column else _TEXT_NAMES
    return any(_is_header(row, names) for row in rows[:_MAX_TITLE_ROWS])


def detect_dialect(lines: list[str], text_column: str, delimiters: str) -> Dialect:
    if declaration := _SEPARATOR_LINE.fullmatch(lines[0]):
        delimiters = declaration[1]
    dialects = [Dialect(delimiter, quote) for delimiter in delimiters for quote in ('"', "'", "")]
    return max(dialects, key=lambda dialect: _score_dialect(lines, dialect, text_column))


def _score_dialect(lines: list[str], dialect: Dialect, text_column: str) -> tuple[int, bool, float]:
    """Rank `dialect` by the header that it finds, then by the regularity of the rows."""
    delimiter, quote = dialect.delimiter, dialect.quote
    rows, error_count = parse_sample(lines, dialect)
    header_row_count, header = _find_header(rows, text_column)
    body = [row for row in rows[header_row_count:] if any(row)]
    known_name_count = sum(normalize_field_name(cell) in _KNOWN_NAMES for cell in header)
    width = len(header) or _get_modal_width(body)
    # Surplus cells can be rejoined, unless their quotes were removed.
    surplus_score = 0.0 if quote else 0.75
    score = sum(1 if len(row) == width else surplus_score * (len(row) > width) for row in body)
    score -= sum(any(map(_is_quoted, row)) for row in body if not quote) / 2
    regularity = (score - error_count) / max(len(body) + error_count, 1)
    quoted_ratio = mean(delimiter + quote in delimiter + line for line in lines) if quote else 0
    # In prose, a space follows each comma.
    unspaced_count = sum(line.count(delimiter) > line.count(f"{delimiter} ") for line in lines)
    is_regular = regularity > 0.95 and len(body) >= _MIN_REGULAR_ROWS
    is_delimited = known_name_count > 0 or unspaced_count > len(body) / 2 or quoted_ratio > 0.5
    is_table = width > 1 and regularity > 0.5 and (is_delimited or is_regular)
    return known_name_count, is_table, regularity + 0.01 * quoted_ratio


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == '"' == cell[-1]


def parse_sample(lines: list[str], dialect: Dialect) -> tuple[list[Cells], int]:
    """Return the rows in `lines`, and the number of rows that violate `dialect`."""
    rows: list[Cells] = []
    error_count = 0
    reader = dialect.create_reader(lines)
    while True:
        try:
            rows.extend(islice(reader, SAMPLE_ROWS - len(rows)))
            return rows, error_count
        except csv.Error as error:
            error_count += "end of data" not in str(error)  # The sample may end inside a cell.


def _get_modal_width(rows: list[Cells]) -> int:
    return mode(map(len, rows)) if rows else 1


def _find_header(rows: list[Cells], text_column: str) -> tuple[int, Cells]:
    """Return the number of rows before the body, and the header or an empty list."""
    option_name = "" if text_column.isdigit() else normalize_field_name(text_column)
    candidates = list(enumerate(rows[:_MAX_TITLE_ROWS], start=1))
    width = _get_modal_width([row for row in rows if any(row)])
    for names in ((_TEXT_NAMES | {option_name}) - {""}, _KNOWN_NAMES):
        if headers := [(number, row) for number, row in candidates if _is_header(row, names)]:
            return max(headers, key=lambda header: sum(map(bool, header[1])))
    for number, row in candidates:
        if sum(map(bool, row)) > (width > 1):
            if not _is_header(row, None):
                return number - 1, []
            if len(row) == width:
                return number, row
    return 0, []


def _is_header(row: Cells, names: frozenset[str] | None) -> bool:
    if any(len(cell.split()) > 4 or cell.rstrip().endswith((".", "!")) for cell in row):
        return False
    if names is None:
        return not any(cell.strip().isdigit() for cell in row)
    return any(normalize_field_name(cell) in names for cell in row)


def _resolve_text_column(names: Cells, header: Cells, text_column: str) -> int:
    if (name := normalize_field_name(text_column)) in names:
        return names.index(name)
    if text_column.isdigit() and 1 <= int(text_column) <= len(names):
        return int(text_column) - 1
    labels = _format_columns(header, range(len(names)))
    raise FramelexError(f"There is no column {text_column!r}. Give --text-column one of: {labels}.")


def _infer_text_column(names: Cells, header: Cells, columns: list[Cells]) -> int:
    """Return the index of the only prose column. A second one of headlines is set in `names`."""
    if "text" in names:
        return names.index("text")
    word_counts = [mean(len(cell.split()) for cell in cells or [""]) for cells in columns]
    prose = [index for index, count in enumerate(word_counts) if count >= _MIN_PROSE_WORDS]
    named = [index for index, name in enumerate(names) if name in records.TEXT_FIELDS]
    indexes = [index for index in prose if index in named] or prose or named
    indexes = [index for index in indexes if names[index] not in records.TITLE_FIELDS] or indexes
    if len(indexes) == 2 and "title" not in names:
        shorter, longer = sorted(indexes, key=word_counts.__getitem__)
        if _get_period_ratio(columns[shorter]) < 0.2 and _get_period_ratio(columns[longer]) > 0.5:
            names[shorter], indexes = "title", [longer]
    if len(indexes) == 1 or len(columns) == 1:
        return indexes[0] if indexes else 0
    cause = "Several columns contain text" if indexes else "No column seems to contain text"
    labels = _format_columns(header, indexes or range(len(names)))
    raise FramelexError(f"{cause}. Choose with --text-column from: {labels}.")


def _infer_field(cells: Cells) -> str:
    """Return "url", "date" or "" as the field name of a column without a header."""
    if all(cell.startswith("http") for cell in cells):
        return "url"
    return "date" if all(map(_is_date, cells[:20])) else ""


def _get_period_ratio(cells: Cells) -> float:
    return mean(cell.rstrip().endswith(".") for cell in cells)


def _is_date(cell: str) -> bool:
    return not cell.replace(".", "", 1).isdigit() and parse_date(cell) is not None


def _format_columns(header: Cells, indexes: Sequence[int]) -> str:
    return ", ".join((header and header[index].strip()) or str(index + 1) for index in indexes[:30])
