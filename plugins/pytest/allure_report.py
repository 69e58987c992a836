"""Describes each test to Allure. Its history id comes from the proposal's path and the result's id alone."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import uuid4

import allure
import allure_commons
import pytest
from allure_commons import model2, utils

from claimcheck.files import git
from claimcheck.review import InputRecord, Result, Review

from ..reporters import markdown, spreadsheet, wording
from ..reporters.allure_history import CLAIM, EARLIER_ID, PROPOSAL, RUN
from ..reporters.allure_trail import suite_name
from ..reporters.line_comments import waiver_terms
from ..reporters.revisions import Run, state
from ..reporters.terminal import printable
from .tracker import key_of

_SEVERITIES = {"blocking": "blocker", "high": "critical", "medium": "normal", "low": "minor"}
_STATUSES = {"approve": "passed", "revise": "failed", "reject": "failed", "invalid": "broken", "incomplete": "broken"}
_dynamic: Any = allure.dynamic
_model: Any = model2
_utils: Any = utils


def describe_proposal(request: pytest.FixtureRequest, outline: Review) -> None:
    _place(request, outline, "Proposal", f"The proposal is {'not ' * bool(outline.errors)}valid", "blocking")
    _attach_inputs(item for item in outline.inputs if item.origin in ("stated", "assumed"))


def describe_result(request: pytest.FixtureRequest, outline: Review, result: Result) -> None:
    waivers = [waiver for waiver in outline.waivers if result.waived and waiver.result == result.id]
    terms = "".join(f" by {waiver.owner} until {waiver.expires}" for waiver in waivers)
    test = _place(request, outline, f"{result.origin.capitalize()}s", _title(result, terms), result.severity)
    _dynamic.description(
        _paragraphs([*map(waiver_terms, waivers), result.what, result.assumes, result.why, result.fix])
    )
    if result.origin == "claim":
        _dynamic.label(CLAIM, result.id)
    for waiver in waivers:
        _dynamic.tag("waived")
        _dynamic.label("waiver owner", waiver.owner)
        _dynamic.label("waiver expires", str(waiver.expires))
    # Excluded from the history id, or every change of a figure would start a new history.
    _dynamic.parameter("verdict", result.verdict, excluded=True)
    if result.value:
        _dynamic.parameter("value", result.value.shown, excluded=True)
    _attach_inputs(item for item in outline.inputs if item.path in result.inputs)
    lines = [f"{result.location}  {result.id} {state(result)}.", *map(waiver_terms, waivers)]
    lines += [result.error or result.what, result.condition and f"It is left to acceptance: {result.condition}"]
    message = "\n".join(map(printable, filter(None, lines)))
    working = (
        message,
        result.break_even.shown if result.break_even else "",
        result.fix,
        *result.working,
        *([f"rests on: {', '.join(result.rests_on)}"] if result.rests_on else []),
    )
    allure.attach("\n".join(filter(None, working)), name="working", attachment_type=allure.attachment_type.TEXT)
    from ..reporters import plots  # matplotlib is slow to import

    for plot in plots.of_result(outline, result):
        allure.attach(plot.svg(), name=plot.title, attachment_type=allure.attachment_type.SVG)
    request.addfinalizer(partial(_conclude, test, result, message))


def record_decision(config: pytest.Config, file: Path, review: Review) -> None:
    """One more result, which is no test: only the process that reports knows whether every test came back."""
    key, proposal, run = key_of(file, config), _folder(file, config), Run.of(review)
    earlier = _utils.md5(key, "decision")
    labels = {"parentSuite": suite_name(review.name, proposal), "suite": "Proposal", PROPOSAL: proposal}
    labels |= {"severity": _SEVERITIES["blocking"], RUN: run.model_dump_json(), EARLIER_ID: _utils.md5(earlier)}
    audit = _audit(review, run)
    reason, now = wording.reason(review), _utils.now()
    unseen = [f"Out of scope, {section}: {why}" for section, why in review.out_of_scope.items()]
    result = _model.TestResult(
        uuid=str(uuid4()),
        name=f"Decision: {review.decision}",
        fullName=f"{key}#decision",
        historyId=earlier,
        testCaseId=_utils.md5(proposal, "#decision"),
        status=_STATUSES[review.decision],
        statusDetails=_model.StatusDetails(message=reason),
        description=_paragraphs([reason, *wording.conditions(review), *wording.waivers(review), *unseen]),
        labels=[_model.Label(name, value) for name, value in (labels | audit).items()],
        attachments=[
            _attachment("audit trail", spreadsheet.text([("what", "which"), *audit.items()]), "CSV"),
            _attachment("review.md", markdown.render(review), "TEXT"),
            _attachment("review.json", review.as_json(), "JSON"),
        ],
        start=now,
        stop=now,
    )
    allure_commons.plugin_manager.hook.report_result(result=result)


def _audit(review: Review, run: Run) -> dict[str, str]:
    audit = review.audit
    facts = {
        "decision": review.decision,
        "reviewed on": run.day,
        "git commit": run.commit,
        **{f"SHA-256 of {name}": digest for name, digest in audit.files.items()},
        **{f"version of {name}": version for name, version in audit.versions.items()},
    }
    return {name: value for name, value in facts.items() if value}


def _attachment(name: str, text: str, type_name: str) -> Any:
    kind = allure.attachment_type[type_name]
    source = f"{uuid4()}-attachment.{kind.extension}"
    allure_commons.plugin_manager.hook.report_attached_data(body=text.encode(errors="replace"), file_name=source)
    return _model.Attachment(name=name, source=source, type=kind.mime_type)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(map(markdown.escape, filter(None, texts)))


def _title(result: Result, terms: str) -> str:
    """A result's own title says that all is well, so only one that holds may carry it."""
    is_claim = result.origin == "claim"
    if result.verdict == "holds" and not result.attested_by:
        return f"{result.id}: {result.title}" if is_claim else result.title
    if result.verdict == "unproven" and result.problem and not (is_claim or result.waived or result.error):
        return result.problem + (f" ({result.workload})" if result.workload and result.missing else "")
    name = f"{result.id.removeprefix('check:')} {state(result)}{terms}"
    return f"{name}. {result.problem}" if result.problem and (result.verdict == "fails" or result.missing) else name


def _place(request: pytest.FixtureRequest, outline: Review, suite: str, title: str, severity: str) -> Any:
    """allure-pytest's id is the same for `a.b/` and `a/b/`, and for any two proposals that are each pytest's root."""
    proposal = _folder(request.path, request.config)
    _dynamic.title(title)
    _dynamic.severity(_SEVERITIES[severity])
    _dynamic.parent_suite(suite_name(outline.name, proposal))
    _dynamic.suite(suite)
    _dynamic.label(PROPOSAL, proposal)
    listener: Any = request.config.pluginmanager.get_plugin("allure_listener")
    test = listener.allure_logger.get_test(None)
    _dynamic.label(EARLIER_ID, _utils.md5(test.testCaseId))
    test.testCaseId = _utils.md5(proposal, "#", suite)
    return test


def _conclude(test: Any, result: Result, message: str) -> None:
    """After allure-pytest has had its say, in which a waived failure is a skipped test with a traceback."""
    if test.status == "broken" or (test.status == "failed" and not result.gates):
        return
    test.statusDetails = _model.StatusDetails(message=message)
    if result.gates or result.waived:
        test.status = "failed"


def _folder(file: Path, config: pytest.Config) -> str:
    """The same from any working directory: from the top of the repository, or else from pytest's configuration."""
    root = _root_in_repository(config.rootpath)
    if not file.is_relative_to(config.rootpath) or (root is None and not config.inipath):
        return file.parent.as_posix()
    return str(PurePosixPath(root or "", key_of(file, config)).parent)


@cache
def _root_in_repository(root: Path) -> str | None:
    is_inside, _, prefix = git.ask(root, "rev-parse", "--is-inside-work-tree", "--show-prefix").partition("\n")
    return prefix if is_inside == "true" else None


def _attach_inputs(inputs: Iterable[InputRecord]) -> None:
    rows = [("input", "value", "origin", "source"), *((i.path, i.shown, i.origin, i.source) for i in inputs)]
    allure.attach(spreadsheet.text(rows), name="inputs", attachment_type=allure.attachment_type.CSV)
