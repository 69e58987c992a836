"""Time on one accelerator: a roofline for each operator of a layer.

Times are in s, `flops` in FLOP, `rate` in FLOP/s and `moved` in B. The sides of a matrix count elements.
"""

from dataclasses import dataclass
from functools import cached_property

from . import Real, anywhere, larger, select, smaller
from .constants import Constants
from .hardware import Device
from .job import ACTIVATION_BYTES, Job

PASSES = 3.0
"""A backward pass costs two forward passes."""
FUSED_ATTENTION_PASSES = 3.5
"""Its backward pass also recomputes the scores."""
RECOMPUTED_PRODUCTS = 0.5
"""Frameworks that shard the weights recompute selectively by operator: torchtitan keeps every second product."""
ACCUMULATION_BYTES = 8.0
"""Each micro-batch reads and writes a 32-bit gradient for each weight."""
RESIDUAL_ACCESSES = 10.0
"""Hidden vectors moved by a layer's two norms (2 each) and two residual sums (3 each)."""
PERMUTE_ACCESSES = 2.0
"""A routed copy of a token is written once to sort it, and read once to put it back."""
LOGIT_BYTES = 6.0
"""A loss reads 16-bit logits and writes 32-bit ones."""
REFERENCE_RATE = 8e14
"""FLOP/s in 16 bits, about an H100's best, at which `sustained_matmul` applies."""
OPTIMIZER_TRAFFIC = 30.0
"""Bytes for each parameter: Adam reads and writes 12 of state, reads 4 of gradient and writes 2 of weight."""


@dataclass(frozen=True)
class Roofline:
    device: Device
    constants: Constants
    operand_bytes: Real

    @cached_property
    def sustained(self) -> Real:
        """The share of a matrix rate that lasts."""
        k = self.constants
        return smaller(k.sustained_matmul * (self.device.matmul_16 / REFERENCE_RATE) ** -k.throttling, 1.0)

    def operator(self, flops: Real, rate: Real, moved: Real) -> Real:
        """max(arithmetic, memory) + blend · min(arithmetic, memory)."""
        arithmetic, memory = flops / (rate * self.sustained), moved / self.device.memory_bandwidth
        return larger(arithmetic, memory) + self.constants.roofline_blend * smaller(arithmetic, memory)

    def stream(self, moved: Real) -> Real:
        return moved / (self.device.memory_bandwidth * self.constants.streaming_efficiency)

    def matmul(self, rows: Real, inner: Real, columns: Real, matrices: Real = 1.0) -> Real:
        """One of the three passes of a linear layer, on average. `matrices` share the rows, as experts do."""
        weight_bytes = (2 * self.operand_bytes + ACCUMULATION_BYTES) / PASSES
        moved = ACTIVATION_BYTES * rows * (inner + columns) + weight_bytes * matrices * inner * columns
        return self.operator(2 * rows * inner * columns, self.device.matmul, moved)

    def feed_forward(self, rows: Real, hidden: Real, width: Real, ffn_matrices: Real, experts: Real = 1.0) -> Real:
        return self.matmul(rows, hidden, (ffn_matrices - 1) * width, experts) + self.matmul(
            rows, width, hidden, experts
        )


def layer_time(job: Job, roofline: Roofline) -> Real:
    """The average layer, forward and backward, for one micro-batch."""
    model, layout, tokens = job.model, job.layout, job.local_tokens
    fused, selective = layout.flash_attention > 0, layout.recompute == 1
    full = (layout.recompute == 2) * select(fused, roofline.constants.recomputed_share, 1.0)
    projected = model.projection_parameters / model.hidden / layout.tp
    replicated = larger(layout.tp / model.kv_heads - 1, 0.0) * model.kv_width / layout.tp
    matmuls = roofline.matmul(tokens, model.hidden, projected + replicated)
    matmuls = matmuls + roofline.matmul(tokens, model.value_width / layout.tp, model.hidden)
    width = model.common_ffn_hidden / layout.tp
    if anywhere(model.common_ffn_hidden):
        matmuls = matmuls + (width > 0) * roofline.feed_forward(tokens, model.hidden, width, model.ffn_matrices)
    split = model.ffn_matrices * width + 2 * (model.query_width + model.kv_width) / layout.tp
    streams = roofline.stream(
        ACTIVATION_BYTES * tokens * (RESIDUAL_ACCESSES * model.hidden * job.unsplit_share + split)
    )
    by_operator = RECOMPUTED_PRODUCTS * selective * fused * (layout.sharding > 2)
    attention_passes = select(fused, FUSED_ATTENTION_PASSES, PASSES + selective) + full
    passes = PASSES + full
    products = passes - job.is_frozen + by_operator
    seconds = products * matmuls + passes * streams * (1 + job.is_frozen) + selective * fused * streams
    seconds = seconds + attention_passes * _attention(job, roofline)
    if anywhere(model.moe_share):
        seconds = seconds + products * model.moe_share * _routed_experts(job, roofline)
    k, software = roofline.constants, job.software
    return seconds * (1 - k.tuned_saving * software.tuned) * (1 + k.younger_kernels * software.outside_cuda)


def output_time(job: Job, roofline: Roofline) -> Real:
    """The output layer and the loss, forward and backward, for one micro-batch."""
    logits = job.local_tokens * job.model.vocab / job.layout.tp
    matmul = roofline.operator(2 * logits * job.model.hidden, roofline.device.matmul_16, ACTIVATION_BYTES * logits)
    return (PASSES - job.is_frozen) * matmul + PASSES * roofline.stream(LOGIT_BYTES * logits)


def optimizer_time(job: Job, roofline: Roofline) -> Real:
    parameters = select(job.layout.sharding > 0, job.shard_parameters, job.common_parameters + job.expert_parameters)
    moved = OPTIMIZER_TRAFFIC * job.trained_share * parameters
    return larger(roofline.stream(moved), moved / job.software.offload_rate)


def launch_time(job: Job, constants: Constants) -> Real:
    """For which the host is busy starting one layer's kernels, forward and backward, whatever their size."""
    layout, model, k = job.layout, job.model, constants
    splits = 1.0 * (layout.tp > 1) + (layout.cp > 1)
    experts = k.routing_launch + k.expert_launch * model.experts / layout.ep
    once = k.layer_launch + model.moe_share * experts + splits * k.collective_launch
    started = job.software.launched * (1 - k.tuned_saving * job.software.tuned)
    return started * once * (1 + (layout.recompute == 2) / PASSES)


def _attention(job: Job, roofline: Roofline) -> Real:
    """One forward pass. A fused kernel skips the masked half of the scores, and never writes them to memory."""
    model, k, fused = job.model, roofline.constants, job.layout.flash_attention > 0
    tokens = job.local_tokens / job.layout.tp
    # A fused kernel wastes the tiles on the mask's edge, and pads the values of latent attention to the keys' width.
    padding = 1 + k.latent_attention * (model.kv_rank > 0)
    seen = select(fused, (model.attended(job.sequence_length) + k.attention_edge) * padding, job.sequence_length)
    flops = 2 * tokens * seen * (model.query_width + model.value_width)
    moved = ACTIVATION_BYTES * tokens * (model.query_width + model.value_width + model.kv_width)
    scores = tokens * job.sequence_length * model.heads * k.score_bytes
    rate = roofline.device.matmul_16 * select(fused, 2 * k.attention_efficiency, 1.0)
    return roofline.operator(flops, rate, moved) + select(fused, 0.0, scores / roofline.device.memory_bandwidth)


def _routed_experts(job: Job, roofline: Roofline) -> Real:
    model, layout, k = job.model, job.layout, roofline.constants
    rows, width = job.expert_rows * job.routing_imbalance, model.expert_ffn_hidden / layout.etp
    matmuls = roofline.feed_forward(rows, model.hidden, width, model.ffn_matrices, model.experts / layout.ep)
    sorting = PERMUTE_ACCESSES + (1 - job.software.fused_dispatch) * k.plain_sorting
    moved = ACTIVATION_BYTES * rows * (sorting * model.hidden + model.ffn_matrices * width)
    return matmuls + roofline.stream(moved)
