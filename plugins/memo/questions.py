"""The six questions that a reviewer asks of the main workload, and whether the proposal answers them."""

from collections.abc import Callable
from dataclasses import replace

from claimcheck.engine import approval
from claimcheck.engine.scenario import Scenario
from claimcheck.engine.tasks import claim_task
from claimcheck.estimates import deployments, failures, serving, serving_advice, storage, training
from claimcheck.estimates.breakdown import (
    TRAFFIC,
    Resource,
    bottleneck,
    bytes_leaving_node,
    dominant_traffic,
    hidden_share,
)
from claimcheck.estimates.caveats import caveats
from claimcheck.estimates.measured import durations
from claimcheck.estimates.shape import transformer
from claimcheck.estimates.workloads import is_training, job_nodes, local_unit, primary
from claimcheck.kinds import ClaimKind
from claimcheck.proposal.model import Claim
from claimcheck.proposal.words import words
from claimcheck.review import Question
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, listed, percent, show, show_exact
from claimcheck.verdicts import Estimate, NotApplicable, Outcome, Unproven

from ...claims.efficiency import scaling_efficiency
from ...claims.network import nic_bandwidth, oversubscription
from ...models import middle

Answer = tuple[bool, str]


def questions(scenario: Scenario) -> tuple[Question, ...]:
    serves = scenario.spec.workloads and scenario.word(f"workloads.{primary(scenario)}.type") == "inference"
    return tuple(_ask(scenario, *question) for question in (SERVING_QUESTIONS if serves else QUESTIONS))


def _ask(scenario: Scenario, topic: str, question: str, answer: Callable[[Scenario, str], Answer]) -> Question:
    try:
        workload = primary(scenario)
        if scenario.choice(f"workloads.{workload}.type") == "hpc" and answer is not _workload:
            text = f"This is a question about training, and the main workload, {workload}, is hpc."
            return Question(question=question, topic=topic, answered=False, answer=text, applies=False)
        answered, text = answer(scenario, workload)
    except (Unproven, NotApplicable) as gap:
        answered, text = False, str(gap)
    return Question(question=question, topic=topic, answered=answered, answer=text)


def _claims(scenario: Scenario, workload: str, *kinds: str) -> list[Claim]:
    return [claim for claim in scenario.proposal.claims if claim.kind in kinds and claim.workload == workload]


def _standing(scenario: Scenario, workload: str, *kinds: ClaimKind) -> Answer:
    """Only a claim that holds is an answer."""

    def verdict(kind: ClaimKind, claim: Claim) -> str:
        task = replace(claim_task(kind, claim), caveats=caveats)
        return approval.judged(task, task.judge, scenario.fork()).outcome.verdict

    found = {verdict(kind, claim) for kind in kinds for claim in _claims(scenario, workload, kind.name)}
    if not found:
        return False, "The proposal makes no claim on it."
    remark = "The claim fails." if "fails" in found else "The claim is not shown."
    return found == {"holds"}, "" if found == {"holds"} else remark


def _unstated(scenario: Scenario, prefix: str, *keys: str) -> list[str]:
    """The keys under which the author states nothing."""
    stated = [f"{path}." for path, item in scenario.proposal.inputs.items() if item.origin in ("stated", "site")]
    return [words(prefix + key) for key in keys if not any(path.startswith(f"{prefix}{key}.") for path in stated)]


def _with_gaps(text: str, gaps: list[str]) -> Answer:
    return not gaps, f"{text} Not stated: {listed(gaps)}." if gaps else text


def _workload(scenario: Scenario, workload: str) -> Answer:
    if scenario.word(f"workloads.{workload}.type") == "hpc":
        return True, f"{workload}: HPC work on {counted(job_nodes(scenario, workload), 'node')}, which is not timed."
    model, trains = transformer(scenario, workload), is_training(scenario, workload)
    family = "mixture of experts" if middle(model.moe_share) else "dense model"
    strong = any(claim.keys.get("scaling") == "strong" for claim in _claims(scenario, workload, "scaling_efficiency"))
    if trains:
        scaling = "judged as strong scaling" if strong else "judged as weak scaling"
    else:
        scaling = "served by independent replicas"
    parameters = float(f"{middle(model.parameters):.3g}")
    size = f"a {show_exact(parameters, d.NUMBER)} {family} on {counted(job_nodes(scenario, workload), 'node')}"
    size = (
        size
        if scenario.input(f"workloads.{workload}.model.hidden").origin in ("stated", "catalog")
        else f"taken as {size}"
    )
    keys = ("global_batch",) if trains else ("input_length", "output_length")
    gaps = _unstated(scenario, f"workloads.{workload}.", "model", "nodes", *keys)
    return _with_gaps(f"{workload}: {size}, {scaling}.", gaps)


def _efficiency(scenario: Scenario, workload: str) -> Answer:
    answered, remark = _standing(scenario, workload, scaling_efficiency)
    value = Estimate.of(training.run(scenario, workload).efficiency, d.FRACTION)
    return answered, f"{value}, against no traffic leaving a {local_unit(scenario, workload)}. {remark}".strip()


def _baseline(scenario: Scenario, workload: str) -> Answer:
    run = training.run(scenario, workload)
    sizes = [
        claim.keys["baseline_nodes"]
        for claim in _claims(scenario, workload, "scaling_efficiency")
        if "baseline_nodes" in claim.keys
    ]
    against_peak = bool(_claims(scenario, workload, "mfu"))
    if sizes:
        named = f"Against {counted(min(sizes), 'node')}."
    elif against_peak:
        named = "Against the peak."
    else:
        named = "None is named."
    return bool(sizes) or against_peak, f"{named} An accelerator reaches {percent(middle(run.mfu))} of its dense peak."


def _limit(scenario: Scenario, workload: str) -> Answer:
    run = training.run(scenario, workload)
    limit, kind = bottleneck(run), dominant_traffic(run)
    if kind is None:
        return _with_gaps(f"It is bound by {limit}.", _unstated(scenario, f"workloads.{workload}.", "model"))
    answered, remark = _standing(scenario, workload, nic_bandwidth, oversubscription)
    through = f", through {TRAFFIC[kind]}" if limit is Resource.NETWORK else ""
    return answered, f"It is bound by {limit}{through}. {remark or 'The network is shown to be enough.'}"


def _traffic(scenario: Scenario, workload: str) -> Answer:
    run = training.run(scenario, workload)
    if dominant_traffic(run) is None:
        return True, "None leave a scale-up domain."
    text = f"{show(bytes_leaving_node(run), d.BYTES)} leave a node in a step, {percent(hidden_share(run))} hidden."
    return _with_gaps(text, _unstated(scenario, f"workloads.{workload}.", "model", "layout", "global_batch"))


def _failures(scenario: Scenario, workload: str) -> Answer:
    budget, count = failures.budget(scenario, workload), middle(durations.interruptions(scenario, workload))
    guessed = " on assumed storage" * (not scenario.is_written(storage.WRITE))
    text = (
        f"{show(count, d.NUMBER)} interruptions in {show(middle(durations.wall_time(scenario, workload)), d.TIME)}, "
        f"{show(middle(budget.pause), d.TIME)} a save{guessed}, "
        f"{percent(middle(budget.goodput))} goodput."
    )
    interval = f"workloads.{workload}.checkpoint.interval"
    return _with_gaps(text, _unstated(scenario, "", failures.MTBF, failures.RESTART, interval))


def _load(scenario: Scenario, workload: str) -> Answer:
    path = f"workloads.{workload}"
    if f"{path}.request_rate" in scenario:
        return _with_gaps(
            f"{scenario.input(f'{path}.request_rate').shown}.", _unstated(scenario, f"{path}.", "latency")
        )
    return _with_gaps(
        f"{scenario.input(f'{path}.batch').shown} requests in flight.",
        _unstated(scenario, f"{path}.", "batch", "latency"),
    )


def _capacity(scenario: Scenario, workload: str) -> Answer:
    job = serving.served(scenario, workload)
    text = f"{Estimate.of(job.capacity, d.REQUEST_RATE)}. {serving_advice.limit(job)}"
    return job.rate is not None and Outcome.of(job.capacity - job.rate).holds, text


def _deployment(scenario: Scenario, workload: str) -> Answer:
    job = serving.served(scenario, workload)
    text = f"{deployments.describe(job.server.deployment)}, bound by {bottleneck(job)}."
    return _with_gaps(text, _unstated(scenario, f"workloads.{workload}.", "layout"))


def _cache(scenario: Scenario, workload: str) -> Answer:
    job = serving.served(scenario, workload)
    text = f"A worker {job.occupancy}."
    return _with_gaps(text, _unstated(scenario, f"workloads.{workload}.", "precision", "cache_precision"))


def _node_down(scenario: Scenario, workload: str) -> Answer:
    """A node takes with it its share of the workers, or the whole of one that spans several."""
    job = serving.served(scenario, workload)
    plan, per_node = job.server.deployment, job.network.per_node
    parts = [
        (plan.decoding, plan.decoding_devices),
        *[(plan.prefill, plan.prefill_devices)] * bool(plan.prefill_devices),
    ]
    left = job.capacity * min(max(1 - max(worker.size, per_node) / devices, 0.0) for worker, devices in parts)
    if not middle(left):
        return False, "Nothing is served while it is down."
    is_enough = job.rate is not None and Outcome.of(left - job.rate).holds
    return is_enough, f"The rest serve {Estimate.of(left, d.REQUEST_RATE)}{', which covers the load' * is_enough}."


Asked = tuple[str, str, Callable[[Scenario, str], Answer]]
SERVING_QUESTIONS: tuple[Asked, ...] = (
    ("Workload", "Which model is served, with what prompts and answers?", _workload),
    ("Load", "What load must it carry, within which latency?", _load),
    ("Capacity", "What is the most that it carries, and what breaks first?", _capacity),
    ("Deployment", "How is it deployed, and what limits it?", _deployment),
    ("Cache", "How many requests does the cache hold?", _cache),
    ("Failures", "What is served while a node is down?", _node_down),
)
QUESTIONS: tuple[Asked, ...] = (
    ("Workload", "What is the workload, and does it scale strongly or weakly?", _workload),
    ("Efficiency", "What efficiency is reached at the target size?", _efficiency),
    ("Baseline", "Against which best single-device baseline?", _baseline),
    ("Bottleneck", "What limits it at that size, and what is done about it?", _limit),
    ("Traffic", "How many bytes leave a node per step, and how many are hidden behind compute?", _traffic),
    ("Failures", "What is the failure budget: interruptions, checkpoint cost, goodput?", _failures),
)
