"""Parse an XML list of articles, whose fields have the same names as those of a JSON record."""

from html import escape
from typing import Any

from lxml import etree

from framelex.errors import FramelexError
from stream.sources.feeds.formats.items import Item, create_item, resolve_link
from stream.sources.feeds.formats.markup import repair_references
from stream.sources.pages import strip_markup
from stream.sources.records import (
    TEXT_FIELDS,
    build_document,
    get_date_value,
    normalize_field_name,
    select_fields,
)

type Element = Any  # lxml has no type annotations.
_HTML_ROOTS = ("html", "head", "body", "div")


def parse_xml_items(xml: str, base_url: str) -> list[Item]:
    """Return an item for each record of `parse_xml_records`."""
    items = []
    for _, record in parse_xml_records(xml):
        fields = select_fields({"text": ""} | record)
        document = build_document(fields, None)
        text, lang, source = document.text, document.lang, document.source
        url = resolve_link(base_url, document.url)
        items.append(
            create_item(text, date=get_date_value(fields), lang=lang, source=source, url=url)
        )
    return items


def parse_xml_records(text: str) -> list[tuple[int, dict[str, str]]]:
    """Return the line number and fields of each article, or [] if `text` lists none.

    Raise FramelexError if `text` has an XML declaration and is not well-formed.

    >>> parse_xml_records('<all><article id="1"><body>It rained.</body></article></all>')
    [(1, {'id': '1', 'body': 'It rained.'})]
    """
    text = text.lstrip()
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(repair_references(text).encode(), parser)
    except etree.XMLSyntaxError as error:
        if text.startswith("<?xml") and "<html" not in text.lower():
            raise FramelexError(f"The XML is not well-formed at line {error.lineno}.") from None
        return []
    if _get_name(root.tag) in _HTML_ROOTS:
        return []
    if (first := next(filter(_is_record, root.iter()), None)) is not None:
        return [(record.sourceline, _read_fields(record)) for record in root.iter(first.tag)]
    return [
        (element.sourceline, _read_fields(element) | {"text": _read_value(element)})
        for element in root.iter()
        if _is_text_field(element)
    ]


def _is_record(element: Element) -> bool:
    """A record has a text field that is not repeated. Repeated ones are records themselves."""
    names = [child.tag for child in element if _is_text_field(child)]
    return bool(names) and len(names) == len(set(names))


def _is_text_field(element: Element) -> bool:
    """`article` and `content` name a text field only if they do not contain another."""
    names = (_get_name(child.tag) for child in element)
    return _get_name(element.tag) in TEXT_FIELDS and not any(name in TEXT_FIELDS for name in names)


def _read_fields(record: Element) -> dict[str, str]:
    attributes = {_get_name(name): value for name, value in record.items()}
    return attributes | {_get_name(child.tag): _read_value(child) for child in record}


def _read_value(element: Element) -> str:
    if not len(element):
        return (element.text or "").strip()
    children = (etree.tostring(child, encoding="unicode") for child in element)
    return strip_markup(escape(element.text or "") + "".join(children))


def _get_name(tag: str) -> str:
    return normalize_field_name(tag.rpartition("}")[2])
