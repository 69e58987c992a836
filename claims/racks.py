"""Whether a rack can feed, hold and carry the nodes that are put in it."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import racks
from claimcheck.estimates.equipment.racks import RACK_LIMIT, Racks
from claimcheck.estimates.margins import UNLIMITED, covers, least_for, mean_share
from claimcheck.estimates.sizing import racked
from claimcheck.estimates.workloads import needs_hall, node_of, pools
from claimcheck.proposal.words import words
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.dimensions import Quantity
from claimcheck.units.show import counted
from claimcheck.verdicts import Advice, Bound, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, middle
from . import cooling

FLOOR_LIMIT = "facility.floor_load_limit"
HEIGHT = "facility.rack_units"
Measure = Callable[[Racks], Real]


@modelled_check(
    "rack_power",
    "A rack can feed its nodes",
    "high",
    problem="A rack cannot feed its nodes",
    why="Circuits are sized on the rating. When all nodes in a rack peak together, its breaker trips.",
    topics=(Topic.RACKS,),
)
def rack_power(scenario: Scenario, _: str) -> Judgement:
    """On rated power, or on the cap."""
    return _judge(scenario, lambda rack: rack.rated, d.POWER, "is rated at", RACK_LIMIT, is_lost=True)


@modelled_check(
    "floor_loading",
    "The floor can carry a rack",
    "high",
    problem="The floor cannot carry a rack",
    why="A floor that is overloaded sags or fails, and no rack can be installed until it is strengthened.",
    topics=(Topic.RACKS,),
)
def floor_loading(scenario: Scenario, _: str) -> Judgement:
    """A limit in kg is for one rack. One in kg/m² is taken over the rack's own footprint."""
    dimension = _floor_dimension(scenario)
    return _judge(scenario, partial(_weight, scenario), dimension, "loads the floor with", FLOOR_LIMIT, needs="weight")


@modelled_check(
    "rack_space",
    "The nodes fit the rack's height",
    "high",
    problem="The nodes do not fit in a rack",
    why="More racks are needed than are planned, with their floor space, feeds and longer cables.",
    topics=(Topic.RACKS,),
)
def rack_space(scenario: Scenario, _: str) -> Judgement:
    needs_hall(scenario)
    if not any(f"{node_of(pool)}.rack_units" in scenario for pool in pools(scenario)):
        raise NotApplicable("No node's height is known.")
    return _judge(scenario, partial(_height, scenario), d.RACK_UNITS, "takes", HEIGHT, needs="rack_units")


def _floor_dimension(scenario: Scenario) -> d.Dimension:
    limit = scenario.input(FLOOR_LIMIT).value if FLOOR_LIMIT in scenario else None
    return limit.dimension if isinstance(limit, Quantity) else d.FLOOR_LOAD


def _weight(scenario: Scenario, rack: Racks) -> Real:
    frame = 0.0 if racks.is_rack_scale(scenario, rack.pool) else scenario["assumptions.rack_weight"]
    weight = rack.nodes_each * scenario[f"{node_of(rack.pool)}.weight"] + frame
    if _floor_dimension(scenario) is d.MASS:
        return weight
    return weight / (scenario["assumptions.rack_width"] * scenario["assumptions.rack_depth"])


def _height(scenario: Scenario, rack: Racks) -> Real:
    return rack.nodes_each * scenario[f"{node_of(rack.pool)}.rack_units"]


def _judge(
    scenario: Scenario,
    measure: Measure,
    dimension: d.Dimension,
    verb: str,
    limit: str,
    needs: str = "",
    is_lost: bool = False,
) -> Judgement:
    """The worst rack of any pool. `needs` is a key that its node must have."""
    needs_hall(scenario)
    placed = racks.judged(scenario)
    known = [rack for rack in placed if not needs or f"{node_of(rack.pool)}.{needs}" in scenario]
    if not known:
        return unstated(f"{node_of(placed[0].pool)}.{needs}")
    rack = max(known, key=lambda rack: middle(measure(rack)))
    load = measure(rack)
    if not placed[0].is_known and Outcome.of(scenario.get(limit, UNLIMITED) - load).verdict != "fails":
        return unstated(placed[0].path)
    value = Estimate.of(load, dimension)
    if limit not in scenario:
        return unstated(limit, f"{rack.name} {verb} {value}.", value)
    outcome = covers(scenario[limit], load)

    def advise() -> Advice:
        point = least_for(limit, load, dimension)
        fix, edits = f"Raise {words(limit)} to {point.shown}.", dict[str, object](point.edit)
        if not outcome.holds and (fewer := _most_that_fit(scenario, rack, measure, limit)):
            others = _other_limits(scenario, rack)
            tightest = min(others, key=lambda name: others[name])
            also = f"{counted(fewer, 'node')} would meet this limit, but not {tightest}."
            is_tighter, fewer = others[tightest] < fewer, min(fewer, others[tightest])
            spread = counted(math.ceil(int(np.max(rack.count)) * rack.nodes_each / fewer), "rack")
            otherwise = f". {also}" if is_tighter else f", or raise the limit to {point.shown}."
            fix = f"Put {counted(fewer, 'node')} in a rack, which takes {spread}{otherwise}"
            edits = racked(scenario, rack.pool, rack.path, fewer)
        each = f"{counted(rack.nodes_each, 'node')} × {Estimate.of(load / rack.nodes_each, dimension)} = {value}"
        return Advice(fix=fix, edits=edits, break_even=point, working=(each,))

    return Judgement(
        outcome,
        what=f"{rack.name} {verb} {value}, and the limit is {scenario.input(limit).shown}.",
        value=value,
        bound=Bound(at_most=scenario.median(limit)),
        damage=mean_share(1 - scenario[limit] / load) if is_lost else None,
        severity="high",
        cause="rack density",
        at=rack.path if rack.path in scenario else limit,
        advise=advise,
    )


def _other_limits(scenario: Scenario, rack: Racks) -> dict[str, int]:
    """The most nodes that each limit of a rack allows, by its name. A limit that no number meets is left out."""
    measures: dict[str, Measure] = {RACK_LIMIT: lambda each: each.rated}
    for limit, key, measure in ((FLOOR_LIMIT, "weight", _weight), (HEIGHT, "rack_units", _height)):
        measures |= {limit: partial(measure, scenario)} if f"{node_of(rack.pool)}.{key}" in scenario else {}
    broken = {path: m for path, m in measures.items() if path in scenario and not covers(scenario[path], m(rack)).holds}
    most = {words(path): _most_that_fit(scenario, rack, measure, path) for path, measure in broken.items()}
    return {name: nodes for name, nodes in most.items() if nodes} | {"the cooling": cooling.most_nodes(scenario, rack)}


def _most_that_fit(scenario: Scenario, rack: Racks, measure: Measure, limit: str) -> int:
    """0 for a rack-scale system, which comes whole."""
    if racks.is_rack_scale(scenario, rack.pool):
        return 0
    by_proportion = int(rack.nodes_each * scenario.median(limit) / middle(measure(rack)))
    for nodes in range(min(by_proportion + 1, rack.nodes_each - 1), max(by_proportion - 4, 0), -1):
        if Outcome.of(scenario[limit] - measure(racks.racks(scenario.vary({rack.path: nodes}), rack.pool))).holds:
            return nodes
    return 0
