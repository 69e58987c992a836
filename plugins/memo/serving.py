"""The memo's two paragraphs, and the figures behind its questions, where the main work is serving."""

import math
from dataclasses import replace

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import deployments, service, serving
from claimcheck.estimates.breakdown import TRAFFIC, bottleneck
from claimcheck.estimates.measured import benchmarked
from claimcheck.estimates.serving import Served
from claimcheck.estimates.serving_advice import at_percentile
from claimcheck.estimates.workloads import has_model, local_unit, node_path
from claimcheck.review import Memo
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, percent, show

from ...models import middle

LONGER = 4
"""Times the length at which the design is tried."""
STRETCHED = {
    "input_length": "prompts grow, as with documents or long conversations",
    "output_length": "answers grow, as they do when a model reasons",
}


def memo(scenario: Scenario, workload: str, network: str, hedge: str) -> Memo:
    job, unit = serving.served(scenario, workload), local_unit(scenario, workload)
    plan, model = job.server.deployment, "its model" if has_model(scenario, workload) else "a typical model"
    kind = deployments.network_traffic(plan, scenario.count(f"{node_path(scenario, workload)}.scale_up.domain"))
    where = f"takes {counted(int(plan.decoding.size), 'accelerator')}"
    where += (
        f", and {TRAFFIC[kind]} crosses the network, where {network}" if kind else f", and no traffic leaves a {unit}"
    )
    built = (
        f"This design is built for serving: a copy of {model} {where}. "
        f"On {counted(job.nodes, 'node')}, {workload} would {_carries(scenario, job)}{hedge}, "
        f"and is bound by {bottleneck(job)}."
    )
    return Memo(optimized_for=built, wrong_if=_wrong_if(scenario, job))


def _carries(scenario: Scenario, job: Served) -> str:
    if job.rate is None:
        return f"generate about {show(middle(job.token_rate), d.TOKEN_RATE)}"
    within = f" within its targets {at_percentile(job.targets.share)}" * service.has_targets(scenario, job.workload)
    runs = [run for _, run in benchmarked.benchmarks(scenario, job.workload) if run.rate]
    met = max((run.rate or 0.0 for run in runs if run.meets(job.targets)), default=0.0)
    missed = min((run.rate or 0.0 for run in runs if run.missed(job.targets) or not run.kept_up), default=math.inf)
    if not met <= middle(job.capacity) <= missed:
        bound = (
            f"less than {show(missed, d.REQUEST_RATE)}"
            if middle(job.capacity) > missed
            else f"at least {show(met, d.REQUEST_RATE)}"
        )
        return f"serve {bound}{within}, as measured"
    return (
        f"serve {f'about {show(middle(job.capacity), d.REQUEST_RATE)}' if middle(job.capacity) else 'no load'}{within}"
    )


def _wrong_if(scenario: Scenario, job: Served) -> str:
    """At the medians, and in the same deployment."""
    typical = serving.in_deployment(scenario.at_medians(), job.workload, job.server.deployment)
    work = typical.server.service
    if not typical.server.fits:
        return "It is the wrong design for this model, whose weights leave no room for a request's cache."

    def rate(of: Served) -> float:
        return float(of.point.rate if of.rate is None else of.capacity if typical.capacity else of.best.most_rate)

    kept = {
        key: rate(typical.changed(service=replace(work, **{key: LONGER * getattr(work, key)}))) / rate(typical)
        for key in STRETCHED
    }
    worst = min(kept, key=kept.__getitem__)
    serves = f"{percent(kept[worst])} as many requests" if kept[worst] else "none within its targets"
    serves += " with no regard to its targets" * (typical.rate is not None and not typical.capacity)
    return (
        f"It is the wrong design if {STRETCHED[worst]}. At {LONGER * getattr(work, worst):,.0f} tokens, "
        f"{LONGER} times what is planned, it would serve {serves}."
    )
