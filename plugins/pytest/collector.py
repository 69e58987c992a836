"""`proposal.yaml` as a test module: one test that it is valid, and one parametrized test for each claim and check."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from claimcheck.engine.reviewer import Reviewer
from claimcheck.engine.tasks import Task
from claimcheck.review import Result

from ..reporters.terminal import printable
from .config import hooks_at, records_allure, settings_of
from .tracker import ATTACHMENT, key_of

_ORIGINS = ("claim", "check")
_PYTEST_MARKERS = ("skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout")
_FIRST = pytest.StashKey[Path]()
_MARKS = pytest.StashKey[dict[str, pytest.MarkDecorator]]()
_MARKED_XFAIL = "is marked xfail, which hides a failure. Remove the mark; waivers.yaml is the way to accept one."


class ProposalFile(pytest.Module):
    _outline_sent = False

    @cached_property
    def reviewer(self) -> Reviewer:
        hooks = hooks_at(self.path, self.session)
        return Reviewer(self.path, hooks, settings_of(self.config), self.config.invocation_params.dir)

    def teardown(self) -> None:
        """Its samples go, or memory would grow with the number of proposals."""
        if reviewer := vars(self).pop("reviewer", None):
            reviewer.forget()

    def _getobj(self) -> ModuleType:
        module = ModuleType(self.path.parent.name)
        module.__file__ = str(self.path)
        return module

    def collect(self) -> list[pytest.Item | pytest.Collector]:
        """The functions are made here, and not found by name, so that `python_functions` cannot hide them."""
        tests: dict[str, Callable[..., None]] = {"test_proposal_is_valid": _fresh_validity_test()}
        for origin in _ORIGINS:
            if cases := [self._case(task) for task in self.reviewer.tasks.values() if task.origin == origin]:
                tests[f"test_{origin}"] = pytest.mark.parametrize("result_id", cases)(_fresh_result_test())
        vars(self.obj).update(tests)
        if self.config.stash.setdefault(_FIRST, self.path) != self.path:  # the first one's tests are about to run
            self.reviewer.forget()
        return [item for name, test in tests.items() for item in self._genfunctions(name, test)]

    def _case(self, task: Task) -> Any:
        is_free = task.kind not in _PYTEST_MARKERS and not task.kind.startswith("_")
        marks = [self._mark(name) for name in (task.origin, *[task.kind] * is_free)]
        return pytest.param(task.id, id=task.id, marks=marks)

    def _mark(self, name: str) -> pytest.MarkDecorator:
        """One for all proposals."""
        marks = self.config.stash.setdefault(_MARKS, {})
        if name not in marks:
            if name not in _ORIGINS:
                self.config.addinivalue_line("markers", f"{name}: claimcheck results of this kind")
            marks[name] = getattr(pytest.mark, name)
        return marks[name]

    def attach(self, item: pytest.Item, result: Result | None) -> None:
        """The first report from each process also carries the outline."""
        outline = None if self._outline_sent else self.reviewer.outline.model_dump_json()
        self._outline_sent = True
        item.stash[ATTACHMENT] = {
            "proposal": key_of(self.path, self.config),
            "outline": outline,
            "result": result.model_dump_json() if result else None,
            "is_quiet": "yes"
            if result and not result.gates and (result.omits or result.verdict == "not_applicable")
            else "",
            "mishap": f"{item.name} {_MARKED_XFAIL}" if item.get_closest_marker("xfail") else "",
        }


def _fresh_validity_test() -> Callable[..., None]:
    def test_proposal_is_valid(request: pytest.FixtureRequest) -> None:
        file = request.node.getparent(ProposalFile)
        reviewer = file.reviewer
        file.attach(request.node, None)
        if records_allure(request.config):
            from .allure_report import describe_proposal

            describe_proposal(request, reviewer.outline)
        if reviewer.problems:
            pytest.fail("\n".join(printable(str(problem)) for problem in reviewer.problems), pytrace=False)

    return test_proposal_is_valid


def _fresh_result_test() -> Callable[..., None]:
    """A new function each time, since a mark is stored on the function that it is applied to."""

    def test_result(request: pytest.FixtureRequest, result_id: str) -> None:
        file = request.node.getparent(ProposalFile)
        result = file.reviewer.result(result_id)
        file.attach(request.node, result)
        if records_allure(request.config):
            from .allure_report import describe_result

            describe_result(request, file.reviewer.outline, result)
        message = printable(result.message)
        if result.gates:
            pytest.fail(message, pytrace=False)
        if result.verdict == "not_applicable":
            pytest.skip(message)
        if result.verdict != "holds":
            raise pytest.xfail.Exception(message, pytrace=False)

    return test_result
