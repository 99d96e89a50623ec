import random
from itertools import count

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stream.lang.tokens import Depth
from stream.tagging.fast import words
from stream.tagging.fast.tokenizer import Tokenizer
from stream.tagging.tagger import load_tagger
from tests.tagging.text import SAMPLE_SENTENCES, extract_annotations


def generate_random_sentences(lang, sentence_count):
    """Return random word sequences, on which the model's best scores are often nearly tied."""
    rng, chunks = random.Random(2), " ".join(SAMPLE_SENTENCES[lang]).split()
    return [" ".join(rng.sample(chunks, rng.randint(1, 40))) for _ in range(sentence_count)]


def test_annotations_are_independent_of_the_batch(lang, tagger):
    texts = generate_random_sentences(lang, 600)
    expected = [extract_annotations(tagger.tag_sentences([text]))[0] for text in texts]
    assert extract_annotations(tagger.tag_sentences(texts)) == expected
    assert extract_annotations(tagger.tag_sentences(texts[::-1])) == expected[::-1]


@pytest.mark.parametrize("limit", ["MAX_CHUNKS", "MAX_STRINGS", "MAX_BYTES", "MAX_VECTORS"])
def test_annotations_are_independent_of_cache_limits(lang, tagger, limit, monkeypatch):
    texts = generate_random_sentences(lang, 60)
    expected = extract_annotations(tagger.tag_sentences(texts))
    monkeypatch.setattr(words, limit, 20)
    limited_tagger = load_tagger(lang)
    assert [
        extract_annotations(limited_tagger.tag_sentences([text]))[0] for text in texts
    ] == expected


def test_interrupted_batch_does_not_corrupt_the_tables(lang, tagger, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Tokenizer, "split_chunk", None)
        interrupted = load_tagger(lang)
        with pytest.raises(TypeError):
            interrupted.tag_sentences(SAMPLE_SENTENCES[lang])
    assert interrupted.tag_sentences(SAMPLE_SENTENCES[lang]) == tagger.tag_sentences(
        SAMPLE_SENTENCES[lang]
    )


def test_memory_is_bounded_with_unlimited_vocabulary():
    tagger, numbers, process = load_tagger("en"), count(), psutil.Process()

    def measure_peak_memory(batch_count):
        peak = 0
        for _ in range(batch_count):
            ids = [next(numbers) for _ in range(500)]
            tagger.tag_sentences([f"Trader Zq{i} relies on supplier Xv{i}." for i in ids])
            peak = max(peak, process.memory_info().rss)
        return peak

    baseline = measure_peak_memory(150)
    assert measure_peak_memory(250) - baseline < 15e6


def test_lower_depth_leaves_deeper_fields_empty(lang, tagger):
    words_only, tags, parse = (
        tagger.tag_sentences(SAMPLE_SENTENCES[lang], depth).build_sentences()[0] for depth in Depth
    )
    assert [token.span for token in words_only] == [token.span for token in parse]
    assert {t.lemma + t.pos + t.tag + t.morph + t.dep for t in words_only} == {""}
    assert [(t.tag, t.lemma) for t in tags] == [(t.tag, t.lemma) for t in parse]
    assert all(token.head is token and not token.dep for token in words_only + tags)


@pytest.mark.parametrize("depth", Depth)
def test_empty_input_yields_no_tokens(tagger, depth):
    assert tagger.tag_sentences([], depth).build_sentences() == []
    assert [
        len(tokens) for tokens in tagger.tag_sentences(["", "Ja", " "], depth).build_sentences()
    ] == [0, 1, 0]


def assert_valid_trees(texts, tagged):
    """Assert that the tokens cover the text, and that each descends from a root in its sentence."""
    assert len(set(tagged.strings)) == len(tagged.strings)
    for text, tokens in zip(texts, tagged.build_sentences(), strict=True):
        assert "".join(token.text for token in tokens) == "".join(text.split())
        assert all(text[slice(*token.span)] == token.text and token.lemma for token in tokens)
        reached = [token for token in tokens if token.dep == "ROOT"]
        for token in reached:
            reached += token.children
        assert sorted(reached, key=lambda token: token.index) == tokens


@pytest.mark.parametrize(
    "text",
    [
        "Fans 😀 cheer 👩‍👩‍👧 🇩🇪!",
        "x" * 100_000,
        "𝔘" * 99,
        "!" * 1000,
        "a-" * 500,
        "Wir warten, " * 2000,
        "İstanbul ΟΔΟΣ \x00 \ud800 ǅ",
        " two  spaces\tand\na\xa0break ",
    ],
    ids=lambda text: ascii(text[:8]),
)
def test_unusual_text_is_tagged_without_affecting_the_batch(lang, tagger, text):
    texts = [text, SAMPLE_SENTENCES[lang][0]]
    tagged = load_tagger(lang).tag_sentences(texts)
    assert_valid_trees(texts, tagged)
    assert extract_annotations(tagged)[1] == extract_annotations(tagger.tag_sentences(texts[1:]))[0]


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.text()))
def test_arbitrary_text_yields_valid_trees(tagger, texts):
    assert_valid_trees(texts, tagger.tag_sentences(texts))


def test_random_word_order_yields_valid_trees(lang, tagger):
    texts = generate_random_sentences(lang, 2000)
    assert_valid_trees(texts, tagger.tag_sentences(texts))
