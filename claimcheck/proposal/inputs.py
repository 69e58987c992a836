"""One input: its value, where the value came from, and its line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from claimcheck.errors import Location
from claimcheck.proposal.annotations import join
from claimcheck.proposal.fields import Leaf, Names, Section
from claimcheck.proposal.paths import expected_at
from claimcheck.units.dimensions import Quantity
from claimcheck.units.show import show_quantity

Origin = Literal["stated", "assumed", "measured", "site", "catalog", "default"]
AUTHORITY: dict[Origin, int] = {"measured": 0, "stated": 0, "assumed": 0, "site": 1, "catalog": 2, "default": 3}
"""The lower, the stronger: a site's default yields to the proposal."""
Value = Quantity | int | bool | str | tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Input:
    path: str
    value: Value
    origin: Origin
    source: str
    location: Location
    """Where it is written; for a figure that is not, the key that brought it in or the section that it belongs in."""
    quote: str = ""
    overrides: str = ""
    """The catalog's figure that it stands in place of, as it is shown."""

    @property
    def is_own(self) -> bool:
        """Whether it stands in the proposal's file."""
        return self.origin in ("stated", "assumed")

    @property
    def is_written(self) -> bool:
        """Whether somebody answers for it: the author, the reviewer or the site."""
        return self.is_own or self.origin == "site"

    @property
    def is_guess(self) -> bool:
        return self.origin in ("assumed", "default")

    @property
    def median(self) -> float | bool | str | tuple[str, ...]:
        return self.value.median if isinstance(self.value, Quantity) else self.value

    @property
    def shown(self) -> str:
        if isinstance(self.value, Quantity):
            return show_quantity(self.value)
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        if isinstance(self.value, int):
            return f"{self.value:,}"
        return self.value if isinstance(self.value, str) else ", ".join(self.value) or "none"


def flatten(parsed: Any, path: str = "") -> Iterator[tuple[str, Value]]:
    """Every value under a parsed section, by dotted path. A catalog id has the path of the section that it names."""
    if isinstance(parsed, Section):
        for key in type(parsed).model_fields:
            if key in parsed.model_fields_set:
                yield from flatten(getattr(parsed, key), path if key == "id" else join(path, key))
    elif isinstance(parsed, Mapping):
        for key, item in parsed.items():
            yield from flatten(item, join(path, key))
    elif isinstance(parsed, list) and path == "operations.health_checks":
        yield path, tuple(parsed)
    elif isinstance(parsed, list):
        for index, item in enumerate(parsed):
            yield from flatten(item, join(path, index))
    elif parsed is not None:
        yield path, parsed


def read_at(path: str, text: str, names: Names) -> list[tuple[str, Value]]:
    """Read `text` as if it stood at `path` in a proposal. Raises KeyError or ValueError."""
    try:
        return list(_read_nameless(names.schema, path, text))
    except (KeyError, ValueError):
        return _read_at(path, text, names)


@lru_cache(maxsize=4096)
def _read_nameless(schema: type[Section], path: str, text: str) -> tuple[tuple[str, Value], ...]:
    """Most defaults and catalog figures name nothing, and so read the same for every proposal."""
    return tuple(_read_at(path, text, Names(schema)))


def _read_at(path: str, text: str, names: Names) -> list[tuple[str, Value]]:
    expected = expected_at(names.schema, path.split("."))
    if isinstance(expected, Leaf):
        return [(path, expected.read(text, names))]
    if isinstance(expected, type):
        return list(flatten(expected.model_validate(text, context=names), path))
    raise ValueError("one value cannot stand here")
