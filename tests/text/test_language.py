import csv

import pytest

from stream.lang.registry import LANGUAGES
from stream.text.document import Document
from stream.text.language import identify_language
from stream.text.splitting import split_document
from tests.sources.helpers import ENGLISH, GERMAN, SHARED_DIRECTORY, needs_shared

DUTCH = "De gemeente wacht al weken op een antwoord van de minister."


def test_german_and_english_are_supported():
    assert {"de", "en"} <= set(LANGUAGES)


@pytest.mark.parametrize("copies", [1, 10, 1000])
def test_a_confident_prediction_overrides_the_hint(copies):
    assert split_document(Document(f"{ENGLISH} " * copies, lang="de")).lang == "en"
    dutch = split_document(Document(f"{DUTCH} " * copies, lang="de"))
    assert (dutch.lang, dutch.sentences, dutch.skipped) == ("", [], {"other language": 1})


@pytest.mark.parametrize(
    "text", ["O governo espera pela resposta.", "Город ждёт ответа.", "政府正在等待答复。"]
)
def test_an_unsupported_language_returns_an_empty_code(text):
    assert identify_language(text, "en") == ""


@pytest.mark.parametrize("hint", ["de", "de-AT", "DEU", "German"])
def test_the_hint_decides_an_uncertain_prediction(hint):
    assert identify_language("Merkel warnt.", hint) == "de"


def test_tokens_with_digits_do_not_affect_identification():
    lines = (
        f"Trader Zq{number} relies on supplier Xv{number}." for number in range(0, 200_000, 997)
    )
    assert set(map(identify_language, lines)) == {"en"}


def test_a_quotation_in_another_language_is_a_counted_skip():
    result = split_document(Document(f"{GERMAN} " * 10 + f"{ENGLISH} " + f"{GERMAN} " * 10))
    assert (result.lang, set(result.sentences)) == ("de", {GERMAN})
    assert result.skipped == {"other language": 1}


def test_half_a_document_in_another_language_is_a_counted_skip():
    result = split_document(Document(f"{GERMAN} " * 10 + f"{DUTCH} " * 10))
    assert (set(result.sentences), result.skipped) == ({GERMAN}, {"other language": 10})


@needs_shared
def test_each_benchmark_sentence_is_a_document_of_its_language():
    with (SHARED_DIRECTORY / "bench/sentences.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            result = split_document(Document(row["sentence"]))
            assert (result.lang, len(result.sentences)) == (row["lang"], 1), row
