"""The type of a value between two stages: whether neighbours can fit, and whether a value does."""

import functools
import inspect
import re
import types
import typing
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec import inspect as described

from stepwell.actions.conversion import Decode, decoder
from stepwell.errors import InvalidError

_PROMOTIONS = {(int, float), (int, complex), (float, complex)}


class Shape:
    def __init__(self, kind: Any) -> None:
        self.kind = Any if _says_nothing(kind) else kind
        self.is_any = self.kind is Any
        members = _members(self.kind)
        self.classes = [_outer(member) for member in members]
        """The outermost class of each alternative."""
        self.opaque: str | None = None
        """Why it cannot be stored, if it cannot."""
        self.decode: Decode = self._refuse
        leaves = []
        try:
            leaves = [leaf for member in members for leaf in _leaves(described.type_info(member), set())]
            self.decode = decoder(self.kind)
        except TypeError as error:
            self.opaque = f"{self} cannot be read back from JSON ({error})"
        except Exception as error:  # A field's annotation in a string is any expression at all.
            raise InvalidError(f"the type {self} cannot be used: {error}") from None
        customs = [leaf.cls for leaf in leaves if isinstance(leaf, described.CustomType)]
        if plain := next((cls for cls in customs if not _has_json_form(cls)), None):
            self.opaque = (
                f"{plain.__name__} has no JSON form; use a dataclass, or a msgspec or pydantic model"
            )
        self.is_loose = bool(self.opaque) or object in customs or described.AnyType() in leaves
        """Whether a trip through JSON might not give the same value back."""

    def __str__(self) -> str:
        return re.sub(r"[\w.<>]+\.(?=\w)", "", inspect.formatannotation(self.kind))

    def holds(self, value: object) -> bool:
        """Whether its outermost class is right."""
        return self.is_any or any(_may_be(type(value), cls) for cls in self.classes)

    def may_fit(self, other: "Shape") -> bool:
        """False only if no value of this type is one of the other."""
        return _may_fit(self.kind, other.kind)

    def _refuse(self, data: bytes) -> object:
        raise msgspec.ValidationError(self.opaque)


def shape_of(kind: Any) -> Shape:
    try:
        return _cached_shape(kind)
    except TypeError:  # Metadata that cannot be hashed.
        return Shape(kind)


_cached_shape = functools.lru_cache(maxsize=1024)(Shape)


def generic_arguments(cls: type, base: type) -> tuple[Any, ...]:
    """What `cls` gives the type parameters of `base`, through any classes in between."""
    for parent in vars(cls).get("__orig_bases__", cls.__bases__):
        origin = typing.get_origin(parent) or parent
        if origin is base:
            return typing.get_args(parent) or (Any,) * len(base.__parameters__)
        if isinstance(origin, type) and issubclass(origin, base):
            return substituted(generic_arguments(origin, base), parent)
    return ()


def substituted(kinds: tuple[Any, ...], alias: object) -> tuple[Any, ...]:
    """`kinds`, with the type variables that `alias` binds filled in."""
    bound = dict(
        zip(getattr(typing.get_origin(alias), "__parameters__", ()), typing.get_args(alias), strict=False)
    )

    def fill(kind: Any) -> Any:
        if isinstance(kind, typing.TypeVar):
            return bound.get(kind, kind)
        variables = typing.get_origin(kind) and getattr(kind, "__parameters__", ())
        return kind[tuple(map(fill, variables))] if variables else kind

    return tuple(map(fill, kinds))


def _may_fit(given: Any, taken: Any) -> bool:
    return any(_member_may_fit(a, b) for a in _members(given) for b in _members(taken))


def _member_may_fit(given: Any, taken: Any) -> bool:
    if _says_nothing(given) or _says_nothing(taken):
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


def _members(kind: Any) -> list[Any]:
    """The alternatives of a union, or the one type, without any wrapping."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return [member for argument in arguments for member in _members(argument)]
    if origin is typing.Literal:
        return [typing.Literal[argument] for argument in arguments]
    if origin is typing.Annotated:
        return _members(arguments[0])
    if type(alias := origin or kind).__name__ == "TypeAliasType":  # A `type` statement, from Python 3.12.
        return _members(substituted((alias.__value__,), kind)[0])
    if isinstance(kind, typing.NewType):
        return _members(kind.__supertype__)
    return [type(None) if kind is None else kind]


def _outer(member: Any) -> Any:
    if typing.get_origin(member) is typing.Literal:
        return type(typing.get_args(member)[0])
    return dict if typing.is_typeddict(member) else typing.get_origin(member) or member


def _says_nothing(kind: Any) -> bool:
    return kind is Any or kind is object or isinstance(kind, typing.TypeVar)


def _has_json_form(cls: Any) -> bool:
    cls = typing.get_origin(cls) or cls
    return cls is object or hasattr(cls, "model_validate_json") or issubclass(cls, PurePath)


def _leaves(info: object, seen: set[int]) -> list[object]:
    if id(info) in seen or not isinstance(info, tuple | described.Type | described.Field):
        return []
    if isinstance(info, described.AnyType | described.CustomType):
        return [info]
    parts = info if isinstance(info, tuple) else msgspec.structs.astuple(info)
    if not isinstance(info, tuple):
        seen.add(id(info))
    return [leaf for part in parts for leaf in _leaves(part, seen)]
