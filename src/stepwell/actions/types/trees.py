"""Reads an annotation as msgspec's tree of types. A part that cannot be read becomes `AnyType`."""

import dataclasses
import enum
import types
import typing
from collections.abc import Iterator
from typing import Any

import msgspec
import msgspec.inspect as info

RECORDS = (info.DataclassType, info.StructType, info.TypedDictType)


def read_type(kind: Any, within: tuple[object, ...] = ()) -> info.Type:
    try:
        try:
            return info.type_info(kind)
        except TypeError:
            return info.AnyType() if kind in within else _read_by_parts(kind, (*within, kind))
    except Exception:  # The annotation of a field may be a string, and so any expression at all.
        return info.AnyType()


def _read_by_parts(kind: Any, within: tuple[object, ...]) -> info.Type:
    """Read a type part by part, since msgspec rejects any union whose members look alike in JSON."""
    origin, members = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return info.UnionType(tuple(read_type(member, within) for member in members))
    if origin is list:
        return info.ListType(read_type(members[0], within))
    if not (dataclasses.is_dataclass(kind) or typing.is_typeddict(kind)):
        return info.AnyType()
    hints = typing.get_type_hints(kind).items()
    fields = tuple(info.Field(name, name, read_type(hint, within), required=False) for name, hint in hints)
    return (info.TypedDictType if typing.is_typeddict(kind) else info.DataclassType)(kind, fields)


def types_in(top: info.Type) -> Iterator[info.Type]:
    pending, seen = [top], set()
    while pending:
        if id(kind := pending.pop()) not in seen:
            seen.add(id(kind))
            yield kind
            for value in msgspec.structs.astuple(kind):
                parts = value if type(value) is tuple else (value,)
                pending += [part for part in parts if isinstance(part, info.Type | info.Field)]  # type: ignore[misc]


def is_model(kind: info.Type) -> bool:
    return isinstance(kind, info.CustomType) and hasattr(kind.cls, "__pydantic_root_model__")


def runs_code(kind: info.Type) -> bool:
    """Whether decoding may call the user's own code, which could answer otherwise in a run."""
    cls = getattr(kind, "cls", None)
    if isinstance(kind, info.EnumType):
        return any("_missing_" in vars(base) for base in kind.cls.__mro__ if base is not enum.Enum)
    hooks = ("__post_init__", "__attrs_attrs__")
    return isinstance(kind, info.CustomType | info.AnyType) or any(hasattr(cls, hook) for hook in hooks)
