"""A serving workload on the proposal's hardware, in the stated deployment or the best one."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import SLOWDOWN, Scenario, derived
from claimcheck.estimates import layouts, service
from claimcheck.estimates.workloads import job_devices, job_nodes, needs_whole_devices
from claimcheck.models import Array, Real, ceiling, larger, middle, select, smaller, tuning
from claimcheck.models.hardware import Device, Network
from claimcheck.models.serving import search
from claimcheck.models.serving.constants import ServingErrors
from claimcheck.models.serving.deployment import Deployment, Service, Worker, memory
from claimcheck.models.serving.load import LEAST_LOAD, Point, Server, Targets

ERRORS = ("decoding", "reading prompts", "the first token")
SHORTLIST = 64
"""Deployments from which each sample takes its best."""
CAUTION = (1.0, 1.0, 0.0)
"""The draws at which deployments are ranked. Near a target, one that is best at the medians may serve nothing."""
LAST_RESORT = 1e-6
"""The weight of a deployment that misses its targets, so that such ones still have an order."""
_COSTLY_WHEN_HIGH = ("model.parameters", "model.vocab", "batch", "input_length", "output_length")


@dataclass(frozen=True, eq=False)
class Served:
    workload: str
    nodes: int
    server: Server
    """In the typical deployment."""
    targets: Targets
    batch: Real | None
    rate: Real | None
    """The load is one of those two."""
    tuned: Deployment | None = field(default=None, repr=False)
    """Where the proposal leaves the deployment open, the best in each sample."""

    @cached_property
    def best(self) -> Server:
        return replace(self.server, deployment=self.tuned) if self.tuned else self.server

    @cached_property
    def point(self) -> Point:
        if self.rate is not None:
            return self.best.with_rate(self.rate)
        assert self.batch is not None
        return self.best.with_batch(self.batch)

    @cached_property
    def capacity(self) -> Real:
        return self.best.capacity(self.targets)

    @property
    def is_overloaded(self) -> bool:
        """In most samples."""
        return bool(np.mean(self.point.is_overloaded) >= 0.5)

    @property
    def occupancy(self) -> str:
        held, running = (middle(count) for count in (self.best.most_running, self.point.running))
        return f"holds {held:,.0f} requests, and has {running:,.0f} at this load"

    @property
    def token_rate(self) -> Real:
        return self.point.rate * self.server.service.output_length

    @property
    def speed(self) -> Real:
        """A rate that follows the hardware's, which that of random arrivals does not."""
        return self.point.rate if self.rate is None else self.best.most_rate

    @property
    def merit(self) -> Real:
        """What the search makes largest: the requests a second within the targets, or else how near it comes."""
        if self.rate is None:
            return self.point.rate * select(self.point.meets(self.targets), 1.0, LAST_RESORT)
        alone, targets = self.best.holding(LEAST_LOAD), self.targets
        miss = larger(
            alone.first_token(targets.share) / targets.first_token, alone.per_token(targets.share) / targets.per_token
        )
        return self.capacity + LAST_RESORT * smaller(self.best.most_rate, self.rate) / larger(miss, 1.0)

    @property
    def device(self) -> Device:
        return self.server.machine.device

    @property
    def network(self) -> Network:
        return self.server.machine.network

    def with_hardware(self, device: Device, network: Network) -> "Served":
        return self.changed(machine=replace(self.server.machine, device=device, network=network))

    def changed(self, **changes: object) -> "Served":
        return replace(self, server=replace(self.server, **changes))  # type: ignore[arg-type]

    def deployed(self, deployment: Deployment) -> "Served":
        return replace(self.changed(deployment=deployment), tuned=None)

    def memory(self) -> dict[str, Real]:
        """On the fullest accelerator. Random arrivals need room for one request, and wait for what more there is."""
        plan, work = self.server.deployment, self.server.service
        decoding = memory(work, plan.decoding, 1.0 if self.batch is None else ceiling(self.batch / plan.workers))
        reading = memory(replace(work, output_length=0.0), plan.prefill, 1.0)
        is_fuller = (plan.prefill_devices > 0) & (sum(reading.values()) > sum(decoding.values()))
        return {part: select(is_fuller, reading[part], decoding[part]) for part in decoding}


@dataclass(frozen=True)
class Ranking:
    """Deployments, the best first. Those that are sure to fit come before all others."""

    rows: Deployment
    memory: Array
    fitting: int

    def __len__(self) -> int:
        return len(self.memory)

    def row(self, number: int) -> Deployment:
        return tuning.rows(self.rows, number)


@derived
def served(scenario: Scenario, workload: str) -> Served:
    needs_whole_devices(scenario, workload)
    found = ranking(scenario.at_medians(), workload)
    typical = in_deployment(scenario, workload, found.row(0))
    if not scenario.sampled or found.fitting < 2:
        return typical
    options = tuning.rows(found.rows, np.s_[: min(found.fitting, SHORTLIST)])
    return replace(typical, tuned=tuning.fastest(options, typical, lambda case, plan: 1 / case.deployed(plan).merit))


def in_deployment(scenario: Scenario, workload: str, deployment: Deployment, reads_fabric: bool = False) -> Served:
    path, work = f"workloads.{workload}", service.service(scenario, workload)
    on = service.hardware(scenario, workload, reads_fabric or service.uses_fabric(scenario, workload))
    published = calibration().positions["serving"]
    distance = float(np.linalg.norm(published - service.position(work, on), axis=1).min())
    server = Server(work, deployment, on, calibration().serving, _errors(scenario, work, workload, distance))
    has_rate = f"{path}.request_rate" in scenario
    rate = scenario[f"{path}.request_rate"] if has_rate else None
    batch = np.round(scenario[f"{path}.batch"]) if rate is None else None
    return Served(workload, job_nodes(scenario, workload), server, service.targets(scenario, workload), batch, rate)


def _errors(scenario: Scenario, work: Service, workload: str, distance: float) -> ServingErrors:
    found = calibration().serving_spread.errors(draws(scenario, workload), distance, work.model.moe_share > 0)
    slowdown = scenario.get(SLOWDOWN + workload, 1.0)
    return replace(found, decoding=slowdown * found.decoding, prompts=slowdown * found.prompts)


def draws(scenario: Scenario, workload: str) -> tuple[Real, Real, Real]:
    first, second, third = (scenario.error(name, workload) for name in ERRORS)
    return first, second, third


@derived
def ranking(scenario: Scenario, workload: str, is_free: bool = False) -> Ranking:
    """Every deployment that the proposal allows, or with `is_free` every one. Memory is at its costly end."""
    devices, path = job_devices(scenario, workload), f"workloads.{workload}"
    unplaced = Deployment(Worker(), devices)
    typical = in_deployment(scenario.at_medians(), workload, unplaced, is_free)
    rows = search.as_rows(_candidates(scenario, typical, devices, is_free))
    costly = [f"{path}.{key}" for key in _COSTLY_WHEN_HIGH] + ["assumptions.cache_bytes"]
    heaviest = layouts.at_costly_end(scenario, costly)
    if f"{path}.model.quantized_attention" not in scenario:
        heaviest = heaviest.vary({f"{path}.model.quantized_attention": False})
    needed = np.asarray(sum(in_deployment(heaviest, workload, rows, is_free).memory().values()))
    fits = needed <= layouts.capacity(scenario, workload)
    slow = calibration().serving_spread.errors(CAUTION, 0.0, typical.server.service.model.moe_share > 0)
    merit = np.asarray(typical.changed(errors=slow).deployed(rows).merit) if len(needed) > 1 else needed
    order = np.lexsort((needed, -merit, ~search.usable(needed, fits)))
    return Ranking(tuning.rows(rows, order), needed[order], int(fits.sum()))


def _candidates(scenario: Scenario, typical: Served, devices: int, is_free: bool) -> list[Deployment]:
    path, model = f"workloads.{typical.workload}", typical.server.service.model
    decoding, prefill = (
        None if is_free else service.stated_worker(scenario, f"{path}.{key}") for key in ("layout", "prefill.layout")
    )
    apart = 0 if is_free else service.prefill_devices(scenario, typical.workload)
    if decoding and not apart:
        return [Deployment(decoding, devices)]
    first = [decoding] if decoding else search.workers(model, devices - apart, typical.network)
    second = [
        worker
        for worker in search.workers(model, apart or devices, typical.network)
        if worker.size < devices and not apart % worker.size
    ]
    second = [prefill] if prefill else search.best_for_prompts(typical.server, second) if second else []
    return ([] if apart else search.together(first, devices)) + search.split(first, second, devices, apart)
