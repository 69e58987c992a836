"""HPC work: what the review cannot say of it, and what it still can."""

from functools import partial

from claimcheck.checks import modelled_check, unstated
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import storage
from claimcheck.estimates.margins import covers, raising
from claimcheck.estimates.storage import READ
from claimcheck.estimates.workloads import hpc_share, hpc_workloads
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, percent, show_exact
from claimcheck.verdicts import Advice, Bound, Estimate, Judgement, NotApplicable, Outcome

from ..models import middle


@modelled_check("work_timed", "All the work is timed by a model", "medium")
def work_timed(scenario: Scenario, _: str) -> Judgement:
    """It keeps an approval of the machine from being read as one of the work."""
    if not (names := hpc_workloads(scenario)):
        raise NotApplicable("No workload is HPC work.")
    share = percent(hpc_share(scenario))
    return Judgement(
        Outcome("unproven"),
        what=f"The speed, memory and lost time of {listed(names)} were not checked: that is {share} of the work.",
        why="No model here times HPC work, so the decision is on the machine alone.",
        fix="Time your own codes on it. If the work trains or serves a model, give it that type.",
        at=f"workloads.{names[0]}.type",
    )


@modelled_check(
    "hpc_reads",
    "Storage feeds the HPC work",
    "high",
    workloads=("hpc",),
    problem="Reads are too slow",
    why="A job cannot end before it has read its data.",
)
def hpc_reads(scenario: Scenario, workload: str) -> Judgement:
    """The least that a job needs is one pass over its data in its stated duration."""
    size, duration = f"workloads.{workload}.dataset_size", f"workloads.{workload}.duration"
    if size not in scenario or not scenario.is_written(duration):
        raise NotApplicable(f"{workload} does not give both its data and its duration.")
    need = scenario[size] / scenario[duration]
    value = Estimate.of(need, d.BANDWIDTH)
    asks = f"Reading the data of {workload} once in {scenario.input(duration).shown} takes {value}"
    if not scenario.is_written(READ):
        return unstated(READ, f"{asks}.", value)
    supply = storage.narrowest(scenario, workload, READ)
    more = partial(raising, READ, need, d.BANDWIDTH, "Provide {} of sustained reads.")
    is_storage = middle(scenario[READ]) < middle(need)
    return Judgement(
        covers(supply, need),
        what=f"{asks}, and the job can read {show_exact(middle(supply), d.BANDWIDTH)}.",
        value=value,
        bound=Bound(at_most=middle(supply)),
        at=READ,
        advise=more if is_storage else partial(Advice, fix="Give the job more nodes, or them faster links to storage."),
    )
