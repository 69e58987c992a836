"""A training workload's failures and checkpoints."""

from dataclasses import dataclass, replace

import numpy as np

from claimcheck.engine.scenario import Scenario, derived
from claimcheck.estimates import training
from claimcheck.estimates.measured.timings import measured_step
from claimcheck.estimates.storage import READ, checkpoint_size, save_time
from claimcheck.estimates.workloads import job_nodes, node_path
from claimcheck.models import Real, larger, middle, reliability, smaller
from claimcheck.proposal.defaults import FLEET_NODE_SIZE
from claimcheck.units.dimensions import HOUR, STEPS, Quantity
from claimcheck.verdicts import Bound, Outcome

MTBF = "operations.node_mtbf"
RESTART = "operations.restart_time"
CREDIBLE_FACTOR = 2.0
"""How much better than the best typical fleet a new one may be expected to do."""


@dataclass(frozen=True)
class Budget:
    job_mtbf: Real
    restart: Real
    interval: Real
    save: Real
    """From the start of a checkpoint until it can be restored."""
    pause: Real
    """For how much of that the job stands still."""

    def goodput_at(self, interval: Real) -> Real:
        """While a save runs in the background no other can start, and a failure falls back to the one before."""
        background = self.save - self.pause
        return reliability.goodput(larger(interval, background), self.pause, self.restart + background, self.job_mtbf)

    def saving_within(self, seconds: Real) -> "Budget":
        return replace(self, save=smaller(self.save, seconds), pause=smaller(self.pause, seconds))

    def loss_against(self, seconds: Real) -> float:
        """The share of its output that the job loses because a save takes longer than that."""
        return float(np.mean(1 - self.goodput / self.saving_within(seconds).goodput))

    @property
    def goodput(self) -> Real:
        return self.goodput_at(self.interval)

    @property
    def best_interval(self) -> Real:
        return larger(reliability.best_interval(self.pause, self.job_mtbf), self.save - self.pause)


@derived
def budget(scenario: Scenario, workload: str) -> Budget:
    path = f"workloads.{workload}.checkpoint"
    save = save_time(scenario, workload)
    pause = save if scenario.choice(f"{path}.mode") == "synchronous" else smaller(scenario[f"{path}.pause"], save)
    return Budget(job_mtbf(scenario, workload), _restart(scenario, workload), interval(scenario, workload), save, pause)


def is_in_steps(scenario: Scenario, path: str) -> bool:
    given = scenario.proposal.inputs.get(path)
    return given is not None and isinstance(given.value, Quantity) and given.value.dimension is STEPS


def interval(scenario: Scenario, workload: str) -> Real:
    """Compute time between saves. One in steps takes the measured step, or else the modelled one."""
    path = f"workloads.{workload}.checkpoint.interval"
    if not is_in_steps(scenario, path):
        return scenario[path]
    run = training.run(scenario, workload)
    step, _ = measured_step(scenario, run) or (run.step.seconds, "")
    return scenario[path] * step


def _restart(scenario: Scenario, workload: str) -> Real:
    """No restart is quicker than reading the checkpoint back."""
    if not scenario.is_written(READ):
        return scenario[RESTART]
    return larger(scenario[RESTART], checkpoint_size(scenario, workload) / scenario[READ])


def job_mtbf(scenario: Scenario, workload: str) -> Real:
    return reliability.job_mtbf(node_mtbf(scenario, node_path(scenario, workload)), job_nodes(scenario, workload))


def node_mtbf(scenario: Scenario, node: str) -> Real:
    """The default is that of the main node, and scales with a pool's own accelerators."""
    if node == "node" or scenario.is_written(MTBF):
        return scenario[MTBF]
    main, own = (scenario.count(f"{path}.accelerators") or FLEET_NODE_SIZE for path in ("node", node))
    return scenario[MTBF] * main / own


def fleet_mtbf(scenario: Scenario, node: str = "node", figure: str = "fleet_mtbf") -> Real:
    """A published fleet's figure, for a node with this many accelerators."""
    accelerators = scenario.count(f"{node}.accelerators") or FLEET_NODE_SIZE
    return scenario[f"assumptions.{figure}"] * FLEET_NODE_SIZE / accelerators


def credible_mtbf(scenario: Scenario) -> float:
    return CREDIBLE_FACTOR * middle(fleet_mtbf(scenario, figure="best_fleet_mtbf"))


def credibility(scenario: Scenario) -> Outcome:
    return Bound(at_most=credible_mtbf(scenario)).test(scenario[MTBF])


def published_budget(scenario: Scenario) -> dict[str, str]:
    """Edits for what is not stated or not credible: the published ranges, which cannot pass for measurements.

    A site's own figure is left alone.
    """
    edits = {}
    if not scenario.is_stated(MTBF) or not (scenario.input(MTBF).origin == "site" or credibility(scenario).holds):
        scale = float(fleet_mtbf(scenario.at_medians())) / scenario.median("assumptions.fleet_mtbf") / HOUR
        edits[MTBF] = " to ".join(f"{end * scale:.0f} h" for end in scenario.extremes("assumptions.fleet_mtbf"))
    if not scenario.is_stated(RESTART):
        edits[RESTART] = scenario.input(RESTART).shown
    return edits
