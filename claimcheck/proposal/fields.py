"""The kinds of value that the schema is made of. Each reads one YAML string."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, model_validator
from pydantic_core import CoreSchema, core_schema

from claimcheck.errors import suggest
from claimcheck.proposal import part_names
from claimcheck.units import dimensions as d
from claimcheck.units.figure import Figure
from claimcheck.units.parse import parse_count, parse_ends
from claimcheck.units.show import show_exact

OTHER = "other"
_PLACEHOLDER = re.compile(r"(?i)[<\[(]?(#?n/a|n\.a\.|t\.?b\.?[dca]\.?|todo|unknown|null|[-–—?~…]+|\.\.\.)[>\])]?")
_BITS, _BYTES = {"bit", "bps"}, {"byte", "Bps"}
_LINK_SPEEDS_GBIT_S = (1, 10, 40, 56, 100, 200)
"""In GB/s these are more likely slips. 25 and 50 GB/s are how 200 and 400 Gb/s are often given."""


class Section(BaseModel):
    """A mapping with fixed keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _read_short_form(cls, given: Any) -> Any:
        if isinstance(given, str) and is_placeholder(given):
            raise ValueError(f"'{given}' says that this is not known. Fill it in, or remove the key.")
        if not isinstance(given, str):
            return given
        return cls.expand(given) if given else {}

    @classmethod
    def expand(cls, text: str) -> Any:
        """The mapping that one string stands for, in a section that has a short form."""
        return {"id": text} if "id" in cls.model_fields else text


def key(meaning: str, otherwise: str = "", empty: Any = None) -> Any:
    """An optional key of a section. `otherwise` describes a default that follows from other inputs."""
    return Field(empty, description=meaning, json_schema_extra={"otherwise": otherwise})


def required(meaning: str) -> Any:
    return Field(description=meaning)


class Names(dict[str, Mapping[str, str]]):
    """What a proposal may name: for each of `workload`, `system` and so on, the real name by its spelling key."""

    def __init__(self, schema: type[Section], by_noun: Mapping[str, Mapping[str, str]] | None = None) -> None:
        super().__init__(by_noun or {})
        self.schema = schema
        """The keys, with those that plugins add."""
        self.claims: dict[str, Any] = {}
        """For each claim, once it has been read, what an expression needs to take its value."""

    def including(self, more: Mapping[str, Mapping[str, str]]) -> "Names":
        return Names(self.schema, {**self, **more})


@dataclass(frozen=True)
class Leaf:
    """Marks a field, through `Annotated`, as one value and says how to read it."""

    read: Callable[[str, Names], Any]
    expects: str
    """For messages: "a power, such as 3.1 MW"."""
    dimension: d.Dimension | None = None
    """For a number."""
    is_hourly: bool = False
    """Whether the number is for an hour, and not for a second."""
    options: tuple[str, ...] = ()
    names: str = ""
    """The noun, such as `workload`, of what it names."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(self._validate)

    def _validate(self, given: Any, info: ValidationInfo) -> Any:
        return self.check(given, Names(Section) if info.context is None else info.context)

    def check(self, given: Any, names: Names) -> Any:
        """Read what was written. Raises ValueError with the cause and a suggestion."""
        if not isinstance(given, str):
            hint = " For a range write 'A to B'." if isinstance(given, list) else ""
            raise ValueError(f"one value belongs here: {self.expects}.{hint}")
        if not given.strip():
            raise ValueError(f"the value is missing. Give {self.expects}, or remove the key.")
        try:
            return self.read(given.strip(), names)
        except ValueError:
            if is_placeholder(given):
                raise ValueError(
                    f"'{given}' says that the value is not known. Give {self.expects}, or remove the key."
                ) from None
            raise


def is_placeholder(given: str) -> bool:
    """`TBD`, `N/A` and their like."""
    return bool(_PLACEHOLDER.fullmatch(given.strip()))


@lru_cache(maxsize=4096)
def spelling_key(name: str) -> str:
    """Names match whatever their case, hyphens, underscores and spaces."""
    return re.sub(r"[\s_–—−-]+", "", unicodedata.normalize("NFKC", name)).lower()


def text() -> Leaf:
    """Not a placeholder, since `owner: TBD` names nobody."""

    def read(given: str, _: Names) -> str:
        if is_placeholder(given):
            raise ValueError(f"'{given}' says nothing.")
        return given

    return Leaf(read, "some text")


def any_text() -> Leaf:
    return Leaf(lambda given, _: given, "some text")


def flag() -> Leaf:
    def read(given: str, _: Names) -> bool:
        if given.lower() not in ("yes", "true", "on", "no", "false", "off"):
            raise ValueError(f"'{given}' is neither yes nor no. Write one of those.")
        return given.lower() in ("yes", "true", "on")

    return Leaf(read, "yes or no", options=("yes", "no"))


def count(least: int = 1, most: int = 10**9, noun: str = "") -> Leaf:
    def read(given: str, _: Names) -> int:
        value = parse_count(given, noun)
        if not least <= value <= most:
            raise ValueError(f"{given} is out of range. Give a whole number from {least} to {most:,}.")
        return value

    return Leaf(read, "a whole number", d.COUNT)


def count_or_range(hint: str = "", noun: str = "") -> Leaf:
    whole, spread = count(noun=noun), quantity(d.NUMBER, 1)

    def read(given: str, names: Names) -> int | d.Quantity:
        try:
            value: int | d.Quantity = (spread if re.search(r"\d ?(to|[-–—]) ?\d", given) else whole).read(given, names)
        except ValueError as cause:
            raise ValueError(f"{cause} {hint}".strip()) from None
        return value

    return Leaf(read, "a whole number or a range", d.COUNT)


def choice(*options: str, **synonyms: str) -> Leaf:
    """One of `options`, or `other`, which leaves the results that depend on it unproven."""
    known = {spelling_key(option): option for option in (*options, OTHER)}
    known |= {spelling_key(synonym): option for synonym, option in synonyms.items()}

    def read(given: str, _: Names) -> str:
        if spelling_key(given) not in known:
            raise ValueError(f"'{given}' is not one of the choices. {suggest(given, (*options, OTHER))}")
        return known[spelling_key(given)]

    return Leaf(read, f"one of {', '.join(options)}", options=(*options, OTHER))


def in_short(noun: str) -> str:
    """Where `Names` keeps the short names of catalog entries."""
    return f"{noun}, in short"


def name_of(noun: str) -> Leaf:
    """The name of a catalog entry, or of something that the proposal defines."""

    def read(given: str, names: Names) -> str:
        known = {**names.get(in_short(noun), {}), **names.get(noun, {})}
        if given in known.values():
            return given
        if spelling_key(given) not in known:
            if noun in part_names.DESCRIBED:
                advice = part_names.advice(noun, spelling_key(given), known)
            else:
                advice = suggest(given, dict.fromkeys(known.values()))
            raise ValueError(f"there is no {noun} called '{given}'. {advice}")
        return known[spelling_key(given)]

    return Leaf(read, f"the name of {'an' if noun[0] in 'aeiou' else 'a'} {noun}", names=noun)


def quantity(dimension: d.Dimension, least: float | None = None, most: float = math.inf, or_zero: bool = False) -> Leaf:
    """A value or a range. `least` and `most` catch slips of a unit. Zero needs `or_zero`, or a `least` of 0."""

    def read(given: str, _: Names) -> d.Quantity:
        low, high = parse_ends(given, dimension)
        return _plausible(given, low, high, dimension, 0 if or_zero and not high.value else least, most)

    return Leaf(read, f"{dimension.noun}, such as {dimension.example}", dimension)


def _plausible(
    given: str, low: Figure, high: Figure, dimension: d.Dimension, least: float | None, most: float
) -> d.Quantity:
    if least is None and low.value == 0:
        raise ValueError(f"'{given}' is zero. Give a value above zero, or remove the key.")
    if low.value < (least or 0):
        raise ValueError(f"'{given}' is implausible: the least is {show_exact(least or 0, dimension)}. Check the unit.")
    if high.value > most:
        may_be_bits = dimension.unit == "B/s" and high.unit.names & _BYTES
        advice = f"Did you mean {show_exact(high.value / 8, d.LINK_RATE)}?" if may_be_bits else "Check the unit."
        raise ValueError(f"'{given}' is implausible: the most is {show_exact(most, dimension)}. {advice}")
    return d.Quantity(low.value, high.value, dimension)


def byte_rate(least: float, most: float, in_bits_from: float = math.inf) -> Leaf:
    """A bandwidth that datasheets give in bytes. Below `in_bits_from`, bits are more likely a slip of the shift key."""

    def read(given: str, _: Names) -> d.Quantity:
        low, high = parse_ends(given, d.BANDWIDTH)
        if (low.unit.names | high.unit.names) & _BITS and low.value < in_bits_from:
            meant, written = (show_exact(high.value * factor, d.BANDWIDTH) for factor in (8, 1))
            raise ValueError(
                f"'{given}' is in bits, and this is rated in bytes. Write {meant}, or {written} if bits are meant."
            )
        return _plausible(given, low, high, d.BANDWIDTH, least, most)

    return replace(quantity(d.BANDWIDTH), read=read)


def link_rate(least: float, most: float) -> Leaf:
    """The speed of a port, which datasheets give in bits."""

    def read(given: str, _: Names) -> d.Quantity:
        low, high = parse_ends(given, d.LINK_RATE)
        value = _plausible(given, low, high, d.LINK_RATE, least, most)
        if high.unit.names & _BYTES and high.unit.size == 1e9 and high.number in _LINK_SPEEDS_GBIT_S:
            meant, written = (show_exact(high.value / factor, d.LINK_RATE) for factor in (8, 1))
            raise ValueError(
                f"'{given}' is in bytes, and ports are rated in bits. Write {meant}, or {written} if bytes are meant."
            )
        return value

    return replace(quantity(d.LINK_RATE), read=read)


def for_each(leaf: Leaf, period: str, written: str) -> Leaf:
    """For a figure whose period is fixed, and may be written after it. `period` is a pattern. Any other is refused."""

    def read(given: str, names: Names) -> Any:
        try:
            return leaf.read(re.sub(rf"(?i) ?(?:/|\bper\b|\ban?\b) ?(?:{period})$", "", given), names)
        except ValueError as cause:
            raise ValueError(f"{cause} It is counted {written}.") from None

    return replace(leaf, read=read, expects=f"{leaf.expects}, {written}")


def percentile() -> Leaf:
    """As a share. `99`, `99%`, `p99` and `99th` are the same."""

    def read(given: str, _: Names) -> d.Quantity:
        match = re.fullmatch(r"(?i)p?(\d\d(?:[.,]\d+)?) ?(?:%|th|st|nd|rd)?", given)
        if not match or not 50 <= (value := float(match[1].replace(",", "."))) <= 99.99:
            raise ValueError(
                f"'{given}' is not a percentile from 50 to 99.99. Write it like 99, or remove it for the mean."
            )
        return d.Quantity(share := round(value / 100, 6), share, d.FRACTION)

    return Leaf(read, "a percentile, such as 99", d.FRACTION)


def either(*leaves: Leaf) -> Leaf:
    """The first that can read it. If none can, the cause is the first one's."""

    def read(given: str, names: Names) -> Any:
        for leaf in leaves:
            with suppress(ValueError):
                return leaf.read(given, names)
        return leaves[0].read(given, names)

    return Leaf(read, ", or ".join(leaf.expects for leaf in leaves), leaves[0].dimension)


def hourly_price() -> Leaf:
    def read(given: str, _: Names) -> d.Quantity:
        return _plausible(given, *parse_ends(given, d.MONEY, is_hourly=True), d.MONEY, 0.01, 500)

    return Leaf(read, "a price, such as $2.50", d.MONEY, True)
