"""Whether the hall can feed the cluster, and whether the author's own estimate is possible."""

from functools import partial

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import draw
from claimcheck.estimates.equipment import load, racks
from claimcheck.estimates.margins import least_for, mean_share
from claimcheck.estimates.workloads import accelerators, needs_hall, pools
from claimcheck.kinds import Enough, claim_kind, way_out
from claimcheck.proposal.model import Claim
from claimcheck.proposal.words import words
from claimcheck.topics import Topic
from claimcheck.units.dimensions import MONEY, POWER
from claimcheck.units.show import as_shown, counted, percent, show, show_exact
from claimcheck.verdicts import Advice, Bound, BreakEven, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, middle, smaller

AVAILABLE = "facility.power_available"
ESTIMATE = "facility.power_estimate"
PUE = "facility.pue"
LEAST_PUE = 1.04
"""Transformers and pumps alone are assumed to take this much."""
SAFE_CAP = 0.02
"""The share of the samples in which an advised power cap may still be too high."""
WORTH_SAYING = 0.005
"""The share of the cluster from which the part that cannot run is named."""
KILOWATT = 1e3
MONTHS_A_YEAR = 12
WHY = "Breakers trip or the accelerators are throttled, so nodes that were paid for stay dark."


@claim_kind(
    "power",
    POWER,
    title="Power is sufficient",
    enough=Enough(needs_hall, section="facility"),
    problem="The hall cannot power the cluster",
    why=WHY,
    topics=(Topic.POWER,),
)
def power(scenario: Scenario, claim: Claim) -> Judgement:
    """Sustained peak IT draw of all pools, against what the hall has left for it."""
    total = load.sustained(scenario)
    value = Estimate.of(total, POWER)
    advise = partial(_advice, scenario, claim)
    if AVAILABLE not in scenario:
        what = f"The parts draw {value}, and the proposal does not give {words(AVAILABLE)}."
        silent = Judgement(Outcome("unproven"), what, value=value, cause="power", at=AVAILABLE, omission="input")
        return silent.advised(advise)
    limit = _limit(scenario, claim)
    supply = f"the claim is {claim.bound.describe(POWER)}" if _is_tightened(scenario, claim) else _supply(scenario)
    return Judgement(
        Outcome.of(limit - total),
        what=f"The parts draw {value}, and {supply}.",
        value=value,
        bound=Bound(at_most=middle(limit)),
        damage=mean_share(1 - limit / total),
        cause="power",
        at=AVAILABLE,
        advise=advise,
    )


@modelled_check(
    "power_estimate",
    "The author's power estimate is possible",
    "medium",
    problem="The power estimate is wrong",
    why="Feeds, cooling and the electricity budget are sized from it.",
    topics=(Topic.PRACTICE,),
)
def power_estimate(scenario: Scenario, _: str) -> Judgement:
    if ESTIMATE not in scenario:
        raise NotApplicable("The proposal makes no estimate of its power.")
    total, overhead = load.sustained(scenario), _overhead(scenario)
    value = Estimate.of(total * overhead, POWER)
    ceiling = Estimate.of(load.rated(scenario) * overhead, POWER).high
    low, high = scenario.extremes(ESTIMATE)
    inside = high >= value.low and low <= max(ceiling, value.high)
    devices = sum(accelerators(scenario, pool) for pool in pools(scenario))
    each = ""
    if devices:
        each = f", {show(scenario.median(ESTIMATE) / devices, POWER)} an accelerator with all else included,"
    if inside:
        place = "within"
    elif high < value.low:
        place = "below"
    else:
        place = "above"
    span = f"{show(value.low, POWER)} to {show(max(ceiling, value.high), POWER)}"
    working = (f"sustained draw: {value}", f"with every node at its rating: up to {show(ceiling, POWER)}")
    return Judgement(
        Outcome.known(inside),
        what=f"The estimate of {scenario.input(ESTIMATE).shown}{each} is {place} what the parts can draw, {span}.",
        value=value,
        cause="power",
        at=ESTIMATE,
        advise=partial(
            Advice, fix=f"Correct the estimate to {value.brief}.", edits={ESTIMATE: value.brief}, working=working
        ),
    )


@modelled_check(
    "power_budget",
    "The hall covers the rated power",
    "medium",
    problem="The hall does not cover the rated power",
    why="All nodes of a job peak at the same moment, above their sustained draw, and breakers trip.",
)
def power_budget(scenario: Scenario, _: str) -> Judgement:
    """Circuits are sized on ratings. A hall that covers only the sustained draw needs a cap on each node."""
    needs_hall(scenario)
    rated = load.rated(scenario)
    value = Estimate.of(rated, POWER)
    if AVAILABLE not in scenario:
        return unstated(AVAILABLE, f"The parts are rated at {value}.", value)
    left = _left(scenario)
    return Judgement(
        Outcome.of(left - rated),
        what=f"The parts are rated at {value}, and {_supply(scenario)}.",
        value=value,
        bound=Bound(at_most=middle(left)),
        cause="power",
        at=AVAILABLE,
        advise=partial(_for_the_rating, scenario, left, rated),
    )


@modelled_check(
    "pue",
    "The stated PUE is credible",
    "medium",
    problem="The PUE is too good to believe",
    why="The power that is left for equipment, and the cost of energy, are both worked out from it.",
)
def pue(scenario: Scenario, _: str) -> Judgement:
    """It matters most where the hall's power is a utility figure, of which the PUE decides how much is left."""
    if not scenario.is_written(PUE):
        raise NotApplicable("No PUE is stated.")
    method = racks.method(scenario, pools(scenario)[0]) or "direct_liquid"
    usual, stated = scenario.input(f"assumptions.{method}.pue"), scenario.extremes(PUE)[1]
    is_usual = stated >= scenario.extremes(usual.path)[0]
    return Judgement(
        Outcome("unproven") if stated >= LEAST_PUE and not is_usual else Outcome.known(is_usual),
        what=f"The PUE is {scenario.input(PUE).shown}, and {usual.shown} is usual with {racks.METHODS[method]}.",
        fix="Take it from the hall's meters on a hot day.",
        severity="high" if scenario.word("facility.power_basis") == "utility" else None,
        at=PUE,
    )


def _advice(scenario: Scenario, claim: Claim) -> Advice:
    total = load.sustained(scenario)
    point = least_for(AVAILABLE, _with_the_rest(scenario, total), POWER)
    working = tuple(f"{name}: {Estimate.of(part, POWER)}" for name, part in load.parts(scenario).items())
    if AVAILABLE not in scenario:
        fix = f"State a supply of {point.shown} or more{way_out(scenario, claim, 'facility')}."
        return Advice(fix=fix, edits=point.edit, break_even=point, working=working)
    limit, remedy = _limit(scenario, claim), f"Secure {point.shown}{_rent(scenario, point.value)}"
    short = as_shown(middle(total), POWER) - middle(limit)
    problem = f"The hall is {show_exact(short, POWER)} short" if short > 0 else ""
    if _is_tightened(scenario, claim):
        point = least_for(f"claims.{claim.id}.at_most", total, POWER)
        problem, remedy = "The cluster draws more than is claimed", f"Allow {point.shown}"
    shortfall = mean_share(1 - limit / total)
    return Advice(
        problem=problem,
        why=f"{WHY} As it stands, {percent(shortfall)} of the cluster cannot run." * (shortfall >= WORTH_SAYING),
        fix=f"{remedy}{_fewer_nodes(scenario, limit, shortfall)}.",
        edits=point.edit,
        break_even=point,
        test="Measure one node's draw under the workload.",
        working=working,
    )


def _for_the_rating(scenario: Scenario, left: Real, rated: Real) -> Advice:
    point = least_for(AVAILABLE, _with_the_rest(scenario, rated), POWER)
    if not Outcome.of(left - load.sustained(scenario)).holds:
        return Advice(fix=f"Beyond that, cap the nodes or secure {point.shown} for their rating.", break_even=point)
    if "" not in pools(scenario):
        return Advice(fix=f"Cap the nodes, or secure {point.shown}.", break_even=point)
    each = draw.peak_node(scenario, "node") + (left - rated) / scenario["cluster.nodes"]
    cap = BreakEven.at("node.power_cap", float(np.quantile(each, SAFE_CAP)), POWER, upwards=False)
    return Advice(fix=f"Cap each node at {cap.shown}, or secure {point.shown}.", edits=cap.edit, break_even=point)


def _rent(scenario: Scenario, needed: float) -> str:
    kilowatts = (needed - scenario.median(AVAILABLE)) / KILOWATT
    extra = kilowatts * scenario.median("economics.colocation") * MONTHS_A_YEAR
    return f" ({show(extra, MONEY)} a year more at colocation rates)" if extra > 0 else ""


def _fewer_nodes(scenario: Scenario, limit: Real, shortfall: float) -> str:
    nodes = scenario.count("cluster.nodes") if "cluster.nodes" in scenario else 0
    fed = load.most_nodes(scenario, limit) if nodes and shortfall else nodes
    return f", or build {counted(fed, 'node')}" if nodes * (1 - shortfall) / 2 < fed < nodes else ""


def _is_tightened(scenario: Scenario, claim: Claim) -> bool:
    return middle(_limit(scenario, claim)) < middle(_left(scenario))


def _overhead(scenario: Scenario) -> Real:
    """What the hall's figure must cover for each watt of equipment."""
    return scenario["facility.pue"] if scenario.choice("facility.power_basis") == "utility" else 1.0


def _existing(scenario: Scenario) -> Real:
    """The load already in the hall is IT load, so it has its own overhead."""
    return scenario.get("facility.existing_load", 0.0) * _overhead(scenario)


def _with_the_rest(scenario: Scenario, watts: Real) -> Real:
    """What the hall's figure must be, to carry this much equipment beside what is there."""
    return watts * _overhead(scenario) + _existing(scenario)


def _left(scenario: Scenario) -> Real:
    return (scenario[AVAILABLE] - _existing(scenario)) / _overhead(scenario)


def _limit(scenario: Scenario, claim: Claim) -> Real:
    return smaller(_left(scenario), claim.bound.window[1])


def _supply(scenario: Scenario) -> str:
    given, left = scenario.input(AVAILABLE).shown, middle(_left(scenario))
    if np.isclose(left, scenario.median(AVAILABLE)):
        return f"{given} is available"
    return f"{show(max(left, 0), POWER)} of the {given} available is left for them"
