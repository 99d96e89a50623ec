"""Parse the live documents that third-party producers write to the topic."""

from dataclasses import replace

from counters.model.days import get_day
from framelex.errors import FramelexError
from stream.sources.records import check_document_length, parse_document, parse_json
from stream.text.document import Document


def parse_external_message(raw: bytes) -> list[Document]:
    """Read a JSON object, a JSON list of objects, or plain text, all in UTF-8.

    >>> len(parse_external_message(b'[{"text": "A"}, {"text": "B"}]'))
    2
    >>> len(parse_external_message(b"[Update] Rain."))
    1
    """
    text = raw.decode("utf-8-sig").strip()
    if text in ("", "null"):
        raise FramelexError("The message is null or empty.")
    if not text.lstrip("[ \t\r\n").startswith("{"):
        return [Document(check_document_length(text))]
    value = parse_json(text)
    return [parse_document(record) for record in (value if isinstance(value, list) else [value])]


def set_arrival_date(document: Document, timestamp: float) -> Document:
    """Date `document` at `timestamp`, unless it has a plausible publication date."""
    return document if get_day(document.published) else replace(document, published=timestamp)
