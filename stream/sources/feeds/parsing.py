"""Parse a feed in any supported format, or the page that an item links to."""

import html
import re
from contextlib import suppress

from ada_url import join_url

from framelex.errors import FramelexError
from stream.sources.decoding import decode_bytes
from stream.sources.feeds.formats.items import Item
from stream.sources.feeds.formats.json_feed import parse_json_feed
from stream.sources.feeds.formats.rss import parse_rss
from stream.sources.feeds.formats.xml_records import parse_xml_items
from stream.sources.feeds.redaction import redact_url
from stream.sources.pages import extract_article

# JSON Feed 1.0 links have the type application/json, and so have links to any other API.
_FEED_LINK = re.compile(
    r"<link\s(?:[^<>]*application/(?:rss\+xml|atom\+xml|feed\+json)"
    r"|(?=[^<>]*feed)[^<>]*application/json(?!\+))[^<>]*>",
    re.I,
)
_HREF = re.compile(r"""href=["']?([^\s"'>]{1,300})""", re.I)
_XML_ENCODING = re.compile(rb"""<\?xml[^>]* encoding=["']([\w-]+)""")
_LEGACY_CHARSET = re.compile(r"iso-8859-(?:1|2|15)|windows-125[02]|cp1252|latin-?1|macintosh", re.I)


def parse_feed_items(data: bytes, *, url: str = "", charset: str = "") -> list[Item]:
    """Return the feed's items, or raise FramelexError if `data` is not a feed.

    `url` resolves relative links, and `charset` comes from the Content-Type header.
    """
    if declaration := _XML_ENCODING.search(data[:1000]):
        charset = declaration[1].decode()
    # Detection cannot tell single-byte charsets apart, but UTF-8 is often declared wrongly.
    is_legacy = _LEGACY_CHARSET.fullmatch(charset) and b"\0" not in data[:4]  # NUL: UTF-16/32.
    text = decode_bytes(data, charset if is_legacy else "")
    if text.lstrip().startswith("{"):
        return parse_json_feed(text, url)
    if (items := parse_rss(text, url)) is not None:
        return items
    if items := parse_xml_items(text, url):
        return items
    hint = _format_feed_hint(text, url)
    raise FramelexError(f"This is not an RSS or Atom feed, nor a JSON Feed.{hint}")


def extract_article_text(data: bytes, *, charset: str) -> str:
    """Return the main text of the page that an item links to, or raise FramelexError."""
    is_known = charset.lower() == "utf-8" or _LEGACY_CHARSET.fullmatch(charset)
    if article := extract_article(data, encoding=charset if is_known else ""):
        return article.text
    raise FramelexError("The page contains no article.")


def _format_feed_hint(page: str, url: str) -> str:
    """Name the feed that `page` links to, because users often add a site's home page."""
    if url and (link := _FEED_LINK.search(page)) and (href := _HREF.search(link[0])):
        with suppress(ValueError):
            return f" The page links to {redact_url(join_url(url, html.unescape(href[1])))}"
    return ""
