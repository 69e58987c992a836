"""Acceptance tests to write into a proposal, each with a figure to reach."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import benchmark, machine, serving, training
from claimcheck.estimates.healthy import healthy_bandwidth
from claimcheck.estimates.workloads import is_training, job_devices, job_nodes, networked_workloads, pool_of
from claimcheck.models import Real, collectives, middle
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, round_as_shown, show_exact
from claimcheck.verdicts import NotApplicable, Unproven

COLLECTIVES = ("all_reduce", "all_to_all")
LARGE_MESSAGE = 8 * 2**30
"""Bytes: where the usual sweep of a collective ends."""
MARGIN = 0.1
"""How far below the model's median a healthy machine is allowed to be, in efficiency or bus bandwidth."""
SERVING_MARGIN = 0.25
"""The same for a serving rate, which also varies with the software."""
FIGURES = {
    "scaling_efficiency": (d.FRACTION, "a scaling efficiency of"),
    "step_time": (d.TIME, "a step of"),
    "tokens_per_second": (d.TOKEN_RATE, "a rate of"),
    "inference_throughput": (d.TOKEN_RATE, "a rate of"),
    "serving_capacity": (d.REQUEST_RATE, "a rate of"),
}
"""The kinds of claim whose figure a run of the workload gives."""


@dataclass(frozen=True)
class Mark:
    noun: str
    figure: str
    basis: str


@dataclass(frozen=True)
class ContractTest:
    entry: dict[str, Any]
    """As it is typed under `acceptance`."""
    wording: str


def tests(scenario: Scenario, ops: Iterable[str]) -> list[ContractTest]:
    """Each workload that spans nodes, at its full size, and these collectives on the largest job of each pool."""
    names, found = networked_workloads(scenario), list[ContractTest]()
    for name in names:
        entry = {"test": "workload", "workload": name, "nodes": job_nodes(scenario, name)}
        found += _marked(entry, name, [*_promised(scenario, name)] or [*_healthy(scenario, name)])
    largest = {pool_of(scenario, name): name for name in sorted(names, key=lambda name: job_nodes(scenario, name))}
    for op in dict.fromkeys(ops):
        for pool, name in largest.items():
            entry = {"test": op, **({"workload": name} if pool else {}), "nodes": job_nodes(scenario, name)}
            found += _marked(entry, op.replace("_", "-"), [*_bus_bandwidth(scenario, name, op)])
    return found


def demand(is_installed: bool) -> str:
    """The words that ask for a test. No payment is open on a machine that stands already."""
    return "Run" if is_installed else "Make final payment depend on"


def edits(scenario: Scenario, added: list[ContractTest]) -> dict[str, Any]:
    return {f"acceptance.{n}": test.entry for n, test in enumerate(added, len(scenario.spec.acceptance))}


def _marked(entry: dict[str, Any], subject: str, marks: list[Mark]) -> list[ContractTest]:
    """One test for each figure. Work that no model times has none."""
    run = f"{subject} on {counted(entry['nodes'], 'node')}"
    return [
        ContractTest(entry | {"at_least": mark.figure}, f"{run} reaches {mark.noun} {mark.figure} ({mark.basis})")
        for mark in marks
    ] or [ContractTest(entry, f"{run} reaches a figure that you must agree on")]


def _promised(scenario: Scenario, workload: str) -> Iterator[Mark]:
    """The figures claimed for the job as it will run, and the load that it must carry."""
    nodes, load = job_nodes(scenario, workload), f"workloads.{workload}.request_rate"
    wanted = scenario.extremes(load)[1] if load in scenario else 0.0
    for claim in scenario.proposal.claims:
        is_whole = claim.keys.get("nodes", nodes) == nodes and "baseline_nodes" not in claim.keys
        if claim.workload == workload and claim.kind in FIGURES and is_whole:
            dimension, noun = FIGURES[claim.kind]
            bound = claim.bound.times(job_devices(scenario, workload)) if claim.is_per_accelerator else claim.bound
            figure = bound.window[1 if dimension is d.TIME else 0]
            if 0 < figure < math.inf and not (dimension is d.REQUEST_RATE and figure < wanted):
                wanted = 0.0 if dimension is d.REQUEST_RATE else wanted
                yield Mark(noun, _typed(figure, dimension), f"the claim {claim.id}")
    if wanted:
        yield Mark("a rate of", _typed(wanted, d.REQUEST_RATE), "its load")


def _healthy(scenario: Scenario, workload: str) -> Iterator[Mark]:
    with suppress(Unproven, NotApplicable):
        if is_training(scenario, workload):
            yield _below("a scaling efficiency of", training.run(scenario, workload).efficiency, d.FRACTION, MARGIN)
        elif scenario.word(f"workloads.{workload}.type") == "inference":
            rate = serving.served(scenario, workload).capacity
            if middle(rate) > 0:
                yield _below("a rate of", rate, d.REQUEST_RATE, SERVING_MARGIN)


def _bus_bandwidth(scenario: Scenario, workload: str, op: str) -> Iterator[Mark]:
    with suppress(Unproven):
        test = benchmark.on(scenario, op, job_nodes(scenario, workload), job_devices(scenario, workload), LARGE_MESSAGE)
        if not pool_of(scenario, workload) and (healthy := healthy_bandwidth(scenario, test)):
            figure = _typed(round_as_shown(healthy, d.BANDWIDTH, math.floor), d.BANDWIDTH)
            yield Mark("a bus bandwidth of", figure, "what healthy machines reach on such links")
            return
        network = machine.network(scenario, pool_of(scenario, workload), job_nodes(scenario, workload))
        rate = collectives.bus_bandwidth(op, collectives.place(network, job_devices(scenario, workload)), LARGE_MESSAGE)
        yield _below("a bus bandwidth of", rate, d.BANDWIDTH, MARGIN)


def _below(noun: str, samples: Real, dimension: d.Dimension, margin: float) -> Mark:
    figure = round_as_shown(middle(samples) * (1 - margin), dimension, math.floor)
    return Mark(noun, _typed(figure, dimension), f"the model's median less {percent(margin)}")


def _typed(value: float, dimension: d.Dimension) -> str:
    return show_exact(value, dimension).replace(",", "")
