"""A collective benchmark on the proposal's hardware."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from claimcheck.engine.sampling import sample
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import machine
from claimcheck.models import Real, collectives, middle, smaller
from claimcheck.models.uncertainty import Spread
from claimcheck.proposal.model import Claim
from claimcheck.units.dimensions import BYTES
from claimcheck.units.show import counted, show, show_quantity
from claimcheck.verdicts import Unproven

LARGE_SIZE = "assumptions.collective_size"


@dataclass(frozen=True)
class Collective:
    op: str
    nodes: int
    accelerators: int
    ranks: int
    """More than the accelerators, where software sees several devices in each."""
    size: Real
    shown_size: str
    group: collectives.Group
    ceiling: Real
    """The bus bandwidth at the links' rated speeds."""

    @property
    def tier(self) -> int:
        return self.group.network.tier(self.nodes)

    @cached_property
    def typical(self) -> Real:
        return collectives.bus_bandwidth(self.op, self.group, self.size)

    @cached_property
    def startup_share(self) -> Real:
        """Software varies most where start-up time counts, and least where the wire is full."""
        timed = collectives.COLLECTIVES[self.op]
        share: Real = np.sqrt(timed(self.group, 0.0).seconds / timed(self.group, self.size).seconds)
        return share

    def bandwidth(self, scenario: Scenario, spread: Spread) -> Real:
        """With the model's own error."""
        scope = f"{self.op} at tier {self.tier}"
        if self.nodes == 2:
            scope += " on two nodes"
        startup = spread.traffic_factor(scenario.error("start-up", scope) * self.startup_share)
        return smaller(self.typical / spread.factor(scenario.error("collective", scope)) / startup, self.ceiling)


def ranks_per_accelerator(scenario: Scenario, node: str) -> int:
    """A fact of the part, so a proposal gives it only for one that the catalog does not have."""
    path = f"{node}.accelerator.ranks"
    if scenario.is_stated(path) and f"{node}.accelerator" in scenario:
        name = scenario.word(f"{node}.accelerator")
        if scenario.count(path) != (listed := int(scenario.catalog.entry("accelerator", name).figures.get("ranks", 1))):
            raise Unproven(f"{name} shows {counted(listed, 'device')} to software.", "Remove the other figure.", path)
    return scenario.count(path) if path in scenario else 1


def collective(scenario: Scenario, claim: Claim) -> Collective:
    op, (nodes, ranks) = claim.choice("op"), _participants(scenario, claim)
    if "size" in claim.keys:
        size, shown = sample(claim.keys["size"], "size"), show_quantity(claim.keys["size"])
    else:
        size, shown = scenario[LARGE_SIZE], scenario.input(LARGE_SIZE).shown
    return of_ranks(scenario, op, nodes, ranks, size, shown)


def of_ranks(scenario: Scenario, op: str, nodes: int, ranks: int, size: Real, shown: str = "") -> Collective:
    """Ranks fill one accelerator before the next."""
    accelerators = max(-(-ranks // ranks_per_accelerator(scenario, "node")), nodes)
    if accelerators < 2:
        raise Unproven("A collective needs two accelerators or more.", "Give more nodes.")
    return replace(on(scenario, op, nodes, accelerators, size, shown), ranks=ranks)


def on(scenario: Scenario, op: str, nodes: int, accelerators: int, size: Real, shown: str = "") -> Collective:
    shown = shown or show(middle(size), BYTES)
    group, wire = (
        collectives.place(tiers(scenario, "", nodes), accelerators) for tiers in (machine.network, machine.wires)
    )
    ranks = accelerators * ranks_per_accelerator(scenario, "node")
    return Collective(op, nodes, accelerators, ranks, size, shown, group, collectives.bus_bandwidth(op, wire, size))


def _participants(scenario: Scenario, claim: Claim) -> tuple[int, int]:
    """(Nodes, ranks). Ranks fill one node before the next."""
    per_node = scenario.count("node.accelerators") * ranks_per_accelerator(scenario, "node")
    if not per_node:
        raise Unproven("The cluster's nodes have no accelerators.", "Remove the claim.")
    ranks = claim.keys.get("ranks") or per_node * (claim.keys.get("nodes") or scenario.count("cluster.nodes"))
    nodes = -(-ranks // per_node)
    if claim.keys.get("nodes", nodes) != nodes:
        what = f"{ranks:,} ranks fill {counted(nodes, 'node')}, not {claim.keys['nodes']:,}."
        raise Unproven(what, "Give nodes or ranks, not both.")
    return nodes, ranks
