"""The catalog's entries and a site's defaults, read as the inputs that they stand for."""

from collections.abc import Iterable
from functools import cached_property

from pydantic import ValidationError

from claimcheck.catalog import HOMES, CatalogEntry, Default
from claimcheck.errors import PluginError
from claimcheck.proposal.fields import Names, in_short, spelling_key
from claimcheck.proposal.inputs import Value, read_at
from claimcheck.proposal.known_paths import fixed_keys, require_input
from claimcheck.proposal.schema import Spec

_NEVER_DEFAULT = (".nodes", ".spare_nodes", ".power_available", ".cooling_capacity", ".rack_power_limit")


class Catalog:
    def __init__(self, entries: Iterable[CatalogEntry], schema: type[Spec] = Spec) -> None:
        """Of two entries with one id, the later one counts."""
        self.schema = schema
        self.entries = {(entry.kind, spelling_key(entry.id)): entry for entry in entries}

    @cached_property
    def names(self) -> Names:
        names: dict[str, dict[str, str]] = {table: {} for noun in HOMES for table in (noun, in_short(noun))}
        for entry in self.entries.values():
            names[entry.kind] |= {spelling_key(name): entry.id for name in (entry.id, *entry.aliases)}
            names[in_short(entry.kind)] |= {spelling_key(name): entry.id for name in entry.short_names}
        return Names(self.schema, names)

    def entry(self, noun: str, name: str) -> CatalogEntry:
        return next(entry for entry in self.entries.values() if (entry.kind, entry.id) == (noun, name))

    def figures(self, noun: str, name: str, below: tuple[str, ...] = ("",)) -> list[tuple[str, Value, str]]:
        """An entry's figures as (path, value, source): all, or those whose paths start with one of `below`."""
        entry = self.entry(noun, name)
        return [
            (path, value, f"{entry.id}: {entry.sources.get(key, entry.source)}")
            for key, text in entry.figures.items()
            if entry.path_of(key).startswith(below)
            for path, value in _read(f"Catalog entry {entry.id}, {key}", entry.path_of(key), text, self.names)
        ]


def validate(default: Default, names: Names) -> None:
    """Raises PluginError."""
    if default.path.endswith(_NEVER_DEFAULT) and not default.path.startswith("economics.prices."):
        raise PluginError(f"The default for {default.path}: node counts and limits never default. Remove it.")
    _read(f"The default for {default.path}", default.path, default.value, names)
    if fixed_keys(default.path.rpartition(".")[0]):
        require_input(names.schema, default.path)


def _read(label: str, path: str, text: str, names: Names) -> list[tuple[str, Value]]:
    try:
        return read_at(path, str(text), names)
    except ValidationError as error:
        raise PluginError(f"{label}: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
    except (KeyError, ValueError) as error:
        raise PluginError(f"{label}: {error.args[0]}") from None
