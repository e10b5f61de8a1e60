"""A digest of what a function does, so that a retry can tell that it was fixed.

The digest covers bytecode, which is what really ran even if the file has changed, and which stays the
same after a change to comments or layout. It includes the functions in the closure, and the methods and
same-module functions that the code names, but no other data.
"""

import contextlib
import functools
import inspect
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

from stepwell.core.digests import digest

_LENGTH = 10
_FUNCTIONS = (FunctionType, staticmethod, classmethod)


def code_digest(call: Any) -> str:
    """The digest ends with Python's minor version, since each version compiles code differently."""
    return f"{_digest(call)}.{sys.implementation.cache_tag}"


def _digest(call: Any) -> str:
    call = inspect.unwrap(call)
    if isinstance(call, functools.partial):
        return _digest(call.func)
    owner = call.__self__ if inspect.ismethod(call) else call
    function = call if inspect.isroutine(call) else call.__init__ if inspect.isclass(call) else call.__call__
    if not (found := _functions([getattr(function, "__func__", function)])):
        return digest(getattr(call, "__qualname__", ""), _LENGTH)
    for each in found:
        found += [helper for helper in dict.fromkeys(_used_by(each, owner)) if helper not in found]
    parts = [
        (_code_parts(each.__code__, each.__doc__), each.__defaults__, each.__kwdefaults__) for each in found
    ]
    return digest(parts, _LENGTH)


def _used_by(function: FunctionType, owner: object) -> list[FunctionType]:
    names, held = list(names_in(function.__code__)), list(captured_by(function))
    held += [inspect.getattr_static(owner, name, None) for name in names]
    beside = _functions(map(function.__globals__.get, names))
    return _functions(held) + [each for each in beside if each.__globals__ is function.__globals__]


def captured_by(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The variable has not been assigned yet.
            yield cell.cell_contents


def _functions(values: Iterable[Any]) -> list[FunctionType]:
    unwrapped = (inspect.unwrap(value) for value in values if type(value) in _FUNCTIONS)
    return [each for each in unwrapped if isinstance(each, FunctionType)]


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _code_parts(code: CodeType, docstring: str | None = None) -> object:
    constants = [
        _code_parts(each) if isinstance(each, CodeType) else None if each is docstring else _literal(each)
        for each in code.co_consts
    ]
    return code.co_code, code.co_names, constants


def _literal(constant: object) -> object:
    """A set's order differs from one process to the next."""
    return sorted(map(ascii, constant)) if type(constant) is frozenset else ascii(constant)
