"""A feed's item, in the same form for every feed format."""

import time
from dataclasses import dataclass
from urllib.parse import urljoin

from xxhash import xxh3_64_hexdigest

from stream.sources.dates import parse_date
from stream.text.document import Document

_MAX_CLOCK_SKEW_SECONDS = 86400


@dataclass(frozen=True, slots=True)
class Item:
    document: Document
    """The headline and the longest text in the feed. Its id is a hash of that text, because a
    guid may be missing, change on every request or be the same for all items."""


def join_text(title: str, summary: str, content: str) -> str:
    """Return `title` followed by `content` or, if there is none, by `summary`."""
    # Content far shorter than the summary is an image with its credit line.
    body = content if 2 * len(content) > len(summary) else summary
    return body if body.startswith(title) else f"{title}\n\n{body}".strip()


def create_item(text: str, *, date: object, lang: str, source: str, url: str) -> Item:
    """Return an item, which is undated if `date` is unreadable or in the future."""
    published = parse_date(date)
    if published and published >= time.time() + _MAX_CLOCK_SKEW_SECONDS:
        published = None
    id = xxh3_64_hexdigest(text.encode())
    return Item(Document(text, id=id, lang=lang, published=published, source=source, url=url))


def resolve_link(base_url: str, link: str) -> str:
    """Return `link` as an absolute URL, or "" if it is empty or malformed."""
    try:
        return urljoin(base_url, link) if link else ""
    except ValueError:
        return ""
