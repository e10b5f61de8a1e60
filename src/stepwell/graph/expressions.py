"""What stands between `{{` and `}}`: a path, or several operands with `??` between them."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias

from msgspec import Struct

from stepwell.errors import InvalidError
from stepwell.graph.paths import QUOTED, MissingPathError, Path, Render, Scope, parse_path, unquote
from stepwell.kernel.values import Json

NUMBER = re.compile(r"-?[0-9]{1,4000}+(\.[0-9]++)?([eE][+-]?[0-9]++)?")
_CONSTANTS: dict[str, Json] = {"true": True, "false": False, "null": None, "[]": [], "{}": {}}
_QUOTED = re.compile(QUOTED)
_SEPARATOR = re.compile(rf"{QUOTED}|(\?\?)")


class Constant(Struct, frozen=True):
    value: Json


Expression: TypeAlias = Sequence[Path | Constant]


class Binder(Protocol):
    def __call__(self, expression: Expression, /) -> Render:
        """Check that its paths may be read here, and return its reader."""


def parse_expression(text: str) -> Expression:
    cuts = [found.start() for found in _SEPARATOR.finditer(text) if found[1]]
    if not cuts:
        return [parse_path(text)]
    parts = [text[start + 2 : end].strip() for start, end in zip([-2, *cuts], [*cuts, None], strict=True)]
    if not all(parts):
        raise InvalidError("?? needs something on each side, as in {{input.limit ?? 50}}")
    operands = [parse_constant(part) or parse_path(part) for part in parts]
    if any(reads_secret([operand]) for operand in operands):
        raise InvalidError("a secret cannot be used with ??; one that is missing is always an error")
    return operands


def parse_constant(text: str) -> Constant | None:
    if text in _CONSTANTS:
        return Constant(_CONSTANTS[text])
    if _QUOTED.fullmatch(text):
        return Constant(unquote(text))
    if number := NUMBER.fullmatch(text):
        if not any(number.groups()):
            return Constant(int(text))
        if math.isfinite(float(text)):
            return Constant(float(text))
    return None


def reads_secret(expression: Expression) -> bool:
    return not isinstance(expression[0], Constant) and expression[0][0] == "secrets"


def compile_expression(expression: Expression, bind_path: Callable[[Path], Render]) -> Render:
    """The first operand that is neither missing nor null, or else whatever the last one is."""
    *firsts, last = (
        _constant(each) if isinstance(each, Constant) else bind_path(each) for each in expression
    )

    def read_first(scope: Scope) -> Json:
        for read in firsts:
            try:
                if (value := read(scope)) is not None:
                    return value
            except MissingPathError:
                continue
        return last(scope)

    return read_first if firsts else last


def _constant(constant: Constant) -> Render:
    return lambda _: constant.value
