"""Read JSON Lines, and JSON files with one object, concatenated objects or a list of any length."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from framelex.errors import FramelexError
from stream.sources import records
from stream.sources.files.rows import NO_TEXT, Row, RowConverter
from stream.sources.files.source import BROKEN_LINE, Results, Source, create_size_error
from stream.text import limits
from stream.text.cleaning import replace_surrogates
from stream.text.document import Problem
from stream.text.limits import TooLargeError

_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_COMMENT_PREFIXES = ("```", "//", "# ")
_DECODER = json.JSONDecoder(strict=False)
_MAX_INDENT = 100
_MAX_TOKEN_LENGTH = 12  # An error this close to the end of the buffer may be a partial token.


def read_json_lines(source: Source) -> Results:
    return RowConverter(source).convert_rows(_parse_lines(source))


def read_json(source: Source) -> Results:
    return RowConverter(source).convert_rows(_StreamingParser(source).iter_rows())


def _parse_lines(source: Source) -> Iterator[Row | Problem]:
    for line in source.iter_lines():
        if isinstance(line, Problem):
            yield line
        elif (text := line.strip().removesuffix(",")) and not text.startswith(_COMMENT_PREFIXES):
            try:
                yield from _extract_rows(source, source.line_number, records.parse_json(text))
            except FramelexError as error:
                yield source.convert_error(error)


def _extract_rows(source: Source, line_number: int, value: object) -> Iterator[Row | Problem]:
    """Yield `value` or the records that it wraps, with the --text-column field as their text."""
    text_column = source.options.text_column
    text_field = records.normalize_field_name(text_column)
    for record in _unwrap_records(value, text_field) or [value]:
        if isinstance(record, str) and " " in record:
            record = {"text": record}
        if not text_column or not isinstance(record, dict):
            yield line_number, record
        elif text_field in (fields := records.select_fields(record)):
            text = fields.pop(text_field) or " "
            yield line_number, fields | {"text": text}
        else:
            names = replace_surrogates(", ".join(islice(fields, 20))) or "none"
            detail = f"There is no field {text_column!r} (--text-column). The fields are: {names}."
            yield source.create_problem(NO_TEXT, detail, line_number)


def _unwrap_records(value: object, text_field: str) -> list[object]:
    """Return the records in a list, or in a wrapper such as `{"articles": [...]}`."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get(text_field or "text"), str):
        return []
    names: tuple[str, ...] = (text_field, *records.TEXT_FIELDS)
    if _has_any_field(value, names):
        return _transpose_columns(value)
    names += records.SUMMARY_FIELDS
    groups = (_unwrap_records(child, text_field) or [child] for child in value.values())
    text_groups = (group for group in groups if any(_has_any_field(item, names) for item in group))
    return list(chain.from_iterable(text_groups))


def _transpose_columns(columns: dict[str, Any]) -> list[object]:
    """Return the rows of a table that pandas wrote: `{"text": {"0": ..., "1": ...}}`."""
    if not all(isinstance(column, dict) for column in columns.values()):
        return []
    rows: dict[str, dict[str, object]] = {}
    for name, column in columns.items():
        for key in filter(str.isdigit, column):
            rows.setdefault(key, {})[name] = column[key]
    return list(rows.values())


def _has_any_field(value: object, names: tuple[str, ...]) -> bool:
    return isinstance(value, dict) and not records.select_fields(value).keys().isdisjoint(names)


class _StreamingParser:
    """Holds one value in memory at a time. Unlike ijson, it resumes after a syntax error."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._chunks = source.iter_chunks()
        self._buffer = ""
        self._position = self._list_depth = 0
        self._line_number = 1

    def iter_rows(self) -> Iterator[Row | Problem]:
        while self._find_value():
            line_number = self._line_number
            try:
                yield from _extract_rows(self._source, line_number, self._parse_value())
                continue
            except json.JSONDecodeError as error:
                line_number += self._buffer.count("\n", self._position, error.pos)
                cause = FramelexError(f"Not JSON: {error.msg.removesuffix(' at')}.")
            except TooLargeError as error:
                cause = error
            if not self._skip_invalid_value():
                cause = type(cause)(f"{cause} Nothing after it could be read.")
                yield self._source.convert_error(cause, line_number)
                return
            yield self._source.convert_error(cause, line_number)
        if self._list_depth > 0:
            detail = "The file ends inside a list."
            yield self._source.create_problem(BROKEN_LINE, detail, self._line_number)

    def _find_value(self) -> bool:
        while gap := _BETWEEN_VALUES.match(self._buffer, self._position):  # It always matches.
            self._list_depth += gap[0].count("[") - gap[0].count("]")
            if self._list_depth > limits.MAX_JSON_DEPTH:
                raise TooLargeError(records.JSON_DEPTH_MESSAGE)
            self._advance_position(gap.end())
            if self._position < len(self._buffer) or not self._fill_buffer():
                break
        return self._position < len(self._buffer)

    def _parse_value(self) -> object:
        while True:
            if len(self._buffer) - self._position > limits.MAX_JSON_VALUES:
                records.check_value_count(self._buffer, self._position)
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except RecursionError:
                raise TooLargeError(records.JSON_DEPTH_MESSAGE) from None
            except json.JSONDecodeError as error:
                is_at_end = error.pos > len(self._buffer) - _MAX_TOKEN_LENGTH
                start = self._position
                if not (is_at_end or "Unterminated" in error.msg) or not self._fill_buffer():
                    error.pos -= start - self._position
                    raise
            else:
                records.check_depth(value)
                self._advance_position(end)
                return value

    def _skip_invalid_value(self) -> bool:
        """Advance to the next line that starts an object or list at the same indent or less."""
        indent = self._buffer[self._buffer.rfind("\n", 0, self._position) + 1 : self._position]
        pattern = re.compile(rf"\n[ \t]{{0,{len(indent) if indent.isspace() else 0}}}(?=[{{\[])")
        while not (match := pattern.search(self._buffer, self._position)):
            self._advance_position(max(self._position, len(self._buffer) - _MAX_INDENT))
            if not self._fill_buffer():
                return False
        self._advance_position(match.end())
        return True

    def _advance_position(self, position: int) -> None:
        self._line_number += self._buffer.count("\n", self._position, position)
        self._position = position

    def _fill_buffer(self) -> bool:
        """Double the buffer, so that a large value is not parsed again for every chunk."""
        start = max(self._position - _MAX_INDENT, 0)
        parts, added_length = [self._buffer[start:]], 0
        if len(parts[0]) > limits.MAX_BUFFER_BYTES:
            subject = f"The JSON value at line {self._line_number}"
            raise create_size_error(subject, limits.MAX_BUFFER_BYTES)
        for chunk in self._chunks:
            parts.append(chunk)
            added_length += len(chunk)
            if added_length >= len(parts[0]) or (added_length and self._source.is_idle()):
                break
        self._buffer, self._position = "".join(parts), self._position - start
        return added_length > 0
