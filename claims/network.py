"""Whether the adapters and the spine are enough, judged by what more of them would save."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import remedies, training
from claimcheck.estimates.breakdown import step_working
from claimcheck.estimates.machine import node_bandwidth
from claimcheck.estimates.workloads import needs_network, node_path
from claimcheck.kinds import TRAINING, Enough, claim_kind
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import show, show_exact
from claimcheck.verdicts import Advice, Bound, BreakEven, Estimate, Judgement, NotApplicable, Outcome

from ..models import Real, larger, middle

TOLERATED_SAVING = 0.10
NODE_BANDWIDTHS = (1e9 / 8, 1e14 / 8)
"""From 1 Gb/s to 100 Tb/s: where the break-even of a node's adapters is sought."""
RATIOS = (1.0, 64.0)
"""The same for oversubscription."""

Variant = Callable[[Scenario], Scenario]
Solve = Callable[[], BreakEven | None]


@claim_kind(
    "nic_bandwidth",
    d.FRACTION,
    title="Adapter bandwidth is enough",
    workloads=TRAINING,
    enough=Enough(needs_network),
    problem="The adapters are too slow for this work",
    topics=(Topic.NETWORK,),
)
def nic_bandwidth(scenario: Scenario, claim: Claim) -> Judgement:
    """The share of the step that twice the adapter bandwidth would save, with the fabric scaled to match."""
    node = node_path(scenario, claim.workload)

    def with_bandwidth(base: Scenario, bandwidth: Real) -> Scenario:
        return base.vary({f"{node}.nics.count": base[f"{node}.nics.count"] * bandwidth / node_bandwidth(base, node)})

    def doubled(base: Scenario) -> Scenario:
        return with_bandwidth(base, 2 * node_bandwidth(base, node))

    point = partial(_break_even, scenario, claim, doubled, f"{node}.nics", with_bandwidth, NODE_BANDWIDTHS, d.LINK_RATE)
    return _judge(scenario, claim, doubled, "Twice the adapter bandwidth", f"{node}.nics", point)


@claim_kind(
    "oversubscription",
    d.FRACTION,
    title="The spine is enough",
    workloads=TRAINING,
    enough=Enough(needs_network),
    problem="The spine is too thin for this work",
    topics=(Topic.NETWORK,),
)
def oversubscription(scenario: Scenario, claim: Claim) -> Judgement:
    """The share of the step that a 1:1 fabric would save."""
    return _thin_tier(scenario, claim, solves=True)


def _thin_tier(scenario: Scenario, claim: Claim, solves: bool) -> Judgement:
    def non_blocking(base: Scenario) -> Scenario:
        return base.vary(remedies.NON_BLOCKING)

    thin_leaves = scenario.extremes("fabric.oversubscription")[1] > 1 or "fabric.pod.nodes" not in scenario
    path = "fabric.oversubscription" if thin_leaves else "fabric.pod.oversubscription"

    def with_ratio(base: Scenario, ratio: float) -> Scenario:
        return base.vary({path: ratio})

    point = partial(_break_even, scenario, claim, non_blocking, path, with_ratio, RATIOS, d.RATIO) if solves else None
    return _judge(scenario, claim, non_blocking, "A 1:1 fabric", path, point)


@modelled_check(
    "full_bisection",
    "The fabric is 1:1 where training needs it",
    "high",
    workloads=TRAINING,
    problem="The spine is too thin for this work",
    topics=(Topic.NETWORK,),
)
def full_bisection(scenario: Scenario, workload: str) -> Judgement:
    """A thinner tier is fine if little of the workload's traffic crosses it."""
    needs_network(scenario, workload)
    if all(scenario.extremes(path)[1] == 1 for path in remedies.NON_BLOCKING if path in scenario):
        return Judgement(Outcome.known(True), "The fabric is 1:1 at every tier.", at="fabric.oversubscription")
    judgement = _thin_tier(scenario, Claim("check:full_bisection", "oversubscription", workload), solves=False)
    verdict = {"holds": "can bear", "fails": "cannot bear", "unproven": "may not bear"}[judgement.outcome.verdict]
    ratio = "not 1:1" if scenario.is_written(judgement.path) else "not known to be 1:1"
    return replace(judgement, what=f"The fabric is {ratio}, which {workload} {verdict}.")


@modelled_check(
    "transport",
    "The transport is fast enough",
    "high",
    workloads=TRAINING,
    problem="TCP is too slow for this work",
    topics=(Topic.NETWORK,),
)
def transport(scenario: Scenario, workload: str) -> Judgement:
    """Over TCP the host's network stack is the limit, so more adapters would save nothing however slow the job is."""
    needs_network(scenario, workload)
    if scenario.choice("fabric.transport") != "tcp":
        raise NotApplicable("The fabric does not use TCP.")

    def with_rdma(base: Scenario) -> Scenario:
        return base.vary({"fabric.transport": "roce"})

    claim = Claim("check:transport", "transport", workload)
    return _judge(scenario, claim, with_rdma, "RDMA in place of TCP", "fabric.transport", None)


def _bound(claim: Claim) -> Bound:
    return Bound(at_most=min(TOLERATED_SAVING, claim.bound.window[1]))


def _break_even(
    scenario: Scenario,
    claim: Claim,
    better: Variant,
    path: str,
    set_to: Callable[[Scenario, float], Scenario],
    span: tuple[float, float],
    dimension: d.Dimension,
) -> BreakEven | None:
    """It keeps the layout as it is."""
    stated = training.run(scenario, claim.workload)

    def margin(value: float) -> Real:
        base = set_to(scenario, value)
        run = training.run_as(base, claim.workload, stated.nodes, stated.job.layout)
        return _bound(claim).margin(1 - run.on(better(base)).step.seconds / run.step.seconds)

    return BreakEven.solve(path, margin, *span, dimension)


def _judge(scenario: Scenario, claim: Claim, better: Variant, change: str, path: str, point: Solve | None) -> Judgement:
    run, bound = training.run(scenario, claim.workload), _bound(claim)
    # Gaps in the layout are filled afresh: one chosen to spare a thin network would hide what a better one is worth.
    improved = training.run(better(scenario), claim.workload)
    rate = larger(improved.token_rate * (improved.job.layout != run.job.layout), run.on(better(scenario)).token_rate)
    saving = larger(1 - run.token_rate / rate, 0.0)
    value, outcome = Estimate.of(saving, d.FRACTION), Outcome.of(bound.margin(saving))
    side = {"holds": "within", "fails": "above"}.get(outcome.verdict, "against")
    allowed = show_exact(bound.window[1], d.FRACTION)

    def advise() -> Advice:
        return Advice(
            why=remedies.explanation(scenario, run),
            break_even=point() if point else None,
            test=f"Time {claim.workload} on {run.nodes:,} nodes of such a fabric.",
            working=(
                *step_working(run),
                f"after the change a step takes {show(middle(run.job.tokens / rate), d.TIME)}",
            ),
        ).before(Advice() if outcome.holds else remedies.advice(scenario, claim.workload, run.nodes))

    return Judgement(
        outcome,
        what=f"{change} would save {value} of each {claim.workload} step, {side} the {allowed} allowed.",
        value=value,
        bound=bound,
        damage=scenario.share(claim.workload) * float(np.mean(saving)),
        cause=remedies.NETWORK,
        at=path,
        advise=advise,
    )
