import json
import re
from pathlib import Path

import pytest

from framelex.errors import FramelexError
from stream.sources.feeds.parsing import parse_feed_items
from stream.text.splitting import split_document
from tests.sources.feeds.site import build_item, build_rss

FILES_DIRECTORY = Path(__file__).parents[4] / "shared" / "files"
requires_files = pytest.mark.skipif(not FILES_DIRECTORY.exists(), reason="../shared is absent")
EXPECTED = (
    json.loads((FILES_DIRECTORY / "expected_feeds.json").read_text())
    if FILES_DIRECTORY.exists()
    else {}
)
TEXTS = ["Die Bürger warten auf die Fähre.", "Der Ärger ist „groß“.", "Sie hoffen auf 5 € mehr."]


def parse_texts(feed, **options):
    data = feed.encode() if isinstance(feed, str) else feed
    return [parsed_item.document.text for parsed_item in parse_feed_items(data, **options)]


@pytest.mark.parametrize(
    "date",
    ["Di, 15 Okt 2024 09:30:00 +0200", "Tue, 15 Oct 2024 09:30:00 CEST", "2024/10/15 07:30:00"],
)
def test_date_formats_parse_to_the_same_timestamp(date):
    [parsed_item] = parse_feed_items(build_rss(build_item("Text.", pubDate=date)).encode())
    assert parsed_item.document.published == 1728977400


def test_a_missing_invalid_or_future_date_is_none():
    feed = build_rss(
        "One.", build_item("Two.", pubDate="soon"), build_item("Three.", pubDate="2999-01-01")
    )
    assert [parsed_item.document.published for parsed_item in parse_feed_items(feed.encode())] == [
        None
    ] * 3


@pytest.mark.parametrize(
    "fault",
    [
        b"\xe4",
        b"\x9d",
        b"\x00",
        b"\x0b",
        b" & ",
        b"&nbsp;",
        b"&#0;",
        b"&#xD800;",
        b"&#99999999999;",
        b"<b>",
        b"</p>",
        b" < ",
        b"<![x",
        b"<!--",
        b"<![CDATA[",
    ],
)
def test_a_fault_in_one_item_leaves_the_others_intact(fault):
    feed = build_rss(TEXTS[0], "Bad FAULT item.", *TEXTS[1:]).encode().replace(b"FAULT", fault)
    assert [text for text in parse_texts(feed) if text and not text.startswith("Bad")] == TEXTS


def test_leading_output_and_a_missing_end_tag_lose_no_item():
    assert (
        parse_texts("<b>Warning</b>: deprecated\n" + build_rss(*TEXTS).removesuffix("</rss>"))
        == TEXTS
    )


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-8"),
        ("UTF-8", "utf-16"),
        ("ISO-8859-1", "cp1252"),
        ("ISO-8859-1", "utf-8"),
        ("UTF-8", "cp1252"),
        ("nonsense", "utf-8"),
    ],
)
def test_correctly_and_incorrectly_declared_encodings(declared, actual):
    assert parse_texts(build_rss(*TEXTS).replace("UTF-8", declared).encode(actual)) == TEXTS


def test_a_declared_single_byte_charset_is_used():
    feed, expected = build_rss(TEXTS[2]), [TEXTS[2]]
    assert parse_texts(feed.replace("UTF-8", "ISO-8859-15").encode("iso-8859-15")) == expected
    assert parse_texts(feed.encode("utf-16"), charset="iso-8859-1") == expected


def test_full_content_is_preferred_and_a_caption_is_no_summary():
    feed = """<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"
      xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
    <item><title>Row on board</title><description>Its chair accused the […] Read more</description>
      <content:encoded><![CDATA[<p>Its chair accused him.</p>]]></content:encoded></item>
    <item><media:title>Harbour</media:title><title>Ferry back</title>
      <media:description>A ferry leaves the harbour on a grey Monday morning.</media:description>
      <description>It sails again.</description></item>
    <item><title>Bus stays</title><description>The vote was close.</description>
      <content:encoded><![CDATA[<img src="bus.jpg">]]></content:encoded></item>
    </channel></rss>"""
    assert parse_texts(feed) == [
        "Row on board\n\nIts chair accused him.",
        "Ferry back\n\nIt sails again.",
        "Bus stays\n\nThe vote was close.",
    ]


def test_atom_with_xhtml_and_a_relative_link():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en-GB"><title>Post</title><entry>
      <title>Is 1 &lt; 2?</title><link href="story"/><updated>2024-10-15T07:30:00Z</updated>
      <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>It <b>is</b>.</p>
      <script>var x;</script></div></content></entry></feed>"""
    [parsed_item] = parse_feed_items(feed.encode(), url="https://news.example/world/atom")
    document = parsed_item.document
    assert (document.text, document.lang, document.source) == ("Is 1 < 2?\n\nIt is.", "en", "Post")
    assert (document.url, document.published) == ("https://news.example/world/story", 1728977400)


def test_entities_neither_expand_nor_read_files(tmp_path):
    (tmp_path / "secret").write_text("payroll")
    doctype = (
        f'<!DOCTYPE rss [\n<!ENTITY a "{"x" * 999}">\n<!ENTITY b SYSTEM "{tmp_path}/secret">]>'
    )
    [text] = parse_texts(doctype + build_rss("Text REFERENCES").replace("REFERENCES", "&a; &b;"))
    assert len(text) < 20 and "payroll" not in text


def test_a_response_body_is_never_opened_as_a_path(tmp_path):
    (tmp_path / "local.xml").write_text(build_rss("Local."))
    with pytest.raises(FramelexError, match="not an RSS or Atom feed"):
        parse_feed_items(bytes(tmp_path / "local.xml"))


def test_a_web_page_is_rejected_with_its_feed_link():
    page = b'<html><head><link href="/rss?a=1&amp;b=2" type="application/rss+xml" rel="alternate">'
    page += b"<!-- <rdf:RDF></rdf:RDF> -->"
    with pytest.raises(FramelexError, match=re.escape("https://news.example/rss?a=1&b=2")):
        parse_feed_items(page, url="https://news.example/world")


@requires_files
@pytest.mark.parametrize("name", EXPECTED)
def test_real_feeds(name):
    data = (FILES_DIRECTORY / name).read_bytes()
    documents = [parsed_item.document for parsed_item in parse_feed_items(data)]
    assert len(documents) == EXPECTED[name]["entries"]
    assert all(d.text and d.published and d.source and d.url.startswith("http") for d in documents)
    assert not re.search(r"</?(?:p|a|img|div|br)\b|&\w+;|\ufffd", " ".join(parse_texts(data)))
    stray = re.sub(rb"(?=</(?:channel|feed)>)", b"\xe4\x9d", data)
    assert (
        parse_texts(stray)
        == parse_texts(data)
        == parse_texts(data.replace(b"\r", b"").replace(b"\n", b"\r\n"))
    )


@requires_files
@pytest.mark.parametrize("name", EXPECTED)
def test_real_feeds_give_clean_sentences_in_their_language(name):
    results = [
        split_document(parsed_item.document)
        for parsed_item in parse_feed_items((FILES_DIRECTORY / name).read_bytes())
    ]
    lang = EXPECTED[name]["lang"] if EXPECTED[name]["lang"] in ("en", "de") else ""
    assert {result.lang for result in results} <= {lang, ""}
    sentences = [sentence for result in results for sentence in result.sentences]
    assert len(sentences) >= len(results) * 0.9 if lang else not sentences
    assert not re.search(r"Ã|Continue reading|\(Reuters\)|left One World", " ".join(sentences))


def test_a_teasers_fragment_is_dropped():
    feed = build_rss("The board met on Monday. Its chair accused the […] Read more")
    [parsed_item] = parse_feed_items(feed.encode())
    assert split_document(parsed_item.document).sentences == ["The board met on Monday."]
