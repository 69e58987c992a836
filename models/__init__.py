"""Physics: pure functions in SI units, which know nothing of YAML, pytest or verdicts.

Any argument may be an array. The same code runs over samples of one design and over candidate layouts.
Each module gives its units at the top. Counts, shares (0 to 1), ratios and factors have none, and a flag is 0 or 1.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Real: TypeAlias = float | Array
Condition: TypeAlias = Real | np.bool_ | NDArray[np.bool_]

HAIR = 1e-9
"""More than floating point leaves on a count or a length, and less than any that matters."""
INSTANT = 1e-30
"""Seconds. Stands for no time at all in a figure that is divided by."""


def select(condition: Condition, chosen: Real, otherwise: Real) -> Real:
    """A single condition picks one side whole, so that one number does not become an array of copies."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, chosen, otherwise)
    return np.float64(chosen if condition else otherwise)


def anywhere(condition: Condition) -> bool:
    """Whether it is true of any sample or layout. `np.any` takes as long over one number as over thousands."""
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def larger(first: Real, second: Real) -> Real:
    result: Real = np.maximum(first, second)
    return result


def smaller(first: Real, second: Real) -> Real:
    result: Real = np.minimum(first, second)
    return result


def middle(samples: Real) -> float:
    """The median, without numpy's overhead for one number or an odd count of them."""
    if isinstance(samples, float | int):
        return float(samples)
    size = np.size(samples)
    return float(np.partition(np.ravel(samples), size // 2)[size // 2] if size % 2 else np.median(samples))


def ceiling(value: Real) -> Real:
    """Rounds up, but not a whole number that floating point has left a hair too high."""
    result: Real = np.ceil(value - HAIR)
    return result


def floor(value: Real) -> Real:
    """Rounds down, but not a whole number that floating point has left a hair too low."""
    result: Real = np.floor(value + HAIR)
    return result
