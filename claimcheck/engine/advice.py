"""Adds advice to results that have been judged: a title, a fix with its price, a break-even and the working.

Fixes are worked out together. Each is for the design as the fixes of earlier topics leave it.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from claimcheck.engine import guesses, results
from claimcheck.engine.results import Judged
from claimcheck.engine.scenario import MODEL_ERROR, SCOPE, Scenario
from claimcheck.engine.site import Site
from claimcheck.engine.tasks import Task
from claimcheck.engine.trials import Settlement, Trial, cheapest
from claimcheck.errors import describe_crash
from claimcheck.models import middle
from claimcheck.proposal.words import mid_sentence, words
from claimcheck.review import Result, Threshold, Value
from claimcheck.topics import MENDED_IN_ORDER, Topic, stage_of
from claimcheck.units.dimensions import MONEY
from claimcheck.verdicts import Advice, BreakEven, Estimate, Judgement, NotApplicable, Unproven, rank

OPEN = ("fails", "unproven")


@dataclass
class Adviser:
    scenario: Scenario
    site: Site
    tasks: Mapping[str, Task]
    judged: Callable[[str], Judged]
    gates: Callable[[str], bool]
    trials: Callable[[], list[Trial]]
    _results: dict[str, Result] = field(default_factory=dict)
    _stages: dict[int, tuple[Scenario, dict[str, Any]]] = field(default_factory=dict)

    def result(self, result_id: str) -> Result:
        if result_id not in self._results:
            judged = self.judged(result_id)
            try:
                fields = self._fields(judged)
            except BaseException as error:
                fields = {"error": f"The advice of {result_id} crashed: {describe_crash(error)}", "gates": True}
            self._results[result_id] = judged.result.model_copy(update=fields)
        return self._results[result_id]

    def mended(self, stage: int = len(MENDED_IN_ORDER)) -> tuple[Scenario, dict[str, Any]]:
        """The design with the fixes of all earlier stages that gate, and their edits."""
        if not stage:
            return self.scenario, {}
        if stage not in self._stages:
            before, edits = self.mended(stage - 1)
            names = [name for name, task in self.tasks.items() if stage_of(task.subject.topics) == stage - 1]
            own = sorted(map(self.result, filter(self.gates, names)), key=lambda r: (rank(r.severity), r.damage or 0.0))
            more = {path: value for result in own for path, value in result.edits.items()}
            self._stages[stage] = before.edited(more), edits | more
        return self._stages[stage]

    def _fields(self, judged: Judged) -> dict[str, Any]:
        result, judgement, task = judged.result, judged.judgement, judged.task
        advice = _advice(judgement)
        shown = {"break_even": _threshold(advice.break_even), "working": advice.working}
        if result.verdict not in OPEN:
            return shown
        is_minor = bool(result.omits) or result.out_of_scope or bool(result.error)
        start, remedy = (self.scenario, advice) if is_minor else self._after_the_others(judged, advice)
        settlement = cheapest(judgement.outcome.margin, self.trials(), task.claim) if judged.is_open else None
        first = (*_to_settle(judged, advice, settlement, self.scenario), *remedy.edited_by)
        last = (_still_short(judged, start, remedy), *remedy.steps, _main_doubt(judged, self.scenario))
        steps = tuple(dict.fromkeys(filter(None, (*first, *last))))
        return shown | {
            "problem": _problem(judged, advice),
            "assumes": "" if is_minor or result.missing else guesses.assumes(task.judge, self.scenario, result.verdict),
            "why": advice.why or task.subject.why,
            "fix": " ".join(steps),
            "steps": steps,
            "remedy": " ".join(remedy.edited_by),
            "follows": remedy.follows,
            "edits": dict(remedy.edits),
            "fix_cost": None if is_minor else self._price(start, remedy.edits),
            "settled_by": settlement.trial.name if settlement else "",
        }

    def _after_the_others(self, judged: Judged, alone: Advice) -> tuple[Scenario, Advice]:
        result = judged.result
        start, earlier = self.mended(stage_of(result.topics))
        moved = self.scenario.proposal.differences(start.proposal) if earlier else set()
        if moved.isdisjoint((*result.inputs, *result.missing)):
            return start, alone
        again = results.judge(judged.task, start)
        if again.result.error:
            return start, alone
        if again.result.verdict not in OPEN or (result.missing and set(result.missing) <= earlier.keys()):
            shared = {path: value for path, value in earlier.items() if path in (*alone.edits, *result.missing)}
            return start, Advice(fix="The other fixes mend this too.", edits=shared, follows=True)
        after = alone if Topic.PRACTICE in result.topics else _advice(again.judgement)
        has_moved = after.edits.keys() == alone.edits.keys() and after.edits != alone.edits
        return start, after.before(Advice(fix="That allows for the other fixes." * has_moved))

    def _price(self, start: Scenario, edits: Mapping[str, Any]) -> Value | None:
        """What the edits add to the purchase price, where that can be said and is not nothing."""
        if not edits or (before := self.site.price(start)) is None:
            return None
        changed = start.edited(edits)
        prices = [self.site.price(each) for each in (changed, changed.at_medians(), start.at_medians())]
        if prices[0] is None or prices[1] is None or prices[2] is None:
            return None
        extra, typical = Estimate.of(prices[0] - before, MONEY), middle(prices[1] - prices[2])
        # At the medians, as `fix` prices it.
        return Value.of(replace(extra, median=min(max(typical, extra.low), extra.high))) if extra.low > 0 else None


def _advice(judgement: Judgement) -> Advice:
    with suppress(Unproven, NotApplicable):
        return judgement.advice()
    return Advice(why=judgement.why, fix=judgement.fix)


def _still_short(judged: Judged, start: Scenario, remedy: Advice) -> str:
    """A fix may be worth making and still not reach the figure that was claimed."""
    if not remedy.edits or not judged.result.claimed or judged.result.measured_by:
        return ""
    after = results.judge(judged.task, start.edited(remedy.edits)).result
    outlook = {"fails": "so the claim must change too", "unproven": "which may still miss the claim"}.get(after.verdict)
    return f"The figure is then {after.value.shown}, {outlook}." if after.value and outlook else ""


def _problem(judged: Judged, advice: Advice) -> str:
    subject, result = judged.task.subject, judged.result
    title = mid_sentence(subject.title)
    if result.verdict == "fails":
        return advice.problem or subject.problem or f"Not met: {title}"
    if result.missing:
        return f"Not given: {words(result.missing[0])}"
    return f"Not shown: {title}"


def _to_settle(judged: Judged, advice: Advice, settlement: Settlement | None, scenario: Scenario) -> Iterator[str]:
    """A result that its samples leave open starts with the input to pin down, or the test to run."""
    driver = judged.result.driver
    is_input = not driver.startswith((MODEL_ERROR, "assumptions."))
    if judged.is_open and is_input:
        yield f"Pin down {words(driver)}, now {scenario.proposal.inputs[driver].shown}."
    if judged.is_open:
        yield str(settlement or ("" if is_input else advice.test))


def _main_doubt(judged: Judged, scenario: Scenario) -> str:
    """Where that is nothing that the author could state."""
    driver = judged.result.driver if judged.is_open else ""
    if driver.startswith(MODEL_ERROR):
        return f"Most of the doubt is the model's own error in {driver.removeprefix(MODEL_ERROR).partition(SCOPE)[0]}."
    if driver.startswith("assumptions."):
        return f"Most of the doubt is {words(driver)}, taken as {scenario.proposal.inputs[driver].shown}."
    return ""


def _threshold(point: BreakEven | None) -> Threshold | None:
    if point is None:
        return None
    holds: Any = "from" if point.upwards else "up to"
    return Threshold(path=point.path, value=point.value, unit=point.dimension.unit, holds=holds, shown=str(point))
