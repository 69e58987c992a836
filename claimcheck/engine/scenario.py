"""A proposal's inputs as samples. It remembers what was read, which is how a result knows what it rests on."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from statistics import NormalDist
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np

from claimcheck.engine import sampling
from claimcheck.engine.readings import Reading
from claimcheck.models import Array, Real, middle, select
from claimcheck.proposal.catalog_lookup import Catalog
from claimcheck.proposal.fields import OTHER
from claimcheck.proposal.inputs import AUTHORITY, Input
from claimcheck.proposal.known_paths import require_input
from claimcheck.proposal.model import Proposal
from claimcheck.proposal.schema import Spec
from claimcheck.proposal.variants import with_edits
from claimcheck.proposal.words import words
from claimcheck.units.dimensions import Quantity
from claimcheck.verdicts import Unproven

MODEL_ERROR = "model error: "
"""Starts the name under which a model's own error is drawn."""
SCOPE = " in "
ASKED = "asked: "
READINGS = f"{ASKED}what the evidence says"
SLOWDOWN = "slowdown of "
"""With a workload's name, an override that scales all of its step."""

P = ParamSpec("P")
T = TypeVar("T")
Override = Real | bool | str


class _Call(NamedTuple):
    function: Callable[..., Any]
    sampled: bool
    arguments: Hashable


class _Answer(NamedTuple):
    overrides: Mapping[str, Override]
    reads: frozenset[str]
    value: Any


@dataclass(frozen=True)
class Scenario:
    """Read numbers with `scenario[path]`: a float where the input is exact, an array of samples where it is a range.

    Reading an input that is missing, or a choice that is `other`, raises `Unproven`. A path that no proposal can have
    raises `UnknownPath`.
    """

    proposal: Proposal
    catalog: Catalog
    overrides: Mapping[str, Override] = field(default_factory=dict)
    sampled: bool = True
    draws: Mapping[str, Array] = field(default_factory=dict, repr=False)
    """The normal scores that evidence has narrowed."""
    weighed: tuple[Reading, ...] = field(default=(), repr=False)
    """Read it as `readings`, so that an answer which rests on it is not kept for a scenario that has others."""
    with_damaged_runs: "Scenario | None" = field(default=None, repr=False)
    """The same proposal, as it would stand if what is whole in its damaged runs were believed."""
    reads: set[str] = field(default_factory=set, repr=False)
    """The paths that have been read, here or in a variant."""
    _cache: dict[_Call, list[_Answer]] = field(default_factory=dict)
    _edited: dict[str, tuple[set[str], dict[str, Any]]] = field(default_factory=dict, repr=False)

    @property
    def spec(self) -> Spec:
        """What the author wrote, for its structure: which workloads, phases and tests there are."""
        return self.proposal.spec

    @property
    def readings(self) -> tuple[Reading, ...]:
        self.reads.add(READINGS)
        return self.weighed

    def __contains__(self, path: str) -> bool:
        self.reads.add(path)
        if path in self.overrides or path in self.proposal.inputs:
            return True
        self._require_known(path)
        return False

    def __getitem__(self, path: str) -> Real:
        value = self._value(path)
        if isinstance(value, Quantity) and self.sampled and path in self.draws:
            return sampling.spread_over(value, self.draws[path])
        if isinstance(value, Quantity):
            is_drawn = self.sampled and value.is_range
            return sampling.sample(value, self.proposal.nameless(path)) if is_drawn else value.median
        if isinstance(value, np.ndarray):
            return value if self.sampled else middle(value)
        return float(value)

    def get(self, path: str, otherwise: float) -> Real:
        return self[path] if path in self else otherwise  # noqa: SIM401

    def count(self, path: str) -> int:
        return round(self.median(path))

    def median(self, path: str) -> float:
        return float(self.at_medians()[path])

    def extremes(self, path: str) -> tuple[float, float]:
        """The ends of a range, whether or not this scenario is sampled."""
        value = self._value(path)
        return (value.low, value.high) if isinstance(value, Quantity) else (float(np.min(value)), float(np.max(value)))

    def flag(self, path: str) -> bool:
        return bool(self._value(path))

    def word(self, path: str) -> str:
        """A choice, even if it is `other`."""
        return str(self._value(path))

    def choice(self, path: str) -> str:
        if (value := self._value(path)) == OTHER:
            fix = "Take the nearest listed choice, or measure this on the real thing."
            who = "The proposal" if self.is_written(path) else "The catalog"
            raise Unproven(f"{who} gives {words(path)} as 'other', which no model here covers.", fix, path)
        return str(value)

    def choices(self, path: str) -> tuple[str, ...]:
        return tuple(self._value(path))

    def input(self, path: str) -> Input:
        """The input as the proposal has it, with its origin."""
        self.reads.add(path)
        if path not in self.proposal.inputs:
            self._require_known(path)
            raise missing(path)
        return self.proposal.inputs[path]

    def is_stated(self, path: str) -> bool:
        """Whether the author, the site or a measurement gives it, as against a reviewer's guess."""
        return path in self and self.input(path).origin in ("stated", "site", "measured")

    def is_written(self, path: str) -> bool:
        """Whether a person, a site, a measurement or a variant gives it. A default only asked about is not read."""
        inputs = self.proposal.inputs
        if path in inputs and inputs[path].origin in ("catalog", "default") and path not in self.overrides:
            self.reads.add(ASKED + path)
            return False
        return path in self

    def share(self, workload: str) -> float:
        """Of the work that is described. It weighs a result's damage, and no verdict rests on it."""
        aside = self.fork()
        shares = {name: aside.median(f"workloads.{name}.share") for name in self.spec.workloads}
        return shares[workload] / min(sum(shares.values()), 1.0) if any(shares.values()) else 1 / len(shares)

    def strongest(self, *paths: str) -> str:
        """Of inputs that say the same thing, the one with the most authority. Of equals, the first."""
        given = [path for path in paths if path in self.overrides or path in self.proposal.inputs]
        self.reads.update(ASKED + path for path in paths)
        return min(given, key=self._authority, default=paths[-1])

    def happens(self, name: str, share: str) -> Real:
        """1 in the share of the samples that an input gives, and 0 in the others."""
        return select(self.error(name) < NormalDist().inv_cdf(self.median(share)), 1.0, 0.0)

    def error(self, name: str, scope: str = "") -> Real:
        """Standard normal draws for one of a model's own errors. Evidence narrows them only within its `scope`."""
        label = f"{MODEL_ERROR}{name}{SCOPE}{scope}" if scope else MODEL_ERROR + name
        self.reads.add(label)
        return self.scores([label])[label] if self.sampled else 0.0

    def scores(self, names: Collection[str]) -> dict[str, Array]:
        """The normal scores behind those of the names that are sampled."""
        values = {name: self.proposal.inputs[name].value for name in names if name in self.proposal.inputs}
        ranges = [name for name, value in values.items() if isinstance(value, Quantity) and value.is_range]
        sampled = sorted([*ranges, *(name for name in names if name.startswith(MODEL_ERROR))])
        return {name: self.draws[name] if name in self.draws else self._first_draws(name) for name in sampled}

    def vary(self, overrides: Mapping[str, Override], afresh: bool = False) -> "Scenario":
        """The same proposal and the same draws, with some inputs replaced (in SI).

        Variants share what they have worked out. One of thousands should start `afresh`, and leave nothing behind.
        """
        for path in overrides.keys() - self.proposal.inputs.keys():
            self._require_known(path)
        cache = {key: list(answers) for key, answers in self._cache.items()} if afresh else self._cache
        return self._with(
            overrides={**self.overrides, **overrides}, _cache=cache, _edited={} if afresh else self._edited
        )

    def edited(self, edits: Mapping[str, Any]) -> "Scenario":
        """Of the proposal with these values typed into it. It keeps what was worked out from other inputs."""
        if not edits:
            return self
        if (typed := repr(sorted(edits.items()))) not in self._edited:
            proposal = with_edits(self.proposal, self.catalog, edits)
            changed = self.proposal.differences(proposal)
            self._edited[typed] = changed, {"proposal": proposal, "_cache": self._unmoved_by(changed), "_edited": {}}
        changed, shared = self._edited[typed]
        overrides = {path: value for path, value in self.overrides.items() if path not in changed}
        return self._with(overrides=overrides, with_damaged_runs=None, reads=set(), **shared)

    def informed(self, measured: Mapping[str, Input], readings: Sequence[Reading]) -> "Scenario":
        """With these inputs in place of the proposal's, and with what the evidence says."""
        proposal = replace(self.proposal, inputs={**self.proposal.inputs, **measured})
        kept = {} if measured else self._unmoved_by({READINGS})
        return Scenario(proposal, self.catalog, weighed=tuple(readings), _cache=kept)

    def redrawn(self, draws: Mapping[str, Array]) -> "Scenario":
        """With other normal scores for these names. What was worked out at the medians stays."""
        kept = {key: list(answers) for key, answers in self._cache.items() if not key.sampled}
        return Scenario(self.proposal, self.catalog, draws={**self.draws, **draws}, weighed=self.weighed, _cache=kept)

    def fork(self) -> "Scenario":
        """The same scenario, with a record of reads of its own."""
        return self._with(reads=set())

    def forget(self) -> None:
        """Frees what has been worked out, here and after edits. An answer may refer to its scenario, in a cycle."""
        for _, shared in self._edited.values():
            self._with(**shared).forget()
        self._cache.clear()
        self._edited.clear()

    def at_medians(self) -> "Scenario":
        return self._with(sampled=False) if self.sampled else self

    def _with(self, **changes: Any) -> "Scenario":
        """`dataclasses.replace`, which is several times slower."""
        other = object.__new__(Scenario)
        vars(other).update(vars(self), **changes)
        return other

    def _unmoved_by(self, changed: set[str]) -> dict[_Call, list[_Answer]]:
        stale = changed | {ASKED + path for path in changed}
        return {key: [one for one in answers if stale.isdisjoint(one.reads)] for key, answers in self._cache.items()}

    def _authority(self, path: str) -> int:
        return 0 if path in self.overrides else AUTHORITY[self.proposal.inputs[path].origin]

    def _first_draws(self, name: str) -> Array:
        """They follow no name that the author chose."""
        return sampling.normal(
            name.partition(SCOPE)[0] if name.startswith(MODEL_ERROR) else self.proposal.nameless(name)
        )

    def _require_known(self, path: str) -> None:
        if not path.startswith(SLOWDOWN):
            require_input(self.catalog.schema, self.proposal.nameless(path) if self.proposal.has_dotted_names else path)

    def _value(self, path: str) -> Any:
        self.reads.add(path)
        return self.overrides[path] if path in self.overrides else self.input(path).value


def missing(path: str) -> Unproven:
    return Unproven(f"The proposal does not give {words(path)}.", f"State {words(path)}.", path)


def derived(function: Callable[Concatenate[Scenario, P], T]) -> Callable[Concatenate[Scenario, P], T]:
    """Cache a function of a scenario. A variant reuses the answer when it changes nothing that the function read."""

    @wraps(function)
    def cached(scenario: Scenario, /, *args: P.args, **kwargs: P.kwargs) -> T:
        answers = scenario._cache.setdefault(_Call(function, scenario.sampled, (args, *kwargs.items())), [])
        for overrides, reads, answer in answers:
            varied = overrides.keys() | scenario.overrides.keys()
            changed = [path for path in varied if path in reads or ASKED + path in reads]
            if all(_same(overrides.get(path), scenario.overrides.get(path)) for path in changed):
                scenario.reads.update(reads)
                known: T = answer
                return known
        own = scenario.fork()
        try:
            fresh = function(own, *args, **kwargs)
        finally:
            scenario.reads.update(own.reads)
        answers.append(_Answer(scenario.overrides, frozenset(own.reads), fresh))
        return fresh

    return cached


def _same(first: Override | None, second: Override | None) -> bool:
    return first is second or (first is not None and second is not None and np.array_equal(first, second))
