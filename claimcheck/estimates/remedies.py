"""What to change when a job is slow. Each change is ranked and worded by the work that it gets done."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from claimcheck.engine.scenario import Override, Scenario, derived
from claimcheck.estimates import layouts, sizing, software, training, upgrades
from claimcheck.estimates.breakdown import (
    TRAFFIC,
    Resource,
    bottleneck,
    bytes_leaving_node,
    dominant_traffic,
    spares_network,
)
from claimcheck.estimates.machine import node_bandwidth
from claimcheck.estimates.training import Run
from claimcheck.estimates.upgrades import Upgrade, edits_of
from claimcheck.estimates.workloads import domain_nodes, has_model, is_rented, job_devices, job_nodes, node_path
from claimcheck.models import Real, middle
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, listed, percent, show, show_exact
from claimcheck.verdicts import Advice, Bound, Unproven

WORTHWHILE = 0.02
"""Share of the step that a change must save to be advised."""
MUCH_BETTER = 0.25
"""Share of the step that another layout must save. Smaller gains are within the model's error."""
GROWTH = (1.25, 1.5, 2, 3, 4, 6, 8)
"""The multiples of its size at which a job is tried."""
NETWORK = "network"
"""The cause that all results about a thin network share."""
NON_BLOCKING: dict[str, Override] = {"fabric.oversubscription": 1.0, "fabric.pod.oversubscription": 1.0}


def cause_of_slowness(run: Run) -> str:
    return NETWORK if bottleneck(run) is Resource.NETWORK else "speed"


def explanation(scenario: Scenario, run: Run) -> str:
    """Why the network holds this job back. A default is not given as if it were the design."""
    if (kind := dominant_traffic(run)) is None:
        return "The accelerators wait for each other."
    node, ratio, narrows = node_path(scenario, run.workload), scenario.input("fabric.oversubscription"), []
    if scenario.input(f"{node}.nics.count").origin != "default":
        narrows.append(f"{show_exact(middle(node_bandwidth(scenario.at_medians(), node)), d.LINK_RATE)} of adapters")
    if ratio.origin != "default" and scenario.median(ratio.path) > 1 and run.nodes > middle(run.network.leaf_nodes):
        narrows.append(f"a {ratio.shown} spine")
    step = "Each step" if has_model(scenario, run.workload) else "With a typical model, each step"
    how = ", partly through a slower layout" * spares_network(run)
    through = f", through {listed(narrows)}" if narrows else ""
    return (
        f"{step} sends {show(bytes_leaving_node(run), d.BYTES)} out of every node, mostly {TRAFFIC[kind]}{through}. "
        f"That costs the job {percent(1 - middle(run.efficiency))} of its speed{how}."
    )


@derived
def advice(scenario: Scenario, workload: str, nodes: int) -> Advice:
    """A better layout, which is free; and then the hardware that is worth having."""
    run = training.run(scenario, workload, nodes)
    free, chosen = layout_advice(scenario, run), _worthwhile(scenario, run)
    if not chosen:
        return free
    edits = edits_of(chosen)
    edits |= edits_of(upgrades.to_build(scenario.edited(edits)))
    after = training.run(upgraded := scenario.edited(edits), workload, nodes)
    if other := _better_layout(upgraded, after, MUCH_BETTER * (not free.steps)):
        after, edits = other, edits | _laid_out(scenario, other)
    how = "" if not other else " in all" if free.steps else " in a new layout"
    if is_rented(scenario) and any(upgrade.is_hardware for upgrade in chosen):
        # The provider builds the network, so there is nothing to specify, and no edit at the same rent.
        has = listed([upgrade.wording for upgrade in chosen])
        move = f"Get a quote for another type of instance: on one with {has}, {_gain(after, run)}{how}."
        return Advice(fix=(*free.steps, move), edits=free.edits)
    verb = "Or keep the layout, and specify" if free.steps and not other else "Specify"
    buy = f"{verb} {listed([upgrade.wording for upgrade in chosen])}: {_gain(after, run)}{how}."
    return Advice(fix=(*free.steps, buy), edits=edits)


def advice_for(scenario: Scenario, run: Run, shortfall: float) -> Advice:
    """The same, but with no hardware where even a perfect network would not close half of the shortfall."""
    if 1 - middle(run.efficiency) >= shortfall / 2:
        return advice(scenario, run.workload, run.nodes)
    return layout_advice(scenario, run)


def more_nodes(scenario: Scenario, workload: str, figure: Callable[[Scenario], Real], bound: Bound) -> Advice:
    """The smallest larger job that is sure to meet the bound, or else the smallest whose median does."""
    likely: tuple[Scenario, dict[str, Any]] | None = None
    for devices in _larger_sizes(scenario, workload):
        with suppress(Unproven):
            edits = sizing.grown(scenario, workload, devices)
            edits |= edits_of(upgrades.to_build(scenario.edited(edits)))
            samples = figure(larger := scenario.edited(edits))
            if bound.test(samples).holds:
                step = f"Use {sizing.described(scenario, workload, edits)} to be sure of the claim."
                fewer = counted(job_nodes(likely[0], workload), "node") if likely else ""
                perhaps = f"At the model's median {fewer} would do, which a timed run could show." * bool(likely)
                return Advice(fix=(step, perhaps), edits=edits, carried_out=(step,))
            if not likely and bound.margin(middle(samples)) >= 0:
                likely = larger, edits
    return (
        Advice(fix=f"Use {sizing.described(scenario, workload, likely[1])}.", edits=likely[1]) if likely else Advice()
    )


def _larger_sizes(scenario: Scenario, workload: str) -> Iterator[int]:
    """In accelerators: whole scale-up domains, which a stated layout and batch divide."""
    now, node = job_devices(scenario, workload), node_path(scenario, workload)
    given, batch = layouts.fixed(scenario, workload, now), scenario.extremes(f"workloads.{workload}.global_batch")
    copy = math.prod(given.get(key, 1) for key in ("tp", "cp", "pp"))
    experts = math.prod(given.get(key, 1) for key in ("etp", "ep", "pp"))
    unit = math.lcm(copy, experts, domain_nodes(scenario, node) * scenario.count(f"{node}.accelerators"))
    for devices in (int(now * factor) for factor in GROWTH if not now * factor % unit):
        if not given or batch[0] != batch[1] or not batch[0] % (devices // copy * given.get("micro_batch", 1)):
            yield devices


def layout_advice(scenario: Scenario, run: Run, least_saving: float = MUCH_BETTER) -> Advice:
    if (other := _better_layout(scenario, run, least_saving)) is None:
        return Advice()
    return Advice(fix=f"Change the layout, which costs nothing: {_gain(other, run)}.", edits=_laid_out(scenario, other))


def _better_layout(scenario: Scenario, run: Run, least_saving: float) -> Run | None:
    is_stated = layouts.fixed(scenario, run.workload, int(run.job.devices))
    if is_stated and (layout := layouts.fastest(scenario, run.workload, run.nodes)):
        other = run.laid_out(layout)
        return other if middle(other.step.seconds / run.step.seconds) < 1 - least_saving else None
    return None


def _laid_out(scenario: Scenario, run: Run) -> dict[str, Any]:
    """The edits keep what the old layout said of the software, since the new one was timed with that."""
    path, layout = f"workloads.{run.workload}", run.job.layout
    typed, shards = layouts.as_typed(layout), software.stated_shards(scenario, run.workload)
    if shards < run.job.devices and layout.sharding:
        typed["shard_size"] = max(round(float(shards / (layout.tp * layout.cp * layout.pp))), 1)
    is_lost = software.implies_tuning(scenario, run.workload) and max(min(layout.vpp, layout.pp), layout.cp) == 1
    return {f"{path}.layout": typed} | ({f"{path}.kernels": "tuned"} if is_lost else {})


def _gain(after: Run, before: Run) -> str:
    gain = middle(after.token_rate / before.token_rate)
    return f"the job runs {f'{gain:.1f} times as fast' if gain >= 1.5 else f'{gain - 1:.0%} faster'}"


def _worthwhile(scenario: Scenario, run: Run) -> list[Upgrade]:
    """Upgrades interact, so one is dropped only if the others do as well without it."""

    def seconds(chosen: list[Upgrade]) -> float:
        return middle(run.on(scenario.edited(edits_of(chosen))).step.seconds)

    if not dominant_traffic(run):
        return []
    others = [upgrades.rdma(scenario), upgrades.ratio(scenario, 1), upgrades.placement(scenario)]
    adapters, others = upgrades.adapters(scenario, node_path(scenario, run.workload)), [u for u in others if u.edits]
    best = seconds(chosen := [*adapters[-1:], *others])
    for lesser in (*([fewer] for fewer in reversed(adapters[:-1])), []) if adapters else ():
        if best / seconds([*lesser, *others]) <= 1 - WORTHWHILE:
            break
        chosen = [*lesser, *others]
    for upgrade in reversed(others):
        rest = [other for other in chosen if other is not upgrade]
        if best / seconds(rest) > 1 - WORTHWHILE:
            chosen = rest
    return chosen
