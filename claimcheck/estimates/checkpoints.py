"""What failures and saves cost a run, and what to do about it, in words."""

import numpy as np

from claimcheck.engine.scenario import Scenario, derived
from claimcheck.estimates import failures, storage
from claimcheck.estimates.failures import Budget
from claimcheck.estimates.workloads import job_nodes, to_get
from claimcheck.models import middle
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show, show_exact
from claimcheck.verdicts import Advice, BreakEven, Estimate

QUICK_SAVE = 60.0
"""Seconds. Storage is sized for a save this quick, unless a quicker one is planned."""
SURE_SIZE = 0.99
"""The quantile of the checkpoint's size for which it is sized."""
WORTH_A_NEW_INTERVAL = 0.001
WORTH_FASTER_STORAGE = 0.01
"""Goodput that each change must gain to be advised."""


@derived
def advice(scenario: Scenario, workload: str) -> Advice:
    """Storage and the interval together, since the best interval follows from the time that a save takes."""
    path, now = f"workloads.{workload}.checkpoint", failures.budget(scenario, workload)
    edits = _quick_storage(scenario, workload)
    budget = failures.budget(scenario.edited(edits), workload)
    is_needless = scenario.is_written(storage.WRITE) and _best(budget) - _best(now) <= WORTH_FASTER_STORAGE
    if is_needless or _best(budget) < middle(now.goodput):
        edits, budget = {}, now
    verb = to_get(scenario) if scenario.is_written(storage.WRITE) else "specify"
    steps = [f"{verb} {edits[storage.WRITE]} of sustained writes"] if storage.WRITE in edits else []
    steps += [f"finish each save within {edits[f'{path}.write_time']}"] if edits and not steps else []
    if edits or _best(budget) - middle(now.goodput) > WORTH_A_NEW_INTERVAL:
        edits[f"{path}.interval"] = show(middle(budget.best_interval), d.TIME).replace(",", "")
        steps.insert(0, f"Save every {edits[f'{path}.interval']}")
    fix = f"{', and '.join(steps)}: {percent(_best(budget))} of the time then goes into work." if steps else ""
    return Advice(why=_explanation(scenario, now), fix=fix, edits=edits, working=working(scenario, workload))


def _quick_storage(scenario: Scenario, workload: str) -> dict[str, str]:
    path = f"workloads.{workload}.checkpoint.write_time"
    seconds = min(float(np.min(scenario.get(path, QUICK_SAVE))), QUICK_SAVE)
    size = float(np.quantile(storage.checkpoint_size(scenario, workload), SURE_SIZE))
    seconds = max(seconds, size / float(np.min(storage.links(scenario, workload))))
    rate, edits = BreakEven.at(storage.WRITE, size / seconds, d.BANDWIDTH, upwards=True), dict[str, str]()
    if not scenario.is_written(storage.WRITE) or rate.value > scenario.median(storage.WRITE):
        edits |= rate.edit
    if path not in scenario or scenario.median(path) > seconds:
        edits |= BreakEven.at(path, seconds, d.TIME, upwards=True).edit
    return edits


def _best(budget: Budget) -> float:
    return middle(budget.goodput_at(middle(budget.best_interval)))


def _explanation(scenario: Scenario, budget: Budget) -> str:
    if middle(budget.interval) < middle(budget.best_interval):
        standing = percent(middle(budget.pause / (budget.interval + budget.pause)))
        return f"The job stands still for {show(middle(budget.pause), d.TIME)} at each save, {standing} of its time."
    rates = {"default": "At published failure rates the", "assumed": "At the assumed failure rate the"}
    return (
        f"{rates.get(scenario.input(failures.MTBF).origin, 'The')} job is interrupted every "
        f"{show(middle(budget.job_mtbf), d.TIME)}, and each time all work since the last save is lost."
    )


def job_mtbf_working(scenario: Scenario, workload: str) -> str:
    nodes, mtbf = job_nodes(scenario, workload), middle(failures.job_mtbf(scenario, workload))
    return f"job MTBF M = {show_exact(mtbf * nodes, d.HOURS)} ÷ {counted(nodes, 'node')} = {show(mtbf, d.HOURS)}"


def working(scenario: Scenario, workload: str) -> tuple[str, ...]:
    budget = failures.budget(scenario, workload)
    size = show(middle(storage.checkpoint_size(scenario, workload)), d.BYTES)
    return (
        job_mtbf_working(scenario, workload),
        (
            f"a checkpoint of {size} is saved in {Estimate.of(budget.save, d.TIME)}; "
            f"the job pauses d = {show(middle(budget.pause), d.TIME)}"
        ),
        f"interval t = {show(middle(budget.interval), d.TIME)}, restart R = {show(middle(budget.restart), d.TIME)}",
        f"goodput = t ÷ (M · e^(R/M) · (e^((t+d)/M) − 1)) = {Estimate.of(budget.goodput, d.FRACTION)}",
        (
            "with these inputs and the best interval for them "
            f"it is {Estimate.of(budget.goodput_at(budget.best_interval), d.FRACTION)}"
        ),
    )
