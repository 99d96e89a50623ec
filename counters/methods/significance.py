"""The one-sided binomial test, and an anytime-valid version based on e-values."""

from math import inf, lgamma, log, log1p

from scipy.special import betainc


def compute_binomial_p_value(count: float, total: float, *, miscue_rate: float) -> float:
    """Return P(X >= count) for X ~ Binomial(total, miscue_rate).

    The incomplete beta function is the binomial tail, and also takes expected counts.

    >>> round(compute_binomial_p_value(5, 40, miscue_rate=0.02), 4)
    0.0012
    """
    if count <= 0:
        return 1.0
    return float(betainc(count, total - count + 1, miscue_rate))


def compute_log_e_value(count: float, total: float, *, miscue_rate: float) -> float:
    """Return the log e-value for the hypothesis that the true share exceeds `miscue_rate`.

    The e-value is the likelihood ratio under a log-uniform prior on the higher shares, since the
    share of a real frame may be anywhere from about 0.001 to 1. The integral equals
    P(X < count) / (count * ln(1 / miscue_rate) * P(X = count)). It is taken as 0 if the
    observed share does not exceed `miscue_rate`.

    >>> round(compute_log_e_value(5, 40, miscue_rate=0.02), 2)
    3.9
    """
    if count <= total * miscue_rate:
        return -inf
    miss_count = total - count
    log_coefficient = lgamma(total + 1) - lgamma(count + 1) - lgamma(miss_count + 1)
    log_probability = log_coefficient + count * log(miscue_rate) + miss_count * log1p(-miscue_rate)
    lower_tail = 1 - compute_binomial_p_value(count, total, miscue_rate=miscue_rate)
    return log(lower_tail / (count * -log(miscue_rate))) - log_probability


def passes_sequential_test(
    count: float, total: float, *, miscue_rate: float, significance_level: float
) -> bool:
    """Bound the false positive rate by `significance_level`, however often the test is repeated.

    This follows from Ville's inequality. Passing implies passing the plain test at that level.

    >>> [passes_sequential_test(n, 40, miscue_rate=0.02, significance_level=0.02) for n in (4, 6)]
    [False, True]
    """
    return compute_log_e_value(count, total, miscue_rate=miscue_rate) >= -log(significance_level)
