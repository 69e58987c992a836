"""A proposal that has been read and found valid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from claimcheck.catalog import Default
from claimcheck.documents.text.document import Document
from claimcheck.errors import Location
from claimcheck.proposal.annotations import Annotations
from claimcheck.proposal.evidence_files import Files
from claimcheck.proposal.fields import OTHER, Leaf
from claimcheck.proposal.inputs import Input
from claimcheck.proposal.schema import NAMED_SECTIONS, Spec
from claimcheck.units.dimensions import NUMBER, Dimension
from claimcheck.verdicts import Bound, Unproven

DIMENSION = "dimension"
"""The key under which a claim keeps what its kind's `dimension_of` found."""
BOUND_PER = "bound per"
"""The key under which a claim keeps that its bound is for one accelerator."""


@dataclass(frozen=True, kw_only=True)
class ClaimForm:
    """How a claim of one kind is written."""

    name: str
    description: str
    dimension: Dimension
    workloads: tuple[str, ...] = ()
    """The types of workload that it is about; empty for the cluster as a whole."""
    keys: Mapping[str, Leaf] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    has_bound: bool = True
    """False for a kind with no value to compare."""
    has_own_bound: bool = False
    """True for an "is it enough?" kind, whose claim may only tighten that bound."""
    tightened_by: str = "at_most"
    """The one comparison that such a claim takes."""
    takes_per_accelerator: bool = False
    """Whether its bound may be written for one accelerator."""
    twin: str = ""
    """The kind that measures the same in other units. A claim whose bound is in those is read as that kind."""
    dimension_of: Callable[[Mapping[str, Any], str], Dimension] | None = None
    """For a kind whose dimension varies: finds it from a claim's keys and written bound, or raises ValueError."""

    def suits(self, workload_type: str) -> bool:
        return workload_type in (*self.workloads, OTHER)


@dataclass(frozen=True)
class Claim:
    """A statement to judge: the author's, or an "is it enough?" question that nobody claimed."""

    id: str
    kind: str
    workload: str = ""
    bound: Bound = field(default_factory=Bound)
    evidence: tuple[str, ...] = ()
    quote: str = ""
    keys: Mapping[str, Any] = field(default_factory=dict)
    """The keys that belong to its kind, parsed."""
    dimension: Dimension = NUMBER
    """What its kind measures."""
    topics: tuple[str, ...] = ()
    accelerators: float = 0
    """For a bound that is written per accelerator: a judge gets it multiplied by this many."""

    @property
    def is_per_accelerator(self) -> bool:
        return BOUND_PER in self.keys

    @property
    def is_stated(self) -> bool:
        return not self.id.startswith("check:")

    def choice(self, key: str, otherwise: str = "") -> str:
        if (value := self.keys.get(key, otherwise)) == OTHER:
            raise Unproven(f"The claim's {key} is 'other', which no model here covers.", fix=f"Choose a listed {key}.")
        return str(value)


@dataclass(frozen=True)
class Proposal:
    file: Path
    spec: Spec
    """What the author wrote."""
    inputs: Mapping[str, Input]
    """The same by dotted path, with catalog figures and defaults filled in."""
    claims: tuple[Claim, ...]
    annotations: Annotations
    evidence: Files = field(default_factory=Files)
    document: Document | None = None
    defaults: Mapping[str, Default] = field(default_factory=dict)
    extended: tuple[str, ...] = ()
    """The files that it extends, relative to its own."""
    changes_shared: tuple[str, ...] = ()
    """The paths at which it says otherwise than they do."""

    @cached_property
    def has_dotted_names(self) -> bool:
        return any("." in name for section in NAMED_SECTIONS for name in getattr(self.spec, section))

    def nameless(self, path: str) -> str:
        """The path with the position of its workload, pool or evidence in place of its name."""
        section = path.partition(".")[0]
        names = list(getattr(self.spec, section)) if section in NAMED_SECTIONS else []
        name = max((name for name in names if path.startswith(f"{section}.{name}.")), key=len, default=None)
        return path if name is None else f"{section}.{names.index(name)}{path.removeprefix(f'{section}.{name}')}"

    def writes(self, path: str) -> bool:
        """Whether the file itself has anything at or below the path."""
        return any(item.is_own and f"{at}.".startswith(f"{path}.") for at, item in self.inputs.items())

    def differences(self, other: "Proposal") -> set[str]:
        """The inputs that only one of them has, or whose value or origin differs."""
        mine, theirs = ({i.path: (i.value, i.origin) for i in each.inputs.values()} for each in (self, other))
        return {path for path in mine | theirs if mine.get(path) != theirs.get(path)}

    def locate(self, path: str) -> Location:
        return self.annotations.nearest(path).location
