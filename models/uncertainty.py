"""How wrong the models may be: by their measured error near published runs, and by more away from them.

A thinner link must not make any sample faster. So the errors do not depend on the layout, which may have been chosen to
suit the network, and the network only ever widens their slow side.
Distances, positions and `reach` are in doublings, a `draw` is in standard deviations, and factors multiply a time.
"""

from dataclasses import dataclass

import numpy as np

from . import Array, Real, larger, middle, select, smaller
from .hardware import Device, Network
from .job import Job
from .step import Errors

MESH_DOUBLINGS = 2.0
"""How far a full-mesh machine, with its other vendor's software, counts as being from a switched one."""


@dataclass(frozen=True)
class Distance:
    """To the nearest published run, in doublings."""

    job: Real = 0.0
    """By the job and the accelerator alone."""
    with_links: Real = 0.0
    """The same, counting also how much thinner the links are than that run's. Fatter links count for nothing."""

    @property
    def without_links(self) -> "Distance":
        return Distance(self.job, self.job)


NEAR = Distance()


@dataclass(frozen=True)
class Spread:
    """Standard deviations of the logarithm of true time over modelled time. Real runs err further on the slow side."""

    faster: float
    slower: float
    traffic: float = 0.0
    """Of the time spent waiting for traffic; for a collective, of its start-up."""
    launching: float = 0.0
    """Of the host's time."""
    experts: float = 1.0
    mesh: float = 1.0
    """Factors on `faster` and `slower` for a mixture of experts and on a full mesh, whose software varies more."""
    reach: float = 1e9
    """The distance from the nearest published run at which the variances have doubled."""
    centre: float = 1.0
    """Lopsided errors together drag the median. This factor takes that back, for a typical job near a published one."""

    def widening(self, distance: Real) -> Real:
        factor: Real = np.hypot(1.0, distance / self.reach)
        return factor

    def factor(self, draw: Real, distance: Distance = NEAR) -> Real:
        """True time over modelled time, for a standard normal `draw`.

        >>> [round(float(Spread(0.1, 0.2).factor(draw)), 2) for draw in (-1.0, 0.0, 1.0)]
        [0.9, 1.0, 1.22]
        """
        factor: Real = np.exp(draw * select(draw < 0, self.faster, self.slower) * self._stretch(draw, distance))
        return factor

    def traffic_factor(self, draw: Real, distance: Distance = NEAR) -> Real:
        factor: Real = np.exp(draw * self.traffic * self._stretch(draw, distance))
        return factor

    def training_factors(self, draws: tuple[Real, Real], job: Job, network: Network, gap: Distance) -> Errors:
        """From draws for compute and for traffic. Software whose kernels are slow is slow to launch them too.

        Thin links leave compute alone: slower compute would raise the efficiency.
        """
        further = select(job.model.moe_share > 0, self.experts**2 - 1, 0.0) + network.full_mesh * (self.mesh**2 - 1)
        kind = np.sqrt(1 + further / self.widening(gap.job) ** 2)  # so that the variances add
        compute, traffic = self.factor(draws[0] * kind, gap.without_links), self.traffic_factor(draws[1], gap)
        return Errors(compute, traffic, launching=np.exp(draws[0] * self.launching))

    def centring(self, distance: Distance) -> Real:
        """The drag grows with the errors' width."""
        factor: Real = self.centre ** self.widening(distance.job)
        return factor

    def _stretch(self, draw: Real, distance: Distance) -> Real:
        return select(draw < 0, self.widening(distance.job), self.widening(distance.with_links))


def position(job: Job, device: Device, network: Network) -> Array:
    """Where a job lies among others, in doublings of the figures that decide how software behaves. Links come last."""
    model = job.model
    layer_work = job.tokens / job.devices * (model.common_parameters + model.top_k * model.expert_parameters)
    figures = (
        device.matmul_16,
        job.operand_bytes,
        job.devices,
        model.parameters,
        np.sqrt(larger(model.experts, 1.0)),
        job.sequence_length,
        layer_work,
        2 ** (MESH_DOUBLINGS * network.full_mesh),
        smaller(network.nic / network.per_node, network.scale_up) / device.matmul_16,
    )
    return np.log2([middle(figure) for figure in figures])


def distance(point: Array, published: Array) -> Distance:
    """To the nearest of the rows of `published`.

    >>> distance(np.array([3.0, 0.0]), np.array([[0.0, 4.0]])), distance(np.array([3.0, 8.0]), np.array([[0.0, 4.0]]))
    (Distance(job=3.0, with_links=5.0), Distance(job=3.0, with_links=3.0))
    """
    gaps = published - point
    job = np.linalg.norm(gaps[:, :-1], axis=1)
    return Distance(float(job.min()), float(np.hypot(job, np.maximum(gaps[:, -1], 0.0)).min()))
