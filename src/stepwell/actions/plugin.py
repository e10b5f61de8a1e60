"""`Plugin`: a named set of Python functions that steps call."""

import re
from collections.abc import Callable
from typing import Any, TypeVar, overload

from stepwell.actions.function import Function
from stepwell.errors import InvalidError
from stepwell.graph.steps.plugin import MAX_TIMEOUT_S, MIN_TIMEOUT_S

_F = TypeVar("_F", bound=Callable[..., Any])


class Plugin:
    def __init__(self, name: str) -> None:
        self.name = _checked(name, "plugin")
        self.functions: dict[str, Function] = {}
        """By target."""

    @overload
    def function(self, function: _F, /, *, name: str | None = None, max_timeout: float = ...) -> _F: ...

    @overload
    def function(self, /, *, name: str | None = None, max_timeout: float = ...) -> Callable[[_F], _F]: ...

    def function(
        self, function: _F | None = None, /, *, name: str | None = None, max_timeout: float = MAX_TIMEOUT_S
    ) -> _F | Callable[[_F], _F]:
        """Register a function as the target `<plugin>/<name>`. A plain `def` runs in a thread.

        `max_timeout` is the longest `timeout`, in seconds, that a step may give it.
        """

        def register(function: _F) -> _F:
            if not callable(function):
                raise InvalidError(f"{function!r} is not a function; to name one, write function(name=...)")
            if name is None and not hasattr(function, "__name__"):
                raise InvalidError(f"a {type(function).__name__} has no name; give it one with name=")
            target = f"{self.name}/{_checked(function.__name__ if name is None else name, 'function')}"
            if target in self.functions:
                raise InvalidError(f"{target} is registered twice; give one of them another name")
            if not max_timeout >= MIN_TIMEOUT_S:
                raise InvalidError(f"the max_timeout of {target} must be at least {MIN_TIMEOUT_S:g} second")
            self.functions[target] = Function(target, function, max_timeout)
            return function

        return register if function is None else register(function)


def _checked(name: str, what: str) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+", name):
        raise InvalidError(f"{name!r} cannot name a {what}; give a name of letters, digits, _, . and -")
    return name
