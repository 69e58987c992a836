"""Whether the proposal plans for nodes that fail, at a rate that can be believed."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import failures
from claimcheck.estimates.caveats.too_good import FAILURES_CAUSE
from claimcheck.estimates.failures import CREDIBLE_FACTOR, MTBF, RESTART
from claimcheck.estimates.measured import durations
from claimcheck.estimates.workloads import node_path, training_workloads
from claimcheck.kinds import TRAINING
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, show
from claimcheck.verdicts import Advice, Bound, BreakEven, Estimate, Judgement, NotApplicable, Outcome, Unproven

from ..models import middle, smaller

MANY_MORE = 1.5
"""The factor from which the interruptions at published rates are named beside those at the assumed one."""


@modelled_check(
    "failure_budget",
    "Failures are budgeted",
    "high",
    workloads=TRAINING,
    problem="Failures are not planned for",
    topics=(Topic.FAILURE_BUDGET,),
)
def failure_budget(scenario: Scenario, workload: str) -> Judgement:
    nouns = {MTBF: "failure rate", RESTART: "restart time"}
    missing = {path: noun for path, noun in nouns.items() if not scenario.is_stated(path)}
    value = Estimate.of(durations.interruptions(scenario, workload), d.NUMBER)
    # A guessed MTBF must not be what excuses a run from having a budget.
    cautious = _at_fleet_rate(scenario, workload) if MTBF in missing else scenario
    count = durations.interruptions(cautious, workload)
    expected = f"A run of {workload} can expect {value} interruptions"
    if middle(count) > MANY_MORE * value.median:
        expected += f" at the assumed MTBF and {show(middle(count), d.NUMBER)} at published fleets'"
    if not missing:
        sources = {item.source for item in map(scenario.input, nouns) if item.origin == "site"}
        by_site = f" The site's figures are from {listed(sorted(sources))}." if sources else ""
        what = f"{expected}, and failure rate and restart time are stated.{by_site}"
        return Judgement(Outcome.known(True), what, value=value, at=MTBF)
    outcome = Outcome.of(1 - count)
    if outcome.holds:
        return Judgement(outcome, f"{expected}, too few to need a budget.", value=value, at=MTBF)
    budget = failures.budget(cautious, workload)
    if MTBF in missing:
        loss = _unplanned_loss(scenario, workload)
    else:
        loss = float(np.mean(-np.expm1(-budget.restart / budget.job_mtbf)))
    return Judgement(
        outcome,
        what=f"{expected}, and the proposal states no {listed(list(missing.values()), 'or')}.",
        value=value,
        damage=scenario.share(workload) * loss,
        severity="high",
        cause=FAILURES_CAUSE,
        includes="checkpoints" * (MTBF in missing and not scenario.input(MTBF).is_written),
        at=next(iter(missing)),
        advise=partial(_advice, scenario, workload),
    )


@modelled_check(
    "failure_rate",
    "The failure rate is credible",
    "medium",
    problem="The failure rate is too good to believe",
    topics=(Topic.FAILURE_BUDGET,),
)
def failure_rate(scenario: Scenario, _: str) -> Judgement:
    if not scenario.input(MTBF).is_written and not training_workloads(scenario):
        raise NotApplicable("No failure rate is in use.")
    ceiling = failures.credible_mtbf(scenario)
    bound, value = Bound(at_most=ceiling), Estimate.of(scenario[MTBF], d.HOURS)
    outcome = failures.credibility(scenario)
    fleets = failures.fleet_mtbf(scenario)
    seen = f"published fleets see {show(float(np.min(fleets)), d.HOURS)} to {show(float(np.max(fleets)), d.HOURS)}"
    losses = {} if outcome.holds else _losses(scenario.fork())
    point = BreakEven.at(MTBF, ceiling, d.HOURS, upwards=False)
    working = (f"credible up to {CREDIBLE_FACTOR:g} × the best typical fleet = {show(ceiling, d.HOURS)}",)
    mend = partial(_advice, scenario, max(losses, key=lambda name: losses[name], default=""))
    return Judgement(
        outcome,
        what=f"A node is taken to fail every {scenario.input(MTBF).shown}; {seen}.",
        value=value,
        bound=bound,
        damage=sum(losses.values()) if losses else None,
        cause=FAILURES_CAUSE,
        at=MTBF,
        advise=lambda: Advice(break_even=point, working=working).before(mend()),
    )


def _at_fleet_rate(scenario: Scenario, workload: str) -> Scenario:
    if not scenario.input(MTBF).is_written:
        return scenario
    return scenario.vary({MTBF: smaller(scenario[MTBF], failures.fleet_mtbf(scenario, node_path(scenario, workload)))})


def _unplanned_loss(scenario: Scenario, workload: str) -> float:
    """The share of its expected output that a run loses if nodes fail as published fleets' do."""
    planned = failures.budget(scenario, workload).goodput if scenario.input(MTBF).is_written else 1.0
    return float(np.mean(1 - failures.budget(_at_fleet_rate(scenario, workload), workload).goodput / planned))


def _losses(scenario: Scenario) -> dict[str, float]:
    losses = {}
    for name in training_workloads(scenario):
        with suppress(Unproven):
            losses[name] = scenario.share(name) * _unplanned_loss(scenario, name)
    return losses


def _advice(scenario: Scenario, workload: str) -> Advice:
    """`workload` is the one that loses most, if any does."""
    edits = failures.published_budget(scenario)
    steps = {
        MTBF: "Plan with the failure rate of your own fleet, or the published range.",
        RESTART: "Time a restart of the whole job, and state it.",
    }
    found = Advice(fix=tuple(steps[path] for path in edits), edits=edits)
    if not workload:
        return replace(found, why="Spares, checkpoints and schedules are all sized from it.")
    budget = failures.budget(_at_fleet_rate(scenario, workload) if MTBF in edits else scenario, workload)
    every, lost = show(middle(budget.job_mtbf), d.TIME), Estimate.of(1 - budget.goodput, d.FRACTION)
    least = 1 - middle(budget.goodput_at(budget.best_interval))
    at_best = ", most of it because of the checkpoint interval" * (lost.median > 2 * least)
    why = f"At published rates the job stops every {every} and loses {lost} of its time{at_best}."
    return replace(
        found,
        why=why if MTBF in edits else "Every interruption idles the whole job until it has restarted.",
        working=(f"job MTBF = {every}", f"goodput = {Estimate.of(budget.goodput, d.FRACTION)}"),
    )
