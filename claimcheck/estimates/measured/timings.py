"""Step times and efficiencies that were measured, and the runs of the proposal that they stand for."""

from dataclasses import dataclass

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import training
from claimcheck.estimates.measured import common
from claimcheck.estimates.training import Run
from claimcheck.models import Real, middle


@dataclass(frozen=True)
class Size:
    workload: str
    nodes: int
    batch: int
    leaves: int | None
    sequence_length: int | None = None
    precision: str | None = None
    """These two are the workload's own, unless they are given."""

    def run(self, scenario: Scenario) -> Run:
        varied = common.placed(scenario, self.nodes, self.leaves)
        own = {"global_batch": self.batch, "sequence_length": self.sequence_length, "precision": self.precision}
        batched = varied.vary({f"workloads.{self.workload}.{key}": value for key, value in own.items() if value})
        return training.run(batched, self.workload, self.nodes)


@dataclass(frozen=True)
class Timing:
    size: Size
    tier: int
    seconds: float
    error: float = common.REPEAT_ERROR

    def is_of(self, run: Run) -> bool:
        own = (run.workload, run.nodes, run.tier, middle(run.job.global_batch), np.ptp(run.job.tokens))
        return own == (self.size.workload, self.size.nodes, self.tier, self.size.batch, 0)


@dataclass(frozen=True)
class Ratio:
    """Throughput per accelerator, over the same at a smaller size."""

    size: Size
    baseline: Size
    tier: int
    efficiency: float

    def predict(self, scenario: Scenario) -> Real:
        return self.size.run(scenario).device_rate / self.baseline.run(scenario).device_rate


def measured_step(scenario: Scenario, run: Run) -> tuple[Real, str] | None:
    found: dict[str, list[Real]] = {}
    for reading, timing in common.covering(scenario, Timing):
        if timing.is_of(run):
            found.setdefault(reading.name, []).append(common.repeated(timing.seconds, scenario, timing.error))
    return common.mixed(found)


def measured_efficiency(scenario: Scenario, run: Run, baseline: Run | None) -> tuple[Real, str] | None:
    """With no baseline, only a measured one inside a scale-up domain stands for no traffic leaving it."""
    found: dict[str, list[Real]] = {}
    for reading, ratio in common.covering(scenario, Ratio):
        small = Timing(ratio.baseline, ratio.baseline.run(scenario).tier, 0.0)
        if Timing(ratio.size, ratio.tier, 0.0).is_of(run) and (small.is_of(baseline) if baseline else not small.tier):
            found.setdefault(reading.name, []).append(common.repeated(ratio.efficiency, scenario))
    if found or baseline is None:
        return common.mixed(found)
    return _from_two_timings(scenario, run, baseline)


def _from_two_timings(scenario: Scenario, run: Run, baseline: Run) -> tuple[Real, str] | None:
    large, small = measured_step(scenario, run), measured_step(scenario, baseline)
    if not large or not small:
        return None
    (seconds, name), (baseline_seconds, baseline_name) = large, small
    work = run.job.tokens / run.job.devices * baseline.job.devices / baseline.job.tokens
    efficiency = common.repeated(work * middle(baseline_seconds) / seconds, scenario, 0.0)
    return efficiency, ", ".join(dict.fromkeys((baseline_name, name)))
