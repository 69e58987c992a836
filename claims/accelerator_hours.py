"""The accelerator time that a training run takes."""

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import remedies, training
from claimcheck.estimates.measured import durations
from claimcheck.estimates.workloads import job_accelerators
from claimcheck.kinds import TRAINING, claim_kind, compare
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units.dimensions import ACCELERATOR_HOURS, TIME
from claimcheck.units.show import counted, show
from claimcheck.verdicts import Advice, Judgement, Unproven

from ..models import middle


@claim_kind(
    "accelerator_hours",
    ACCELERATOR_HOURS,
    workloads=TRAINING,
    problem="Training takes more accelerator time than is claimed",
    why="The budget for the run, and the time that is left for other work, are wrong by as much.",
    topics=(Topic.TRAINING_SPEED, Topic.STORAGE, Topic.FAILURES),
)
def accelerator_hours(scenario: Scenario, claim: Claim) -> Judgement:
    """The job's accelerators times the wall time of its `tokens`, with failures and checkpoints, or its `duration`."""
    name, count = claim.workload, job_accelerators(scenario, claim)
    tokens, duration = f"workloads.{name}.tokens", f"workloads.{name}.duration"
    if tokens in scenario:
        wall, work = durations.time_for_tokens(scenario, name), f"on {scenario.input(tokens).shown} tokens"
        cause = remedies.cause_of_slowness(training.run(scenario, name))
    elif scenario.is_written(duration):
        wall, work, cause = scenario[duration], f"for {scenario.input(duration).shown}", ""
    else:
        raise Unproven(f"The proposal does not say how long {name} trains.", "State its tokens.", tokens)
    judgement = compare(claim, count * wall, ACCELERATOR_HOURS, f"Training {name} {work} takes")
    return judgement.advised(
        lambda: Advice(
            test=f"Time a few steps of {name} on this hardware.",
            working=(f"{counted(count, 'accelerator')} × {show(middle(wall), TIME)}",),
        ),
        damage=scenario.share(name) * claim.bound.shortfall(count * wall, more_is_better=False),
        cause=cause,
    )
