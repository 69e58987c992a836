"""What the cluster costs over its horizon, and what a token costs."""

from functools import partial

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import ownership
from claimcheck.kinds import ANY_WORKLOAD, claim_kind, compare
from claimcheck.proposal.model import Claim
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, percent
from claimcheck.verdicts import Advice, Judgement

from ..models import Real, middle

LARGEST_NAMED = 3


@claim_kind("total_cost", d.MONEY, problem="The total cost is not what is claimed")
def total_cost(scenario: Scenario, claim: Claim) -> Judgement:
    """All that is paid over the horizon: purchase, energy, space, support, staff and capital less resale, or rent."""
    subject = f"Over {ownership.span(scenario)} it all costs"
    return _judge(scenario, claim, ownership.total(scenario), d.MONEY, subject)


@claim_kind("cost_per_token", d.TOKEN_PRICE, workloads=ANY_WORKLOAD, problem="A token costs more than is claimed")
def cost_per_token(scenario: Scenario, claim: Claim) -> Judgement:
    """A workload's share of the total cost, over the tokens that it trains on or generates."""
    subject = f"At a utilization of {scenario.input(ownership.UTILIZATION).shown}, {claim.workload} costs"
    return _judge(scenario, claim, ownership.per_token(scenario, claim.workload), d.TOKEN_PRICE, subject)


def _judge(scenario: Scenario, claim: Claim, samples: Real, dimension: d.Dimension, subject: str) -> Judgement:
    damage = claim.bound.shortfall(samples, more_is_better=False)
    return compare(claim, samples, dimension, subject).advised(partial(_advice, scenario), damage=damage)


def _advice(scenario: Scenario) -> Advice:
    lines = sorted(ownership.lines(scenario), key=lambda line: -middle(line.cost))[:LARGEST_NAMED]
    parts = [
        f"{line.name} {percent(middle(line.cost / ownership.total(scenario)))}" for line in lines if middle(line.cost)
    ]
    guessed = [line.name for line in lines if any(scenario.input(path).is_guess for path in line.inputs)]
    return Advice(
        why=f"The largest parts of the total are {listed(parts)}.",
        fix=f"State your own figures for {listed(guessed)}." if guessed else "",
        working=ownership.working(scenario),
    )
