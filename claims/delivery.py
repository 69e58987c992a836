"""When the cluster is ready, what waiting costs, and whether rented capacity lasts long enough."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import schedule
from claimcheck.estimates.margins import covers, least_for
from claimcheck.estimates.measured import durations
from claimcheck.estimates.workloads import (
    is_all_installed,
    is_rented,
    is_training,
    job_nodes,
    needs_owner,
    pool_of,
    size_of,
)
from claimcheck.kinds import claim_kind, compare
from claimcheck.proposal.model import Claim
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, show
from claimcheck.verdicts import Advice, Bound, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, larger, middle

CAUSE = "delivery"
TERM = "cluster.term"
WHY_IDLE = "Accelerators lose value from the day that they are paid for, whether or not they run."
Times = dict[str, Real]


@claim_kind(
    "delivery_time",
    d.TIME,
    severity="medium",
    problem="The cluster will not be ready in time",
    why="Nothing runs until the slowest order is in.",
)
def delivery_time(scenario: Scenario, claim: Claim) -> Judgement:
    """The critical path, from approval until the last order is in and commissioned."""
    times = schedule.lead_times(scenario)
    subject = f"The last to arrive is {_last(times)}, and the whole cluster is ready after"
    return _judge(scenario, claim, lambda times: schedule.ready(scenario, times), d.TIME, subject)


@claim_kind("idle_cost", d.MONEY, severity="medium", problem="Waiting costs more than is claimed", why=WHY_IDLE)
def idle_cost(scenario: Scenario, claim: Claim) -> Judgement:
    """The value of the accelerator hours that pass between their arrival and the last other order's."""
    times = schedule.lead_times(scenario)
    wait = middle(schedule.waiting(times))
    subject = f"The accelerators wait {show(wait, d.TIME)}, which is worth" if wait else "Waiting for orders costs"
    judgement = _judge(scenario, claim, lambda times: schedule.idle_cost(scenario, times), d.MONEY, subject)
    return replace(judgement, fix=_order(times))


@modelled_check(
    "lead_times",
    "The hall is ready when the accelerators arrive",
    "medium",
    problem="The orders do not arrive together",
    why=WHY_IDLE,
)
def lead_times(scenario: Scenario, _: str) -> Judgement:
    needs_owner(scenario, "delivery")
    times = schedule.lead_times(scenario, written_only=True)
    if not times and is_all_installed(scenario):
        raise NotApplicable("The machine is installed.")
    if not times:
        return unstated("delivery")
    if "compute" not in times:
        return unstated("delivery.compute")
    if len(times) == 1:
        return unstated("delivery.facility")
    wait = schedule.waiting(times)
    late_spares = scenario.get("delivery.spares", 0.0) - schedule.last_arrival(times)
    outcome, value = Outcome.of(-larger(wait, late_spares)), Estimate.of(wait, d.TIME)
    what, why, fix = "No stated order arrives after the accelerators.", WHY_IDLE, _order(times)
    if np.any(wait):
        what = (
            f"The accelerators wait {value} for {_last(times)}, "
            f"which wastes {Estimate.of(schedule.idle_cost(scenario, times), d.MONEY)}."
        )
    elif not outcome.holds:
        what, why = f"The spares come {Estimate.of(late_spares, d.TIME)} after the rest.", "Parts fail most when new."
    if np.any(late_spares > 0):
        fix = f"{fix} Have the spares come with the main order.".strip()
    silent = [order for order in schedule.ORDERS if order not in times]
    if outcome.holds and silent:
        return unstated(f"delivery.{silent[0]}", what, value)
    damage = float(np.mean(wait / scenario["assumptions.service_life"]))
    return Judgement(outcome, what, why, fix, value, damage=damage, cause=CAUSE, at=f"delivery.{_last(times)}")


@modelled_check(
    "rental_term",
    "The work fits the rental term",
    "high",
    problem="The work outlasts the rental",
    why="A run that outlasts its contract stops unfinished, or goes on at the provider's price.",
)
def rental_term(scenario: Scenario, _: str) -> Judgement:
    """Each run must end within the term, and all of them together must fit the nodes that are rented."""
    if not is_rented(scenario):
        raise NotApplicable("The cluster is not rented.")
    runs = {
        name: _run_time(scenario, name)
        for name, job in scenario.spec.workloads.items()
        if job.duration or (job.tokens and is_training(scenario, name))
    }
    if not runs:
        raise NotApplicable("No workload states a duration or its tokens.")
    needed = _term_needed(scenario, runs)
    value = Estimate.of(needed, d.TIME)
    if TERM not in scenario:
        return unstated(TERM, f"The work takes {value}.", value)
    bound = Bound(at_most=scenario.median(TERM))
    point = least_for(TERM, needed, d.TIME)
    return Judgement(
        covers(scenario[TERM], needed),
        what=f"Running {listed(list(runs))} takes {value}, and the term is {scenario.input(TERM).shown}.",
        value=value,
        bound=bound,
        damage=bound.shortfall(needed, more_is_better=False),
        severity="high",
        at=TERM,
        advise=partial(Advice, fix=f"Rent for {point.shown}, or rent more nodes.", edits=point.edit, break_even=point),
    )


def _judge(
    scenario: Scenario, claim: Claim, figure: Callable[[Times], Real], dimension: d.Dimension, subject: str
) -> Judgement:
    """The default lead times run from a ready hall to a new one, so only stated ones can make a claim fail."""
    times, written = schedule.lead_times(scenario), schedule.lead_times(scenario, written_only=True)
    judgement = compare(claim, figure(times), dimension, subject).advised(partial(_working, times), cause=CAUSE)
    silent = [order for order in times if order not in written]
    already_over = Bound(at_most=claim.bound.window[1]).test(figure(written)).verdict == "fails"
    if silent and not already_over and (judgement.outcome.verdict == "fails" or claim.bound.equals is not None):
        asking = judgement.amended(fix=f"State the lead times for {listed(silent)}.", break_even=None)
        return replace(asking, outcome=Outcome("unproven"))
    return judgement


def _run_time(scenario: Scenario, workload: str) -> Real:
    stated = scenario.get(f"workloads.{workload}.duration", 0.0)
    has_tokens = f"workloads.{workload}.tokens" in scenario and is_training(scenario, workload)
    return larger(stated, durations.time_for_tokens(scenario, workload)) if has_tokens else stated


def _term_needed(scenario: Scenario, runs: Times) -> Real:
    """The longest run, or the time for which the runs keep all of one pool busy."""
    by_pool: dict[str, Real] = {}
    needed: Real = 0.0
    for name, seconds in runs.items():
        pool = pool_of(scenario, name)
        by_pool[pool] = by_pool.get(pool, 0.0) + seconds * job_nodes(scenario, name) / scenario[size_of(pool)]
        needed = larger(needed, larger(seconds, by_pool[pool]))
    return needed


def _last(times: Times) -> str:
    return max(times, key=lambda order: middle(times[order]))


def _order(times: Times) -> str:
    wait = middle(schedule.waiting(times))
    return f"Order {_last(times)} first, and the compute {show(wait, d.TIME)} later." if wait else ""


def _working(times: Times) -> Advice:
    return Advice(working=tuple(f"{order}: {Estimate.of(seconds, d.TIME)}" for order, seconds in times.items()))
