import itertools
import random

import numpy as np
import pytest

from counters.methods import brent
from tests.methods.streams import MethodRunner, extract_frames


@pytest.mark.parametrize(
    ("rest", "frame"),
    [
        ("them .", "np"),
        ("it when", "np"),
        ("Peter ,", "np"),
        ("that the", "that"),
        ("that Peter", "that"),
        ("she", "that"),
        ("it was", "that"),
        ("to have", "inf"),
        ("him that we", "np that"),
        ("Peter Pan she", "np that"),
        ("us to do", "np inf"),
        ("him it .", "np np"),
        ("the boy .", None),
        ("her .", None),
        ("that .", None),
        ("to the", None),
        ("to Peter .", None),
        ("Peter Pan .", None),
    ],
)
def test_cue_table(rest, frame):
    assert dict(extract_frames("brent", f"We tell {rest}")).get("tell") == frame


@pytest.mark.parametrize(
    ("previous", "is_counted"), [("the", False), ("any", False), ("of", False), ("to", True)]
)
def test_a_determiner_or_a_preposition_excludes_a_use(previous, is_counted):
    assert bool(extract_frames("brent", f"{previous} claim that we")) == is_counted


def test_a_word_becomes_a_verb_with_its_ing_form_and_keeps_its_earlier_cues():
    runner = MethodRunner("brent").feed_sentences(["We hope that it"] * 4)
    assert not runner.classify_frames(candidates=True)
    result = runner.feed_sentences(["We are hoping ."]).classify_frames()["hope", "that"]
    assert (result.cue_count, result.total) == (4, 5)


def test_to_is_a_cue_once_the_next_word_is_a_verb():
    runner = MethodRunner("brent").feed_sentences(
        ["We try to swim", "We try to swim", "trying to school"]
    )
    assert not runner.classify_frames(candidates=True)
    assert runner.feed_sentences(["We are swimming"]).classify_frames()["try", "inf"].cue_count == 2


def test_past_and_third_person_forms_are_not_used():
    assert extract_frames("brent", "He claimed that we claims that we") == []


def test_histogram_is_the_mean_over_all_orders(monkeypatch):
    monkeypatch.setattr(brent, "SAMPLE_SIZE", 3)
    monkeypatch.setattr(brent, "_BINS", np.arange(4))
    sample_counts = [sum(order[:3]) for order in itertools.permutations([1, 1, 0, 0, 0, 0])]
    assert brent.compute_histogram([2], [6]) == pytest.approx(
        np.bincount(sample_counts, minlength=4) / 720
    )


@pytest.mark.parametrize("rate", [0.005, 0.02, 0.05])
def test_estimator_finds_the_rate_of_the_verbs_that_lack_the_frame(rate):
    generator = np.random.default_rng(1)
    cues = [*generator.binomial(100, rate, 4000), *generator.binomial(100, 0.4, 1000)]
    estimate = brent.estimate_miscue_rate(brent.compute_histogram(cues, [100] * len(cues)))
    assert estimate == pytest.approx(rate, rel=0.1)


def test_rates_are_the_published_ones_until_the_stream_has_enough_verbs():
    verbs = [f"{a}{b}lk" for a in "bdfghjlmpt" for b in "aeiou"]
    generator = random.Random(1)

    def generate_uses(verb):
        rests = generator.choices(["them .", "."], [4, 96], k=100)
        return [f"We are {verb}ing", *(f"We {verb} {rest}" for rest in rests)]

    runner = MethodRunner("brent").feed_sentences(generate_uses(verbs[0]))
    assert runner.rates["miscues"] == brent.BROWN_RATES
    runner.feed_sentences([sentence for verb in verbs[1:] for sentence in generate_uses(verb)])
    assert runner.rates["miscues"]["np"] == pytest.approx(0.04, rel=0.2)
    assert runner.rates["miscues"]["that"] == brent.MIN_MISCUE_RATE
