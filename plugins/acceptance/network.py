"""Tests of the fabric: a dump of its links, and collectives from one domain up to the whole cluster."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from claimcheck.catalog.calibration import calibration
from claimcheck.engine.scenario import Scenario
from claimcheck.engine.trials import Trial
from claimcheck.estimates import benchmark, contract, training
from claimcheck.estimates.benchmark import Collective
from claimcheck.estimates.breakdown import dominant_traffic
from claimcheck.estimates.contract import LARGE_MESSAGE
from claimcheck.estimates.equipment import fabrics
from claimcheck.estimates.healthy import healthy_bandwidth
from claimcheck.estimates.measured.common import ranks_per_node
from claimcheck.estimates.workloads import domain_nodes, is_rented, main_training, pool_of
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show
from claimcheck.verdicts import NotApplicable, Unproven

from ...models import middle
from .launching import AMD, INTEL, NVIDIA, SHORT_TEST, placement, srun, vendor
from .passes import Passes, beyond, hold_to_claim, near_the_median, rounded

MEBIBYTE, GIBIBYTE = 2**20, 2**30
PROGRAMS = {"all_to_all": "alltoall", "send_recv": "sendrecv"}
"""Where nccl-tests and rccl-tests spell an operation otherwise."""
HCCL_TESTS = {"all_to_all": "all2all"}
BUILDS = {NVIDIA: "", AMD: "  # from rccl-tests"}


def inventory(scenario: Scenario) -> Iterator[Trial]:
    if fabrics.is_wired(scenario, "") and scenario.word("fabric.transport") == "infiniband" and not is_rented(scenario):
        links = scenario.count("cluster.nodes") * fabrics.adapters_of(scenario.at_medians(), "")
        speed = scenario.input("node.nics.speed").shown
        tier = "groups" if fabrics.is_dragonfly(scenario) else "leaves"
        passes = f"{links:,.0f} host links of {speed}, and {tier} at {scenario.input('fabric.oversubscription').shown}"
        command = "ibnetdiscover > evidence/fabric.topo  # as root; -C names the adapter, if the node has other fabrics"
        yield Trial("a dump of the fabric", command, 1, "on any node", SHORT_TEST, passes)


def benchmarks(scenario: Scenario) -> Iterator[Trial]:
    stated = _agreed(scenario)
    for test, claims in _wanted(scenario, [test for test, _ in stated.values()]):
        rate, passes = test.bandwidth(scenario, calibration().spreads["collectives"]), Passes()
        noun = f"at {test.shown_size}, a bus bandwidth of"
        for claim in claims:
            hold_to_claim(passes, scenario, claim, noun, rate, upwards=True)
        if agreed := stated.get(_name(scenario, test), (test, 0.0))[1]:
            passes.add(f"{noun} {beyond(agreed, d.BANDWIDTH, True)} (as acceptance states)")
        elif not passes.claimed and (healthy := healthy_bandwidth(scenario, test)):
            passes.add(f"{noun} {rounded(healthy, d.BANDWIDTH, True)} (what healthy machines reach on such links)")
        elif not passes.claimed:
            passes.add(f"{noun} {near_the_median(scenario, rate, d.BANDWIDTH, upwards=True)}")
        passes.add("no wrong values")
        where, command = placement(scenario, "node", test.nodes), _command(scenario, test)
        yield Trial(
            _name(scenario, test),
            command,
            test.nodes,
            where,
            SHORT_TEST,
            str(passes),
            rate,
            d.BANDWIDTH,
            passes.claimed,
        )


def _wanted(scenario: Scenario, agreed: list[Collective]) -> list[tuple[Collective, list[Claim]]]:
    """A claim about large messages takes the place of the usual test on as many ranks."""
    cluster, per_node = scenario.count("cluster.nodes"), scenario.count("node.accelerators")
    leaf = scenario.count("fabric.nodes_per_leaf") if "fabric.nodes_per_leaf" in scenario else 1
    sizes = sorted({min(size, cluster) for size in (domain_nodes(scenario, "node"), leaf, cluster)})
    usual = [
        benchmark.on(scenario, "all_reduce", size, size * per_node, LARGE_MESSAGE)
        for size in sizes
        if size * per_node > 1
    ]
    with suppress(Unproven, NotApplicable):
        if dominant_traffic(training.run(scenario.at_medians(), main_training(scenario))) == "expert":
            usual.append(benchmark.on(scenario, "all_to_all", cluster, cluster * per_node, LARGE_MESSAGE))
    usual += agreed
    tests: dict[str, tuple[Collective, list[Claim]]] = {_name(scenario, test): (test, []) for test in usual}
    for claim in scenario.proposal.claims:
        if Topic.COLLECTIVE in claim.topics:
            with suppress(Unproven):
                test = _at_one_size(benchmark.collective(scenario, claim), claim)
                claims = tests.setdefault(_name(scenario, test), (test, []))[1]
                claims += [claim] * (claim.kind == "collective_bandwidth")
    return sorted(tests.values(), key=lambda pair: pair[0].nodes)


def _agreed(scenario: Scenario) -> dict[str, tuple[Collective, float]]:
    """By name, the collectives on the cluster that the proposal's own `acceptance` lists, each with its figure or 0."""
    found, per_node = {}, scenario.count("node.accelerators")
    for entry in scenario.spec.acceptance:
        if entry.test in contract.COLLECTIVES and not (entry.workload and pool_of(scenario, entry.workload)):
            nodes = entry.nodes or scenario.count("cluster.nodes")
            test = benchmark.on(scenario, entry.test, nodes, nodes * per_node, LARGE_MESSAGE)
            is_rate = entry.at_least and entry.at_least.dimension is d.BANDWIDTH
            found[_name(scenario, test)] = test, entry.at_least.low if entry.at_least and is_rate else 0.0
    return found


def _at_one_size(test: Collective, claim: Claim) -> Collective:
    """A claim that names no size is about the large end of the usual sweep."""
    return test if "size" in claim.keys else replace(test, size=LARGE_MESSAGE, shown_size=show(LARGE_MESSAGE, d.BYTES))


def _name(scenario: Scenario, test: Collective) -> str:
    size = f" of {test.shown_size}" * (middle(test.size) != LARGE_MESSAGE)
    ranks = f"{test.ranks:,} ranks of " * _is_partial(scenario, test)
    return f"{test.op.replace('_', '-')}{size} on {ranks}{counted(test.nodes, 'node')}"


def _is_partial(scenario: Scenario, test: Collective) -> bool:
    return test.ranks < test.nodes * ranks_per_node(scenario, "node")


def _command(scenario: Scenario, test: Collective) -> str:
    """Its sizes take in the test's."""
    program, size, maker = PROGRAMS.get(test.op, test.op), round(middle(test.size)), vendor(scenario)
    variant = f"-{test.ranks}ranks" * _is_partial(scenario, test) + f"-{size}B" * (size != LARGE_MESSAGE)
    log = f"{program}-{test.nodes}{variant}.log"
    if maker == INTEL:
        return (
            f"python3 run_hccl_demo.py --test {HCCL_TESTS.get(test.op, test.op)} --size {size} --loop 100 "
            f"-mpi -np {test.ranks} --hostfile HOSTS > {log}  # from hccl_demo, whose output claimcheck does not read"
        )
    start, end = "1M" if np.min(test.size) >= MEBIBYTE else "8", f"{LARGE_MESSAGE // GIBIBYTE}G"
    if size & (size - 1) or size > LARGE_MESSAGE:  # the usual sweep has no such row
        start = end = str(size)
    build = BUILDS.get(maker, "  # from nccl-tests, or the vendor's port of it")
    return (
        f"{srun(scenario, test.nodes, test.ranks)} {program}_perf -b {start} -e {end} -f 2 -g 1 > evidence/{log}{build}"
    )
