"""Repair the escaping errors that are common in feeds."""

import html
import re
from html.entities import html5

from stream.sources.pages import has_markup, strip_markup

_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#\d{1,99};|#[xX][\da-fA-F]{1,99};|\w+;)?", re.S
)
_PREDEFINED_ENTITIES = ("amp;", "lt;", "gt;", "quot;", "apos;")


def repair_references(xml: str) -> str:
    """Return `xml` with every ampersand outside CDATA starting a reference that XML defines.

    >>> repair_references("R&D &amp; &auml;&#xD800; &own; <![CDATA[Q&A]]>")
    'R&amp;D &amp; &#228; &amp;own; <![CDATA[Q&A]]>'
    """
    return _AMPERSAND.sub(_repair_reference, xml)


def _repair_reference(match: re.Match[str]) -> str:
    name = match[1] or ""
    if match[0].startswith("<") or name in _PREDEFINED_ENTITIES:
        return match[0]
    if name.startswith("#"):
        # Parsers raise on a reference to no character, such as half of an emoji.
        return "" if html.unescape(match[0]) == "\ufffd" else match[0]
    if name in html5:
        return "".join(f"&#{ord(character)};" for character in html5[name])
    return f"&amp;{name}"


def extract_item_text(text: str, *, is_html: bool) -> str:
    """Return the plain text of a field, also if its HTML is undeclared or escaped twice.

    >>> extract_item_text("&lt;p&gt;We &lt;b&gt;rely&lt;/b&gt; on it.&lt;/p&gt;", is_html=True)
    'We rely on it.'
    """
    paragraphs = (strip_markup(text).strip() if is_html else text).split("\n\n")
    return "\n\n".join(strip_markup(part) if has_markup(part) else part for part in paragraphs)
