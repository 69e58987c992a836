"""Collectives, placed on the tiers that they cross: the scale-up domain, the adapters, the spine and the pod links.

Times are in s, a message's `size` in B and rates in B/s. A group's `size` and its `in_` fields count accelerators.
"""

from dataclasses import dataclass

import numpy as np

from . import HAIR, Condition, Real, anywhere, ceiling, larger, select, smaller
from .hardware import Network

CONGESTION_SCALE = 256
"""Domains at which `all_to_all_efficiency` applies. Congestion grows with the square of the doublings up to there."""


@dataclass(frozen=True)
class Transfer:
    seconds: Real
    nic_seconds: Real
    """For how long it keeps the adapters, or the uplinks behind them, busy."""
    nic_bytes: Real
    """What one accelerator sends out of its scale-up domain."""

    def __add__(self, other: "Transfer") -> "Transfer":
        if self is NO_TRANSFER or other is NO_TRANSFER:
            return other if self is NO_TRANSFER else self
        return Transfer(
            self.seconds + other.seconds, self.nic_seconds + other.nic_seconds, self.nic_bytes + other.nic_bytes
        )

    def times(self, count: Real) -> "Transfer":
        if self is NO_TRANSFER:
            return self
        return Transfer(self.seconds * count, self.nic_seconds * count, self.nic_bytes * count)


NO_TRANSFER = Transfer(0.0, 0.0, 0.0)
"""Sums and products pass over it, so that traffic which a layout does not have takes no time to model."""


@dataclass(frozen=True)
class Group:
    """Accelerators that take part in one collective. Every other accelerator of the job is in a group like it."""

    network: Network
    size: Real
    in_domain: Real
    in_leaf: Real
    in_pod: Real

    @property
    def domains(self) -> Real:
        return self.size / self.in_domain

    @property
    def scale_up(self) -> Real:
        """On a full mesh, k devices use only k − 1 links each."""
        net = self.network
        return net.scale_up * select(net.full_mesh, larger(self.in_domain - 1, 1) / larger(net.domain - 1, 1), 1.0)

    @property
    def latency(self) -> Real:
        latency: Real = self.network.scale_up_latency * (self.size > 1) + self.network.latency * np.log2(self.domains)
        return latency

    def nic_rate(self, leaving_leaf: Real, leaving_pod: Real) -> Real:
        """One accelerator's rate, given the shares of its traffic that leave the leaf and the pod.

        An uplink tier at r:1 slows the traffic once more than 1/r of it crosses that tier.
        """
        net = self.network
        slowdown: Real = 1.0
        for leaving, nodes, ratio in (
            (leaving_leaf, net.leaf_nodes, net.oversubscription),
            (leaving_pod, net.pod_nodes, net.oversubscription * net.pod_oversubscription),
        ):
            if anywhere((ratio > 1) & (nodes < np.inf)):
                slowdown = larger(slowdown, _with_scatter(leaving, nodes, net) * ratio)
        return net.nic / net.per_node / slowdown

    @property
    def ring_rate(self) -> Real:
        """Of a ring's hops between domains, one leaves each leaf and one leaves each pod."""
        leaf, pod = ((inside < self.size) * self.in_domain / inside for inside in (self.in_leaf, self.in_pod))
        return self.nic_rate(leaf, pod) * smaller(self.network.ring_width / self.in_domain, 1.0)


def place(network: Network, size: Real, stride: Real = 1.0) -> Group:
    """A group of `size` whose members lie `stride` ranks apart, spread evenly over as few of each tier as hold it."""

    def members(span: Real) -> Real:
        return size / ceiling(size / smaller(larger(np.floor(span / stride), 1.0), size))

    leaf = larger(network.leaf_nodes * network.per_node, network.domain)
    pod = larger(network.pod_nodes * network.per_node, leaf)
    return Group(network, size, members(network.domain), members(leaf), members(pod))


def all_gather(group: Group, size: Real, is_ring: Condition = True) -> Transfer:
    """A ring that ends with `size` bytes on each member: every domain takes in (n − 1)/n of them, on k adapter shares.

    A reduce-scatter costs the same. So does half of an all-reduce, but that can use a tree, which has no hops.
    """
    inside, crosses = size * (1 - 1 / group.in_domain) / group.scale_up, group.in_domain < group.size
    if not anywhere(crosses):
        return _transfer(group.latency, inside, 0.0, 1.0)
    ring = _transfer(group.latency, inside, crosses * size * (1 - 1 / group.size) / group.in_domain, group.ring_rate)
    hops = is_ring * crosses * group.size * group.network.hop_latency
    return Transfer(ring.seconds + hops, ring.nic_seconds, ring.nic_bytes)


def all_reduce(group: Group, size: Real) -> Transfer:
    """A reduce-scatter and an all-gather. Two domains may use a tree instead, and exchange the message only once."""
    gain = select(group.in_domain > 2, group.network.reduction_gain, 1.0)
    inside = 2 * size * (1 - 1 / group.in_domain) / (group.scale_up * gain)
    passes = select(group.domains + group.network.pair_rings > 2, 2 * (1 - 1 / group.size), group.domains - 1)
    return _transfer(2 * group.latency, inside, size * passes / group.in_domain, group.ring_rate)


def all_to_all(group: Group, size: Real, copies: Real = 1.0) -> Transfer:
    """Each member sends `size` bytes, spread evenly over all members.

    Where the bytes are `copies` of the same tokens, as in expert routing, a token crosses the network once for each
    domain that wants it, and is fanned out inside.
    """
    remote, each = larger(group.size - group.in_domain, HAIR), size / copies
    domains_reached = (group.domains - 1) * (1 - (1 - 1 / group.domains) ** copies)
    rate = group.nic_rate((group.size - group.in_leaf) / remote, (group.size - group.in_pod) / remote)
    members_reached = group.size * (1 - (1 - 1 / group.size) ** copies)
    inside = each * members_reached * (1 - 1 / group.in_domain) / group.scale_up
    reach = np.log2(group.domains) / np.log2(CONGESTION_SCALE)
    congestion = group.network.all_to_all_efficiency ** (reach * smaller(reach, 1.0))
    return _transfer(group.latency, inside, each * domains_reached, rate * congestion * group.network.all_to_all_share)


def send(group: Group, size: Real) -> Transfer:
    """Each member passes `size` bytes to the next, as the stages of a pipeline do."""
    inside = (group.in_domain > 1) * size / group.scale_up * select(group.network.full_mesh, group.in_domain - 1, 1.0)
    crosses = group.in_domain < group.size
    latency = group.network.scale_up_latency * (group.size > 1) + group.network.latency * crosses
    return _transfer(latency, inside, crosses * size / group.in_domain, group.ring_rate)


COLLECTIVES = {
    "all_reduce": all_reduce,
    "all_gather": all_gather,
    "reduce_scatter": all_gather,
    "all_to_all": all_to_all,
}


def bus_bandwidth(op: str, group: Group, size: Real) -> Real:
    """As nccl-tests prints it: size / time, times 2(n − 1)/n for an all-reduce and (n − 1)/n for the others."""
    passes = 2 if op == "all_reduce" else 1
    return size / COLLECTIVES[op](group, size).seconds * passes * (1 - 1 / group.size)


def _transfer(latency: Real, inside_seconds: Real, nic_bytes: Real, nic_rate: Real) -> Transfer:
    """The tiers work at once. A message is sent in chunks, and filling that pipeline costs √(latency · wire time)."""
    nic_seconds = nic_bytes / nic_rate
    wire = larger(inside_seconds, nic_seconds)
    return Transfer(latency + wire + np.sqrt(latency * wire), nic_seconds, nic_bytes)


def _with_scatter(leaving: Real, tier_nodes: Real, network: Network) -> Real:
    at_random = 1 - smaller(tier_nodes / network.cluster_nodes, 1.0)
    return leaving + network.scatter * larger(at_random - leaving, 0.0)
