"""An accelerator, and the tiers that join accelerators.

Arithmetic is in FLOP/s, latencies in s, and bandwidths (`scale_up` and `nic` too) in B/s, a link's in one direction.
An oversubscription is the r of r:1.
"""

import math
from dataclasses import dataclass

from . import Real, middle


@dataclass(frozen=True)
class Device:
    peak: Real
    """Dense FLOP/s at the working precision."""
    matmul: Real
    """The best rate that a matrix multiplication reaches at that precision."""
    matmul_16: Real
    """The same in 16 bits, in which attention and the output layer run."""
    memory_bandwidth: Real


@dataclass(frozen=True)
class Network:
    """The defaults are those of a fabric that costs nothing."""

    per_node: Real
    """Accelerators in a node. They share its adapters."""
    domain: Real
    """Accelerators in a scale-up domain."""
    scale_up: Real
    """What one accelerator reaches inside its domain, in a large collective."""
    scale_up_latency: Real
    full_mesh: Real
    """1 where each peer has a link of its own, so that a smaller group has less bandwidth."""
    reduction_gain: Real
    """How much faster an all-reduce is for being reduced in the scale-up switch."""
    nic: Real = math.inf
    """What all of a node's adapters reach together, in a large collective."""
    latency: Real = 0.0
    """For each doubling of the domains that take part."""
    hop_latency: Real = 0.0
    """For each accelerator in a ring that leaves its domain."""
    ring_step: Real = 0.0
    """For each step of such a ring when the accelerators wait for it, and nothing is queued behind it."""
    all_to_all_efficiency: Real = 1.0
    """Of `nic`, when each accelerator in 256 domains talks to every other."""
    all_to_all_share: Real = 1.0
    """Of `nic`, at any size, on adapters that are slow with many small messages."""
    pair_rings: Real = 0.0
    """1 where even two domains reduce by a ring, and not by a tree."""
    ring_width: Real = math.inf
    """The most accelerators of one domain whose adapters a single ring collective uses."""
    leaf_nodes: Real = math.inf
    """Nodes that reach each other without a spine."""
    oversubscription: Real = 1.0
    pod_nodes: Real = math.inf
    pod_oversubscription: Real = 1.0
    cluster_nodes: Real = 1.0
    scatter: Real = 0.0
    """The share of a job's traffic whose two ends the scheduler places at random."""

    def tier(self, nodes: int) -> int:
        """The farthest that a packed job crosses: 0 for its scale-up domain, then adapters, spine and pod links."""
        spans = (self.domain / self.per_node, self.leaf_nodes, self.pod_nodes)
        return next((tier for tier, span in enumerate(spans) if nodes <= middle(span)), len(spans))
