"""Finds layouts: every candidate is a row of arrays, and the step and memory models run over all rows at once.

Times are in s, and `memory` and `capacity` in B on one accelerator. Columns are the fields of `Layout`.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import Array, Real
from .hardware import Network
from .job import RECOMPUTE, SHARDING, Job, Layout, shrink
from .transformer import Transformer

MICRO_BATCHES = (1, 2, 4, 8, 16)
MOST_CHUNKS = 16
LEAST_CONTEXT_SHARE = 2048
"""Tokens of a sequence that stay together. Context parallelism is not used to cut finer."""
ROWS_AT_ONCE = 32768
"""Enough to hide the cost of a call of the models, and few enough that their arrays stay in the processor's cache."""
SCRATCH_BYTES = 16_000_000
"""About what those arrays take."""

Columns = dict[str, NDArray[np.signedinteger[Any]]]


@dataclass(frozen=True)
class Grid:
    """Every row of `outer` with every sharding and every recomputation, numbered in that order.

    The last two get axes of their own, so that what depends on neither is worked out once.
    """

    outer: Columns
    sharding: Sequence[int]
    recompute: Sequence[int]

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.outer["tp"]), len(self.sharding), len(self.recompute)

    def columns(self, rows: NDArray[np.intp] | None = None) -> Columns:
        """Of all rows, unless some are named."""
        outer, sharding, recompute = np.unravel_index(
            np.arange(math.prod(self.shape)) if rows is None else rows, self.shape
        )
        inner = {"sharding": np.take(self.sharding, sharding), "recompute": np.take(self.recompute, recompute)}
        return {key: column[outer] for key, column in self.outer.items()} | inner

    def map(self, figure: Callable[[Layout], Real]) -> Array:
        """The figure of each row."""
        count, *inner = self.shape
        sharding, recompute = np.array(self.sharding, float)[:, None, None], np.array(self.recompute, float)[:, None]
        _keep_freed_memory()
        found, at_once = np.empty(self.shape), ROWS_AT_ONCE // math.prod(inner)
        for part in (np.s_[start : start + at_once] for start in range(0, count, at_once)):
            outer = {key: compact(column[part].astype(float)) for key, column in self.outer.items()}
            found[part].transpose(1, 2, 0)[...] = figure(Layout(**outer, sharding=sharding, recompute=recompute))
        return found.ravel()


@dataclass(frozen=True)
class Ranking:
    grid: Grid
    seconds: Array
    memory: Array

    def __len__(self) -> int:
        return len(self.seconds)

    def layout(self, row: int) -> Layout:
        return Layout(**{key: int(column[0]) for key, column in self.grid.columns(np.array([row])).items()})

    def fitting(self, capacity: float) -> NDArray[np.intp]:
        """The rows that fit, fastest first. Of equally fast ones, the one that needs least memory comes first."""
        rows = np.flatnonzero(self.memory <= capacity)
        return rows[np.lexsort((self.memory[rows], self.seconds[rows]))]

    def usable(self, capacity: float) -> NDArray[np.bool_]:
        """The rows that fit; if none does, those that come within 15% of the least memory."""
        return self.memory <= (capacity if self.memory.min() <= capacity else 1.15 * self.memory.min())

    def options(self, capacity: float) -> "Options":
        return Options(self.grid, self.seconds, self.usable(capacity))

    def best_row(self, capacity: float) -> int:
        return int(np.argmin(np.where(self.usable(capacity), self.seconds, np.inf)))

    def best(self, capacity: float) -> Layout:
        return self.layout(self.best_row(capacity))


@dataclass(frozen=True)
class Options:
    """The usable rows of a ranking. No link's speed changes which they are."""

    grid: Grid
    seconds: Array
    usable: NDArray[np.bool_]

    def __len__(self) -> int:
        return int(np.count_nonzero(self.usable))

    def layouts(self, most: int | None = None) -> Layout:
        """As one layout of arrays, fastest first."""
        rows = np.flatnonzero(self.usable)
        if most and most < len(rows):  # which spares sorting the rest
            rows = rows[self.seconds[rows] <= np.partition(self.seconds[rows], most)[most]]
        return _as_layout(self.grid.columns(rows[np.argsort(self.seconds[rows], kind="stable")[:most]]))

    @property
    def splits(self) -> Layout:
        """The same in no order, whatever their sharding and recomputation."""
        fits = self.usable.reshape(self.grid.shape).any(axis=(1, 2))
        return _as_layout(_keep(self.grid.outer, np.asarray(fits)))

    def shrunk(self, devices: int) -> "Options":
        layout = shrink(_as_layout(self.grid.outer), devices)
        outer = {key: getattr(layout, key).astype(int) for key in self.grid.outer}
        return replace(self, grid=replace(self.grid, outer=outer))


def compact(column: Array) -> Real:
    """One number where all rows have the same, since the models then skip what does not apply."""
    return column.flat[0] if column.min() == column.max() else column


def splits(
    model: Transformer, devices: int, network: Network, contexts: list[int], fixed: Mapping[str, int]
) -> Columns:
    """Every way to divide a model among accelerators that has the `fixed` values."""
    sizes, widest = divisors(devices), max(int(network.domain), int(network.per_node))
    free = {
        "tp": [n for n in sizes if n <= widest and model.heads % n == 0 and _aligned(n, network)],
        "cp": contexts,
        "pp": [n for n in sizes if n <= model.layers + 2 or n == 1],
        "ep": [n for n in sizes if model.experts % n == 0] if model.experts else [1],
    }
    rows: Columns = {key: np.array([value]) for key, value in {"overlap": 1, **fixed}.items()}
    for key, values in free.items():
        rows = rows if key in fixed else _cross(rows, key, values)
    rows = _keep(rows, devices % (rows["tp"] * rows["cp"] * rows["pp"]) == 0)
    if "etp" not in fixed:
        rows = _concatenate(rows | {"etp": rows["tp"]}, _unsplit_experts(rows) if model.experts else None)
    return _keep(rows, devices % (rows["etp"] * rows["ep"] * rows["pp"]) == 0)


def candidates(job: Job, network: Network, fixed: Mapping[str, int]) -> Grid:
    """Every sensible training layout of an exact job that has the `fixed` values."""
    devices = int(job.devices)

    def vary(rows: Columns, key: str, values: Iterable[int]) -> Columns:
        return rows if key in fixed else _cross(rows, key, list(values))

    pieces = max(job.sequence_length / LEAST_CONTEXT_SHARE, 1)
    contexts = [n for n in divisors(devices) if n <= pieces and n.bit_count() == 1]
    rows = splits(job.model, devices, network, contexts, {"flash_attention": 1, "sequence_parallel": 1, **fixed})
    rows = vary(rows, "micro_batch", MICRO_BATCHES)
    at_once, batch = _sequences_at_once(rows, devices), int(job.global_batch)
    rows = _keep(rows, _first_true(batch % at_once == 0, at_once <= batch, at_once == at_once.min()))
    rows = vary(rows, "vpp", range(1, MOST_CHUNKS + 1))
    rows = rows if "vpp" in fixed else _keep(rows, _interleaves(rows, job))
    inner = {"sharding": range(len(SHARDING)), "recompute": range(len(RECOMPUTE))}
    outer = {key: column for key, column in rows.items() if key not in inner}
    return Grid(outer, *([fixed[key]] if key in fixed else values for key, values in inner.items()))


def divisors(number: int) -> list[int]:
    small = [n for n in range(1, math.isqrt(number) + 1) if number % n == 0]
    return sorted({*small, *(number // n for n in small)})


def _aligned(size: int, network: Network) -> bool:
    """Groups of this size do not straddle two nodes."""
    return bool(network.per_node % size == 0 or size % network.per_node == 0)


def _unsplit_experts(rows: Columns) -> Columns:
    split = _keep(rows, rows["tp"] > 1)
    return split | {"etp": np.ones_like(split["tp"])}


def _sequences_at_once(rows: Columns, devices: int) -> NDArray[np.int64]:
    replicas: NDArray[np.int64] = devices // (rows["tp"] * rows["cp"] * rows["pp"])
    return replicas * rows["micro_batch"]


def _interleaves(rows: Columns, job: Job) -> NDArray[np.bool_]:
    """Interleaving needs chunks of whole layers, and micro-batches in whole rounds of the pipeline."""
    pp, vpp, layers = rows["pp"], rows["vpp"], math.ceil(job.model.layers)
    micro_batches = -(-int(job.global_batch) // _sequences_at_once(rows, int(job.devices)))
    even = (pp > 1) & (-(-layers // pp) % vpp == 0) & (pp * vpp <= layers + 2) & (micro_batches % pp == 0)
    possible: NDArray[np.bool_] = (vpp == 1) | even
    return possible


def _first_true(*masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return next(mask for mask in masks if mask.any())


def _cross(rows: Columns, key: str, values: list[int]) -> Columns:
    length = len(rows["overlap"])
    return {name: np.repeat(column, len(values)) for name, column in rows.items()} | {key: np.tile(values, length)}


def _keep(rows: Columns, mask: NDArray[np.bool_]) -> Columns:
    return {key: column[mask] for key, column in rows.items()}


def _concatenate(rows: Columns, more: Columns | None) -> Columns:
    return {key: np.concatenate([column, more[key]]) for key, column in rows.items()} if more else rows


@cache
def _keep_freed_memory() -> None:
    """glibc keeps freed memory up to twice the largest block that it has been handed back, so one is, untouched.

    Otherwise every call of the models would fetch its temporary arrays from the system anew, which doubles its time.
    """
    np.empty(SCRATCH_BYTES, dtype=np.uint8)


def _as_layout(columns: Columns) -> Layout:
    return Layout(**{key: column.astype(float) for key, column in columns.items()})
