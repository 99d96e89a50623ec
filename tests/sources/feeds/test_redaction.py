"""The secrets in a feed's URL are redacted, and its ordinary words are not."""

import logging
from urllib.parse import quote

import pytest

from framelex.errors import FramelexError
from tests.harness import wait_until
from tests.sources.feeds.site import build_item, build_rss

TOKEN = "9f86d081884c7d659a2feaa0"


def poll_document(feeds, site, start_poller, address, *, title, link, text):
    body = build_rss(build_item(text, link=site.get_url(link))).replace("Harbour Post", title)
    site.add_route(address.partition("?")[0], body)
    feeds.add_feed(site.get_url(address))
    poller = start_poller()
    wait_until(lambda: feeds.find_feed(1).items)
    [document] = poller.documents
    return document


@pytest.mark.parametrize(
    ("address", "word"),
    [
        ("/rss?keyword=climate", "climate"),
        ("/rss?keywords=covid19", "covid19"),
        ("/rss?key=climate", "climate"),
        ("/rss?author=johnson", "johnson"),
        ("/rss?topic_key=climate", "climate"),
        ("/rss?session=plenary", "plenary"),
        ("/rss?user=johnson", "johnson"),
        ("/rss?country_code=germany", "germany"),
        ("/rss?postcode=SW1A1AA", "SW1A1AA"),
        ("/rss?section=wirtschaftspolitik", "wirtschaftspolitik"),
        ("/rss?q=climate-change-policy", "climate-change-policy"),
        ("/bundestagswahlen2025/rss", "bundestagswahlen2025"),
    ],
)
def test_words_in_the_address_stay_in_links_sources_and_text(
    feeds, site, start_poller, address, word
):
    title, link, text = f"Global {word} news", f"/{word}/story-0", f"We rely on {word} data."
    document = poll_document(feeds, site, start_poller, address, title=title, link=link, text=text)
    assert (document.source, document.url, document.text) == (title, site.get_url(link), text)
    assert feeds.find_feed(1).title == title


@pytest.mark.parametrize("query", ["keyword=climate", "author=johnson", "q=climate+change+policy"])
def test_a_link_keeps_the_public_parameters_of_its_feed(feeds, site, start_poller, query):
    link = f"/story?{query}"
    document = poll_document(
        feeds, site, start_poller, f"/rss?{query}", title="", link=link, text="Hi."
    )
    assert document.url == site.get_url(link)


def test_a_password_that_is_a_word_is_not_revealed_by_redaction(feeds, site, start_poller):
    site.add_route("/rss", build_rss(build_item("Text.", link="/Harbour/story")))
    feeds.add_feed(site.get_url("/rss").replace("//", "//reader:Harbour@"))
    poller = start_poller()
    [document] = wait_until(lambda: poller.documents)
    assert (document.source, document.url) == ("Harbour Post", site.get_url("/Harbour/story"))


@pytest.mark.parametrize(
    ("address", "secret"),
    [
        ("/rss?token=t0ps3cret", "t0ps3cret"),
        ("/rss?token=swordfish", "swordfish"),
        ("/rss?apiKey=swordfish", "swordfish"),
        ("/rss?token=abc%FFdef", "abc%FFdef"),
        ("/rss?key=hunter22", "hunter22"),
        ("/rss?key=qwzxkfjtplmnbvcd", "qwzxkfjtplmnbvcd"),
        ("/rss?k=aB3dE5gH7jK9mN1p", "aB3dE5gH7jK9mN1p"),
        ("/rss?auth=ab%2Fcd%2Bef%3D", "ab/cd+ef="),
        ("/rss?auth=ab/cd+ef=", "ab%2fcd%2Bef%253D"),
        ("/rss?url=https%3A%2F%2Fa.example%2Frss%3Ftoken%3Dt0ps3cret", "t0ps3cret"),
        (f"/{TOKEN}/rss", TOKEN),
    ],
)
def test_secrets_are_hidden_in_links_and_sources(feeds, site, start_poller, address, secret):
    title, link = f"Private feed ({secret})", f"/s/{secret}/story?t={secret}"
    document = poll_document(
        feeds, site, start_poller, address, title=title, link=link, text="Text."
    )
    assert (document.source, document.url) == (
        "Private feed (***)",
        site.get_url("/s/***/story?t=***"),
    )
    assert secret not in str(feeds.list_feeds())


def test_a_short_secret_is_hidden_where_its_parameter_is_repeated(feeds, site, start_poller):
    link = f"/abc/story?key=abc&monkey=abc&from={quote('/rss?key=abc')}"
    document = poll_document(
        feeds, site, start_poller, "/rss?key=abc", title="", link=link, text="Text."
    )
    assert document.url == site.get_url("/abc/story?key=***&monkey=abc&from=/rss%3Fkey%3D***")


def test_tokens_in_text_are_redacted_and_words_are_not(feeds, site, start_poller):
    address, text = f"/{TOKEN}/rss?token=swordfish", "Crews catch swordfish, says /{}?token={}."
    document = poll_document(
        feeds, site, start_poller, address, title="", link="/", text=text.format(TOKEN, "swordfish")
    )
    assert document.text == text.format("***", "***")


def test_errors_and_logs_contain_no_secret_or_control_character(feeds, site, start_poller, caplog):
    caplog.set_level(logging.DEBUG)
    link = '<link rel="alternate" type="application/rss+xml" href="/t0ps3cret/\x1b[2J\u202erss">'
    feeds.add_feed(site.add_route("/home", f"<html><head>{link}") + "?token=t0ps3cret")
    start_poller()
    error = wait_until(lambda: feeds.find_feed(1).last_error)
    assert error.endswith(site.get_url("/***/%1B[2J%E2%80%AErss"))
    wait_until(lambda: error in caplog.text)
    assert "t0ps3cret" not in caplog.text


def test_an_article_error_contains_no_secret(feeds, site, start_poller):
    poller = start_poller(allow_private=True)
    poller.sink_error = FramelexError("Refused t0ps3cret.")
    url = site.add_route("/rss", build_rss(build_item("Teaser.", link="/story")))
    feeds.add_feed(f"{url}?token=t0ps3cret", full_text=True)
    assert wait_until(lambda: feeds.find_feed(1).article_error) == "Refused ***."
