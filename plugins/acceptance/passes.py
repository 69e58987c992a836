"""The figure that a test must reach, in words that say where it comes from."""

import math
from collections.abc import Container

import numpy as np

from claimcheck.engine import sampling
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.workloads import accelerators, job_accelerators
from claimcheck.proposal.model import Claim
from claimcheck.topics import Topic
from claimcheck.units.dimensions import Dimension
from claimcheck.units.show import percent, scale_of, show_exact
from claimcheck.verdicts import Estimate

from ...models import Real, middle

MARGIN = "assumptions.pass_margin"
DIGITS = 3
"""With two, rounding alone could double a margin of 10%."""
UNLIKELY_BELOW = 1 / 3
"""The chance of passing under which the plan warns of a claim's figure."""


class Passes:
    """All that one test must show."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.claimed: dict[str, str] = {}

    def add(self, line: str) -> None:
        self.lines.append(line)

    def hold_to(self, claim: Claim, figure: str, warning: str = "") -> None:
        self.claimed[claim.id] = figure
        self.add(f"{figure} (claim {claim.id}{warning})")

    def __str__(self) -> str:
        return "; ".join(self.lines)


def claims_of(scenario: Scenario, kinds: Container[str], workload: str = "") -> list[Claim]:
    return [claim for claim in scenario.proposal.claims if claim.kind in kinds and workload in ("", claim.workload)]


def promised(claim: Claim, upwards: bool) -> float | None:
    """The claim's figure, as it is written. None if it only limits how good the result is."""
    bound = claim.bound
    figure = bound.equals if bound.equals is not None and not bound.is_widened else bound.window[0 if upwards else 1]
    return figure if 0 < figure < math.inf else None


def beyond(figure: float, dimension: Dimension, upwards: bool) -> str:
    return f"{show_exact(figure, dimension)} or {'more' if upwards else 'less'}"


def rounded(figure: float, dimension: Dimension, upwards: bool) -> str:
    """For a figure that nobody promised, so it is rounded in the vendor's favour."""
    size = scale_of(figure, dimension)[0]
    step = size * 10.0 ** (math.floor(math.log10(figure / size)) + 1 - DIGITS) if figure > 0 else 1.0
    return beyond((math.floor if upwards else math.ceil)(round(figure / step, 6)) * step, dimension, upwards)


def warning(figure: float, samples: Real, dimension: Dimension, upwards: bool) -> str:
    chance = np.mean(np.asarray(samples) >= figure if upwards else np.asarray(samples) <= figure)
    if chance >= UNLIKELY_BELOW:
        return ""
    if not np.all(np.isfinite(samples)):
        return ", unlikely by the model"
    return f", unlikely: the model expects {Estimate.of(samples, dimension)}"


def hold_to_claim(passes: Passes, scenario: Scenario, claim: Claim, noun: str, samples: Real, upwards: bool) -> None:
    """`samples` are of the whole job, also where the claim is for each accelerator."""
    if (figure := promised(claim, upwards)) is None:
        return
    each = ""
    if claim.is_per_accelerator and (claim.workload or Topic.LINPACK in claim.topics):
        each = f", which is {show_exact(figure, claim.dimension)} for each accelerator"
        figure *= job_accelerators(scenario, claim) if claim.workload else accelerators(scenario, "")
    text = f"{noun} {beyond(figure, claim.dimension, upwards)}{each}"
    passes.hold_to(claim, text, warning(figure, samples, claim.dimension, upwards))


def near_the_median(scenario: Scenario, samples: Real, dimension: Dimension, upwards: bool) -> str:
    """For a result that nobody claims and that has no published counterpart."""
    margin, size = round(scenario.median(MARGIN), 2), scale_of(middle(samples), dimension)[0]
    median = float(f"{middle(samples) / size:.{DIGITS}g}") * size
    figure = rounded(median * (1 - margin if upwards else 1 + margin), dimension, upwards)
    return f"{figure} (the model's median of {show_exact(median, dimension)}, with a margin of {percent(margin)})"


def blurred(samples: Real, error: float) -> Real:
    """As the test itself would give it."""
    return samples * np.exp(error * sampling.normal("a planned test"))
