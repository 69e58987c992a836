"""Fills the gaps in a proposal: first from the catalog entries that it names, then from defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from claimcheck.catalog import Default
from claimcheck.proposal.annotations import Annotations
from claimcheck.proposal.catalog_lookup import Catalog
from claimcheck.proposal.inputs import Input, Origin, Value, read_at
from claimcheck.units.dimensions import NUMBER, Quantity


@dataclass
class Filler:
    inputs: dict[str, Input]
    catalog: Catalog
    defaults: Mapping[str, Default]
    annotations: Annotations

    def __contains__(self, path: str) -> bool:
        return path in self.inputs

    def put(self, path: str, value: Value, source: str, origin: Origin = "default") -> None:
        """Give `path` a value unless it has one."""
        if path not in self.inputs:
            self.inputs[path] = Input(path, value, origin, source, self.annotations.nearest(path).location)

    def put_scaled(self, path: str, model: str, factor: float, how: str) -> None:
        """Give `path` a multiple of another input."""
        base = self.quantity(model)
        scaled = replace(base, low=base.low * factor, high=base.high * factor)
        self.put(path, scaled, f"{self.inputs[model].source}; {how}")

    def is_written(self, path: str) -> bool:
        return path in self.inputs and self.inputs[path].is_written

    def word(self, path: str) -> str:
        return str(self.inputs[path].value) if path in self.inputs else ""

    def quantity(self, path: str) -> Quantity:
        value = self.inputs[path].value
        if isinstance(value, int):
            return Quantity(value, value, NUMBER)
        if not isinstance(value, Quantity):
            raise TypeError(f"{path} is not a number")
        return value

    def number(self, path: str) -> float:
        return self.quantity(path).median

    def from_catalog(self, noun: str, id_path: str, home: str, skip: tuple[str, ...] = ()) -> None:
        """Add the figures of the entry named at `id_path`. `home` is the node or workload that they belong to."""
        if id_path in self.inputs:
            for path, value, source in self.catalog.figures(noun, self.word(id_path)):
                if not path.startswith(skip):
                    self.put(_rehome(path, home), value, source, "catalog")
                if (given := self.inputs.get(_rehome(path, home))) and given.is_own and given.value != value:
                    self.inputs[given.path] = replace(given, overrides=replace(given, value=value).shown)

    @cached_property
    def _by_section(self) -> dict[str, list[tuple[str, Default]]]:
        found: dict[str, list[tuple[str, Default]]] = {}
        for path, default in self.defaults.items():
            found.setdefault(path.partition(".")[0], []).append((path, default))
        return found

    def from_defaults(self, prefix: str, home: str, skip: tuple[str, ...] = ()) -> None:
        """Add every default at or below `prefix`."""
        below = f"{prefix}."
        for path, default in self._by_section.get(prefix.partition(".")[0], ()):
            is_wanted = path == prefix or path.startswith(below)
            if is_wanted and not path.startswith(skip) and _rehome(path, home) not in self:
                for leaf_path, value in read_at(path, default.value, self.catalog.names):
                    self.put(_rehome(leaf_path, home), value, default.source, default.origin)


def _rehome(path: str, home: str) -> str:
    """Catalog figures and defaults are written for `node` and for `workloads.*`, and serve each pool and workload."""
    for generic in ("node", "workloads.*"):
        if home and path.startswith(f"{generic}."):
            return home + path.removeprefix(generic)
    return path
