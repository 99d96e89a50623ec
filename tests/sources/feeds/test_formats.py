"""Feeds in each format, polled and read from a file."""

import json
from pathlib import Path

import pytest

from framelex.errors import FramelexError
from stream.sources.dates import parse_date
from stream.sources.feeds.parsing import parse_feed_items
from stream.text.splitting import split_document
from tests.harness import wait_until
from tests.sources.feeds.site import build_item, build_rss
from tests.sources.helpers import read_valid_documents

DATA_DIRECTORY = Path(__file__).with_name("data")
EXPECTED = json.loads((DATA_DIRECTORY / "expected.json").read_text())
MEDIA_RSS = (
    '<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel>{}</channel></rss>'
)


def parse_documents(text):
    return [
        parsed_item.document
        for parsed_item in parse_feed_items(text.encode(), url="https://news.example/f")
    ]


def parse_texts(text):
    return [document.text for document in parse_documents(text)]


def format_json_feed(*items, version="1.1", **fields):
    version = f"https://jsonfeed.org/version/{version}"
    return json.dumps({"version": version, "title": "Harbour Post", **fields, "items": items})


def assert_expected(documents, expected):
    sentences = "\n".join(
        line for document in documents for line in split_document(document).sentences
    )
    assert len(documents) == expected["documents"]
    assert [phrase for phrase in expected["has"] if phrase not in sentences] == []
    assert [phrase for phrase in expected["lacks"] if phrase in sentences] == []


@pytest.mark.parametrize("name", EXPECTED)
def test_xml_when_polled(feeds, site, start_poller, name):
    feeds.add_feed(site.add_route("/rss", (DATA_DIRECTORY / name).read_bytes()))
    poller = start_poller()
    wait_until(lambda: feeds.find_feed(1).last_poll)
    assert_expected(poller.documents, EXPECTED[name])


@pytest.mark.parametrize("name", EXPECTED)
def test_xml_in_a_file(name):
    assert_expected(read_valid_documents(DATA_DIRECTORY / name), EXPECTED[name])


def test_each_xml_record_has_its_own_date_and_language():
    documents = parse_documents((DATA_DIRECTORY / "articles.xml").read_text("utf-8"))
    dates = ["2024-03-25", "2024-04-02", "2024-05-06", "2024-11-07"]
    assert [document.published for document in documents] == list(map(parse_date, dates))
    assert [split_document(document).lang for document in documents] == ["en", "de", "en", "de"]


def test_xml_records_may_be_nested_with_attributes_namespaces_and_markup():
    first, second = parse_documents("""<export xmlns="urn:example"><meta><by>Desk</by></meta><docs>
      <doc xml:lang="de" date="2024-03-25"><!-- draft --><Headline>R&D</Headline>
        <url>/1?a=1&copy=2</url><source>Post</source>
        <Text><p>Eins <b>zwei</b>.</p><p>Drei &lt; vier.</p></Text></doc>
      <doc><headline>Only a headline</headline></doc></docs></export>""")
    assert (first.text, first.lang) == ("R&D\n\nEins zwei.\n\nDrei < vier.", "de")
    assert (first.url, first.source) == ("https://news.example/1?a=1&copy=2", "Post")
    assert (first.published, second.text) == (parse_date("2024-03-25"), "Only a headline")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<all><text>One.</text><text>Two.</text></all>", ["One.", "Two."]),
        ("<all><article><body>One.</body></article></all>", ["One."]),
        ("<article><title>T</title><body><![CDATA[<p>One.</p>]]></body></article>", ["T\n\nOne."]),
        ('<!DOCTYPE a [<!ENTITY e "expanded">]><a><text>One &e;</text></a>', ["One &e;"]),
    ],
)
def test_other_layouts_of_xml_records(text, expected):
    assert parse_texts(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<errors><error><description>Invalid key.</description></error></errors>", "not an RSS"),
        ("<html><body><article>Welcome.</article></body></html>", "not an RSS"),
        ('<?xml version="1.0"?>\n<all><text>One.</all>', "not well-formed.* line 2"),
        ('{"error": "Invalid key."}', "not a JSON Feed"),
        (format_json_feed()[:-2], "Not JSON"),
    ],
)
def test_other_xml_and_json_is_rejected(text, cause):
    with pytest.raises(FramelexError, match=cause):
        parse_documents(text)


def test_a_bare_ampersand_stays_as_written_in_every_field():
    feed = build_rss(build_item("A", title="B", link="C"), build_item("D")).replace(
        "Harbour Post", "M&S news"
    )
    for field, text in {
        "A": "AT&T and R&amp;D pay 5&nbsp;&#8364;.",
        "B": "Q&A",
        "C": "/?a=1&copy=2",
        "D": "<![CDATA[B&Q &amp; S&P]]>",
    }.items():
        feed = feed.replace(f">{field}<", f">{text}<")
    first, second = parse_documents(feed)
    assert (first.text, second.text) == ("Q&A\n\nAT&T and R&D pay 5\u00a0€.", "B&Q & S&P")
    assert (first.source, first.url) == ("M&S news", "https://news.example/?a=1&copy=2")


@pytest.mark.parametrize(
    ("feed", "expected"),
    [
        (build_rss("<p>One.</p><p>&lt;b&gt;Two.&lt;/b&gt;</p>"), "One.\n\nTwo."),
        (build_rss("<p>Is 1 &lt; 2 &gt; 0?</p>"), "Is 1 < 2 > 0?"),
        ("<feed><entry><summary>&lt;p&gt;One.&lt;/p&gt;</summary></entry></feed>", "One."),
    ],
)
def test_escaped_markup_is_removed(feed, expected):
    assert parse_texts(feed) == [expected]


@pytest.mark.parametrize(
    ("media", "expected"),
    [
        ('<media:content medium="video"/>', "Title\n\nIt sails."),
        ('<media:content type="application/x-shockwave-flash"/>', "Title\n\nIt sails."),
        ('<enclosure type="audio/mpeg" url="a.mp3"/>', "Title\n\nIt sails."),
        ('<media:content medium="image"/>', "Title"),
        ('<media:content url="a.jpg"/>', "Title"),
        ('<enclosure type="image/jpeg" url="a.jpg"/>', "Title"),
        ("<description>Own text.</description>", "Title\n\nOwn text."),
    ],
)
def test_a_media_description_is_the_text_unless_it_is_a_caption(media, expected):
    description = '<media:description type="html">&lt;p&gt;It sails.&lt;/p&gt;</media:description>'
    feed = MEDIA_RSS.format(f"<item><title>Title</title>{media}{description}</item>")
    assert parse_texts(feed) == [expected]


@pytest.mark.parametrize("version", ["1", "1.1"])
def test_a_json_feed_is_polled_and_each_item_counts_once(feeds, site, start_poller, version):
    bus = {"id": 1, "title": "Bus stays", "content_html": "<p>We <b>rely</b> on it.</p>"}
    bus |= {"summary": "We […]", "url": "/bus", "date_published": "2024-10-15T09:30:00+02:00"}
    tram = {"id": "2", "content_text": "Die Tram kommt.", "language": "de-AT"}
    bodies = [
        format_json_feed(*items, version=version, language="en") for items in ([bus], [tram, bus])
    ]
    feeds.add_feed(site.add_route("/feed.json", *bodies), interval=1)
    poller = start_poller()
    wait_until(lambda: feeds.find_feed(1).items > 1 or feeds.find_feed(1).last_error)
    first, second = poller.documents
    assert (first.text, first.url) == ("Bus stays\n\nWe rely on it.", site.get_url("/bus"))
    assert (first.source, first.lang, first.published) == ("Harbour Post", "en", 1728977400)
    assert (second.text, second.lang, second.url) == ("Die Tram kommt.", "de", "")
    assert "application/feed+json" in site.requests[0].headers["Accept"]


def test_a_faulty_json_item_leaves_the_others_intact():
    faulty = [None, {"title": 5, "url": "http://[", "content_text": "Half \ud83d.", "language": []}]
    feed = format_json_feed({"content_text": "A <feed> tag."}, *faulty, {"summary": "Summary."})
    first, _, last = parse_texts(f"\ufeff\n{feed}")
    assert (first, last) == ("A <feed> tag.", "Summary.")


@pytest.mark.parametrize("media_type", ["application/feed+json", "application/json"])
def test_a_web_page_is_rejected_with_its_json_feed_link(media_type):
    page = '<html><link rel="alternate" type="application/json" href="/wp-json/pages/2">'
    page += f'<link rel="alternate" type="{media_type}" href="/feed.json">'
    with pytest.raises(FramelexError, match=r"https://news\.example/feed\.json$"):
        parse_documents(page)
