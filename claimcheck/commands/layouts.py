"""`claimcheck layouts`."""

import json
import time
from typing import Annotated, Any

import typer

from claimcheck.commands.common import FAILED_GATE, AsJson, Folder, load_design, print_table, refuse
from claimcheck.engine.scenario import Scenario
from claimcheck.errors import suggest
from claimcheck.estimates import deployments, serving, training
from claimcheck.estimates import layouts as search
from claimcheck.estimates.workloads import is_training, job_devices, job_nodes, needs_whole_devices, primary
from claimcheck.models import Array, Real, middle
from claimcheck.models.search import Ranking
from claimcheck.models.serving.deployment import Worker
from claimcheck.plugins.reporters.terminal import printable
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show, show_exact, show_interval
from claimcheck.verdicts import Estimate, NotApplicable, Unproven


def layouts(
    folder: Folder,
    workload: Annotated[str, typer.Option(help="The workload to lay out. By default, the main one.")] = "",
    top: Annotated[int, typer.Option(min=1, help="How many to show.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Rank the layouts of a training workload, or the deployments of a serving one, that fit in memory."""
    scenario = load_design(folder).scenario
    if workload and workload not in scenario.spec.workloads:
        refuse(f"There is no workload called '{workload}'. {suggest(workload, scenario.spec.workloads)}")
    try:
        workload = workload or primary(scenario)
        found = (_layouts if is_training(scenario, workload) else _deployments)(scenario, workload, top)
    except NotApplicable as reason:
        refuse(f"{scenario.proposal.locate('workloads')}  {reason} Add one under workloads.")
    except Unproven as gap:
        refuse(f"{scenario.proposal.locate(gap.at)}  {gap.what} {gap.fix}")
    if as_json:
        typer.echo(json.dumps(found, indent=1))
    else:
        _show(found)
    raise typer.Exit(0 if found["layouts"] else FAILED_GATE)


def _layouts(sampled: Scenario, workload: str, top: int) -> dict[str, Any]:
    scenario = sampled.at_medians()
    nodes, room = job_nodes(scenario, workload), search.capacity(scenario, workload)
    stated = search.fixed(scenario, workload, job_devices(scenario, workload))

    def entry(ranking: Ranking, row: int) -> dict[str, Any]:
        seconds = training.run_as(sampled, workload, nodes, layout := ranking.layout(row)).step.seconds
        return {
            "layout": search.as_written(layout),
            **_interval("step_time", "_s", seconds),
            "memory_bytes": float(ranking.memory[row]),
        }

    scenario.forget()  # weighing the evidence may have searched already
    start = time.perf_counter()
    ranking = search.ranking(scenario, workload, nodes, search.abilities(stated))
    seconds, fitting = time.perf_counter() - start, ranking.fitting(room)
    own = search.ranking(scenario, workload, nodes, tuple(stated.items())) if stated else None
    return {
        **_totals(scenario, workload, ranking.memory, len(fitting), seconds),
        "layouts": [entry(ranking, int(row)) for row in fitting[:top]],
        "stated": entry(own, own.best_row(room)) if own else None,
    }


def _deployments(sampled: Scenario, workload: str, top: int) -> dict[str, Any]:
    """`step_time_s` is the time in which a batch is served, or that of one request where they arrive at random."""
    scenario = sampled.at_medians()

    def entry(ranking: serving.Ranking, row: int) -> dict[str, Any]:
        job = serving.in_deployment(sampled, workload, plan := ranking.row(row), reads_fabric=True)
        point, share = job.point, job.targets.share
        apart = {"accelerators": int(plan.prefill_devices), "layout": deployments.as_written(plan.prefill)}
        whole = point.first_token() + (job.server.service.output_length - 1) * point.per_token()
        is_served = not job.is_overloaded
        return {
            "layout": deployments.as_written(plan.decoding),
            "prefill": apart if plan.prefill_devices else None,
            **_interval("requests", "_per_s", point.rate if job.rate is None else job.capacity),
            "first_token_s": middle(point.first_token(share)) if is_served else None,
            "per_token_s": middle(point.per_token(share)) if is_served else None,
            "step_time_s": middle(whole) if is_served else None,
            "memory_bytes": float(ranking.memory[row]),
        }

    needs_whole_devices(scenario, workload)
    scenario.forget()
    start = time.perf_counter()
    ranking = serving.ranking(scenario, workload, True)
    seconds, is_stated = time.perf_counter() - start, deployments.is_stated(scenario, workload)
    return {
        **_totals(scenario, workload, ranking.memory, ranking.fitting, seconds),
        "layouts": [entry(ranking, row) for row in range(min(top, ranking.fitting))],
        "stated": entry(serving.ranking(scenario, workload), 0) if is_stated else None,
    }


def _interval(name: str, unit: str, samples: Real) -> dict[str, float]:
    value = Estimate.of(samples, d.NUMBER)
    return {name + unit: value.median, f"{name}_low{unit}": value.low, f"{name}_high{unit}": value.high}


def _totals(scenario: Scenario, workload: str, memory: Array, fitting: int, seconds: float) -> dict[str, Any]:
    return {
        "workload": workload,
        "nodes": job_nodes(scenario, workload),
        "evaluated": len(memory),
        "fitting": fitting,
        "seconds": seconds,
        "capacity_bytes": search.capacity(scenario, workload),
        "least_memory_bytes": float(memory.min()),
    }


def _show(found: dict[str, Any]) -> None:
    job, room = f"{printable(found['workload'])} on {counted(found['nodes'], 'node')}", found["capacity_bytes"]
    typer.echo(
        f"{job}: {found['fitting']:,} of {counted(found['evaluated'], 'layout')} fit in {show_exact(room, d.BYTES)}."
    )
    if not found["layouts"]:
        typer.echo(
            "With every range at its costly end, the least that any needs is "
            f"{show(found['least_memory_bytes'], d.BYTES)}. Give the job more nodes."
        )
        return
    entries = [*enumerate(found["layouts"], 1), *([("stated", found["stated"])] if found["stated"] else [])]
    (_show_deployments if "prefill" in found["layouts"][0] else _show_layouts)(entries, room)


def _show_deployments(entries: list[tuple[Any, dict[str, Any]]], room: float) -> None:
    def worker(written: dict[str, int]) -> str:
        return deployments.layout(Worker(**written))

    rows = [
        (
            str(label),
            worker(entry["layout"]),
            f"{apart['accelerators']:,} as {worker(apart['layout'])}" if (apart := entry["prefill"]) else "together",
            show_interval(entry["requests_per_s"], entry["requests_low_per_s"], entry["requests_high_per_s"], d.NUMBER),
            *(show(entry[key], d.TIME) if entry[key] else "–" for key in ("first_token_s", "per_token_s")),
            _memory(entry, room),
        )
        for label, entry in entries
    ]
    print_table(("", "layout", "prefill", "requests/s", "first token", "per token", "memory"), rows)
    typer.echo(
        "Requests are the most that meet the targets, or those that the batch gives, with 5–95% intervals.\n"
        "Latencies are at the proposal's load and percentile; a dash is a load that is never served."
    )


def _memory(entry: dict[str, Any], room: float) -> str:
    return show(entry["memory_bytes"], d.BYTES) + (" !" if entry["memory_bytes"] > room else "")


def _show_layouts(entries: list[tuple[Any, dict[str, Any]]], room: float) -> None:
    first = entries[0][1]
    keys = [key for key in first["layout"] if key not in ("overlap", "flash_attention", "sequence_parallel")]
    best = first["step_time_s"]
    rows = [
        (
            str(label),
            *(str(entry["layout"][key]) for key in keys),
            show_interval(entry["step_time_s"], entry["step_time_low_s"], entry["step_time_high_s"], d.TIME),
            f"{entry['step_time_s'] / best - 1:+z.0%}",
            _memory(entry, room),
        )
        for label, entry in entries
    ]
    print_table(("", *keys, "step", "slower", "memory"), rows)
    typer.echo(
        "Times are medians with 5–95% intervals. Of two that are close, the one that leans less on the network and "
        "the host comes first.\nMemory is what the layout needs at most in nine cases of ten."
    )
