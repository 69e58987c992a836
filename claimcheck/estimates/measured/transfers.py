"""OSU and perftest: one adapter against another."""

from claimcheck.engine.readings import Observation, Reading
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import machine
from claimcheck.estimates.measured import common
from claimcheck.estimates.measured.collectives import HEADROOM, NETWORK_TOPICS
from claimcheck.estimates.measured.common import Irrelevant, Source
from claimcheck.evidence.records import Transfer
from claimcheck.models import Real, middle, smaller
from claimcheck.units import dimensions as d
from claimcheck.units.show import show, show_exact
from claimcheck.verdicts import Estimate

FILLS_A_LINK = 32 * 1024
"""Bytes. Smaller messages measure the rate of messages, and not the link."""
POINT_ERROR = 0.08
"""A plain transfer runs a little faster than a collective on the same link."""


def weigh(scenario: Scenario, source: Source, record: Transfer) -> Reading:
    if not record.bytes_per_s:
        raise Irrelevant("measures latency, and no verdict rests on it")
    if not record.test:
        raise Irrelevant("has lost its title, which says whether both directions are summed")
    if record.loopback or source.entry.nodes == 1:
        raise Irrelevant("ran inside one host, so it never used a cable", "Repeat it between two nodes.")
    links = min(record.pairs, (source.entry.nodes or 2) // 2)
    rate = record.bytes_per_s / (2 if record.bidirectional else 1) / links
    speed, count = scenario.extremes("node.nics.speed")[1], scenario.extremes("node.nics.count")[1]
    ran = f"{source.name} gave {show_exact(rate, d.LINK_RATE)} in each direction"
    if record.pairs > 1 and not source.entry.nodes and count < rate / (HEADROOM * speed) <= record.pairs:
        raise Irrelevant(f"sums {record.pairs:,} pairs, and does not say on how many nodes", source.ask("nodes"))
    if rate > HEADROOM * speed * (most := 1 if record.format == "perftest" else count):
        what = f"{ran}, and the adapters allow {show_exact(speed * most, d.LINK_RATE)}."
        return Reading(
            "impossible",
            what,
            "Check that it ran between two of these nodes.",
            bears_on=NETWORK_TOPICS,
            nodes=2,
            tier=1,
        )
    if rate > HEADROOM * speed:
        raise Irrelevant("used several adapters at once, and does not say how many")
    path = common.network_efficiency(scenario, tier=1)

    def predict(base: Scenario) -> Real:
        return smaller(base["node.nics.speed"], machine.host_link_rate(base, "node")) * base[path]

    state = common.state_of(rate, predict(scenario), POINT_ERROR)
    if state == "disagrees" and (record.max_bytes or 0) < FILLS_A_LINK:
        raise Irrelevant(
            f"sent messages of {show(record.max_bytes or 0, d.BYTES)}, too small to fill a link",
            "Repeat it with 1 MB or more.",
        )
    if state == "disagrees" and record.sharing > 1 and _fills_link(rate * record.sharing, predict(scenario)):
        raise Irrelevant(f"ran {record.sharing:,} tests that may have shared a link", "Run one test on each adapter.")
    is_one_link = record.sharing == 1 and (record.pairs == 1 or count == 1)
    is_trusted = is_one_link and (record.crosses_link or source.is_listed)
    doubt = (
        "" if is_trusted or state != "agrees" else " It may not have crossed exactly one link, so it narrows nothing."
    )
    return Reading(
        state,
        what=f"{ran}, where one adapter should give {Estimate.of(predict(scenario), d.LINK_RATE)}.{doubt}",
        fix="Check the link's speed and width, and the adapter's slot, and repeat it with several queue pairs.",
        bears_on=NETWORK_TOPICS,
        nodes=2,
        tier=1,
        observations=() if doubt else (Observation(predict, rate, POINT_ERROR),),
        if_right=common.matching(path, predict, rate),
    )


def _fills_link(rate: float, modelled: Real) -> bool:
    return rate > middle(modelled) or common.state_of(rate, modelled, POINT_ERROR) == "agrees"
