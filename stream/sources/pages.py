"""Extract text from HTML pages and fragments."""

import html
import re
import warnings
from urllib.parse import urlsplit

from stream.sources.dates import parse_date
from stream.sources.decoding import decode_bytes
from stream.sources.markup import BLOCK_TAGS, extract_text, simplify_html
from stream.text.document import Document

_BLOCK_NAMES = "|".join(sorted(BLOCK_TAGS))
_MARKUP = re.compile(
    rf"<(?:/(?:{_BLOCK_NAMES}|a|b|i|em|strong|span)>|(?:br|p) ?/?>|(?:img|a) \w+=)", re.I
)

_CONSENT = re.compile(
    r"cookies|cookie[ -](?:policy|settings|richtlinie|einst)|javascript|ad.?blocker", re.I
)
_SITE_VOICE = re.compile(
    r"\b(?:we|our|you|your|please|wir|unsere\w?|bitte|(?:this|diese) (?:web)?se?ite)\b", re.I
)
_MAX_NOTICE_LENGTH = 4000
_MIN_ARTICLE_WORDS = 5


def extract_article(data: bytes, url: str = "", encoding: str = "") -> Document | None:
    """Return the headline and main text of a page, or None if it has no article."""
    # It imports urllib3's SOCKS support, which warns of a missing package that we never need.
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    article = trafilatura.bare_extraction(
        simplify_html(decode_bytes(data, encoding)),
        url=url or None,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if article is None or isinstance(article, dict):
        return None
    # Uppercase lines are links to other articles.
    lines = [line for line in (article.text or "").splitlines() if not line.isupper()]
    if _is_notice(lines):
        return None
    if article.title and article.title not in lines[:3]:
        lines.insert(0, article.title)
    return Document(
        text="\n\n".join(lines),
        published=parse_date(article.date),
        source=get_host(url or article.url or ""),
        url=url or article.url or "",
    )


def has_markup(text: str) -> bool:
    return "<" in text and _MARKUP.search(text) is not None


def strip_markup(html_fragment: str) -> str:
    """Return the text of `html_fragment`, with an empty line between its blocks.

    >>> strip_markup("<p>Towns <b>rely</b> on us.</p><p>Fish &amp; chips</p>")
    'Towns rely on us.\\n\\nFish & chips'
    """
    if "<" not in html_fragment:
        return html.unescape(html_fragment).strip()
    return extract_text(html_fragment)


def get_host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "") if url else ""
    except ValueError:
        return ""


def _is_notice(lines: list[str]) -> bool:
    """Return whether `lines` are too short for an article, or a cookie or JavaScript notice."""
    text = " ".join(lines)
    if len(text.split()) < _MIN_ARTICLE_WORDS:
        return True
    notices = (line for line in lines if _CONSENT.search(line) and _SITE_VOICE.search(line))
    return len(text) <= _MAX_NOTICE_LENGTH and sum(map(len, notices)) > len(text) / 3
