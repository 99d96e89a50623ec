import pytest

from stream.sources.markup import simplify_html
from stream.sources.pages import extract_article, strip_markup
from stream.text import limits
from stream.text.splitting import split_document
from tests.sources.helpers import ENGLISH, create_page, read_results, write_file

PARAGRAPHS = "".join(f"<p>On day {day} the mayor spoke. {ENGLISH}</p>" for day in range(12))


def extract_sentences(body):
    return split_document(extract_article(create_page(body).encode())).sentences


@pytest.mark.parametrize(
    "markup",
    [
        "<span hidden>, it says,</span>",
        '<span style="color: red; DISPLAY: none">, <b>it</b> says,</span>',
        '<span style="visibility:hidden">, it says,</span>',
        '<span class="icon u-visually-hidden"> (opens a window)</span>',
        '<span class="css-1-VisuallyHidden"> (opens a window)</span>',
        '<span class="screen-reader-text"> (opens a window)</span>',
        "<sup>5</sup>",
        "<sup>2, 3</sup>",
        "<sup>*</sup>",
        "<sup>[<i>citation needed</i>]</sup>",
        '<a href="#note">[5]</a>',
        '<a href="#note">5</a>',
        '<a href="#note"><sup>5</sup></a>',
    ],
)
def test_hidden_text_and_footnote_marks_are_removed(markup):
    paragraph = f"<p>The county objected{markup} to the first design.</p>"
    expected = "The county objected to the first design."
    assert strip_markup(paragraph) == expected
    assert expected in extract_sentences(f"<article>{PARAGRAPHS}{paragraph}</article>")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("It covers 5 km<sup>2</sup> or 10<sup>6</sup>.", "It covers 5 km2 or 106."),
        ('On the 5<sup>th</sup>, see part <a href="#p">3</a>.', "On the 5th, see part 3."),
        ('<i class="not-sr-only">It</i> <i class="hidden md:inline">rained</i>.', "It rained."),
        ('<p hidden="until-found">It rained.</p>', "It rained."),
        ('<div hidden id="S:1">It rained.</div>', "It rained."),
    ],
)
def test_visible_text_is_kept(markup, expected):
    assert strip_markup(markup) == expected


def test_an_article_that_a_script_unhides_is_read():
    sentences = extract_sentences(f"<div hidden>{PARAGRAPHS}<p hidden>We sent your note.</p></div>")
    assert sentences == extract_sentences(f"<div>{PARAGRAPHS}</div>")
    assert sentences.count(ENGLISH) == 12


@pytest.mark.parametrize("wrapper", ["article", "div"])
@pytest.mark.parametrize(
    "template",
    [
        "<ul><li>{}<li>{}</ul>",
        "<ul><li>{}<ul><li>{}</ul></ul>",
        "<ol><li>{}<li>{}</ol>",
        "<dl><dd>{}<dd>{}</dl>",
        "<table><tr><td>{}<td>{}</table>",
    ],
)
def test_list_items_and_table_cells_are_separate_sentences(wrapper, template):
    expected = ["Divers will inspect the quay.", "Masons will replace the blocks."]
    body = f"<{wrapper}>{PARAGRAPHS}{template.format(*expected)}</{wrapper}>"
    assert extract_sentences(body)[24:] == expected


@pytest.mark.parametrize("tag", ["font", "span", "div"])
def test_unclosed_tags_drop_no_text(tag):
    body = "".join(f"<{tag}>Town {index} relies on volunteers.<br>" for index in range(3000))
    assert strip_markup(body).count("volunteers") == 3000
    assert (
        extract_article(create_page(f"<article>{body}</article>").encode()).text.count("volunteers")
        == 3000
    )


@pytest.mark.parametrize(
    "markup", ["<b>now</b>", "<a href='/x'>now</a>", "<i></i>", "<script>run()</script>"]
)
def test_a_paragraph_with_very_many_tags_reaches_the_extractor_without_them(markup):
    html = create_page(f"<article><p>{f'{ENGLISH} {markup} ' * 5000}</p></article>")
    assert simplify_html(html).count("<") < 20
    assert extract_article(html.encode()).text.count(ENGLISH) == 5000


def test_a_long_list_keeps_its_structure():
    items = "\n        <li><a href='/x'>Sport</a></li>" * 5000
    assert simplify_html(f"<ul>{items}</ul>").count("<a ") == 5000


@pytest.mark.parametrize(
    ("markup", "count"),
    [
        ("<br>", limits.MAX_HTML_ELEMENTS),
        ("<p>", limits.MAX_HTML_BLOCKS),
        ("<div>", limits.MAX_HTML_DEPTH),
    ],
)
def test_a_page_beyond_a_limit_is_rejected(tmp_path, markup, count):
    documents, [problem] = read_results(
        write_file(tmp_path, "page.html", create_page(markup * count))
    )
    assert (documents, problem.reason) == ([], "too large")
    assert f"{count:,}" in problem.detail
