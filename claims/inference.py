"""How much a serving workload carries, and how fast it answers."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import layouts, service, serving, serving_advice
from claimcheck.estimates.breakdown import bottleneck
from claimcheck.estimates.margins import mean_share
from claimcheck.estimates.measured import benchmarked
from claimcheck.estimates.measured.benchmarked import Benchmark
from claimcheck.estimates.measured.common import TRANSFER_ERROR, repeated
from claimcheck.estimates.serving import Served
from claimcheck.estimates.serving_advice import at_percentile
from claimcheck.estimates.workloads import job_accelerators
from claimcheck.kinds import Enough, claim_kind, compare
from claimcheck.proposal import fields
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show, show_exact
from claimcheck.verdicts import FAILS_UP_TO, LOW, Advice, Bound, Estimate, Judgement, NotApplicable, Outcome, Unproven

from ..models import Real, larger, middle, select

WORTH_A_LARGER_BATCH = 1.05
SERVING = ("inference",)
TOPICS = (Topic.SERVING_SPEED, Topic.JOB_SIZE)
PERCENTILE = {"percentile": fields.percentile()}
CAUSE = "serving load"
TEST = "Run the server's own benchmark with these lengths at this load, and list its summary as evidence."
WHY = "Users wait longer than was promised."
WHY_AT_A_RATE = f"{WHY} Past its capacity, the line of requests only grows."
LATENCIES = {"first_token": "the first token", "per_token": "each later token"}


@claim_kind(
    "inference_throughput",
    d.TOKEN_RATE,
    workloads=SERVING,
    problem="Serving is slower than is claimed",
    topics=TOPICS,
    accelerators=job_accelerators,
)
def inference_throughput(scenario: Scenario, claim: Claim) -> Judgement:
    """Generated tokens a second for one job, with the time to read the prompts included."""
    job = serving.served(scenario, claim.workload)
    rate, measured_by = benchmarked.measured(scenario, job, lambda run: run.record.output_tokens_per_s) or (
        job.token_rate,
        "",
    )
    damage = scenario.share(claim.workload) * claim.bound.shortfall(rate, more_is_better=True)
    subject = f"{_at_load(scenario, job)}, {claim.workload} generates"
    return compare(claim, rate, d.TOKEN_RATE, subject, measured_by).advised(
        partial(_throughput_advice, scenario, claim, job), damage=damage
    )


@claim_kind(
    "time_to_first_token",
    d.TIME,
    workloads=SERVING,
    keys=PERCENTILE,
    problem="The first token comes later than is claimed",
    topics=TOPICS,
)
def time_to_first_token(scenario: Scenario, claim: Claim) -> Judgement:
    """From a request's arrival to its first token, with waiting: the mean, or a `percentile`."""
    return _latency(scenario, claim, "first_token")


@claim_kind(
    "time_per_output_token",
    d.TIME,
    workloads=SERVING,
    keys=PERCENTILE,
    problem="Tokens come more slowly than is claimed",
    topics=TOPICS,
)
def time_per_output_token(scenario: Scenario, claim: Claim) -> Judgement:
    """A request's mean time for each token after its first: over all requests the mean, or a `percentile`."""
    return _latency(scenario, claim, "per_token")


def _has_demand(scenario: Scenario, workload: str) -> None:
    if f"workloads.{workload}.request_rate" not in scenario and not service.has_targets(scenario, workload):
        raise NotApplicable(f"{workload} has neither a request rate nor a latency target.")


@claim_kind(
    "serving_capacity",
    d.REQUEST_RATE,
    title="The deployment carries its load",
    workloads=SERVING,
    enough=Enough(_has_demand, "workloads", "at_least"),
    problem="The deployment does not carry its load",
    why=WHY,
    topics=TOPICS,
)
def serving_capacity(scenario: Scenario, claim: Claim) -> Judgement:
    """The most requests a second, arriving at random, that are served within the latency targets."""
    name, job = claim.workload, serving.served(scenario, claim.workload)
    if job.rate is None and claim.bound.at_least is None:
        return _batch_within_targets(scenario, job)
    wanted = larger(0.0 if job.rate is None else job.rate, claim.bound.at_least or 0.0)
    value, outcome = Estimate.of(job.capacity, d.REQUEST_RATE), Outcome.of(job.capacity - wanted)
    within = " within its targets" * service.has_targets(scenario, name)
    is_claimed = job.rate is None or middle(wanted) > middle(job.rate)
    demand = (
        f"the claim is {claim.bound.describe(d.REQUEST_RATE)}" if is_claimed else f"its load is {_load(scenario, job)}"
    )
    serves = f"serves {value}{within}" if value.median else f"serves no load{within}"
    found = Judgement(
        outcome,
        f"On {counted(job.nodes, 'node')} {name} {serves}, and {demand}.",
        notes=() if outcome.holds else (serving_advice.limit(job),),
        value=value,
        bound=Bound(at_least=middle(wanted)),
        damage=scenario.share(name) * mean_share(1 - job.capacity / wanted),
        severity="high",
        cause=CAUSE,
        at=f"workloads.{name}" + ".request_rate" * (job.rate is not None),
        advise=partial(_capacity_advice, scenario, job, None if outcome.holds else wanted),
    )
    return _as_measured(scenario, job, wanted, found)


def _as_measured(scenario: Scenario, job: Served, wanted: Real, modelled: Judgement) -> Judgement:
    """A run that missed a target at no more than the load settles it, and then one that met them at no less."""
    settled = []
    for name, run in benchmarked.benchmarks(scenario, job.workload):
        missed = run.missed(job.targets)
        at = f"At {show_exact(run.rate or 0.0, d.REQUEST_RATE)}, {name}"
        if run.rate and run.rate <= np.min(wanted) and (missed or not run.kept_up):
            how = f"missed the target for {LATENCIES[missed[0]]}" if missed else "fell behind"
            return replace(
                modelled,
                outcome=Outcome.known(False),
                what=f"{at} {how}.",
                notes=(modelled.what,),
                measured_by=name,
                damage=None,
            )
        if run.rate and run.meets(job.targets) and (outcome := Outcome.of(run.rate - wanted)).holds:
            met = f"{at} kept up{' and met the targets' * service.has_targets(scenario, job.workload)}."
            value = Estimate.of(run.rate, d.REQUEST_RATE)
            settled.append(Judgement(outcome, met, value=value, bound=modelled.bound, measured_by=name))
    return next(iter(settled), modelled)


def _batch_within_targets(scenario: Scenario, job: Served) -> Judgement:
    path = f"workloads.{job.workload}"
    if not (service.has_targets(scenario, job.workload) and scenario.is_written(f"{path}.batch")):
        raise Unproven(
            f"The proposal does not say what load {job.workload} must carry.",
            "State its request_rate.",
            f"{path}.request_rate",
        )
    share, targets = job.targets.share, job.targets
    times = {key: (getattr(job.point, key)(share), getattr(targets, key)) for key in LATENCIES}
    times = {key: pair for key, pair in times.items() if np.all(np.isfinite(pair[1]))}
    worst = max(times, key=lambda key: middle(times[key][0] / times[key][1]))
    margin: Real = np.min(np.broadcast_arrays(*(1 - seconds / most for seconds, most in times.values())), axis=0)
    what = (
        f"{_at_load(scenario, job)}, {LATENCIES[worst]} of {job.workload} takes {Estimate.of(times[worst][0], d.TIME)} "
        f"{at_percentile(share)}; the target is {scenario.input(f'{path}.latency.{worst}').shown}."
    )
    advice = partial(
        Advice,
        fix="Give the job more nodes, or keep fewer requests in flight.",
        test=TEST,
        working=serving_advice.working(job),
    )
    return Judgement(
        Outcome.of(margin), what, severity="high", cause=CAUSE, at=f"{path}.latency.{worst}", advise=advice
    )


def _latency(scenario: Scenario, claim: Claim, key: str) -> Judgement:
    """A load that is never served has no latency, and meets no bound."""
    job, share = (
        serving.served(scenario, claim.workload),
        claim.keys["percentile"].median if "percentile" in claim.keys else None,
    )
    if key == "per_token" and not service.has_later_tokens(scenario, claim.workload):
        raise Unproven(
            f"The answers of {claim.workload} have one token, so there is no later one.", "Remove the claim."
        )
    most = claim.bound.window[1]

    def figure(run: Benchmark) -> float | None:
        taken = run.seconds(f"{key}_s", share)
        return None if run.is_smoother and (taken or 0.0) <= most else taken

    measured = benchmarked.measured(scenario, job, figure)
    if not measured and (
        bounded := _under_more_load(scenario, job, claim, figure, f"{at_percentile(share)} {LATENCIES[key]}")
    ):
        return bounded
    seconds, measured_by = measured or (getattr(job.point, key)(share), "")
    subject = f"{_at_load(scenario, job)}, {at_percentile(share)} {LATENCIES[key]} takes"
    found = compare(claim, seconds, d.TIME, subject, measured_by)
    is_lost = (
        np.zeros(1, bool)
        if measured or job.rate is None
        else np.asarray(job.point.is_overloaded) | (job.best.fits == 0)
    )
    if lost := float(np.mean(is_lost)):
        outcome = Outcome.of(select(is_lost, -1.0, claim.bound.margin(seconds)))
        found = replace(found, outcome=outcome if claim.bound.equals is None or lost > FAILS_UP_TO else found.outcome)
    if lost >= LOW:
        found = replace(
            found,
            what=_overloaded(scenario, job, claim, lost, subject, seconds),
            value=None,
            advise=Advice,
        )
    advise = partial(_latency_advice, scenario, job, claim, key, share, found.outcome.holds)
    return found.advised(advise, cause=CAUSE if job.rate is not None else "")


def _under_more_load(
    scenario: Scenario, job: Served, claim: Claim, figure: Callable[[Benchmark], float | None], subject: str
) -> Judgement | None:
    """No latency falls as the load rises, so a run at a higher rate that is fast enough settles an upper bound."""
    if job.rate is None or claim.bound.at_least is not None or claim.bound.equals is not None:
        return None
    for name, run in benchmarked.benchmarks(scenario, job.workload):
        if run.rate and run.kept_up and (taken := figure(run)) and Outcome.of(run.rate - job.rate).holds:
            load = show_exact(run.rate, d.REQUEST_RATE)
            found = compare(
                claim, repeated(taken, scenario, TRANSFER_ERROR), d.TIME, f"Even at {load}, {subject} takes", name
            )
            if found.outcome.holds:
                return found
    return None


def _overloaded(scenario: Scenario, job: Served, claim: Claim, lost: float, subject: str, seconds: Real) -> str:
    bound = f"the claim is {claim.bound.describe(d.TIME)}"
    if lost < 0.5:
        never = f"In {percent(lost)} of the samples the load is never served."
        return f"{subject} {show(middle(seconds), d.TIME)}; {bound}. {never}"
    if not middle(job.best.fits):
        return f"{job.workload} is never served, since its weights leave no room for a request's cache; {bound}."
    return (
        f"The load of {job.workload} is {'probably ' * (lost < 1 - FAILS_UP_TO)}never served: {_load(scenario, job)} "
        f"arrive, and {counted(job.nodes, 'node')} can serve at most {Estimate.of(job.best.most_rate, d.REQUEST_RATE)}."
    )


def _latency_advice(
    scenario: Scenario, job: Served, claim: Claim, key: str, share: float | None, holds: bool
) -> Advice:
    """The remedy aims at the workload's own targets if they cover the claim, and otherwise makes the claim one."""
    own = Advice(why=WHY if job.rate is None else WHY_AT_A_RATE, test=TEST, working=serving_advice.working(job))
    most, path = claim.bound.window[1], f"workloads.{job.workload}.latency"
    if holds or math.isinf(most):
        return own
    if job.rate is None:
        return replace(own, fix="Give the job more nodes, or keep fewer requests in flight.")
    if np.max(getattr(job.targets, key)) <= most and (job.targets.share or 0) >= (share or 0):
        return own.before(serving_advice.remedy(scenario, job.workload, job.rate))
    edits: dict[str, object] = {f"{path}.{key}": show_exact(most, d.TIME)}
    edits |= {f"{path}.percentile": f"{100 * share:g}"} if share and share > (job.targets.share or 0) else {}
    aimed = scenario.edited(edits)
    step = Advice(fix="Make the claim a latency target, so that the deployment is chosen for it.", edits=edits)
    is_enough = Outcome.of(serving.served(aimed, job.workload).capacity - job.rate).holds
    return own.before(step if is_enough else step.before(serving_advice.remedy(aimed, job.workload, job.rate)))


def _capacity_advice(scenario: Scenario, job: Served, wanted: Real | None) -> Advice:
    own = Advice(why=WHY_AT_A_RATE, test=TEST, working=serving_advice.working(job))
    return own if wanted is None else own.before(serving_advice.remedy(scenario, job.workload, wanted))


def _throughput_advice(scenario: Scenario, claim: Claim, job: Served) -> Advice:
    jobs, steps = math.ceil((claim.bound.at_least or 0.0) / middle(job.token_rate)), []
    if job.rate is not None:
        arriving = show(middle(job.rate * job.server.service.output_length), d.TOKEN_RATE)
        steps.append(f"The load asks for {arriving}, and no deployment generates more than is asked." * (jobs > 1))
    elif job.batch is not None:
        doubled = replace(job, batch=2 * job.batch)
        room = layouts.capacity(scenario, claim.workload) - sum(doubled.memory().values())
        is_worth = Outcome.of(room).holds and middle(doubled.token_rate / job.token_rate) > WORTH_A_LARGER_BATCH
        steps.append(f"The claim takes about {jobs:,} such jobs, on {jobs * job.nodes:,} nodes." * (jobs > 1))
        steps.append(f"Twice the batch fits, and gives {show(middle(doubled.token_rate), d.TOKEN_RATE)}." * is_worth)
    why = f"The job is bound by {bottleneck(job)}, and a lower rate takes more nodes to serve the same demand."
    return Advice(why=why, fix=tuple(steps), test=TEST, working=serving_advice.working(job))


def _load(scenario: Scenario, job: Served) -> str:
    return scenario.input(f"workloads.{job.workload}.{'batch' if job.rate is None else 'request_rate'}").shown


def _at_load(scenario: Scenario, job: Served) -> str:
    return f"{'With a batch of' if job.rate is None else 'At'} {_load(scenario, job)} on {counted(job.nodes, 'node')}"
