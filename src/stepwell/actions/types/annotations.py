"""Resolves annotations one at a time, so that one that exists only for type checkers does no harm."""

import functools
import inspect
import sys
import types
import typing
from typing import Any


def resolve(annotation: object, call: object) -> Any:
    """Return the type that `annotation` names in `call`. Evaluating a string may raise anything."""
    if annotation is inspect.Parameter.empty:
        return Any
    holder = types.SimpleNamespace(__annotations__={"value": annotation})
    variables = {variable.__name__: variable for variable in getattr(call, "__type_params__", ())}
    return typing.get_type_hints(holder, _globals(call), variables, include_extras=True)["value"]


def _globals(call: Any) -> dict[str, Any]:
    """Return the global namespace in which the annotations of `call` were written."""
    call = inspect.unwrap(call)
    if isinstance(call, functools.partial):
        return _globals(call.func)
    if inspect.isclass(call):
        return getattr(sys.modules.get(call.__module__), "__dict__", {})
    return getattr(
        call if inspect.isroutine(call) else inspect.unwrap(type(call).__call__), "__globals__", {}
    )
