"""A serving workload's keys, as the model takes them."""

import math

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import machine
from claimcheck.estimates.shape import transformer
from claimcheck.estimates.workloads import job_devices, job_nodes, node_path, pool_of
from claimcheck.models import Array, Real, larger, middle, select
from claimcheck.models.job import ACTIVATION_BYTES
from claimcheck.models.serving.deployment import Machine, Service, Widths, Worker
from claimcheck.models.serving.load import Targets
from claimcheck.models.uncertainty import MESH_DOUBLINGS
from claimcheck.proposal import serving
from claimcheck.proposal.schema import Splits
from claimcheck.verdicts import Unproven

WEIGHT_BYTES = machine.OPERAND_BYTES | {"fp4": 0.55}
"""4-bit weights come with an 8-bit scale for every 16 or 32."""


def service(scenario: Scenario, workload: str) -> Service:
    path, model = f"workloads.{workload}", transformer(scenario, workload)
    drafts, acceptance = _speculation(scenario, f"{path}.speculation")
    has_experts = bool(np.any(model.moe_share))
    return Service(
        model=model,
        input_length=scenario[f"{path}.input_length"],
        output_length=scenario[f"{path}.output_length"],
        widths=_widths(scenario, path, has_experts),
        length_spread=scenario[f"{path}.length_spread"],
        cache_hits=scenario.get(f"{path}.cache_hits", 0.0),
        draft_tokens=drafts,
        acceptance=acceptance,
        redundant_experts=scenario.get(f"{path}.redundant_experts", 0.0),
        balanced_spread=scenario["assumptions.balanced_spread"] if has_experts else 1.0,
    )


def hardware(scenario: Scenario, workload: str, reads_fabric: bool = True) -> Machine:
    """Workers that each stay inside one scale-up domain, and send nothing to each other, need no fabric."""
    node = node_path(scenario, workload)
    return Machine(
        device=machine.device(scenario, node, arithmetic(scenario, workload)),
        network=machine.network(
            scenario, pool_of(scenario, workload), job_nodes(scenario, workload) if reads_fabric else 1
        ),
        room=scenario[machine.memory_path(scenario, node)] - scenario[machine.RUNTIME],
        cache_share=scenario["assumptions.cache_share"],
        outside_cuda=float(scenario.word(f"{node}.scale_up.topology") == "full_mesh"),
    )


def arithmetic(scenario: Scenario, workload: str) -> str:
    """Weights in a format that the accelerator lacks are widened to 16 bits as they are read."""
    precision = scenario.choice(f"workloads.{workload}.precision")
    peaks = f"{node_path(scenario, workload)}.accelerator.peak"
    if WEIGHT_BYTES[precision] > ACTIVATION_BYTES or f"{peaks}.{precision}" in scenario:
        return precision
    return "bf16" if f"{peaks}.bf16" in scenario else "fp16"


def targets(scenario: Scenario, workload: str) -> Targets:
    path = f"workloads.{workload}.latency"
    share = scenario.median(f"{path}.percentile") if f"{path}.percentile" in scenario else None
    per_token = scenario.get(f"{path}.per_token", math.inf) if has_later_tokens(scenario, workload) else math.inf
    return Targets(scenario.get(f"{path}.first_token", math.inf), per_token, share)


def has_later_tokens(scenario: Scenario, workload: str) -> bool:
    return scenario.extremes(f"workloads.{workload}.output_length")[1] > 1


def has_targets(scenario: Scenario, workload: str) -> bool:
    path = f"workloads.{workload}.latency"
    return f"{path}.first_token" in scenario or (
        f"{path}.per_token" in scenario and has_later_tokens(scenario, workload)
    )


def stated_worker(scenario: Scenario, layout: str) -> Worker | None:
    if layout.count(".") == 2 and f"{layout}.cp" in scenario and scenario.count(f"{layout}.cp") > 1:
        raise Unproven(
            "Serving with context parallelism is not modelled.", "Remove cp from the layout.", f"{layout}.cp"
        )
    given = {key: scenario.count(f"{layout}.{key}") for key in Splits.model_fields if f"{layout}.{key}" in scenario}
    return Worker(**serving.splits(Splits.model_construct(None, **given))) if given else None


def prefill_devices(scenario: Scenario, workload: str) -> int:
    path = f"workloads.{workload}.prefill.accelerators"
    return scenario.count(path) if path in scenario else 0


def uses_fabric(scenario: Scenario, workload: str) -> bool:
    """Whether anything that the proposal allows could leave a scale-up domain."""
    worker = stated_worker(scenario, f"workloads.{workload}.layout")
    domain = scenario.count(f"{node_path(scenario, workload)}.scale_up.domain")
    if worker and not prefill_devices(scenario, workload):
        return bool(worker.size > domain)
    return job_devices(scenario, workload) > domain


def position(work: Service, on: Machine) -> Array:
    """Where a service lies among others, in doublings. No layout, link or load counts, so none changes the errors."""
    figures = (
        on.device.memory_bandwidth,
        work.widths.feed_forward_bytes,
        work.model.parameters,
        np.sqrt(larger(work.model.experts, 1.0)),
        np.sqrt(work.input_length),
        np.sqrt(work.output_length),
        2 ** (MESH_DOUBLINGS * on.outside_cuda),
    )
    return np.log2([middle(figure) for figure in figures])


def _speculation(scenario: Scenario, path: str) -> tuple[Real, Real]:
    keys = ("draft_tokens", "acceptance")
    is_used = (
        scenario.flag(f"{path}.used") if f"{path}.used" in scenario else any(f"{path}.{k}" in scenario for k in keys)
    )
    if not is_used:
        return 0.0, 0.0
    drafts, acceptance = (scenario[f"{path}.{k}" if f"{path}.{k}" in scenario else f"assumptions.{k}"] for k in keys)
    return drafts, acceptance


def _widths(scenario: Scenario, path: str, has_experts: bool) -> Widths:
    width = WEIGHT_BYTES[precision := scenario.choice(f"{path}.precision")]
    is_narrow = width < ACTIVATION_BYTES
    if f"{path}.cache_precision" in scenario:
        cache: Real = WEIGHT_BYTES[scenario.choice(f"{path}.cache_precision")]
    else:
        cache = scenario["assumptions.cache_bytes"] if is_narrow else width
    if not is_narrow:
        return Widths(width, width, cache)
    if (flag := f"{path}.model.quantized_attention") in scenario:
        is_wide: Real = float(not scenario.flag(flag))
    else:
        unusual = scenario.happens("how the checkpoint is quantized", "assumptions.wide_attention")
        is_wide = 1 - unusual if has_experts and precision == "fp4" else unusual
    return Widths(width, select(is_wide, ACTIVATION_BYTES, width), cache)
