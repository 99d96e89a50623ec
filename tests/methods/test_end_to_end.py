"""Each method through the real command, tagger, agents and Redis."""

import pytest

from tests.harness import get_exact_fields, write_jsonl

ENGLISH_PEOPLE = ["farmers", "nurses", "teachers", "miners", "drivers", "students"]
ENGLISH = [
    "The {} want to leave the town before the winter.",
    "Many {} are leaving because they believe that the mine will close.",
    "Nobody is believing the {}, although they have been wanting a change.",
    "The {} rely on the river.",
    "The {} are proud of their town.",
]
GERMAN_PEOPLE = ["Bauern", "Lehrer", "Eltern", "Ärzte", "Forscher", "Kunden"]
GERMAN = [
    "Die {} warten darauf, dass der Zug kommt.",
    "Die {} rechnen damit, dass die Preise steigen.",
    "Die {} wohnen seit einem Jahr in der Stadt und arbeiten auf dem Land.",
    "Die {} lesen, schreiben, singen, tanzen und lachen gern mit ihren Kindern.",
]


def generate_news(method):
    patterns, groups = (GERMAN, GERMAN_PEOPLE) if method == "de-lima" else (ENGLISH, ENGLISH_PEOPLE)
    lang = "de" if method == "de-lima" else "en"
    return [{"text": text.format(group), "lang": lang} for text in patterns for group in groups]


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("brent", {("want", "inf"), ("believe", "that")}),
        ("manning", {("want", "inf"), ("believe", "that"), ("rely", "pp:on")}),
        ("carroll-rooth", {("want", "inf"), ("rely", "pp:on"), ("proud", "pp:of")}),
        ("de-lima", {("warten", "pp:auf"), ("rechnen", "pp:mit:dat")}),
    ],
)
def test_a_small_feed_fills_the_lexicon_of_its_method_alone(framelex, tmp_path, method, expected):
    framelex.run_command(
        "feed", write_jsonl(tmp_path / "news.jsonl", generate_news(method)), "--method", method
    )
    entries = framelex.export_entries("--method", method)
    assert expected <= {(entry["lemma"], entry["frame"]) for entry in entries}
    assert list(framelex.get_status()["methods"]) == [method]


@pytest.mark.parametrize("method", ["brent", "manning", "de-lima"])
def test_two_feeds_equal_one_feed_in_reverse_order(framelex, tmp_path, method):
    documents = generate_news(method)
    parts = {"once": [documents[::-1]], "twice": [documents[:6], documents[6:]]}
    lexicons = []
    for prefix, files in parts.items():
        options = ("--method", method, "--prefix", prefix)
        for part in files:
            framelex.run_command(
                "feed", write_jsonl(tmp_path / "news.jsonl", part), "--workers", 1, *options
            )
        lexicons.append(get_exact_fields(framelex.export_entries("--candidates", *options)))
    assert lexicons[0]
    assert lexicons[0] == lexicons[1]
