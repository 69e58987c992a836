"""Whether the proposal agrees with itself."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from claimcheck.checks import modelled_check
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import racks
from claimcheck.estimates.shape import transformer
from claimcheck.estimates.workloads import domain_nodes, node_of, pools, size_of
from claimcheck.proposal import rack_sizes
from claimcheck.proposal.words import words
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, listed, percent, show, show_exact, show_quantity
from claimcheck.verdicts import ROUNDING, Judgement, NotApplicable, Outcome

from ..models import middle

SIZE_MISMATCH = 0.1
"""By how much a stated parameter count may differ from what the stated shape holds."""
OF_A_MODEL = (
    *("model", "layout", "global_batch", "tokens", "sequence_length", "lora", "optimizer", "expert_dispatch"),
    *("batch", "input_length", "output_length"),
)
"""The keys that show a workload to train or serve."""
MOST_RACKS = 2
"""That the copper of one scale-up domain is taken to join."""


@dataclass(frozen=True)
class Pair:
    agrees: bool
    at: str
    otherwise: str
    stops_the_job: bool = False


@modelled_check(
    "consistency",
    "The proposal agrees with itself",
    "high",
    problem="The proposal contradicts itself",
    why="One of the figures is wrong, and so are the results that use it.",
    topics=(Topic.CONSISTENCY,),
)
def consistency(scenario: Scenario, _: str) -> Judgement:
    comparisons = [
        item
        for source in (_phases, _shares, _sizes, _leaves, _racks, _rack_counts, _nodes, _models, _types)
        for item in source(scenario)
    ]
    if not comparisons:
        raise NotApplicable("The proposal has no figures that could contradict each other.")
    clashes = [comparison for comparison in comparisons if not comparison.agrees]
    if not clashes:
        return Judgement(Outcome.known(True), f"No two figures contradict each other, of {len(comparisons)} compared.")
    wrong = list(dict.fromkeys(words(clash.at) for clash in clashes))
    return Judgement(
        Outcome.known(False),
        what=clashes[0].otherwise,
        notes=tuple(clash.otherwise for clash in clashes[1:]),
        fix=f"Correct {listed(wrong)}, or the figure that it contradicts.",
        severity="blocking" if any(clash.stops_the_job for clash in clashes) else None,
        at=clashes[0].at,
    )


def _phases(scenario: Scenario) -> Iterator[Pair]:
    cluster = scenario.spec.cluster
    if cluster and cluster.phases and "cluster.nodes" in scenario:
        total = sum(scenario.count(f"cluster.phases.{index}.nodes") for index in range(len(cluster.phases)))
        what = f"The phases add up to {total:,} nodes, and the cluster has {scenario.count('cluster.nodes'):,}."
        yield Pair(total == scenario.count("cluster.nodes"), "cluster.phases", what)


def _shares(scenario: Scenario) -> Iterator[Pair]:
    by_pool: dict[str | None, list[str]] = {}
    for name, workload in scenario.spec.workloads.items():
        if workload.share:
            by_pool.setdefault(workload.pool, []).append(f"workloads.{name}.share")
    for paths in by_pool.values():
        total = sum(scenario.extremes(path)[0] for path in paths)
        yield Pair(total <= 1 + ROUNDING, paths[-1], f"The workloads' shares add up to {percent(total)}.")
    for name, workload in scenario.spec.workloads.items():
        if not workload.share and workload.pool in by_pool:
            path = f"workloads.{name}.share"
            yield Pair(scenario.median(path) > ROUNDING, path, f"The other workloads' shares leave {name} nothing.")


def _sizes(scenario: Scenario) -> Iterator[Pair]:
    spec = scenario.spec
    homes = {name: workload.pool or "" for name, workload in spec.workloads.items()}
    uses = [
        (f"workloads.{name}.nodes", f"A {name} job", job.nodes, homes[name]) for name, job in spec.workloads.items()
    ]
    uses += [
        (f"acceptance.{n}.nodes", "An acceptance test", test.nodes, homes.get(test.workload or "", ""))
        for n, test in enumerate(spec.acceptance)
    ]
    uses += [
        (f"claims.{c.id}.nodes", f"The claim {c.id}", c.keys.get("nodes"), homes.get(c.workload, ""))
        for c in scenario.proposal.claims
    ]
    for path, user, nodes, pool in uses:
        if nodes and size_of(pool) in scenario:
            size = scenario.count(size_of(pool))
            home = f"the pool {pool}" if pool else "the cluster"
            what = f"{user} needs {nodes:,} nodes, and {home} has {size:,}."
            yield Pair(nodes <= size, path, what, stops_the_job=path.startswith("workloads."))


def _leaves(scenario: Scenario) -> Iterator[Pair]:
    per_leaf = scenario.spec.fabric.nodes_per_leaf if scenario.spec.fabric else None
    for name, test in scenario.spec.evidence.items():
        if per_leaf and test.nodes and test.leaves:
            what = f"{name} puts {test.nodes:,} nodes under {test.leaves:,} leaves, which hold {per_leaf:,} each."
            fits = test.nodes <= test.leaves * scenario.count("fabric.nodes_per_leaf")
            yield Pair(fits, f"evidence.{name}.leaves", what)


def _racks(scenario: Scenario) -> Iterator[Pair]:
    for pool in pools(scenario):
        path, domain = racks.density_path(scenario, pool), domain_nodes(scenario, node_of(pool))
        if path in scenario and domain > 1:
            what = (
                f"A rack holds {scenario.count(path)} nodes, "
                f"and a scale-up domain of {domain} nodes spans {MOST_RACKS} racks at most."
            )
            yield Pair(scenario.count(path) * MOST_RACKS >= domain, path, what)


def _rack_counts(scenario: Scenario) -> Iterator[Pair]:
    for group in rack_sizes.groups(scenario.spec, scenario.proposal.inputs):
        if group.racks in scenario and group.density in scenario:
            count, nodes, each = map(scenario.count, (group.racks, group.nodes, group.density))
            what = f"{counted(count, 'rack')} of {each:,} hold {count * each:,} nodes, and there are {nodes:,}."
            is_full = (
                math.ceil(nodes / each) == count or math.ceil(nodes / count) == each
            )  # but for one rack, or evenly
            yield Pair(is_full and count <= nodes, group.racks, what)


def _nodes(scenario: Scenario) -> Iterator[Pair]:
    for node, key in product(map(node_of, pools(scenario)), ("power", "sustained_power")):
        path = f"{node}.{key}"
        if path in scenario and scenario.input(path).is_written and scenario.count(f"{node}.accelerators"):
            least = scenario.count(f"{node}.accelerators") * scenario.extremes(f"{node}.accelerator.power")[0]
            given = scenario.input(path).shown
            what = f"A node is given {given}, and its accelerators alone draw {show_exact(least, d.POWER)}."
            yield Pair(scenario.extremes(path)[1] >= least, path, what)


def _models(scenario: Scenario) -> Iterator[Pair]:
    for name, workload in scenario.spec.workloads.items():
        model = workload.model
        if model and model.parameters and model.attention != "other" and (model.id or (model.layers and model.hidden)):
            held, stated = middle(transformer(scenario.at_medians(), name).parameters), model.parameters.median
            what = (
                f"The model of {name} is said to have {show_quantity(model.parameters)} parameters, "
                f"and its shape holds {show(held, d.NUMBER)}."
            )
            yield Pair(abs(held / stated - 1) <= SIZE_MISMATCH, f"workloads.{name}.model.parameters", what)


def _types(scenario: Scenario) -> Iterator[Pair]:
    """Calling a training job something else must not spare it the checks of training."""
    foreign = {"inference": ("checkpoint", "global_batch"), "hpc": OF_A_MODEL}
    for name, workload in scenario.spec.workloads.items():
        kind = scenario.word(f"workloads.{name}.type")
        for key in (key for key in foreign.get(kind, ()) if getattr(workload, key)):
            what = f"{name} is of the type {kind}, which has no {key.replace('_', ' ')}."
            yield Pair(False, f"workloads.{name}.type", what)
        if kind == "training" and scenario.is_written(size := f"workloads.{name}.checkpoint.bytes_per_parameter"):
            what = f"{name} saves {scenario.input(size).shown} a parameter, and the weights alone take 1 B or more."
            yield Pair(scenario.extremes(size)[0] >= 1, size, what)
