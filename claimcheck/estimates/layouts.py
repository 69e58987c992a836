"""A workload's parallel layout: what the proposal fixes, and the best choice for the rest."""

import math
from dataclasses import asdict, replace

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import Scenario, derived
from claimcheck.estimates import machine
from claimcheck.estimates.shape import transformer
from claimcheck.estimates.software import software
from claimcheck.estimates.workloads import node_path, pool_of
from claimcheck.models import Array, Real, search
from claimcheck.models.job import OVERLAP, RECOMPUTE, SHARDING, Job, Layout, shrink
from claimcheck.models.memory import training_memory
from claimcheck.models.step import Errors, step_time

CHOICES = {"sharding": SHARDING, "recompute": RECOMPUTE, "overlap": OVERLAP}
SPLITS = ("tp", "pp", "cp", "ep", "etp")
CAUTION = 1.0
"""Standard deviations by which traffic and the host are slow when layouts are ranked. Those two are least sure."""
SURE = (0.3, 1.25)
"""Standard deviations of the state and of what passes, at which a layout must fit. The memory check then holds."""
NEAR = 1.3
_FLAGS = ("flash_attention", "sequence_parallel")
_COSTLY_WHEN_HIGH = ("model.parameters", "model.vocab", "model.top_k", "sequence_length", "global_batch")


def unplaced_job(scenario: Scenario, workload: str, nodes: int) -> Job:
    path = f"workloads.{workload}"
    model = transformer(scenario, workload)
    return Job(
        model=model,
        layout=Layout(),
        devices=nodes * scenario.count(f"{node_path(scenario, workload)}.accelerators"),
        sequence_length=scenario[f"{path}.sequence_length"],
        global_batch=scenario[f"{path}.global_batch"],
        operand_bytes=machine.OPERAND_BYTES[scenario.choice(f"{path}.precision")],
        gradient_bytes=scenario["assumptions.gradient_bytes"],
        expert_spread=scenario["assumptions.expert_spread"] if np.any(model.moe_share) else 0.0,
        software=software(scenario, workload),
    )


def fixed(scenario: Scenario, workload: str, devices: int) -> dict[str, int]:
    """What the proposal says of the layout. Once it says anything, an omitted tp, pp, cp or ep is 1, and etp is tp."""
    given = {}
    for key in asdict(Layout()):
        path = f"workloads.{workload}.layout.{key}"
        if path in scenario:
            given[key] = CHOICES[key].index(scenario.choice(path)) if key in CHOICES else scenario.count(path)
    if not given:
        return {}
    given = dict.fromkeys(SPLITS, 1) | {"etp": given.get("tp", 1)} | given
    fitted = asdict(shrink(Layout(**given), devices))
    return {key: int(fitted[key]) for key in given}


@derived
def ranking(scenario: Scenario, workload: str, nodes: int, given: tuple[tuple[str, int], ...]) -> search.Ranking:
    """Every layout with the `given` values, timed with some caution and sized at the costly end of each range."""
    typical = scenario.at_medians()
    job, grid, memory = _sized(scenario, workload, nodes, given)
    network = machine.network(typical, pool_of(scenario, workload), nodes)
    device = machine.device(typical, node_path(scenario, workload), scenario.choice(f"workloads.{workload}.precision"))
    spread = calibration().spreads["training"]
    cautious = Errors(traffic=math.exp(CAUTION * spread.traffic), launching=math.exp(CAUTION * spread.launching))

    def seconds(layout: Layout) -> Real:
        return step_time(replace(job, layout=layout), device, network, calibration().constants, cautious).seconds

    return search.Ranking(grid, grid.map(seconds), memory)


@derived
def _sized(
    scenario: Scenario, workload: str, nodes: int, given: tuple[tuple[str, int], ...]
) -> tuple[Job, search.Grid, Array]:
    """The typical job, its layouts and their memory. They are the same on every fabric that is tried."""
    typical, path = scenario.at_medians(), f"workloads.{workload}"
    costly = [f"{path}.{key}" for key in _COSTLY_WHEN_HIGH]
    heaviest = unplaced_job(at_costly_end(scenario, costly), workload, nodes)
    job = unplaced_job(typical, workload, nodes)
    job = replace(job, global_batch=_likely_batch(job, *scenario.extremes(f"{path}.global_batch")))
    grid = search.candidates(job, machine.scale_up(typical, pool_of(scenario, workload)), dict(given))
    sure = calibration().memory_spread.errors(*SURE)

    def memory(layout: Layout) -> Real:
        return sum(training_memory(replace(heaviest, layout=layout), calibration().footprint, sure).values())

    return job, grid, grid.map(memory)


def _likely_batch(job: Job, least: float, most: float) -> int:
    """Of a range, the batch near its median that the most replicas can share. A prime would leave only one."""
    median = float(job.global_batch)
    batches = (step * round(median / step) for step in sorted(search.divisors(int(job.devices)), reverse=True))
    near = (batch for batch in batches if max(least, median / NEAR) <= batch <= min(most, median * NEAR))
    return next(near, round(median))


def at_costly_end(scenario: Scenario, paths: list[str]) -> Scenario:
    return scenario.at_medians().vary({path: scenario.extremes(path)[1] for path in paths if path in scenario})


def abilities(given: dict[str, int]) -> tuple[tuple[str, int], ...]:
    """The part of a layout that says what the software can do, which no search may change."""
    return tuple((key, given[key]) for key in ("overlap", *_FLAGS) if key in given)


def capacity(scenario: Scenario, workload: str) -> float:
    """What a job is sure to have."""
    node = node_path(scenario, workload)
    return scenario.extremes(machine.memory_path(scenario, node))[0] - scenario.extremes(machine.RUNTIME)[1]


def allowed(scenario: Scenario, workload: str, nodes: int) -> search.Ranking:
    """The stated layout, with every way to fill its gaps."""
    given = fixed(scenario, workload, nodes * scenario.count(f"{node_path(scenario, workload)}.accelerators"))
    return ranking(scenario.at_medians(), workload, nodes, tuple(given.items()))


def fastest(scenario: Scenario, workload: str, nodes: int) -> Layout | None:
    """The fastest that fits, whatever the proposal states but for what its software can do."""
    given = fixed(scenario, workload, nodes * scenario.count(f"{node_path(scenario, workload)}.accelerators"))
    found, room = ranking(scenario.at_medians(), workload, nodes, abilities(given)), capacity(scenario, workload)
    return found.best(room) if found.memory.min() <= room else None


def as_written(layout: Layout) -> dict[str, int | str | bool]:
    """With the keys and values of a proposal."""
    return {key: _written(key, int(value)) for key, value in asdict(layout).items()}


def as_typed(layout: Layout) -> dict[str, int | str | bool]:
    """Without the keys that may be omitted."""
    implied = dict.fromkeys(("tp", "pp", "cp", "ep"), 1) | {
        "etp": layout.tp,
        "overlap": "gradients",
        **dict.fromkeys(_FLAGS, True),
    }
    implied |= {"vpp": 1} if layout.pp == 1 else {}
    return {key: value for key, value in as_written(layout).items() if implied.get(key) != value}


def describe(layout: Layout) -> str:
    """Ready to paste into a proposal."""
    pairs = (f"{key}: {'no' if value is False else value}" for key, value in as_typed(layout).items())
    return "{" + ", ".join(pairs) + "}"


def _written(key: str, value: int) -> int | str | bool:
    if key in CHOICES:
        return CHOICES[key][value]
    return bool(value) if key in _FLAGS else value
