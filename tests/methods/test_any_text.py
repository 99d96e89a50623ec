"""Properties that hold for arbitrary tag sequences."""

import random

import pytest

from tests.methods.streams import MethodRunner

ENGLISH = """we/PRP them/PRP it/PRP the/DT plan/NN Ann/NNP 's/POS proud/JJ not/RB -/HYPH hope/VBP
hoping/VBG/hope try/VB trying/VBG/try told/VBN/tell is/VBZ/be been/VBN/be has/VBZ/have will/MD to/TO
of/IN by/IN than/IN that/IN whether/IN if/IN off/RP who/WP and/CC Monday/NNP ,/, ./. "/`` "/''
a|b/VB a|b/NN a|b/RP a|b/IN"""
GERMAN = """er/PPER sich/PRF der/ART Mann/NN Hinweis/NN stolz/ADJD denkt/VVFIN/denken ist/VAFIN
wird/VAFIN erinnert/VVPP/erinnern hin/PTKVZ im/APPRART und/KON ,/$, a,b;c|d/VVFIN A,b;c|d/NN"""
CORRELATIVES = ["daran/PROAV ,/$, dass/KOUS", "dafür/PROAV ,/$, ob/KOUS"]


def generate_random_sentences(method):
    words = [*GERMAN.split(), *CORRELATIVES] if method == "de-lima" else ENGLISH.split()
    generator = random.Random(1)
    return [" ".join(generator.choices(words, k=generator.randrange(25))) for _ in range(1500)]


@pytest.mark.parametrize("method", ["brent", "manning", "carroll-rooth", "de-lima"])
def test_any_tag_sequence_gives_valid_results(method):
    results = (
        MethodRunner(method)
        .feed_sentences(generate_random_sentences(method))
        .classify_frames(candidates=True)
    )
    assert results
    for (lemma, frame), result in results.items():
        assert 0 < result.cue_count <= result.total
        assert 0 <= result.p_value <= 1
        assert not set(lemma + frame) & set("|,;*")


@pytest.mark.parametrize("method", ["brent", "manning", "de-lima"])
def test_results_do_not_depend_on_order_or_batching(method):
    sentences = generate_random_sentences(method)
    single_batch = MethodRunner(method).feed_sentences(sentences)
    random.Random(2).shuffle(sentences)
    runner = MethodRunner(method)
    for start in range(0, len(sentences), 100):
        runner.feed_sentences(sentences[start : start + 100])
    assert runner.classify_frames(candidates=True) == single_batch.classify_frames(candidates=True)
