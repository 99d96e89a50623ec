"""Reduce HTML to its visible content, in linear time.

lxml's own tree builder drops everything after 256 unclosed tags, and trafilatura takes time
proportional to a paragraph's tag count times its length. So this module consumes parser events.
"""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from stream.text import limits
from stream.text.limits import TooLargeError

BLOCK_TAGS = frozenset(
    {"html", "body", "main", "article", "section", "header", "footer", "nav", "aside", "form"}
    | {"div", "p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "center"}
    | {"ul", "ol", "li", "dl", "dt", "dd", "figure", "details", "summary"}
    | {"table", "caption", "tr", "td", "th"}
)
_TABLE_TAGS = frozenset({"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"})
_ITEM_TAGS = frozenset({"caption", "td", "th", "li", "dd"})
_VOID_TAGS = frozenset({"area", "base", "br", "col", "hr", "img", "input", "link", "meta"})
_NON_TEXT_TAGS = frozenset(
    {"script", "style", "figcaption", "noscript", "template", "iframe", "svg"}
)

# lxml refuses to store control characters.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
# Beside other classes, "hidden" often applies to some screen sizes only.
_HIDING_CLASS = re.compile(
    r"^(?:hidden|hide|d-none)$|(?<![a-z:])(?<!not-)(?:sr-only|visually-?hidden|element-invisible"
    r"|screen-?reader-(?:text|only)|off-?screen|a11y-hidden)(?![a-z])",
    re.I,
)
_FOOTNOTE_MARK = re.compile(r"\[[^\[\]]{1,30}\]|\(?\d{1,3}(?:[,–-] ?\d{1,3})*\)?|[*†‡]{1,3}")
_POWER_BASE = re.compile(r"(?:\d|(?<![^\W\d])(?:[kcm]?m|ft|CO))$")
_SENTENCE_END = re.compile(r"""[.!?]["”“'’»«)]?$""")

_CHUNK_CHARACTERS = 1 << 16
_MAX_ATTRIBUTE_COUNT = 100
_MAX_MARK_TOKEN_COUNT = 20
_MIN_ARTICLE_CHARACTERS = 250
_MAX_OUTPUT_DEPTH = 200
"""Deeper blocks, and inline elements from half this depth, are replaced by their content."""
_MAX_BLOCK_COST = 100_000_000
"""Tag count times text length, above which a block keeps only its text and line breaks."""


class _Token(NamedTuple):
    markup: str
    text: str = ""  # The plain text, with U+2029 between blocks and U+2028 between lines.


_EMPTY = _Token("")


def simplify_html(markup: str) -> str:
    """Return HTML without hidden text, menus and footnote marks, with table cells as blocks.

    >>> simplify_html("<table><tr><td>They objected<sup>5</sup> to it.<i hidden>Sent</i>")[27:-32]
    '<p>They objected to it.<i hidden=""></i></p>'
    """
    return "".join(token.markup for token in _parse_tokens(markup))


def extract_text(markup: str) -> str:
    """Return the visible text, with an empty line between blocks."""
    blocks = (
        "\n".join(" ".join(line.split()) for line in block.split("\u2028")).strip()
        for block in _join_text(_parse_tokens(f"<div>{markup}</div>")).split("\u2029")
    )
    return "\n\n".join(filter(None, blocks))


def _parse_tokens(markup: str) -> list[_Token]:
    from lxml.etree import HTMLParser

    parser = HTMLParser(target=_TokenCollector(), encoding="utf-8", huge_tree=True)
    # Feeding chunks lets an exceeded limit stop the parser.
    for start in range(0, len(markup) + 1, _CHUNK_CHARACTERS):
        parser.feed(markup[start : start + _CHUNK_CHARACTERS].encode(errors="ignore"))
    tokens: list[_Token] = parser.close()
    return tokens


@dataclass(slots=True)
class _Element:
    tag: str
    start_index: int
    output_depth: int
    output_tag: str = ""  # Empty if the element is replaced by its content.
    is_text: bool = True
    is_hidden: bool = False
    is_anchor: bool = False  # Whether it links to a URL fragment.
    in_link: bool = False
    has_blocks: bool = False
    prose_length: int = 0  # Characters outside links, in all descendants.
    inline_length: int = 0  # Characters that no descendant block contains.
    tag_count: int = 0  # Elements other than <br> that no descendant block contains.


class _TokenCollector:
    """An lxml parser target."""

    def __init__(self) -> None:
        self._tokens: list[_Token] = []
        self._stack = [_Element("", 0, 0)]
        self._element_count = self._block_count = 0
        self._at_block_boundary = True
        self._hidden_ranges: list[tuple[range, int]] = []
        self._dense_ranges: list[range] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._check_limits(tag)
        parent = self._stack[-1]
        if tag in BLOCK_TAGS:
            self._wrap_paragraph(parent)
        element = _Element(
            tag,
            len(self._tokens),
            parent.output_depth,
            is_text=parent.is_text and tag not in _NON_TEXT_TAGS,
            is_hidden=tag == "nav" or (bool(attributes) and _is_hidden(attributes)),
            is_anchor=tag == "a" and "#" in attributes.get("href", ""),
            in_link=parent.in_link or tag == "a",
        )
        self._stack.append(element)
        self._at_block_boundary |= element.is_text and tag in BLOCK_TAGS
        token = _create_separator(element)
        max_depth = _MAX_OUTPUT_DEPTH if tag in BLOCK_TAGS else _MAX_OUTPUT_DEPTH // 2
        if parent.output_depth < max_depth:
            # trafilatura would join the cells of a row into one line, with bars between them.
            element.output_tag = "div" if tag in _TABLE_TAGS else tag
            element.output_depth += 1
            token = _Token(f"<{element.output_tag}{_format_attributes(attributes)}>", token.text)
        self._tokens.append(token)

    def data(self, text: str) -> None:
        element, text = self._stack[-1], _CONTROL.sub(" ", text)
        if element.is_text and self._at_block_boundary and text.isspace():
            return
        if element.is_text:
            self._at_block_boundary = False
            self._tokens.append(_Token(html.escape(text, quote=False), text))
            element.inline_length += len(text)
            element.prose_length += 0 if element.in_link else len(text.strip())
        elif element.output_tag:  # Scripts hold the page's metadata.
            is_raw = element.tag in ("script", "style")
            self._tokens.append(_Token(text if is_raw else html.escape(text, quote=False)))

    def end(self, tag: str) -> None:
        element = self._stack.pop()
        if self._is_footnote_mark(element):
            del self._tokens[element.start_index :]
            return
        content = range(element.start_index + 1, len(self._tokens))
        if element.is_hidden:
            self._hidden_ranges.append((content, element.prose_length))
        if element.tag_count * element.inline_length > _MAX_BLOCK_COST:
            self._dense_ranges.append(content)
            element.tag_count = 0
        self._at_block_boundary |= element.is_text and tag in BLOCK_TAGS
        self._append_end_tag(element)
        parent = self._stack[-1]
        parent.prose_length += element.prose_length
        parent.has_blocks |= element.has_blocks or tag in BLOCK_TAGS
        parent.tag_count += parent.is_text and tag != "br"
        if tag not in BLOCK_TAGS:
            parent.tag_count += element.tag_count
            parent.inline_length += element.inline_length

    def close(self) -> list[_Token]:
        # An element that hides most of the page is one that a script shows after loading.
        max_length = max(self._stack[0].prose_length // 2, _MIN_ARTICLE_CHARACTERS)
        hidden = [content for content, length in self._hidden_ranges if length <= max_length]
        self._replace_tokens(hidden, _remove_text)
        self._replace_tokens(self._dense_ranges, _remove_tags)
        return self._tokens

    def _check_limits(self, tag: str) -> None:
        self._element_count += 1
        self._block_count += tag in BLOCK_TAGS
        for count, limit, unit in (
            (self._element_count, limits.MAX_HTML_ELEMENTS, "elements"),
            (self._block_count, limits.MAX_HTML_BLOCKS, "block elements"),
            (len(self._stack), limits.MAX_HTML_DEPTH, "levels of nesting"),
        ):
            if count > limit:
                raise TooLargeError(
                    f"The HTML exceeds the limit of {limit:,} {unit}. Save it as plain text."
                )

    def _append_end_tag(self, element: _Element) -> None:
        if element.tag in _VOID_TAGS:
            return
        self._wrap_paragraph(element)
        token = _create_separator(element)
        end_tag = f"</{element.output_tag}>" if element.output_tag else token.markup
        self._tokens.append(_Token(end_tag, token.text))

    def _wrap_paragraph(self, element: _Element) -> None:
        """Put the leading text of a cell, or the leading sentences of a list item, into a <p>.

        Without an article wrapper, trafilatura takes only <p> elements for main text.
        """
        if element.has_blocks or not element.output_tag or element.tag not in _ITEM_TAGS:
            return
        text = _join_text(self._tokens[element.start_index :]).strip()
        if text and (element.tag in _TABLE_TAGS or _SENTENCE_END.search(text[-2:])):
            start = self._tokens[element.start_index]
            self._tokens[element.start_index] = _Token(f"{start.markup}<p>", start.text)
            self._tokens.append(_Token("</p>"))

    def _is_footnote_mark(self, element: _Element) -> bool:
        index = element.start_index
        is_candidate = element.tag == "sup" or element.is_anchor
        if not is_candidate or len(self._tokens) - index > _MAX_MARK_TOKEN_COUNT:
            return False
        if len(self._tokens) == index + 1:
            return True  # trafilatura would drop a short paragraph that has an empty link.
        mark = _join_text(self._tokens[index:]).strip()
        if not _FOOTNOTE_MARK.fullmatch(mark):
            return False
        preceding_text = "".join(
            token.text[-4:] for token in self._tokens[max(index - 3, 0) : index]
        )
        if element.is_anchor:  # In "see section <a>3</a>", the number is a word.
            return mark.startswith("[") or bool(preceding_text[-1:].strip())
        return not (mark.isdigit() and _POWER_BASE.search(preceding_text))

    def _replace_tokens(self, ranges: list[range], replace: Callable[[_Token], _Token]) -> None:
        stop = 0
        for content in sorted(ranges, key=lambda content: content.start):
            if content.start >= stop:  # Otherwise an ancestor's range has covered it.
                start, stop = content.start, content.stop
                self._tokens[start:stop] = map(replace, self._tokens[start:stop])


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    # React streams parts of a page as <div hidden id="S:1">, and then moves them into view.
    if attributes.get("hidden", "until-found") != "until-found":
        return not attributes.get("id", "").startswith("S:")
    style, classes = attributes.get("style", ""), attributes.get("class", "")
    return bool(_HIDING_STYLE.search(style) or _HIDING_CLASS.search(classes))


def _format_attributes(attributes: Mapping[str, str]) -> str:
    pairs = islice(attributes.items(), _MAX_ATTRIBUTE_COUNT)
    return "".join(f' {name}="{html.escape(value)}"' for name, value in pairs)


def _create_separator(element: _Element) -> _Token:
    if element.is_text and (element.tag == "br" or element.tag in BLOCK_TAGS):
        return _Token("<br>", "\u2028" if element.tag == "br" else "\u2029")
    return _EMPTY


def _remove_text(token: _Token) -> _Token:
    """Keep the tags, whose attributes may hold the date of publication."""
    return _Token(token.markup) if token.markup.startswith("<") or not token.text else _EMPTY


def _remove_tags(token: _Token) -> _Token:
    if not token.text:
        return _EMPTY
    return _Token("<br>", token.text) if token.markup.startswith("<") else token


def _join_text(tokens: list[_Token]) -> str:
    return "".join(token.text for token in tokens)
