"""Compiles the JSON Schemas in definitions. A schema cannot fetch anything or use a slow pattern.

Nothing here bounds the work of checking a value, so other modules do that through `stepwell.schema_checks`.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from stepwell.errors import Issue
from stepwell.graph.findings import Place
from stepwell.graph.schema_costs import patterns_cost, unevaluated_cost
from stepwell.graph.schema_parts import objects_in
from stepwell.kernel.values import Json, decode, encode, extend_path, storable

if TYPE_CHECKING:
    import jsonschema_rs

_MAX_PARTS = 1000
"""The most objects in a schema that has references.

The library recurses on them and could overflow its stack.
"""
_MAX_PATTERNS_COST = 1_000_000
_MAX_UNEVALUATED_COST = 50_000
_FAULTS_SHOWN = 20
_NEWER_FORMATS = ("uuid", "duration")
"""Schemas that declare an older draft use these too, though that draft does not define them."""


def check_schema(schema: Json, place: Place) -> None:
    """Refuse a schema that is malformed, or that would take long to compile."""
    if schema is None or place.findings.is_stored:
        return
    source = encode(schema)
    has_references = re.search(rb'"\$(ref|dynamicRef|recursiveRef)":', source)
    if has_references and sum(1 for _ in objects_in(schema)) > _MAX_PARTS:
        place.refuse(f"has a $ref and more than {_MAX_PARTS:,} objects; remove the parts that are not needed")
    elif patterns_cost(schema) > _MAX_PATTERNS_COST:
        place.refuse("has patterns that are too large to compile; replace long repeats with maxLength")
    elif _unevaluated_cost(schema) > _MAX_UNEVALUATED_COST:
        place.refuse(
            "combines too many schemas under unevaluatedProperties or unevaluatedItems; "
            "list the properties in one place, with additionalProperties"
        )
    else:
        try:
            validator(source)
        except ValueError as error:
            reason = storable(str(getattr(error, "message", error)), 300)
            place.refuse(f"is not a usable JSON Schema: {reason}")


def findings_of(value: Json, schema: bytes, what: str) -> Iterator[list[Issue]]:
    """Yield lists of the value's errors, each more detailed and more costly than the one before."""
    import jsonschema_rs

    def issue(error: jsonschema_rs.ValidationError) -> Issue:
        path = functools.reduce(extend_path, error.instance_path, what)
        return Issue(None, path, storable(error.message, 300))

    if validator(schema).is_valid(value):
        yield []
        return
    yield [Issue(None, what, "has a fault that would take too long to locate; try a part of it")]
    try:
        validator(schema).validate(value)
    except jsonschema_rs.ValidationError as first:
        yield [issue(first)]
    # The library builds every error before it gives one, at over 1 KB each.
    yield list(map(issue, itertools.islice(validator(schema).iter_errors(value), _FAULTS_SHOWN)))


@functools.lru_cache(maxsize=256)
def validator(schema: bytes) -> "jsonschema_rs.Validator":
    import jsonschema_rs

    formats = {
        name: jsonschema_rs.validator_for({"format": name}, validate_formats=True).is_valid
        for name in _NEWER_FORMATS
    }
    return jsonschema_rs.validator_for(
        decode(schema),
        formats=formats,
        validate_formats=True,
        retriever=_refuse_to_fetch,
        pattern_options=jsonschema_rs.RegexOptions(),
    )


def _unevaluated_cost(schema: Json) -> float:
    try:
        return unevaluated_cost(schema)
    except RecursionError:
        return math.inf


def _refuse_to_fetch(uri: str) -> NoReturn:
    raise ValueError("a $ref may point only within the schema")
