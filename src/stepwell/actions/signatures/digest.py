"""A digest of what a function takes, by which nodes tell that a deploy has changed it."""

import contextlib
import enum
import inspect
import typing
from collections.abc import Callable, Iterator
from typing import Any

from stepwell.actions.attempts.context import StepContext
from stepwell.actions.types.annotations import resolve
from stepwell.core.digests import digest


def signature_digest(function: Callable[..., Any]) -> str:
    """The digest covers the parameters' names and types, and those types' fields, but not the body."""
    parts: list[str] = []
    with contextlib.suppress(ValueError):  # Some built-ins have no signature.
        for name, parameter in inspect.signature(function).parameters.items():
            parts.append(f"{name}{'' if parameter.default is parameter.empty else '='}")
            try:
                parts += _describe(resolve(parameter.annotation, function), {StepContext})
            except Exception:  # An annotation in a string is any expression at all.
                parts.append(str(parameter.annotation))
    return digest(parts)


def _describe(kind: Any, seen: set[type]) -> Iterator[str]:
    if origin := typing.get_origin(kind):
        yield from _describe(origin, seen)
        for argument in typing.get_args(kind):
            yield from _describe(argument, seen)
    elif not isinstance(kind, type):
        yield repr(kind) if isinstance(kind, str | int | enum.Enum) else type(kind).__name__
    elif issubclass(kind, enum.Enum):
        yield from (repr(member.value) for member in kind)
    else:
        yield kind.__name__
        if kind not in seen:
            seen.add(kind)
            for name, field in _fields(kind).items():
                yield name
                yield from _describe(field, seen)


def _fields(kind: type) -> dict[str, Any]:
    if (fields := getattr(kind, "model_fields", None)) is None:
        return typing.get_type_hints(kind)
    return {f"{name}{'' if field.is_required() else '='}": field.annotation for name, field in fields.items()}
