"""What failures and checkpoints cost a training run."""

from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import checkpoints, failures, remedies, storage, training
from claimcheck.estimates.breakdown import step_working
from claimcheck.estimates.margins import high_end, mean_share
from claimcheck.estimates.measured import durations
from claimcheck.estimates.workloads import job_nodes, main_workloads
from claimcheck.kinds import TRAINING, Enough, claim_kind, compare
from claimcheck.proposal.model import Claim
from claimcheck.proposal.words import words
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show, show_exact
from claimcheck.verdicts import DAMAGE_FROM, Advice, Bound, BreakEven, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, larger, middle, smaller

TOLERATED_LOSS = 0.02
"""Goodput that an interval may give up against the best one."""
LEAST_GOODPUT = 0.8
"""The largest runs in Meta's clusters keep 85–90% (arXiv 2410.21680)."""
SLOW_SAVE = 300.0
"""Seconds. A pause for a save is assumed to be ordinary up to this."""
SLOW_RESTART = 1500.0
"""Seconds: the slowest of the published restarts, as in the default range."""
SEARCHED = 1e4
"""The factor from the best interval within which a break-even is sought."""
AUTOMATE = "Save asynchronously if you can, and restart automatically."
OTHERWISE = "Restart faster, save asynchronously, or run smaller jobs."


@claim_kind(
    "goodput",
    d.FRACTION,
    workloads=TRAINING,
    problem="Failures and saves take more time than is claimed",
    topics=(Topic.GOODPUT, Topic.STORAGE, Topic.FAILURES),
)
def goodput(scenario: Scenario, claim: Claim) -> Judgement:
    """The share of wall time that goes into work which is kept."""
    budget = failures.budget(scenario, claim.workload)
    judgement = compare(claim, budget.goodput, d.FRACTION, f"The goodput of {claim.workload} is")
    damage = scenario.share(claim.workload) * claim.bound.shortfall(budget.goodput, more_is_better=True)
    return judgement.advised(partial(checkpoints.advice, scenario, claim.workload), damage=damage, cause="checkpoints")


@claim_kind(
    "checkpoint_time",
    d.TIME,
    workloads=TRAINING,
    problem="A save takes longer than is claimed",
    why="The job stands still during a synchronous save, and falls further back after a failure during any other.",
    topics=(Topic.GOODPUT, Topic.STORAGE),
)
def checkpoint_time(scenario: Scenario, claim: Claim) -> Judgement:
    """The larger of `write_time` and the checkpoint's size over the narrowest path."""
    workload, budget = claim.workload, failures.budget(scenario, claim.workload)
    size, rate = storage.checkpoint_size(scenario, workload), storage.narrowest(scenario, workload)
    subject = (
        f"At {show(middle(rate), d.BANDWIDTH)}, a {workload} checkpoint of {show(middle(size), d.BYTES)} is saved in"
    )
    judgement, promised = compare(claim, budget.save, d.TIME, subject), claim.bound.window[1]

    def advise() -> Advice:
        found = Advice(
            test="Time one save with IOR or the job itself.", working=checkpoints.working(scenario, workload)
        )
        if not 0 < promised < middle(size / rate):
            return found
        point = BreakEven.at(storage.WRITE, high_end(size) / promised, d.BANDWIDTH, upwards=True)
        return replace(found, fix=f"Saving in {show_exact(promised, d.TIME)} takes {point.shown}.", edits=point.edit)

    damage = scenario.share(workload) * budget.loss_against(promised) if promised > 0 else None
    return judgement.advised(advise, damage=damage, cause="checkpoints")


@claim_kind(
    "interruptions",
    d.NUMBER,
    workloads=TRAINING,
    severity="medium",
    problem="The job is interrupted more often than is claimed",
    why="The job stops when any one of its nodes fails, and each stop needs a restart.",
    topics=(Topic.FAILURES,),
)
def interruptions(scenario: Scenario, claim: Claim) -> Judgement:
    """The number expected over one run."""
    count = durations.interruptions(scenario, claim.workload)
    judgement = compare(
        claim, count, d.NUMBER, f"The number of interruptions to expect in a run of {claim.workload} is"
    )
    wall = show(middle(durations.wall_time(scenario, claim.workload)), d.TIME)
    working = (checkpoints.job_mtbf_working(scenario, claim.workload), f"interruptions = {wall} ÷ job MTBF")
    return judgement.advised(partial(Advice, working=working), cause="failure budget")


@claim_kind(
    "training_time",
    d.TIME,
    workloads=TRAINING,
    problem="Training takes longer than is claimed",
    topics=(Topic.TRAINING_SPEED, Topic.JOB_SIZE, Topic.STORAGE, Topic.FAILURES),
)
def training_time(scenario: Scenario, claim: Claim) -> Judgement:
    """Wall time to train on the workload's `tokens`, with failures and checkpoints."""
    run, budget = training.run(scenario, claim.workload), failures.budget(scenario, claim.workload)
    tokens = scenario.input(f"workloads.{claim.workload}.tokens")
    wall = durations.time_for_tokens(scenario, claim.workload)
    subject = f"On {counted(run.nodes, 'node')}, training {claim.workload} on {tokens.shown} tokens takes"
    judgement = compare(claim, wall, d.TIME, subject)

    def advise() -> Advice:
        rate, kept = show(middle(run.token_rate), d.TOKEN_RATE), percent(middle(budget.goodput))
        saving = checkpoints.advice(scenario, claim.workload)
        sooner = Advice() if judgement.outcome.holds else _sooner(scenario, claim, saving)
        return Advice(
            why=f"It trains on {rate} and keeps {kept} of that. Whatever waits for this model waits longer.",
            test=f"Time a few steps of {claim.workload} on this hardware.",
            working=(*step_working(run), *saving.working, "time = tokens ÷ (token rate × goodput)"),
        ).before(sooner)

    damage = scenario.share(claim.workload) * claim.bound.shortfall(wall, more_is_better=False)
    return judgement.advised(advise, damage=damage, cause=remedies.cause_of_slowness(run))


def _sooner(scenario: Scenario, claim: Claim, saving: Advice) -> Advice:
    """A faster step, better saves where they shorten the run, and more nodes if it still looks late."""
    wall = partial(durations.time_for_tokens, workload=claim.workload)
    if middle(wall(scenario)) < claim.bound.window[0]:
        return Advice()
    found = remedies.advice(scenario, claim.workload, job_nodes(scenario, claim.workload))
    faster = scenario.edited(found.edits)
    if middle(wall(faster.edited(saving.edits))) < (1 - remedies.WORTHWHILE) * middle(wall(faster)):
        found = found.before(saving)
    mended = scenario.edited(found.edits)
    if claim.bound.margin(middle(wall(mended))) >= 0:
        return found
    larger_job = remedies.more_nodes(mended, claim.workload, wall, claim.bound)
    return replace(found.before(larger_job), edits={**found.edits, **larger_job.edits})


def _has_checkpoints(scenario: Scenario, workload: str) -> None:
    if not _has_interval(scenario, workload) and not durations.expects_interruption(scenario, workload):
        raise NotApplicable(f"A run of {workload} is seldom interrupted, and states no checkpoint interval.")


def _has_interval(scenario: Scenario, workload: str) -> bool:
    return scenario.is_written(f"workloads.{workload}.checkpoint.interval")


@claim_kind(
    "checkpoint_interval",
    d.POINTS,
    title="The checkpoint interval is fine",
    workloads=TRAINING,
    enough=Enough(_has_checkpoints),
    problem="Checkpoints are too far apart",
    topics=(Topic.GOODPUT, Topic.STORAGE, Topic.FAILURES),
)
def checkpoint_interval(scenario: Scenario, claim: Claim) -> Judgement:
    """The goodput that is given up against the best interval."""
    path, budget = f"workloads.{claim.workload}.checkpoint.interval", failures.budget(scenario, claim.workload)
    best_interval, best = middle(budget.best_interval), budget.goodput_at(budget.best_interval)
    if not _has_interval(scenario, claim.workload) and not _is_asked_for(scenario, claim.workload):
        return _never_saved(scenario, claim.workload)
    bound = Bound(at_most=min(TOLERATED_LOSS, claim.bound.window[1]))

    def margin(interval: Real) -> Real:
        return bound.margin(best - budget.goodput_at(interval))

    loss = np.maximum(best - budget.goodput, 0.0)
    value = Estimate.of(loss, d.POINTS)
    is_rare = middle(budget.interval) >= best_interval
    as_time = f", or about {show(middle(budget.interval), d.TIME)}," * failures.is_in_steps(scenario, path)

    def advise() -> Advice:
        span = sorted((best_interval, best_interval * SEARCHED ** (1 if is_rare else -1)))
        point = BreakEven.solve(path, margin, span[0], span[1], d.TIME)
        problem = "" if is_rare else "Checkpoints are too close together"
        return replace(checkpoints.advice(scenario, claim.workload), problem=problem, break_even=point)

    return Judgement(
        Outcome.of(margin(budget.interval)),
        what=(
            f"Saving {claim.workload} every {scenario.input(path).shown}{as_time} gives up {value} of goodput; "
            f"{show_exact(bound.window[1], d.POINTS)} are allowed."
        ),
        value=value,
        bound=bound,
        damage=scenario.share(claim.workload) * float(np.mean(loss / best)),
        cause="checkpoints",
        at=path,
        advise=advise,
    )


def _is_asked_for(scenario: Scenario, workload: str) -> bool:
    """A main workload must give its interval, and the default range then only shows what is at stake."""
    return workload in main_workloads(scenario) and durations.expects_interruption(scenario, workload)


def _never_saved(scenario: Scenario, workload: str) -> Judgement:
    """Any other is weighed by what it would lose if it never saved."""
    path, budget = f"workloads.{workload}.checkpoint.interval", failures.budget(scenario, workload)
    never = larger(durations.wall_time(scenario, workload), budget.best_interval)
    loss = mean_share(1 - budget.goodput_at(never) / budget.goodput_at(budget.best_interval))
    return Judgement(
        Outcome("unproven"),
        what=f"The proposal does not give {words(path)}. If it never saves, it loses {percent(loss)} of its work.",
        why="At each interruption all work since the last save is lost.",
        fix=f"State it: the best is about {show(middle(budget.best_interval), d.TIME)}.",
        damage=scenario.share(workload) * loss,
        cause="checkpoints",
        at=path,
        omission="input",
    )


@modelled_check(
    "lost_time",
    "Failures and saves leave most of the time for work",
    "high",
    workloads=TRAINING,
    problem="Failures and saves take too much of the time",
    topics=(Topic.GOODPUT,),
)
def lost_time(scenario: Scenario, workload: str) -> Judgement:
    """Goodput at the best interval: what no change of the interval can mend."""
    budget, bound = failures.budget(scenario, workload), Bound(at_least=LEAST_GOODPUT)
    tuned = replace(budget, interval=budget.best_interval)
    value = Estimate.of(tuned.goodput, d.FRACTION)
    return Judgement(
        bound.test(tuned.goodput),
        what=(
            f"At its best checkpoint interval {workload} keeps {value} of its time; "
            f"{percent(LEAST_GOODPUT)} is the least allowed."
        ),
        why=(
            f"The job is interrupted every {show(middle(budget.job_mtbf), d.TIME)}, "
            f"stands still for {show(middle(budget.pause), d.TIME)} at each save, "
            f"and takes {show(middle(budget.restart), d.TIME)} to restart."
        ),
        value=value,
        bound=bound,
        damage=scenario.share(workload) * bound.shortfall(tuned.goodput, more_is_better=True),
        cause="checkpoints",
        at=f"workloads.{workload}.checkpoint",
        advise=lambda: checkpoints.advice(scenario, workload).before(Advice(fix=OTHERWISE)),
    )


@modelled_check(
    "slow_recovery",
    "Saves and restarts are not unusually slow",
    "high",
    workloads=TRAINING,
    problem="Saves or restarts are slow",
    why="The job stands still at every save, and after every interruption.",
    topics=(Topic.GOODPUT,),
)
def slow_recovery(scenario: Scenario, workload: str) -> Judgement:
    """Slow saves make even a long interval the best one, so `checkpoint_interval` alone would reward them."""
    budget = failures.budget(scenario, workload)
    ordinary = replace(budget.saving_within(SLOW_SAVE), restart=smaller(budget.restart, SLOW_RESTART))
    is_given = scenario.is_written(storage.WRITE) or f"workloads.{workload}.checkpoint.write_time" in scenario
    saves_slowly = is_given and high_end(budget.save) > SLOW_SAVE
    if not (saves_slowly or high_end(budget.restart) > SLOW_RESTART) or not _has_interval(scenario, workload):
        raise NotApplicable(f"{workload} states no checkpoints, or saves and restarts in an ordinary time.")
    loss = larger(1 - budget.goodput / ordinary.goodput_at(ordinary.best_interval), 0.0)
    value, bound = Estimate.of(loss, d.FRACTION), Bound(at_most=DAMAGE_FROM["high"])
    usual = f"{show_exact(SLOW_SAVE, d.TIME)} and {show_exact(SLOW_RESTART, d.TIME)}"
    return Judgement(
        bound.test(loss),
        what=(
            f"{workload} takes {show(middle(budget.save), d.TIME)} to save and {show(middle(budget.restart), d.TIME)} "
            f"to restart. It loses {value} of its work against a job that takes at most {usual}."
        ),
        value=value,
        bound=bound,
        damage=scenario.share(workload) * float(np.mean(loss)),
        cause="checkpoints",
        at=f"workloads.{workload}.checkpoint" if saves_slowly else failures.RESTART,
        advise=lambda: replace(checkpoints.advice(scenario, workload), why="").before(Advice(fix=AUTOMATE)),
    )
