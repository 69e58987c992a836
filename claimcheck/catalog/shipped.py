"""Reads the catalog and the defaults that come with claimcheck."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from claimcheck.catalog import CatalogEntry, Default, Noun, Published

DATA = Path(__file__).with_name("data")
_FILES: dict[str, Noun] = {
    "accelerators": "accelerator",
    "systems": "system",
    "instances": "system",
    "switches": "switch",
    "models": "model",
}


def read_data(file: Path) -> dict[str, Any]:
    """One of the package's own data files, with every scalar as a string."""
    return dict(yaml.load(file.read_text(encoding="utf-8"), getattr(yaml, "CBaseLoader", yaml.BaseLoader)))


@cache
def entries() -> tuple[CatalogEntry, ...]:
    return tuple(
        _entry(noun, name, written)
        for file, noun in _FILES.items()
        for name, written in read_data(DATA / f"{file}.yaml").items()
    )


@cache
def default_rows() -> dict[str, Any]:
    return read_data(DATA / "defaults.yaml")


@cache
def defaults() -> tuple[Default, ...]:
    return tuple(Published(path, row["value"], _source(row)) for path, row in default_rows().items())


def _entry(noun: Noun, name: str, written: dict[str, Any]) -> CatalogEntry:
    figures = written["figures"]
    return CatalogEntry(
        kind=noun,
        id=name,
        figures={key: item if isinstance(item, str) else item["value"] for key, item in figures.items()},
        source=_source(written) if "source" in written else "",
        title=written["title"],
        aliases=tuple(written.get("aliases", ())),
        sources={key: _source(item) for key, item in figures.items() if not isinstance(item, str)},
        short_names=tuple(written.get("short_names", ())),
    )


def _source(item: dict[str, Any]) -> str:
    cited = _sources()[item["source"]]
    return f"{item['note']} [{cited}]" if "note" in item else cited


@cache
def _sources() -> dict[str, str]:
    return read_data(DATA / "sources.yaml")
