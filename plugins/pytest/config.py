"""What a review takes from pytest's configuration: its settings, and the plugins in force for a folder."""

import contextlib
import io
from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import pluggy
import pytest

from claimcheck.errors import PluginError
from claimcheck.review import Settings

from .. import builtin

T = TypeVar("T")
_SIDE_EFFECTS = ("xmlpath", "allure_report_dir", "review_dir", "review_format", "cacheclear")
"""Options that `addopts` may set, and that would write or clear files in a run that has no tests."""
_EXITS = (SystemExit, pytest.skip.Exception)
"""How a `conftest.py` may end pytest while it is imported. Its exit code must not become the command's."""


def records_allure(config: pytest.Config) -> bool:
    return bool(config.getoption("allure_report_dir", None))


def settings_of(config: pytest.Config) -> Settings:
    required = [name for entry in config.getini("claimcheck_required_checks") for name in entry.split(",") if name]
    options = {name: config.getoption(name) for name in ("gate_severity", "gate_unproven", "no_waivers")}
    return Settings(**options, required_checks=tuple(required))


def hooks_at(path: Path, session: pytest.Session) -> Any:
    """The hooks of a path that has been collected. The built-in ones join here, so that other runs never load them."""
    if not session.config.pluginmanager.is_registered(builtin):
        session.config.pluginmanager.register(builtin, "claimcheck-builtin")
    return session.gethookproxy(path)


def hooks_for(folder: Path, session: pytest.Session) -> Any:
    """The hooks of a folder that may not have been collected. Collecting it is what loads its `conftest.py`."""
    directory = pytest.Dir.from_parent(session, path=folder)
    report = session.config.hook.pytest_make_collect_report(collector=directory)
    if not report.passed:
        raise PluginError(report.longrepr[-1] if isinstance(report.longrepr, tuple) else report.longreprtext)
    return hooks_at(folder, session)


def within_pytest(folder: Path, work: Callable[[Any, Settings], T]) -> T:
    """Call `work(hooks, settings)` with what `pytest folder` would load, running no tests. Raises PluginError."""
    guest, output = _Guest(folder.absolute(), work), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output), contextlib.suppress(*_EXITS):
        pytest.main([str(guest.folder), "--capture=no", "--collect-only"], plugins=[guest])
    if guest.outcome is None:
        raise PluginError(f"pytest could not load its configuration and plugins:\n{output.getvalue().strip()}")
    return guest.outcome()


def _refuse_unknown_hooks(config: pytest.Config) -> None:
    """A mistyped hook is never called, so its checks would be missing. pytest looks only after it has collected."""
    try:
        config.pluginmanager.check_pending()
    except pluggy.PluginValidationError as error:
        raise PluginError(f"A plugin has an {error}. Check its spelling.") from None


@dataclass(eq=False)
class _Guest(Generic[T]):
    folder: Path
    work: Callable[[Any, Settings], T]
    outcome: Callable[[], T] | None = None
    """Returns what `work` returned, or raises what it raised."""

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        for option in _SIDE_EFFECTS:
            setattr(config.option, option, None)
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        future = Future[T]()
        try:
            _refuse_unknown_hooks(session.config)
            future.set_result(self.work(hooks_at(self.folder, session), settings_of(session.config)))
        except Exception as error:
            future.set_exception(error)
        self.outcome = future.result
        return True
