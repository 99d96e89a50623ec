"""Read saved HTML pages and feeds."""

import re
from dataclasses import replace

from stream.sources.decoding import decode_bytes
from stream.sources.files.source import Results, Source
from stream.sources.pages import extract_article, get_host
from stream.text import limits

NO_ARTICLE = "no article"
NO_ARTICLE_DETAIL = "The page has no article, only menus, a notice or scripts."
_XML_DECLARATION = re.compile(r"<\?xml\s[^<>]*>")


def read_page(source: Source) -> Results:
    data = source.read_all(limits.MAX_PAGE_BYTES)
    document = extract_article(data, encoding=source.options.encoding)
    yield document or source.create_problem(NO_ARTICLE, NO_ARTICLE_DETAIL)


def read_feed(source: Source) -> Results:
    from stream.sources.feeds.parsing import parse_feed_items

    data = source.read_all(limits.MAX_BUFFER_BYTES)
    if encoding := source.options.encoding:  # Without a declaration, XML is UTF-8.
        data = _XML_DECLARATION.sub("", decode_bytes(data, encoding), count=1).encode()
    for item in parse_feed_items(data):
        yield replace(item.document, source=get_host(item.document.url) or item.document.source)
