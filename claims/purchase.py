"""How many of each part the design needs, and what it all costs."""

from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import bill, fabrics, layers, racks
from claimcheck.estimates.equipment.layers import BillLine
from claimcheck.estimates.workloads import accelerators, bought_pools, is_rented, pools_named
from claimcheck.kinds import claim_kind, compare
from claimcheck.proposal import fields
from claimcheck.proposal.model import Claim
from claimcheck.proposal.value_types import POOL_OR_CLUSTER
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, show
from claimcheck.verdicts import Advice, Estimate, Judgement, Outcome, Unproven

from ..models import Real, middle

KEYS = {"component": fields.choice(*layers.COMPONENTS, racks="compute_racks"), "pool": POOL_OR_CLUSTER}
IN_NODES = layers.POOL_LAYERS[layers.compute].components
HOUSING = layers.POOL_LAYERS[layers.housing].components
FABRIC = layers.POOL_LAYERS[layers.switching].components + layers.POOL_LAYERS[layers.optics].components


@claim_kind(
    "component_count",
    d.COUNT,
    keys=KEYS,
    required=("component",),
    severity="medium",
    problem="A count of parts is wrong",
    topics=(Topic.PARTS,),
)
def component_count(scenario: Scenario, claim: Claim) -> Judgement:
    """A line of the bill of materials, for all that is bought or for one `pool`."""
    component = claim.choice("component")
    pools = pools_named(scenario, claim, bought_pools(scenario))
    _needs_inputs(scenario, component, pools)
    found = _lines(scenario, component, pools)
    count: Real = sum(line.count for line in found)
    judgement = compare(claim, count, d.COUNT, f"The number of {component.replace('_', ' ')} is")
    outcome = Outcome.of(claim.bound.margin(count))  # a count is exact, so a range of them settles nothing
    if outcome.verdict == "fails" and _rests_on_a_guess(scenario, component):
        guess = "the switch and the shape of a group" if fabrics.is_dragonfly(scenario) else "the switch"
        judgement, outcome = judgement.amended(fix=f"State {guess}: this count assumes one."), Outcome("unproven")
    elif outcome.verdict == "fails" and component.startswith("out_of_band") and not _has_density(scenario, pools):
        fix = "State the nodes in a rack: this count assumes the racks, and so their PDUs."
        judgement, outcome = judgement.amended(fix=fix), Outcome("unproven")
    return judgement.advised(partial(_basis, found), outcome=outcome, cause="bill of materials")


@claim_kind(
    "cost",
    d.MONEY,
    problem="The cost is not what is claimed",
    accelerators=lambda scenario, _: sum(accelerators(scenario, pool) for pool in bought_pools(scenario)),
)
def cost(scenario: Scenario, claim: Claim) -> Judgement:
    """The purchase price of the bill of materials; or, for rented capacity, the rate times the term."""
    total = bill.known_total(scenario)
    subject = "The rent for the term is" if is_rented(scenario) else "Without the building, the equipment costs"
    damage = claim.bound.shortfall(total, more_is_better=False)
    return compare(claim, total, d.MONEY, subject).advised(partial(_by_layer, scenario), damage=damage)


def _by_layer(scenario: Scenario) -> Advice:
    lines = [line for line in bill.lines(scenario) if middle(line.cost)]
    costs: dict[str, Real] = {}
    for line in lines:
        costs[line.layer] = costs.get(line.layer, 0.0) + line.cost
    split = ", ".join(f"{layer.lower()} {show(middle(part), d.MONEY)}" for layer, part in costs.items())
    return Advice(
        why="A budget that falls short buys fewer nodes." + f" It is made of {split}." * bool(split),
        fix="Replace the default prices with quotes."
        if np.ptp(bill.total(scenario))
        else "Raise the budget, or take less.",
        working=tuple(f"{line.component}: {Estimate.of(line.cost, d.MONEY)}" for line in lines),
    )


def _basis(lines: list[BillLine]) -> Advice:
    sized_from = "; ".join(dict.fromkeys(line.sized_from for line in lines))
    why = f"It follows from: {sized_from}. What is not on the order is found missing during the build."
    working = (
        f"{line.pool or 'cluster'}: {Estimate.of(line.count, d.COUNT)}, from {line.sized_from}" for line in lines
    )
    return Advice(why=why if lines else "The design has none.", working=tuple(working))


def _needs_inputs(scenario: Scenario, component: str, pools: tuple[str, ...]) -> None:
    """Raises Unproven for a part that this fabric has by another name or shares, and for a guess at the racks."""
    is_tiered = component.partition("_")[0] in ("leaf", "spine", "core")
    if is_tiered and fabrics.is_dragonfly(scenario):
        fix = f"Count its {listed([name.replace('_', ' ') for name in layers.IN_GROUPS])}."
        raise Unproven("A dragonfly has no leaves, spines or cores.", fix, "fabric.topology")
    if component in layers.IN_GROUPS and not fabrics.is_dragonfly(scenario):
        raise Unproven("Only a dragonfly has groups.", "Count its leaves and spines.", "fabric.topology")
    if component in FABRIC and any(not set(fabrics.members(scenario, pool)) <= set(pools) for pool in pools):
        raise Unproven("The pools share one fabric, so its parts belong to none of them.", "Remove pool.", "fabric")
    if component not in (*IN_NODES, *HOUSING, "node_links"):
        scenario.choice("fabric.topology")  # unproven if it is `other`
    if component in (*HOUSING, "pdus"):
        for pool in pools:
            if not racks.racks(scenario, pool).is_known:
                scenario.input(racks.density_path(scenario, pool))


def _has_density(scenario: Scenario, pools: tuple[str, ...]) -> bool:
    return all(racks.racks(scenario, pool).is_known for pool in pools)


def _lines(scenario: Scenario, component: str, pools: tuple[str, ...]) -> list[BillLine]:
    """Only the layer that has the component is sized, so that the result rests on nothing else."""
    found: list[BillLine] = []
    for size, layer in layers.POOL_LAYERS.items():
        if component in layer.components:
            found += (replace(line, pool=pool) for pool in pools for line in size(scenario, pool))
    for size_shared, layer in layers.SHARED_LAYERS.items():
        if component in layer.components:
            found += size_shared(scenario, pools)
    return [line for line in found if line.component == component]


def _rests_on_a_guess(scenario: Scenario, component: str) -> bool:
    """A default that has one value must not be what fails a count."""
    if component not in FABRIC or component == "node_links":
        return False
    if fabrics.is_dragonfly(scenario):
        if not all(scenario.is_written(f"fabric.group.{key}") for key in ("nodes", "switches")):
            return True
        if component in ("groups", "group_switches"):
            return False
        return component != "global_links" or not scenario.is_written(fabrics.GLOBAL_LINKS)
    if component == "leaf_switches" and scenario.is_written("fabric.nodes_per_leaf"):
        return False
    return scenario.input("fabric.switch.ports").origin == "default"
