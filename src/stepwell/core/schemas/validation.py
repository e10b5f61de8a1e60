"""Checks a value against a JSON Schema. The validator cannot fetch anything."""

import functools
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from stepwell.core.values import Json, decode, extend_path, storable
from stepwell.errors import Issue

if TYPE_CHECKING:
    import jsonschema_rs
_FAULTS_SHOWN = 20
_NEWER_FORMATS = ("uuid", "duration")
"""Schemas that declare an older draft use these too, though that draft does not define them."""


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


def _refuse_to_fetch(uri: str) -> NoReturn:
    raise ValueError("a $ref may point only within the schema")
