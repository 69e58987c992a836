"""Repeatable random draws. Each name has its own, so changing one input leaves the draws of the others alone."""

import hashlib
import math
from collections.abc import Mapping
from functools import cache, lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from claimcheck.models import Array, Real
from claimcheck.units.dimensions import Quantity

SAMPLES = 2001
"""Odd, so that the middle sample of a range is exactly its median."""


def sample(quantity: Quantity, name: str) -> Real:
    """An exact value as it is; a range as a Latin hypercube column, uniform on a log scale."""
    if not quantity.is_range:
        return quantity.low
    return quantity.low * _ladder(quantity.high / quantity.low)[ranks(name)]


@lru_cache(maxsize=256)
def _ladder(span: float) -> Array:
    """From 1 to `span`, in the middles of equal steps on a log scale."""
    steps: Array = np.exp(np.log(span) * (np.arange(SAMPLES) + 0.5) / SAMPLES)
    return steps


def normal(name: str) -> Array:
    return _normal_quantiles()[ranks(name)]


@lru_cache(maxsize=512)
def ranks(name: str) -> NDArray[np.intp]:
    """The order of a name's samples. SHAKE gives it, since numpy does not promise the same stream in every version."""
    keys = np.frombuffer(hashlib.shake_128(name.encode()).digest(8 * SAMPLES), dtype="<u8")
    return np.argsort(keys)


def spread_over(quantity: Quantity, scores: Array) -> Array:
    """A range, at the quantiles that these normal scores stand for."""
    return _spread_over(quantity.low, quantity.high, scores.tobytes()).copy()


@lru_cache(maxsize=64)
def _spread_over(low: float, high: float, scores: bytes) -> Array:
    below = np.array([math.erfc(-score / math.sqrt(2)) / 2 for score in np.frombuffer(scores).tolist()])
    samples: Array = low * (high / low) ** below
    return samples


def influence(margin: Real, scores: Mapping[str, Array]) -> dict[str, float]:
    """The correlation of each name's draws with the order of `margin`, without its sign."""
    order = np.argsort(np.argsort(margin, kind="stable")) - float(SAMPLES // 2)
    scale = float(np.std(order)) * SAMPLES
    return {name: round(abs(float(order @ draws)) / float(np.std(draws)) / scale, 9) for name, draws in scores.items()}


def by_influence(margin: Real, scores: Mapping[str, Array]) -> list[str]:
    """The names in order of how much of `margin`'s order their draws explain. None if it never varies."""
    found = influence(margin, scores) if np.ptp(margin) else {}
    return sorted(found, key=lambda name: -found[name])


@cache
def _normal_quantiles() -> Array:
    return np.array([NormalDist().inv_cdf((n + 0.5) / SAMPLES) for n in range(SAMPLES)])
