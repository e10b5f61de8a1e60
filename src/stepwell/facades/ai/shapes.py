"""Converts a Python type or a JSON Schema into the schema that a model is given, and parses its answer."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic

import msgspec

from stepwell.core.limits import Limits
from stepwell.core.values import Json, admit, decode, encode
from stepwell.errors import InvalidError
from stepwell.facades.ai import ShapeOf, T
from stepwell.graph.definition.findings import Findings, Location
from stepwell.graph.definition.schemas import check_schema
from stepwell.schema_checks import require_fit

_FENCED = re.compile(r"^```(?:json)?[ \t\r]*\n(.*?)^```", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_PLAIN_KEYWORDS = {
    *("type", "title", "description", "default", "enum", "anyOf", "$ref", "$defs"),
    *("properties", "required", "additionalProperties", "items", "minItems", "maxItems"),
    *("minimum", "maximum", "minLength", "maxLength", "pattern"),
}


class AnswerShape(Generic[T]):
    def __init__(
        self, schema: Json, read: Callable[[str], T], is_enforceable: bool, checked_by: bytes | None = None
    ) -> None:
        """`checked_by` is a JSON Schema that what `read` returns must also fit."""
        self._read = read
        self._checked_by = checked_by
        # The prompt always has the schema, because a server that enforces one, such as llama.cpp, may not
        # show it to the model.
        self.instructions = f"Reply with only JSON that fits this schema:\n{encode(schema).decode()}"
        self.enforceable_schema = schema if is_enforceable else None

    async def parse(self, text: str) -> T:
        """Raises a `ValueError` that says what does not fit."""
        fenced = _FENCED.search(text)
        try:
            value = self._read(fenced[1] if fenced else text)
            if self._checked_by:
                await require_fit(admit(value, "answer", Limits()), self._checked_by, "answer")
        except InvalidError as error:
            raise ValueError("; ".join(map(str, error.issues)) or error.message) from None
        except RecursionError:
            raise ValueError("JSON is nested too deeply") from None
        return value


def shape_of(wanted: ShapeOf[T]) -> AnswerShape[T]:
    """Build the shape. Providers enforce only a top-level object, so any other type is wrapped in one."""
    return _of_schema(wanted) if isinstance(wanted, dict) else _of_type(wanted)


def _of_type(kind: Any) -> AnswerShape[Any]:
    try:
        schema = _schema(kind)
        is_wrapped = "properties" not in schema
        asked = msgspec.defstruct("Answer", [("answer", kind)]) if is_wrapped else kind
        schema = _schema(asked) if is_wrapped else schema
        read = msgspec.json.Decoder(asked, dec_hook=_load_model).decode
    except TypeError as error:
        raise InvalidError(f"a model cannot be asked for {kind!r}: {error}") from None
    is_enforceable = not any(map(_is_open, _nodes(schema)))
    return AnswerShape(schema, (lambda text: read(text).answer) if is_wrapped else read, is_enforceable)


def _of_schema(schema: dict[str, Json]) -> AnswerShape[Any]:
    findings = Findings()
    check_schema(schema, Location(findings))
    if findings.issues:
        raise InvalidError(f"the shape {findings.issues[0].message}")
    shown = decode(encode({key: part for key, part in schema.items() if key != "$schema"}))
    if is_enforceable := all(map(_is_plain, _nodes(shown))):
        _add_types(shown)
        is_enforceable = not any(map(_is_open, _nodes(shown)))
    if is_wrapped := is_enforceable and not (shown.get("type") == "object" and "properties" in shown):
        definitions = {"$defs": shown.pop("$defs")} if "$defs" in shown else {}
        shown = {"type": "object", "properties": {"answer": shown}, "required": ["answer"], **definitions}

    def read(text: str) -> Json:
        return msgspec.json.decode(text, type=_Answer).answer if is_wrapped else decode(text)

    return AnswerShape(shown, read, is_enforceable, encode(schema))


class _Answer(msgspec.Struct):
    answer: Any


def _schema(kind: Any) -> Json:
    definitions: dict[str, Json] = {}
    schema = msgspec.json.schema(kind, schema_hook=partial(_describe_model, definitions))
    definitions |= schema.pop("$defs", {})
    if name := schema.pop("$ref", "").removeprefix("#/$defs/"):
        is_recursive = encode(f"#/$defs/{name}") in encode(definitions)
        schema = definitions[name] if is_recursive else definitions.pop(name)
    schema = {**schema, "$defs": definitions} if definitions else schema
    _add_types(schema)
    return schema


def _add_types(schema: Json) -> None:
    """Add `type` to the enums and objects that lack it, because providers require it."""
    for node in _nodes(schema):
        kinds = {type(value) for value in node.get("enum", ())}
        if kinds in ({str}, {int}):
            node.setdefault("type", "string" if kinds == {str} else "integer")
        elif "properties" in node:
            node.setdefault("type", "object")


def _nodes(schema: Json) -> Iterator[dict[str, Json]]:
    """The schema and every schema within it."""
    if isinstance(schema, dict):
        yield schema
        named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
        listed = [part for key in ("anyOf", "oneOf", "prefixItems") for part in schema.get(key, ())]
        for part in [*named, *listed, schema.get("items"), schema.get("additionalProperties")]:
            yield from _nodes(part)


def _is_open(node: dict[str, Json]) -> bool:
    """Return whether the node allows any mapping, a list of anything, or any value at all.

    Strict modes close every object, which would leave `{}` as the only mapping that a model may write.
    """
    needed = {"object": {"properties"}, "array": {"items"}, None: {"$ref", "anyOf", "oneOf"}}
    kinds = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
    return any(kind in needed and not any(map(node.get, needed[kind])) for kind in kinds)


def _is_plain(node: dict[str, Json]) -> bool:
    """Return whether the node says only what a Python type could. Providers refuse much of the rest."""
    properties = node.get("properties", {})
    parts = [
        *properties.values(),
        *node.get("$defs", {}).values(),
        *node.get("anyOf", ()),
        node.get("items", {}),
    ]
    return (
        node.keys() <= _PLAIN_KEYWORDS
        and all(isinstance(part, dict) for part in parts)
        and node.get("$ref", "#/$defs/").rpartition("/")[0] == "#/$defs"
        and properties.keys() >= set(node.get("required", ()))
        and not node.get("additionalProperties")
    )


def _describe_model(definitions: dict[str, Json], kind: Any) -> Json:
    if not hasattr(kind, "model_json_schema"):
        raise NotImplementedError
    # The prefix keeps a model's own definitions apart from others of the same name.
    prefix = re.sub(r"\W", "_", f"{kind.__name__}_")
    schema = kind.model_json_schema(ref_template=f"#/$defs/{prefix}{{model}}")
    definitions |= {prefix + name: part for name, part in schema.pop("$defs", {}).items()}
    return schema


def _load_model(kind: Any, value: Json) -> object:
    return kind.model_validate_json(encode(value))
