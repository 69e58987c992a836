"""Finds what the schema expects at a path."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, cast, get_args, get_origin

from pydantic.fields import FieldInfo

from claimcheck.errors import suggest
from claimcheck.proposal.fields import Leaf, Section
from claimcheck.proposal.schema import Spec


@dataclass(frozen=True)
class Many:
    """A list, or a mapping whose keys the author chooses."""

    item: "Expected"
    is_list: bool


Expected = Leaf | type[Section] | Many | None
"""None is free-form."""


def child(parent: Expected, key: str | int) -> Expected:
    """Raises KeyError, with a suggestion, for a key that the parent does not have."""
    if parent is None:
        return None
    if isinstance(parent, Many):
        return parent.item
    if isinstance(parent, Leaf):
        raise KeyError(f"'{key}' is not a key here.")
    if key not in parent.model_fields:
        raise KeyError(f"'{key}' is not a key here. {suggest(str(key), parent.model_fields)}")
    return _of_field(parent.model_fields[str(key)])


def expected_at(schema: type[Section], parts: Iterable[str | int]) -> Expected:
    found: Expected = schema
    for depth, key in enumerate(parts):
        is_assumption = not depth and key == "assumptions" and issubclass(schema, Spec)
        found = cast(type[Spec], schema).assumptions if is_assumption else child(found, key)
    return found


@lru_cache(maxsize=4096)
def _of_field(field: FieldInfo) -> Expected:
    return _expected(field.annotation, field.metadata)


def _expected(annotation: Any, metadata: Iterable[Any] = ()) -> Expected:
    if leaf := next((item for item in metadata if isinstance(item, Leaf)), None):
        return leaf
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _expected(arguments[0], arguments[1:])
    if origin in (Union, UnionType):
        return _expected(next(argument for argument in arguments if argument is not NoneType))
    if origin in (list, dict):
        return Many(_expected(arguments[-1]), origin is list)
    return annotation if isinstance(annotation, type) and issubclass(annotation, Section) else None
