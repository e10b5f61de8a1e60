"""Compiles the JSON Schemas in definitions. A schema cannot fetch anything or use a slow pattern.

Nothing here bounds the work of checking a value, so other modules do that through `stepwell.schema_checks`.
"""

import math
import re
from typing import TYPE_CHECKING

from stepwell.core.schemas.costs import patterns_cost, unevaluated_cost
from stepwell.core.schemas.parts import objects_in
from stepwell.core.schemas.validation import validator
from stepwell.core.values import Json, encode, storable
from stepwell.graph.definition.findings import Location

if TYPE_CHECKING:
    pass

_MAX_PARTS = 1000
"""The most objects in a schema that has references.

The library recurses on them and could overflow its stack.
"""
_MAX_PATTERNS_COST = 1_000_000
_MAX_UNEVALUATED_COST = 50_000


def check_schema(schema: Json, location: Location) -> None:
    """Refuse a schema that is malformed, or that would take long to compile."""
    if schema is None or location.findings.is_stored:
        return
    source = encode(schema)
    has_references = re.search(rb'"\$(ref|dynamicRef|recursiveRef)":', source)
    if has_references and sum(1 for _ in objects_in(schema)) > _MAX_PARTS:
        location.refuse(
            f"has a $ref and more than {_MAX_PARTS:,} objects; remove the parts that are not needed"
        )
    elif patterns_cost(schema) > _MAX_PATTERNS_COST:
        location.refuse("has patterns that are too large to compile; replace long repeats with maxLength")
    elif _unevaluated_cost(schema) > _MAX_UNEVALUATED_COST:
        location.refuse(
            "combines too many schemas under unevaluatedProperties or unevaluatedItems; "
            "list the properties in one place, with additionalProperties"
        )
    else:
        try:
            validator(source)
        except ValueError as error:
            reason = storable(str(getattr(error, "message", error)), 300)
            location.refuse(f"is not a usable JSON Schema: {reason}")


def _unevaluated_cost(schema: Json) -> float:
    try:
        return unevaluated_cost(schema)
    except RecursionError:
        return math.inf
