"""Read lists of feeds in OPML, as feed readers export them."""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from framelex.errors import FramelexError
from stream.sources.decoding import decode_bytes
from stream.text.language import parse_language_code

STARTER_OPML_PATH = Path(__file__).with_name("starter.opml")
MAX_OPML_BYTES = 10 * 2**20
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_OUTLINE = re.compile(r"<outline\b", re.I)
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_QUOTED = re.compile(r"""^(["'])(.*)\1$""", re.S)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w+;)")


@dataclass(frozen=True, slots=True)
class OpmlFeed:
    address: str
    lang: str


def parse_opml(data: bytes) -> list[OpmlFeed]:
    """Return the distinct feeds at any depth, or raise FramelexError if there are none."""
    if len(data) > MAX_OPML_BYTES:
        raise FramelexError(f"The OPML file exceeds {MAX_OPML_BYTES >> 20} MB. Split it.")
    # Exports are often not well-formed, and even an HTML parser then drops outlines: those
    # nested too deeply because none is closed, and those with a stray quotation mark.
    outlines = _OUTLINE.split(_COMMENT.sub("", decode_bytes(data)))[1:]
    feeds = {feed.address: feed for feed in map(_parse_outline, outlines) if feed.address}
    if not feeds:
        raise FramelexError("The file lists no feeds. Export your subscriptions as OPML.")
    return list(feeds.values())


def _parse_outline(markup: str) -> OpmlFeed:
    """Return the outline's feed. Its address is empty if it is a category or a bookmark."""
    values = {name.lower(): _unescape_value(value) for name, value in _ATTRIBUTE.findall(markup)}
    is_feed = values.get("type", "").lower() in ("rss", "atom")
    address = values.get("xmlurl") or (values.get("url", "") if is_feed else "")
    lang = parse_language_code(values.get("language", ""))
    return OpmlFeed(address, lang if len(lang) == 2 else "")


def _unescape_value(value: str) -> str:
    """Decode references, also if escaped twice. Without a semicolon, `&copy` is a parameter."""
    unquoted = _QUOTED.sub(r"\2", value)
    return _ENTITY.sub(lambda match: html.unescape(f"&{match[1]}"), unquoted).strip()
