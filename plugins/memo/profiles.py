"""What bounds each workload."""

from contextlib import suppress

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import deployments, layouts, serving, training
from claimcheck.estimates.breakdown import bottleneck, bytes_leaving_node, step_parts
from claimcheck.estimates.workloads import is_training, primary
from claimcheck.review import Profile
from claimcheck.verdicts import Unproven

from ...models import middle
from .charts import guessed_links, guessed_work


def profiles(scenario: Scenario) -> tuple[Profile, ...]:
    """The main workload first. One that cannot be modelled is left out."""
    found = []
    for name in sorted(scenario.spec.workloads, key=lambda name: name != primary(scenario)):
        with suppress(Unproven):
            found.append((_training if is_training(scenario, name) else _inference)(scenario, name))
    return tuple(found)


def _training(scenario: Scenario, workload: str) -> Profile:
    run = training.run(scenario, workload)
    leaving = bytes_leaving_node(run)
    return Profile(
        workload=workload,
        bound_by=bottleneck(run),
        layout=layouts.describe(run.job.layout),
        seconds=step_parts(run),
        bytes_leaving_node=leaving,
        defaults=(*guessed_work(scenario, workload), *(guessed_links(scenario, workload) if leaving else ())),
    )


def _inference(scenario: Scenario, workload: str) -> Profile:
    job = serving.served(scenario, workload)
    point, later = job.point, job.server.service.output_length - 1
    own = middle(point.delays[-1].mean)
    waiting = {} if job.is_overloaded else {"waiting": max(middle(point.first_token()) - own, 0.0)}
    return Profile(
        workload=workload,
        bound_by=bottleneck(job),
        layout=deployments.describe(job.server.deployment),
        seconds={**waiting, "reading the prompt": own, "generating": middle(later * point.per_token())},
        defaults=guessed_work(scenario, workload),
    )
