"""The fastest of many layouts in each sample, as an operator would find it on the real machine.

One layout for all samples would be the fastest only at the medians. A thin network would then get a layout that suffers
less in the bad samples than a fat network's does, and would look the safer of the two.
Times are in s.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import Array, Real, middle
from .search import ROWS_AT_ONCE, compact

T = TypeVar("T")
L = TypeVar("L")

SHORTLIST = 1024
"""Layouts that are kept for being fastest at the medians."""
FIRST_HEAT, SECOND_HEAT = 12, 96
"""The samples in which the remaining layouts are timed."""
RUNNERS_UP = 96
"""Layouts that reach the second heat besides those that win a sample."""
WORTH_TIMING = 0.001
"""The share of a sample's time that one more layout must save, to be timed in all samples."""


def fastest(options: L, subject: T, seconds: Callable[[T, L], Real]) -> L:
    """`options` has a row for each layout, and the result a row for each sample of the dataclass `subject`.

    Timing every layout in every sample would take minutes, so fewer and fewer are timed in more and more samples.
    """

    def timed(case: T, layouts: L, samples: int) -> Array:
        found, at_once = np.empty((count(layouts), samples)), max(ROWS_AT_ONCE // samples, 1)
        for part in (np.s_[start : start + at_once] for start in range(0, len(found), at_once)):
            found[part] = seconds(case, _mapped(rows(layouts, (part, None)), compact))
        return found

    def heat(layouts: L, samples: int) -> Array:
        return timed(rows(subject, np.s_[:samples]), layouts, min(samples, drawn))

    drawn = max(_sizes(subject), default=1)
    if count(options) > SHORTLIST:
        options = rows(options, _contenders(timed(_mapped(subject, middle), options, 1), SHORTLIST))
    if count(options) > RUNNERS_UP:
        options = rows(options, _contenders(heat(options, FIRST_HEAT), RUNNERS_UP))
    if count(options) > 1:
        options = rows(options, _finalists(heat(options, SECOND_HEAT)))
    if count(options) == 1:
        return rows(options, 0)
    winners = np.argmin(timed(subject, options, drawn), axis=0)
    return _mapped(rows(options, winners), compact)


def count(options: Any) -> int:
    """The rows of a dataclass of arrays."""
    return count(getattr(options, fields(options)[0].name)) if is_dataclass(options) else int(np.size(options))


def rows(subject: T, index: Any) -> T:
    """The dataclass with each array in it indexed."""
    return _mapped(subject, lambda array: array[index])


def _contenders(times: Array, kept: int) -> NDArray[np.intp]:
    """The layouts that win a sample, and the `kept` that come nearest to it. Of equally fast ones the first stays."""
    distinct = np.sort(np.unique(times.sum(axis=1), return_index=True)[1])
    behind = (times[distinct] / times.min(axis=0)).min(axis=1)
    return distinct[np.argsort(behind, kind="stable")[: np.count_nonzero(behind == behind.min()) + kept]]


def _finalists(times: Array) -> NDArray[np.intp]:
    """Few layouts, of which one is nearly the fastest in each sample."""
    behind = times / times.min(axis=0) - 1
    chosen = [int(np.argmin(behind.sum(axis=1)))]
    while (left := behind[chosen].min(axis=0)).max() > WORTH_TIMING:
        chosen.append(int(np.argmin(np.minimum(behind, left).sum(axis=1))))
    return np.sort(chosen)


def _sizes(subject: Any) -> Iterator[int]:
    if isinstance(subject, np.ndarray):
        yield subject.size
    elif is_dataclass(subject):
        for field in fields(subject):
            yield from _sizes(getattr(subject, field.name))


def _mapped(subject: T, function: Callable[[Array], Any]) -> T:
    value: Any = subject
    if isinstance(value, np.ndarray) and value.ndim:
        value = function(value)
    elif is_dataclass(value) and not isinstance(value, type):
        value = replace(value, **{f.name: _mapped(getattr(value, f.name), function) for f in fields(value)})
    result: T = value
    return result
