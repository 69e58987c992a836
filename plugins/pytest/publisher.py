"""Ends a pytest run: concludes each proposal's review, writes its files and shows it."""

import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from claimcheck.engine.findings import conclude, invalidate
from claimcheck.engine.reviewer import blank_review, shown_path
from claimcheck.errors import PluginError
from claimcheck.review import Result, Review

from ..reporters import github, review_files, review_folders, terminal
from .config import hooks_at, hooks_for, records_allure, settings_of
from .tracker import Tracked

MEMOS_SHOWN = 3
"""With more proposals than this, only -v shows each memo."""
DEFAULT_REPORT_CHARS = "fE"
"""pytest's `-r` where the user gives none."""


class _Published(NamedTuple):
    """A review waits for pytest's summary compressed, since it takes over 1 MB as objects."""

    decision: str
    packed: bytes
    folder: str = ""
    is_unwritten: bool = False
    """Whether its files could not all be written. No failed test says why, so its memo is shown."""

    @classmethod
    def of(cls, review: Review) -> "_Published":
        return cls(review.decision, zlib.compress(pickle.dumps(review), 1))

    @property
    def review(self) -> Review:
        review: Review = pickle.loads(zlib.decompress(self.packed))
        return review


class Publisher:
    def __init__(self, session: pytest.Session) -> None:
        self._session, self._config = session, session.config
        self._base = self._config.invocation_params.dir
        directory = self._config.getoption("review_dir")
        self._directory = self._base / Path(directory).expanduser() if directory else None
        self._shown: list[_Published] = []
        self._write_verbatim = self._defuse_terminal()

    def withdraw(self, entries: list[Tracked]) -> None:
        """Before any test runs, so that a run which is killed leaves no earlier approval standing."""
        self._write(entries, self._blank)

    def publish(self, entries: list[Tracked]) -> bool:
        """Whether the run may pass. A partial one may, as long as it leaves no review behind."""
        self._shown = self._write(entries, self._conclude)
        github.write_summary(self._reviews)
        if records_allure(self._config):
            from .allure_report import record_decision

            for entry, review in zip(_in_order(entries), self._reviews, strict=True):
                record_decision(self._config, entry.file, review)
        allowed = ("approve",) if self._directory else ("approve", "incomplete")
        return all(shown.decision in allowed for shown in self._shown)

    def spare_repeats(self, reporter: Any) -> None:
        """pytest would list each failure twice before the memo does, unless the user asks for that."""
        if not all(hasattr(report, "claimcheck") for report in reporter.stats.get("failed", ())):
            return
        if self._config.getoption("tbstyle") == "auto" and not reporter.stats.get("error"):
            self._config.option.tbstyle = "no"
        if self._shows_memos and self._config.getoption("reportchars") == DEFAULT_REPORT_CHARS:
            reporter.reportchars = reporter.reportchars.replace("f", "")

    @property
    def _shows_memos(self) -> bool:
        return len(self._shown) <= MEMOS_SHOWN or self._config.getoption("verbose") > 0

    def show(self, reporter: Any) -> None:
        for line in github.annotations(self._reviews):
            reporter.ensure_newline()
            self._write_verbatim(f"{line}\n")
        width = reporter._screen_width
        for shown in self._shown:
            if self._shows_memos or shown.is_unwritten:
                reporter.write_sep("=", terminal.title(review := shown.review))
                _write_lines(reporter, terminal.memo(review, width, shown.folder))
        if len(self._shown) > 1:
            reporter.write_sep("=", f"{len(self._shown)} proposals")
            _write_lines(reporter, terminal.overview(self._reviews, width))

    @property
    def _reviews(self) -> Iterator[Review]:
        return (shown.review for shown in self._shown)

    def _defuse_terminal(self) -> Callable[[str], object]:
        """pytest itself prints a proposal's paths and messages, so all that it writes is filtered."""
        if not (github.is_running() and self._config.pluginmanager.has_plugin("terminalreporter")):
            return sys.stdout.write
        writer, patch = self._config.get_terminal_writer(), pytest.MonkeyPatch()
        write = writer.write
        patch.setattr(writer, "write", lambda text, **style: write(github.defused(text), **style))
        self._config.add_cleanup(patch.undo)
        return write

    def _blank(self, entry: Tracked) -> Review:
        return blank_review(shown_path(entry.file, self._base), entry.file.parent.name, settings_of(self._config))

    def _conclude(self, entry: Tracked) -> Review:
        if entry.outline:
            outline = Review.model_validate_json(zlib.decompress(entry.outline))
        elif entry.collector:
            outline = entry.collector.reviewer.outline
        else:
            return self._blank(entry)
        results = (Result.model_validate_json(zlib.decompress(result)) for result in entry.results)
        review = conclude(outline, {result.id: result for result in results})
        return invalidate(review, entry.mishap) if entry.mishap and review.decision == "approve" else review

    def _write(self, entries: list[Tracked], review_of: Callable[[Tracked], Review]) -> list[_Published]:
        """Each review as it was written, and where."""
        entries = _in_order(entries)
        if self._directory is None:
            return [_Published.of(review_of(entry)) for entry in entries]
        folders = review_folders.claim(self._directory, [entry.file for entry in entries])
        found = {entry.file: _Published.of(review_of(entry)) for entry in entries}
        # Approvals go first, so that none has the last word on a folder that the run reaches twice, as through a link.
        for entry in sorted(entries, key=lambda entry: found[entry.file].decision != "approve"):
            published, folder = found[entry.file], folders[entry.file]
            review = published.review
            if (saved := self._save(entry, review, folder)) is not review:
                published = _Published.of(saved)._replace(is_unwritten=True)
            found[entry.file] = published._replace(folder=shown_path(folder, self._base))
        return list(found.values())

    def _save(self, entry: Tracked, review: Review, folder: Path) -> Review:
        formats = self._config.getoption("review_format")
        try:
            return review_files.write(review, folder, self._hooks(entry), formats)
        except PluginError as error:
            review = invalidate(review, f"A conftest.py did not load: {str(error).strip().splitlines()[-1]}")
            review_files.write_without_plugins(review, folder, formats)
            return review

    def _hooks(self, entry: Tracked) -> Any:
        if entry.collector:
            return hooks_at(entry.file, self._session)
        return hooks_for(entry.file.parent, self._session)


def _in_order(entries: list[Tracked]) -> list[Tracked]:
    return sorted(entries, key=lambda entry: entry.file)


def _write_lines(reporter: Any, lines: list[terminal.StyledLine]) -> None:
    for line in lines:
        reporter.write_line(line.text, **dict.fromkeys(line.style, True))
