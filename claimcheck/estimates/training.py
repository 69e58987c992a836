"""A training workload on the proposal's hardware."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import SLOWDOWN, Scenario, derived
from claimcheck.estimates import layouts, machine, software
from claimcheck.estimates.workloads import job_nodes, needs_whole_devices, node_path, pool_of
from claimcheck.models import Array, Real, larger, smaller, tuning, uncertainty
from claimcheck.models.constants import Constants
from claimcheck.models.hardware import Device, Network
from claimcheck.models.job import Job, Layout, shrink
from claimcheck.models.memory import MemoryErrors
from claimcheck.models.search import Options
from claimcheck.models.step import EXACT, Errors, Step, Work, without_network, work

MEMORY_ERRORS = ("gradients and optimizer state", "activations and buffers")
STRAGGLING = "assumptions.straggling"


@dataclass(frozen=True, eq=False)
class Run:
    workload: str
    nodes: int
    job: Job
    device: Device
    network: Network
    constants: Constants
    errors: Errors = EXACT
    options: Options | None = field(default=None, repr=False)
    """Where the proposal leaves gaps in the layout, every way to fill them that fits. `job` has the typical choice."""
    tuned: Layout | None = field(default=None, repr=False)
    """The fastest of those in each sample."""
    origin: "Run | None" = field(default=None, repr=False)
    """The run that this one was made from by `on`."""

    @cached_property
    def work(self) -> Work:
        job = replace(self.job, layout=self.tuned) if self.tuned else self.job
        return work(job, self.device, self.network, self.constants)

    @cached_property
    def step(self) -> Step:
        return self.work.step(self.errors)

    @cached_property
    def offline_seconds(self) -> Real:
        """A step in the same layout, if no traffic left a scale-up domain."""
        return self._with_network(without_network(self.network)).step.seconds

    @cached_property
    def ideal_seconds(self) -> Real:
        """The same with the layout's gaps filled afresh. A slow layout that spares the network is not efficient."""
        if self.options is None or not self.tier:
            return self.offline_seconds
        if self.origin and np.array_equal(self.origin.network.scale_up, self.network.scale_up):
            return self.origin.ideal_seconds
        return replace(self, network=without_network(self.network)).tuned_among(self.options.layouts()).step.seconds

    @cached_property
    def efficiency(self) -> Real:
        """Throughput over the same with no traffic leaving a scale-up domain."""
        return smaller(self.ideal_seconds / self.step.seconds, 1.0)

    @property
    def tier(self) -> int:
        return self.network.tier(self.nodes)

    @property
    def replica_nodes(self) -> float:
        """The nodes that one copy of the model takes. Less than 1 where several share a node."""
        layout = self.job.layout
        return float(max(layout.tp * layout.cp, layout.ep * layout.etp) * layout.pp / self.network.per_node)

    @property
    def position(self) -> Array:
        return uncertainty.position(self.job, self.device, self.network)

    @property
    def distance(self) -> uncertainty.Distance:
        return uncertainty.distance(self.position, calibration().positions["training"])

    @property
    def token_rate(self) -> Real:
        return self.job.tokens / self.step.seconds

    @property
    def speed(self) -> Real:
        """What is compared across hardware, as for a serving job."""
        return self.token_rate

    def with_hardware(self, device: Device, network: Network) -> "Run":
        return self._with_network(network) if device is self.device else replace(self, device=device, network=network)

    def _with_network(self, network: Network, origin: "Run | None" = None) -> "Run":
        """Only the traffic is worked out again."""
        run = replace(self, network=network, origin=origin or self.origin)
        vars(run)["work"] = self.work.on(network)
        return run

    @property
    def device_rate(self) -> Real:
        return self.token_rate / self.job.devices

    @property
    def mfu(self) -> Real:
        return self.device_rate * self.job.flops / self.device.peak

    @property
    def hardware_flop_rate(self) -> Real:
        """Of the whole job, as Megatron's papers count it."""
        return self.token_rate * replace(self.job, layout=self.tuned or self.job.layout).hardware_flops

    def on(self, scenario: Scenario) -> "Run":
        """The same job and layout, on another scenario's network."""
        network = machine.network(scenario, pool_of(scenario, self.workload), self.nodes)
        return self._with_network(network, self.origin or self)

    def laid_out(self, layout: Layout) -> "Run":
        return replace(self, job=replace(self.job, layout=layout), options=None, tuned=None, origin=None)

    def tuned_among(self, options: Layout) -> "Run":
        return replace(self, tuned=tuning.fastest(options, self.laid_out(Layout()), _seconds))

    def resized(self, scenario: Scenario, nodes: int, weak: bool, retune: bool = False) -> "Run":
        """As a scaling test would run it. Weak scaling keeps the work of each accelerator.

        It keeps the typical layout, unless `retune` asks for the fastest at that size of those open to the whole job.
        """
        devices = int(self.job.devices) * nodes // self.nodes
        options = self.options.shrunk(devices) if retune and self.options else None
        job = replace(self.job, devices=devices, layout=shrink(self.job.layout, devices))
        if weak:
            job = _in_whole_rounds(replace(job, global_batch=job.global_batch * nodes / self.nodes), options)
        network = machine.network(scenario, pool_of(scenario, self.workload), nodes)
        run = replace(self.laid_out(job.layout), job=job, nodes=nodes, network=network, options=options)
        return run.tuned_among(options.layouts()) if options else run


def run(scenario: Scenario, workload: str, nodes: int | None = None) -> Run:
    """On the workload's own nodes, or on `nodes` with the same global batch."""
    needs_whole_devices(scenario, workload)
    return _run(scenario, workload, nodes or job_nodes(scenario, workload))


@derived
def _run(scenario: Scenario, workload: str, nodes: int) -> Run:
    allowed, room = layouts.allowed(scenario, workload, nodes), layouts.capacity(scenario, workload)
    options = allowed.options(room)
    return run_as(scenario, workload, nodes, allowed.best(room), options if len(options) > 1 else None)


def run_as(scenario: Scenario, workload: str, nodes: int, layout: Layout, options: Options | None = None) -> Run:
    """`options` are the layouts that a sample may take in place of `layout`."""
    path = f"workloads.{workload}"
    job = replace(layouts.unplaced_job(scenario, workload, nodes), layout=layout)
    job = replace(job, software=replace(job.software, shard_devices=software.sampled_shards(scenario, workload)))
    if len(set(scenario.extremes(f"{path}.global_batch"))) > 1:
        job = _in_whole_rounds(replace(job, batch_adapts=1.0), options)
    device = machine.device(scenario, node_path(scenario, workload), scenario.choice(f"{path}.precision"))
    network = machine.network(scenario, pool_of(scenario, workload), nodes)
    exact = Run(
        workload, nodes, job, device, network, calibration().constants, Errors(jitter=scenario[STRAGGLING]), options
    )
    return with_model_error(exact, scenario, calibration().spreads["training"], exact.distance)


def with_model_error(exact: Run, scenario: Scenario, spread: uncertainty.Spread, distance: uncertainty.Distance) -> Run:
    """Each sample gets its errors, and then the layout that is fastest under them."""
    name = exact.workload
    shift = scenario.get(SLOWDOWN + name, 1.0) * (spread.centring(distance) if scenario.sampled else 1.0)
    errors = spread.training_factors(draws(scenario, name, exact.tier), exact.job, exact.network, distance)
    run = replace(exact, errors=replace(errors.times(shift), jitter=exact.errors.jitter))
    if run.options is None or not scenario.sampled:
        return run
    return run.tuned_among(run.options.layouts(tuning.SHORTLIST))


def draws(scenario: Scenario, workload: str, tier: int) -> tuple[Real, Real]:
    return scenario.error("compute", workload), scenario.error("traffic", f"{workload} at tier {tier}")


def memory_errors(scenario: Scenario, workload: str) -> MemoryErrors:
    return calibration().memory_spread.errors(*(scenario.error(name, workload) for name in MEMORY_ERRORS))


def _seconds(run: Run, layout: Layout) -> Real:
    return run.laid_out(layout).step.seconds


def _in_whole_rounds(job: Job, options: Options | None) -> Job:
    """A batch that nobody fixed is one that the replicas can share, in the least demanding of the layouts."""
    layout = options.splits if options else job.layout
    at_once = float(np.min(replace(job, layout=layout).replicas * layout.micro_batch))
    return replace(job, global_batch=larger(np.round(job.global_batch / at_once), 1.0) * at_once)
