"""`{{path}}` templates. They are parsed once, from the definition, so data is never scanned for them."""

import re
from collections.abc import Iterator

from stepwell.core.values import Json, encode
from stepwell.errors import InvalidError
from stepwell.graph.expressions.expression import Binder, Expression, parse_expression
from stepwell.graph.expressions.paths import QUOTED, Render, unquote

TEMPLATE = re.compile(rf"""\{{\{{((?:{QUOTED}|\{{\}}|[^}}'"])*+)\}}\}}""")
_LITERAL = re.compile(rf"\s*+({QUOTED})\s*+")


def split_template(text: str) -> Iterator[str | Expression]:
    """The literal text and the expressions of `text`, in order."""
    at = 0
    while (start := text.find("{{", at)) >= 0:
        while text.startswith("{", start + 2):  # In {{{input.a}}}, the outer braces are text.
            start += 1
        template = TEMPLATE.match(text, start)
        if not template:
            raise InvalidError(
                f"the template at {text[start : start + 40]!r} is not closed; end it with }}}}, "
                "or write {{'{{'}} for literal braces"
            )
        if start > at:
            yield text[at:start]
        literal = _LITERAL.fullmatch(template[1])
        yield unquote(literal[1]) if literal else parse_expression(template[1])
        at = template.end()
    if at < len(text):
        yield text[at:]


def is_one_template(text: str) -> bool:
    template = TEMPLATE.fullmatch(text)
    return template is not None and not _LITERAL.fullmatch(template[1])


def compile_text(text: str, bind: Binder) -> Render:
    """A lone template keeps its value's type. Among other text, it becomes text."""
    parts = [part if isinstance(part, str) else bind(part) for part in split_template(text)]
    if len(parts) == 1 and not isinstance(parts[0], str):
        return parts[0]
    return lambda scope: "".join([part if isinstance(part, str) else as_text(part(scope)) for part in parts])


def as_text(value: Json) -> str:
    """A string as it is, and anything else as compact JSON."""
    return value if type(value) is str else encode(_without_point_zero(value)).decode()


def _without_point_zero(value: Json) -> Json:
    if type(value) is float and value.is_integer() and abs(value) < 1e21:
        return int(value)
    if type(value) is list:
        return list(map(_without_point_zero, value))
    if type(value) is dict:
        return dict(zip(value, map(_without_point_zero, value.values()), strict=True))
    return value
