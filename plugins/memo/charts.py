"""The data behind the review's plots."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from claimcheck.charts import Charts, Curve, Efficiency, Goodput, Latency, MeasuredPoint, Power, Switches
from claimcheck.engine.readings import Reading
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import checkpoints, failures, serving, storage, training, workloads
from claimcheck.estimates.equipment import fabrics, load
from claimcheck.estimates.measured.timings import Ratio, Timing
from claimcheck.estimates.measured.typed import scaling_tests
from claimcheck.estimates.training import Run
from claimcheck.units.dimensions import POWER, Quantity
from claimcheck.verdicts import HIGH, LOW, Estimate, NotApplicable, Unproven

from ...models import Real, middle, tuning

T = TypeVar("T")

MOST_WORKLOADS = 2
"""Training workloads that get curves, the largest shares first. Each costs every review some time."""
MOST_SIZES = 8
INTERVALS = 20
LOADS = 40
CURVE_SAMPLES = 201
INTERVAL_MARGIN = 5.0
"""The factor by which the goodput curve runs past the proposal's interval and the best one."""
DIGITS = 9
"""Enough that a figure rounds as it does in a result's text."""
CLOS_TOPOLOGIES = ("leaf_spine", "fat_tree")


def charts(scenario: Scenario, mended: Scenario) -> Charts:
    names = sorted(workloads.training_workloads(scenario), key=lambda name: -scenario.share(name))
    serves = [name for name in scenario.spec.workloads if scenario.word(f"workloads.{name}.type") == "inference"]
    serves = sorted(serves, key=lambda name: -scenario.share(name))[:MOST_WORKLOADS]
    return Charts(
        latency=tuple(chart for name in serves for chart in _attempt(_latency, scenario, name) or ()),
        efficiency=tuple(filter(None, (_attempt(_efficiency, scenario, name) for name in names[:MOST_WORKLOADS]))),
        goodput=tuple(filter(None, (_attempt(_goodput, scenario, mended, name) for name in names[:MOST_WORKLOADS]))),
        power=_attempt(_power, scenario),
        fabric=_attempt(_fabric, scenario),
    )


def _attempt(make: Callable[..., T], *arguments: object) -> T | None:
    """No verdict rests on a chart, and it takes the models to sizes and intervals where they may not be finite."""
    with suppress(Unproven, NotApplicable, ArithmeticError):
        return make(*arguments)
    return None


def _guessed(scenario: Scenario, *paths: str) -> tuple[str, ...]:
    return tuple(path for path in paths if path in scenario and scenario.input(path).is_guess)


def guessed_work(scenario: Scenario, workload: str) -> tuple[str, ...]:
    sizes = (
        ("global_batch",) if workloads.is_training(scenario, workload) else ("batch", "input_length", "output_length")
    )
    keys = ("model", "model.parameters", "nodes", *sizes)
    return _guessed(scenario, *(f"workloads.{workload}.{key}" for key in keys))


def guessed_links(scenario: Scenario, workload: str) -> tuple[str, ...]:
    return _guessed(scenario, *_links(workloads.node_path(scenario, workload)))


def _links(node: str) -> tuple[str, ...]:
    return f"{node}.nics.count", f"{node}.nics.speed", "fabric.oversubscription"


def _guessed_network(scenario: Scenario, node: str) -> tuple[str, ...]:
    """The size of a leaf is no guess where it follows from a switch and links that are given."""
    links = _guessed(scenario, *_links(node))
    is_open = links or _guessed(scenario, "fabric.switch.ports") or scenario.is_written("fabric.nodes_per_leaf")
    return *links, *(_guessed(scenario, "fabric.nodes_per_leaf") if is_open else ())


def _efficiency(scenario: Scenario, workload: str) -> Efficiency:
    workloads.needs_network(scenario, workload)
    run, leaf = training.run(scenario, workload), scenario.count("fabric.nodes_per_leaf")
    domain = workloads.domain_nodes(scenario, node := workloads.node_path(scenario, workload))
    sizes = _sizes(run, domain, leaf)
    runs = [run if nodes == run.nodes else run.resized(scenario, nodes, weak=True) for nodes in sizes]
    from_files = (point for reading in scenario.readings for point in _measured(scenario, reading, workload))
    return Efficiency(
        workload=workload,
        curve=_curve(sizes, [each.efficiency for each in runs]),
        spine_beyond=max(leaf, domain) if run.nodes > leaf else None,
        measured=(*from_files, *_typed(scenario, run)),
        defaults=(*guessed_work(scenario, workload), *_guessed_network(scenario, node)),
    )


def _sizes(run: Run, domain: int, leaf: int) -> list[int]:
    """Sizes that the layout divides, or that divide it. At any other it would break up, and the curve would jump."""
    layout, per_node = run.job.layout, int(run.network.per_node)
    devices = math.lcm(int(layout.tp * layout.cp), int(layout.etp * layout.ep)) * int(layout.pp)
    replica = math.lcm(devices, per_node) // per_node
    parts = [nodes for nodes in range(domain, replica) if replica % nodes == 0]
    fitting = np.array([domain, *parts, *range(replica, run.nodes, replica), run.nodes])
    fitting = np.unique(fitting[(fitting >= domain) & (fitting <= run.nodes)])
    spread = [fitting[np.argmin(np.abs(np.log(fitting / aim)))] for aim in np.geomspace(domain, run.nodes, MOST_SIZES)]
    around_the_spine = (*fitting[fitting <= leaf][-1:], *fitting[fitting >= 2 * leaf][:1])
    return sorted({int(nodes) for nodes in (*spread, *around_the_spine)})


def _measured(scenario: Scenario, reading: Reading, workload: str) -> Iterator[MeasuredPoint]:
    """A table's ratios say more than its times, which hold the model's error in compute too."""
    ratios = [item for item in reading.covers if isinstance(item, Ratio) and item.size.workload == workload]
    timings = [item for item in reading.covers if isinstance(item, Timing) and item.size.workload == workload]
    typical = scenario.at_medians()
    for ratio in ratios:
        baseline = ratio.baseline.run(typical)
        yield MeasuredPoint(
            evidence=reading.name,
            nodes=ratio.size.nodes,
            efficiency=_rounded(ratio.efficiency * middle(baseline.efficiency)),
            basis="baseline" if baseline.tier else "direct",
            scale=_rounded(middle(baseline.efficiency)),
        )
    for timing in () if ratios else timings:
        run = timing.size.run(scenario)
        efficiency = _rounded(middle(run.efficiency * run.step.seconds) / timing.seconds)
        yield MeasuredPoint(evidence=reading.name, nodes=run.nodes, efficiency=efficiency, basis="step_time")


def _typed(scenario: Scenario, run: Run) -> Iterator[MeasuredPoint]:
    is_main = run.workload == workloads.main_training(scenario)
    for name in (name for name, entry in scenario.spec.evidence.items() if entry.workload or is_main):
        for test in _attempt(scaling_tests, scenario, (name,), run) or ():
            scale = middle(test.baseline.efficiency) if test.baseline else 1.0
            yield MeasuredPoint(
                evidence=name,
                nodes=test.run.nodes,
                efficiency=_rounded(middle(test.measured) * scale),
                basis="baseline" if test.baseline and test.baseline.tier else "direct",
                typed=True,
                modelled=_rounded(middle(test.modelled) * scale),
                scale=_rounded(scale),
            )


def _goodput(scenario: Scenario, mended: Scenario, workload: str) -> Goodput:
    """A job that stays in one scale-up domain seldom fails, so it gets a curve only if it is the main one."""
    if workload != workloads.main_training(scenario):
        workloads.needs_network(scenario, workload)
    chart = _goodput_after(scenario, mended, workload)
    if chart.is_advised or not (edits := checkpoints.advice(mended, workload).edits):
        return chart
    return chart.model_copy(update={"if_advised": _attempt(_goodput_after, scenario, mended.edited(edits), workload)})


def _goodput_after(scenario: Scenario, mended: Scenario, workload: str) -> Goodput:
    budget, after = failures.budget(scenario, workload), failures.budget(mended, workload)
    path = f"workloads.{workload}.checkpoint.interval"
    is_advised = mended.input(path).value != scenario.input(path).value
    best = after.interval if is_advised else after.best_interval
    marked = _rounded(middle(budget.interval)), _rounded(middle(best))
    spread = np.geomspace(min(marked) / INTERVAL_MARGIN, max(marked) * INTERVAL_MARGIN, INTERVALS)
    intervals = sorted({*map(_rounded, spread), *marked})
    curve, second = (_curve(intervals, [each.goodput_at(time) for time in intervals]) for each in (budget, after))
    is_timed = f"workloads.{workload}.checkpoint.write_time" in scenario
    return Goodput(
        workload=workload,
        curve=curve,
        mended=None if second == curve else second,
        interval=marked[0],
        best_interval=marked[1],
        is_stated=scenario.is_stated(path),
        is_advised=is_advised,
        written=scenario.input(path).shown if scenario.is_written(path) else "",
        kept=_rounded(middle(budget.goodput)),
        best_kept=_rounded(middle(after.goodput_at(best))),
        defaults=_guessed(scenario, failures.MTBF, failures.RESTART, *(() if is_timed else (storage.WRITE,))),
    )


def _latency(scenario: Scenario, workload: str) -> tuple[Latency, ...]:
    """From a light load to beyond both the proposal's and the most that can be served, on some of the samples."""
    job = serving.served(scenario, workload)
    server, share = tuning.rows(job.best, np.s_[:CURVE_SAMPLES]), job.targets.share
    if job.rate is not None:
        load, most = middle(job.rate), float(np.quantile(job.best.most_rate, HIGH))
        rates = np.unique([*np.linspace(most / LOADS, most, LOADS), min(load, most)])
        point = server.with_rate(rates[:, None])
    else:
        load = middle(job.point.rate)
        point = server.with_batch(np.geomspace(1, 4 * scenario.median(f"workloads.{workload}.batch"), LOADS)[:, None])
        rates = np.median(point.rate, axis=1)
    x = list(map(_rounded, rates))
    return tuple(
        Latency(
            workload=workload,
            token="first" if token == "first" else "later",
            percentile=share,
            curve=_curve(x, list(np.asarray(seconds(share)))),
            mean=_curve(x, list(np.asarray(seconds(None)))) if share else None,
            target=middle(target) if np.all(np.isfinite(target)) else _claimed_latency(scenario, workload, kind),
            load=_rounded(load),
            is_batch=job.rate is None,
            defaults=guessed_work(scenario, workload),
        )
        for token, kind, seconds, target in (
            ("first", "time_to_first_token", point.first_token, job.targets.first_token),
            ("later", "time_per_output_token", point.per_token, job.targets.per_token),
        )
    )


def _claimed_latency(scenario: Scenario, workload: str, kind: str) -> float | None:
    claims = (claim for claim in scenario.proposal.claims if claim.kind == kind and claim.workload == workload)
    return min((claim.bound.at_most for claim in claims if claim.bound.at_most), default=None)


def _power(scenario: Scenario) -> Power:
    workloads.needs_hall(scenario)
    total = Estimate.of(load.sustained(scenario), POWER)
    parts = {name: _rounded(middle(part)) for name, part in load.parts(scenario).items() if middle(part)}
    return Power(parts=parts, low=total.low, median=total.median, high=total.high)


def _fabric(sampled: Scenario) -> Switches | None:
    scenario = sampled.at_medians()
    workload = workloads.primary(scenario) if scenario.spec.workloads else ""
    pool = workloads.pool_of(scenario, workload) if workload else workloads.pools(scenario)[0]
    if not fabrics.is_wired(scenario, pool) or scenario.word("fabric.topology") not in CLOS_TOPOLOGIES:
        return None
    if len(fabrics.members(scenario, pool)) > 1:
        return None  # the chart has one type of node
    built = fabrics.fabric(scenario, pool)
    leaves, spines, cores = (round(middle(count)) for count in built.switches)
    node = workloads.node_of(pool)
    rails = ["fabric.rail_optimized"] * (middle(built.clos.adapters) > 1)
    shaping = (workloads.size_of(pool), "fabric.topology", "fabric.switch.ports", *rails)
    links = [sampled.input(path) for path in _links(node) if sampled.is_stated(path)]
    return Switches(
        workload=workload,
        nodes=round(middle(built.clos.nodes)),
        adapters=round(middle(built.clos.adapters)),
        adapter_speed=_rounded(middle(built.speed)),
        leaves=leaves,
        spines=spines,
        cores=cores,
        oversubscription=_rounded(scenario.median("fabric.oversubscription")),
        pod_oversubscription=_rounded(middle(built.clos.pod_ratio)),
        rail_optimized=scenario.flag("fabric.rail_optimized"),
        defaults=(*_guessed_network(sampled, node), *_guessed(sampled, *shaping)),
        ranges={
            item.path.rpartition(".")[2]: item.shown
            for item in links
            if isinstance(item.value, Quantity) and item.value.is_range
        },
    )


def _curve(places: Sequence[float], samples: Sequence[Real]) -> Curve:
    table = np.array(np.broadcast_arrays(*map(np.atleast_1d, samples)))
    low, median, high = (tuple(map(_rounded, row)) for row in np.quantile(table, [LOW, 0.5, HIGH], axis=1))
    return Curve(x=tuple(places), low=low, median=median, high=high)


def _rounded(value: float) -> float:
    if not math.isfinite(value):
        raise ArithmeticError("a model returned a value that is not finite")
    return float(f"{value:.{DIGITS}g}")
