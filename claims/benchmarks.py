"""What the usual acceptance benchmarks would show."""

from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import benchmark
from claimcheck.estimates.measured import collectives, linpack
from claimcheck.estimates.measured.linpack import HPL_SHARE
from claimcheck.estimates.workloads import accelerators, is_installed
from claimcheck.kinds import claim_kind, compare
from claimcheck.proposal import fields
from claimcheck.proposal.model import Claim
from claimcheck.proposal.value_types import COLLECTIVE
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show
from claimcheck.verdicts import Advice, Estimate, Judgement, Outcome, Unproven

from ..models import Real, middle

KEYS = {"op": COLLECTIVE, "nodes": fields.count(), "ranks": fields.count(2), "size": fields.quantity(d.BYTES, 1)}


@claim_kind(
    "collective_bandwidth",
    d.BANDWIDTH,
    keys=KEYS,
    required=("op",),
    problem="The claimed collective bandwidth is wrong",
    why="An acceptance test held to this figure would fail a machine that works, or excuse one that does not.",
    topics=(Topic.COLLECTIVE,),
    accelerators=lambda scenario, claim: 1,  # bus bandwidth is one accelerator's already
)
def collective_bandwidth(scenario: Scenario, claim: Claim) -> Judgement:
    """Bus bandwidth, as nccl-tests prints it. Without `nodes` or `ranks` the whole cluster takes part."""
    test = benchmark.collective(scenario, claim)
    modelled = test.bandwidth(scenario, calibration().spreads["collectives"])
    samples, measured_by = collectives.measured(scenario, test, "size" in claim.keys) or (modelled, "")
    subject = (
        f"The {test.op} of {test.shown_size} on {counted(test.accelerators, 'accelerator')} has a bus bandwidth of"
    )
    return compare(claim, samples, d.BANDWIDTH, subject.replace("_", "-"), measured_by).advised(partial(_advice, test))


def _advice(test: benchmark.Collective) -> Advice:
    return Advice(
        test=f"Run nccl-tests on {counted(test.nodes, 'node')} of such a fabric.",
        working=(
            f"{counted(test.nodes, 'node')}, with {middle(test.group.in_domain):g} accelerators to a scale-up domain",
            f"start-up latency: {Estimate.of(test.group.latency, d.TIME)} a phase",
            f"the links' rated speeds allow at most {show(float(np.max(test.ceiling)), d.BANDWIDTH)}",
        ),
    )


@claim_kind(
    "dense_benchmark",
    d.FRACTION,
    title="HPL's share of peak",
    severity="medium",
    problem="Linpack will not reach the claimed share of peak",
    topics=(Topic.LINPACK,),
    twin="hpl",
)
def dense_benchmark(scenario: Scenario, claim: Claim) -> Judgement:
    """HPL's share of the datasheet FP64 peak, as large systems in the TOP500 reach it."""
    return _linpack(scenario, claim, 1.0, "HPL's share of the datasheet's FP64 peak is")


@claim_kind(
    "hpl",
    d.FLOP_RATE,
    title="HPL",
    severity="medium",
    problem="Linpack will not reach the claimed rate",
    topics=(Topic.LINPACK, Topic.PEAK),
    accelerators=lambda scenario, _: accelerators(scenario, ""),
    twin="dense_benchmark",
)
def hpl(scenario: Scenario, claim: Claim) -> Judgement:
    """HPL's Rmax on the main cluster's accelerators: their FP64 peak times the share that large systems reach."""
    peak, count = linpack.cluster_peak(scenario), accelerators(scenario, "")
    judgement = _linpack(scenario, claim, peak, f"HPL on {counted(count, 'accelerator')} reaches")
    has_more = any(accelerators(scenario, pool) for pool in scenario.spec.pools)
    may_be_wider = has_more and not (claim.is_per_accelerator or judgement.measured_by)
    is_short = judgement.value is not None and judgement.value.high < claim.bound.window[0]
    if may_be_wider and is_short and judgement.outcome.verdict == "fails":
        what = f"{judgement.what} The pools are not counted, and a run may include them."
        return replace(judgement, what=what, outcome=Outcome("unproven"))
    return judgement


def _linpack(scenario: Scenario, claim: Claim, peak: Real, subject: str) -> Judgement:
    """`peak` is 1 for a claim on the share."""
    if found := linpack.measured(scenario):
        judgement = compare(claim, found[0] * peak, claim.dimension, subject, found[1])
        return replace(judgement, why="A vendor who is held to this figure has not met it.")
    basis = "Going by large systems of these accelerators"
    if linpack.is_assumed(scenario):
        basis = "On an assumed range, with no published run of these accelerators at hand"
    if scenario.input(HPL_SHARE).is_written:
        basis = "By the figure that is given"
    judgement = compare(claim, linpack.bounded(scenario) * peak, claim.dimension, f"{basis}, {subject}")
    if judgement.outcome.holds and scenario.is_stated(HPL_SHARE):
        what = "The share of peak is the author's own figure, so it cannot prove the claim."
        raise Unproven(what, "Remove it, or have a reviewer assume it.", HPL_SHARE)
    why = (
        "The TOP500's own ratios look higher, since each site submits its own peak. A sound machine may miss this mark."
    )
    fix = (
        "Add the log of an HPL run."
        if is_installed(scenario)
        else "Ask the vendor for an HPL run of a system this size."
    )
    return judgement.advised(partial(Advice, why=why, fix=fix, working=(scenario.input(HPL_SHARE).source,)))
