"""The JSON Schemas that definitions hold. None can fetch anything, and no pattern can take long."""

import functools
import itertools
from typing import TYPE_CHECKING, NoReturn

from stepwell.errors import InvalidError, Issue
from stepwell.graph.findings import Place
from stepwell.kernel.values import Json, decode, encode, extend_path, storable

if TYPE_CHECKING:
    import jsonschema_rs

_FAULTS_SHOWN = 20


def check_schema(schema: Json, place: Place) -> None:
    if schema is None:
        return
    try:
        _validator(encode(schema))
    except ValueError as error:
        place.refuse(f"is not a usable JSON Schema: {storable(str(getattr(error, 'message', error)), 300)}")


def faults(value: Json, schema: Json, what: str) -> list[Issue]:
    """`schema` has been checked, and `value` admitted."""
    errors = itertools.islice(_validator(encode(schema)).iter_errors(value), _FAULTS_SHOWN)
    return [
        Issue(None, functools.reduce(extend_path, error.instance_path, what), storable(error.message, 300))
        for error in errors
    ]


def require_fit(value: Json, schema: Json, what: str) -> None:
    if issues := faults(value, schema, what):
        raise InvalidError(f"the {what} does not fit its schema", issues)


@functools.lru_cache(maxsize=256)
def _validator(schema: bytes) -> "jsonschema_rs.Validator":
    import jsonschema_rs

    return jsonschema_rs.validator_for(
        decode(schema), retriever=_refuse_to_fetch, pattern_options=jsonschema_rs.RegexOptions()
    )


def _refuse_to_fetch(uri: str) -> NoReturn:
    raise ValueError("a $ref may point only within the schema")
