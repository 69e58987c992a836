"""What the design is built for, and the one kind of work for which it is wrong. Each is 80 words at most."""

from contextlib import suppress
from dataclasses import dataclass

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import failures, training
from claimcheck.estimates.breakdown import dominant_traffic
from claimcheck.estimates.shape import transformer
from claimcheck.estimates.software import STATE_BYTES
from claimcheck.estimates.workloads import domain_nodes, has_model, hpc_workloads, primary, training_workloads
from claimcheck.review import Memo
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show
from claimcheck.verdicts import Unproven

from ...models import middle
from . import hpc, probes
from . import serving as serving_memo
from .probes import ProbeRun

SERVED_WELL = 0.85
"""Share of its speed that work must keep for the design to be said to suit it."""

SUITS = {
    "expert": "large jobs whose nodes talk all the time, such as training a mixture of experts",
    "short_steps": "training one dense model across many nodes, even in small batches",
    "long_steps": "training one dense model across many nodes in large batches",
}
TRAITS = {
    "expert": "nodes must swap data in every layer and wait for it, as a mixture of experts does in its all-to-all",
    "sparse": "nodes must exchange a lot for little arithmetic, as a mixture of experts does with its many weights",
    "tensor": "one layer is too big for a node, so that nodes must add up results in the middle of every layer",
    "context": "sequences are too long for one node, so that nodes must pass parts of them around in every layer",
    "short_steps": "a small batch is spread over many nodes, so that each does little arithmetic between exchanges",
    "long_run": "one job needs every node alive for weeks, so that any single failure stops them all",
    "memory": "the model is too large for the accelerators' memory",
}


@dataclass(frozen=True)
class Strain:
    """One trait of some work, and the share of its speed that the work keeps on this design."""

    trait: str
    kept: float
    name: str
    nodes: int


def memo(scenario: Scenario) -> Memo:
    try:
        if scenario.spec.workloads and primary(scenario) in hpc_workloads(scenario):
            return hpc.memo(scenario)
        if not scenario.count("node.accelerators"):
            raise Unproven("Its main nodes have no accelerators.")
        if scenario.spec.workloads and scenario.word(f"workloads.{primary(scenario)}.type") == "inference":
            with suppress(Unproven):
                return serving_memo.memo(scenario, primary(scenario), _network(scenario), _hedge(scenario))
        tried, own = probes.across_cluster(scenario), _own_strains(scenario)
        return Memo(optimized_for=_built_for(scenario, tried, own), wrong_if=_wrong_if(scenario, tried, own))
    except Unproven as gap:
        return Memo(
            optimized_for=f"What this design is built for cannot be said. {gap.what}",
            wrong_if="Nor can it be said which work it would be wrong for.",
        )


def _own_strains(scenario: Scenario) -> list[Strain]:
    """Of the workloads whose model is known. A default one says nothing about the proposal."""
    strains = []
    for name in (name for name in training_workloads(scenario) if has_model(scenario, name)):
        with suppress(Unproven):
            run, budget = training.run(scenario, name), failures.budget(scenario, name)
            if kind := dominant_traffic(run):
                trait = kind if kind in TRAITS else "sparse" if _has_experts(scenario, name) else "short_steps"
                strains.append(Strain(trait, middle(run.efficiency), name, run.nodes))
                strains.append(Strain("long_run", middle(budget.goodput_at(budget.best_interval)), name, run.nodes))
    return strains


def _built_for(scenario: Scenario, tried: dict[str, ProbeRun], own: list[Strain]) -> str:
    hurt = {strain.trait for strain in own if strain.kept < SERVED_WELL}
    well = (name for name, probe in tried.items() if middle(probe.run.efficiency) >= SERVED_WELL)
    suited = next((name for name in well if name not in hurt), None)
    span, jobs = domain_nodes(scenario, "node"), scenario.spec.workloads
    is_local = bool(jobs) and (jobs[primary(scenario)].nodes or span + 1) <= span
    served = [strain for strain in own if strain.trait != "long_run" and strain.kept >= SERVED_WELL]
    has_adapters = _has_adapters(scenario)
    is_thin = has_adapters and scenario.count("node.nics.count") < scenario.count("node.accelerators")
    if span > 1:
        work = "work whose heaviest traffic stays inside a rack"
        reason = f"{scenario.count('node.scale_up.domain')} accelerators share one fast fabric there"
    elif tried and not has_adapters and not is_local:
        return (
            "What this design is built for is not shown, since the proposal does not say what adapters a node has. "
            f"They decide whether it suits jobs that span nodes. {_in_one_node(scenario)}{_hedge(scenario)}."
        )
    elif any(_has_experts(scenario, strain.name) for strain in served):
        work, reason = SUITS["expert"], _network(scenario)
    elif suited is None or (is_local and (is_thin or not has_adapters or suited == "long_steps")):
        return _for_one_node(scenario)
    else:
        work, reason = SUITS[suited], _network(scenario)
    if served:
        strain = max(served, key=lambda strain: scenario.share(strain.name))
        proof = f"The proposal's {strain.name} keeps {percent(strain.kept)} of its speed on {strain.nodes:,} nodes"
    elif suited:
        run = tried[suited].run
        proof = (
            f"{tried[suited].model}, in steps of {show(middle(run.job.tokens), d.NUMBER)} tokens, "
            f"would keep {percent(middle(run.efficiency))} of its speed on {run.nodes:,} nodes"
        )
    else:
        proof = _in_one_node(scenario)
    return f"This design is built for {work}: {reason}. {proof}{_hedge(scenario)}."


def _for_one_node(scenario: Scenario) -> str:
    accelerators, count = scenario.count("node.accelerators"), scenario.count("cluster.nodes")
    memory = show(accelerators * scenario.median("node.accelerator.memory"), d.BYTES)
    is_known = scenario.input("node.accelerator.memory").origin != "default"
    has = f"each has {counted(accelerators, 'accelerator')}{f' and {memory} of memory' * is_known}"
    local = sum(scenario.share(name) for name, job in scenario.spec.workloads.items() if job.nodes == 1)
    is_shared_out = local in (0, 1) or any(job.share for job in scenario.spec.workloads.values())
    fit = f"{(percent(local) if is_shared_out else 'Some') if local else 'None'} of the proposal's work is"
    at_once = f", and {count:,} such jobs can run at once" * (count > 1)
    network = f", and {_network(scenario, 'they')}" * (count > 1)
    return (
        f"This design is built for jobs that stay inside one node: {has}{network}. "
        f"{_in_one_node(scenario)}{_hedge(scenario)}{at_once}. {fit} of that kind."
    )


def _in_one_node(scenario: Scenario) -> str:
    probe = probes.in_one_node(scenario)
    return f"One node would train {probe.model} at {percent(middle(probe.run.mfu))} of its peak"


def _has_adapters(scenario: Scenario) -> bool:
    return "node.nics.count" in scenario and scenario.input("node.nics.count").origin != "default"


def _network(scenario: Scenario, sharers: str = "") -> str:
    """What the proposal says of it, and nothing that is a default."""
    if not _has_adapters(scenario):
        return "the proposal does not say what adapters it has"
    count, speed = scenario.count("node.nics.count"), scenario.input("node.nics.speed").shown
    devices, ratio = scenario.count("node.accelerators"), scenario.input("fabric.oversubscription")
    spine = f", under a {ratio.shown} spine" * (ratio.origin != "default" and scenario.median(ratio.path) > 1)
    if count == devices:
        return f"every accelerator has its own {speed} link{spine}"
    adapters = "one adapter" if count == 1 else f"{count} adapters"
    return f"{sharers or f'{devices} accelerators'} share {adapters} of {speed}{spine}"


def _hedge(scenario: Scenario) -> str:
    is_named = "node.accelerator" in scenario or scenario.input("node.accelerator.peak.bf16").origin == "stated"
    return "" if is_named else ", on the assumed hardware"


def _wrong_if(scenario: Scenario, tried: dict[str, ProbeRun], own: list[Strain]) -> str:
    if hurt := [strain for strain in own if strain.kept < SERVED_WELL]:
        worst = max(hurt, key=lambda strain: scenario.share(strain.name) * (1 - strain.kept))
        is_assumed = any(
            item.is_guess and item.is_own and f".{worst.name}.model" in item.path
            for item in scenario.proposal.inputs.values()
        )
        return (
            f"It is the wrong design if {TRAITS[worst.trait]}. The proposal's own {worst.name}, "
            f"{percent(scenario.share(worst.name))} of its work, is such a job: "
            f"{'with the assumed model, ' * is_assumed}{_effect(worst)}."
        )
    # Work of the proposal's own that runs well outweighs a reference job of the same sort.
    has_experts = any(_has_experts(scenario, strain.name) for strain in own)
    probed = [
        Strain(name, middle(probe.run.efficiency), _named(probe), probe.run.nodes)
        for name, probe in tried.items()
        if name in TRAITS and not (name == "expert" and has_experts)
    ]
    probed.append(Strain("long_run", probes.long_run_goodput(scenario), "such a job", scenario.count("cluster.nodes")))
    worst = min(probed, key=lambda strain: strain.kept)
    if worst.kept >= SERVED_WELL:
        return _wrong_if_too_large(scenario)
    if alike := [strain for strain in own if strain.trait == worst.trait]:
        verdict = f"The proposal's {alike[0].name} is milder, and keeps {percent(alike[0].kept)}."
    elif worst.trait == "expert" and (unsized := _with_experts(scenario)):
        verdict = f"The proposal's own {unsized} is a mixture of experts, whose size it does not give."
    elif _is_all_known(scenario):
        verdict = "The proposal plans no such work."
    else:
        verdict = "The proposal does not say whether its work is like that."
    if worst.trait != "long_run" and not _has_adapters(scenario):
        effect = f"with typical adapters, {_effect(worst)}"
        return f"It may be the wrong design if {TRAITS[worst.trait]}. Take {worst.name}: {effect}. {verdict}"
    return f"It is the wrong design if {TRAITS[worst.trait]}. Take {worst.name}: {_effect(worst)}. {verdict}"


def _with_experts(scenario: Scenario) -> str:
    names = (name for name in training_workloads(scenario) if not has_model(scenario, name))
    return next((name for name in names if scenario.is_written(f"workloads.{name}.model.experts")), "")


def _is_all_known(scenario: Scenario) -> bool:
    has_models = all(has_model(scenario, name) for name in training_workloads(scenario))
    return has_models and bool(scenario.spec.workloads) and not hpc_workloads(scenario)


def _named(probe: ProbeRun) -> str:
    return f"{probe.model} in steps of {show(middle(probe.run.job.tokens), d.NUMBER)} tokens"


def _has_experts(scenario: Scenario, workload: str) -> bool:
    return bool(middle(transformer(scenario, workload).moe_share))


def _effect(strain: Strain) -> str:
    loss = "time to saves, restarts and work done twice" if strain.trait == "long_run" else "speed to the network"
    return f"on {counted(strain.nodes, 'node')} it would lose {percent(1 - strain.kept)} of its {loss}"


def _wrong_if_too_large(scenario: Scenario) -> str:
    devices = scenario.count("cluster.nodes") * scenario.count("node.accelerators")
    memory = devices * scenario.median("node.accelerator.memory")
    largest = memory / STATE_BYTES
    whole = [name for name, job in scenario.spec.workloads.items() if not job.lora and job.optimizer in (None, "adam")]
    over = [
        name
        for name in training_workloads(scenario)
        if name in whole and middle(transformer(scenario, name).parameters) > largest
    ]
    verdict = f"The model of {over[0]} is larger." if over else "The proposal plans no such work."
    return (
        f"It is the wrong design if {TRAITS['memory']}. Together they have {show(memory, d.BYTES)}, "
        f"which trains at most {show(largest, d.NUMBER)} parameters with Adam, however the work is split. {verdict}"
    )
