from math import exp, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import binom

from counters.methods.significance import (
    compute_binomial_p_value,
    compute_log_e_value,
    passes_sequential_test,
)

deterministic = settings(derandomize=True, deadline=None)
rates = st.floats(0.0005, 0.4)
trials = st.integers(1, 100_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@deterministic
@given(trials, rates)
def test_the_p_value_is_the_binomial_tail(trial, rate):
    count, total = trial
    expected = binom.sf(count - 1, total, rate)
    assert compute_binomial_p_value(count, total, miscue_rate=rate) == pytest.approx(
        expected, abs=1e-200
    )


@pytest.mark.parametrize(("count", "total", "rate"), [(5, 40, 0.02), (3, 3, 0.1), (12, 900, 0.004)])
def test_the_e_value_is_the_mixture_of_likelihood_ratios(count, total, rate):
    def compute_ratio(log_share):
        return binom.pmf(count, total, exp(log_share)) / binom.pmf(count, total, rate)

    mixture = quad(compute_ratio, log(rate), 0)[0] / -log(rate)
    assert compute_log_e_value(count, total, miscue_rate=rate) == pytest.approx(log(mixture))


@deterministic
@given(trials, rates, st.floats(0.0001, 0.5))
def test_passing_the_sequential_test_implies_passing_the_plain_test(trial, rate, level):
    if passes_sequential_test(*trial, miscue_rate=rate, significance_level=level):
        assert compute_binomial_p_value(*trial, miscue_rate=rate) <= level


def test_huge_counts_do_not_overflow():
    assert passes_sequential_test(10**9, 10**10, miscue_rate=0.01, significance_level=0.02)
    assert not passes_sequential_test(10**8 + 1, 10**10, miscue_rate=0.01, significance_level=0.02)


def simulate_false_positive_rate(passes_test, rate, *, stream_count=4000, use_count=5000):
    """Return the fraction of null streams that ever pass, when tested after every use."""
    min_counts, count = [], 1
    for total in range(1, use_count + 1):
        while count <= total and not passes_test(count, total):
            count += 1
        min_counts.append(count)
    cues = np.random.default_rng(7).random((stream_count, use_count), np.float32) < rate
    return (cues.cumsum(axis=1, dtype=np.int16) >= min_counts).any(axis=1).mean()


@pytest.mark.parametrize("rate", [0.001, 0.02, 0.1])
def test_the_level_holds_although_the_test_is_repeated(rate):
    plain = simulate_false_positive_rate(
        lambda m, n: compute_binomial_p_value(m, n, miscue_rate=rate) < 0.02, rate
    )
    anytime = simulate_false_positive_rate(
        lambda m, n: passes_sequential_test(m, n, miscue_rate=rate, significance_level=0.02), rate
    )
    print(f"miscue rate {rate}: plain {plain:.1%}, anytime-valid {anytime:.1%}")
    assert anytime < 0.02 < plain / 4
