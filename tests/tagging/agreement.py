"""Measure a tagger's agreement with spaCy."""

from collections import Counter

from stream.tagging.stock import convert_docs
from tests.tagging.text import extract_annotations


def measure_agreement(tagger, nlp, texts):
    """Return, for each annotation, the fraction of spaCy's tokens on which `tagger` agrees."""
    actual = extract_annotations(tagger.tag_sentences(texts))
    expected = extract_annotations(convert_docs(nlp.pipe(texts, batch_size=64)))
    match_counts = Counter()
    for actual_sentence, expected_sentence in zip(actual, expected, strict=True):
        for actual_token, expected_token in zip(actual_sentence, expected_sentence, strict=False):
            if actual_token["position"] == expected_token["position"]:
                match_counts.update(dict(actual_token.items() & expected_token.items()).keys())
    return {name: match_counts[name] / sum(map(len, expected)) for name in expected[0][0]}
