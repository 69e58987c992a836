"""Serving benchmarks, at the proposal's own load and lengths, so that the summary settles its claims."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.engine.trials import Trial
from claimcheck.estimates import deployments, serving
from claimcheck.estimates.measured.benchmarked import KEPT_UP, SAME_SPREAD
from claimcheck.estimates.service import has_targets
from claimcheck.estimates.serving import Served
from claimcheck.estimates.workloads import node_path
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import show_exact
from claimcheck.verdicts import NotApplicable, Unproven

from ...models import ceiling, middle
from .launching import SHORT_TEST, placement
from .passes import Passes, claims_of, hold_to_claim, near_the_median, promised, warning

SERVING_TEST = 600.0
"""Seconds of arrivals, so that a line which grows has time to show it."""
BEYOND_THE_TAIL = 10
ROUNDS = 10
WIDEST = 0.99
"""vLLM's ratio of a range of lengths must be below 1."""
FIGURES = {"first_token": "TTFT", "per_token": "TPOT"}
LATENCIES = {"time_to_first_token": "first_token", "time_per_output_token": "per_token"}
"""By kind of claim."""


def benchmarks(scenario: Scenario) -> Iterator[Trial]:
    claimed = {claim.workload for claim in scenario.proposal.claims if Topic.SERVING_SPEED in claim.topics}
    for workload, written in scenario.spec.workloads.items():
        if workload in claimed or written.request_rate or written.latency:
            with suppress(Unproven, NotApplicable):
                yield from _of_workload(scenario, serving.served(scenario, workload))


def _of_workload(scenario: Scenario, job: Served) -> Iterator[Trial]:
    """A capacity that is claimed beyond the load has a run of its own."""
    load = None if job.rate is None else scenario.extremes(f"workloads.{job.workload}.request_rate")[1]
    capacities: dict[float | None, list[Claim]] = {load: []}
    for claim in claims_of(scenario, ("serving_capacity",), job.workload):
        wanted = promised(claim, upwards=True)
        capacities.setdefault(max(wanted, load or 0.0) if wanted else load, []).append(claim)
    for rate, claims in capacities.items():
        passes = Passes()
        _carries(scenario, job, rate, claims, passes)
        shares = _hold_to_claims(scenario, job, passes) if rate == load else set()
        if rate is None and not passes.claimed:
            passes.add(f"output of {near_the_median(scenario, job.token_rate, d.TOKEN_RATE, upwards=True)}")
        passes.add("no failed request")
        yield _trial(scenario, job, rate, rate == load, shares | {job.targets.share or 0.0}, passes)


def _carries(scenario: Scenario, job: Served, rate: float | None, claims: list[Claim], passes: Passes) -> None:
    """Without a target for the first token, only the rate that is served shows that the line does not grow."""
    path = f"workloads.{job.workload}.latency"
    targets = " and ".join(
        f"{_statistic(job.targets.share)} {name} of {scenario.input(f'{path}.{key}').shown} or less"
        for key, name in FIGURES.items()
        if f"{path}.{key}" in scenario
    )
    figure, unlikely = targets, ""
    if rate is not None:
        kept_up = f"{show_exact(float(f'{KEPT_UP * rate:.3g}'), d.REQUEST_RATE)} or more over the run and its wind-down"
        shown = [targets, kept_up * (f"{path}.first_token" not in scenario)]
        figure = f"a load of {show_exact(rate, d.REQUEST_RATE)} carried, with {' and '.join(filter(None, shown))}"
        unlikely = warning(rate, job.capacity, d.REQUEST_RATE, upwards=True)
    if figure and not claims:
        passes.add(f"{figure} (as the workload states{unlikely})")
    for claim in claims if figure else ():
        passes.hold_to(claim, figure, unlikely)


def _hold_to_claims(scenario: Scenario, job: Served, passes: Passes) -> set[float]:
    """Returns the percentiles that the run must print."""
    shares = set()
    for claim in claims_of(scenario, ("inference_throughput",), job.workload):
        hold_to_claim(passes, scenario, claim, "output of", job.token_rate, upwards=True)
    for claim in claims_of(scenario, LATENCIES, job.workload):
        key, share = LATENCIES[claim.kind], claim.keys["percentile"].median if "percentile" in claim.keys else None
        noun = f"{_statistic(share)} {FIGURES[key]} of"
        hold_to_claim(passes, scenario, claim, noun, getattr(job.point, key)(share), upwards=False)
        shares.add(share or 0.0)
    return shares


def _statistic(share: float | None) -> str:
    return f"a P{100 * share:g}" if share else "a mean"


def _requests(scenario: Scenario, job: Served, is_timed: bool) -> tuple[str, str]:
    """The options for the requests, and what to say of them. Random lengths cannot vary as much as real ones may."""
    work, spread = job.server.service, scenario.extremes(f"workloads.{job.workload}.length_spread")[1]
    prompt, answer, ratio = middle(work.input_length), middle(work.output_length), min(math.sqrt(3) * spread, WIDEST)
    if is_timed and ratio / math.sqrt(3) < spread - SAME_SPREAD:
        own = f". REQUESTS is a sample of real prompts, of {prompt:,.0f} tokens on average"
        return f"--dataset-name custom --dataset-path REQUESTS.jsonl --custom-output-len {answer:.0f}", own
    prefix = round(prompt * float(np.min(work.cache_hits)))
    options = (
        f"--dataset-name random --random-input-len {prompt - prefix:.0f} --random-output-len {answer:.0f}",
        *[f"--random-prefix-len {prefix}"] * bool(prefix),
        *[f"--random-range-ratio {ratio:.2f}"] * bool(is_timed and ratio),
    )
    return " ".join(options), ""


def _trial(
    scenario: Scenario, job: Served, rate: float | None, is_own: bool, shares: set[float], passes: Passes
) -> Trial:
    workload = job.workload
    if rate is None:
        batch = scenario.count(f"workloads.{workload}.batch")
        load, requests = f"--max-concurrency {batch}", float(ROUNDS * batch)
        seconds, outcome, dimension = requests / middle(job.point.rate), job.token_rate, d.TOKEN_RATE
    else:
        load, requests = (
            f"--request-rate {rate:g}",
            max(SERVING_TEST * rate, BEYOND_THE_TAIL / (1 - (max(shares) or 0.9))),
        )
        seconds, outcome, dimension = requests / rate, job.capacity, d.REQUEST_RATE
    name, log = f"a serving benchmark of {workload}", f"serving-{workload}"
    if rate and not is_own:
        name, log = f"{name} at {show_exact(rate, d.REQUEST_RATE)}", f"{log}-{rate:g}"
    percentiles = ",".join(f"{100 * share:g}" for share in sorted(shares) if share)
    requests_of, own = _requests(scenario, job, is_timed=bool(rate or has_targets(scenario, workload) or any(shares)))
    command = (
        f"vllm bench serve --model MODEL {requests_of} --ignore-eos {load} "
        f"--num-prompts {ceiling(requests):.0f} {f'--metric-percentiles {percentiles} ' * bool(percentiles)}"
        f"> evidence/{log}.log  # against {deployments.describe(job.server.deployment)}; "
        f"list the file under evidence, with its nodes{own}"
    )
    where = placement(scenario, node_path(scenario, workload), job.nodes)
    return Trial(name, command, job.nodes, where, SHORT_TEST + seconds, str(passes), outcome, dimension, passes.claimed)
