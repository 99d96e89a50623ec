"""Read web archives in the WARC and WET formats."""

import io
from codecs import BOM_UTF8
from dataclasses import replace
from typing import Any

from framelex.errors import FramelexError
from stream.sources.dates import parse_date
from stream.sources.decoding import decode_bytes
from stream.sources.files.source import TOO_LARGE, UNREADABLE, Results, Source, create_size_error
from stream.sources.files.text import remove_incomplete_sentence
from stream.sources.files.web import NO_ARTICLE, NO_ARTICLE_DETAIL
from stream.sources.pages import extract_article, get_host
from stream.text import limits
from stream.text.document import Document, Problem


def read_warc(source: Source) -> Results:
    from warcio.archiveiterator import ArchiveIterator

    for number, record in enumerate(ArchiveIterator(source.open_stream()), start=1):
        if content_kind := _get_content_kind(record):
            location = f"{source.location}: record {number}"
            try:
                document = _read_record(record, content_kind, source.options.encoding)
                yield document or Problem(location, NO_ARTICLE, NO_ARTICLE_DETAIL)
            except FramelexError as error:
                reason = TOO_LARGE if isinstance(error, limits.TooLargeError) else UNREADABLE
                yield Problem(location, reason, str(error))
            except Exception as error:  # One malformed page must not end the file.
                yield Problem(location, UNREADABLE, f"The page could not be read: {error!r:.200}")


def _get_content_kind(record: Any) -> str:
    """Return "html" or "text" for a page, and "" for a request, an image or an error."""
    if record.rec_type not in ("response", "resource", "conversion"):
        return ""
    media_type = record.content_type or ""
    if record.http_headers:
        if record.http_headers.get_statuscode() != "200":
            return ""
        media_type = record.http_headers.get_header("Content-Type", "text/html")
    if "html" in media_type.lower():
        return "html"
    return "text" if record.rec_type == "conversion" and "text/plain" in media_type else ""


def _read_record(record: Any, content_kind: str, encoding: str) -> Document | None:
    get_header = record.rec_headers.get_header
    url = get_header("WARC-Target-URI", "")
    limit = limits.MAX_PAGE_BYTES if content_kind == "html" else limits.MAX_DOCUMENT_CHARACTERS
    payload = _read_limited(record.raw_stream, limit)
    if record.length is not None and record.raw_stream.limit:
        raise FramelexError("The file ends inside this record.")
    data = _decode_payload(payload, record.http_headers, limit) if record.http_headers else payload
    if content_kind == "html":
        document = extract_article(data, url, encoding)
    else:
        # Each line of a WET record is a block of the page.
        text = decode_bytes(data, encoding or "utf-8").replace("\n", "\n\n")
        document = Document(text, lang=get_header("WARC-Identified-Content-Language", ""))
    if document is None:
        return None
    if _is_truncated(record, len(payload)):
        document = replace(document, text=remove_incomplete_sentence(document.text))
    published = document.published or parse_date(get_header("WARC-Date"))
    return replace(document, published=published, source=get_host(url), url=url)


def _read_limited(stream: Any, limit: int) -> bytes:
    data: bytes = stream.read(limit + 1)
    if len(data) > limit:
        raise create_size_error("The page", limit)
    return data


def _decode_payload(payload: bytes, http_headers: Any, limit: int) -> bytes:
    """Undo Transfer-Encoding and Content-Encoding. warcio lacks zstd, and limits no output."""
    from urllib3 import HTTPResponse
    from warcio.bufferedreaders import ChunkedDataReader

    if http_headers.get_header("Transfer-Encoding", "").lower() == "chunked":
        payload = ChunkedDataReader(io.BytesIO(payload)).read()
    if payload.removeprefix(BOM_UTF8).lstrip().startswith(b"<"):
        return payload  # Some crawlers decompress the page and keep the header.
    headers = {"Content-Encoding": http_headers.get_header("Content-Encoding", "")}
    return _read_limited(HTTPResponse(io.BytesIO(payload), headers, preload_content=False), limit)


def _is_truncated(record: Any, payload_length: int) -> bool:
    get_header = record.rec_headers.get_header
    if get_header("WARC-Truncated") is not None or get_header("WARC-Segment-Number"):
        return True
    declared = record.http_headers.get_header("Content-Length", "") if record.http_headers else ""
    return declared.isdecimal() and int(declared) > payload_length
