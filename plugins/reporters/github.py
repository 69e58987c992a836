"""Annotations and the step summary, on GitHub Actions."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from claimcheck.review import Review

from . import markdown, wording
from .line_comments import Comment, comments, path_in, repository_of
from .terminal import printable

SUMMARY_BYTES = 1024 * 1024
"""GitHub drops a step's whole summary if it is longer."""
LEFT_OUT = "\nSome reviews are too long to show here. `--review-dir` writes them all.\n"
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}
_COMMAND_START = re.compile(r"((?:^|[\r\n])[^\S\r\n]*:)(?=:)|(##)(?=\[)")
"""The runner obeys `::` at the start of a line, after any indent, and the older `##[` anywhere."""


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def defused(text: str) -> str:
    """Text that starts no workflow command.

    >>> defused("  ::error::a ##[group]b")
    '  : :error::a ## [group]b'
    """
    return _COMMAND_START.sub(r"\g<0> ", text)


def defused_json(text: str) -> str:
    """The same JSON, spelt so that it starts no workflow command."""
    return text.replace("##[", "#\\u0023[")


def for_log(text: str) -> str:
    return defused(text) if is_running() else text


def annotations(reviews: Iterable[Review]) -> list[str]:
    """The worst of each proposal first, since GitHub shows only ten of a level for each step."""
    if not is_running():
        return []
    ranked = [pair for review in reviews for pair in enumerate(_annotations(review))]
    return [line for _, line in sorted(ranked, key=lambda pair: pair[0])]


def write_summary(reviews: Iterable[Review]) -> None:
    """A summary that cannot be written changes no decision."""
    if not (name := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    try:
        with Path(name).open("ab") as file:
            file.write(_summary(reviews, SUMMARY_BYTES - file.tell() - len(LEFT_OUT)))
    except OSError as error:
        print(f"The step summary cannot be written to {name}: {error.strerror}.", file=sys.stderr)


def _annotations(review: Review) -> Iterator[str]:
    repository = repository_of(review)
    return (_annotation(comment, repository) for comment in comments(review))


def _annotation(comment: Comment, repository: Path) -> str:
    properties = {
        "file": path_in(repository, comment.location.file).as_posix(),
        "line": str(comment.location.line),
        "title": printable(comment.title),
    }
    listed = ",".join(f"{key}={defused(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{_COMMANDS[comment.level]} {listed}::{defused(printable(comment.text)).translate(_IN_MESSAGE)}"


def _summary(reviews: Iterable[Review], room: int) -> bytes:
    written = [(_row(review), _folded(review)) for review in reviews]
    table = "\n".join(["", "| Proposal | Decision | Why |", "|---|---|---|", *(row for row, _ in written), ""])
    parts = [table, *(folded for _, folded in written)]
    text = b""
    for part in (part.encode(errors="replace") for part in parts):
        if len(text) + len(part) > room:
            return text + LEFT_OUT.encode() * (room >= 0)
        text += part
    return text


def _row(review: Review) -> str:
    return f"| {markdown.escape(review.path)} | **{review.decision}** | {markdown.escape(_standing(review))} |"


def _standing(review: Review) -> str:
    unseen = [f"Out of scope: {', '.join(review.out_of_scope)}."] if review.out_of_scope else []
    return " ".join([wording.reason(review), *wording.conditions(review), *wording.waivers(review), *unseen])


def _folded(review: Review) -> str:
    heading = f"<summary>\n\nThe review of {markdown.escape(review.path)}\n\n</summary>"
    return f"\n<details>\n{heading}\n\n{markdown.render(review)}\n</details>\n"
