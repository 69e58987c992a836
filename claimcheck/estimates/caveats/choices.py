"""The choices of a cluster that the proposal leaves out. A fact may default, and a choice may not."""

from collections.abc import Iterator
from contextlib import suppress

from claimcheck.engine.scenario import Scenario, derived
from claimcheck.estimates import failures
from claimcheck.estimates.equipment.fabrics import is_dragonfly
from claimcheck.estimates.measured import durations
from claimcheck.estimates.workloads import (
    domain_nodes,
    has_model,
    job_nodes,
    main_workloads,
    node_path,
    pool_of,
    size_of,
    training_workloads,
)
from claimcheck.models import larger, middle
from claimcheck.proposal.value_types import FASTEST_ADAPTER
from claimcheck.proposal.words import words
from claimcheck.units.dimensions import TIME
from claimcheck.units.show import show
from claimcheck.verdicts import Caveat, Judgement, Outcome, Unproven

CAUSE = "unstated choices"
RATIO, POD_RATIO = "fabric.oversubscription", "fabric.pod.oversubscription"
GIVE_THE_RATIO = ("fabric.uplinks.count", "fabric.group.global_links")
THINNEST_RATIO = 64.0
LONGEST = {"input_length": 32768.0, "output_length": 8192.0}
SLOWEST_ADAPTER = 1e9 / 8
"""The worst choices that are tried. What holds even on these does not turn on the choice."""


@derived
def caveats(scenario: Scenario) -> tuple[Caveat, ...]:
    found: list[Caveat] = []
    for workload in scenario.spec.workloads:
        for source in (_model, network, _interval, _lengths):
            with suppress(Unproven):  # the checks that need the same input say so
                found += source(scenario, workload)
    return tuple(found)


def network(scenario: Scenario, workload: str) -> Iterator[Caveat]:
    """Adapters, where a job spans nodes; and the ratio of each tier that it crosses."""
    node, nodes = node_path(scenario, workload), job_nodes(scenario, workload)
    if nodes <= domain_nodes(scenario, node):
        return
    count, speed = f"{node}.nics.count", f"{node}.nics.speed"
    if count in scenario and (_is_default(scenario, count) or _is_default(scenario, speed)):
        yield Caveat(
            "left_out",
            (f"{node}.nics", count, speed),
            what=f"The proposal does not say what adapters a node has, and {workload} spans nodes.",
            why="The adapters decide how long every accelerator waits for the others.",
            fix="State the adapters, such as 8 × 400 Gb/s.",
            worst={count: 1.0, speed: SLOWEST_ADAPTER},
            best={count: larger(scenario[f"{node}.accelerators"], 1.0), speed: FASTEST_ADAPTER},
            cause=CAUSE,
            workload=workload,
            asked_by=("nic_bandwidth",),
        )
    if _is_default(scenario, RATIO) and not any(path in scenario for path in GIVE_THE_RATIO):
        # A leaf holds fewest at 1:1. The default's own leaf is that of the middle of its range.
        stated = scenario.is_written("fabric.nodes_per_leaf") or scenario.proposal.writes("fabric.group")
        leaf = scenario.count("fabric.nodes_per_leaf") if stated else _leaf_at_one_to_one(scenario)
        yield from _ratio(scenario, workload, RATIO, leaf, "groups" if is_dragonfly(scenario) else "leaves")
    if "fabric.pod.nodes" in scenario and _is_default(scenario, POD_RATIO):
        yield from _ratio(scenario, workload, POD_RATIO, scenario.count("fabric.pod.nodes"), "pods")


def _ratio(scenario: Scenario, workload: str, path: str, holds: int, groups: str) -> Iterator[Caveat]:
    """A scheduler that is blind to the topology may spread even a small job over the whole cluster."""
    nodes, size = job_nodes(scenario, workload), size_of(pool_of(scenario, workload))
    is_packed = scenario.flag("operations.scheduler.topology_aware") or size not in scenario
    if (nodes if is_packed else max(nodes, scenario.count(size))) > holds:
        spans = "spans" if nodes > holds else "may be placed across"
        yield Caveat(
            "left_out",
            (path,),
            what=f"The proposal does not say how oversubscribed the fabric is, and {workload} {spans} {groups}.",
            why=f"All traffic between {groups} shares their uplinks.",
            fix=f"State {words(path)}, such as 1:1.",
            worst={path: THINNEST_RATIO, "fabric.nodes_per_leaf": min(holds, scenario.count("fabric.nodes_per_leaf"))},
            best={path: 1.0},
            cause=CAUSE,
            workload=workload,
            asked_by=("oversubscription",),
        )


def _leaf_at_one_to_one(scenario: Scenario) -> int:
    ratio = scenario.median(RATIO)
    return max(round(scenario.count("fabric.nodes_per_leaf") * (1 + ratio) / (2 * ratio)), 1)


def model(workload: str) -> Caveat:
    path = f"workloads.{workload}.model"
    return Caveat(
        "left_out",
        (path, f"{path}.hidden"),
        what=f"The proposal does not say how large the model of {workload} is.",
        why="Memory, traffic and checkpoints all follow from it.",
        fix="Name the model, or give its number of parameters.",
        cause=CAUSE,
        workload=workload,
    )


def left_out(gap: Caveat) -> Judgement:
    """For the check that asks for the choice."""
    return Judgement(Outcome("unproven"), gap.what, gap.why, gap.fix, cause=CAUSE, at=gap.paths[0], omission="choice")


def _model(scenario: Scenario, workload: str) -> Iterator[Caveat]:
    is_timed = scenario.word(f"workloads.{workload}.type") != "hpc"
    if is_timed and workload in main_workloads(scenario) and not has_model(scenario, workload):
        yield model(workload)


def _interval(scenario: Scenario, workload: str) -> Iterator[Caveat]:
    path = f"workloads.{workload}.checkpoint.interval"
    is_main = workload in training_workloads(scenario) and workload in main_workloads(scenario)
    if is_main and not scenario.is_written(path) and durations.expects_interruption(scenario, workload):
        budget = failures.budget(scenario, workload)
        yield Caveat(
            "left_out",
            (path,),
            what=f"The proposal does not say how often {workload} saves a checkpoint.",
            why="At each interruption all work since the last save is lost.",
            fix=f"State the interval: the best is about {show(middle(budget.best_interval), TIME)}.",
            asked_by=("checkpoint_interval",),
            worst={path: larger(durations.wall_time(scenario, workload), budget.best_interval)},
            best={path: budget.best_interval},
            cause=CAUSE,
            workload=workload,
        )


def _lengths(scenario: Scenario, workload: str) -> Iterator[Caveat]:
    """A rate of requests says nothing of the work until their lengths are known."""
    for key, longest in LONGEST.items() if f"workloads.{workload}.request_rate" in scenario else ():
        if _is_default(scenario, path := f"workloads.{workload}.{key}"):
            yield Caveat(
                "left_out",
                (path,),
                what=f"The proposal gives a rate of requests for {workload}, and not {words(path)}.",
                why="The work of a request follows from its lengths.",
                fix=f"State {words(path)}, on average.",
                asked_by=("serving_capacity",),
                worst={path: longest},
                best={path: 2.0},
                cause=CAUSE,
                workload=workload,
            )


def _is_default(scenario: Scenario, path: str) -> bool:
    return path not in scenario.overrides and scenario.input(path).origin == "default"
