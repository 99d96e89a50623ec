"""Parse RSS and Atom."""

import io
import re
from typing import Any

import feedparser

from stream.sources.feeds.formats.items import Item, create_item, join_text
from stream.sources.feeds.formats.markup import extract_item_text, repair_references

_ROOT = re.compile(r"<(?:\w{1,20}:)?(?:rss|feed|RDF)(?:\s[^<>]{0,5000})?>")
_AFTER_ITEM = re.compile(r"(?<=</item>)|(?<=</entry>)")
# feedparser would store these as the item's own title and summary. Renamed, and without
# attributes, they become `media_own_title` and `media_own_description`.
_MEDIA_TAG = re.compile(r"(</?media:)(description|title)\b[^<>]*?(/?>)")


def parse_rss(text: str, base_url: str) -> list[Item] | None:
    """Return the items of an RSS or Atom feed, or None if `text` is neither."""
    root = _ROOT.search(text)
    if not root or "<html" in text[: root.start()].lower():
        return None
    # Starting at the root drops stray output before it, and entity definitions, which could
    # expand without bound.
    markup = _MEDIA_TAG.sub(r"\1own_\2\3", text[root.start() :])
    parts = [_parse_markup(markup, base_url)]
    if parts[0].bozo:  # Parse each item separately, so that an unclosed section affects only one.
        first, *rest = _AFTER_ITEM.split(markup)
        parts = [_parse_markup(piece, base_url) for piece in (first, *(root[0] + r for r in rest))]
    source = _get_text(parts[0].feed.get("title_detail"))
    lang = parts[0].feed.get("language", "")[:2].lower()
    return [_parse_entry(entry, source, lang) for part in parts for entry in part.entries]


def _parse_markup(markup: str, base_url: str) -> Any:
    return feedparser.parse(
        io.BytesIO(repair_references(markup).encode()),  # Bytes would be tried as a file name.
        response_headers={"content-type": "application/xml", "content-location": base_url},
        resolve_relative_uris=False,
        sanitize_html=False,
    )


def _parse_entry(entry: dict[str, Any], source: str, lang: str) -> Item:
    summary = _get_text(entry.get("summary_detail"))
    content = max(map(_get_text, entry.get("content", ())), key=len, default="")
    if not (summary or content or _has_only_images(entry)):
        summary = extract_item_text(entry.get("media_own_description", ""), is_html=False)
    return create_item(
        join_text(_get_text(entry.get("title_detail")), summary, content),
        date=entry.get("published") or dict.get(entry, "updated"),
        lang=lang,
        source=source,
        url=entry.get("feedburner_origlink") or entry.get("link", ""),
    )


def _has_only_images(entry: dict[str, Any]) -> bool:
    """Return whether the entry's `media:description` is a caption. Untyped media are images."""
    attachments = [*entry.get("media_content", ()), *entry.get("enclosures", ())]
    media_types = [value.get("medium") or value.get("type") or "image" for value in attachments]
    return bool(media_types) and all(value.startswith("image") for value in media_types)


def _get_text(field: dict[str, str] | None) -> str:
    return extract_item_text(field["value"], is_html="html" in field["type"]) if field else ""
