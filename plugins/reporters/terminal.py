"""The memo as lines for a terminal. It has the worst result of each finding; `review.md` has them all."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claimcheck.review import Review
from claimcheck.units.show import counted

from . import wording

WIDEST = 160
FEWEST_ROWS = 5
"""Beyond these, only a finding that gates gets a row of the screen."""
LINES_NAMED = 12
_COLOURS = {"approve": "green", "revise": "yellow", "incomplete": "yellow", "reject": "red", "invalid": "red"}
_SEVERITY_COLOURS = {"blocking": ("red",), "high": ("yellow",)}
_VERDICT_COLOURS = {"holds": ("green",), "fails": ("red",), "unproven": ("yellow",)}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class StyledLine:
    text: str = ""
    style: tuple[str, ...] = ()
    """Words such as `bold` and `red`."""


def printable(text: str) -> str:
    """A proposal's text must not move the cursor or start a line of its own."""
    return _CONTROL.sub(" ", text)


def title(review: Review) -> str:
    return printable(f"review of {review.name}")


def memo(review: Review, width: int, written_to: str = "") -> list[StyledLine]:
    width = min(max(width, 40), WIDEST)
    parts = [_errors(review, width)] if review.errors else []
    if review.results and review.decision != "invalid":
        parts += [_opening(review, width), _paragraphs(review, width), _claims(review, width), _findings(review, width)]
    parts.append(_decision(review, width, written_to))
    blocks = [block for block in map(list, parts) if block]
    return [line for block in blocks for line in (StyledLine(), *block)][1:]


def overview(reviews: Iterable[Review], width: int) -> list[StyledLine]:
    """A line for each proposal."""
    rows = [(review.decision, review.path, _standing(review)) for review in reviews]
    column = max(len(path) for _, path, _ in rows)
    return [
        StyledLine(part, (_COLOURS[decision],))
        for decision, path, standing in rows
        for part in _wrapped(f"{decision:10}  {path:{column}}  {standing}", width, "", " " * 12)
    ]


def _standing(review: Review) -> str:
    unseen = f" Out of scope: {', '.join(review.out_of_scope)}." if review.out_of_scope else ""
    return " ".join([wording.reason(review) + unseen, *wording.conditions(review)])


def _wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(printable(text))


def _lines(text: str, width: int, first: str = "", rest: str = "", style: tuple[str, ...] = ()) -> list[StyledLine]:
    return [StyledLine(part, style) for part in _wrapped(text, width, first, rest)]


def _errors(review: Review, width: int) -> Iterator[StyledLine]:
    for error in review.errors:
        yield from _lines(f"{error.location}  {error.message}", width, "", "    ")


def _opening(review: Review, width: int) -> Iterator[StyledLine]:
    if review.decision != "approve" and (stakes := wording.stakes(review)):
        yield from _lines(f"{review.decision.capitalize()}. {stakes}", width, style=("bold", _COLOURS[review.decision]))


def _claims(review: Review, width: int) -> Iterator[StyledLine]:
    claims = [result for result in review.results if result.origin == "claim"]
    column = min(max((len(claim.id) for claim in claims), default=0), width // 3)
    for claim in claims:
        text = f"{claim.verdict:9} {claim.id:{column}}  {wording.standing(claim)}{', waived' * claim.waived}"
        yield from _lines(text, width, "", " " * 12, _VERDICT_COLOURS.get(claim.verdict, ()))


def _paragraphs(review: Review, width: int) -> Iterator[StyledLine]:
    yield from _lines(review.memo.optimized_for, width)
    if review.memo.wrong_if:
        yield StyledLine()
        yield from _lines(review.memo.wrong_if, width)


def _findings(review: Review, width: int) -> Iterator[StyledLine]:
    """In full where it gates or is among the worst, and otherwise by its title."""
    for number, finding in enumerate(review.findings, 1):
        is_brief = not finding.gates and (number > FEWEST_ROWS or bool(review.result(finding.results[0]).omits))
        lenience = "" if finding.gates or finding.waived else ", does not gate"
        heading, style = f"{finding.title} ({wording.weight(finding, review)}{lenience})", _SEVERITY_COLOURS
        if is_brief:
            yield from _lines(f"{heading}: {finding.what}", width, f"{number}. ", "   ")
            continue
        yield from _lines(heading, width, f"{number}. ", "   ", ("bold", *style.get(finding.severity, ())))
        yield from _lines(f"{finding.location}  {finding.label}", width, "   ", "   ")
        yield from _lines(f"{finding.what} {finding.why} {finding.assumes}", width, "   ", "   ")
        yield from _lines(wording.fix(finding), width, "   Fix: ", "   ")
        yield from (StyledLine(printable(f"     {edit}"), ("cyan",)) for edit in wording.edits(finding))


def _decision(review: Review, width: int, written_to: str) -> Iterator[StyledLine]:
    if review.results and review.decision != "invalid":
        figures = "; ".join(f"{figure.name} {figure.value.brief} {figure.per}".strip() for figure in review.figures)
        yield from _lines(f"In all: {figures}." if figures else "", width)
        if review.questions:
            asked = counted(sum(question.applies for question in review.questions), "question")
            answered = sum(question.answered for question in review.questions)
            yield StyledLine(f"The proposal answers {answered} of a reviewer's {asked}.")
        yield from _lines(wording.attestations(review), width, style=("yellow",))
        if review.uncovered:
            lines = ", ".join(dict.fromkeys(str(sentence.location.line) for sentence in review.uncovered[:LINES_NAMED]))
            more = " and more" if len(review.uncovered) > LINES_NAMED else ""
            yield from _lines(
                f"Figures that nothing checks: {review.uncovered[0].location.file}, at lines {lines}{more}.", width
            )
        where = f"{written_to}/review.md lists them." if written_to else "--review-dir DIR writes them out."
        if review.inputs:
            yield from _lines(f"Inputs: {wording.origins(review)}. {where} {wording.CAVEAT}", width)
    style = ("bold", _COLOURS[review.decision])
    yield from _lines(f"Decision: {review.decision}. {wording.reason(review)}", width, style=style)
    for term in (*wording.conditions(review), *wording.waivers(review)):
        yield from _lines(term, width, "", "    ", ("yellow",))
    for section, why in review.out_of_scope.items():
        yield from _lines(f"Out of scope, {section}: {why}", width, "", "    ", ("yellow",))
