"""How many parts are out of service at once, when failures come in bursts.

The count is Poisson with a rate that itself varies, as a gamma distribution: a negative binomial.
`mtbf` and `repair` are in s. `mean`, `count` and `cover` count parts, and `spread` and `over_a_day` are ratios.
"""

import numpy as np

from . import Real, anywhere, ceiling, larger, select

DAY = 86400.0
BURST_DECAY = 0.29
"""Bursts average out over a longer repair. With the outages of the InfiniteHBD trace cut to means of 0.2 to 5.6 days,
the rate's coefficient of variation falls from 2.0 to 0.72, as this power of the mean."""
SHORTEST_BURST = 0.15 * DAY
"""The trace says nothing of quicker repairs, so they are taken to be no burstier."""
MOST_SUMMED = 700
"""Up to this count, adding up its chances is quicker than searching. Beyond it, the chance of none may underflow."""


def mean_down(parts: Real, mtbf: Real, repair: Real) -> Real:
    """Little's law, for parts that do not fail while they are down.

    >>> round(mean_down(400, 5721, 5.55 * 24), 1)
    9.1
    """
    return parts * repair / (mtbf + repair)


def variation(over_a_day: Real, repair: Real) -> Real:
    """The failure rate's coefficient of variation, averaged over one repair time."""
    spread: Real = over_a_day * (larger(repair, SHORTEST_BURST) / DAY) ** -BURST_DECAY
    return spread


def chance_of_at_most(count: Real, mean: Real, spread: Real) -> Real:
    from scipy.special import betainc

    return np.asarray(betainc(spread**-2.0, count + 1, 1 / (1 + mean * spread**2)), dtype=np.float64)


def down_at_once(mean: Real, spread: Real, quantile: float = 0.99) -> Real:
    """The least count that is not passed `quantile` of the time. `spread` is the rate's coefficient of variation.

    >>> int(down_at_once(9.3, 1e-3)), int(down_at_once(9.3, 0.65))
    (17, 31)
    """
    deviation = np.sqrt(mean + (mean * spread) ** 2)
    high = ceiling(mean + deviation * np.sqrt(quantile / (1 - quantile)))  # Cantelli's bound
    if np.max(high) <= MOST_SUMMED:
        return _by_summing(mean, spread, quantile)
    low = 0 * high - 1
    while np.any(high - low > 1):
        middle = ceiling((low + high) / 2)
        enough = chance_of_at_most(middle, mean, spread) >= quantile
        low, high = select(enough, low, middle), select(enough, middle, high)
    return high


def _by_summing(mean: Real, spread: Real, quantile: float) -> Real:
    """With b = mean · spread²: P(0) = (1 + b)^(−1/spread²), and P(k) = P(k − 1) · (mean + (k − 1)·b) / (k + k·b)."""
    burst = mean * spread**2
    chance = np.exp(-np.log1p(burst) / spread**2)
    total, found, count = chance, 0 * chance, 0
    while anywhere(is_short := total < quantile):
        found, count = found + is_short, count + 1
        chance = chance * (mean + (count - 1) * burst) / (count + count * burst)
        total = total + chance
    result: Real = found
    return result


def nodes_idled(mean: float, spread: float, cover: float, unit: float) -> float:
    """The expected nodes out of work, if each failure beyond `cover` takes out a unit of `unit` nodes with it."""
    counts = np.unique(np.linspace(cover, max(float(down_at_once(mean, spread, 0.9999)), cover), 512).round())
    uncovered = np.sum(
        (1 - np.asarray(chance_of_at_most(counts, mean, spread))) * np.diff(counts, append=counts[-1] + 1)
    )
    return float(uncovered) * unit


def covered_in_domains(domains: int, idle_each: int, confidence: float = 0.9) -> int:
    """Failures that idle nodes absorb, when each can stand in only within its own scale-up domain.

    It is the largest number that, falling at random, leaves no domain short with this `confidence`.

    >>> covered_in_domains(8, 2), covered_in_domains(1, 2), covered_in_domains(8, 0)
    (4, 2, 0)
    """
    from bisect import bisect_left

    from scipy.special import bdtrc

    def some_domain_is_short(failures: int) -> bool:
        return failures > idle_each and bool(domains * bdtrc(idle_each, failures, 1 / domains) > 1 - confidence)

    return bisect_left(range(1, domains * idle_each + 1), True, key=some_domain_is_short)
