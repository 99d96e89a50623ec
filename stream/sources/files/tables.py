"""Read CSV and TSV files."""

import csv
from collections import deque
from collections.abc import Iterator

from framelex.errors import FramelexError
from stream.sources.files import layout
from stream.sources.files.layout import DELIMITERS, Cells, Dialect, Layout
from stream.sources.files.options import UnsupportedOptionError
from stream.sources.files.rows import Row, RowConverter
from stream.sources.files.source import BROKEN_LINE, TOO_LARGE, Results, Source
from stream.text.document import Problem
from stream.text.limits import MAX_ROW_SEPARATORS

type NumberedLine = tuple[int, str]

UNCLEAR_COLUMN = "unclear text column"
_SAMPLE_CHARACTERS = 1 << 18
_ENDINGS = (".", "!", "?", '"')
_ROW_LIMIT_DETAIL = f"The row exceeds the limit of {MAX_ROW_SEPARATORS:,} separators"


def read_table(source: Source) -> Results:
    lines = _LineBuffer(source)
    sample, text_column = lines.peek_sample(), source.options.text_column
    if not sample:
        yield from lines.problems
        return
    is_tsv = source.options.format == "tsv"
    if is_tsv and "\t" not in sample[0] and layout.is_text_header(sample[0]):
        raise UnsupportedOptionError("--format tsv needs tabs in the header. Use --format csv.")
    dialect = layout.detect_dialect(sample, text_column, "\t" if is_tsv else DELIMITERS)
    try:
        table = layout.detect_layout(layout.parse_sample(sample, dialect)[0], text_column)
    except FramelexError as error:
        yield source.create_problem(UNCLEAR_COLUMN, str(error), line_number=0)
    else:
        yield from RowConverter(source).convert_rows(_parse_rows(source, lines, dialect, table))


def _parse_rows(
    source: Source, lines: _LineBuffer, dialect: Dialect, table: Layout
) -> Iterator[Row | Problem]:
    reader = dialect.create_reader(lines)
    skip_count, width = table.header_row_count, len(table.field_names)
    header: Cells = []
    while True:
        lines.row_lines.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            lines.rewind_row()
            line_number, line = lines.row_lines[0]
            cells = dialect.split_line(line)  # Writers that quote nothing do not escape quotes.
            if len(cells) != width or not cells[table.text_index].rstrip().endswith(_ENDINGS):
                detail = f"The row has unbalanced quotes, or a cell is too long: {error}."
                yield source.create_problem(BROKEN_LINE, detail, line_number)
                continue
        while lines.problems:
            yield lines.problems.popleft()
        if cells is None:
            return
        if skip_count:
            skip_count, header = skip_count - 1, cells
        elif cells != header and any(map(str.strip, cells)):  # Joined files repeat the header.
            line_number, line = lines.row_lines[0]
            if any(cells[width:]) and len(lines.row_lines) == 1:
                # Surplus cells suggest that the text is not quoted.
                raw_cells = dialect.split_line(line)
                is_quoted = any(cell.startswith('"') for cell in raw_cells[: table.text_index])
                cells = cells if is_quoted or len(raw_cells) < width else raw_cells
            yield _build_row(source, line_number, cells, dialect, table)


def _build_row(
    source: Source, line_number: int, cells: Cells, dialect: Dialect, table: Layout
) -> Row | Problem:
    """Map `cells` to field names. Surplus cells are joined into the text column."""
    width, index = len(table.field_names), table.text_index
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    if len(cells) <= index:
        detail = f"The text is in column {index + 1}, but the row ends after column {len(cells)}."
        return source.create_problem(BROKEN_LINE, detail, line_number)
    if len(cells) > width:
        end = index + 1 + len(cells) - width
        cells[index:end] = [dialect.delimiter.join(cells[index:end])]
    return line_number, dict(zip(table.field_names, cells, strict=False))


class _LineBuffer(Iterator[str]):
    """Lines for the csv reader. Those that an unclosed quote has consumed can be read again."""

    def __init__(self, source: Source) -> None:
        self.row_lines: list[NumberedLine] = []
        self.problems: deque[Problem] = deque()
        self._source = source
        self._lines = source.iter_lines()
        self._lookahead: deque[NumberedLine] = deque()
        self._last_rewound_number = self._separator_count = 0

    def peek_sample(self) -> list[str]:
        length = 0
        while len(self._lookahead) < 10 * layout.SAMPLE_ROWS and (line := self._read_line()):
            self._lookahead.append(line)
            length += len(line[1])
            if length > _SAMPLE_CHARACTERS and len(self._lookahead) > 2:
                break
            if self._source.pipe_fd is not None and line[0] >= self._source.sample.count("\n"):
                break
        return [text for _, text in self._lookahead]

    def rewind_row(self) -> None:
        """Resume at the second line of the current row. Each line is rewound at most once."""
        lines = [line for line in self.row_lines[1:] if line[0] > self._last_rewound_number]
        self._lookahead.extendleft(reversed(lines))
        self._last_rewound_number = max(self._last_rewound_number, self.row_lines[-1][0])

    def __next__(self) -> str:
        line = self._lookahead.popleft() if self._lookahead else self._read_line()
        if line is None:
            raise StopIteration
        # Each line and each cell of a row is an object in memory, however short it is.
        count = self._separator_count + _count_separators(line[1]) if self.row_lines else 0
        self._separator_count = count
        self.row_lines.append(line)
        if count > MAX_ROW_SEPARATORS:
            raise csv.Error(_ROW_LIMIT_DETAIL)
        return line[1]

    def _read_line(self) -> NumberedLine | None:
        for line in self._lines:
            if isinstance(line, Problem):
                self.problems.append(line)
            elif len(line) <= MAX_ROW_SEPARATORS or _count_separators(line) <= MAX_ROW_SEPARATORS:
                return self._source.line_number, line + "\n"
            else:
                self.problems.append(
                    self._source.create_problem(TOO_LARGE, f"{_ROW_LIMIT_DETAIL}.")
                )
        return None


def _count_separators(line: str) -> int:
    return sum(map(line.count, f"{DELIMITERS}\n"))
