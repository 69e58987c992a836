"""Reviews each bid, prices them all on the same draws, and finds the cheapest."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from claimcheck.engine import sampling
from claimcheck.engine.scenario import MODEL_ERROR, SCOPE, Scenario
from claimcheck.estimates import ownership
from claimcheck.estimates.equipment import load, schedule
from claimcheck.estimates.ownership import UTILIZATION
from claimcheck.estimates.workloads import accelerators, bought_pools, is_rented, node_of, primary
from claimcheck.exploring.bids import fairness, same_work
from claimcheck.exploring.bids.records import Bid, BreakEvenUse, Cheapest, Comparison, Line
from claimcheck.exploring.design import Design
from claimcheck.models import Array, Real, larger, middle, smaller
from claimcheck.proposal.words import words
from claimcheck.review import Value
from claimcheck.units import dimensions as d
from claimcheck.verdicts import HOLDS_FROM, Estimate, NotApplicable, Unproven

COMMON_ERROR = 0.5
"""The correlation that is assumed between the model's errors on two different accelerators."""
NEVER = 10.0
"""Stands for any utilization beyond it."""
TOTAL = ""
"""In place of a workload."""


class NotComparableError(ValueError):
    """Its arguments are the differences, a sentence each."""


@dataclass(frozen=True)
class Priced:
    bid: Bid
    scenario: Scenario
    costs: dict[str, Real]
    """For a token of each workload, and in all."""


def compare(designs: Sequence[Design], own_terms: bool = False) -> Comparison:
    """With `own_terms` each bid keeps its figures for energy, space and the like. Raises NotComparableError."""
    counts = Counter(design.scenario.spec.name for design in designs)
    names = [
        name if counts[name := each.scenario.spec.name] == 1 else f"{name} ({each.reviewer.file})" for each in designs
    ]
    named = [(name, design.scenario) for name, design in zip(names, designs, strict=True)]
    faults = [fault for pair in combinations(named, 2) for fault in same_work.differences(*pair)]
    if faults:
        raise NotComparableError(*dict.fromkeys(faults))
    bids = [scenario for _, scenario in named]
    priced = [_priced(name, design, bids, own_terms) for name, design in zip(names, designs, strict=True)]
    timed = [name for name in named[0][1].spec.workloads if any(name in each.costs for each in priced)]
    return Comparison(
        horizon=ownership.span(priced[0].scenario),
        utilization=fairness.terms(bids[0], bids, False)[UTILIZATION].input(UTILIZATION).shown,
        proposals=tuple(each.bid for each in priced),
        cheapest=tuple(filter(None, (_cheapest(priced, workload) for workload in timed or [TOTAL]))),
        break_even=tuple(_break_evens(priced)),
    )


def _priced(name: str, design: Design, bids: list[Scenario], own_terms: bool) -> Priced:
    terms, others = (
        fairness.terms(design.scenario, bids, not own_terms),
        [bid for bid in bids if bid is not design.scenario],
    )
    review, overrides = design.review(), {path: source[path] for path, source in terms.items()}
    first = design.scenario.vary(overrides).fork()
    costs, notes = _costs(first)
    design.reviewer.forget()
    scenario = _with_own_doubts(first).vary(overrides)
    costs = _costs(scenario)[0] if costs else costs
    bid = Bid(
        name=name,
        path=review.path,
        tenure="rented" if is_rented(scenario) else "owned",
        hardware=_hardware(scenario),
        decision=review.decision,
        worst_finding=next((f.title for f in review.findings if f.gates or f.severity != "low"), ""),
        total_cost=_value(costs[TOTAL], d.MONEY) if costs else None,
        lines=tuple(
            Line(name=line.name, cost=_value(line.cost, d.MONEY), origin=line.origin(scenario, terms))
            for line in (ownership.lines(scenario) if costs else ())
        ),
        cost_per_token={workload: _value(cost, d.TOKEN_PRICE) for workload, cost in costs.items() if workload},
        power=_power(scenario),
        delivery=_delivery(scenario),
        changes_shared=scenario.proposal.changes_shared,
        barred=fairness.barred(review, scenario, others) or "its cost is not known" * (not costs),
        caveats=tuple(fairness.caveats(scenario)) if costs else (),
        notes=(
            *notes,
            *fairness.notes(design.scenario, terms, others),
            *(f"It waives {waiver.result}." for waiver in review.waivers),
            *(f"Condition: {c.test}" for c in review.conditions),
        ),
    )
    return Priced(bid, scenario, costs)


def _costs(scenario: Scenario) -> tuple[dict[str, Real], list[str]]:
    """And why any is not known."""
    costs, gaps = {}, []
    for workload in (TOTAL, *scenario.spec.workloads):
        try:
            costs[workload] = ownership.per_token(scenario, workload) if workload else ownership.total(scenario)
        except (Unproven, NotApplicable) as gap:
            gaps.append(str(gap))
    return costs, list(dict.fromkeys(gaps))


def _with_own_doubts(read: Scenario) -> Scenario:
    """Bids share their draws, but for the accelerator's price and figures, and part of the model's error.

    Otherwise two different machines would always be dear, or slow, together, and their order would look too sure.
    """
    part, draws = re.sub(r"[\d,]+ × ", "", _hardware(read)), {}
    for name, shared in read.scores(read.reads).items():
        if name not in read.draws and name.startswith((MODEL_ERROR, "node.", "pools.", "economics.accelerator_hour")):
            common = COMMON_ERROR * name.startswith(MODEL_ERROR)
            own = f"{name.partition(SCOPE)[0]} of {part}"
            draws[name] = math.sqrt(common) * shared + math.sqrt(1 - common) * sampling.normal(own)
    return read.redrawn(draws)


def _cheapest(priced: list[Priced], workload: str) -> Cheapest | None:
    able = [each for each in priced if not each.bid.barred and workload in each.costs]
    if not able:
        return None
    costs = np.array([np.broadcast_to(each.costs[workload], sampling.SAMPLES) for each in able])
    is_least = costs <= costs.min(axis=0) * (1 + 1e-9)
    chances = (is_least / is_least.sum(axis=0)).mean(axis=1)
    best, *others = np.lexsort((np.median(costs, axis=1), -chances))
    of_each = {each.bid.name: float(chance) for each, chance in zip(able, chances, strict=True)}
    found = Cheapest(workload=workload, name=able[best].bid.name, probability=float(chances[best]), chances=of_each)
    if not others:
        return found
    ratio, nearest = costs[best] / costs[others[0]], min(others, key=lambda other: np.median(costs[other]))
    doubt = _hangs_on(ratio, able[best], able[others[0]]) if chances[best] < HOLDS_FROM and np.ptp(ratio) > 1e-9 else ""
    margin = 1 - middle(costs[best] / costs[nearest])
    return found.model_copy(update={"runner_up": able[nearest].bid.name, "margin": margin, "hangs_on": doubt})


def _hangs_on(ratio: Array, *bids: Priced) -> str:
    strengths = {
        (each.bid.name, name): strength
        for each in bids
        for name, strength in sampling.influence(ratio, each.scenario.scores(each.scenario.reads)).items()
    }
    bid, name = max(strengths, key=strengths.__getitem__)
    is_own = any(strengths.get((each.bid.name, name)) != strengths[bid, name] for each in bids)
    what = "the model's own error in speed" if name.startswith(MODEL_ERROR) else words(name)
    return f"{what} for {bid}" if is_own else what


def _break_evens(priced: list[Priced]) -> Iterator[BreakEvenUse]:
    """An owner's cost is a + b·u for a utilization u, and a renter's staff + rent·u, for as many tokens."""
    able = [each for each in priced if not each.bid.barred]
    workload = next((primary(each.scenario) for each in able if each.scenario.spec.workloads), TOTAL)
    rentals = [each for each in able if each.bid.tenure == "rented" and workload in each.costs]
    if not rentals:
        return
    rental = min(rentals, key=lambda each: middle(each.costs[workload]))
    rent, staff = (line.cost for line in ownership.lines(rental.scenario))
    for owned in (each for each in able if each.bid.tenure == "owned" and workload in each.costs):
        idle, busy = (ownership.total(owned.scenario.vary({UTILIZATION: use})) for use in (0.0, 1.0))
        output = owned.costs[TOTAL] / owned.costs[workload] / (rental.costs[TOTAL] / rental.costs[workload])
        use = smaller(larger(idle - output * staff, 0.0) / larger(output * rent - (busy - idle), 1.0), NEVER)
        yield BreakEvenUse(
            owned=owned.bid.name, rented=rental.bid.name, workload=workload, utilization=_value(use, d.FRACTION)
        )


def _hardware(scenario: Scenario) -> str:
    parts = []
    for pool in bought_pools(scenario):
        with suppress(Unproven):
            path, count = f"{node_of(pool)}.accelerator", accelerators(scenario, pool)
            named = (
                scenario.word(path) if path in scenario else f"accelerator of {scenario.input(f'{path}.memory').shown}"
            )
            parts += [f"{count:,} × {named}"] * bool(count)
    return ", ".join(parts)


def _power(scenario: Scenario) -> Value | None:
    with suppress(Unproven):
        return None if is_rented(scenario) else _value(load.sustained(scenario), d.POWER)
    return None


def _delivery(scenario: Scenario) -> Value | None:
    """From the lead times that the bid states."""
    times = schedule.lead_times(scenario, written_only=True)
    return _value(schedule.ready(scenario, times), d.TIME) if times else None


def _value(samples: Real, dimension: d.Dimension) -> Value:
    return Value.of(Estimate.of(samples, dimension))
