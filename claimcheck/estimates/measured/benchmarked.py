"""Weighs the summaries of vLLM's and SGLang's serving benchmarks."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from claimcheck.engine.readings import Observation, Reading
from claimcheck.engine.scenario import SLOWDOWN, Override, Scenario
from claimcheck.estimates import reach, service, serving
from claimcheck.estimates.measured import common, same_job, steps
from claimcheck.estimates.measured.common import Irrelevant, Source
from claimcheck.estimates.serving import Served
from claimcheck.estimates.workloads import job_devices, job_nodes, node_path
from claimcheck.evidence.records import Serving, Setup
from claimcheck.models import Real, middle
from claimcheck.models.serving.constants import ServingErrors
from claimcheck.models.serving.load import Targets
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show_exact
from claimcheck.verdicts import Estimate

CHECK = (
    "Check that it ran this model, precision and deployment on this hardware, with no cached prompts, and repeat it."
)
SAME_LENGTH = 0.05
SAME_LOAD = 0.02
SAME_SPREAD = 0.1
SAME_HITS = 0.05
KEPT_UP = 0.9
"""Of the rate that was offered. A run that served less was falling behind, however short its waits still were."""
BEYOND_A_PERCENTILE = 5
"""Requests that a run needs past a percentile, for its figure to count."""
ROUNDS = 3
"""Of its requests in flight that a run needs, to be past its start."""
AT_THE_LIMITS = ServingErrors(1e-9, 1e-9, 1e-9)


@dataclass(frozen=True)
class Benchmark:
    """A run of the proposal's own work, at its full size."""

    workload: str
    record: Serving
    is_smoother: bool = False
    """Its lengths or arrivals were more even than the proposal's, so its latencies count only against it."""

    @property
    def rate(self) -> float | None:
        """None where a limit on the requests in flight could have held arrivals back, and so hidden their wait."""
        return None if self.record.batch else self.record.request_rate

    @property
    def kept_up(self) -> bool:
        return not self.rate or (self.record.requests_per_s or 0) >= KEPT_UP * self.rate

    def has_load_of(self, job: Served) -> bool:
        own, load = (self.rate, job.rate) if job.rate is not None else (_batch(self.record), job.batch)
        return bool(own and load is not None and np.all(np.abs(own / load - 1) <= SAME_LOAD))

    def seconds(self, figure: str, share: float | None) -> float | None:
        """`first_token_s` or `per_token_s`, if the run gives it at that percentile and was long enough for it."""
        if share and (self.record.requests or 0) * (1 - share) < BEYOND_A_PERCENTILE * (1 - 1e-9):
            return None
        seconds: float | None = (getattr(self.record, figure) or {}).get(f"{100 * share:g}" if share else "mean")
        return seconds

    def missed(self, targets: Targets) -> list[str]:
        return [key for key, most in _limits(targets).items() if (self.seconds(f"{key}_s", targets.share) or 0) > most]

    def meets(self, targets: Targets) -> bool:
        is_shown = all(self.seconds(f"{key}_s", targets.share) and not self.is_smoother for key in _limits(targets))
        return bool(self.rate and self.kept_up and is_shown and not self.missed(targets))


def _limits(targets: Targets) -> dict[str, float]:
    limits = {key: float(np.min(getattr(targets, key))) for key in ("first_token", "per_token")}
    return {key: most for key, most in limits.items() if np.isfinite(most)}


def weigh(scenario: Scenario, source: Source, record: Serving) -> list[Reading]:
    workload = source.entry.workload or _only_serving(scenario)
    if scenario.word(f"workloads.{workload}.type") != "inference":
        raise source.of_something_else(f"timed serving, and {workload} does not serve")
    if other := same_job.other_job(scenario, workload, Setup(model=record.model)):
        raise source.of_something_else(other)
    if not (record.input_length and record.output_length and record.output_tokens_per_s and record.requests):
        raise Irrelevant("does not give its lengths and its rate of tokens")
    whole = job_nodes(scenario, workload)
    nodes = source.nodes(None, 1 if whole == 1 else None)
    changes = _settings(scenario, workload, record, nodes)

    def ran(base: Scenario) -> Served:
        job = serving.served(base.vary(changes), workload)
        batch = _batch(record)
        return (
            replace(job, batch=float(batch), rate=None) if batch else replace(job, rate=record.request_rate, batch=None)
        )

    reading = _compared(scenario, source, record, ran)
    is_own = nodes == whole and _has_lengths(scenario, workload, record) and _is_long_enough(record)
    cached, smoother = _more_cached(scenario, workload, record), _smoother(scenario, workload, record)
    if is_own and (cached or smoother):
        reading = replace(reading, what=f"{reading.what} {cached or smoother}")
    covers = (Benchmark(workload, record, bool(smoother)),) * (is_own and not cached)
    tier = reach.tier(scenario, node_path(scenario, workload), nodes)
    reading = replace(reading, nodes=nodes, tier=tier, workload=workload, covers=covers)
    if source.is_listed:
        return [reading]
    unvouched = steps.unvouched(source, "does not show its precision, deployment or hardware")
    is_slow = reading.state == "disagrees" and not _is_faster(scenario, record, ran)
    return [unvouched, *[steps.only_against(reading)] * (reading.state == "agrees" or is_slow)]


def benchmarks(scenario: Scenario, workload: str) -> list[tuple[str, Benchmark]]:
    """By the name of their evidence."""
    found = common.covering(scenario, Benchmark)
    return [(reading.name, run) for reading, run in found if run.workload == workload and reading.state != "impossible"]


def measured(scenario: Scenario, job: Served, figure: Callable[[Benchmark], float | None]) -> tuple[Real, str] | None:
    """A figure of the runs at the proposal's own load."""
    found: dict[str, list[Real]] = {}
    for name, run in benchmarks(scenario, job.workload):
        if run.has_load_of(job) and run.kept_up and (value := figure(run)):
            found.setdefault(name, []).append(common.repeated(value, scenario, common.TRANSFER_ERROR))
    return common.mixed(found)


def _compared(scenario: Scenario, source: Source, record: Serving, ran: Callable[[Scenario], Served]) -> Reading:
    """A run with a rate that it kept up shows its pace in the time for a token, and any other in its throughput."""
    job, pace, tokens = ran(scenario), (record.per_token_s or {}).get("mean"), record.output_tokens_per_s or 0.0
    is_paced = bool(job.rate and pace and Benchmark("", record).kept_up)
    if job.rate and not is_paced and Benchmark("", record).kept_up:
        raise Irrelevant("kept up with its rate and gives no time for a token")
    value, dimension = (pace or 0.0, d.TIME) if is_paced else (tokens, d.TOKEN_RATE)

    def figure(of: Served) -> Real:
        return of.point.per_token() if is_paced else of.speed * of.server.service.output_length

    load = f"{show_exact(float(job.rate), d.REQUEST_RATE)}" if job.rate else f"a batch of {_batch(record):,}"
    gave = f"{'took' if is_paced else 'gave'} {show_exact(value, dimension)}{' a token' * is_paced}"
    what = f"{source.name} {gave} at {load} on {counted(job.nodes, 'node')}"
    about = Reading(
        "impossible", f"{what}, which is beyond the accelerators' limits.", CHECK, bears_on=(Topic.SERVING_SPEED,)
    )
    best = figure(job.changed(errors=AT_THE_LIMITS))
    if value < np.min(best) if is_paced else value > np.max(best):
        return about
    return replace(
        about,
        state=common.state_of(value, figure(job)),
        what=f"{what}, where the model gives {Estimate.of(figure(job), dimension)}.",
        observations=(Observation(lambda base: figure(ran(base)), value, 2 * common.TRANSFER_ERROR),),
        if_right=lambda base: {SLOWDOWN + job.workload: (value / middle(figure(ran(base)))) ** (1 if is_paced else -1)},
    )


def _is_faster(scenario: Scenario, record: Serving, ran: Callable[[Scenario], Served]) -> bool:
    job, pace = ran(scenario), (record.per_token_s or {}).get("mean")
    if job.rate and pace:
        return pace < middle(job.point.per_token())
    return (record.output_tokens_per_s or 0.0) > middle(job.token_rate)


def _only_serving(scenario: Scenario) -> str:
    names = [name for name in scenario.spec.workloads if scenario.word(f"workloads.{name}.type") == "inference"]
    if len(names) != 1:
        raise Irrelevant(
            "timed serving, and " + ("does not say of which workload" if names else "no workload serves"),
            "Give its workload under evidence." * bool(names),
        )
    return names[0]


def _batch(record: Serving) -> int:
    """With no rate and no limit, all requests were sent at once."""
    return (
        0
        if record.request_rate and not record.batch
        else min(record.batch or record.requests or 0, record.requests or 0)
    )


def _is_long_enough(record: Serving) -> bool:
    return not (record.batch and record.request_rate) and (record.requests or 0) >= ROUNDS * _batch(record)


def _has_lengths(scenario: Scenario, workload: str, record: Serving) -> bool:
    ends = (
        (getattr(record, key), end)
        for key in ("input_length", "output_length")
        for end in scenario.extremes(f"workloads.{workload}.{key}")
    )
    return all(abs(own / end - 1) <= SAME_LENGTH for own, end in ends)


def _hits(record: Serving) -> float:
    return min((record.shared_prefix or 0) / (record.input_length or 1), 0.99)


def _more_cached(scenario: Scenario, workload: str, record: Serving) -> str:
    path = f"workloads.{workload}.cache_hits"
    if _hits(record) <= (scenario.extremes(path)[0] if path in scenario else 0) + SAME_HITS:
        return ""
    return f"Its prompts shared {percent(_hits(record))} of their tokens, more than is planned, so it settles nothing."


def _smoother(scenario: Scenario, workload: str, record: Serving) -> str:
    if record.request_rate and (record.burstiness or 1) > 1:
        return "Its requests came more evenly than at random, so its latencies prove nothing."
    most = scenario.extremes(f"workloads.{workload}.length_spread")[1]
    if record.length_spread is None or record.length_spread >= most - SAME_SPREAD:
        return ""
    return (
        f"Its lengths varied by {percent(record.length_spread)} and the workload's may by {percent(most)}, "
        "so its latencies prove nothing."
    )


def _settings(scenario: Scenario, workload: str, record: Serving, nodes: int) -> dict[str, Override]:
    path, whole = f"workloads.{workload}", job_nodes(scenario, workload)
    if record.batch and record.request_rate and (record.requests_per_s or 0) >= KEPT_UP * record.request_rate:
        raise Irrelevant("had both a rate and a limit on its requests in flight", "Repeat it with only one of them.")
    changes: dict[str, Override] = {f"{path}.{key}": getattr(record, key) for key in ("input_length", "output_length")}
    changes |= {f"{path}.cache_hits": _hits(record)} if record.shared_prefix else {}
    changes |= {} if record.length_spread is None else {f"{path}.length_spread": record.length_spread}
    if nodes == whole:
        return changes
    devices = nodes * scenario.count(f"{node_path(scenario, workload)}.accelerators")
    worker = service.stated_worker(scenario, f"{path}.layout")
    if service.prefill_devices(scenario, workload) or (worker and devices % worker.size):
        raise Irrelevant(f"ran on {counted(nodes, 'node')}, which do not hold the stated deployment")
    load = "request_rate" if f"{path}.request_rate" in scenario else "batch"
    share = {
        f"{path}.{load}": np.maximum(
            scenario[f"{path}.{load}"] * devices / job_devices(scenario, workload), load == "batch"
        )
    }
    return changes | share | {f"{path}.nodes": nodes, f"{path}.accelerators": devices}
