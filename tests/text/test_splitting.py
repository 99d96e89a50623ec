import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framelex.errors import FramelexError
from stream.text.document import Document
from stream.text.limits import MAX_SENTENCE_CHARACTERS
from stream.text.splitting import split_document, split_sentences


@pytest.mark.parametrize(
    "text",
    [
        "Wir war\u00adten auf den Zug für Köln.",
        "Wir warten auf den Zug fu\u0308r Ko\u0308ln.",
        "Wir warten\u00a0auf\u200b den Zug für Köln.",
        "\ufeffWir  warten\tauf den Zug\x00 für Köln.\r\n",
        "Wir warten auf den Zug \ud83dfür Köln.",
        "Wir warten auf den Zug f&uuml;r K&#246;ln.",
        "Wir warten auf den Zug f&amp;uuml;r K&#xF6;ln.",
        "Wir warten auf den Zug fÃ¼r KÃ¶ln.",
        "Wir war\u00ad\nten auf den Zug für Köln.",
        "\x1b[32mWir warten\x1b[0m auf den Zug für Köln.",
        "* Wir **warten** auf [den Zug](https://example.org/zug) für Köln.",
    ],
    ids=ascii,
)
def test_text_variants_normalize_to_one_sentence(text):
    assert split_document(Document(text)).sentences == ["Wir warten auf den Zug für Köln."]


def test_bare_entities_and_escaped_line_breaks_are_decoded():
    text = r"The firm #39;s chief paid  #36;10 for a\new lock.\nIt broke down."
    assert split_sentences(text, "en") == [
        "The firm's chief paid $10 for a new lock.",
        "It broke down.",
    ]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", '"We will appeal," the lawyer said.|Nobody believed him.'),
        ("en", '"Why did they wait?" Smith asked.|He got no answer.'),
        ("en", "Mr. Smith met Dr. J. R. Jones at 5 p.m. on Jan. 5.|They left early."),
        ("en", "The U.S. Senate relies on Gov. Brown.|He lives in the U.S.|It suits him."),
        ("en", "Acme Inc. Chairman Lee quit.|Shares fell 2.5 percent.|2024 was worse."),
        ("en", "Ann Lee (R-Ky.) Tuesday said no.|Voters agreed with her."),
        ("en", "Did it work?|Nobody knows!|Ask again."),
        ("en", "the town relies on us.|nobody else helps."),
        ("de", "Am 3. Oktober feiert der 1. FC Köln sein 75. Jubiläum.|Alle freuen sich."),
        ("de", "Das Team steht auf Platz 3.|Bayern führt die Tabelle an."),
        ("de", "Er zahlte ca. 3 Mio. Euro, z. B. für Autos usw.|Das war zu viel."),
        (
            "de",
            "Sie wohnt in der Hauptstr. 5 bei Prof. Weber.|Er starb 1999.|Kinder hat sie nicht.",
        ),
        ("de", "Viele erkranken an Covid-19.|Forscher warnen vor dem Winter."),
        ("de", '"Wer kommt mit?", fragte sie.|Er sagte: "Ich bleibe."|Dann ging sie.'),
        ("de", "Peter Maier – Chef der Firma – wartet auf Geld."),
        ("de", "Angela Merkel (CDU) Fehler vorzuwerfen, ist leicht."),
    ],
)
def test_sentence_boundaries_are_detected(lang, text):
    assert split_sentences(text.replace("|", " "), lang) == text.split("|")


def test_a_boundary_without_a_space_is_detected():
    assert split_sentences("It rained on Monday.The river rose.", "en") == [
        "It rained on Monday.",
        "The river rose.",
    ]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Council backs plan\nResidents rely on the bus."),
        ("en", "Police move in\nThe crowd left."),
        ("en", "Sales fall again\niPhone makers rely on China."),
        ("de", "Rat stimmt zu\nBürger warten auf den Bus."),
    ],
)
def test_a_headline_is_a_separate_sentence(lang, text):
    assert split_sentences(text, lang) == text.split("\n")


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "Many towns rely\non volunteers to keep their li-\nbraries open.",
            "Many towns rely on volunteers to keep their libraries open.",
        ),
        ("en", "It is a well-\nknown fact.", "It is a well-known fact."),
        ("en", "They rely on Mr.\nSmith.", "They rely on Mr. Smith."),
        ("de", "Es fehlen Bus-\nund Bahnlinien.", "Es fehlen Bus- und Bahnlinien."),
        ("de", "Die Corona-\nPandemie endet.", "Die Corona-Pandemie endet."),
        ("de", "Wir warten auf den\nZug.", "Wir warten auf den Zug."),
        ("de", "Er kommt am 3.\nMai zurück.", "Er kommt am 3. Mai zurück."),
    ],
)
def test_wrapped_lines_are_joined(lang, text, expected):
    assert split_sentences(text, lang) == [expected]


@pytest.mark.parametrize("width", range(50, 101, 5))
def test_hard_wrapping_changes_no_sentence(width):
    text = (
        "Viele Gemeinden im Süden des Landes warten seit Monaten auf frisches Geld für neue "
        "Schulen. Am 3. Mai will Ministerin Anna Weber über weitere Hilfen entscheiden. Sie "
        "rechnet mit Widerstand, weil mehrere Länder eigene Pläne verfolgen und Kosten fürchten."
    )
    assert split_sentences(textwrap.fill(text, width), "de") == split_sentences(text, "de")


@pytest.mark.parametrize(
    "headline",
    [
        "COUNCIL RELIES ON VOLUNTEERS",
        "Harbor Fund Invests In Wind Farms",
        "Harbor Fund Invests in the Wind",
    ],
)
def test_a_headline_in_capitals_is_a_counted_skip(headline):
    result = split_document(Document(headline))
    assert (result.sentences, result.skipped) == ([], {"headline in capitals": 1})


def test_a_subheading_in_wrapped_text_is_a_separate_sentence():
    paragraph = "Many small towns rely on volunteers to keep their libraries open all week. " * 4
    wrapped = textwrap.fill(paragraph, 60)
    assert "Money is short" in split_sentences(
        f"{wrapped}\nMoney is short\nTowns ask.\n{wrapped}", "en"
    )


def test_capitalized_names_are_not_title_case():
    assert split_sentences("Ann Lee met Tom Ford.", "en") == ["Ann Lee met Tom Ford."]


@pytest.mark.parametrize(
    "teaser",
    [
        "Its chair accused the […] Read more",
        "Its chair accused the firm…",
        "Its chair accused the fi… [+2040 chars]",
        "Its chair accused the",
        "Continue reading...",
        "Read more",
        "The post Fund is closing appeared first on Harbor News.",
    ],
)
def test_a_teaser_fragment_is_dropped(teaser):
    result = split_document(Document(f"The fund relies on gifts. {teaser}"))
    assert (result.sentences, result.skipped) == (["The fund relies on gifts."], {"fragment": 1})


@pytest.mark.parametrize("ending", [" […]", " […] Read more", "...", " (dpa)", " (AP/Reuters)"])
def test_a_suffix_is_removed_from_a_complete_sentence(ending):
    assert split_sentences(f"The fund relies on gifts.{ending}", "en") == [
        "The fund relies on gifts."
    ]


def test_an_imperative_is_not_boilerplate():
    assert split_sentences("Read more books to your child.", "en") == [
        "Read more books to your child."
    ]


DATELINES = [
    *("", "BAGHDAD (Reuters) - ", "WASHINGTON (AP) — ", "(CNN) ", "(CNN)", "London (CNN) "),
    *("NEW YORK -- ", "LONDON: ", "ST. LOUIS, Mo. (AP) — ", "PARIS, Jan. 5 (Reuters) - "),
    *(
        "WASHINGTON, D.C. – ",
        "AP - ",
        "SPACE.com - TORONTO, Canada -- ",
        "Oslo—",
        "(Bloomberg) -- ",
    ),
    *("Rio de Janeiro (AFP) - ", "BERLIN/PARIS (Reuters) - ", "OSLO. ", "Leeds, England - "),
    "SAN JOSE, Calif. (UPI) -- ",
]
QUOTES = ['""', "“”", "‘’", "''", "«»", ("``", "''"), ("&quot;", "&quot;")]


@pytest.mark.parametrize(("number", "dateline"), list(enumerate(DATELINES)))
def test_wire_copies_give_the_same_sentences(number, dateline):
    opening, closing = QUOTES[number % len(QUOTES)]
    dash = ["—", " -- ", " - ", " – "][number % 4]
    story = f"Towns rely on us{dash}for now. {opening}We won’t wait,{closing} the mayor said."
    assert split_document(Document(dateline + story)).sentences == [
        "Towns rely on us – for now.",
        '"We won\'t wait," the mayor said.',
    ]


@pytest.mark.parametrize(
    "dateline",
    [
        "Wien – ",
        "Berlin (dpa) - ",
        "Frankfurt am Main (dpa/lhe) – ",
        "Köln. ",
        "Bonn (epd). ",
        "Berlin, 5. Mai (Reuters) - ",
    ],
)
def test_german_datelines_are_removed(dateline):
    story = "Eltern warten auf Geld. „Wir hoffen“, sagte sie."
    assert split_sentences(dateline + story, "de") == [
        "Eltern warten auf Geld.",
        '"Wir hoffen", sagte sie.',
    ]


def test_paragraph_breaks_in_a_quotation_do_not_change_its_sentences():
    whole = '"We will appeal. We rely on the law. It is wrong," she said.'
    broken = '"We will appeal."\n\n"We rely on the law.\n\n"It is wrong," she said.'
    expected = ["We will appeal.", "We rely on the law.", '"It is wrong," she said.']
    assert split_sentences(whole, "en") == split_sentences(broken, "en") == expected


def test_over_a_million_characters_on_one_line_are_all_kept():
    expected = [f"Trader Zq{number} relies on supplier Xv{number}." for number in range(30_000)]
    text = " ".join(expected)
    assert len(text) > 1_200_000
    assert split_document(Document(text)).sentences == expected


def test_an_overlong_sentence_is_a_counted_skip():
    result = split_document(Document("It rained all day. It went on" + " and on" * 200 + "."))
    assert (result.sentences, result.skipped) == (["It rained all day."], {"overlong sentence": 1})


@pytest.mark.parametrize("text", ["", " \n\u200b", "12 -- 34"])
def test_a_document_without_words_is_empty(text):
    result = split_document(Document(text))
    assert (result.lang, result.skipped) == ("", {"empty": 1})


def test_an_unknown_language_error_lists_the_supported_codes():
    with pytest.raises(FramelexError, match="de, en"):
        split_sentences("Il pleut.", "fr")


TOKENS = [*"\"'.!?()[]-–:,\n\\&;#*…", " ", " ", "...", "Mr", "3", "Die", "und", "wait", "OSLO", "Ã"]


def assert_well_formed(text):
    for lang in ("en", "de"):
        for sentence in split_sentences(text, lang):
            assert sentence == " ".join(sentence.split())
            assert 0 < len(sentence) <= MAX_SENTENCE_CHARACTERS
            assert sentence.isprintable()


def test_any_mix_of_punctuation_gives_well_formed_sentences():
    generator = random.Random(1)
    for _ in range(5000):
        assert_well_formed("".join(generator.choices(TOKENS, k=generator.randint(1, 14))))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters()))
def test_any_text_gives_well_formed_sentences(text):
    split_document(Document(text))
    assert_well_formed(f"We rely {text} on it.")
