"""Parse JSON Feed 1.0 and 1.1."""

from typing import Any

from framelex.errors import FramelexError
from stream.sources.feeds.formats.items import Item, create_item, join_text, resolve_link
from stream.sources.feeds.formats.markup import extract_item_text
from stream.sources.records import parse_json
from stream.text.cleaning import replace_surrogates


def parse_json_feed(text: str, base_url: str) -> list[Item]:
    """Return the feed's items, or raise FramelexError if `text` is not a JSON Feed."""
    match parse_json(text):
        case {"version": str(version), "items": list(items)} as feed if "jsonfeed.org" in version:
            return [_parse_item(item, feed, base_url) for item in items if isinstance(item, dict)]
    raise FramelexError(
        'This is JSON, but not a JSON Feed. Expected a jsonfeed.org "version" and a list "items".'
    )


def _parse_item(item: dict[str, Any], feed: Any, base_url: str) -> Item:
    title, summary, content_text, content_html = (
        extract_item_text(_get_string(item, name), is_html=name == "content_html")
        for name in ("title", "summary", "content_text", "content_html")
    )
    return create_item(
        join_text(title, summary, max(content_html, content_text, key=len)),
        date=_get_string(item, "date_published") or _get_string(item, "date_modified"),
        lang=(_get_string(item, "language") or _get_string(feed, "language"))[:2].lower(),
        source=_get_string(feed, "title"),
        url=resolve_link(base_url, _get_string(item, "url")),
    )


def _get_string(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return replace_surrogates(value).strip() if isinstance(value, str) else ""
