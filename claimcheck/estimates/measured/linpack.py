"""HPL and HPL-MxP. Each rank is taken to drive one of the devices that software sees."""

import math
from dataclasses import dataclass

from claimcheck.engine.readings import Reading
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import benchmark, machine
from claimcheck.estimates.measured import common
from claimcheck.estimates.measured.common import Irrelevant, Mismatch, Source
from claimcheck.evidence.records import Linpack
from claimcheck.models import Real, middle, smaller
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show_exact
from claimcheck.verdicts import Unproven

HPL_SHARE = "node.accelerator.hpl_share"
LEAST_SHARE = 0.02
"""Of the peak. A run below this did not use the accelerators."""
SMALL_GAIN, MOST_SHARE = 1.35, 0.95
"""The catalog's range is that of large systems. Small ones are assumed to reach this much more, up to this share."""


@dataclass(frozen=True)
class Score:
    accelerators: float
    share: float


def weigh(scenario: Scenario, source: Source, record: Linpack) -> Reading:
    if record.passed is False:
        return Reading("corrupt", f"{source.name} failed its residual check.", "Find the faulty node, and repeat it.")
    if not record.best_flops or (record.passed is None and record.is_valid):
        raise Irrelevant("has no result that passed its residual check")
    common.needs_same_family(scenario, source, f"{record.vendor} accelerators" if record.vendor else "")
    is_mixed = record.format == "hpl-mxp"
    precision = (record.precision or "fp16") if is_mixed else "fp64"
    at_peak = record.best_flops / middle(machine.peak(scenario, "node", precision))
    nodes, devices = _participants(scenario, source, record, at_peak)
    share = at_peak / devices
    ran = (
        f"{source.name} gave {show_exact(record.best_flops, d.FLOP_RATE)} "
        f"on {counted(math.ceil(devices), 'accelerator')}, "
        f"{percent(share)} of their {precision.upper()} peak"
    )
    fix = (
        "Check that it ran on these accelerators, in this precision and without emulation. "
        "If a rank drove several, give its nodes."
    )
    if share > 1:
        return Reading("impossible", f"{ran}.", fix, bears_on=(Topic.PEAK, Topic.LINPACK))
    if share < LEAST_SHARE:
        raise source.of_something_else(
            f"reached {percent(share)} of the accelerators' peak, so it ran on other hardware"
        )
    if is_mixed:
        return Reading("agrees", f"{ran}.", fix, bears_on=(Topic.PEAK,))
    low, high = scenario.extremes(HPL_SHARE)
    most = min(high * SMALL_GAIN, max(MOST_SHARE, high * (1 + common.TRANSFER_ERROR)))
    usual = "the assumed range is" if is_assumed(scenario) else "large systems reach"
    return Reading(
        "agrees" if low / (1 + common.TRANSFER_ERROR) <= share <= most else "disagrees",
        what=f"{ran}; {usual} {scenario.input(HPL_SHARE).shown}.",
        fix=fix,
        bears_on=(Topic.LINPACK, Topic.PEAK),
        nodes=nodes,
        covers=(Score(devices, share),),
        if_right=lambda _: {HPL_SHARE: share},
    )


def cluster_peak(scenario: Scenario) -> Real:
    """At FP64, of the main cluster's accelerators."""
    if not (count := scenario.count("cluster.nodes") * scenario.count("node.accelerators")):
        what = "The nodes have no accelerators, and the peak of their processors is not known."
        raise Unproven(what, "Attest to a measured figure.", "node.accelerators")
    return count * machine.peak(scenario, "node", "fp64")


def is_assumed(scenario: Scenario) -> bool:
    """Whether the share is only the range over all accelerators."""
    return scenario.input(HPL_SHARE).origin == "default"


def _participants(scenario: Scenario, source: Source, record: Linpack, at_peak: float) -> tuple[int, float]:
    """(Nodes, accelerators). `at_peak` is how many accelerators the result takes at the least.

    An entry may give more nodes than the ranks fill only where the result shows that a rank drove several devices.
    """
    per_node, each = common.ranks_per_node(scenario, "node"), benchmark.ranks_per_accelerator(scenario, "node")
    if not per_node:
        raise Irrelevant("ran on nodes with no accelerators, whose peak is not known")
    ranks = record.ranks or source.nodes(None) * per_node
    filled = math.ceil(ranks / per_node)
    nodes = source.nodes(None, filled)
    if nodes == filled:
        return nodes, ranks / each
    if nodes < filled:
        raise Mismatch(f"has {ranks:,} ranks, and its {counted(nodes, 'node')} would run {nodes * per_node:,}")
    if at_peak <= ranks / each or ranks % nodes:
        raise Mismatch(
            f"is said to have run on {nodes:,} nodes, and its {counted(ranks, 'rank')} would fill {filled:,}. "
            "Separate runs on each host are no run of the cluster"
        )
    return nodes, nodes * per_node / each


def measured(scenario: Scenario) -> tuple[Real, str] | None:
    """Of the whole cluster. Sites tune HPL over many runs and report the best."""
    if not (scores := common.covering(scenario, Score)):
        return None
    whole = scenario.count("cluster.nodes") * scenario.count("node.accelerators")
    full = [(score.share, reading.name) for reading, score in scores if score.accelerators >= whole]
    return (common.repeated(max(full)[0], scenario), max(full)[1]) if full else None


def bounded(scenario: Scenario) -> Real:
    """A larger run does no better than a smaller one that agrees with the model."""
    shares = [score.share for reading, score in common.covering(scenario, Score) if reading.state == "agrees"]
    return smaller(scenario[HPL_SHARE], max(shares, default=1.0))
