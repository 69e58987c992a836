"""What one accelerator sends during training, for each kind of parallelism. Sizes are in B, and times in s."""

import numpy as np

from . import Real, anywhere, ceiling, larger, select, smaller
from .collectives import NO_TRANSFER, Transfer, all_gather, all_to_all, place, send
from .hardware import Network
from .job import ACTIVATION_BYTES, Job

WEIGHT_BYTES = 2.0


def tensor(job: Job, network: Network) -> Transfer:
    """For one layer and micro-batch: a gather and a scatter around attention and around the feed-forward, each pass.

    Nothing hides the steps of such a ring, so across nodes each of them takes a further `ring_step`.
    """
    model = job.model
    if not anywhere(job.layout.tp > 1):
        return NO_TRANSFER
    blocks = 2 - model.moe_share * (model.shared_experts == 0)
    size = ACTIVATION_BYTES * job.local_tokens * model.hidden
    group = place(network, job.layout.tp)
    steps = (group.in_domain < group.size) * (group.size - 1)
    waits = Transfer(steps * network.ring_step, 0.0, 0.0) if anywhere(steps > 0) else NO_TRANSFER
    return (all_gather(group, size) + waits).times(2 * blocks * _passes(job))


def context(job: Job, network: Network) -> Transfer:
    """For one layer and micro-batch: keys and values go round the ring each pass, and their gradients go back."""
    model, layout = job.model, job.layout
    if not anywhere(layout.cp > 1):
        return NO_TRANSFER
    width = model.kv_width / np.minimum(layout.tp, model.kv_heads)
    size = ACTIVATION_BYTES * layout.micro_batch * job.sequence_length * width
    return all_gather(place(network, layout.cp, layout.tp), size).times(_passes(job) + 1)


def expert(job: Job, network: Network) -> Transfer:
    """For one layer and micro-batch: an all-to-all to the experts and one back, each pass, so four in all."""
    model, layout = job.model, job.layout
    if not anywhere(model.moe_share):
        return NO_TRANSFER
    gathered = ACTIVATION_BYTES * job.expert_rows * model.hidden * job.routing_imbalance
    # Tokens go out in the operands' format, and come back in 16 bits.
    narrowed = (1 + smaller(job.operand_bytes / ACTIVATION_BYTES, 1.0)) / 2
    copies = larger(model.top_k, 1.0) ** job.software.fused_dispatch
    routed = all_to_all(place(network, layout.ep, layout.etp), narrowed * gathered / layout.etp, copies)
    split = all_gather(place(network, layout.etp), gathered) if anywhere(layout.etp > 1) else NO_TRANSFER
    return (routed + split).times(2 * _passes(job) * model.moe_share)


def pipeline(job: Job, network: Network) -> Transfer:
    """For one stage and micro-batch: activations forward and gradients back, once for each interleaved chunk."""
    layout = job.layout
    if not anywhere(layout.pp > 1):
        return NO_TRANSFER
    size = ACTIVATION_BYTES * job.local_tokens * job.model.hidden / layout.tp
    return send(place(network, layout.pp, job.devices / layout.pp), size).times(2 * layout.vpp)


def gradients(job: Job, network: Network, bucket: Real = np.inf) -> Transfer:
    """For one step: gradients and weights, among the accelerators that hold the same parameters.

    They go a layer at a time. Weights that are not sharded go in pieces of at most `bucket` B.
    """
    layout = job.layout
    sets = [(job.common_copies, job.common_shards, layout.tp, job.common_parameters)]
    if anywhere(job.model.moe_share):
        sets.append((job.expert_copies, job.expert_shards, layout.etp * layout.ep, job.expert_parameters))
    transfer, passes = NO_TRANSFER, _gradient_passes(job)
    for copies, shards, stride, parameters in sets:
        size = WEIGHT_BYTES * parameters
        pieces = larger(select(size > 0, job.stage_layers, 0.0), select(layout.sharding < 3, size / bucket, 0.0))
        each = size / larger(pieces, 1.0)
        group = place(network, shards, stride)
        transfer += all_gather(group, each, layout.sharding > 0).times(pieces * passes)
        if anywhere(shards < copies):  # under hybrid sharding, each shard is reduced across its copies once a step
            reduced = each / WEIGHT_BYTES * job.gradient_bytes * job.trained_share / shards
            transfer += all_gather(place(network, copies / shards, stride * shards), reduced, False).times(2 * pieces)
    return transfer


def _gradient_passes(job: Job) -> Real:
    """Over the 16-bit weights. Unsharded and ZeRO-1 jobs reduce once a step, ZeRO-2 each round, and ZeRO-3 gathers too.

    A round is one micro-batch, or as many as the pipeline has stages: a chunk stays whole while they pass through it.
    """
    stage, whole, trained = job.layout.sharding, ceiling(job.micro_batches), job.trained_share
    rounds = ceiling(whole / job.layout.pp) * (job.micro_batches / whole)  # a batch that adapts leaves a fraction
    once = select(stage == 0, 2 * job.gradient_bytes, job.gradient_bytes + WEIGHT_BYTES) / WEIGHT_BYTES
    each_round = select(stage < 2, 0.0, select(stage == 2, trained * (rounds + 1), (2 + trained) * rounds))
    return larger(trained * once, each_round)


def _passes(job: Job) -> Real:
    """Forward, backward, and forward again under full recomputation."""
    return select(job.layout.recompute == 2, 3.0, 2.0)
