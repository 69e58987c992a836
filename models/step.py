"""The time of one training step, and where it goes. Times are in s, sizes in B, and `jitter` is a share of the pace."""

from dataclasses import dataclass, replace

import numpy as np

from . import INSTANT, Real, kernels, larger, select, smaller, traffic
from .collectives import Transfer
from .constants import Constants
from .hardware import Device, Network
from .job import Job


@dataclass(frozen=True)
class Errors:
    """Factors by which the truth differs from the model."""

    compute: Real = 1.0
    traffic: Real = 1.0
    """On the time spent waiting for it."""
    jitter: Real = 1.0
    launching: Real = 1.0
    """On the host's time."""

    def times(self, factor: Real) -> "Errors":
        """With the whole step scaled."""
        return Errors(self.compute * factor, self.traffic * factor, self.jitter, self.launching * factor)


EXACT = Errors()


@dataclass(frozen=True)
class Step:
    seconds: Real
    compute: Real
    exposed: dict[str, Real]
    """Seconds spent waiting for each kind of traffic: tensor, context, expert, pipeline and gradient."""
    bubble: Real
    transfers: dict[str, Transfer]
    """What one accelerator sends in a step, hidden or not."""
    launching: Real = 0.0
    """Seconds spent waiting for the host to start kernels."""

    @property
    def nic_bytes(self) -> Real:
        return sum(transfer.nic_bytes for transfer in self.transfers.values())

    @property
    def nic_seconds(self) -> Real:
        return sum(transfer.nic_seconds for transfer in self.transfers.values())


@dataclass(frozen=True)
class Work:
    """What a step asks of one accelerator, its host and its links, before any error. Each is in seconds."""

    job: Job
    constants: Constants
    stage: Real
    """One micro-batch on the slowest stage."""
    compute: Real
    at_peak: Real
    launches: Real
    """For one micro-batch."""
    transfers: dict[str, Transfer]

    def on(self, network: Network) -> "Work":
        return replace(self, transfers=_transfers(self.job, network, self.constants))

    def step(self, errors: Errors = EXACT) -> Step:
        """step = micro-batches × slowest stage + exposed traffic + waiting for the host + bubble + optimizer.

        Whatever the errors, no step beats the accelerators' peak, or the time for which a link is busy.
        """
        job, k, transfers = self.job, self.constants, self.transfers
        layout, count = job.layout, job.micro_batches
        jitter = errors.jitter * (k.jitter + select(layout.sharding > 2, k.barrier_jitter, 0.0))
        pace = larger(errors.compute * straggling(job.devices, jitter), self.at_peak / self.compute)
        stage, compute = self.stage * pace, self.compute * pace
        host = errors.launching * self.launches
        exposed = {
            kind: errors.traffic * wait for kind, wait in _exposed(job, transfers, paced(stage, host), k).items()
        }
        busy = stage + sum(seconds for kind, seconds in exposed.items() if kind != "gradient") / count
        slot = paced(busy, host)
        launching = count * (slot - busy) + errors.launching * k.step_overhead
        bubble = idle_slots(layout.pp, layout.vpp, count) * slot * job.model.layers / (layout.pp * job.stage_layers)
        exposed = _with_queueing(exposed, transfers, compute + launching + bubble)
        seconds = compute + sum(exposed.values()) + launching + bubble
        return Step(seconds, compute, exposed, bubble, transfers, launching)


def work(job: Job, device: Device, network: Network, constants: Constants) -> Work:
    roofline = kernels.Roofline(device, constants, job.operand_bytes)
    layer, output = kernels.layer_time(job, roofline), kernels.output_time(job, roofline)
    stage = larger(job.stage_layers * layer, job.last_stage_layers * layer + output)
    compute = job.micro_batches * stage + kernels.optimizer_time(job, roofline)
    at_peak = job.tokens * job.flops / (job.devices * device.peak)
    launches = job.stage_layers * kernels.launch_time(job, constants)
    return Work(job, constants, stage, compute, at_peak, launches, _transfers(job, network, constants))


def step_time(job: Job, device: Device, network: Network, constants: Constants, errors: Errors = EXACT) -> Step:
    return work(job, device, network, constants).step(errors)


def paced(device: Real, host: Real) -> Real:
    """The host starts kernels while earlier ones run, so the slower sets the pace. Near a tie each holds up the other.

    >>> round(float(paced(1.0, 1.0)), 2), round(float(paced(3.0, 1.0)), 2)
    (1.19, 3.01)
    """
    seconds: Real = np.sqrt(np.hypot(device * device, host * host))
    return seconds


def without_network(network: Network) -> Network:
    """The same machine, if traffic between scale-up domains cost nothing."""
    return replace(network, nic=np.inf, latency=0.0, hop_latency=0.0, ring_step=0.0)


def idle_slots(stages: Real, chunks: Real, micro_batches: Real) -> Real:
    """The pipeline bubble, in micro-batches: (p − 1)/v for an interleaved schedule (Narayanan et al., 2021).

    With fewer micro-batches than stages, the first one must still pass through all of them.

    >>> float(idle_slots(8, 2, 32)), float(idle_slots(8, 2, 1))
    (3.5, 7.0)
    """
    return larger((stages - 1) / chunks, stages - micro_batches + (micro_batches - 1) / chunks)


def straggling(devices: Real, jitter: Real) -> Real:
    """The slowest of N normally spread paces lies about √(2 ln N) deviations out."""
    spread: Real = np.sqrt(2 * np.log(devices))
    return 1 + jitter * spread


def _transfers(job: Job, network: Network, constants: Constants) -> dict[str, Transfer]:
    layer_runs = job.stage_layers * job.micro_batches
    dispatches = layer_runs * (1 - constants.fused_saving * job.software.fused_dispatch)
    beside_compute = replace(network, hop_latency=network.hop_latency * constants.ring_hops)
    bucket = select(job.layout.sharding == 0, constants.plain_bucket_bytes, constants.bucket_bytes)
    return {
        "tensor": traffic.tensor(job, network).times(layer_runs),
        "context": traffic.context(job, network).times(layer_runs),
        "expert": traffic.expert(job, network).times(dispatches),
        "pipeline": traffic.pipeline(job, network).times(job.micro_batches),
        "gradient": traffic.gradients(job, beside_compute, bucket),
    }


def _exposed(job: Job, transfers: dict[str, Transfer], stage: Real, constants: Constants) -> dict[str, Real]:
    """Software hides a share of each kind of traffic, but no more than the compute that runs beside it."""
    layout, overlaps = job.layout, job.layout.overlap > 0
    compute = stage * job.micro_batches
    # Gradients that are reduced once a step can only hide behind its last backward passes and first forward ones.
    tail = stage * smaller(larger(layout.pp * (1 - 1 / layout.vpp), 1.0), job.micro_batches)
    # ZeRO-1 gathers its weights after the optimizer has run, when there is nothing left to hide that behind.
    early = select(layout.sharding == 1, job.gradient_bytes / (job.gradient_bytes + traffic.WEIGHT_BYTES), 1.0)
    model_share = overlaps * constants.hidden_model_traffic
    expert_share = select(
        layout.overlap == 2, constants.hidden_expert_traffic, select(overlaps, constants.stray_expert_overlap, 0.0)
    )
    hiding = {
        "tensor": (model_share * layout.sequence_parallel * (transfers["tensor"].nic_bytes == 0), compute),
        "context": (model_share, compute),
        "expert": (expert_share, compute),
        "pipeline": (model_share, compute),
        "gradient": (overlaps * constants.hidden_gradient_traffic * early, select(layout.sharding < 2, tail, compute)),
    }
    hidden = {kind: share * smaller(transfers[kind].seconds, window) for kind, (share, window) in hiding.items()}
    room = compute / larger(sum(hidden.values()), compute)
    return {kind: transfers[kind].seconds - room * seconds for kind, seconds in hidden.items()}


def _with_queueing(exposed: dict[str, Real], transfers: dict[str, Transfer], rest: Real) -> dict[str, Real]:
    """No transfer outlasts its step, and all share the adapters. Each waits for its share of what does not fit."""
    busy: Real = sum(transfer.nic_seconds for transfer in transfers.values())
    for transfer in transfers.values():
        busy = larger(busy, transfer.seconds)
    total = larger(sum(transfer.seconds for transfer in transfers.values()), INSTANT)
    excess = larger(busy - rest - sum(exposed.values()), 0.0) / total
    return {kind: wait + excess * transfers[kind].seconds for kind, wait in exposed.items()}
