"""The pytest entry point. It loads in every pytest run, so the engine is imported only for a proposal."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path

import pytest

from claimcheck import hookspecs

from .discovery import is_hidden_by_its_name, is_proposal
from .empty_runs import EmptyRuns
from .tracker import ATTACHMENT, COLLECTED, Tracker, key_of


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)
    if isinstance(config := pluginmanager.get_plugin("pytestconfig"), pytest.Config):
        pluginmanager.register(EmptyRuns(config), "claimcheck-empty-runs")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("claimcheck", "reviews of AI cluster proposals")
    group.addoption("--review-dir", metavar="DIR", help="write DIR/<proposal>/review.json and review.md")
    group.addoption(
        "--review-format", metavar="NAMES", default="", help="further formats to write, with commas between"
    )
    group.addoption(
        "--gate-severity",
        choices=("low", "medium", "high", "blocking"),
        default="high",
        help="the least severity at which a failed or unproven check fails the run (default: high)",
    )
    group.addoption("--gate-unproven", action="store_true", help="accept no acceptance test in place of a measurement")
    group.addoption("--no-waivers", action="store_true", help="ignore each waivers.yaml")
    parser.addini("claimcheck_required_checks", "ids of checks without which a review is invalid", type="args")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a claim that a proposal makes")
    config.addinivalue_line("markers", "check: a check on what a proposal leaves out")
    if config.getoption("review_format") and not config.getoption("review_dir"):
        raise pytest.UsageError("--review-format needs --review-dir, the folder to write to.")
    if not hasattr(config, "workerinput") and not config.getoption("collectonly"):
        config.pluginmanager.register(Tracker(config), "claimcheck-tracker")


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    return False if is_hidden_by_its_name(collection_path, config) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_proposal(file_path):
        return None
    from .collector import ProposalFile

    return ProposalFile.from_parent(parent, path=file_path)


def pytest_collectstart(collector: pytest.Collector) -> None:
    output = getattr(collector.config, "workeroutput", None)
    if output is not None and isinstance(collector, pytest.File) and is_proposal(collector.path):
        output.setdefault(COLLECTED, []).append(key_of(collector.path, collector.config))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A result travels on its report as plain JSON, so that it reaches the controller from an xdist worker."""
    report = yield
    if call.when == "call" and ATTACHMENT in item.stash:
        vars(report)["claimcheck"] = item.stash[ATTACHMENT]
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """A check with nothing to look at, or that lacks only a detail, gets no letter and is not counted."""
    if report.skipped and getattr(report, "claimcheck", {}).get("is_quiet"):
        return "", "", "NOT STATED" if hasattr(report, "wasxfail") else "NOT APPLICABLE"
    return None
