"""Parse, validate and enqueue documents that arrive as JSON."""

from codecs import BOM_UTF8

from counters.model.sentences import Priority
from framelex.errors import FramelexError
from stream.brokers.producer import DocumentProducer
from stream.sources.records import parse_document, parse_json
from stream.text.cleaning import replace_surrogates
from stream.text.document import Document
from stream.text.limits import TooLargeError

MAX_REQUEST_DOCUMENTS = 100_000


def submit_documents(
    producer: DocumentProducer, body: bytes, priority: Priority
) -> list[Document | FramelexError]:
    """Durably enqueue the valid documents of a JSON object or list. Return each item's result."""
    value = parse_json(body.removeprefix(BOM_UTF8))
    records = value if isinstance(value, list) else [value]
    if len(records) > MAX_REQUEST_DOCUMENTS:
        raise TooLargeError(
            f"The list has {len(records):,} items, and the limit is {MAX_REQUEST_DOCUMENTS:,}. "
            "Send it in parts."
        )
    results = list(map(_parse_record, records))
    if documents := [result for result in results if isinstance(result, Document)]:
        producer.accept_documents(documents, priority)
    return results


def _parse_record(record: object) -> Document | FramelexError:
    try:
        return parse_document(record)
    except FramelexError as error:
        return error.with_traceback(None)


def parse_json_document(body: bytes) -> Document:
    return parse_document(parse_json(body.removeprefix(BOM_UTF8)))


def format_error(error: Exception | str) -> str:
    """Return a message that UTF-8 can encode, even if it quotes input with lone surrogates."""
    return replace_surrogates(str(error))
