import pytest

from framelex.errors import FramelexError
from stream.sources.feeds.opml import STARTER_OPML_PATH, OpmlFeed, parse_opml
from stream.sources.feeds.redaction import redact_url
from stream.sources.feeds.repositories import registry
from stream.sources.feeds.urls import validate_url

URL = "https://news.example/rss"


def test_a_feed_is_added_paused_resumed_and_removed(feeds):
    added = feeds.add_feed(URL, full_text=True, interval=60)
    assert (added.id, added.address, added.state, added.full_text) == (1, URL, "new", True)
    assert added.next_poll <= feeds.get_time()
    assert (feeds.pause_feed(URL).state, feeds.list_feeds()[0].next_poll) == ("paused", None)
    assert feeds.resume_feed("1").next_poll
    assert feeds.remove_feed(1).address == URL
    assert feeds.list_feeds() == []
    assert feeds.redis.keys(f"{feeds.keys.prefix}*") == [feeds.keys.last_id.encode()]


def test_adding_again_updates_only_the_given_options(feeds):
    feeds.add_feed(URL, full_text=True, interval=60, lang="de")
    feeds.pause_feed(1)
    updated = feeds.add_feed("https://me:new@NEWS.example/rss", full_text=False)
    assert (updated.full_text, updated.interval, updated.lang, updated.paused) == (
        False,
        60,
        "de",
        True,
    )
    assert feeds.list_feeds() == [updated]


def test_a_feed_is_found_by_its_redacted_url(feeds):
    added = feeds.add_feed("https://me:pw@news.example/rss?key=abc")
    assert feeds.find_feed(added.address) == added


def test_errors_name_the_value_and_the_remedy(feeds, monkeypatch):
    with pytest.raises(FramelexError, match=r"no feed 7\. .*feeds list"):
        feeds.pause_feed(7)
    for interval in (0, float("nan"), 1e12):
        with pytest.raises(FramelexError, match="interval"):
            feeds.add_feed(URL, interval=interval)
    monkeypatch.setattr(registry, "MAX_FEEDS", 1)
    feeds.add_feed(URL)
    with pytest.raises(FramelexError, match="limit"):
        feeds.add_feed(f"{URL}2")


@pytest.mark.parametrize(
    "address",
    [
        "",
        "news",
        "file:///etc/hosts",
        "http://",
        "http://a b/rss",
        "http://[::1/rss",
        "ftp://me:hunter2@news.example/rss",
        "https://me:hunter2/x@news.example/rss",
        "https://me:hunter2#x@news.example/rss",
        "https://news.example:port/rss?token=hunter2",
    ],
)
def test_invalid_urls_are_rejected_without_revealing_credentials(address):
    with pytest.raises(FramelexError, match="not a feed URL") as error_info:
        validate_url(address)
    assert "hunter2" not in str(error_info.value)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://t0ken@news.example/rss", "https://***@news.example/rss"),
        ("https://me:p@ss@news.example/@desk.rss", "https://***@news.example/@desk.rss"),
        ("https://news.example/?feed=rss2&Auth=x", "https://news.example/?feed=rss2&Auth=***"),
        ("https://news.example/f/9f86d081884c7d659a2feaa0.xml", "https://news.example/f/***.xml"),
        ("https://news.example/nachrichten-aus-aller-welt-100.rss", None),
    ],
)
def test_listings_hide_credentials(address, expected):
    assert redact_url(address) == (expected or address)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_opml_as_feed_readers_export_it(encoding):
    opml = """
    <?xml version="1.0"?><opml><head><title/></head><body>
      <outline text="Städte & Länder"><outline text="Süden">
        <outline xmlUrl="https://a.example/rss?x=1&amp;y=2" language="de-AT"/>
      </outline></outline>
      <outline text="A bookmark" htmlUrl="https://c.example/"/>
      <outline xmlURL=' https://b.example/rss?x=1&region=2&copy=3 '/>
      <outline xmlUrl="https://a.example/rss?x=1&amp;y=2" language="de"/>
    </body></opml>"""
    assert parse_opml(opml.encode(encoding)) == [
        OpmlFeed("https://a.example/rss?x=1&y=2", "de"),
        OpmlFeed("https://b.example/rss?x=1&region=2&copy=3", ""),
    ]


@pytest.mark.parametrize(
    "outline",
    [
        '<outline xmlUrl="{}">',
        '<OUTLINE TYPE="rss" URL="{}"/><outline type="link" url="https://b.example/"/>',
        '<outline text="a "b>c" d" xmlUrl="{}"/><!-- <outline xmlUrl="https://b.example/"/> -->',
    ],
)
def test_malformed_opml_loses_no_feed(outline):
    addresses = [f"https://a.example/{index}?a=1&b=2" for index in range(400)]
    body = "".join(outline.format(address.replace("&", "&amp;amp;")) for address in addresses)
    opml_feeds = parse_opml(f"<opml><head><TITLE>Feeds</head><body>{body}".encode())
    assert [feed.address for feed in opml_feeds] == addresses


@pytest.mark.parametrize(
    ("language", "expected"), [("German", "de"), ("ger", "de"), ("fr_CH", "fr"), ("unknown", "")]
)
def test_opml_language_names(language, expected):
    opml = f'<outline xmlUrl="{URL}" language="{language}" htmlUrl="/?language=it"/>'
    assert parse_opml(opml.encode()) == [OpmlFeed(URL, expected)]


@pytest.mark.parametrize("data", [b"", b"<opml/>", b"\x00\xff"])
def test_a_file_without_feeds_is_rejected(data):
    with pytest.raises(FramelexError, match="no feeds"):
        parse_opml(data)


def test_the_starter_list_is_well_formed():
    opml_feeds = parse_opml(STARTER_OPML_PATH.read_bytes())
    assert {feed.lang for feed in opml_feeds} == {"en", "de"}
    assert all(validate_url(feed.address) == feed.address for feed in opml_feeds)
