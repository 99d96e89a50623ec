"""CSV and TSV, for spreadsheets."""

import codecs
import csv
import re
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO, TextIO

from counters.exports.contents import MAX_EXAMPLES, ExportContents
from counters.model.control_characters import replace_controls
from framelex import Entry

_ENTRY_COLUMNS = (
    *("lang", "lemma", "pos", "frame", "count", "total", "p_value", "status", "method"),
    *("wording", "share", "documents", "first", "last", "reason"),
)
_HEADER = (
    *(*_ENTRY_COLUMNS, "share_low", "share_high", "fillers", "snapshot"),
    *(
        f"{name}_{i + 1}"
        for i in range(MAX_EXAMPLES)
        for name in ("example", "source", "published")
    ),
)
# A spreadsheet may split at another separator than the file's, and then ignores the file's quotes.
_FORMULA_START = {
    delimiter: re.compile(rf"""^(?=\s*[-=+@＝＋－＠])|(?<=[{others}])(?=[\s"]*[-=+@＝＋－＠])""")
    for delimiter, others in {",": ";", "\t": ";,"}.items()
}
_MIN_NUMBER = 1e-307


def write_table(contents: ExportContents, output: BinaryIO, delimiter: str) -> None:
    rows = (_build_row(entry, contents.cursor) for entry in contents.entries)
    # Without the byte order mark, Excel assumes the system's legacy encoding.
    write_rows(chain([_HEADER], rows), codecs.getwriter("utf-8-sig")(output), delimiter)


def write_rows(
    rows: Iterable[Iterable[object]],
    output: TextIO | codecs.StreamWriter,
    delimiter: str,
    line_end: str = "\r\n",
) -> None:
    """Write `rows` without control characters or formulas. `delimiter` is a comma or a tab."""
    writer = csv.writer(output, delimiter=delimiter, lineterminator=line_end)
    writer.writerows((_escape_cell(cell, delimiter) for cell in row) for row in rows)


def _build_row(entry: Entry, cursor: str) -> list[object]:
    fillers = "; ".join(
        f"{slot}: {', '.join(filler.word for filler in words)}"
        for slot, words in (entry.fillers or {}).items()
    )
    row = [str(entry.frame) if name == "frame" else getattr(entry, name) for name in _ENTRY_COLUMNS]
    row += *entry.interval, fillers, cursor
    for example in entry.examples or ():
        row += example.text, example.source, example.published
    return row + [""] * (len(_HEADER) - len(row))


def _escape_cell(cell: object, delimiter: str) -> object:
    """Keep a spreadsheet from running text as a formula, or reading a tiny number as text.

    >>> [_escape_cell(cell, ",") for cell in ("=1+1", " @home", "x;=3+3", "rely", 1e-320)]
    ["'=1+1", "' @home", "x;'=3+3", 'rely', 0.0]
    """
    if isinstance(cell, str):
        return _FORMULA_START[delimiter].sub("'", replace_controls(cell))
    return 0.0 if isinstance(cell, float) and cell < _MIN_NUMBER else cell
