"""Why a deployment falls short of its load, and what would carry it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import deployments, service, serving, sizing, upgrades
from claimcheck.estimates.breakdown import bottleneck
from claimcheck.estimates.margins import TINY
from claimcheck.estimates.serving import Served
from claimcheck.estimates.workloads import job_devices, node_path
from claimcheck.models import Real, middle
from claimcheck.models.serving.load import LEAST_LOAD, Targets
from claimcheck.proposal.limits import MOST_NODES
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, ordinal, show, show_exact
from claimcheck.verdicts import FAILS_UP_TO, Advice, Estimate, Outcome

NO_SIZE = "More nodes are not sure to help. Loosen the target, or use {}narrower weights or faster accelerators."
TRIES = 5
STEP = 1.04
"""By which a size that falls just short is raised, at the least."""
NEARLY_FULL = 0.97
WORTH_A_CHANGE = 1.1
WORTH_A_TEST = 0.85


def at_percentile(share: float | None) -> str:
    return "on average" if share is None else f"at the {ordinal(100 * share)} percentile"


def limit(job: Served) -> str:
    """What gives way first as the load rises, as a sentence."""
    server, targets = job.best, job.targets
    if not middle(server.fits):
        return "The weights leave no room for a request's cache."
    alone, at = server.holding(LEAST_LOAD), at_percentile(targets.share)
    named = {
        "the first token": (Targets(first_token=targets.first_token, share=targets.share), alone.first_token),
        "each later token": (Targets(per_token=targets.per_token, share=targets.share), alone.per_token),
    }
    rates = {name: middle(server.capacity(one)) for name, (one, _) in named.items()}
    first = min(rates, key=rates.__getitem__)
    one, seconds = named[first]
    target = min(middle(one.first_token), middle(one.per_token))
    if not rates[first]:
        taken = show(middle(seconds(targets.share)), d.TIME)
        return f"Even for one request alone {first} takes {taken} {at}, against {show_exact(target, d.TIME)}."
    if math.isinf(target) or rates[first] > NEARLY_FULL * middle(server.most_rate):
        return "Past that it is full, and requests wait without end."
    return f"The target for {first}, {show_exact(target, d.TIME)} {at}, breaks first."


def remedy(scenario: Scenario, name: str, wanted: Real) -> Advice:
    """A better deployment of the same accelerators if one is enough, or else more of them."""
    job = serving.served(scenario, name)
    too_few = job.nodes * (middle(job.capacity) < middle(wanted))
    if deployments.is_stated(scenario, name):
        best = serving.ranking(scenario.at_medians(), name, True).row(0)
        other, edits = (
            serving.in_deployment(scenario, name, best, reads_fabric=True),
            deployments.edits(scenario, name, best),
        )
        if Outcome.of(other.capacity - wanted).holds:
            step = f"Deploy it as {deployments.describe(best)}, which costs nothing"
            return Advice(fix=f"{step}: it serves {_rate(other.capacity)}.", edits=edits)
        if _assured(other) > WORTH_A_CHANGE * _assured(job):
            more = _more_nodes(scenario.edited(edits), name, wanted, too_few, is_redeployed=True)
            if more.edits:
                return replace(more, edits=_merged(edits, more.edits))
    return _more_nodes(scenario, name, wanted, too_few)


def _merged(first: dict[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """A key of the second that lies inside a mapping of the first goes into it, so that it has one value."""
    merged = dict(first)
    for path, value in second.items():
        parent, _, key = path.rpartition(".")
        merged |= {parent: {**merged[parent], key: value}} if isinstance(first.get(parent), dict) else {path: value}
    return merged


def working(job: Served) -> tuple[str, ...]:
    server, point, work = job.best, job.point, job.server.service
    return (
        f"{counted(job.nodes, 'node')}, as {deployments.describe(job.server.deployment)}",
        f"prompts of {middle(work.input_length):,.0f} tokens, and answers of {middle(work.output_length):,.0f}",
        f"a worker's cache {job.occupancy}",
        *[f"a step gives {middle(work.tokens_a_step):.1f} tokens to each request"] * bool(middle(work.draft_tokens)),
        *[f"the first token takes {Estimate.of(point.first_token(), d.TIME)} on average"]
        * (not np.any(point.is_overloaded)),
        f"each later token takes {Estimate.of(point.per_token(), d.TIME)} on average",
        f"full, it serves {Estimate.of(server.most_rate, d.REQUEST_RATE)}; it is bound by {bottleneck(job)}",
    )


def _more_nodes(scenario: Scenario, name: str, wanted: Real, too_few: int, is_redeployed: bool = False) -> Advice:
    job, devices = serving.served(scenario, name), job_devices(scenario, name)
    per_node, unit = scenario.count(f"{node_path(scenario, name)}.accelerators"), _unit(scenario, job)
    for _ in range(TRIES):
        short = float(np.quantile(wanted / np.maximum(job.capacity, TINY), 1 - FAILS_UP_TO))
        if not _assured(job) and (middle(job.best.fits) or deployments.is_stated(scenario, name)):
            is_in_time = np.quantile(job.best.capacity(replace(job.targets, per_token=math.inf)), FAILS_UP_TO) > 0
            return Advice(fix=NO_SIZE.format("speculation, " if is_in_time else "shorter prompts, "))
        devices = unit * math.ceil(devices * (max(short, STEP) if _assured(job) else 2) / unit)
        if devices > MOST_NODES * per_node:
            break
        edits = sizing.grown(scenario, name, devices)
        edits |= upgrades.edits_of(upgrades.to_build(scenario.edited(edits)))
        job = serving.served(scenario.edited(edits), name)
        if Outcome.of(job.capacity - wanted).holds:
            size = counted(job.nodes, "node") if devices % per_node == 0 else counted(devices, "accelerator")
            shape = f", as {deployments.describe(job.server.deployment)}," * is_redeployed
            step = f"Give {name} {size}{shape} to be sure of the load."
            likely = max(math.ceil(job.nodes * middle(wanted / np.maximum(job.capacity, TINY))), too_few + 1)
            perhaps = f"At the model's median {likely:,} would do, which a benchmark could show." * (
                likely < WORTH_A_TEST * job.nodes
            )
            return Advice(fix=(step, perhaps), edits=edits, carried_out=(step,))
    return Advice(fix="No size that was tried carries the load. Use a smaller model, or several clusters.")


def _unit(scenario: Scenario, job: Served) -> int:
    """The fewest accelerators by which the job can grow and keep its stated shape."""
    name, plan = job.workload, job.server.deployment
    is_in_nodes = f"workloads.{name}.accelerators" not in scenario
    node = scenario.count(f"{node_path(scenario, name)}.accelerators") if is_in_nodes else 1
    if service.prefill_devices(scenario, name):
        return math.lcm(node, job_devices(scenario, name) // math.gcd(int(plan.workers), int(plan.prefill_workers)))
    return math.lcm(node, int(plan.decoding.size))


def _assured(job: Served) -> float:
    return float(np.quantile(job.capacity, FAILS_UP_TO))


def _rate(capacity: Real) -> str:
    return show(middle(capacity), d.REQUEST_RATE)
