"""Decodes the classes that msgspec does not know: pydantic's, numpy's, and subclasses of known types."""

import collections
import datetime as dt
import functools
import sys
import typing
from collections.abc import Callable
from decimal import Decimal
from pathlib import PurePath
from typing import Any, TypeAlias
from uuid import UUID

from stepwell.actions.types.parts import class_of, is_pydantic_type
from stepwell.core.values import NUMPY_KINDS, Json, encode, rebuilt_as

Load: TypeAlias = Callable[[Json], object]
"""Raises a `ValueError` or a `TypeError` for a value that does not fit."""

_SCALARS = (str, int, float, bytes, Decimal, UUID, dt.datetime, dt.date, dt.time, dt.timedelta)
_CONTAINERS = (dict, list, set, frozenset, tuple, collections.deque)


def has_json_form(cls: Any) -> bool:
    """Whether a class that msgspec does not know can still be stored as JSON."""
    cls = class_of(cls)
    is_known = hasattr(cls, "model_validate_json") or is_pydantic_type(cls) or issubclass(cls, PurePath)
    return cls is object or is_known or stored_type(cls) is not None


def stored_type(kind: Any) -> Any:
    """The known type that this one extends and is stored as, or None."""
    if not isinstance(cls := class_of(kind), type):
        return None
    if issubclass(cls, PurePath):
        return str
    if (numpy := sys.modules.get("numpy")) and issubclass(cls, numpy.number | numpy.bool_):
        return NUMPY_KINDS.get(numpy.dtype(cls).kind)
    base: Any = next((each for each in (*_SCALARS, *_CONTAINERS) if issubclass(cls, each)), None)
    if base not in _CONTAINERS:
        return base
    arguments = _item_types(kind)
    if issubclass(cls, collections.Counter) and arguments:
        arguments = (arguments[0], Any)
    base = list if base is collections.deque else base
    return base[arguments] if arguments and (base is tuple or len(arguments) == 1 + (base is dict)) else base


def from_stored(kind: Any, value: Any) -> object:
    """Make an instance of `kind` from a value of its `stored_type`."""
    if (cls := class_of(kind)) is collections.defaultdict:
        return cls(class_of(arguments[-1]) if (arguments := _item_types(kind)) else None, value)
    try:
        return rebuilt_as(cls, value)
    except OverflowError as error:
        raise ValueError(str(error)) from None


def pydantic_loader(kind: Any) -> Load | None:
    """Return a loader that uses pydantic, or None if pydantic cannot convert some part of the type."""
    validate: Callable[[bytes], object]
    if hasattr(kind, "model_validate_json"):
        validate = kind.model_validate_json
    else:
        import pydantic

        try:
            validate = pydantic.TypeAdapter(kind).validate_json
        except pydantic.PydanticUserError:
            return None
        if hasattr(kind, "__dataclass_fields__"):  # A dataclass is stored under its fields' names.
            validate = functools.partial(validate, by_name=True)
    return functools.partial(_validated, validate)


def _validated(validate: Callable[[bytes], object], value: Json) -> object:
    """Validate the value as JSON text, since a strict model accepts a date or an enum only that way."""
    try:
        return validate(encode(value))
    except ValueError as error:
        if not hasattr(error, "errors"):
            raise
        # Pydantic's message quotes the input with its middle cut out, so a secret would not be masked.
        faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()]
        raise ValueError("; ".join(f"{path}: {text}" if path else text for path, text in faults)) from None


def _item_types(kind: Any) -> tuple[Any, ...]:
    """Return the type's arguments, or else those of its base, as in `class Cart(list[Item])`."""
    aliases = [kind, *getattr(class_of(kind), "__orig_bases__", ())]
    return next(filter(None, map(typing.get_args, aliases)), ())
