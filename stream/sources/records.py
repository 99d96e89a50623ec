"""Convert the records of files, requests and topics to documents."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import orjson

from framelex.errors import FramelexError
from stream.sources.dates import AmbiguousDateError, parse_date_strictly
from stream.sources.pages import get_host, has_markup, strip_markup
from stream.text import limits
from stream.text.cleaning import replace_surrogates
from stream.text.document import Document
from stream.text.limits import TooLargeError

# In order of preference, as `normalize_field_name` returns them.
TEXT_FIELDS = (
    *("text", "maintext", "plaintext", "fulltext", "articletext", "articlebody", "bodytext"),
    *("body", "content", "article", "rawtext", "contenttext", "contenthtml"),
    *("sentence", "inhalt", "artikel", "satz"),
)
SUMMARY_FIELDS = ("description", "summary", "abstract", "lead", "teaser", "excerpt", "beschreibung")
TITLE_FIELDS = ("title", "headline", "titel", "überschrift", "schlagzeile")
DATE_FIELDS = (
    *("published", "datepublish", "publishingdate", "publishedat", "datepublished", "pubdate"),
    *("publishdate", "publisheddate", "publicationdate", "date", "datum", "timestamp"),
    *("datetime", "createdat"),
)
ID_FIELDS = ("id", "guid", "uuid", "articleid", "docid")
LANG_FIELDS = ("lang", "language", "sprache")
URL_FIELDS = ("url", "link", "uri", "weburl", "requestedurl")
SOURCE_FIELDS = ("source", "sourcedomain", "hostname", "publisher", "publication", "quelle")

JSON_DEPTH_MESSAGE = f"The JSON is nested deeper than the limit of {limits.MAX_JSON_DEPTH} levels."
_MAX_LABEL_LENGTH = 2000
_MAX_LEAD_OFFSET = 2000
_MIN_UNKNOWN_FIELD_WORDS = 20
_SEPARATORS = re.compile(r"[\W_]+")
_JSON_TOKEN = re.compile(
    r'"(?:[^"\\]++|\\.)*+"?|\[\s*+]|{\s*+}|(?P<comma>,)|(?P<open>[\[{])|(?P<close>[\]}])', re.S
)
_NESTED_TEXT_FIELDS = ("summary", "sections", "headline", "paragraphs", "text", "rendered")


def parse_document(record: object) -> Document:
    """Return the document in one record, or raise FramelexError with the reason.

    >>> parse_document({"MainText": "It rained.", "URL": "https://example.org/1"}).source
    'example.org'
    """
    fields = select_fields(record)
    try:
        return build_document(fields, parse_date_strictly(get_date_value(fields)))
    except AmbiguousDateError as error:
        raise FramelexError(f"{error} Write it as year-month-day.") from None


def select_fields(record: object) -> dict[str, Any]:
    """Return the values of `record` by normalized field name."""
    if not isinstance(record, Mapping):
        actual = _describe_type(record)
        raise FramelexError(f'Expected an object such as {{"text": "..."}}, not {actual}.')
    return {normalize_field_name(str(key)[:100]): value for key, value in record.items()}


@lru_cache(maxsize=1024)
def normalize_field_name(name: str) -> str:
    """Return one spelling for `Main Text`, `main_text` and `mainText`."""
    return _SEPARATORS.sub("", name).lower()


def get_date_value(fields: dict[str, Any]) -> object:
    return _get_first_value(fields, DATE_FIELDS)


def build_document(fields: dict[str, Any], published: float | None, source: str = "") -> Document:
    """Build a document. `source` is the default for `fields` that have neither source nor URL."""
    url, publisher = _get_label(fields, URL_FIELDS), _get_label(fields, SOURCE_FIELDS)
    if publisher.startswith(("http://", "https://")):  # trafilatura's `source` is a URL.
        url, publisher = url or publisher, get_host(publisher)
    return Document(
        text=check_document_length(_build_text(fields)),
        id=_get_label(fields, ID_FIELDS),
        lang=_get_label(fields, LANG_FIELDS),
        published=published,
        source=publisher or get_host(url) or source,
        url=url,
    )


def check_document_length(text: str) -> str:
    if len(text) > limits.MAX_DOCUMENT_CHARACTERS:
        raise TooLargeError(
            f"The text has {len(text):,} characters, and the limit for one document is "
            f"{limits.MAX_DOCUMENT_CHARACTERS:,}. Send it in parts."
        )
    return text


def parse_json(data: bytes | str) -> object:
    """Return the value of a JSON text, or raise FramelexError if it is invalid or too large."""
    try:
        if len(data) > limits.MAX_JSON_VALUES:
            if isinstance(data, bytes):
                data = data.decode(json.detect_encoding(data), "surrogatepass")
            check_value_count(data)
        try:
            value = orjson.loads(data)
        except orjson.JSONDecodeError:
            # Python's json module writes NaN and lone surrogates, which orjson rejects.
            value = json.loads(data, strict=False)
    except RecursionError:
        raise TooLargeError(JSON_DEPTH_MESSAGE) from None
    except json.JSONDecodeError as error:
        raise FramelexError(f"Not JSON: {error.msg} at character {error.pos + 1}.") from None
    except ValueError as error:
        raise FramelexError(f"Not JSON in UTF-8: {error}.") from None
    check_depth(value)
    return value


def check_value_count(text: str, start: int = 0) -> None:
    """Reject the JSON value at index `start` before parsing, if it contains too many values.

    Parsed, an empty list takes 30 times its size, and the parsers hold the GIL until they finish.
    """
    depth = value_count = 0
    for token in _JSON_TOKEN.finditer(text, start):
        kind = token.lastgroup
        depth += (kind == "open") - (kind == "close")
        value_count += kind in ("open", "comma")
        if depth <= 0:
            return
        if value_count > limits.MAX_JSON_VALUES:
            raise TooLargeError(
                f"The JSON exceeds the limit of {limits.MAX_JSON_VALUES:,} values. "
                "Send or save it in parts, or as JSON Lines."
            )


def check_depth(value: object) -> None:
    values: list[Any] = [value]
    for _ in range(limits.MAX_JSON_DEPTH + 1):
        containers = [item for item in values if isinstance(item, dict | list)]
        if not containers:
            return
        values = []
        for container in containers:
            values += container.values() if isinstance(container, dict) else container
    raise TooLargeError(JSON_DEPTH_MESSAGE)


def _build_text(fields: dict[str, Any]) -> str:
    """Return the headline, the lead and the body as paragraphs, without repeating any."""
    title = _flatten_text(_get_first_value(fields, TITLE_FIELDS))
    summary = _flatten_text(_get_first_value(fields, SUMMARY_FIELDS))
    body = _flatten_text(value := _get_first_value(fields, TEXT_FIELDS))
    if value is not None and not body and not isinstance(value, str):
        raise FramelexError(f"The text must be a string, not {_describe_type(value)}.")
    if not body.strip():
        _check_missing_body(fields, max(title, summary, key=len))
        body = summary
    elif _is_separate_lead(summary, body):
        body = f"{summary}\n\n{body}"
    title = title.strip()
    return body if body.startswith(title) else f"{title}\n\n{body}".rstrip()


def _is_separate_lead(summary: str, body: str) -> bool:
    """Return whether `summary` is a complete lead, and not a truncated prefix of `body`."""
    prefix = " ".join(summary[:40].split())
    is_complete = summary.rstrip().endswith((".", "!", "?"))
    return is_complete and prefix not in " ".join(body[:_MAX_LEAD_OFFSET].split())


def _check_missing_body(fields: dict[str, Any], fallback_text: str) -> None:
    """Reject a record without a body if its text is null or seems to be in an unknown field."""
    if not fallback_text and fields.get("text", "") is None:
        raise FramelexError("The text must be a string, not null.")
    if not fields.keys().isdisjoint(TEXT_FIELDS):
        return
    min_word_count = max(2 * fallback_text.count(" "), _MIN_UNKNOWN_FIELD_WORDS)
    candidates = [
        name
        for name, value in fields.items()
        if isinstance(value, str) and value.count(" ") > min_word_count
        if name not in TITLE_FIELDS + SUMMARY_FIELDS
    ]
    if candidates or not fallback_text:
        names = replace_surrogates(", ".join((candidates or list(fields))[:20])) or "none"
        raise FramelexError(f'There is no "text" field. Fields that might contain it: {names}.')


def _flatten_text(value: object) -> str:
    """Convert a string, a list of paragraphs or the sections that fundus writes to plain text."""
    if value is None:
        return ""
    if isinstance(value, str):
        text = replace_surrogates(check_document_length(value))
        return strip_markup(text) if has_markup(text) else text
    if isinstance(value, Mapping):
        value = [value[name] for name in _NESTED_TEXT_FIELDS if name in value]
    return "\n\n".join(filter(None, map(_flatten_text, value))) if isinstance(value, list) else ""


def _get_first_value(fields: dict[str, Any], names: tuple[str, ...]) -> object:
    for name in names:
        # pandas writes a missing value as NaN, which is not equal to itself.
        if name in fields and (value := fields[name]) not in (None, "") and value == value:
            return value
    return None


def _get_label(fields: dict[str, Any], names: tuple[str, ...]) -> str:
    value = _get_first_value(fields, names)
    if isinstance(value, Mapping):
        value = value.get("name")
    if isinstance(value, float) and value.is_integer():  # pandas writes 12 as 12.0 beside NaN.
        value = int(value)
    label = str(value).strip()[:_MAX_LABEL_LENGTH] if isinstance(value, str | int) else ""
    return replace_surrogates(label)


def _describe_type(value: object) -> str:
    names = {type(None): "null", bool: "true or false", str: "a string", list: "a list"}
    return names.get(type(value), "an object" if isinstance(value, Mapping) else "a number")
