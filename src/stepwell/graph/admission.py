"""Checks a run's input against its schema and picks its concurrency group, before the run is created.

These rules are stored beside the definition, so starting a run need not compile the rest.
"""

import functools

from stepwell.core.digests import digest
from stepwell.core.schemas.verdicts import Verdicts
from stepwell.core.values import Json, decode, encode
from stepwell.errors import InvalidError, StepwellError
from stepwell.graph.definition.findings import Location
from stepwell.graph.definition.schemas import check_schema
from stepwell.graph.expressions.expression import Expression, compile_expression
from stepwell.graph.expressions.paths import Path, Render, RunInfo, Scope, spell, walk
from stepwell.graph.expressions.templates import as_text, compile_text
from stepwell.kernel.state import RunState


def compile_rules(input_schema: Json, concurrency_key: str | None, top: Location) -> str:
    """Return the admission rules as JSON text, or an empty string if the definition has none."""
    check_schema(input_schema, top / "inputSchema")
    try:
        _compile_key(concurrency_key or "")
    except InvalidError as error:
        (top / "options" / "concurrencyKey").refuse(str(error))
    has_rules = input_schema is not None or concurrency_key is not None
    return encode([input_schema, concurrency_key]).decode() if has_rules else ""


def admit_run(rules: str, input: Json, trigger: Json, verdicts: Verdicts | None) -> str:
    """Check the input, and return the suffix that the concurrency key adds to the group's name.

    Runs that have no key share one concurrency group. Without `verdicts` the run is never refused.
    """
    schema, read_key = _load(rules)
    if schema is not None and verdicts:
        verdicts.require_fit(input, schema, "input")
    if read_key is None:
        return ""
    state = RunState()
    state.input, state.trigger = input, trigger
    try:
        return f"#{digest(as_text(read_key(Scope(RunInfo(''), state))), 32)}"
    except StepwellError as error:
        if verdicts:
            raise InvalidError(f"options.concurrencyKey cannot be worked out: {error}") from None
        return "#"


def input_schema(rules: str) -> bytes | None:
    return _load(rules)[0] if rules else None


@functools.lru_cache(maxsize=256)
def _load(rules: str) -> tuple[bytes | None, Render | None]:
    schema, key = decode(rules)
    return None if schema is None else encode(schema), None if key is None else _compile_key(key)


def _compile_key(template: str) -> Render:
    def bind(expression: Expression) -> Render:
        return compile_expression(expression, _bind_path)

    return compile_text(template, bind)


def _bind_path(path: Path) -> Render:
    if (root := path[0]) not in ("input", "trigger"):
        raise InvalidError(
            f"cannot read {{{{{spell(path)}}}}}: before a run exists, it has only input and trigger"
        )
    return lambda scope: walk(getattr(scope.state, str(root)), path, 1)
