"""The list of what to judge in a proposal: its claims, the "is it enough?" questions it skips, and the checks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from claimcheck.checks import Subject
from claimcheck.engine.citations import with_citations
from claimcheck.engine.scenario import Scenario
from claimcheck.engine.site import Site
from claimcheck.kinds import ClaimKind
from claimcheck.proposal.fields import OTHER
from claimcheck.proposal.model import Claim, Proposal
from claimcheck.verdicts import Caveat, Judgement, NotApplicable, Unproven


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    kind: str
    origin: Literal["claim", "check"]
    subject: Subject
    judge: Callable[[Scenario], Judgement]
    workload: str = ""
    claim: Claim | None = None
    section: str = ""
    """Set for a question that every cluster must answer: the section that answers it."""
    always_gates: bool = False
    """Whether it gates like a claim, whatever `--gate-severity` is."""
    caveats: Callable[[Scenario], Iterable[Caveat]] = lambda _: ()


def plan(proposal: Proposal, site: Site) -> list[Task]:
    claims = [claim_task(site.kinds[claim.kind], claim) for claim in proposal.claims]
    found = (*claims, *_unclaimed(proposal, site), *_checks(proposal, site))
    return [replace(task, caveats=site.caveats) for task in found]


def claim_task(kind: ClaimKind, claim: Claim) -> Task:
    judge = partial(_judge, kind, claim)
    return Task(claim.id, kind.name, "claim", kind, judge, claim.workload, claim)


def _unclaimed(proposal: Proposal, site: Site) -> Iterator[Task]:
    claimed = {(claim.kind, claim.workload) for claim in proposal.claims}
    for kind in site.kinds.values():
        for workload in _subjects(proposal, kind.workloads):
            if kind.enough and (kind.name, workload) not in claimed:
                claim = Claim(_id(f"check:{kind.name}", workload), kind.name, workload, topics=kind.topics)
                judge = _on(workload, kind.workloads, partial(_judge_unclaimed, kind, claim))
                yield Task(claim.id, kind.name, "check", kind, judge, workload, None, kind.enough.section)


def _checks(proposal: Proposal, site: Site) -> Iterator[Task]:
    for check in site.checks:
        for workload in _subjects(proposal, check.workloads):
            judge = _on(workload, check.workloads, check.judge)
            yield Task(_id(check.id, workload), check.kind, "check", check, judge, workload)


def _subjects(proposal: Proposal, types: tuple[str, ...]) -> list[str]:
    """The workloads of these types. With none, one task still runs, so that `results` lists every check."""
    names = [
        name for name in proposal.spec.workloads if proposal.inputs[f"workloads.{name}.type"].value in (*types, OTHER)
    ]
    return names if types and names else [""]


def _id(stem: str, workload: str) -> str:
    return f"{stem}:{workload}" if workload else stem


def _on(
    workload: str, types: tuple[str, ...], judge: Callable[[Scenario, str], Judgement]
) -> Callable[[Scenario], Judgement]:
    def bound(scenario: Scenario) -> Judgement:
        if types and not workload:
            raise NotApplicable(f"The proposal has no {' or '.join(types)} workload.")
        if workload:
            scenario.choice(f"workloads.{workload}.type")
        return judge(scenario, workload)

    return bound


def _judge(kind: ClaimKind, claim: Claim, scenario: Scenario) -> Judgement:
    if kind.workloads and not claim.workload:
        what = f"The claim is about a {' or '.join(kind.workloads)} workload, and the proposal has none."
        raise Unproven(what, fix="Describe one under workloads.", at="workloads")
    if claim.workload:
        scenario.choice(f"workloads.{claim.workload}.type")
    return with_citations(lambda variant: kind.judged(variant, claim), scenario, claim.evidence)


def _judge_unclaimed(kind: ClaimKind, claim: Claim, scenario: Scenario, workload: str) -> Judgement:
    if kind.enough:
        kind.enough.applies(scenario, workload)
    return kind.judge(scenario, claim)
