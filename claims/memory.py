"""Whether a workload fits in its accelerators' memory."""

from dataclasses import replace
from typing import Any

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import deployments, layouts, machine, serving, sizing, software, training
from claimcheck.estimates.caveats import choices
from claimcheck.estimates.margins import least_for
from claimcheck.estimates.measured import timings
from claimcheck.estimates.workloads import has_model, is_training, job_devices, job_nodes, main_workloads, node_path
from claimcheck.kinds import ANY_WORKLOAD, Enough, claim_kind
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units.dimensions import BYTES
from claimcheck.units.show import counted, listed, show, show_exact
from claimcheck.verdicts import HOLDS_FROM, Advice, Bound, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, middle, smaller
from ..models.memory import LOGITS, training_memory

NOTABLE = 0.1
"""The share of the memory from which the logits are mentioned."""
LARGER_JOBS = (2, 4, 8, 16)
"""Multiples of the job's nodes on which a model that does not fit is tried."""


def _is_sized(scenario: Scenario, workload: str) -> None:
    if f"workloads.{workload}.partition" in scenario and has_model(scenario, workload):
        raise NotApplicable(f"{workload} runs in slices, which the check partitioning judges.")
    if not has_model(scenario, workload) and workload not in main_workloads(scenario):
        raise NotApplicable(f"The lesser workload {workload} names no model to fit.")


@claim_kind(
    "memory",
    BYTES,
    title="The job fits in memory",
    workloads=ANY_WORKLOAD,
    enough=Enough(_is_sized, "workloads"),
    problem="The job does not fit in memory",
    why="A job that runs out of memory does not start.",
    topics=(Topic.JOB_SIZE,),
)
def memory(scenario: Scenario, claim: Claim) -> Judgement:
    """Peak bytes that the framework reserves on the fullest accelerator, against what the device leaves it."""
    workload, path = claim.workload, machine.memory_path(scenario, node_path(scenario, claim.workload))
    if not has_model(scenario, workload):
        return choices.left_out(choices.model(workload))
    parts = _parts(scenario, workload)
    total: Real = sum(parts.values())
    runtime = scenario[machine.RUNTIME]
    usable = scenario[path] - runtime
    value, limit = Estimate.of(total, BYTES), smaller(usable, claim.bound.window[1])
    outcome, largest = Outcome.of(limit - total), max(parts, key=lambda part: middle(parts[part]))
    tightened = middle(limit) < middle(usable)
    if outcome.verdict == "unproven" and not tightened and (ran := _ran_in(scenario, workload)):
        return Judgement(
            Outcome.known(True), f"{workload} ran at its full size in {ran}.", value=value, measured_by=ran
        )
    has = f"has {show_exact(scenario.median(path), BYTES)}, less {show(middle(runtime), BYTES)} for its runtime"
    room = f"the claim is {claim.bound.describe(BYTES)}" if tightened else has
    overflow = float(np.mean(total > usable))
    point_at = f"claims.{claim.id}.at_most" if tightened else path
    has_logits = middle(parts.get(LOGITS, 0.0) / total) > NOTABLE
    allow = Advice(fix=f"Allow {show(value.high, BYTES)}.")

    def advise() -> Advice:
        return Advice(
            break_even=least_for(point_at, total if tightened else total + runtime, BYTES),
            test=f"Start {workload} on this hardware, and read the peak memory.",
            working=tuple(f"{name}: {Estimate.of(part, BYTES)}" for name, part in parts.items() if middle(part)),
        ).before(_remedy(scenario, workload) if overflow and not outcome.holds else allow)

    return Judgement(
        outcome,
        what=f"For {workload} an accelerator needs {value}, most of all for the {largest}, and {room}.",
        notes=(*_rests_on(scenario, workload), *(software.loss_note(scenario, workload) if has_logits else ())),
        value=value,
        bound=Bound(at_most=middle(limit)),
        damage=scenario.share(workload) * overflow,
        severity="blocking" if overflow >= HOLDS_FROM else None,
        cause="memory",
        at=f"workloads.{workload}.layout",
        advise=advise,
    )


def _rests_on(scenario: Scenario, workload: str) -> tuple[str, ...]:
    """What the figure takes for granted. No framework recomputes or shards unless it is told to."""
    if not is_training(scenario, workload):
        has_rate = f"workloads.{workload}.request_rate" in scenario
        return ("That is with one request, since others wait for room in the cache.",) * has_rate
    layout, path = (
        layouts.as_written(training.run(scenario.fork(), workload).job.layout),
        f"workloads.{workload}.layout",
    )
    saving = {
        key: layout[key]
        for key in ("recompute", "sharding")
        if layout[key] != "none" and f"{path}.{key}" not in scenario
    }
    chosen = listed([f"{key}: {value}" for key, value in saving.items()])
    return (f"That is with {chosen}, which the layout leaves open.",) * bool(saving)


def _ran_in(scenario: Scenario, workload: str) -> str:
    """The evidence that timed this very job."""
    found = is_training(scenario, workload) and timings.measured_step(scenario, training.run(scenario.fork(), workload))
    return found[1] if found else ""


def _parts(scenario: Scenario, workload: str) -> dict[str, Real]:
    if is_training(scenario, workload):
        run = training.run(scenario.fork(), workload)  # the network has a say in the layout, and none in its size
        job = layouts.unplaced_job(scenario, workload, run.nodes)
        job = replace(job, layout=run.job.layout, global_batch=run.job.global_batch)
        return training_memory(job, calibration().footprint, training.memory_errors(scenario, workload))
    parts = serving.served(scenario, workload).memory()
    return parts | {"activations": scenario["assumptions.activation_factor"] * parts["activations"]}


def _remedy(scenario: Scenario, workload: str) -> Advice:
    nodes, path = job_nodes(scenario, workload), f"workloads.{workload}"
    options: list[tuple[str, dict[str, Any]]] = [("Use the fastest layout that fits.", {})]
    batch = 0 if is_training(scenario, workload) or f"{path}.batch" not in scenario else scenario.count(f"{path}.batch")
    while batch := batch // 2:
        options.append((f"Serve a batch of {batch:,}, and add nodes for the rest.", {f"{path}.batch": batch}))
    for multiple in LARGER_JOBS:
        step = f"No layout is sure to fit on {counted(nodes, 'node')}. Give the job {nodes * multiple:,}."
        options.append((step, sizing.grown(scenario, workload, multiple * job_devices(scenario, workload))))
    for step, edits in options:
        if fitting := _fitting(scenario.edited(edits), workload):
            return Advice(fix=step, edits=edits | fitting)
    return Advice(fix=f"No layout fits on {LARGER_JOBS[-1]} times the nodes. Use a smaller model or shorter sequences.")


def _fitting(scenario: Scenario, workload: str) -> dict[str, Any]:
    """The edits for the best layout that fits, if one does."""
    if is_training(scenario, workload):
        layout = layouts.fastest(scenario, workload, job_nodes(scenario, workload))
        return {f"workloads.{workload}.layout": layouts.as_typed(layout)} if layout else {}
    found = serving.ranking(scenario.at_medians(), workload, True)
    return deployments.edits(scenario, workload, found.row(0)) if found.fitting else {}
