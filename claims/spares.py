"""Whether there is something to put in when a part fails."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import training
from claimcheck.estimates.equipment import spare_parts as standby
from claimcheck.estimates.margins import assured
from claimcheck.estimates.workloads import (
    domain_nodes,
    is_all_installed,
    is_training,
    job_nodes,
    needs_owner,
    needs_several_nodes,
    node_of,
    pool_of,
    pools,
    primary,
    size_of,
)
from claimcheck.kinds import Enough, claim_kind
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, show
from claimcheck.verdicts import (
    DAMAGE_FROM,
    ROUNDING,
    Advice,
    Bound,
    BreakEven,
    Estimate,
    Judgement,
    NotApplicable,
    Outcome,
    Unproven,
    worst_of,
)

from ..models import middle
from ..models import spares as model

OTHER_SWITCHES = ("management.in_band", "management.out_of_band_ports")
"""Each network that the proposal describes has a kind of switch of its own."""
STRATA = 25
"""Samples that stand for all of them in the expected damage."""
WHY = "Failures come in bursts. With no node to put in, a job shrinks or waits."


def _owns_nodes(scenario: Scenario, _: str) -> None:
    needs_owner(scenario, *map(standby.spares_path, pools(scenario)))
    needs_several_nodes(scenario)


@claim_kind(
    "spares",
    d.COUNT,
    title="Spare nodes are enough",
    enough=Enough(_owns_nodes),
    severity="medium",
    problem="There are too few spare nodes",
    why=WHY,
    topics=(Topic.FAILURES,),
)
def spares(scenario: Scenario, claim: Claim) -> Judgement:
    """Nodes down at once, at the 99th percentile, against the spare nodes and those that no workload uses."""
    busy = [pool_of(scenario, name) for name in scenario.spec.workloads]
    return worst_of(_of_pool(scenario, claim, pool) for pool in dict.fromkeys([pools(scenario)[0], *busy]))


def _of_pool(scenario: Scenario, claim: Claim, pool: str) -> Judgement:
    down = standby.outages(scenario, pool)
    path = standby.spares_path(pool)
    idle, standing_in = _idle(scenario, pool)
    value, most = Estimate.of(down.peak, d.COUNT), claim.bound.window[1]
    asks = f"At the 99th percentile, {value} nodes{f' of {pool}' if pool else ''} are down at once"
    cover = middle(scenario.get(path, 0.0)) + standing_in
    outcome = Outcome.of(min(cover, most) - down.peak)
    needed = math.ceil(assured(down.peak))
    point = BreakEven.at(path, max(float(needed - standing_in), 0), d.COUNT, upwards=True)
    if path not in scenario and not outcome.holds:
        silent = unstated(path, f"{asks}, which calls for {point.shown}.", value)
        # It is no detail where so many nodes are down that their own loss would gate.
        lost = max(middle(down.mean) - standing_in, 0.0) / scenario.count(size_of(pool))
        grave = replace(silent.amended(edits=point.edit), omission="input", damage=lost, cause="spares")
        return grave if lost >= DAMAGE_FROM["high"] else silent
    advice = Advice(fix=f"Hold {point.shown} spare nodes, or repair faster.", edits=point.edit, break_even=point)
    supply = _supply(cover - standing_in, idle, standing_in)
    if most < cover:
        supply, advice = f"the claim is {claim.bound.describe(d.COUNT)}", Advice(fix=f"Allow {needed:,}.")
    idled = 0.0 if outcome.holds else _expected_idle(down, cover, _unit(scenario.fork()))
    return Judgement(
        outcome,
        what=f"{asks}, and {supply}.",
        value=value,
        bound=Bound(at_most=min(cover, most)),
        damage=min(idled / scenario.count(size_of(pool)), 1.0),
        cause="spares",
        at=path,
        advise=lambda: replace(advice, working=_working(middle(down.mean), middle(down.spread))),
    )


def _expected_idle(down: standby.Outages, cover: float, unit: float) -> float:
    """Over the samples, since a wide range of repair times has most of its loss at one end."""
    means, spreads = np.broadcast_arrays(np.atleast_1d(down.mean), down.spread)
    middles = ((np.arange(STRATA) + 0.5) * means.size / STRATA).astype(int)
    picked = np.argsort(means)[np.unique(middles)]
    return float(np.mean([model.nodes_idled(float(means[n]), float(spreads[n]), cover, unit) for n in picked]))


def _supply(spare: float, idle: int, standing_in: int) -> str:
    supply = f"there {'is' if spare == 1 else 'are'} {spare:,.0f} spare"
    if idle:
        supply += f" and {idle:,} idle"
    if standing_in < idle:
        supply += f", of which {standing_in:,} can stand in across scale-up domains"
    return supply


def _working(mean: float, spread: float) -> tuple[str, ...]:
    return (
        f"down on average = nodes × repair ÷ (MTBF + repair) = {show(mean, d.NUMBER)}",
        f"the rate varies by {spread:.0%} over one repair time, so the count is negative binomial",
        f"with no bursts the 99th percentile would be {model.down_at_once(mean, standby.STEADY):,.0f}",
    )


@modelled_check(
    "spare_parts",
    "There are spare optics, cables and switches",
    "medium",
    problem="There are too few spare parts",
    why="One dead module or switch takes nodes out for the weeks that a new one takes to come.",
)
def spare_parts(scenario: Scenario, _: str) -> Judgement:
    needs_owner(scenario, "spares")
    needs = dict(standby.parts(scenario))
    if not needs:
        raise NotApplicable("No fabric is bought.")
    kinds = 1 + sum(path in scenario and bool(scenario.median(path)) for path in OTHER_SWITCHES)
    needs["switches"] = np.maximum(needs["switches"], kinds)
    enough = {key: math.ceil(assured(need)) for key, need in needs.items()}
    stated = {
        key: Outcome.of(scenario[f"spares.{key}"] - need) for key, need in needs.items() if f"spares.{key}" in scenario
    }
    short = [key for key, outcome in stated.items() if not outcome.holds]
    wanted = listed([f"{enough[key]:,} {key}" for key in short or needs])
    if not short and (silent := [key for key in needs if key not in stated and enough[key]]):
        path = f"spares.{silent[0]}" if stated else "spares"
        return unstated(path, f"Failures before a restock call for {wanted}.")
    counts = [scenario.count(f"spares.{key}") for key in short or stated]
    held = listed([f"{count:,}" for count in counts])
    return Judgement(
        min(stated.values(), key=lambda outcome: outcome.probability or 0.0),
        what=f"Failures before a restock call for {wanted}, and the spares are {held}.",
        fix=f"Order {wanted}{'' if is_all_installed(scenario) else ' with the main order'}.",
        cause="spares",
        at=f"spares.{(short or list(stated))[0]}",
        advise=partial(Advice, edits={f"spares.{key}": enough[key] for key in short}),
    )


def _idle(scenario: Scenario, pool: str) -> tuple[int, int]:
    """(Nodes that no workload uses, failures that they can stand in for)."""
    nodes, domain = scenario.count(size_of(pool)), domain_nodes(scenario, node_of(pool))
    own = [name for name in scenario.spec.workloads if pool_of(scenario, name) == pool]
    if not own or any(f"workloads.{name}.nodes" not in scenario for name in own):
        return 0, 0
    idle = max(nodes - sum(_used(scenario, name, nodes) for name in own), 0)
    if domain == 1 or all(job_nodes(scenario, name) == 1 for name in own):
        return idle, idle
    domains = -(-nodes // domain)
    return idle, max(idle // domain, model.covered_in_domains(domains, idle // domains))


def _used(scenario: Scenario, workload: str, nodes: int) -> int:
    """A training run with no stated share is one job. Otherwise jobs fill the workload's share."""
    each, path = job_nodes(scenario, workload), f"workloads.{workload}"
    if not scenario.is_written(f"{path}.share") and scenario.input(f"{path}.type").value == "training":
        return each
    return each * max(int(scenario.fork().median(f"{path}.share") * nodes / each + ROUNDING), 1)


def _unit(scenario: Scenario) -> float:
    """The nodes that stop with a failed one: a replica of the main job."""
    with suppress(Unproven, NotApplicable):
        if is_training(scenario, workload := primary(scenario)):
            return max(training.run(scenario.at_medians(), workload).replica_nodes, 1.0)
        return job_nodes(scenario, workload)
    return 1.0
