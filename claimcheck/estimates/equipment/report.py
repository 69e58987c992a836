"""The bill of materials as plain data, with its cable map, power and schedule. Values are SI."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import bill, cabling, fabrics, load, prices, racks, schedule
from claimcheck.estimates.equipment.layers import COMPONENTS, BillLine
from claimcheck.estimates.workloads import bought_pools, is_all_installed, is_installed, is_rented, pools, size_of
from claimcheck.models import Real, middle
from claimcheck.review import Value
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted
from claimcheck.verdicts import HIGH, LOW, Estimate, Unproven

Row = dict[str, Any]


def report(scenario: Scenario) -> Row:
    lines, owned = [_line(line) for line in bill.lines(scenario)], not is_rented(scenario)
    counts = Counter[str]()
    for line in lines:
        counts[line["component"]] += line["count"]
    cost = None
    with suppress(Unproven):
        cost = _value(bill.known_total(scenario), d.MONEY)
    return {
        "name": scenario.spec.name,
        "counts": dict.fromkeys(COMPONENTS if owned else (), 0) | counts,
        "lines": [line for line in lines if line["count_high"]],
        "cost": cost,
        "cables": [row for pool in _wired(scenario) for row in _cables(scenario.at_medians(), pool)],
        "power": {part: _value(watts, d.POWER) for part, watts in _power(scenario)} if owned else {},
        "orders": _orders(scenario) if owned and not is_all_installed(scenario) else [],
        "notes": list(_notes(scenario)),
    }


def _value(samples: Real, dimension: d.Dimension) -> Row:
    return Value.of(Estimate.of(samples, dimension)).model_dump()


def _wired(scenario: Scenario) -> list[str]:
    return [] if is_rented(scenario) else fabrics.heads(scenario, bought_pools(scenario))


def _line(line: BillLine) -> Row:
    row: Row = {"layer": line.layer, "pool": line.pool, "component": line.component}
    for key, samples in (("count", line.count), ("cost", line.cost)):
        for suffix, end in zip(("", "_low", "_high"), np.quantile(samples, [0.5, LOW, HIGH]), strict=True):
            row[key + suffix] = round(float(end)) if key == "count" or line.price else None
    return row | {"unit_price": round(middle(line.price()), 2) if line.price else None, "sized_from": line.sized_from}


def _cables(typical: Scenario, pool: str) -> Iterator[Row]:
    built = fabrics.fabric(typical, pool)
    speed = cabling.module_speed(typical)
    both_ends = 2 * prices.module(typical, speed) * built.speed / built.planes / speed
    optical = both_ends + prices.listed(typical, "fibres")
    for run in cabling.runs(typical, pool):
        count = round(float(built.links[run.tier]) * run.share) * built.planes
        saving = count * float(optical - prices.listed(typical, cabling.CABLES[run.cheaper])) if run.cheaper else 0.0
        place = {"pool": pool, "tier": run.tier, "length": run.length, "count": count, "medium": run.medium}
        yield place | {"cheaper": run.cheaper if saving > 0 else "", "saving": max(round(saving), 0)}


def _power(scenario: Scenario) -> Iterator[tuple[str, Real]]:
    yield from ((part, watts) for part, watts in load.parts(scenario).items() if np.any(watts))
    yield "sustained, in all", load.sustained(scenario)
    yield "rated, in all", load.rated(scenario)
    yield "sustained, from the grid", load.sustained(scenario) * scenario["facility.pue"]
    feeds = scenario.count("facility.feeds") if "facility.feeds" in scenario else 0
    for pool in pools(scenario):
        rack, name = racks.racks(scenario, pool), f"a rack of {pool}" if pool else "a compute rack"
        yield f"{name}, sustained", rack.heat
        yield f"{name}, rated", rack.rated
        if feeds > 1:
            yield f"{name}, on each feed with one of {feeds} lost", rack.rated / (feeds - 1)


def _orders(scenario: Scenario) -> list[Row]:
    """Longest first. Spares come with the compute."""
    times = schedule.lead_times(scenario)
    last = max(map(middle, times.values()))
    return [
        {
            "order": order,
            "lead_time": _value(seconds, d.TIME),
            "origin": scenario.input(f"delivery.{order}").origin,
            "slack": last - middle(seconds),
        }
        for order, seconds in sorted(times.items(), key=lambda item: -middle(item[1]))
    ]


def _notes(scenario: Scenario) -> Iterator[str]:
    try:
        bill.needs_prices(scenario)
    except Unproven as gap:
        yield f"{gap.what} Its line spans the prices of all accelerators, and there is no total. {gap.fix}"
    if is_rented(scenario):
        yield (
            "The capacity is rented: the other layers are the provider's, and the cost is the rate times cluster.term."
        )
        return
    if is_installed(scenario) and "" in bought_pools(scenario):
        yield "The machine is installed already. This is what it is made of, at the prices of buying it again."
    for pool in pools(scenario):
        if pool not in bought_pools(scenario):
            yield (
                f"The {counted(scenario.count(size_of(pool)), 'node')} of {pool or 'the main cluster'} exist. "
                "They draw power, and nothing is bought for them."
            )
    topology = scenario.input("fabric.topology").value
    for pool in _wired(scenario):
        if topology == "leaf_spine" and fabrics.fabric(scenario.at_medians(), pool).clos.has_core:
            yield f"Two tiers cannot connect {pool or 'this cluster'}, so three are listed."
    if _wired(scenario) and topology not in ("leaf_spine", "fat_tree", "dragonfly"):
        yield f"The topology is {topology}, which is not sized here. A fat tree is listed in its place."
    if len(_wired(scenario)) > 1:
        yield "Each pool has a fabric of its own. If they share one, say so with fabric.joins_pools."
    if _wired(scenario) and topology == "dragonfly" and not scenario.proposal.writes("fabric.group"):
        yield "No group is described, so it is taken to be shaped as in HPE Cray EX."
    if _wired(scenario) and scenario.input("fabric.switch.ports").origin == "default":
        yield f"No switch is named, so one of {scenario.input('fabric.switch.ports').shown} ports is taken."
    yield "Brackets hold the 5th to the 95th percentile. Prices are defaults unless economics.prices gives them."
    yield "The building, its electrical and cooling plant, installation, software and support are not priced."
