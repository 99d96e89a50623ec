from collections import Counter

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counters.counting.cue_counter import CueCounter
from counters.methods import default
from counters.methods.classifier import ClassifierOptions
from counters.methods.default.rates import compute_miscue_rate
from counters.methods.default.usage import parse_counts
from counters.methods.significance import compute_binomial_p_value
from counters.model.cue import Cue, Lemma, SentenceCues
from counters.model.profile import NEUTRAL_PROFILE
from framelex.frames import format_frame
from stream.lang.registry import load_profiles

SIGNIFICANCE_LEVEL = 0.02
NEWS = {"verb": 400_000, "verb np": 180_000, "verb intrans": 110_000, "verb pp:in": 40_000}


def create_counts(count, *slots):
    """Return the counters of `count` identical uses; a slot may have marks, as in `pp:on|time`."""
    names = [format_frame(slot.partition("|")[0] for slot in slots)]
    return Counter(dict.fromkeys(names + [slot for slot in slots if "|" in slot], count))


def classify_lemma(
    counts, lang="en", pos="verb", corpus=None, candidates=True, level=SIGNIFICANCE_LEVEL
):
    """Classify a lemma. Without `corpus`, it is the only one in the store."""
    if corpus is None:
        counter = CueCounter()
        counter.lemmas[pos, "blorf"] = counts
        corpus = counter.compute_corpus_counts(default)
    rates = default.estimate_rates(lang, corpus, {})
    lemma = Lemma(lang, pos, "blorf")
    options = ClassifierOptions(load_profiles().get(lang, NEUTRAL_PROFILE), level, candidates)
    return default.classify_frames(lemma, counts, rates, options)


def get_established(counts, *arguments, **options):
    return {
        r.frame: r.cue_count
        for r in classify_lemma(counts, *arguments, **options).frame_results
        if not r.reason
    }


def get_reasons(counts, *arguments, **options):
    return {
        r.frame: r.reason
        for r in classify_lemma(counts, *arguments, **options).frame_results
        if r.reason
    }


@pytest.mark.parametrize("corpus", [None, NEWS])
@pytest.mark.parametrize("kind", ["", " name", " bare-noun", " pronoun"])
@pytest.mark.parametrize("word", ["on", "in", "at", "with", "to", "about", "under"])
def test_an_english_verb_seen_thirty_times_gets_its_preposition(word, kind, corpus):
    counts = create_counts(30, f"pp:{word}|adjacent{kind}")
    assert get_established(counts, corpus=corpus) == {f"pp:{word}": 30}


@pytest.mark.parametrize("kind", ["", " name", " bare", " fused"])
@pytest.mark.parametrize("slot", ["pp:auf:acc", "pp:an:dat", "pp:in:dat", "pp:mit:dat"])
def test_a_german_verb_seen_thirty_times_gets_its_preposition(slot, kind):
    assert get_established(create_counts(30, f"{slot}|last sole{kind}"), "de") == {slot: 30}


@pytest.mark.parametrize("pos", ["verb", "noun", "adj"])
@pytest.mark.parametrize("lang", ["en", "de", "nl"])
def test_any_word_in_any_language_can_get_a_preposition(lang, pos):
    assert get_established(create_counts(30, "pp:op"), lang, pos) == {"pp:op": 30}


@pytest.mark.parametrize("count", [30, 3000, 3_000_000])
@pytest.mark.parametrize(
    ("lang", "use"),
    [("en", "pp:on|adjacent time"), ("de", "pp:an:dat|time"), ("nl", "pp:op|time")],
)
def test_a_verb_with_only_temporal_prepositions_is_intransitive(lang, use, count):
    slot, counts = use.partition("|")[0], create_counts(count, use)
    result = classify_lemma(counts, lang)
    assert get_established(counts, lang) == {"intrans": count}
    assert (result.canonical_frames, result.governed) == ({slot: "intrans"}, {slot: False})
    assert "adjunct: it mostly gives a time" in get_reasons(counts, lang)[slot]


def test_temporal_uses_do_not_reject_a_governed_preposition():
    counts = create_counts(40, "pp:on|adjacent") + create_counts(60, "pp:on|adjacent time")
    assert classify_lemma(counts).governed == {"pp:on": True}


def test_an_adjuncts_count_goes_to_the_frame_without_it():
    counts = create_counts(50, "np", "pp:of|after-object") + create_counts(
        20, "np", "pp:of|after-object", "pp:on|time"
    )
    assert get_established(counts) == {"np pp:of": 70}
    assert get_reasons(counts)["np pp:of pp:on"].endswith("counted under np pp:of")


def test_a_preposition_spread_over_several_frames_is_established():
    counts = create_counts(20, "np") + create_counts(2, "pp:to|adjacent pronoun")
    for core in ("np", "that", "inf"):
        counts += create_counts(1, core, "pp:to|adjacent")
    assert "pp:to" in get_established(counts)


def test_rarely_cooccurring_prepositions_form_no_joint_frame():
    counts = create_counts(100, "pp:to|adjacent") + create_counts(60, "pp:with|adjacent")
    counts += create_counts(5, "pp:to|adjacent", "pp:with|distant")
    assert get_established(counts) == {"pp:to": 105, "pp:with": 60}


def test_a_cue_without_a_case_takes_the_governed_one():
    counts = (
        create_counts(12, "pp:an:acc|last")
        + create_counts(30, "pp:an:dat|time")
        + create_counts(9, "pp:an|correlative")
    )
    assert get_established(counts, "de")["pp:an:acc"] == 21
    assert classify_lemma(counts, "de").governed == {
        "pp:an": True,
        "pp:an:acc": True,
        "pp:an:dat": False,
    }


def test_a_marked_case_overrides_a_guessed_case():
    counts = create_counts(10, "pp:auf:dat|last") + create_counts(
        25, "pp:auf:acc|last correlative guessed"
    )
    assert get_established(counts, "de") == {"pp:auf:dat": 35}


def test_an_unmarked_case_is_the_default_case():
    assert get_established(create_counts(20, "pp:an|last correlative"), "de") == {"pp:an:dat": 20}


@pytest.mark.parametrize("pos", ["noun", "adj"])
def test_nouns_and_adjectives_are_never_intransitive(pos):
    counts = (
        create_counts(500)
        + create_counts(200, "pp:for|adjacent")
        + create_counts(3, "pp:during|time")
    )
    results = classify_lemma(counts, "en", pos).frame_results
    assert [(r.frame, r.total) for r in results] == [("pp:for", 703), ("pp:during", 703)]


@pytest.mark.parametrize("scale", [1, 100, 100_000])
def test_no_amount_of_text_establishes_a_tiny_share(scale):
    counts = (
        create_counts(994 * scale, "np")
        + create_counts(3 * scale, "that")
        + create_counts(3 * scale, "pp:to|adjacent")
    )
    assert list(get_established(counts, corpus=NEWS)) == ["np"]


def test_a_mark_is_counted_in_every_combination():
    counts = {"pp:on|adjacent time": 2, "pp:on|adjacent": 5, "pp:on|fronted time": 1}
    usage = parse_counts(Lemma("en", "verb", "blorf"), counts, NEUTRAL_PROFILE, growth=1)
    assert usage.count_marked("pp:on", "time") == 3


def test_two_uses_are_only_a_candidate():
    assert "too seldom" in get_reasons(create_counts(2, "np"))["np"]


def test_a_lower_significance_level_requires_more_cues():
    assert get_established(create_counts(3, "np"), corpus=NEWS)
    assert not get_established(create_counts(3, "np"), corpus=NEWS, level=1e-9)


def test_a_common_frame_has_a_higher_miscue_rate():
    rates = default.estimate_rates("en", NEWS, {})
    miscue_rates = [
        compute_miscue_rate("verb", frame, rates) for frame in ("np", "intrans", "np that")
    ]
    assert miscue_rates[0] > miscue_rates[1] > miscue_rates[2]


def test_rates_are_unchanged_when_the_corpus_is_scaled():
    rates = default.estimate_rates("en", NEWS, {})
    assert (
        default.estimate_rates("en", {name: 3 * count for name, count in NEWS.items()}, {}) == rates
    )
    assert msgpack.unpackb(msgpack.packb(rates)) == rates


def test_a_lemma_without_counters_has_no_entries():
    assert classify_lemma({}).frame_results == []


marks = st.sampled_from(["", "last", "time", "last guessed", "last op correlative", "name"])
prepositions = st.dictionaries(
    st.sampled_from(["pp:an", "pp:an:acc", "pp:an:dat", "pp:mit:dat", "pp:zu:dat"]),
    marks,
    max_size=3,
)
cores = st.sampled_from([(), ("np:acc",), ("refl",), ("np:dat", "that")])
lemmas = st.lists(st.tuples(st.integers(1, 60), cores, prepositions), min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(lemmas, st.sampled_from(["verb", "noun"]), st.randoms())
def test_the_result_is_a_consistent_function_of_the_counts(use_groups, pos, random):
    counter = CueCounter()
    for count, core, phrases in use_groups:
        evidence = tuple(f"{slot}|{marks}" for slot, marks in phrases.items())
        cue = Cue("blorf", pos, format_frame([*core, *phrases]), evidence=evidence)
        counter.add_cues(SentenceCues([cue] * count))
    counts, total = counter.lemmas[pos, "blorf"], sum(kind[0] for kind in use_groups)
    with_candidates = classify_lemma(counts, "de", pos, NEWS)
    without_candidates = classify_lemma(counts, "de", pos, NEWS, candidates=False)
    assert (
        classify_lemma(dict(random.sample(list(counts.items()), len(counts))), "de", pos, NEWS)
        == with_candidates
    )
    assert without_candidates.frame_results == [
        result for result in with_candidates.frame_results if not result.reason
    ]
    assert len({result.frame for result in with_candidates.frame_results}) == len(
        with_candidates.frame_results
    )
    assert all(result.total == total for result in with_candidates.frame_results)
    rates = default.estimate_rates("de", NEWS, {})
    for frame, cue_count, _, p_value, _ in without_candidates.frame_results:
        assert cue_count == sum(
            n
            for observed, n in counts.items()
            if without_candidates.canonical_frames.get(observed, observed) == frame
        )
        rate = compute_miscue_rate(pos, frame, rates)
        assert (
            p_value
            == compute_binomial_p_value(cue_count, total, miscue_rate=rate)
            <= SIGNIFICANCE_LEVEL
        )


def test_an_adjunct_in_one_case_does_not_hide_an_argument_in_the_other():
    counts = create_counts(150, "np:acc") + create_counts(70, "np:acc", "pp:in:dat|middle")
    counts += create_counts(20, "np:acc", "pp:in:acc|last")
    assert get_established(counts, "de") == {"np:acc": 220, "np:acc pp:in:acc": 20}


def test_a_small_share_of_objects_needs_some_that_are_sure():
    base_counts = create_counts(950, "pp:on|adjacent")
    assert "np" not in get_established(base_counts + create_counts(50, "np"), corpus=NEWS)
    assert "np" in get_established(
        base_counts + create_counts(20, "np") + create_counts(30, "np|sure"), corpus=NEWS
    )


def test_a_hundredfold_corpus_lowers_no_threshold():
    counts = (
        create_counts(190, "np")
        + create_counts(2, "that")
        + create_counts(8, "np", "pp:at|after-object")
    )
    corpus = NEWS | {"noun": 800_000, "adj": 200_000}
    scaled_counts, scaled_corpus = (
        {name: 100 * n for name, n in c.items()} for c in (counts, corpus)
    )
    assert list(get_established(counts, corpus=corpus)) == ["np"]
    assert list(get_established(scaled_counts, corpus=scaled_corpus)) == ["np"]
    assert get_established(create_counts(30, "pp:on|adjacent"), corpus=scaled_corpus) == {
        "pp:on": 30
    }
