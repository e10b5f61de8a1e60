"""Derives a JSON Schema from the type of signal that a workflow waits for, to check what senders send."""

import enum
import functools
import re
from typing import Any

import msgspec.inspect as info

from stepwell.actions.types.parts import is_model_class, types_within
from stepwell.actions.types.trees import RECORDS, is_model, read_type, runs_code
from stepwell.core.schemas.parts import objects_in
from stepwell.core.values import Json, decode, encode
from stepwell.graph.definition.findings import Findings, Location
from stepwell.graph.definition.schemas import check_schema

MAX_SCHEMA_BYTES = 16_384
"""A schema is logged with each wait. A schema derived from a type is cut to fewer levels until it fits."""
_DEPTHS = (8, 4, 2, 1, 0)

_DATE = r"\d{4}-(02-[0-2]\d|(0[469]|11)-([0-2]\d|30)|(0[13578]|1[02])-([0-2]\d|3[01]))"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?([Zz]|[-+]\d\d(:?\d\d)?)?"
_UUID = "123e4567-e89b-42d3-a456-426614174000"
_DECIMAL = r"(?i)^\s*[-+]?(([\d_]+\.?[\d_]*|\.[\d_]+)(e[-+]?\d+)?|inf|infinity|s?nan)\s*$"
_PLAIN: dict[type[info.Type], dict[str, Json]] = {
    info.NoneType: {"type": "null"},
    info.BoolType: {"type": "boolean"},
    info.IntType: {"type": "integer"},
    info.FloatType: {"type": "number"},
    info.StrType: {"type": "string"},
    info.BytesType: {"type": "string", "pattern": "^[A-Za-z0-9+/]*={0,2}$", "description": "In base64."},
    info.DecimalType: {
        "type": ["string", "number"],
        "format": "decimal",
        "pattern": _DECIMAL,
        "examples": ["19.90"],
    },
    info.DateType: {"type": "string", "format": "date", "examples": ["2030-01-31"]},
    info.TimeType: {"type": "string", "pattern": f"^{_TIME}$", "examples": ["09:30:00"]},
    info.DateTimeType: {
        "type": "string",
        "pattern": f"^{_DATE}[Tt ]{_TIME}$",
        "examples": ["2030-01-31T09:30:00Z"],
    },
    info.TimeDeltaType: {"type": "string", "pattern": r"(?i)^[-+]?P[\d.TDHMS]+$", "examples": ["PT90S"]},
    info.UUIDType: {"type": "string", "pattern": "^(-?[0-9a-fA-F]){32}$", "examples": [_UUID]},
}
_MODEL_FORMATS: dict[str, dict[str, Json]] = {
    "date-time": _PLAIN[info.DateTimeType]
    | {"type": ["string", "number"], "pattern": rf"^({_DATE}|[-+]?[\d.]+$)"},
    "time": _PLAIN[info.TimeType] | {"type": ["string", "number"], "pattern": r"^([01]\d|2[0-3]):[0-5]\d"},
    "duration": _PLAIN[info.TimeDeltaType] | {"type": ["string", "number"], "pattern": r"\d"},
    "uuid": _PLAIN[info.UUIDType] | {"pattern": r"^(urn:uuid:|\{)?(-?[0-9a-fA-F]){32}\}?$"},
    "uri": {},
    "email": {},
}
"""Rules for the formats that are stricter than pydantic, which takes a Unix time or a `|` in a URL."""
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_TEXT_BOUNDS = {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern"}


def schema_of(kind: Any) -> Json:
    """Return the JSON Schema for a type, or None if any data should be accepted."""
    try:
        return _cached_schema(kind)
    except TypeError:  # An annotation need not be hashable.
        return _cached_schema.__wrapped__(kind)


def schema_fault(schema: Json) -> str | None:
    """Return the reason why a wait cannot use this schema, or None if it can."""
    if len(encode(schema)) > MAX_SCHEMA_BYTES:
        return f"is over {MAX_SCHEMA_BYTES:,} bytes"
    check_schema(schema, Location(findings := Findings()))
    return findings.issues[0].message if findings.issues else None


def with_whole_numbers(data: Json) -> Json:
    """The data with 5 in place of 5.0. A schema takes either as an integer, but a decoder does not."""
    if isinstance(data, dict):
        return {key: with_whole_numbers(value) for key, value in data.items()}
    if isinstance(data, list):
        return [with_whole_numbers(item) for item in data]
    return int(data) if isinstance(data, float) and data.is_integer() else data


@functools.lru_cache(maxsize=256)
def _cached_schema(kind: Any) -> Json:
    tree = read_type(kind)
    for depth in _DEPTHS:
        models: dict[str, Json] = {}
        schema = _describe(tree, depth, models) | ({"$defs": models} if models else {})
        if schema and not schema_fault(schema):
            return decode(encode(schema))
    return None


def _describe(kind: info.Type, depth: int, models: dict[str, Json]) -> dict[str, Json]:
    """Build a schema that checks `depth` levels of the type. `models` collects pydantic's definitions."""

    def part(inner: info.Type) -> dict[str, Json]:
        return _describe(inner, depth - 1, models) if depth else {}

    match kind:
        case info.Metadata():
            said = (kind.extra_json_schema or {}).get("description")
            return _describe(kind.type, depth, models) | ({"description": said} if said else {})
        case info.UnionType():
            return {"anyOf": [_describe(member, depth, models) for member in kind.types]}
        case info.LiteralType():
            return {"enum": list(kind.values)}
        case info.EnumType() if issubclass(kind.cls, enum.Flag):
            return {"type": "integer"}
        case info.EnumType() if not runs_code(kind):
            return {"enum": [member.value for member in kind.cls]}
        case info.CollectionType():
            return {"type": "array", "items": part(kind.item_type)}
        case info.TupleType():
            count, items = len(kind.item_types), [part(item) for item in kind.item_types]
            return {"type": "array", "minItems": count, "maxItems": count, "prefixItems": items or [{}]}
        case info.DictType():
            return {"type": "object", "additionalProperties": part(kind.value_type)}
        case info.NamedTupleType() | info.StructType(array_like=True):
            return {"type": "array"}
    if isinstance(kind, RECORDS):
        if not depth:
            return {"type": "object"}
        fields = {field.encode_name: part(field.type) for field in kind.fields}
        required = [field.encode_name for field in kind.fields if field.required]
        if isinstance(kind, info.StructType) and kind.tag_field:
            fields[kind.tag_field] = {"enum": [kind.tag]}
        closed = {"additionalProperties": False} if getattr(kind, "forbid_unknown_fields", False) else {}
        return {"type": "object", "properties": fields, "required": required} | closed
    if isinstance(kind, info.CustomType) and is_model(kind) and depth:
        return _describe_model(kind.cls, models)
    bounds = _TEXT_BOUNDS if isinstance(kind, info.StrType) else _BOUNDS
    given = {word: bound for name, word in bounds.items() if (bound := getattr(kind, name, None)) is not None}
    return _PLAIN.get(type(kind), {}) | given


def _describe_model(model: Any, models: dict[str, Json]) -> dict[str, Json]:
    """Return pydantic's own schema, without the rules that are stricter than the model."""
    parts = list(types_within(model, into_models=True))
    classes = [each for each in parts if is_model_class(each)]
    if any(map(_rewrites_input, classes)):
        return {}
    prefix = re.sub(r"\W", "_", f"{model.__module__}_{model.__qualname__}_")
    try:
        schema: dict[str, Json] = model.model_json_schema(ref_template=f"#/$defs/{prefix}{{model}}")
    except RuntimeError:  # It has a field that no schema describes.
        return {}
    open_enums = [each.__name__ for each in parts if _takes_unlisted_values(each)]
    has_other_names = any(map(_reads_other_names, classes))
    for node in list(objects_in(schema)):
        if isinstance(node.get("format"), str) and node["format"] in _MODEL_FORMATS:
            node |= _MODEL_FORMATS[node.pop("format")]
        if node.get("uniqueItems") is True:  # A set takes a list with repeats.
            del node["uniqueItems"]
        if node.get("title") in open_enums:
            node.pop("enum", None)
        if node.get("contentMediaType") == "application/json":  # A `Json` field is sent parsed, with a hint.
            node.pop("type", None)
        if has_other_names and node.get("type") == "object" and "properties" in node:
            node.pop("required", None)
            node.pop("additionalProperties", None)
    models |= {prefix + name: part for name, part in schema.pop("$defs", {}).items()}
    return schema


def _takes_unlisted_values(kind: Any) -> bool:
    """Whether it is an enum with a `_missing_` of its own, as every `Flag` is."""
    return isinstance(kind, enum.EnumType) and any(
        "_missing_" in vars(base) for base in kind.__mro__ if base is not enum.Enum
    )


def _rewrites_input(model: Any) -> bool:
    """Whether a validator sees the data first, and so may take what the fields would not."""
    decorators = model.__pydantic_decorators__
    validators = [*decorators.field_validators.values(), *decorators.model_validators.values()]
    notes = {type(note).__name__ for field in model.model_fields.values() for note in field.metadata}
    is_annotated = not notes.isdisjoint(["BeforeValidator", "WrapValidator", "PlainValidator"])
    return is_annotated or any(each.info.mode != "after" for each in validators)


def _reads_other_names(model: Any) -> bool:
    """Whether a field may arrive under a name that the schema does not list."""
    by_name = model.model_config.get("populate_by_name") or model.model_config.get("validate_by_name")
    return any(
        field.validation_alias != field.serialization_alias or (by_name and field.validation_alias)
        for field in model.model_fields.values()
    )
