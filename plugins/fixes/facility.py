"""Racks, cooling, power, the number of nodes, and spares."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import draw
from claimcheck.estimates.equipment import load, racks, schedule
from claimcheck.estimates.margins import least_for
from claimcheck.estimates.sizing import racked, resized
from claimcheck.estimates.workloads import domain_nodes, node_of, pool_of, pools
from claimcheck.exploring.design import Design
from claimcheck.exploring.options import Lever, Option
from claimcheck.proposal.words import mid_sentence
from claimcheck.review import Result, Threshold
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, listed, show
from claimcheck.verdicts import BreakEven, Outcome, Unproven

from ...models import middle, power
from .figures import raised

AVAILABLE, CAPACITY = "facility.power_available", "facility.cooling_capacity"
REQUIREMENT = "proposed as a requirement: confirm it with the facility"
RATING = "check:power_budget"
SAFE_CAP = 0.02
"""The share of the samples in which a cap may still be too high."""
DENSITIES = (1, 2, 3, 4, 6, 8, 12, 16)
FLOOR_KILOWATTS = 10.0
"""A rack position is taken to be rented as at least this much power, so that floor space is not free."""


def _rent(scenario: Scenario, kilowatts: float) -> float:
    return max(kilowatts, 0.0) * scenario.median("economics.colocation") * 12


def _rack_options(design: Design, faults: list[Result]) -> Iterator[Option]:
    """Each density with each way of cooling that is no weaker than the hall's."""
    with suppress(Unproven):
        scenario = design.scenario
        for rack in racks.judged(scenario):
            now, is_whole = racks.method(scenario, rack.pool), racks.is_rack_scale(scenario, rack.pool)
            if not rack.is_known and rack.pool != pools(scenario)[0]:
                continue
            methods = list(racks.METHODS)[list(racks.METHODS).index(now or "air") :]
            node = node_of(rack.pool)
            if f"{node}.liquid_share" not in scenario and now != "direct_liquid":
                methods.remove("direct_liquid")  # that would be another server, with cold plates
            height = scenario.get(f"{node}.rack_units", max(scenario.count(f"{node}.accelerators"), 1))
            most = rack.nodes_each - 1 if rack.is_known else scenario.extremes("facility.rack_units")[0] / height
            fewer = [n for n in DENSITIES if not is_whole and n <= most]
            for nodes in [rack.nodes_each, *fewer[::-1]] if rack.is_known else fewer[::-1]:
                for method in methods if any(Topic.COOLING in f.topics for f in faults) else methods[:1]:
                    yield _racked(scenario, rack, nodes, method, faults[0].edits)
        for fault in faults:
            if fault.break_even and fault.break_even.path == racks.RACK_LIMIT:
                figure, count = raised(fault.break_even), middle(racks.racks(scenario, pools(scenario)[0]).count)
                more = count * (fault.break_even.value - scenario.median(fault.break_even.path)) / 1e3
                yield Option(
                    f"Bring {figure} to each rack", {fault.break_even.path: figure}, REQUIREMENT, _rent(scenario, more)
                )


def _whole_racks(design: Design, _: list[Result]) -> Iterator[Option]:
    """A rack-scale system comes in its own rack."""
    with suppress(Unproven):
        for pool in pools(design.scenario):
            if (domain := domain_nodes(design.scenario, node_of(pool))) > 1:
                path = racks.density_path(design.scenario, pool)
                yield Option(f"Put each scale-up domain of {domain} nodes in one rack", {path: domain}, REQUIREMENT)


def _racked(scenario: Scenario, rack: racks.Racks, nodes: int, method: str, advised: dict[str, Any]) -> Option:
    words, edits = [], dict[str, Any]()
    if nodes != rack.nodes_each or not rack.is_known:
        words, edits = [f"put {counted(nodes, 'node')} in a rack"], racked(scenario, rack.pool, rack.path, nodes)
    if method != racks.method(scenario, rack.pool):
        words.append(f"cool with {racks.METHODS[method]}")
        edits |= {racks.cooling_path(scenario, rack.pool): method, "facility.rack_cooling_limit": None}
    heat = least_for(CAPACITY, load.sustained(scenario) + scenario.get("facility.existing_load", 0.0), d.POWER)
    if CAPACITY not in scenario or heat.value > scenario.median(CAPACITY):
        edits |= heat.edit
        words.append(f"provide {edits[CAPACITY]} of cooling")
    positions = middle(
        racks.racks(scenario.vary({rack.path: nodes}), rack.pool).count - racks.racks(scenario, rack.pool).count
    )
    is_advised = bool(advised) and advised.items() <= edits.items()
    title = listed(words)
    rent = _rent(scenario, positions * FLOOR_KILOWATTS)
    return Option(title[:1].upper() + title[1:], edits, REQUIREMENT, rent, CAPACITY not in edits, is_advised)


def _power_options(design: Design, faults: list[Result]) -> Iterator[Option]:
    """Each leaves the rated power within the supply: by a larger supply, a cap on the nodes, or fewer of them."""
    scenario = design.scenario
    points = [fault.break_even for fault in faults if fault.break_even and fault.break_even.path == AVAILABLE]
    if not points:
        return
    point = max(points, key=lambda point: point.value)
    if AVAILABLE not in scenario:
        rating = design.change({AVAILABLE: raised(point)}).result(RATING).break_even
        figure = raised(rating or point)
        yield Option(f"Secure {figure} of power", {AVAILABLE: figure}, REQUIREMENT, is_priced=False)
        return
    yield replace(_supply(scenario, point), is_advised=True)
    if "cluster.nodes" not in scenario or not scenario.count("node.accelerators"):
        return
    for lesser in (other for other in points if other.value < point.value):
        supply = _supply(scenario, lesser)
        for cap in _capped(design.change(supply.edits)):
            title = f"{supply.title}, and {mid_sentence(cap.title)}"
            yield Option(title, {**supply.edits, **cap.edits}, REQUIREMENT, supply.yearly + cap.yearly, is_advised=True)
    yield from _capped(design)
    limit = min((fault.bound or {}).get("at_most", np.inf) for fault in faults)
    yield from _fewer_nodes(design, _most_nodes(scenario, limit))


def _supply(scenario: Scenario, point: Threshold) -> Option:
    figure, short = raised(point), point.value - scenario.median(AVAILABLE)
    title = f"Find {show(short, d.POWER)} more power, for {figure} in all"
    return Option(title, {AVAILABLE: figure}, REQUIREMENT, _rent(scenario, short / 1e3))


def _most_nodes(scenario: Scenario, limit: float) -> int:
    """Whose rating the limit is sure to cover, in whole scale-up domains."""

    def falls_short(nodes: int) -> bool:
        return not Outcome.of(limit - load.rated(scenario.vary({"cluster.nodes": nodes}))).holds

    fed = bisect_left(range(1, scenario.count("cluster.nodes") + 1), True, key=falls_short)
    return fed - fed % domain_nodes(scenario, "node")


def _fewer_nodes(design: Design, nodes: int) -> Iterator[Option]:
    """A job that no longer fits takes the largest size that its layout and batch divide."""
    scenario, now = design.scenario, design.scenario.count("cluster.nodes")
    jobs_now = [job.nodes or 0 for name, job in scenario.spec.workloads.items() if not pool_of(scenario, name)]
    if len(jobs_now) > 1 and nodes < sum(jobs_now) <= now:
        return  # jobs that run side by side would have to take each other's nodes
    edits = resized(scenario, "cluster.nodes", nodes)
    edits |= {
        f"acceptance.{n}.nodes": nodes for n, test in enumerate(scenario.spec.acceptance) if (test.nodes or 0) > nodes
    }
    too_large = [
        name
        for name, job in scenario.spec.workloads.items()
        if (job.nodes or 0) > nodes and not pool_of(scenario, name)
    ]
    sizes = sorted({n for step in (1, 3) for n in (step << shift for shift in range(20)) if n <= nodes}, reverse=True)
    for size in sizes[:4] if nodes > 0 else ():
        resizing = edits | {f"workloads.{name}.nodes": size for name in too_large}
        if design.change(resizing).reviewer.scenario:
            jobs = f", and run {listed(too_large)} on {size:,}" if too_large else ""
            yield Option(
                f"Build {counted(nodes, 'node')}{jobs}", resizing, yearly=_yearly_output(scenario) * (1 - nodes / now)
            )
            return


def _capped(design: Design) -> Iterator[Option]:
    """The highest cap at which the supply covers the rating."""
    scenario, node, typical = design.scenario, node_of(""), design.scenario.at_medians()
    over = load.rated(scenario) - (design.verdict(RATING).bound or {}).get("at_most", np.inf)
    each = draw.peak_node(scenario, node) - over / scenario.count("cluster.nodes")
    if np.any(over > 0) and (cap := float(np.quantile(each, SAFE_CAP))) > 0:
        point = BreakEven.at(f"{node}.power_cap", cap, d.POWER, upwards=False)
        devices = typical[f"{node}.accelerators"] * typical[f"{node}.accelerator.power"]
        slowdown = scenario["assumptions.cap_slowdown"]
        speed = float(np.mean(power.capped_speed(draw.sustained_node(scenario, node), point.value, devices, slowdown)))
        yield Option(f"Cap each node at {point.shown}", point.edit, yearly=_yearly_output(scenario) * (1 - speed))


def _yearly_output(scenario: Scenario) -> float:
    return middle(schedule.hourly_value(scenario.at_medians(), ("",))) * d.YEAR / d.HOUR


LEVERS: tuple[Lever, ...] = (
    Lever("power", (Topic.POWER,), _power_options, must_hold=("power_budget",)),
    Lever("whole racks", (Topic.CONSISTENCY,), _whole_racks),
    Lever("racks and cooling", (Topic.COOLING, Topic.RACKS), _rack_options),
)
