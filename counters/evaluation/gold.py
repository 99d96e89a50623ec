"""Parse a gold table: a user's dictionary as delimited text."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from io import StringIO
from itertools import dropwhile, islice, zip_longest
from typing import NamedTuple
from unicodedata import normalize

from counters.model.cue import INTRANSITIVE, WORD_CLASSES
from counters.model.profile import Profiles
from framelex.errors import FramelexError
from framelex.frames import Frame

_SEPARATORS = "\t,;|"
_MAX_TITLE_ROWS = 20
_ALIASES = {
    **dict.fromkeys(("word", "headword"), "lemma"),
    **dict.fromkeys(("partofspeech", "wordclass"), "pos"),
    **{"item": "frame", "language": "lang", "adjective": "adj"},
    **{"accusative": "acc", "dative": "dat", "genitive": "gen", "nominative": "nom"},
    **{"established": "required", "candidate": "allowed"},
}
_COLUMNS = ("lemma", "frame", "lang", "pos", "case", "status")
_CHOICES = {
    "word class": WORD_CLASSES,
    "case": ("acc", "dat", "gen", "nom"),
    "status": ("required", "allowed"),
}
_MISSING_VALUES = ("-", "–", "na", "n/a", "#n/a", "nan", "null", "none")
_SLOT = re.compile(r"(np|pp:[^:]+)(:(acc|akk|dat|gen|nom))?|refl|ap|that|quote|wh|inf|bare|ing")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?])")
_NOT_A_LEMMA = re.compile(r"[\x00-\x1f\x7f-\x9f]|</?\w+>|^[*_`].*[*_`]$")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_REMEDY = "Give a table with the columns lemma and frame, and if you like lang and pos."

type _Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


class GoldRow(NamedTuple):
    """One frame of one lemma. `lang` and `pos` are empty where the table does not say."""

    lang: str
    pos: str
    lemma: str
    frame: Frame
    cases: frozenset[str] = frozenset()
    """The cases of the frame's preposition, if the table has them in a column of their own."""
    required: bool = True
    """Whether it counts for recall. An allowed row counts only for precision."""
    line_number: int = 0


def read_gold(text: str, profiles: Profiles) -> list[GoldRow]:
    """Read a table with any common separator, letter case, title or empty rows.

    >>> rows = read_gold("My verbs\\n\\nLemma;Frame\\naccuse;PP:of NP\\n", {})
    >>> [(row.lemma, str(row.frame)) for row in rows]
    [('accuse', 'np pp:of')]
    """
    try:
        rows = _TableReader(profiles).read_rows(normalize("NFKC", _INVISIBLE.sub("", text)))
    except csv.Error as error:
        raise FramelexError(f"The dictionary is no table ({error}). {_REMEDY}") from error
    if not rows:
        raise FramelexError(f"The dictionary has no rows. {_REMEDY}")
    return rows


def create_row_error(line_number: int, fault: str, remedy: str) -> FramelexError:
    return FramelexError(f"Line {line_number} of the dictionary has {fault}. {remedy}.")


class _TableReader:
    """Recognizes column names and values in English and in the languages of `profiles`."""

    def __init__(self, profiles: Profiles) -> None:
        self._languages = {name: lang for lang in profiles for name in profiles[lang].names}
        terms = _ALIASES | {k: v for each in profiles.values() for k, v in each.table_terms.items()}

        def map_spellings(names: Sequence[str]) -> dict[str, str]:
            return {k: v for k, v in terms.items() if v in names} | {name: name for name in names}

        self._columns = map_spellings(_COLUMNS)
        self._values = {label: map_spellings(names) for label, names in _CHOICES.items()}
        for label in ("word class", "case"):
            self._values[label] |= {name[0]: name for name in _CHOICES[label]}

    def read_rows(self, text: str) -> list[GoldRow]:
        columns, records = self._split_table(text)
        return [
            self._parse_row(self._name_cells(columns, cells, line_number), line_number)
            for line_number, cells in records
            if not self._is_header(cells)
        ]

    def _read_records(self, text: str, separator: str) -> Iterator[_Record]:
        """Yield the rows that are neither empty nor comments."""
        reader = csv.reader(StringIO(text, None), delimiter=separator, skipinitialspace=True)
        line_number = 1
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not self._is_comment(cells):
                yield line_number, cells
            line_number = reader.line_num + 1

    def _split_table(self, text: str) -> tuple[list[str], Iterator[_Record]]:
        """Return the column names, and the records without the title."""
        read_records = partial(self._read_records, text)
        heads = {each: list(islice(read_records(each), _MAX_TITLE_ROWS)) for each in _SEPARATORS}
        for separator, head in heads.items():
            for header_line, cells in head:
                if self._is_header(cells):
                    # Sorting in a spreadsheet may have moved rows above the header.
                    start = min([header_line, *(line for line, row in head if _is_data(row))])
                    records = (row for row in read_records(separator) if row[0] >= start)
                    return self._parse_header(cells, header_line), records
        for separator, head in heads.items():
            if any(len(row) > 1 and _is_frame(row[1]) and not any(row[2:]) for _, row in head):
                records_after_title = dropwhile(lambda r: _is_title(r[1]), read_records(separator))
                return ["lemma", "frame"], records_after_title
        raise FramelexError(f"The dictionary has no header that names lemma and frame. {_REMEDY}")

    def _get_column_name(self, cell: str) -> str:
        """Return the standard name of a header cell, or "" if it is unknown."""
        return self._columns.get(re.sub(r"[\W_]", "", cell.lower()), "")

    def _is_header(self, cells: list[str]) -> bool:
        return {"lemma", "frame"} <= set(map(self._get_column_name, cells))

    def _parse_header(self, cells: list[str], line_number: int) -> list[str]:
        columns = [self._get_column_name(cell) or cell for cell in cells]
        for name in _COLUMNS:
            if (count := columns.count(name)) > 1:
                remedy = "Keep one, and give each frame its own row"
                raise create_row_error(line_number, f"{count} columns for {name}", remedy)
        return columns

    def _is_comment(self, cells: list[str]) -> bool:
        """A header may start with the column `#`, and a row with an error such as `#N/A`."""
        return cells[0].startswith(("#", "```")) and not (
            _SPREADSHEET_ERROR.fullmatch(cells[0]) or (cells[0] == "#" and self._is_header(cells))
        )

    def _name_cells(self, columns: list[str], cells: list[str], line_number: int) -> dict[str, str]:
        """Return the cells by column. Raise FramelexError if that would drop a row or a value."""
        cells_by_column = {}
        for column, cell in zip_longest(columns, cells, fillvalue=""):
            first_line, *other_lines = cell.split("\n")
            if any(_is_data([line]) for line in other_lines):
                fault = f"a quotation mark before {first_line!r} that takes in the next rows"
                raise create_row_error(line_number, fault, "Close it or remove it")
            is_term = any(
                cell.lower() in each for each in (self._languages, *self._values.values())
            )
            if not column and (is_term or _is_frame(cell)):
                remedy = "Name the column in a header, and give each frame its own row"
                raise create_row_error(line_number, f"{cell!r} in a column without a name", remedy)
            cells_by_column[column] = " ".join(cell.split())
        return cells_by_column

    def _parse_row(self, cells: dict[str, str], line_number: int) -> GoldRow:
        create_error = partial(create_row_error, line_number)

        def get_value(column: str) -> str:
            value = cells.get(column, "").lower().removesuffix(".")
            return "" if value in _MISSING_VALUES else value

        def parse_choice(label: str, value: str) -> str:
            if value and value not in self._values[label]:
                expected = ", ".join(_CHOICES[label])
                raise create_error(f"the {label} {value!r}", f"Choose from: {expected}")
            return value and self._values[label][value]

        lemma, frame = cells["lemma"], cells["frame"].lower()
        if not lemma:
            raise create_error("no lemma", "Fill it in or remove the row")
        if _SPREADSHEET_ERROR.fullmatch(lemma) or _NOT_A_LEMMA.search(lemma):
            raise create_error(f"the lemma {lemma!r}", "Write it as plain text")
        if not _is_frame(frame):
            raise create_error(f"the frame {frame!r}", "Write slots as in 'np pp:of', or 'intrans'")
        lang = re.split("[-_]", get_value("lang"))[0]
        if not re.fullmatch("([a-z]{2})?", lang := self._languages.get(lang, lang)):
            expected = ", ".join(
                [*sorted({*self._languages.values()}), "or another two-letter code"]
            )
            raise create_error(f"the language {lang!r}", f"Choose from: {expected}")
        pos = parse_choice("word class", get_value("pos"))
        cases = frozenset(parse_choice("case", c) for c in re.findall(r"\w+", get_value("case")))
        is_required = parse_choice("status", get_value("status")) != "allowed"
        return GoldRow(lang, pos, lemma, Frame.parse_input(frame), cases, is_required, line_number)


def _is_title(cells: list[str]) -> bool:
    """A single word in lower case is not a title, but a lemma without a frame."""
    is_lemma = cells[0].isalpha() and cells[0].islower()
    return not (any(cells[1:]) or is_lemma or _is_data(cells))


def _is_data(cells: list[str]) -> bool:
    """Return whether a row contains a frame, whichever separator precedes it."""
    first, *others = re.split(f"[{_SEPARATORS}]", "\t".join(cells))
    word, _, rest = first.partition(" ")
    return any(map(_is_frame, others)) or (word.isalpha() and _is_frame(rest))


def _is_frame(frame: str) -> bool:
    slots = frame.lower().split()
    return slots == [INTRANSITIVE] or (bool(slots) and all(map(_SLOT.fullmatch, slots)))
