import itertools
import math
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

from counters.methods import carroll_rooth as classifier
from stream.methods.carroll_rooth import Parser
from stream.methods.carroll_rooth.chart import run_inside_outside
from stream.methods.carroll_rooth.grammar import create_choice_event, create_rule_event
from stream.methods.carroll_rooth.leaves import iter_segments
from stream.methods.carroll_rooth.rules import ROOT
from tests.methods.streams import MethodRunner, extract_frames, parse_tagged_text

PLAN = "the/DT plan/NN"


def enumerate_parses(grammar, terminals):
    """Enumerate every tree directly from the rules, as a list of (head, event) pairs."""

    @cache
    def enumerate_trees(category, start, stop):
        if stop - start == 1 and terminals[start][0] == category:
            return [(start, [])]
        results = []
        for rule in (rule for rule in grammar.rules if rule.parent == category):
            for cuts in itertools.combinations(range(start + 1, stop), len(rule.daughters) - 1):
                spans = itertools.pairwise((start, *cuts, stop))
                options = [
                    enumerate_trees(d, *span) for d, span in zip(rule.daughters, spans, strict=True)
                ]
                results += [
                    join_daughters(rule, daughters) for daughters in itertools.product(*options)
                ]
        return results

    def join_daughters(rule, daughters):
        head = daughters[rule.head][0]
        events = [(head, grammar.events[create_rule_event(rule)])]
        for index, (own_head, child_events) in enumerate(daughters):
            choice = create_choice_event(rule, index, terminals[own_head])
            # A daughter that only one terminal can head leaves nothing to choose.
            if index != rule.head and choice in grammar.events:
                events.append((head, grammar.events[choice]))
            events += child_events
        return head, events

    return [events for _, events in enumerate_trees(ROOT, 0, len(terminals))]


@pytest.mark.parametrize(
    "sentence",
    [
        f"We/PRP accuse/VBP them/PRP of/IN {PLAN} in/IN May/NNP",
        "He/PRP said/VBD on/IN Monday/NNP that/IN it/PRP was/VBD sold/VBN",
        f"Ask/VB them/PRP {PLAN} to/TO leave/VB and/CC money/NN",
        "It/PRP is/VBZ unclear/JJ why/WRB men/NNS who/WP lie/VBP win/VBP",
    ],
)
def test_expected_counts_equal_those_of_all_trees_enumerated(sentence):
    parser = Parser({})
    [(leaves, _)] = iter_segments(parse_tagged_text(sentence))
    shape = len(leaves), len(parser.grammar.events)
    table = np.random.default_rng(1).uniform(0.05, 1, shape).astype(np.float32)
    table[:, 0] = 1
    trees = enumerate_parses(parser.grammar, [leaf.terminal for leaf in leaves])
    weights = [math.prod(float(table[event]) for event in tree) for tree in trees]
    expected = np.zeros(shape)
    for tree, weight in zip(trees, weights, strict=True):
        for event in tree:
            expected[event] += weight / sum(weights)

    rows = np.arange(len(leaves), dtype=np.int32)
    total, counts, _ = run_inside_outside(
        parser.grammar.tables, table, parser.encode_leaves(leaves)[0], rows
    )

    assert len(trees) > 5
    assert total == pytest.approx(sum(weights), rel=1e-9)
    np.testing.assert_allclose(counts[:, 1:], expected[:, 1:], atol=1e-9)


def generate_news(size, seed):
    """Yield sentences in which only `urge` and `right` take an infinitive."""
    generator = random.Random(seed)
    for _ in range(size):
        verb, noun = generator.choice(["urge", "see"]), generator.choice(["right", "town", "firm"])
        phrase = f"the/DT {noun}/NN {'to/TO vote/VB' * (noun == 'right')}"
        yield f"{phrase} matters/VBZ ./."
        yield f"We/PRP {verb}/VBP {phrase} {'to/TO vote/VB' * (verb == 'urge')} ./."


@pytest.fixture(scope="module")
def training():
    """Return a runner after seven training steps, and the rates after each step."""
    runner = MethodRunner("carroll-rooth")
    batches = (generate_news(20 << step, seed=step) for step in range(7))
    return runner, [runner.feed_sentences(batch).rates for batch in batches]


def test_held_out_likelihood_rises_with_every_step(training):
    held_out = list(map(parse_tagged_text, generate_news(50, seed=100)))
    all_rates = [{}, *training[1]]
    scores = [sum(map(Parser(rates).compute_log_likelihood, held_out)) for rates in all_rates]
    assert all(before < after for before, after in itertools.pairwise(scores))


def test_head_words_disambiguate_identical_tags(training):
    runner, _ = training
    sentence = "We/PRP {}/VBP the/DT {}/NN to/TO vote/VB ./."
    urge = extract_frames("carroll-rooth", sentence.format("urge", "town"), runner.rates)
    see = extract_frames("carroll-rooth", sentence.format("see", "right"), runner.rates)
    assert urge[0] == ("urge", "np inf")
    assert see[:2] == [("see", "np"), ("right", "inf")]
    assert {("urge", "np inf"), ("right", "inf")} <= set(runner.classify_frames())


def test_every_distribution_of_every_head_sums_to_one(training):
    runner, _ = training
    parser = Parser(runner.rates)
    sums = Counter()
    for event, number in parser.grammar.events.items():
        sums[event.distribution] += parser.probabilities[:, number]
    assert len(parser.probabilities) > 1
    np.testing.assert_allclose(list(sums.values()), 1, rtol=1e-4)


@pytest.mark.parametrize(
    ("sentence", "cue"),
    [
        ("We/PRP rely/VBP on/IN it/PRP ./.", ("rely", "pp:on")),
        (f"We/PRP call/VBP off/RP {PLAN} ./.", ("call off", "np")),
        ("It/PRP was/VBD sold/VBN/sell by/IN us/PRP ./.", ("sell", "np")),
        ("\"/`` No/UH ,/, \"/'' we/PRP say/VBP ./.", ("say", "quote")),
        ("We/PRP are/VBP proud/JJ of/IN it/PRP ./.", ("proud", "pp:of")),
        ("Demand/NN for/IN it/PRP grows/VBZ ./.", ("demand", "pp:for")),
    ],
)
def test_frames_before_any_training(sentence, cue):
    assert cue in extract_frames("carroll-rooth", sentence)


def test_a_step_decays_old_counts_by_the_growth_of_the_text():
    first = classifier.estimate_rates("en", {"|a>x": 1000}, {})
    assert classifier.estimate_rates("en", {"|a>x": 1050}, first) == first
    second = classifier.estimate_rates("en", {"|a>x": 1000, "|a>y": 3000}, first)
    assert classifier.Statistics.from_rates(second).cells["count"].tolist() == [2.5, 30]


def test_a_more_frequent_word_replaces_another(monkeypatch):
    monkeypatch.setattr(classifier, "MAX_HEADS", 2)
    corpus = {"verb a": 20, "verb b": 10, "verb a|r>x": 1000, "verb b|r>x": 970}
    first = classifier.estimate_rates("en", corpus, {})
    second = classifier.Statistics.from_rates(
        classifier.estimate_rates("en", {**corpus, "verb c": 2000}, first)
    )
    assert second.heads == ["", "verb c", "verb a"]
    assert second.cells[["head", "count"]].tolist() == [(2, 5)]


def test_a_long_sentence_is_parsed_in_segments_and_loses_no_word():
    frames = extract_frames("carroll-rooth", "we/PRP tell/VBP them/PRP to/TO go/VB " * 100)
    assert Counter(lemma for lemma, _ in frames) == {"tell": 100, "go": 100}
