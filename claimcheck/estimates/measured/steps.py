"""Weighs training logs, and the step times and efficiencies that logs and tables give."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from claimcheck.engine.readings import Observation, Reading
from claimcheck.engine.scenario import SLOWDOWN, Override, Scenario
from claimcheck.estimates.measured import common, same_job
from claimcheck.estimates.measured.common import Irrelevant, Source
from claimcheck.estimates.measured.timings import Ratio, Size, Timing
from claimcheck.estimates.workloads import job_nodes, main_training, node_path
from claimcheck.evidence.records import Scaling, Setup, Training
from claimcheck.models import Real, middle
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show_exact
from claimcheck.verdicts import Estimate, NotApplicable, Unproven

TOPICS = (Topic.TRAINING_SPEED, Topic.NETWORK)
FEWEST_STEPS = 3
"""The first steps of a run include its start-up."""
RATIO_ERROR = 0.02
MOST_WEAK_EFFICIENCY = 1.1
"""With the same work for each accelerator, more nodes gain only a little, from a smaller share of the optimizer."""
TOKEN_ROUNDING = 0.05
"""A batch in tokens is the proposal's if it comes this near: 4M stands for 4,194,304."""
CHECK = "Check that it ran this model, precision and layout on this hardware, and repeat it."


def weigh_log(scenario: Scenario, source: Source, record: Training) -> list[Reading]:
    workload = source.entry.workload or main_training(scenario)
    if not record.median_step_s or record.steps_logged < FEWEST_STEPS:
        gap = "gives too few steps to time" if record.median_step_s else "gives no step time"
        raise Irrelevant(gap, "Log 20 steps or more.")
    if other := same_job.other_job(scenario, workload, record):
        raise not_this_job(scenario, source, workload, other)
    gap = "" if source.is_listed else _gap(scenario, workload, record)
    try:
        size = size_of(scenario, source, workload, _nodes(scenario, source, workload, record), record)
    except Unproven as lack:
        if _may_be_too_slow(scenario, source, workload, record, record.median_step_s):
            what = f"{source.name} {lack}, and its steps are too slow for the proposed job."
            return [Reading("lost", what, lack.fix)]
        if gap:
            raise Irrelevant(gap, source.ask("workload and nodes")) from None
        raise
    low, high = record.quartile_steps_s or (1.0, 1.0)
    error = math.hypot(common.REPEAT_ERROR, math.log(high / low) / math.sqrt(record.steps_logged))
    if other := same_job.other_settings(scenario, workload, record):
        if slow := too_slow(scenario, source, size, record.median_step_s):
            return slow
        raise not_this_job(scenario, source, workload, other)
    reading = timed(scenario, source, Timing(size, size.run(scenario).tier, record.median_step_s, error))
    if not gap:
        return [reading]
    return [unvouched(source, gap), *([] if is_too_fast(scenario, reading) else [only_against(reading)])]


def _may_be_too_slow(scenario: Scenario, source: Source, workload: str, record: Training, seconds: float) -> bool:
    """For a log of this model that does not show its size: whether it would disagree, had it run at the job's."""
    if record.ranks or record.nodes or not same_job.shows_model(scenario, workload, record):
        return False
    size = size_of(scenario, source, workload, job_nodes(scenario, workload), record)
    return bool(too_slow(scenario, source, size, seconds))


def not_this_job(scenario: Scenario, source: Source, workload: str, what: str) -> Exception:
    """Listing a file is no mistake if another of its runs or sheets is of this job."""
    records = scenario.proposal.evidence.read[source.name].records
    setups: list[Setup] = [record for record in records if isinstance(record, Training)]
    setups += [point for record in records if isinstance(record, Scaling) for point in record.points]
    has_own = source.is_listed and any(
        not (same_job.other_job(scenario, workload, setup) or same_job.other_settings(scenario, workload, setup))
        for setup in setups
    )
    return Irrelevant(what) if has_own else source.of_something_else(what)


def _gap(scenario: Scenario, workload: str, record: Training) -> str:
    """What the author would vouch for by listing the log."""
    if not same_job.shows_model(scenario, workload, record):
        return "does not show which model it trained"
    if not record.sequence_length:
        return "does not show its sequence length"
    return "" if record.global_batch or record.step_tokens else "does not show its global batch"


def _nodes(scenario: Scenario, source: Source, workload: str, record: Training) -> int:
    per_node = common.ranks_per_node(scenario, node_path(scenario, workload))
    nodes = source.nodes(math.ceil(record.ranks / per_node) if record.ranks else record.nodes)
    if record.ranks and record.ranks % per_node:
        raise Irrelevant(f"ran on {record.ranks:,} accelerators, which fill no whole number of these nodes")
    if record.nodes not in (None, nodes):
        raise source.of_something_else(
            f"ran {record.ranks:,} ranks on {record.nodes:,} nodes, and these take {per_node}"
        )
    return nodes


def size_of(scenario: Scenario, source: Source, workload: str, nodes: int, setup: Setup) -> Size:
    """A run that gives no batch is taken to have kept the work of each accelerator, unless `scaling` is strong."""
    whole = scenario.median(f"workloads.{workload}.global_batch")
    length = scenario.median(f"workloads.{workload}.sequence_length")
    weak = whole * nodes / job_nodes(scenario, workload)
    batch: float | None = setup.global_batch
    if not batch and setup.step_tokens:
        given = setup.step_tokens / (setup.sequence_length or length)
        batch = next((usual for usual in (whole, weak) if abs(given / usual - 1) < TOKEN_ROUNDING), given)
    batch = batch or (whole if source.entry.scaling == "strong" else weak)
    return Size(workload, nodes, max(round(batch), 1), source.entry.leaves, setup.sequence_length, setup.precision)


def unvouched(source: Source, gap: str) -> Reading:
    return Reading("silent", f"{source.name} {gap}, so it supports no claim.", source.ask("workload"))


def only_against(reading: Reading) -> Reading:
    return replace(reading, is_partial=True)


def is_too_fast(scenario: Scenario, reading: Reading) -> bool:
    """Beyond the model on the good side, which is how a run of some smaller model would look."""
    timings = [item for item in reading.covers if isinstance(item, Timing)]
    is_fast = all(timing.seconds < middle(timing.size.run(scenario).step.seconds) for timing in timings)
    return reading.state != "agrees" and is_fast


def too_slow(scenario: Scenario, source: Source, size: Size, seconds: float) -> list[Reading]:
    """For a run at another precision or sequence length. It covers nothing, and can still show a slow machine."""
    if size.precision not in (None, *same_job.MODELLED_PRECISIONS):
        return []
    try:
        reading = timed(scenario, source, Timing(size, size.run(scenario).tier, seconds))
    except (Unproven, NotApplicable):
        return []
    if reading.state == "agrees" or is_too_fast(scenario, reading):
        return []
    return [replace(reading, what=f"{reading.what} Both are at the run's own settings.", covers=(), observations=())]


def timed(scenario: Scenario, source: Source, timing: Timing) -> Reading:
    size, run = timing.size, timing.size.run(scenario)
    ran = (
        f"{source.name} took {show_exact(timing.seconds, d.TIME)} "
        f"a step of {size.workload} on {counted(size.nodes, 'node')}"
    )
    about = Reading(
        "impossible", "", CHECK, bears_on=TOPICS, nodes=size.nodes, tier=timing.tier, workload=size.workload
    )
    if (mfu := float(np.min(run.mfu * run.step.seconds)) / timing.seconds) > 1:
        return replace(about, what=f"{ran}, which would be {percent(mfu)} of the dense peak.")

    def predict(base: Scenario) -> Real:
        return size.run(base).step.seconds

    def evenly(base: Scenario) -> dict[str, Override]:
        return {SLOWDOWN + size.workload: timing.seconds / middle(predict(base))}

    # Lost time is put down to the network, which is the reading under which a larger job fares worst.
    if_right: Callable[[Scenario], dict[str, Override]] = evenly
    if timing.tier and timing.seconds > middle(run.step.seconds):
        if_right = common.matching(common.network_efficiency(scenario, timing.tier), predict, timing.seconds)
    return replace(
        about,
        state=common.state_of(timing.seconds, run.step.seconds),
        what=f"{ran}, where the model gives {Estimate.of(run.step.seconds, d.TIME)}.",
        covers=(timing,),
        observations=(Observation(predict, timing.seconds, math.hypot(common.TRANSFER_ERROR, timing.error)),),
        if_right=if_right,
    )


def compared(scenario: Scenario, source: Source, ratio: Ratio) -> Reading:
    modelled = ratio.predict(scenario)
    ran = (
        f"{source.name} kept {percent(ratio.efficiency)} from "
        f"{ratio.baseline.nodes:,} to {counted(ratio.size.nodes, 'node')}"
    )
    is_weak = ratio.size.batch * ratio.baseline.nodes == ratio.baseline.batch * ratio.size.nodes
    is_impossible = is_weak and ratio.efficiency > MOST_WEAK_EFFICIENCY
    return Reading(
        "impossible" if is_impossible else common.state_of(ratio.efficiency, modelled),
        what=f"{ran}, where the model gives {Estimate.of(modelled, d.FRACTION)}.",
        fix=CHECK,
        bears_on=TOPICS,
        nodes=ratio.size.nodes,
        tier=ratio.tier,
        workload=ratio.size.workload,
        observations=(Observation(ratio.predict, ratio.efficiency, RATIO_ERROR),),
        if_right=common.matching(common.network_efficiency(scenario, ratio.tier), ratio.predict, ratio.efficiency),
    )
