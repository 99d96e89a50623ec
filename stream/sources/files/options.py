"""The options of the file readers."""

from dataclasses import dataclass

from framelex.errors import FramelexError
from stream.lang.registry import validate_language
from stream.text.language import parse_language_code

FORMATS = ("text", "jsonl", "json", "csv", "tsv", "xlsx", "leipzig", "html", "feed", "warc")


class UnsupportedOptionError(FramelexError):
    """An option does not apply to a file's format."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """An option that is left empty is detected for each file."""

    lang: str = ""  # The hint for documents that have none.
    format: str = ""  # One of `FORMATS`.
    text_column: str = ""  # The name of a column or JSON field, or a 1-based column number.
    encoding: str = ""
    day_first: bool | None = None  # Whether 01/02/2024 is in February.

    def __post_init__(self) -> None:
        if self.lang:
            validate_language(parse_language_code(self.lang))
        if self.format and self.format not in FORMATS:
            expected = ", ".join(FORMATS)
            raise FramelexError(
                f"Unsupported --format {self.format!r}. Expected one of: {expected}."
            )
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise FramelexError(
                f"Unknown --encoding {self.encoding!r}. Expected a name such as utf-8 or cp1252."
            ) from None

    def check_format(self, format_name: str) -> None:
        """Raise UnsupportedOptionError if an option does not apply to `format_name`."""
        remedy = "Feed this file without that option"
        if self.format not in ("", format_name):
            option = f"--format {self.format}"
        elif self.encoding and format_name == "xlsx":
            option = f"--encoding {self.encoding}"
        elif self.day_first is not None and format_name in ("html", "feed", "warc"):
            option = "--day-first" if self.day_first else "--month-first"
        elif self.text_column and format_name in ("text", "leipzig", "html", "feed", "warc"):
            option = f"--text-column {self.text_column}"
            remedy += ", or with --format if it is a table"
        else:
            return
        raise UnsupportedOptionError(
            f"{option} does not apply to the format {format_name}. {remedy}."
        )
