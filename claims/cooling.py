"""Whether the heat can be taken from each rack, and from the hall."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import load, racks
from claimcheck.estimates.equipment.racks import METHODS, Racks
from claimcheck.estimates.margins import TINY, assured, high_end, least_for, mean_share
from claimcheck.estimates.sizing import racked
from claimcheck.estimates.workloads import needs_hall, node_of, pools
from claimcheck.kinds import Enough, claim_kind, way_out
from claimcheck.proposal.model import Claim
from claimcheck.proposal.words import words
from claimcheck.topics import Topic
from claimcheck.units.dimensions import POWER
from claimcheck.units.show import counted, listed, show, show_exact
from claimcheck.verdicts import Advice, Bound, BreakEven, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, middle, smaller

CAPACITY = "facility.cooling_capacity"
RACK_LIMIT = "facility.rack_cooling_limit"
AIR_CAPACITY = "facility.air_capacity"
CDUS = "facility.cdus"
AIR = "assumptions.air.rack_limit"
DENSEST = "assumptions.direct_liquid.cabinet_limit"
WHY = "Accelerators that run hot slow themselves down, and then shut off."


@dataclass(frozen=True)
class Duty:
    """Some heat, and the most that can be taken away."""

    heat: Real
    limit: Real
    what: str
    fix: str
    at: str
    edits: dict[str, object] = field(default_factory=dict)
    may_be_met: bool = False
    """Whether a cabinet that is built for it could take the heat, whatever the limit of an ordinary rack."""

    @property
    def margin(self) -> Real:
        return self.limit / self.heat - 1


@claim_kind(
    "cooling",
    POWER,
    title="Cooling is sufficient",
    enough=Enough(needs_hall, section="facility"),
    problem="The racks cannot be cooled",
    why=WHY,
    topics=(Topic.COOLING,),
)
def cooling(scenario: Scenario, claim: Claim) -> Judgement:
    """Sustained heat of the hottest rack, against its method's limit; and all heat against the hall's capacity."""
    placed = racks.judged(scenario)
    duties = [duty for rack in placed for duty in _rack_duties(scenario, rack, claim)]
    duties += _hall_duties(scenario)
    value = Estimate.of(max((rack.heat for rack in placed), key=middle), POWER) if placed[0].is_known else None
    margin = reduce(smaller, (duty.margin for duty in duties)) if duties else 0.0
    outcome, certain = Outcome.of(margin), [duty.margin for duty in duties if not duty.may_be_met]
    if outcome.verdict == "fails" and not (certain and Outcome.of(reduce(smaller, certain)).verdict == "fails"):
        outcome, margin = Outcome("unproven"), reduce(smaller, certain) if certain else 0.0
    tightest_first = sorted(duties, key=lambda duty: middle(duty.margin))
    short = [duty for duty in tightest_first if not Outcome.of(duty.margin).holds]
    missing = _missing(scenario)
    if missing and outcome.verdict != "fails":
        return _undecided(scenario, claim, missing, short, value)
    shown = short or (tightest_first if outcome.holds else tightest_first[:1])
    return Judgement(
        outcome,
        what=shown[0].what,
        notes=tuple(duty.what for duty in shown[1:]),
        value=value,
        bound=_limit_of(value, duties),
        damage=mean_share(-margin),
        cause="cooling",
        at=shown[0].at,
        advise=partial(_advice, scenario, shown, duties),
    )


@modelled_check(
    "rack_density",
    "Dense racks are not left to air",
    "high",
    problem="The racks are too dense for air",
    why=WHY,
    topics=(Topic.COOLING,),
)
def rack_density(scenario: Scenario, _: str) -> Judgement:
    """Only beyond what contained air has been shipped at. `cooling` judges the band below that."""
    needs_hall(scenario)
    if not racks.method(scenario, pools(scenario)[0]):
        return unstated("facility.cooling")
    if not (placed := racks.judged(scenario))[0].is_known:
        return unstated(placed[0].path)
    rack = max(placed, key=lambda rack: (racks.method(scenario, rack.pool) == "air", middle(rack.heat)))
    value = Estimate.of(rack.heat, POWER)
    most = scenario.extremes(AIR)[1]
    method = racks.method(scenario, rack.pool)
    if not method:
        raise NotApplicable("The densest rack's cooling is not known.")
    shipped = f"; contained air has been shipped at up to {show_exact(most, POWER)}" if method == "air" else ""
    return Judgement(
        Outcome.of(most - rack.heat) if method == "air" else Outcome.known(True),
        what=f"{rack.name} gives {value} to {METHODS[method]}{shipped}.",
        fix="Use rear doors or direct liquid, or spread the nodes over more racks.",
        value=value,
        cause="cooling",
        at=rack.path,
    )


def _limit_of(value: Estimate | None, duties: list[Duty]) -> Bound | None:
    """On the rack's whole heat: what it could give off before the first of its own limits is reached."""
    if value is None:
        return None
    limits = [
        value.median * (1 + middle(duty.margin)) for duty in duties if middle(duty.heat) <= value.median * (1 + TINY)
    ]
    return Bound(at_most=min(limits)) if limits else None


def _missing(scenario: Scenario) -> list[str]:
    first = pools(scenario)[0]
    method = racks.cooling_path(scenario, first)
    if method in scenario:
        scenario.choice(method)  # unproven if it is `other`
    density = [] if racks.racks(scenario, first).is_known else [racks.density_path(scenario, first)]
    return [*(path for path in (method, CAPACITY) if path not in scenario), *density]


def _undecided(
    scenario: Scenario, claim: Claim, missing: list[str], short: list[Duty], value: Estimate | None
) -> Judgement:
    total = Estimate.of(load.sustained(scenario), POWER)
    needed = [words(path) for path in missing]
    gap = f"The parts give off {total}, and the proposal does not give {listed(needed, 'or')}."
    what, *notes = (*(duty.what for duty in short), gap)
    fix = f"State {listed(needed)}{way_out(scenario, claim, 'facility')}."
    found = Judgement(Outcome("unproven"), what, fix=fix, value=value, cause="cooling", at=missing[0]).noting(*notes)
    return found if short else replace(found, omission="input")  # a doubt about given figures is not mere silence


def _advice(scenario: Scenario, short: list[Duty], duties: list[Duty]) -> Advice:
    is_open = short[0].at.endswith("per_rack") and RACK_LIMIT not in scenario
    return Advice(
        problem="" if short[0].at.endswith("per_rack") else "The hall's cooling is not enough",
        fix=tuple(duty.fix for duty in short),
        edits={path: value for duty in short for path, value in duty.edits.items()},
        test="Have the hall's engineer confirm what one rack can shed, and state it." * is_open,
        working=tuple(duty.what for duty in duties),
    )


def _rack_duties(scenario: Scenario, rack: Racks, claim: Claim) -> Iterator[Duty]:
    method, value = racks.method(scenario, rack.pool), Estimate.of(rack.heat, POWER)
    path, to_liquid = racks.cooling_path(scenario, rack.pool), f"{node_of(rack.pool)}.liquid_share"
    if method and to_liquid in scenario and method != "direct_liquid":
        what = f"{rack.name} gives off {value} and has cold plates, and the hall offers {METHODS[method]}."
        limit = scenario[_band(method)] * (1 - scenario[to_liquid])
        yield Duty(rack.heat, limit, what, "Bring direct liquid to these racks.", path, {path: "direct_liquid"})
    elif method:
        share = scenario.get(to_liquid, 1.0)
        yield _by_method(scenario, rack, method, rack.heat * share, may_be_stated=method == racks.method(scenario, ""))
        if np.any(share < 1):
            yield _by_method(scenario, rack, "air", rack.heat * (1 - share) + TINY, may_be_stated=False)
    if (most := claim.bound.at_most) is not None:
        what = f"{rack.name} gives off {value}; the claim is {claim.bound.describe(POWER)}."
        yield Duty(rack.heat, max(most, TINY), what, f"Allow {show(value.high, POWER)}.", f"claims.{claim.id}")


def _by_method(scenario: Scenario, rack: Racks, method: str, heat: Real, may_be_stated: bool) -> Duty:
    """A limit that the hall states settles where in the method's band it lies. It cannot pass what has been built."""
    band = _band(method)
    low, high = scenario.extremes(band)
    limit, said = scenario[band], f"the limit of that is {scenario.input(band).shown} a rack"
    has_cabinets = method == "direct_liquid"
    high = scenario.median(DENSEST) if has_cabinets else high
    is_stated = may_be_stated and RACK_LIMIT in scenario
    if is_stated:
        limit, low = smaller(scenario[RACK_LIMIT], high), min(scenario.extremes(RACK_LIMIT)[0], high)
        said = f"the hall takes {show_exact(middle(limit), POWER)} a rack"
        if scenario.median(RACK_LIMIT) > high:
            said += ", the most that has been built"
    part = f"{Estimate.of(heat, POWER)}" + f" of its {show(middle(rack.heat), POWER)}" * bool(np.any(heat < rack.heat))
    what = f"{rack.name} gives {part} to {METHODS[method]}, and {said}."
    fix, edits = _rack_fix(scenario, rack, method, heat, low)
    is_beyond_racks = has_cabinets and not is_stated and Outcome.of(limit - heat).verdict == "fails"
    if is_beyond_racks and Outcome.of(high - heat).verdict != "fails":
        what += f" Cabinets that are built for it take up to {show_exact(high, POWER)}."
        return Duty(heat, limit, what, "State the heat that one rack's cooling takes.", rack.path, may_be_met=True)
    return Duty(heat, limit, what, fix, rack.path, edits)


def _rack_fix(scenario: Scenario, rack: Racks, method: str, heat: Real, sure: float) -> tuple[str, dict[str, object]]:
    """Fewer nodes in a rack, or the next method that is sure to take the heat. The edits are for the first."""
    options: dict[str, dict[str, object]] = {}
    fewer = int(sure / assured(heat) * rack.nodes_each)
    if 0 < fewer < rack.nodes_each and not racks.is_rack_scale(scenario, rack.pool):
        options[f"put {counted(fewer, 'node')} in a rack"] = racked(scenario, rack.pool, rack.path, fewer)
    methods, most = list(METHODS), float(np.max(heat))
    stronger = methods[methods.index(method) + 1 :]
    if enough := [other for other in stronger if scenario.extremes(_band(other))[0] >= most]:
        options[f"use {METHODS[enough[0]]}"] = {racks.cooling_path(scenario, rack.pool): enough[0]}
    if options:
        return f"{listed(list(options), 'or').capitalize()}.", next(iter(options.values()))
    point = BreakEven.at(RACK_LIMIT, most, POWER, upwards=True)
    return f"Design the hall for {point.shown} a rack, and state that.", {**point.edit}


def most_nodes(scenario: Scenario, rack: Racks) -> int:
    """In a rack, by the cooling that the hall has. It is the rack's own number if that is fine, or if none would do."""
    duties = _rack_duties(scenario, rack, Claim("", "cooling"))
    short = [duty.edits.get(rack.path) for duty in duties if not Outcome.of(duty.margin).holds]
    return min((nodes for nodes in short if isinstance(nodes, int)), default=rack.nodes_each)


def _band(method: str) -> str:
    return f"assumptions.{method}.rack_limit"


def _hall_duties(scenario: Scenario) -> Iterator[Duty]:
    total = load.sustained(scenario) + scenario.get("facility.existing_load", 0.0)
    water: Real = sum(racks.water_heat(scenario, pool) for pool in pools(scenario))
    if CAPACITY in scenario:
        yield _capacity(total, scenario[CAPACITY], "The hall's equipment gives off", "its cooling takes", CAPACITY)
    if AIR_CAPACITY in scenario:
        yield _capacity(total - water + TINY, scenario[AIR_CAPACITY], "The air must take", "it can take", AIR_CAPACITY)
    if f"{CDUS}.count" in scenario and np.any(water):
        each = scenario[f"{CDUS}.capacity"]
        needed = math.ceil(high_end(water / each)) + 1
        duty = _capacity(water + TINY, scenario[f"{CDUS}.count"] * each, "The water must take", "the CDUs take", CDUS)
        units = f"{needed} x {show_exact(scenario.extremes(f'{CDUS}.capacity')[0], POWER)}"
        yield replace(duty, fix=f"Install {needed} CDUs, of which one is spare.", edits={CDUS: units})


def _capacity(heat: Real, limit: Real, subject: str, supply: str, path: str) -> Duty:
    point = least_for(path, heat, POWER)
    what = f"{subject} {Estimate.of(heat, POWER)}, and {supply} {show_exact(middle(limit), POWER)}."
    return Duty(heat, limit, what, f"Raise {words(path)} to {point.shown}.", path, {**point.edit})
