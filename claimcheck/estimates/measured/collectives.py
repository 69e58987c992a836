"""nccl-tests and rccl-tests."""

import math
from dataclasses import dataclass

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.readings import Observation, Reading
from claimcheck.engine.scenario import Override, Scenario
from claimcheck.estimates import benchmark, reach
from claimcheck.estimates.measured import common
from claimcheck.estimates.measured.common import Irrelevant, Mismatch, Source
from claimcheck.estimates.workloads import domain_nodes
from claimcheck.evidence.records import Collective, Row
from claimcheck.models import Real, middle
from claimcheck.models.collectives import COLLECTIVES
from claimcheck.proposal.fields import spelling_key
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show, show_exact
from claimcheck.verdicts import Estimate

NETWORK_TOPICS = (Topic.COLLECTIVE, Topic.NETWORK, Topic.TRAINING_SPEED, Topic.SERVING_SPEED)
SAME_SIZE = 1.08
"""A sweep that ends at 8 GB covers a claim about 8 GiB."""
HEADROOM = 1.02
"""For the rounding of printed figures, above a ceiling."""
_OPS = {spelling_key(op): op for op in COLLECTIVES}


@dataclass(frozen=True)
class Sweep:
    op: str
    ranks: int
    nodes: int
    tier: int
    rows: tuple[Row, ...]

    def at(self, size: Real) -> Real | None:
        """Between the rows on a log scale, and nothing beyond them."""
        sizes, rates = np.array(sorted((row.bytes, row.busbw_bytes_per_s) for row in self.rows)).T
        if np.min(size) < sizes[0] / SAME_SIZE or np.max(size) > sizes[-1] * SAME_SIZE:
            return None
        rate: Real = np.exp(np.interp(np.log(size), np.log(sizes), np.log(rates)))
        return rate


def op_of(source: Source, record: Collective) -> str:
    return _OPS.get(spelling_key(record.op), record.op) if record.op else source.entry.op or ""


def weigh(scenario: Scenario, source: Source, record: Collective) -> Reading:
    op = op_of(source, record)
    rows = tuple(row for row in record.rows if row.bytes and row.busbw_bytes_per_s)
    if record.alone and (record.ranks == 1 or (source.entry.nodes or 1) > 1):
        return _not_across_nodes(source, record)
    _needs_modelled_op(source, op, rows)
    vendor = "AMD accelerators" if record.format == "rccl-tests" else ""
    common.needs_same_family(scenario, source, record.device or vendor)
    nodes, ranks = _participants(scenario, source, record)
    last = max(rows, key=lambda row: row.bytes)

    def setting(base: Scenario) -> tuple[Scenario, benchmark.Collective]:
        varied = common.placed(base, nodes, source.entry.leaves).vary(_part_of_a_node(base, nodes, ranks))
        return varied, benchmark.of_ranks(varied, op, nodes, ranks, last.bytes)

    def predict(base: Scenario) -> Real:
        varied, test = setting(base)
        return test.bandwidth(varied, calibration().spreads["collectives"])

    test, rate = setting(scenario)[1], last.busbw_bytes_per_s
    ran = (
        f"{source.name} gave {show_exact(rate, d.BANDWIDTH)} for {op.replace('_', '-')} "
        f"of {show(last.bytes, d.BYTES)} on {counted(nodes, 'node')}"
    )
    if rate > HEADROOM * (ceiling := _ceiling(scenario, test)):
        what = f"{ran}, and these links allow at most {show(ceiling, d.BANDWIDTH)}."
        fix = "Check that it ran on this hardware, or correct node.nics."
        return Reading("impossible", what, fix, bears_on=NETWORK_TOPICS, nodes=nodes, tier=test.tier)
    modelled = predict(scenario)
    if is_ring := _ran_as_ring(test, rate, modelled):
        modelled = _as_ring(test, modelled)
    algorithm = " for a ring" if is_ring else ""
    alone = f" {_alone(record)}" if (record.alone or 0) > 1 else ""
    slow = "Look for a fall-back to TCP, a missing adapter or a degraded link, and repeat it."
    return Reading(
        common.state_of(rate, modelled),
        what=f"{ran}, where the model gives {Estimate.of(modelled, d.BANDWIDTH)}{algorithm}.{alone}",
        fix=slow if rate < middle(modelled) else "Check that it ran on this hardware and placement.",
        bears_on=NETWORK_TOPICS,
        nodes=nodes,
        tier=max(test.tier, reach.tier(scenario, "node", nodes, source.entry.leaves)),
        covers=(Sweep(op, ranks, nodes, test.tier, rows),),
        observations=() if is_ring else (Observation(predict, rate, common.TRANSFER_ERROR),),
        if_right=common.matching(common.network_efficiency(scenario, test.tier), predict, rate),
    )


def measured(scenario: Scenario, test: benchmark.Collective, is_sized: bool) -> tuple[Real, str] | None:
    """A claim with no size is about large messages, and takes the largest row if that is one."""
    found: dict[str, list[Real]] = {}
    for reading, sweep in common.covering(scenario, Sweep):
        if (sweep.op, sweep.ranks, sweep.nodes, sweep.tier) == (test.op, test.ranks, test.nodes, test.tier):
            largest = max(row.bytes for row in sweep.rows)
            size = test.size if is_sized else float(np.clip(largest, *scenario.extremes(benchmark.LARGE_SIZE)))
            runs = found.setdefault(reading.name, [])
            if (rate := sweep.at(size)) is not None:
                runs.append(common.repeated(rate, scenario))
    return common.mixed(found)


def _alone(record: Collective) -> str:
    who = f"Its {record.alone:,} processes each" if (record.alone or 0) > 1 else "Its one process"
    return f"{who} ran alone, as nccl-tests does when it is built without MPI, so no network was measured."


def _not_across_nodes(source: Source, record: Collective) -> Reading:
    said = source.entry.nodes or 1
    what = f"is said to have run on {said:,} nodes, and its file shows 1" if said > 1 else "has one rank in each run"
    fix = "Build nccl-tests with MPI=1, start it with that MPI's launcher, and repeat it."
    return Reading("lost", f"{source.name} {what}. {_alone(record)}", fix)


def _needs_modelled_op(source: Source, op: str, rows: tuple[Row, ...]) -> None:
    fix = "" if op else source.ask("op")
    if not rows:
        raise Irrelevant("has no bandwidth", fix)
    if not op:
        raise Irrelevant("does not name its op", fix)
    if op not in COLLECTIVES:
        raise Irrelevant(f"ran {op}, which is not modelled")


def _participants(scenario: Scenario, source: Source, record: Collective) -> tuple[int, int]:
    """(Nodes, ranks)."""
    if record.groups > 1:
        raise Irrelevant(f"split its ranks into {record.groups:,} groups, whose placement is not known")
    per_node = common.ranks_per_node(scenario, "node")
    nodes = source.nodes(record.nodes, record.ranks and math.ceil(record.ranks / max(per_node, 1)))
    ranks = record.ranks or nodes * per_node
    if not 2 <= ranks <= nodes * per_node:
        raise Mismatch(f"has {ranks:,} ranks on {counted(nodes, 'node')}, and a node here runs {per_node}")
    least, most = record.rank_bounds or (ranks, ranks)
    if not least <= ranks <= (most or ranks):
        fitting = f"at least {least:,}" if ranks < least else f"at most {most:,}"
        raise Mismatch(
            f"has no whole list of devices, and its busbw and algbw fit {fitting} ranks, "
            f"where {counted(nodes, 'node')} would run {ranks:,}"
        )
    return nodes, ranks


def _ran_as_ring(test: benchmark.Collective, rate: float, modelled: Real) -> bool:
    """Two nodes exchange the message once in a tree, and nearly twice in a ring. Either is a sound choice."""
    if test.op != "all_reduce" or test.nodes != 2 or not test.tier:
        return False
    return (
        common.state_of(rate, modelled) == "disagrees" and common.state_of(rate, _as_ring(test, modelled)) == "agrees"
    )


def _as_ring(test: benchmark.Collective, as_tree: Real) -> Real:
    return as_tree / (2 * (1 - 1 / test.accelerators))


def _part_of_a_node(scenario: Scenario, nodes: int, ranks: int) -> dict[str, Override]:
    """A test with fewer ranks on each node uses as many fewer adapters, and at least one."""
    per_node = scenario.count("node.accelerators")
    used = math.ceil(ranks / nodes / benchmark.ranks_per_accelerator(scenario, "node"))
    if nodes == 1 or used == per_node:
        return {}
    adapters = np.ceil(scenario["node.nics.count"] * used / per_node)
    return {
        "node.accelerators": used,
        "node.scale_up.domain": used * domain_nodes(scenario, "node"),
        "node.nics.count": adapters,
    }


def _ceiling(scenario: Scenario, test: benchmark.Collective) -> float:
    """An all-reduce can send less than a ring: (n − 1)/n if each node reduces first, and half if switches do."""
    ring = float(np.max(test.ceiling))
    if test.op != "all_reduce" or test.nodes == 2:
        return ring
    in_switches = not test.tier or scenario.word("fabric.transport") == "infiniband"
    return ring * (2 if in_switches else test.nodes / (test.nodes - 1))
