"""Compare the fast tagger with spaCy. Its quantization is not calibrated on any text."""

import random
from itertools import islice

import pytest
import spacy

from stream.lang.tokens import Depth
from stream.tagging.models import SIZES, get_model_directory
from stream.tagging.tagger import load_tagger
from tests.tagging.agreement import measure_agreement
from tests.tagging.text import NEWS_DIRECTORY, SAMPLE_SENTENCES, read_news

MIN_AGREEMENT = {"text": 1, "tag": 0.995, "pos": 0.995, "morph": 0.995, "lemma": 0.995, "arc": 0.99}


@pytest.fixture(
    scope="module", params=[(lang, size) for lang in SAMPLE_SENTENCES for size in SIZES], ids=str
)
def tagger_and_nlp(request):
    return load_tagger(*request.param), spacy.load(
        get_model_directory(*request.param), exclude=["ner"]
    )


def find_low_agreement(tagger, nlp, texts):
    agreement = measure_agreement(tagger, nlp, texts)
    return {
        name: agreement[name]
        for name, minimum in MIN_AGREEMENT.items()
        if agreement[name] < minimum
    }


def test_annotations_match_spacy_on_sample_sentences(tagger_and_nlp):
    tagger, nlp = tagger_and_nlp
    sentences = SAMPLE_SENTENCES[nlp.lang]
    joined = [
        f"{first[:-1]}; {second}" for first in sentences for second in sentences if first != second
    ]
    assert find_low_agreement(tagger, nlp, sentences + joined) == {}


@pytest.mark.skipif(not NEWS_DIRECTORY.exists(), reason="needs the benchmark's news")
def test_annotations_match_spacy_on_benchmark_news(tagger_and_nlp):
    tagger, nlp = tagger_and_nlp
    texts = list(islice(read_news(nlp.lang, step=40), 0, 3000, 3))
    assert len(texts) > 500
    assert find_low_agreement(tagger, nlp, texts) == {}


def test_tokenization_matches_spacy(tagger_and_nlp):
    tagger, nlp = tagger_and_nlp
    exceptions = [chunk for chunk in nlp.tokenizer.rules if not chunk.isspace()]
    parts = [
        *".,-/()\"'%$€+:!°²…😀",
        "...",
        "'s",
        "5",
        "km/h",
        "US$",
        "Haus",
        "ab",
        "NATO",
        "a.org",
    ]
    rng = random.Random(1)
    chunks = exceptions + [
        "".join(rng.choice(rng.choice([parts, parts, exceptions])) for _ in range(size))
        for size in (2, 3, 4, 5)
        for _ in range(1500)
    ]
    tagged = tagger.tag_sentences(chunks, Depth.WORDS).build_sentences()
    actual = [[token.text for token in tokens] for tokens in tagged]
    assert actual == [[token.text for token in nlp.make_doc(chunk)] for chunk in chunks]
