import pytest

from stream.sources.pages import extract_article, strip_markup
from tests.sources.helpers import GERMAN, create_article_page, create_page


@pytest.mark.parametrize(
    ("encoding", "head"),
    [("utf-8", ""), ("cp1252", ""), ("latin-1", '<meta charset="iso-8859-1">'), ("utf-16", "")],
)
def test_the_article_is_extracted_without_the_menu(encoding, head):
    head += '<meta property="article:published_time" content="2024-10-15T00:00:00Z">'
    document = extract_article(create_article_page(head).encode(encoding), "https://example.org/1")
    assert document.text.startswith("Stadt wartet auf Geld\n\nAm 1. Mai")
    assert document.text.count(GERMAN) == 5
    assert "Sport" not in document.text
    assert (document.source, document.published) == ("example.org", 1728950400.0)


@pytest.mark.parametrize(
    "body",
    [
        "<p>We use cookies to improve your visit. By going on you agree to this.</p>",
        "<div><h2>Datenschutz</h2><p>Wir und unsere Partner verwenden Cookies, um Inhalte zu "
        "zeigen.</p><p>Sie können jederzeit widerrufen.</p><button>Zustimmen</button></div>",
        "<p>Please enable JavaScript to view this page.</p>",
        "",
    ],
)
def test_a_consent_notice_is_not_an_article(body):
    assert extract_article(create_page(body).encode()) is None


def test_news_about_cookies_is_an_article():
    text = "A court has ruled that sites must ask before they store cookies on a phone."
    assert text in extract_article(create_page(f"<article><p>{text}</p></article>").encode()).text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h2>Plan</h2>It\n rained<br>all day.", "Plan\n\nIt rained\nall day."),
        ("<script>go()</script><figure><figcaption>A dog</figcaption></figure>Hi.", "Hi."),
        ("Tom &amp; Ann", "Tom & Ann"),
        ("1 < 2 <!-- note -->and <b>so\x0c&#1; on", "1 < 2 and so on"),
        ("<p>a&#11;b</p></div></body>c", "a b\n\nc"),
        ("<p></p>", ""),
    ],
)
def test_strip_markup_returns_the_visible_text(markup, text):
    assert strip_markup(markup) == text
