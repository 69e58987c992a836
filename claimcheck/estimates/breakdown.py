"""Where a step goes, in words."""

from dataclasses import replace
from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.estimates import layouts
from claimcheck.estimates.serving import Served
from claimcheck.estimates.training import Run
from claimcheck.models import INSTANT, middle
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show

TRAFFIC = {
    "expert": "the experts' all-to-all",
    "gradient": "the exchange of gradients and weights",
    "tensor": "tensor-parallel all-reduce",
    "context": "the exchange of keys and values",
    "pipeline": "traffic between pipeline stages",
    "cache": "the transfer of caches from prefill workers",
}
NOTABLY_SLOWER = 1.1


class Resource(StrEnum):
    COMPUTE = "compute"
    MEMORY = "memory bandwidth"
    SCALE_UP = "the scale-up fabric"
    NETWORK = "the network"
    HOST = "the host"


_BOTTLENECKS: WeakKeyDictionary[Run | Served, Resource] = WeakKeyDictionary()


def dominant_traffic(run: Run) -> str | None:
    """The kind that keeps the adapters busy longest, or None if nothing leaves a scale-up domain."""
    busy = {kind: middle(transfer.nic_seconds) for kind, transfer in run.step.transfers.items()}
    return max(busy, key=lambda kind: busy[kind]) if any(busy.values()) else None


def bytes_leaving_node(run: Run) -> float:
    return middle(run.step.nic_bytes * run.network.per_node)


def hidden_share(run: Run) -> float:
    """Of the time for which the network is busy, the share that the step does not wait for."""
    waiting = run.step.seconds - run.offline_seconds
    return float(np.clip(middle(1 - waiting / np.maximum(run.step.nic_seconds, INSTANT)), 0, 1))


def spares_network(run: Run) -> bool:
    """Whether the layout was chosen for the network's sake, at a cost in compute."""
    return middle(run.offline_seconds / run.ideal_seconds) > NOTABLY_SLOWER


def is_launch_bound(run: Run) -> bool:
    """Whether waiting for the host takes a notable part of the step."""
    return middle(run.step.seconds / (run.step.seconds - run.step.launching)) > NOTABLY_SLOWER


def bottleneck(job: Run | Served) -> Resource:
    """The one whose doubling saves most."""
    if job not in _BOTTLENECKS:
        _BOTTLENECKS[job] = _bottleneck(job)
    return _BOTTLENECKS[job]


def _bottleneck(job: Run | Served) -> Resource:
    device, network = job.device, job.network
    faster = replace(device, peak=2 * device.peak, matmul=2 * device.matmul, matmul_16=2 * device.matmul_16)
    doubled = {
        Resource.COMPUTE: job.with_hardware(faster, network),
        Resource.MEMORY: job.with_hardware(replace(device, memory_bandwidth=2 * device.memory_bandwidth), network),
        Resource.SCALE_UP: job.with_hardware(device, replace(network, scale_up=2 * network.scale_up)),
        Resource.NETWORK: job.with_hardware(device, replace(network, nic=2 * network.nic)),
    }
    if isinstance(job, Run):
        software = replace(job.job.software, offload_rate=2 * job.job.software.offload_rate)
        doubled[Resource.HOST] = replace(
            job, job=replace(job.job, software=software), errors=replace(job.errors, launching=job.errors.launching / 2)
        )
    return max(doubled, key=lambda resource: middle(doubled[resource].speed))


def step_parts(run: Run) -> dict[str, float]:
    """The median step, divided by each part's mean share. The parts' own medians would not add up to it."""
    waits = {f"waiting for {TRAFFIC[kind]}": seconds for kind, seconds in run.step.exposed.items()}
    parts, total = {"compute": run.step.compute, **waits, "pipeline bubble": run.step.bubble}, run.step.seconds
    if np.all(np.isfinite(run.job.software.offload_rate)):
        on_host = replace(
            run, job=replace(run.job, software=replace(run.job.software, offload_rate=np.inf))
        ).step.compute
        parts |= {"compute": on_host, "waiting for the optimizer on the host": run.step.compute - on_host}
    parts["waiting for the host to start kernels"] = run.step.launching
    return {name: float(np.mean(seconds / total)) * middle(total) for name, seconds in parts.items()}


def step_working(run: Run) -> tuple[str, ...]:
    step, job, parts = run.step, run.job, step_parts(run)
    total, distance = middle(step.seconds), run.distance.with_links
    widening = calibration().spreads["training"].widening(distance)
    replicas, micro_batches = round(middle(job.replicas)), round(middle(job.micro_batches))
    return (
        f"{counted(run.nodes, 'node')}, laid out as {layouts.describe(job.layout)}",
        f"{counted(replicas, 'replica')} × {micro_batches:,} micro-batches a step",
        f"step = {show(total, d.TIME)}, made of:",
        *(f"  {name}: {show(part, d.TIME)}" for name, part in parts.items() if part > total / 1000),
        *[f"with a free network, a faster layout would take {show(middle(run.ideal_seconds), d.TIME)}"]
        * spares_network(run),
        f"{show(bytes_leaving_node(run), d.BYTES)} leave each node in a step; it is bound by {bottleneck(run)}",
        (
            f"the nearest published run is {distance:.1f} doublings away, "
            f"which widens the model's error up to {widening:.1f} times"
        ),
    )
