"""A model small enough to count by hand, machines on which only one thing takes time, and random designs."""

import math
from dataclasses import fields, replace

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.models import search
from claimcheck.models.constants import Constants
from claimcheck.models.hardware import Device, Network
from claimcheck.models.job import Job, Layout
from claimcheck.models.memory import Footprint
from claimcheck.models.transformer import Transformer

DENSE = Transformer(layers=8, hidden=100, ffn_hidden=400, ffn_matrices=3, heads=8, kv_heads=2, head_dim=16, vocab=1000)
"""Its queries and values are 128 wide, and its keys and values together 64."""
ATTENTION = 100 * 128 + 100 * 64 + 128 * 100
LAYER = ATTENTION + 3 * 100 * 400
EMBEDDING = 1000 * 100
PARAMETERS = 8 * LAYER + 2 * EMBEDDING
MOE = replace(DENSE, experts=16, top_k=2, expert_ffn_hidden=40, moe_share=1)
ROUTER = 100 * 16
EXPERT = 3 * 100 * 40
GPT = Transformer(96, 12288, 49152, 2, 96, 96, 128, 51200, embedding_copies=1)
TOKENS = 32
RATE = 1000.0
FITTED = calibration().constants
FOOTPRINT = calibration().footprint
SEEDS = range(40)


def job(model=DENSE, devices=1, batch=1, **layout):
    return Job(model, Layout(**layout), devices, TOKENS, batch)


def constants(**changes):
    """Every overhead is zero and every efficiency one, but for `changes`."""
    ones = ["sustained_matmul", "attention_efficiency", "streaming_efficiency", "recomputed_share"]
    ones += ["ring_hops"]
    plain = {field.name: float(field.name in ones) for field in fields(Constants)} | dict.fromkeys(
        ("bucket_bytes", "plain_bucket_bytes"), math.inf
    )
    return Constants(**plain | changes)


def footprint(**changes):
    """Memory holds only what the arithmetic needs, with 32-bit gradients, but for `changes`."""
    needed = {field.name: 0.0 for field in fields(Footprint)} | {"gradient_bytes": 4, "kept_activations": 1}
    return Footprint(**needed | changes)


def using(work, **software):
    return replace(work, software=replace(work.software, **software))


def device(**limits):
    """Infinitely fast, but for `limits`."""
    return Device(**{field.name: math.inf for field in fields(Device)} | limits)


def network(**limits):
    """Nodes of 8 on links that cost nothing, but for `limits`."""
    free = Network(per_node=8, domain=8, scale_up=math.inf, scale_up_latency=0, full_mesh=0, reduction_gain=1)
    return replace(free, **limits)


def random_design(seed):
    """A job with a sample of its candidate layouts as arrays, on a machine that may be absurd."""
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    def spread(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    heads, experts = pick(8, 12, 64, 128), pick(0, 0, 8, 96)
    model = Transformer(pick(2, 31, 80), 128 * heads, 448 * heads, 3, heads, pick(1, 4, heads), 128, 50000)
    if experts:
        model = replace(
            model,
            experts=experts,
            top_k=pick(1, 8),
            expert_ffn_hidden=1024,
            shared_experts=pick(0, 1),
            moe_share=pick(0.5, 1),
        )
    per_node, nodes, peak = pick(1, 4, 8), pick(1, 3, 16, 96, 2048), spread(1e13, 1e16)
    inside = per_node, pick(per_node, 18 * per_node), spread(1e10, 1e12), 1e-5, pick(0, 1), pick(1, 1.3)
    network = Network(
        *inside,
        nic=spread(1e8, 1e12),
        latency=2e-5,
        hop_latency=2e-6,
        all_to_all_efficiency=0.6,
        leaf_nodes=pick(1, 4, 32),
        oversubscription=pick(1, 4),
        pod_nodes=pick(64, math.inf),
        pod_oversubscription=pick(1, 7),
        cluster_nodes=2 * nodes,
        scatter=pick(0, 0.5),
    )
    job = Job(
        model, Layout(), per_node * nodes, pick(128, 4096, 65536), pick(1, 96, 6144), pick(1, 2), expert_spread=0.1
    )
    columns = search.candidates(job, network, {"overlap": pick(0, 1, 2), "flash_attention": pick(0, 1)}).columns()
    rows = rng.integers(len(columns["tp"]), size=200)
    layout = Layout(**{key: column[rows].astype(float) for key, column in columns.items()})
    return replace(job, layout=layout), Device(peak, 0.8 * peak, 0.7 * peak, spread(5e11, 1e13)), network


def simulate(interval, pause, restart, mtbf, background=0.0, failures=40_000):
    """Each spell between failures starts with a restart. Work counts once its checkpoint can be restored."""
    kept = wall = 0.0
    for spell in np.random.default_rng(7).exponential(mtbf, failures):
        clock = restart
        while (clock := clock + interval + pause) + background <= spell:
            kept += interval
        wall += spell
    return kept / wall
