"""Describes the type of a value between two stages, and checks other types and values against it."""

import functools
import inspect
import re
import typing
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec import inspect as described

from stepwell.actions.types.codecs import Codec
from stepwell.actions.types.custom_types import has_json_form
from stepwell.actions.types.parts import class_of, members, substituted, types_within
from stepwell.errors import InvalidError

_PROMOTIONS = {(int, float), (int, complex), (float, complex)}


class StageType:
    def __init__(self, kind: Any) -> None:
        self.kind = Any if _is_unconstrained(kind) else kind
        self.is_any = self.kind is Any
        self.classes = [_outer(member) for member in members(self.kind)]
        """The outermost class of each alternative."""
        self.opaque: str | None = None
        """Why values of this type cannot be stored. None if they can."""
        self._codecs: tuple[Codec, Codec] | None = None
        try:
            self._codecs = Codec(self.kind, validates=False), Codec(self.kind)
        except TypeError as error:
            self.opaque = f"{self} cannot be read back from JSON ({error})"
        except Exception as error:  # A field's annotation in a string is any expression at all.
            raise InvalidError(f"the type {self} cannot be used: {error}") from None
        within = (each for each in types_within(self.kind, into_models=False) if members(each) == [each])
        if plain := next((class_of(each) for each in within if not _has_json_form(each)), None):
            self.opaque = (
                f"{plain.__name__} has no JSON form; use a dataclass, or a msgspec or pydantic model"
            )
        self.is_loose = bool(self.opaque) or _is_loose(self.kind)
        """Whether a round trip through JSON might change a value of this type."""

    def codec(self, *, validates: bool = False) -> Codec:
        """Return the type's codec. Set `validates` for a value that no stage produced as this type."""
        if self._codecs is None:
            raise msgspec.ValidationError(self.opaque)
        return self._codecs[validates]

    def __str__(self) -> str:
        return re.sub(r"[\w.<>]+\.(?=\w)", "", inspect.formatannotation(self.kind))

    def holds(self, value: object) -> bool:
        """Whether the value's outermost class fits this type."""
        return self.is_any or any(_may_be(type(value), cls) for cls in self.classes)

    def may_fit(self, other: "StageType") -> bool:
        """Whether a value of this type might fit `other`. False only if none can."""
        return _may_fit(self.kind, other.kind)


def shape_of(kind: Any) -> StageType:
    try:
        return _cached_shape(kind)
    except TypeError:  # The type has metadata that cannot be hashed.
        return StageType(kind)


_cached_shape = functools.lru_cache(maxsize=1024)(StageType)


def generic_arguments(cls: type, base: type) -> tuple[Any, ...]:
    """Return the type arguments that `cls` gives to `base`, through any classes in between."""
    for parent in vars(cls).get("__orig_bases__", cls.__bases__):
        origin = typing.get_origin(parent) or parent
        if origin is base:
            return typing.get_args(parent) or (Any,) * len(base.__parameters__)
        if isinstance(origin, type) and issubclass(origin, base):
            return substituted(generic_arguments(origin, base), parent)
    return ()


def _may_fit(given: Any, taken: Any) -> bool:
    return any(_member_may_fit(a, b) for a in members(given) for b in members(taken))


def _member_may_fit(given: Any, taken: Any) -> bool:
    if _is_unconstrained(given) or _is_unconstrained(taken):
        return True
    if typing.get_origin(given) is typing.Literal and typing.get_origin(taken) is typing.Literal:
        return bool(given == taken)
    if not _may_be(_outer(given), _outer(taken)):
        return False
    if typing.Literal in (typing.get_origin(given), typing.get_origin(taken)):
        return True
    given_parts, taken_parts = typing.get_args(given), typing.get_args(taken)
    if len(given_parts) != len(taken_parts) or ... in given_parts + taken_parts:
        return True
    return all(map(_may_fit, given_parts, taken_parts))


def _may_be(given: Any, taken: Any) -> bool:
    try:
        return issubclass(given, taken) or (given, taken) in _PROMOTIONS
    except TypeError:  # Such as a protocol, which only a type checker can judge.
        return True


def _outer(member: Any) -> Any:
    if typing.get_origin(member) is typing.Literal:
        return type(typing.get_args(member)[0])
    return dict if typing.is_typeddict(member) else typing.get_origin(member) or member


def _is_unconstrained(kind: Any) -> bool:
    return kind is Any or kind is object or isinstance(kind, typing.TypeVar)


def _is_loose(kind: Any) -> bool:
    try:
        leaves = [leaf for member in members(kind) for leaf in _leaves(described.type_info(member), set())]
    except TypeError:
        return True
    return not all(isinstance(leaf, described.CustomType) and _is_always_stored(leaf.cls) for leaf in leaves)


def _is_always_stored(cls: Any) -> bool:
    """Whether a runner always passes this custom class as JSON. It passes other custom classes as objects."""
    return hasattr(cls := class_of(cls), "model_validate_json") or issubclass(cls, PurePath)


def _has_json_form(kind: Any) -> bool:
    try:
        is_custom = isinstance(described.type_info(class_of(kind)), described.CustomType)
    except TypeError:  # The record holds a union that msgspec rejects. Its fields are checked separately.
        return True
    return not is_custom or not isinstance(class_of(kind), type) or has_json_form(kind)


def _leaves(info: object, seen: set[int]) -> list[object]:
    if id(info) in seen or not isinstance(info, tuple | described.Type | described.Field):
        return []
    if isinstance(info, described.AnyType | described.CustomType):
        return [info]
    parts = info if isinstance(info, tuple) else msgspec.structs.astuple(info)
    if not isinstance(info, tuple):
        seen.add(id(info))
    return [leaf for part in parts for leaf in _leaves(part, seen)]
