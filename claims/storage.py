"""Whether storage takes the checkpoint burst, feeds the reads and holds the data."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import failures, storage
from claimcheck.estimates.margins import TINY, assured, covers, least_for, mean_share, raising
from claimcheck.estimates.measured import durations
from claimcheck.estimates.storage import READ, WRITE
from claimcheck.estimates.workloads import job_accelerators, job_nodes, main_training, main_workloads, node_path, to_get
from claimcheck.kinds import TRAINING, Enough, claim_kind, way_out
from claimcheck.proposal.defaults import FLEET_NODE_SIZE
from claimcheck.proposal.model import Claim
from claimcheck.proposal.words import words
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import show, show_exact
from claimcheck.verdicts import Advice, Bound, BreakEven, Estimate, Judgement, NotApplicable, Outcome, worst_of

from ..models import Real, larger, middle, smaller

FILESYSTEM = "storage.filesystem"
CAPACITY = "storage.capacity"
TOLERATED_PAUSE = 0.05
"""Where no write time is stated: the share of its interval for which a synchronous save may stop the job."""
WHY_WRITES = "A save that takes longer than planned stops the job for longer, or leaves more work to redo."
WHY_READS = "Accelerators wait for their data, and every restart waits for its checkpoint."
_SINGLE_SERVER = re.compile(r"(?i)(?<![a-z])(nfs|smb|cifs)")
_OBJECT_STORE = re.compile(r"(?i)(?<![a-z])(s3|object|gcs|blob|minio|swift|rgw)")


def _saves(scenario: Scenario, workload: str) -> None:
    is_main = workload in (main_training(scenario), *main_workloads(scenario))
    if scenario.spec.workloads[workload].checkpoint is None and not is_main:
        raise NotApplicable(f"The lesser workload {workload} states no checkpoints.")


@claim_kind(
    "storage_bandwidth",
    d.BANDWIDTH,
    title="Storage is fast enough",
    workloads=TRAINING,
    enough=Enough(_saves, "storage"),
    problem="Storage is too slow",
    why=WHY_WRITES,
    topics=(Topic.WRITES, Topic.STORAGE),
    accelerators=job_accelerators,
)
def storage_bandwidth(scenario: Scenario, claim: Claim) -> Judgement:
    """The write rate that saves a checkpoint in its `write_time`, against the narrowest path; reads must be fed too."""
    writes = _writes(scenario, claim)
    if not scenario.is_written(WRITE) or not scenario.is_written(READ):
        return writes
    reads = _reads(scenario, claim.workload, advised=0.0)
    if worst_of([writes, reads]) is writes:
        return writes
    return replace(reads, what=f"{writes.what} {reads.what}", value=writes.value, bound=writes.bound)


@modelled_check(
    "read_throughput",
    "Reads keep up with training",
    "medium",
    workloads=TRAINING,
    problem="Reads are too slow",
    why=WHY_READS,
)
def read_throughput(scenario: Scenario, workload: str) -> Judgement:
    """The dataset and a restore must be fed, and no less than the vendors' lowest advice."""
    _saves(scenario, workload)
    devices = job_nodes(scenario, workload) * scenario.count(f"{node_path(scenario, workload)}.accelerators")
    advised = scenario.extremes("assumptions.read_bandwidth_per_node")[0] * devices / FLEET_NODE_SIZE
    if not scenario.is_written(READ):
        return unstated(READ, f"Vendors advise {show(advised, d.BANDWIDTH)} or more.")
    return _reads(scenario, workload, advised)


@modelled_check(
    "storage_capacity",
    "Storage holds the datasets and checkpoints",
    "high",
    problem="Storage is too small",
    why="A save to a full filesystem fails, and takes the job with it.",
)
def storage_capacity(scenario: Scenario, _: str) -> Judgement:
    need = storage.capacity_needed(scenario)
    if not np.any(need):
        raise NotApplicable("No workload has a dataset or checkpoints.")
    value = Estimate.of(need, d.BYTES)
    asks = f"Datasets and the checkpoints that are kept need {value}"
    if CAPACITY not in scenario:
        return unstated(CAPACITY, f"{asks}.", value)
    outcome = Outcome.of(scenario[CAPACITY] - need)
    return Judgement(
        outcome,
        what=f"{asks}, and there is {scenario.input(CAPACITY).shown}.",
        value=value,
        bound=Bound(at_most=scenario.median(CAPACITY)),
        at=CAPACITY,
        advise=partial(
            raising, CAPACITY, need, d.BYTES, f"{to_get(scenario).title()} {{}}, or keep fewer checkpoints."
        ),
    )


@modelled_check(
    "parallel_filesystem",
    "The filesystem suits checkpoint bursts",
    "medium",
    problem="NFS cannot take the checkpoints",
    why="Every node writes at once, and one NFS server takes them in turn.",
)
def parallel_filesystem(scenario: Scenario, _: str) -> Judgement:
    """NFS passes only on a stated bandwidth that carries the burst."""
    workload = main_training(scenario)
    if FILESYSTEM not in scenario:
        return unstated(FILESYSTEM)
    name = scenario.choice(FILESYSTEM)
    if not _SINGLE_SERVER.search(name):
        return Judgement(Outcome.known(True), f"Checkpoints go to {name}, which is not NFS.", at=FILESYSTEM)
    need = storage.checkpoint_size(scenario, workload) / _save_time_allowed(scenario, workload)[0]
    stated = scenario.is_written(WRITE)
    rate = f"at {scenario.input(WRITE).shown}" if stated else "with no stated bandwidth"
    return Judgement(
        Outcome.of(scenario[WRITE] - need) if stated else Outcome.known(False),
        what=f"Checkpoints go to {name}, {rate}, in bursts of {Estimate.of(need, d.BANDWIDTH)}.",
        fix="Use a parallel filesystem, or an NFS appliance that is shown to carry the burst.",
        cause="checkpoints" if stated else "storage",
        at=FILESYSTEM,
    )


@modelled_check(
    "object_cache",
    "Training does not read straight from object storage",
    "medium",
    problem="Training reads straight from object storage",
    why="Each request takes tens of milliseconds and is rate-limited, so the accelerators wait for data.",
)
def object_cache(scenario: Scenario, _: str) -> Judgement:
    main_training(scenario)  # not applicable if there is none
    path = "practices.object_cache"
    if path not in scenario and not (FILESYSTEM in scenario and _OBJECT_STORE.search(scenario.choice(FILESYSTEM))):
        raise NotApplicable("Training is not said to read from object storage.")
    cached = path in scenario and scenario.flag(path)
    return Judgement(
        Outcome.known(cached),
        what=f"Training reads from object storage {'through a cache' if cached else 'with no cache declared'}.",
        fix="Stage the data on local NVMe or a filesystem cache, and declare that practice.",
        at=path if path in scenario else FILESYSTEM,
    )


def _writes(scenario: Scenario, claim: Claim) -> Judgement:
    workload = claim.workload
    size = storage.checkpoint_size(scenario, workload)
    allowed, basis = _save_time_allowed(scenario, workload)
    need = size / allowed
    value, point = Estimate.of(need, d.BANDWIDTH), least_for(WRITE, need, d.BANDWIDTH)
    asks = f"Saving the {show(middle(size), d.BYTES)} of {workload} {basis} takes {value}"
    if not scenario.is_written(WRITE):
        what = f"{asks}, and the proposal does not give {words(WRITE)}."
        fix = f"State it: it must be {point.shown} or more{way_out(scenario, claim, 'storage')}."
        advise = partial(Advice, fix=fix, edits=point.edit, break_even=point)
        return Judgement(
            Outcome("unproven"), what, value=value, cause="storage", at=WRITE, omission="input", advise=advise
        )
    rate = storage.narrowest(scenario, workload)
    limit = smaller(rate, claim.bound.window[1])
    narrowest, advice = _narrowest(scenario, claim, rate, limit, point)
    working = (
        f"write rate = {show(middle(size), d.BYTES)} ÷ {show(middle(allowed), d.TIME)} = {value}",
        f"narrowest path: {Estimate.of(rate, d.BANDWIDTH)}",
    )
    test = "Measure sustained writes from the compute nodes with IOR."
    return Judgement(
        covers(limit, need),
        what=f"{asks}, and {narrowest}.",
        value=value,
        bound=Bound(at_most=middle(limit)),
        damage=scenario.share(workload) * failures.budget(scenario, workload).loss_against(allowed),
        cause="checkpoints",
        at=WRITE,
        advise=partial(replace, advice, test=test, working=working),
    )


def _narrowest(scenario: Scenario, claim: Claim, rate: Real, limit: Real, point: BreakEven) -> tuple[str, Advice]:
    """Whichever of the storage, the links to it and the claim allows least, and what to do about it."""
    if middle(limit) < middle(rate):
        return f"the claim is {claim.bound.describe(d.BANDWIDTH)}", Advice(fix=f"Allow {point.shown}.")
    links = storage.links(scenario, claim.workload)
    if middle(links) < scenario.median(WRITE):
        what = f"the nodes' links to storage carry {Estimate.of(links, d.BANDWIDTH)}"
        return what, Advice(fix="Give the nodes faster storage adapters, or allow longer for a save.")
    seconds = assured(storage.checkpoint_size(scenario, claim.workload) / rate)
    fix = f"{to_get(scenario).title()} {point.shown} of sustained writes, or plan for saves of {show(seconds, d.TIME)}."
    return f"the storage takes {scenario.input(WRITE).shown}", Advice(fix=fix, edits=point.edit, break_even=point)


def _save_time_allowed(scenario: Scenario, workload: str) -> tuple[Real, str]:
    """With how to say it. An asynchronous save has until the next one starts."""
    path = f"workloads.{workload}.checkpoint"
    write_time, interval = f"{path}.write_time", partial(failures.interval, workload=workload)
    is_background = scenario.choice(f"{path}.mode") == "asynchronous"
    overlaps = is_background and middle(scenario.get(write_time, 0.0)) > middle(interval(scenario.at_medians()))
    if write_time in scenario and not overlaps:
        return scenario[write_time], f"in {scenario.input(write_time).shown}"
    if is_background:
        return interval(scenario), "before the next save"
    return TOLERATED_PAUSE * interval(scenario), f"in {TOLERATED_PAUSE:.0%} of its interval"


def _reads(scenario: Scenario, workload: str, advised: float) -> Judgement:
    """One pass over the dataset in a run, and the checkpoint within a restart."""
    dataset = f"workloads.{workload}.dataset_size"
    stream = scenario[dataset] / durations.wall_time(scenario, workload) if dataset in scenario else 0.0
    restart = larger(scenario[failures.RESTART], 1.0)
    own = larger(stream, storage.checkpoint_size(scenario, workload) / restart)
    need, supply = larger(own, advised), storage.narrowest(scenario, workload, READ)
    value = Estimate.of(need, d.BANDWIDTH)
    outcome = covers(supply, need)
    is_fed = Outcome.of(supply - own).holds
    if advised > middle(own):
        asks = f"Vendors advise reads of {value} or more for {workload}"
    else:
        asks = f"Reading the data of {workload}, and restoring it within a restart, takes {value}"
    budget = failures.budget(scenario, workload)
    kept = smaller(supply / larger(stream, TINY), 1.0) * budget.goodput / replace(budget, restart=restart).goodput
    return Judgement(
        outcome,
        what=f"{asks}, and the storage gives {show_exact(middle(supply), d.BANDWIDTH)}.",
        why=WHY_READS,
        value=value,
        bound=Bound(at_most=middle(supply)),
        damage=None if is_fed else scenario.share(workload) * mean_share(1 - kept),
        severity="medium",
        cause="reads",
        at=READ,
        advise=partial(raising, READ, need, d.BANDWIDTH, f"{to_get(scenario).title()} {{}} of sustained reads."),
    )
