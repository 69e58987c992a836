"""The proposal's hardware, as the models take it."""

import math
from dataclasses import replace

from claimcheck.engine.scenario import Scenario, derived
from claimcheck.estimates import draw
from claimcheck.estimates.workloads import node_of, size_of
from claimcheck.models import Real, larger, power, smaller
from claimcheck.models.hardware import Device, Network
from claimcheck.verdicts import Unproven

OPERAND_BYTES = {"fp64": 8.0, "fp32": 4.0, "tf32": 4.0, "bf16": 2.0, "fp16": 2.0, "fp8": 1.0, "fp4": 0.5}
PCIE = ("pcie3", "pcie4", "pcie5", "pcie6")
RUNTIME = "assumptions.runtime_memory"


def memory_path(scenario: Scenario, node: str) -> str:
    """What the device reports, unless the proposal gives it another memory than its catalog entry has."""
    nominal, reported = f"{node}.accelerator.memory", f"{node}.accelerator.reported_memory"
    if reported not in scenario:
        return nominal
    is_other = nominal in scenario.overrides or scenario.input(nominal).overrides
    return nominal if is_other and not scenario.is_written(reported) else reported


def peak(scenario: Scenario, node: str, precision: str) -> Real:
    path = f"{node}.accelerator.peak.{precision}"
    if path not in scenario:
        what = f"No {precision.upper()} peak is known for the accelerator, which may not support that format."
        at = node if f"{node}.accelerator" in scenario else path  # a part that lacks a format is not mere silence
        raise Unproven(what, fix="Use a precision that it has, or state that peak.", at=at)
    return scenario[path]


@derived
def device(scenario: Scenario, node: str, precision: str) -> Device:
    speed: Real = 1.0
    if f"{node}.power_cap" in scenario:
        uncapped, cap = draw.uncapped_node(scenario, node), scenario[f"{node}.power_cap"]
        accelerators = scenario[f"{node}.accelerators"] * scenario[f"{node}.accelerator.power"]
        speed = power.capped_speed(uncapped, cap, accelerators, scenario["assumptions.cap_slowdown"])
    sixteen = "bf16" if f"{node}.accelerator.peak.bf16" in scenario else "fp16"
    return Device(
        peak=peak(scenario, node, precision),
        matmul=speed * _matmul(scenario, node, precision),
        matmul_16=speed * _matmul(scenario, node, sixteen if OPERAND_BYTES[precision] < 2 else precision),
        memory_bandwidth=scenario[f"{node}.accelerator.memory_bandwidth"],
    )


def _matmul(scenario: Scenario, node: str, precision: str) -> Real:
    """The measured rate; failing that, the share of peak measured at BF16, or on other accelerators."""
    top, accelerator = peak(scenario, node, precision), f"{node}.accelerator"
    if f"{accelerator}.matmul.{precision}" in scenario:
        return smaller(scenario[f"{accelerator}.matmul.{precision}"], top)
    if precision != "bf16" and f"{accelerator}.matmul.bf16" in scenario:
        return top * _matmul(scenario, node, "bf16") / peak(scenario, node, "bf16")
    return top * scenario["assumptions.matmul_share"]


@derived
def network(scenario: Scenario, pool: str, nodes: int) -> Network:
    """For a job on `nodes` nodes. The fabric is not read for a job that stays inside one scale-up domain."""
    inside = scale_up(scenario, pool)
    return inside if nodes * inside.per_node <= inside.domain else _with_fabric(inside, scenario, pool, nodes)


@derived
def scale_up(scenario: Scenario, pool: str) -> Network:
    """The network without its fabric."""
    node = node_of(pool)
    per_node, domain = scenario.count(f"{node}.accelerators"), scenario.count(f"{node}.scale_up.domain")
    topology = scenario.choice(f"{node}.scale_up.topology")
    efficiency = scenario["assumptions.pcie_efficiency" if topology == "pcie" else "assumptions.scale_up_efficiency"]
    reduces = topology == "switched" and scenario.flag(f"{node}.scale_up.reduces")
    return Network(
        per_node=per_node,
        domain=domain,
        scale_up=scenario[f"{node}.scale_up.bandwidth"] * efficiency,
        scale_up_latency=scenario["assumptions.scale_up_latency"],
        full_mesh=float(topology == "full_mesh"),
        reduction_gain=scenario["assumptions.switch_reduction_gain"] if reduces else 1.0,
    )


def wires(scenario: Scenario, pool: str, nodes: int) -> Network:
    """The same network at its links' rated speeds, with no latency or congestion. Nothing can beat it."""
    node, real = node_of(pool), network(scenario, pool, nodes)
    return replace(
        real,
        scale_up=scenario[f"{node}.scale_up.bandwidth"],
        nic=node_bandwidth(scenario, node) if nodes * real.per_node > real.domain else math.inf,
        scale_up_latency=0.0,
        latency=0.0,
        hop_latency=0.0,
        ring_step=0.0,
        all_to_all_efficiency=1.0,
        all_to_all_share=1.0,
        pair_rings=0.0,
        ring_width=math.inf,
        scatter=0.0,
    )


def node_bandwidth(scenario: Scenario, node: str) -> Real:
    """No adapter is faster than the host link that it sits on."""
    return scenario[f"{node}.nics.count"] * smaller(scenario[f"{node}.nics.speed"], host_link_rate(scenario, node))


def host_link_rate(scenario: Scenario, node: str) -> float:
    """Infinite unless a PCIe generation is named."""
    link = scenario.word(path) if (path := f"{node}.host_link") in scenario else ""
    return scenario.median(f"assumptions.{link}") if link in PCIE else math.inf


def _with_fabric(inside: Network, scenario: Scenario, pool: str, nodes: int) -> Network:
    scenario.choice("fabric.topology")  # unproven if it is `other`
    transport = f"assumptions.{scenario.choice('fabric.transport')}"
    wire = node_bandwidth(scenario, node_of(pool)) * scenario[f"{transport}.efficiency"]
    rings = f"{transport}.pair_rings"
    aware = scenario.flag("operations.scheduler.topology_aware")
    return replace(
        inside,
        nic=smaller(wire, scenario.get(f"{transport}.node_limit", math.inf)),
        latency=scenario[f"{transport}.latency"],
        hop_latency=scenario["assumptions.hop_latency"],
        ring_step=scenario[f"{transport}.ring_step"],
        all_to_all_efficiency=scenario["assumptions.all_to_all_efficiency"],
        all_to_all_share=scenario.get(f"{transport}.all_to_all_share", 1.0),
        pair_rings=scenario.happens("a ring on two nodes", rings) if rings in scenario else 0.0,
        ring_width=scenario["assumptions.ring_width"] if inside.domain > inside.per_node else math.inf,
        leaf_nodes=scenario["fabric.nodes_per_leaf"],
        oversubscription=scenario["fabric.oversubscription"],
        pod_nodes=scenario.get("fabric.pod.nodes", math.inf),
        pod_oversubscription=scenario.get("fabric.pod.oversubscription", 1.0),
        cluster_nodes=larger(scenario.get(size_of(pool), nodes), nodes),
        scatter=0.0 if aware else scenario["assumptions.scatter"],
    )
