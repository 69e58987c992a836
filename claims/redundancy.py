"""Whether the cluster survives the loss of a feed, a spine or a CDU."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import fabrics, racks
from claimcheck.estimates.margins import UNLIMITED, covers, high_end, mean_share
from claimcheck.estimates.workloads import bought_pools, needs_hall, node_of, pools
from claimcheck.units.dimensions import POWER
from claimcheck.units.show import counted, show, show_exact
from claimcheck.verdicts import Advice, Estimate, Judgement, Outcome, worst_of

from ..models import Real, ceiling, larger, middle, power

FEEDS = "facility.feeds"
FEED_CAPACITY = "facility.feed_capacity"
WHY = "Feeds are lost to faults and to maintenance, and each time every job in the hall stops."


@modelled_check(
    "power_feeds", "A rack survives the loss of a feed", "medium", problem="Losing one feed stops the racks", why=WHY
)
def power_feeds(scenario: Scenario, _: str) -> Judgement:
    """The other feeds must carry its rated power, and reach as many of each node's supplies as it needs."""
    needs_hall(scenario)
    if FEEDS not in scenario:
        return unstated(FEEDS)
    feeds = scenario.count(FEEDS)
    if overloaded := _overloaded(scenario, feeds):
        return overloaded
    if feeds == 1:
        fault = _fault("Each rack has one feed.", "Bring a second feed, from another source, to every rack.")
        return fault.amended(edits={FEEDS: 2})
    for node in map(node_of, pools(scenario)):
        if starved := _too_few_supplies(scenario, node, feeds):
            return starved
    return _carried(scenario, feeds)


@modelled_check(
    "redundancy", "No one part stops the cluster", "medium", problem="One failed part stops the cluster", why=WHY
)
def redundancy(scenario: Scenario, _: str) -> Judgement:
    """Feeds, paths through the spine, and N+1 cooling with leak detection."""
    parts = [power_feeds.judge(scenario, ""), *filter(None, (_paths(scenario), _cdus(scenario), _leaks(scenario)))]
    worst = worst_of(parts)
    alike = [part for part in parts if _standing(part) == _standing(worst)]
    notes = tuple(part.what for part in alike if part is not worst)
    return worst.advised(lambda: reduce(Advice.before, (part.advice() for part in alike)), notes=notes, value=None)


def _standing(judgement: Judgement) -> tuple[str, bool]:
    return judgement.outcome.verdict, bool(judgement.omits)


def _fault(what: str, fix: str) -> Judgement:
    return Judgement(Outcome.known(False), what, fix=fix, cause="feeds", at=FEEDS)


def _too_few_supplies(scenario: Scenario, node: str, feeds: int) -> Judgement | None:
    supplies = f"{node}.power_supplies"
    if f"{supplies}.needed" not in scenario:
        return None
    installed, needed = scenario.count(f"{supplies}.installed"), scenario.count(f"{supplies}.needed")
    left = power.supplies_left(installed, feeds)
    if left >= needed:
        return None
    what = f"A node needs {needed} of its {installed} supplies, and losing one of {feeds} feeds leaves {left}."
    for more in range(feeds, installed + 1):
        if power.supplies_left(installed, more) >= needed:
            return _fault(what, f"Bring {more} feeds to each rack, or put transfer switches before the supplies.")
    return _fault(what, "Put transfer switches before the supplies.")


def _rated(scenario: Scenario) -> Real:
    return reduce(larger, (rack.rated for rack in racks.judged(scenario)))


def _overloaded(scenario: Scenario, feeds: int) -> Judgement | None:
    """Even with none lost."""
    rated, supply = _rated(scenario), feeds * scenario.get(FEED_CAPACITY, UNLIMITED)
    outcome = covers(supply, rated)
    if outcome.verdict != "fails":
        return None
    each = float(np.max(rated)) / max(feeds - 1, 1)
    return Judgement(
        outcome,
        what=(
            f"A rack is rated at {Estimate.of(rated, POWER)}, "
            f"and all its feeds together carry {show_exact(middle(supply), POWER)}."
        ),
        why="Its breakers trip with no feed lost.",
        fix=f"Rate each feed for {show_exact(each, POWER)}, or put fewer nodes in a rack.",
        damage=mean_share(1 - supply / rated),
        severity="high",
        cause="feeds",
        at=FEED_CAPACITY,
    )


def _carried(scenario: Scenario, feeds: int) -> Judgement:
    """Without a feed's own rating, the rack's limit is taken to be what the remaining feeds carry."""
    each = _rated(scenario) / (feeds - 1)
    value = Estimate.of(each, POWER)
    what = f"With one of {feeds} feeds lost, each of the others carries {value}"
    if FEED_CAPACITY not in scenario:
        return Judgement(Outcome.known(True), f"{what}, for which they are taken to be rated.", value=value, at=FEEDS)
    return Judgement(
        covers(scenario[FEED_CAPACITY], each),
        what=f"{what}, and a feed is rated at {scenario.input(FEED_CAPACITY).shown}.",
        fix=f"Rate each feed for {show_exact(value.high, POWER)}, or cap the nodes.",
        value=value,
        cause="feeds",
        at=FEED_CAPACITY,
    )


def _paths(scenario: Scenario) -> Judgement | None:
    if fabrics.is_dragonfly(scenario):
        return None  # traffic goes round a lost link, through another switch or group
    built = [fabrics.fabric(scenario, pool) for pool in fabrics.heads(scenario, bought_pools(scenario))]
    spines = [fabric.switches[1] for fabric in built if middle(fabric.clos.has_spine)]
    if not spines or not scenario.is_written("fabric.uplinks.count"):
        return None  # the sizing rule's fewest spines are not the author's choice
    uplinks = scenario.count("fabric.uplinks.count") * scenario.count("fabric.planes")
    why, fix = "One cable or one spine then cuts off a whole leaf.", "Give each leaf uplinks to two spines."
    return Judgement(
        Outcome.known(uplinks > 1), f"A leaf has {counted(uplinks, 'uplink')}.", why, fix, at="fabric.uplinks"
    )


def _cdus(scenario: Scenario) -> Judgement | None:
    heat: Real = sum(racks.water_heat(scenario, pool) for pool in pools(scenario))
    why = "A CDU is serviced or fails, and the racks on it overheat within minutes."
    if not np.any(heat):
        return None
    if "facility.cdus.count" not in scenario:
        if not _has_direct_liquid(scenario):
            return None
        return replace(unstated("facility.cdus", f"They must take {show(middle(heat), POWER)}."), why=why)
    count, each = scenario.count("facility.cdus.count"), scenario["facility.cdus.capacity"]
    needed = int(high_end(ceiling(heat / each))) + 1
    rest = (count - 1) * each
    return Judgement(
        Outcome.of(rest - heat),
        what=(
            f"With one of {counted(count, 'CDU')} out, "
            f"the rest take {show_exact(middle(rest), POWER)} of {Estimate.of(heat, POWER)}."
        ),
        why=why,
        fix=f"Install {needed} CDUs.",
        cause="cooling",
        at="facility.cdus",
        advise=partial(Advice, edits={"facility.cdus.count": needed}),
    )


def _leaks(scenario: Scenario) -> Judgement | None:
    path = "facility.leak_detection"
    if not _has_direct_liquid(scenario):
        return None
    why = "A leak inside a rack destroys the trays below it."
    if path not in scenario:
        return replace(unstated(path), why=why)
    detected = scenario.flag(path)
    what = "Leaks are detected." if detected else "Leaks are not detected."
    return Judgement(Outcome.known(detected), what, why, "Fit leak sensors that shut a rack's valves.", at=path)


def _has_direct_liquid(scenario: Scenario) -> bool:
    return any(racks.method(scenario, pool) == "direct_liquid" for pool in pools(scenario))
