"""Convert the records of one file to documents. All its dates share one order of day and month."""

from collections.abc import Iterable
from dataclasses import replace

from framelex.errors import FramelexError
from stream.sources import dates
from stream.sources.files.source import Results, Source
from stream.sources.records import build_document, get_date_value, select_fields
from stream.text import limits
from stream.text.document import Document, Problem

type Row = tuple[int, object]  # A line number and the record that starts there.

NO_TEXT = "no text"
AMBIGUOUS_DATE = "ambiguous date"
UNREADABLE_DATE = "unreadable date"
_MAX_PENDING_ROWS = 5000  # The lookahead for a date that implies the order of day and month.


class RowConverter:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._day_first = source.options.day_first
        # Line number, unparsed date and document. Other fields are dropped, to bound the size.
        self._pending_rows: list[tuple[int, str, Document]] = []
        self._pending_characters = 0
        self._has_reported_date = False

    def convert_rows(self, rows: Iterable[Row | Problem]) -> Results:
        for row in rows:
            if isinstance(row, Problem):
                yield row
            elif problem := self._add_row(*row):
                yield problem
            elif not self._should_wait():
                yield from self._flush_rows()
        yield from self._flush_rows()

    def _add_row(self, line_number: int, record: object) -> Problem | None:
        try:
            fields = select_fields(record)
        except FramelexError as error:
            return self._source.convert_error(error, line_number)
        value = get_date_value(fields)
        date = "" if value is None else str(value).strip()[: dates.MAX_DATE_LENGTH + 1]
        if self._day_first is None and date:
            self._day_first = dates.infer_day_first(date)
        try:
            document = build_document(fields, None, self._source.name)
        except limits.TooLargeError as error:
            return self._source.convert_error(error, line_number)
        except FramelexError as error:
            detail = f"{error} If the text is in another field, name it with --text-column."
            return self._source.create_problem(NO_TEXT, detail, line_number)
        self._pending_rows.append((line_number, date, document))
        self._pending_characters += len(document.text)
        return None

    def _should_wait(self) -> bool:
        if (
            self._day_first is not None
            or len(self._pending_rows) >= _MAX_PENDING_ROWS
            or self._pending_characters > limits.MAX_BUFFER_BYTES
        ):
            return False
        _, first_date, _ = self._pending_rows[0]
        try:
            dates.parse_date_strictly(first_date)
        except FramelexError as error:
            return isinstance(error, dates.AmbiguousDateError) and not self._source.is_idle()
        return False

    def _flush_rows(self) -> Results:
        rows, self._pending_rows, self._pending_characters = self._pending_rows, [], 0
        for line_number, date, document in rows:
            try:
                if date:
                    published = dates.parse_date_strictly(date, self._day_first)
                    document = replace(document, published=published)
            except dates.AmbiguousDateError as error:
                # A sentence keeps the date of its first copy, so it must not be counted yet.
                detail = f"{error} Feed the file again with --day-first or --month-first."
                yield self._source.create_problem(AMBIGUOUS_DATE, detail, line_number)
                continue
            except FramelexError as error:
                if not self._has_reported_date:
                    detail = f"{error} Text with such a date is counted undated."
                    yield self._source.create_problem(UNREADABLE_DATE, detail, line_number)
                self._has_reported_date = True
            yield document
