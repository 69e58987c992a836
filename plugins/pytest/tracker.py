"""Notes which proposals a pytest run takes up and which results come back, in the process that reports."""

from __future__ import annotations

import zlib
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pytest

from claimcheck.files import FILE_NAME

from .empty_runs import REVIEWED

if TYPE_CHECKING:
    from .collector import ProposalFile
    from .publisher import Publisher

ATTACHMENT = pytest.StashKey[dict[str, str | None]]()
"""What a test's report carries: its proposal's key, and its result and the review's outline as JSON."""
COLLECTED = "claimcheck_collected"
"""In an xdist worker's output: the key of each proposal that it collected, even if no test of it was selected."""


@dataclass
class Tracked:
    file: Path
    collector: ProposalFile | None = None
    """None where the proposal was collected by another process."""
    outline: bytes | None = None
    results: list[bytes] = field(default_factory=list)
    """Both are JSON, compressed."""
    mishap: str = ""
    """What befell one of its tests, and forbids an approval though no result shows it."""


def key_of(file: Path, config: pytest.Config) -> str:
    """Names a proposal alike on every machine of a distributed run."""
    return (file.relative_to(config.rootpath) if file.is_relative_to(config.rootpath) else file).as_posix()


class Tracker:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.entries: dict[Path, Tracked] = {}
        self._session: pytest.Session | None = None
        self._publisher: Publisher | None = None
        self._omissions: list[str] = []

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if hasattr(type(collector), "reviewer"):
            self._entry(collector.path).collector = cast("ProposalFile", collector)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """A `conftest.py` that fails or skips on import hides every proposal below it."""
        if not report.passed and report.nodeid:
            for file in (self.config.rootpath / report.nodeid).rglob(FILE_NAME):
                self._entry(file)

    def pytest_collection_finish(self) -> None:
        self._withdraw_earlier_reviews()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        known = len(self.entries)
        for name in dict.fromkeys(nodeid.partition("::")[0] for nodeid in ids):
            if Path(name).name == FILE_NAME and (self.config.rootpath / name).is_file():
                self._entry(self.config.rootpath / name)
        if len(self.entries) > known:
            self._withdraw_earlier_reviews()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        for key in getattr(node, "workeroutput", {}).get(COLLECTED, ()):
            self._entry(self.config.rootpath / key)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if attachment := getattr(report, "claimcheck", None):
            entry = self._entry(self.config.rootpath / attachment["proposal"])
            # pytest keeps every report to the end of the run, so these are taken off it.
            if outline := attachment.pop("outline", None):
                entry.outline = entry.outline or zlib.compress(outline.encode(), 1)
            if result := attachment.pop("result", None):
                entry.results.append(zlib.compress(result.encode(), 1))
            entry.mishap = entry.mishap or attachment["mishap"]
        elif report.failed and (known := self.entries.get(self.config.rootpath / report.fspath)):
            known.mishap = f"{report.nodeid} crashed, or took its worker down."

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._omissions = self._without_proposals() if self.config.getoption("review_dir") else []
        passed = not self.entries or self._publishing().publish(list(self.entries.values()))
        if self.entries and not self._omissions:
            self.config.stash[REVIEWED] = True
        if not passed and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        """The outermost wrapper, so that the memo comes after pytest's own summary."""
        if self._publisher:
            self._publisher.spare_repeats(terminalreporter)
        yield
        if self._publisher:
            self._publisher.show(terminalreporter)
        if self._omissions:
            places = ", ".join(self._omissions)
            terminalreporter.write_line(f"No proposal was reviewed in {places}, so nothing is approved.", red=True)

    def _without_proposals(self) -> list[str]:
        """The paths that gave none. Beside a proposal, a folder of ordinary tests is no mistake."""
        if not self.entries:
            return list(self.config.args)
        folders = {word: (self.config.invocation_params.dir / word).resolve() for word in self.config.args}
        return [word for word, folder in folders.items() if folder.is_dir() and self._is_barren(folder)]

    def _is_barren(self, folder: Path) -> bool:
        if any(file.resolve().is_relative_to(folder) for file in self.entries):
            return False
        return all(file.name == "conftest.py" for file in folder.rglob("*.py"))

    def _entry(self, file: Path) -> Tracked:
        self._publishing()
        return self.entries.setdefault(file, Tracked(file))

    def _withdraw_earlier_reviews(self) -> None:
        if self.entries and self.config.getoption("review_dir"):
            self._publishing().withdraw(list(self.entries.values()))

    def _publishing(self) -> Publisher:
        from .publisher import Publisher

        assert self._session is not None
        self._publisher = self._publisher or Publisher(self._session)
        return self._publisher
