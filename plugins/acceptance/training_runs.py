"""Short training runs, each in a layout that fits and with a batch that its replicas can share."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import Scenario
from claimcheck.engine.trials import Trial
from claimcheck.estimates import failures, layouts, machine, reach, training
from claimcheck.estimates.margins import assured
from claimcheck.estimates.measured import timings
from claimcheck.estimates.measured.common import REPEAT_ERROR, TRANSFER_ERROR
from claimcheck.estimates.scaling import efficiency_runs
from claimcheck.estimates.training import Run
from claimcheck.estimates.workloads import local_unit, main_training, node_path
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show_exact
from claimcheck.verdicts import BreakEven, NotApplicable, Outcome, Unproven

from ...models import Real, middle
from ...models.job import Layout
from ...models.memory import training_memory
from .launching import SHORT_TEST, placement
from .passes import Passes, beyond, blurred, claims_of, hold_to_claim, near_the_median, promised, warning

STEPS = 50
EFFICIENCY = "scaling_efficiency"
DEADLINES = ("training_time", "accelerator_hours")
FIGURES: dict[str, tuple[str, Callable[[Run], Real]]] = {
    "step_time": ("a median step of", lambda run: run.step.seconds),
    "tokens_per_second": ("a rate of", lambda run: run.token_rate),
    "mfu": ("an MFU of", lambda run: run.mfu),
    "training_flops": ("arithmetic, counted as the claim counts it, at", lambda run: run.hardware_flop_rate),
}
"""By kind of claim: what a run's log shows of it."""


@dataclass
class ShortRun:
    modelled: Run
    """As the review has it, with its ranges."""
    planned: Run
    """With the one layout and batch that are to be run."""
    passes: Passes = field(default_factory=Passes)

    @property
    def batch(self) -> int:
        return round(middle(self.planned.job.global_batch))

    @property
    def seconds(self) -> float:
        return SHORT_TEST + STEPS * middle(self.planned.step.seconds)

    def __str__(self) -> str:
        job = self.planned.job
        changed = ", since the job's own layout is not sure to fit" * (job.layout != self.modelled.job.layout)
        return (
            f"a global batch of {self.batch:,} sequences of {middle(job.sequence_length):,.0f} tokens "
            f"as {layouts.describe(job.layout)}{changed}"
        )


def short_runs(scenario: Scenario) -> Iterator[Trial]:
    claimed = [claim.workload for claim in scenario.proposal.claims if Topic.TRAINING_SPEED in claim.topics]
    for workload in filter(None, dict.fromkeys([main_training(scenario), *claimed])):
        with suppress(Unproven, NotApplicable):
            yield from _of_workload(scenario, training.run(scenario, workload))


def scaling(scenario: Scenario) -> Iterator[Trial]:
    found: dict[str, tuple[ShortRun, ShortRun, Real]] = {}
    for claim in scenario.proposal.claims:
        if Topic.SCALING in claim.topics and claim.workload and "baseline_nodes" in claim.keys:
            with suppress(Unproven, NotApplicable):
                run, baseline = efficiency_runs(scenario, claim)
                assert baseline is not None
                if (small := _runnable(scenario, baseline)) and (large := _runnable(scenario, run)):
                    same = " with the same batch" * (claim.choice("scaling", "weak") == "strong")
                    name = (
                        f"short runs of {claim.workload} on {baseline.nodes:,} and {counted(run.nodes, 'node')}{same}"
                    )
                    _, large, ratio = found.setdefault(name, (small, large, run.device_rate / baseline.device_rate))
                    if claim.kind == EFFICIENCY:
                        noun = "an efficiency, as the ratio of the two runs' tokens a second for each accelerator, of"
                        hold_to_claim(large.passes, scenario, claim, noun, ratio, upwards=True)
    for name, (small, large, ratio) in found.items():
        run, passes = large.planned, large.passes
        command = (
            f"{STEPS} steps on {counted(small.planned.nodes, 'node')} with {small}; "
            f"then on {run.nodes:,} with {large}; "
            "both logged to evidence/ and listed under evidence with their workload and nodes"
        )
        where = placement(scenario, node_path(scenario, run.workload), run.nodes)
        text = str(passes) or f"an efficiency of {near_the_median(scenario, ratio, d.FRACTION, upwards=True)}"
        seconds, outcome = small.seconds + large.seconds, blurred(ratio, REPEAT_ERROR)
        yield Trial(name, command, run.nodes, where, seconds, text, outcome, d.FRACTION, passes.claimed)


def fits(scenario: Scenario, run: Run) -> bool:
    """Whether the memory check would hold for a job of this size, layout and batch."""
    job = layouts.unplaced_job(scenario, run.workload, run.nodes)
    job = replace(job, layout=run.job.layout, global_batch=run.job.global_batch)
    need = sum(training_memory(job, calibration().footprint, training.memory_errors(scenario, run.workload)).values())
    usable = scenario[machine.memory_path(scenario, node_path(scenario, run.workload))] - scenario[machine.RUNTIME]
    outcome = Outcome.of(usable - need)
    return outcome.holds or (outcome.verdict == "unproven" and bool(timings.measured_step(scenario, run)))


def _of_workload(scenario: Scenario, whole: Run) -> Iterator[Trial]:
    """On the fewest nodes that hold the job, on the fewest that speak for it, on all of them, and on those claimed."""
    runs: dict[tuple[int, int], ShortRun] = {}

    def planned(run: Run) -> ShortRun | None:
        found = _runnable(scenario, run)
        return found and runs.setdefault((run.nodes, found.batch), found)

    if test := planned(whole):
        for claim in claims_of(scenario, DEADLINES, whole.workload):
            with suppress(Unproven, NotApplicable):
                _hold_to_deadline(scenario, test, claim)
    for claim in claims_of(scenario, (*FIGURES, EFFICIENCY), whole.workload):
        with suppress(Unproven):
            if claim.kind in FIGURES:
                run, (noun, figure) = (
                    training.run(scenario, whole.workload, claim.keys.get("nodes")),
                    FIGURES[claim.kind],
                )
                if test := planned(run):
                    hold_to_claim(test.passes, scenario, claim, noun, figure(run), claim.dimension is not d.TIME)
            elif "baseline_nodes" not in claim.keys and (test := planned(efficiency_runs(scenario, claim)[0])):
                _hold_to_efficiency(scenario, test, claim)
    for least in (1, reach.least_nodes(scenario, node_path(scenario, whole.workload), whole.nodes)):
        if test := _smallest(scenario, whole, least):
            runs.setdefault((test.planned.nodes, test.batch), test)
    sizes = [nodes for nodes, _ in runs]
    for (nodes, _), test in sorted(runs.items(), key=lambda item: item[0]):
        yield _trial(scenario, test, is_whole=nodes == whole.nodes, names_batch=sizes.count(nodes) > 1)


def _smallest(scenario: Scenario, whole: Run, least: int) -> ShortRun | None:
    """In the job's own layout. A sharded job needs more of each accelerator's memory on fewer nodes."""
    replica = math.ceil(whole.replica_nodes)
    nodes = math.ceil(least / replica) * replica
    while nodes < whole.nodes:
        run = whole.resized(scenario, nodes, weak=True)
        if fits(scenario, planned := _as_run(run, run.job.layout)):
            return ShortRun(run, planned)
        nodes *= 2
    return None


def _runnable(scenario: Scenario, run: Run) -> ShortRun | None:
    """In its own layout, or else in the fastest that fits. None if none does."""
    if fits(scenario, planned := _as_run(run, run.job.layout)):
        return ShortRun(run, planned)
    sized = scenario.vary({f"workloads.{run.workload}.global_batch": round(middle(run.job.global_batch))})
    layout = layouts.fastest(sized, run.workload, run.nodes)
    return ShortRun(run, planned) if layout and fits(scenario, planned := _as_run(run, layout)) else None


def _as_run(run: Run, layout: Layout) -> Run:
    laid_out = run.laid_out(layout)
    at_once = round(middle(laid_out.job.replicas * layout.micro_batch))
    batch = math.ceil(round(middle(run.job.global_batch)) / at_once) * at_once
    return replace(laid_out, job=replace(laid_out.job, global_batch=float(batch)))


def _hold_to_deadline(scenario: Scenario, test: ShortRun, claim: Claim) -> None:
    """No test lasts as long as the training, so the pass is the rate from which the claim holds."""
    if (figure := promised(claim, upwards=False)) is None:
        return
    run, tokens = test.modelled, f"workloads.{claim.workload}.tokens"
    wall = figure if claim.dimension is d.TIME else figure / middle(run.job.devices)
    need = assured(scenario[tokens] / failures.budget(scenario, run.workload).goodput / wall)
    rate = BreakEven.at("", need, d.TOKEN_RATE, upwards=True).value
    text = (
        f"a rate of {beyond(rate, d.TOKEN_RATE, True)}, which trains on {scenario.input(tokens).shown} tokens "
        f"in {show_exact(figure, claim.dimension)} with failures and checkpoints"
    )
    test.passes.hold_to(claim, text, warning(rate, run.token_rate, d.TOKEN_RATE, upwards=True))


def _hold_to_efficiency(scenario: Scenario, test: ShortRun, claim: Claim) -> None:
    """No run has a network that costs nothing, so the step that it would give is the model's."""
    if (share := promised(claim, upwards=True)) is None:
        return
    run = test.modelled
    ideal = float(f"{middle(run.ideal_seconds / run.job.global_batch) * test.batch:.3g}")
    figure = (
        f"an efficiency of {beyond(share, d.FRACTION, True)}, which is a median step of "
        f"{beyond(float(f'{ideal / share:.3g}'), d.TIME, False)} against the model's {show_exact(ideal, d.TIME)} "
        f"with no traffic leaving a {local_unit(scenario, run.workload)}"
    )
    test.passes.hold_to(claim, figure, warning(share, run.efficiency, d.FRACTION, upwards=True))


def _trial(scenario: Scenario, test: ShortRun, is_whole: bool, names_batch: bool) -> Trial:
    workload, nodes, step = test.planned.workload, test.planned.nodes, test.modelled.step.seconds
    name = f"a short run of {workload} on {counted(nodes, 'node')}" + f" with a batch of {test.batch:,}" * names_batch
    log = f"evidence/{workload}-{nodes}{f'-{test.batch}' * names_batch}.log"
    command = f"{STEPS} steps with {test}, logged to {log} and listed under evidence with its workload and nodes"
    usual = f"a median step of {near_the_median(scenario, test.planned.step.seconds, d.TIME, upwards=False)}"
    where = placement(scenario, node_path(scenario, workload), nodes)
    outcome = step if is_whole else blurred(step, TRANSFER_ERROR)
    return Trial(
        name, command, nodes, where, test.seconds, str(test.passes) or usual, outcome, d.TIME, test.passes.claimed
    )
