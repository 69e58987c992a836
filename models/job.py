"""A training job, and how it is laid out over accelerators.

`sequence_length` is in tokens, batches in sequences and `_bytes` in B for one element. Parameters are counts.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from . import Real, ceiling, larger, select, smaller
from .transformer import Transformer

SHARDING = ("none", "zero1", "zero2", "zero3")
RECOMPUTE = ("none", "selective", "full")
OVERLAP = ("none", "gradients", "all")
ACTIVATION_BYTES = 2.0
ADAM_BYTES = 12.0
"""For each parameter: a 32-bit weight and two 32-bit moments."""


@dataclass(frozen=True)
class Layout:
    """Ranks are ordered tensor, context, data, pipeline. Expert layers refold the first three as etp, ep and data.

    Each of those is a number of ways to split, `vpp` counts a stage's chunks, and the last two fields are flags.
    """

    tp: Real = 1
    pp: Real = 1
    vpp: Real = 1
    cp: Real = 1
    ep: Real = 1
    etp: Real = 1
    micro_batch: Real = 1
    sharding: Real = 1
    """An index into SHARDING; the next two likewise."""
    recompute: Real = 0
    overlap: Real = 1
    flash_attention: Real = 1
    sequence_parallel: Real = 1


@dataclass(frozen=True)
class Software:
    """What a framework does, beyond the layout."""

    lora_rank: Real = 0.0
    """Above zero, the weights are frozen and each linear layer has an adapter of this rank."""
    optimizer_bytes: Real = ADAM_BYTES
    """On the accelerator, for each trained parameter."""
    offload_rate: Real = math.inf
    """B/s at which the host works through one accelerator's optimizer state. Infinite unless it is offloaded."""
    fused_dispatch: Real = 0.0
    """1 where kernels send each token once to each node and sort it as they do, 0 for a plain all-to-all."""
    fused_loss: Real = 0.0
    """1 where the logits are never kept whole."""
    tuned: Real = 0.0
    """1 where the kernels are fused and tuned for the chip, as Transformer Engine's are."""
    outside_cuda: Real = 0.0
    """1 on another vendor's accelerators."""
    launched: Real = 1.0
    """The share of kernels that the host starts one by one, and does not replay from a graph."""
    shard_devices: Real = math.inf
    """Accelerators that together hold one copy of what is sharded. Fewer than all is hybrid sharding."""


@dataclass(frozen=True)
class Job:
    model: Transformer
    layout: Layout
    devices: Real
    sequence_length: Real
    global_batch: Real
    operand_bytes: Real = 2.0
    """Of a matrix multiplication's inputs: 2 for BF16, 1 for FP8."""
    gradient_bytes: Real = 4.0
    expert_spread: Real = 0.0
    """Standard deviation of an expert's load, over its mean."""
    batch_adapts: Real = 0.0
    """1 where nobody fixed the batch. It would be one that the replicas can share, so no round is left part empty."""
    software: Software = Software()

    @cached_property
    def is_frozen(self) -> Real:
        return select(self.software.lora_rank > 0, 1.0, 0.0)

    @cached_property
    def flops(self) -> Real:
        """For each token."""
        return self.model.training_flops(self.sequence_length, self.is_frozen)

    @property
    def hardware_flops(self) -> Real:
        """The same with the masked half of attention, and with what is computed again: a forward pass is a third."""
        unmasked = self.model.training_flops(2 * self.sequence_length, self.is_frozen)
        attention, level = 2 * (unmasked - self.flops), self.layout.recompute
        return unmasked + select(level == 2, unmasked, select(level == 1, attention, 0.0)) / 3

    @cached_property
    def trained_share(self) -> Real:
        return self.model.trained_share(self.software.lora_rank)

    @property
    def replicas(self) -> Real:
        return self.devices / (self.layout.tp * self.layout.cp * self.layout.pp)

    @cached_property
    def micro_batches(self) -> Real:
        """That each replica runs in a step: batch = micro-batch × replicas × this."""
        rounds = self.global_batch / (self.replicas * self.layout.micro_batch)
        return larger(select(self.batch_adapts, rounds, ceiling(rounds)), 1.0)

    @property
    def tokens(self) -> Real:
        return self.global_batch * self.sequence_length

    @cached_property
    def local_tokens(self) -> Real:
        """Of one micro-batch, on one tensor-parallel group."""
        return self.layout.micro_batch * self.sequence_length / self.layout.cp

    @cached_property
    def unsplit_share(self) -> Real:
        """Of those tokens, the share whose norms and residuals one accelerator handles."""
        return select(self.layout.sequence_parallel, 1 / self.layout.tp, 1.0)

    @cached_property
    def expert_rows(self) -> Real:
        """Token copies that one accelerator's experts receive in a micro-batch, if routing is even."""
        return self.local_tokens / self.layout.tp * self.model.top_k * self.layout.etp

    @cached_property
    def routing_imbalance(self) -> Real:
        """The busiest accelerator's load over the mean: the largest of ep sums, each of experts / ep uneven loads."""
        ep = self.layout.ep
        excess: Real = self.expert_spread * np.sqrt(2 * np.log(ep) * ep / larger(self.model.experts, 1.0))
        return 1 + excess

    @cached_property
    def stage_layers(self) -> Real:
        """On the fullest stage."""
        return ceiling(self.model.layers / self.layout.pp)

    @cached_property
    def last_stage_layers(self) -> Real:
        """An uneven split leaves the fewest to the stage that also has the output layer."""
        return larger(self.model.layers - (self.layout.pp - 1) * self.stage_layers, 0.0)

    @cached_property
    def common_copies(self) -> Real:
        """Accelerators that hold the same non-expert weights."""
        return self.devices / (self.layout.tp * self.layout.pp)

    @cached_property
    def expert_copies(self) -> Real:
        return self.devices / (self.layout.etp * self.layout.ep * self.layout.pp)

    @cached_property
    def common_shards(self) -> Real:
        """Those of the copies that share one of them out."""
        return _shards(self.common_copies, self.devices, self.software.shard_devices)

    @cached_property
    def expert_shards(self) -> Real:
        return _shards(self.expert_copies, self.devices, self.software.shard_devices)

    @cached_property
    def common_parameters(self) -> Real:
        """On one accelerator of the first stage, before any sharding."""
        embeddings = select(self.layout.pp > 1, 1.0, self.model.embedding_copies) * self.model.embedding_parameters
        return (self.stage_layers * self.model.common_parameters + embeddings) / self.layout.tp

    @cached_property
    def expert_parameters(self) -> Real:
        return (
            self.stage_layers * self.model.experts * self.model.expert_parameters / (self.layout.ep * self.layout.etp)
        )

    @cached_property
    def shard_parameters(self) -> Real:
        """The same, divided among the accelerators that hold copies."""
        return self.common_parameters / self.common_shards + self.expert_parameters / self.expert_shards


def _shards(copies: Real, devices: Real, shard_devices: Real) -> Real:
    return larger(copies * smaller(shard_devices / devices, 1.0), 1.0)


def shrink(layout: Layout, devices: int) -> Layout:
    """The layout on another number of accelerators. Data parallelism gives way first, then ep, pp, cp and tp.

    >>> int(shrink(Layout(tp=8, etp=8, ep=128), 64).ep)
    8
    """

    def within(size: Real, room: Real) -> Real:
        common: Real = np.gcd(np.asarray(size, dtype=int), np.asarray(room, dtype=int)).astype(float)
        return common

    tp = within(layout.tp, devices)
    cp = within(layout.cp, devices // tp)
    pp = within(layout.pp, devices // (tp * cp))
    etp = within(layout.etp, devices // pp)
    ep = within(layout.ep, devices // (pp * etp))
    return replace(layout, tp=tp, cp=cp, pp=pp, etp=etp, ep=ep, vpp=1 + (layout.vpp - 1) * (pp > 1))
