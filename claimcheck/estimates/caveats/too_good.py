"""Figures that are too good: overrides far better than the catalog's, and failure rates that no fleet has."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from claimcheck.engine.scenario import Scenario, derived
from claimcheck.estimates import draw, failures, machine
from claimcheck.estimates.failures import MTBF
from claimcheck.estimates.workloads import node_of, pools
from claimcheck.models import Real, smaller
from claimcheck.proposal.fields import OTHER
from claimcheck.proposal.inputs import Value
from claimcheck.proposal.words import words
from claimcheck.units import dimensions as d
from claimcheck.units.dimensions import Quantity
from claimcheck.units.show import listed, show, show_exact
from claimcheck.verdicts import ROUNDING, Caveat

TOLERATED = 0.10
"""By how much an override may be better than the catalog. A device reports about 7% more memory than its name."""
NEXT_GENERATION = 4.0
"""How many times better than any in the catalog an accelerator with no id may be."""
OVERRIDES_CAUSE = "catalog"
FAILURES_CAUSE = "failure budget"
TRANSPORT = "fabric.transport"
GROWING = (
    "accelerator.memory",
    "accelerator.reported_memory",
    "accelerator.peak.",
    "accelerator.matmul.",
    "scale_up.bandwidth",
)
MORE_IS_BETTER = (*GROWING, "accelerator.hpl_share", "scale_up.domain", "liquid_share")
LESS_IS_BETTER = ("accelerator.power", "power", "max_power", "weight", "rack_units")
"""Keys of a node or a switch. Adapters, counts and prices are a buyer's to choose, and cannot be too good."""


@dataclass(frozen=True)
class OwnFigure:
    """A written figure, and the best that the catalog bears out."""

    path: str
    credible: float
    more_is_better: bool
    against: str
    """The catalog's side, to follow "and"."""
    stand_in: Real | str | None = None
    """What results are judged on instead, where that is not `credible`."""

    def gain(self, scenario: Scenario) -> float:
        """Its better end, over the credible figure."""
        if self.path == TRANSPORT:
            return math.inf
        if isinstance(self.stand_in, str):
            node = self.path.removesuffix(".host_link")
            return (
                min(machine.host_link_rate(scenario, node), scenario.extremes(f"{node}.nics.speed")[1]) / self.credible
            )
        return scenario.extremes(self.path)[self.more_is_better] / self.credible

    def is_too_good(self, scenario: Scenario) -> bool:
        better_by = (self.gain(scenario) - 1) * (1 if self.more_is_better else -1)
        return better_by > TOLERATED + ROUNDING


@derived
def caveats(scenario: Scenario) -> tuple[Caveat, ...]:
    found = []
    if flattering := [item for item in overrides(scenario) if item.is_too_good(scenario)]:
        paths = tuple(item.path for item in flattering)
        worst = {item.path: item.credible if item.stand_in is None else item.stand_in for item in flattering}
        named = listed(list(dict.fromkeys(map(words, paths))), "or")
        what = f"That rests on a figure which is too good to believe: {named}."
        found.append(Caveat("too_good", paths, what, "", worst, cause=OVERRIDES_CAUSE))
    if scenario.is_written(MTBF) and failures.credibility(scenario).verdict == "fails":
        what = "That rests on a node MTBF which no published fleet comes near."
        worst = {MTBF: smaller(scenario[MTBF], failures.fleet_mtbf(scenario))}
        found.append(Caveat("too_good", (MTBF,), what, "", worst, cause=FAILURES_CAUSE))
    return tuple(found)


@derived
def overrides(scenario: Scenario) -> tuple[OwnFigure, ...]:
    nodes = [node_of(pool) for pool in pools(scenario) if scenario.count(f"{node_of(pool)}.accelerators")]
    sources = (_of_system, _of_instance, _of_accelerator, _metered, _unnamed)
    return (*(item for node in nodes for source in sources for item in source(scenario, node)), *_of_switch(scenario))


def _figures(scenario: Scenario, noun: str, at: str, home: str) -> dict[str, Value]:
    """The figures of the entry that is named at `at`, by their keys below `home`."""
    found = scenario.catalog.figures(noun, scenario.word(at)) if at in scenario else []
    return {path.removeprefix(f"{home}."): value for path, value, _ in found}


def _ends(value: Value) -> tuple[float, float]:
    return (value.low, value.high) if isinstance(value, Quantity) else (float(str(value)), float(str(value)))


def _is_own(scenario: Scenario, path: str) -> bool:
    return scenario.is_written(path) and path in scenario.proposal.inputs and scenario.input(path).is_written


def _compared(scenario: Scenario, home: str, figures: dict[str, Value]) -> Iterator[OwnFigure]:
    for key, value in figures.items():
        more_is_better = key.startswith(MORE_IS_BETTER)
        if (more_is_better or key in LESS_IS_BETTER) and _is_own(scenario, path := f"{home}.{key}"):
            credible = _ends(value)[more_is_better]
            shown = show_exact(credible, value.dimension) if isinstance(value, Quantity) else f"{value}"
            yield OwnFigure(path, credible, more_is_better, f"the catalog has {shown}")


def _of_system(scenario: Scenario, node: str) -> Iterator[OwnFigure]:
    """With other accelerators in it, it is another server."""
    figures = _figures(scenario, "system", f"{node}.system", "node")
    parts = {key: scenario.input(f"{node}.{key}").value for key in ("accelerator", "accelerators") if key in figures}
    if all(figures[key] == value for key, value in parts.items()):
        yield from _compared(scenario, node, figures)
    link, path = figures.get("host_link"), f"{node}.host_link"
    if link in machine.PCIE and _is_own(scenario, path):
        rate = scenario.median(f"assumptions.{link}")
        against = f"the catalog has {link}, which carries {show_exact(rate, d.LINK_RATE)} of each adapter's rate"
        yield OwnFigure(path, rate, True, against, stand_in=str(link))


def _of_instance(scenario: Scenario, node: str) -> Iterator[OwnFigure]:
    """A cloud's instance comes with its network. Any can fall back on TCP."""
    figures = _figures(scenario, "system", f"{node}.system", "node")
    if TRANSPORT not in figures:
        return
    name, transport = scenario.word(f"{node}.system"), str(figures[TRANSPORT])
    is_main = node == node_of(next(iter(pools(scenario))))
    is_stated = is_main and transport != OTHER and _is_own(scenario, TRANSPORT)
    if is_stated and scenario.word(TRANSPORT) not in (transport, "tcp", OTHER):
        yield OwnFigure(TRANSPORT, 1, True, f"{name} has {transport}", stand_in=transport)
    if {"nics.count", "nics.speed"} <= figures.keys() and _is_own(scenario, path := f"{node}.nics.speed"):
        count, speed = _ends(figures["nics.count"])[1], _ends(figures["nics.speed"])[1]
        stated = scenario.count(f"{node}.nics.count")
        against = f"{stated} of those carry more than the {count:g} × {show_exact(speed, d.LINK_RATE)} of {name}"
        yield OwnFigure(path, count * speed / stated, True, against)


def _of_accelerator(scenario: Scenario, node: str) -> Iterator[OwnFigure]:
    """Rates that the catalog lacks for this part are held to what its other rates allow."""
    figures = _figures(scenario, "accelerator", f"{node}.accelerator", "node")
    yield from _compared(scenario, node, figures)
    wide = figures.get("accelerator.peak.bf16") or figures.get("accelerator.peak.fp16")
    for precision in machine.OPERAND_BYTES if wide else ():
        peak, matmul = (f"accelerator.{rate}.{precision}" for rate in ("peak", "matmul"))
        if wide and peak not in figures and _is_own(scenario, f"{node}.{peak}"):
            most = _ends(wide)[1]
            against = f"the catalog's part has no such rate, and {show_exact(most, d.FLOP_RATE)} in 16 bits"
            yield OwnFigure(f"{node}.{peak}", most, True, against)
        if peak in figures and matmul not in figures and _is_own(scenario, f"{node}.{matmul}"):
            best = _ends(figures[peak])[1] * scenario.extremes("assumptions.matmul_share")[1]
            yield OwnFigure(
                f"{node}.{matmul}", best, True, f"the best share of its peak gives {show(best, d.FLOP_RATE)}"
            )


def _metered(scenario: Scenario, node: str) -> Iterator[OwnFigure]:
    """A meter that reads far below what the parts draw in training was read under a lighter job."""
    if _is_own(scenario, path := f"{node}.sustained_power") and f"{node}.accelerator" in scenario:
        least = draw.least_node(scenario, node)
        against = f"its parts draw {show(least, d.POWER)} or more under a full load"
        yield OwnFigure(path, least, False, against, stand_in=draw.from_parts(scenario, node))


def _unnamed(scenario: Scenario, node: str) -> Iterator[OwnFigure]:
    """A part with no id has no entry. It is held to a wide margin over the best parts that have one."""
    if f"{node}.accelerator" in scenario:
        return
    peak, power = "accelerator.peak.bf16", "accelerator.power"
    below = tuple(f"node.{key}" for key in (*GROWING, power))
    parts = [
        {path.removeprefix("node."): value for path, value, _ in scenario.catalog.figures(entry.kind, entry.id, below)}
        for entry in scenario.catalog.entries.values()
        if entry.kind == "accelerator"
    ]
    for key in dict.fromkeys(key for part in parts for key in part if key.startswith(GROWING)):
        most = NEXT_GENERATION * max(_ends(part[key])[1] for part in parts if key in part)
        if _is_own(scenario, path := f"{node}.{key}") and scenario.extremes(path)[1] > most:
            yield OwnFigure(path, most, True, f"that is over {NEXT_GENERATION:g} times the catalog's best part's")
    if _is_own(scenario, path := f"{node}.{power}") and f"{node}.{peak}" in scenario:
        best = max(_ends(part[peak])[1] / _ends(part[power])[0] for part in parts if {peak, power} <= part.keys())
        least = scenario.extremes(f"{node}.{peak}")[0] / (NEXT_GENERATION * best)
        if scenario.extremes(path)[0] < least:
            against = f"that is over {NEXT_GENERATION:g} times the arithmetic for a watt of the catalog's best part"
            yield OwnFigure(path, least, False, against)


def _of_switch(scenario: Scenario) -> Iterator[OwnFigure]:
    """A port may be split, so ports and speed are held to their product."""
    home = "fabric.switch"
    figures = _figures(scenario, "switch", home, home)
    yield from _compared(scenario, home, figures)
    if {"ports", "speed"} <= figures.keys():
        (ports, _), (_, speed) = _ends(figures["ports"]), _ends(figures["speed"])
        against = f"the catalog has {ports:g} ports of {show_exact(speed, d.LINK_RATE)}"
        if _is_own(scenario, f"{home}.ports"):
            yield OwnFigure(f"{home}.ports", ports * speed / scenario.extremes(f"{home}.speed")[1], True, against)
        elif _is_own(scenario, f"{home}.speed"):
            yield OwnFigure(f"{home}.speed", speed, True, against)
