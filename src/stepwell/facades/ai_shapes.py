"""From a Python type to the JSON Schema that a model is given, and from the model's answer back."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, Generic

import msgspec

from stepwell.errors import InvalidError
from stepwell.facades.ai import T
from stepwell.kernel.values import Json, encode

_FENCED = re.compile(r"^```(?:json)?[ \t\r]*\n(.*?)^```", re.DOTALL | re.MULTILINE | re.IGNORECASE)


class Shape(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        try:
            schema = _schema(kind)
            # Providers take only an object at the top, so anything else is asked for inside one.
            self._is_wrapped = "properties" not in schema
            asked = msgspec.defstruct("Answer", [("answer", kind)]) if self._is_wrapped else kind
            schema = _schema(asked) if self._is_wrapped else schema
            self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(asked, dec_hook=_load_model)
        except TypeError as error:
            raise InvalidError(f"a model cannot be asked for {kind!r}: {error}") from None
        # Always shown, because a server that enforces a schema need not show it: llama.cpp does not.
        self.instructions = f"Reply with only a JSON object that fits this schema:\n{encode(schema).decode()}"
        # Strict modes close every object, which would leave `{}` as the only mapping that a model may write.
        self.enforceable_schema = None if any(map(_is_open, _nodes(schema))) else schema

    def parse(self, text: str) -> T:
        """Raises a `ValueError` that says what does not fit."""
        fenced = _FENCED.search(text)
        try:
            value = self._decoder.decode(fenced[1] if fenced else text)
        except RecursionError:
            raise ValueError("JSON is nested too deeply") from None
        answer: T = value.answer if self._is_wrapped else value
        return answer


def _schema(kind: Any) -> Json:
    definitions: dict[str, Json] = {}
    schema = msgspec.json.schema(kind, schema_hook=partial(_describe_model, definitions))
    definitions |= schema.pop("$defs", {})
    if name := schema.pop("$ref", "").removeprefix("#/$defs/"):
        is_recursive = encode(f"#/$defs/{name}") in encode(definitions)
        schema = definitions[name] if is_recursive else definitions.pop(name)
    schema = {**schema, "$defs": definitions} if definitions else schema
    for node in _nodes(schema):  # msgspec gives an enum no type, and providers want one.
        if kinds := {type(value) for value in node.get("enum", ())}:
            node |= {"type": "string"} if kinds == {str} else {"type": "integer"} if kinds == {int} else {}
    return schema


def _nodes(schema: Json) -> Iterator[dict[str, Json]]:
    """The schema and every schema within it."""
    if isinstance(schema, dict):
        yield schema
        named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
        listed = [part for key in ("anyOf", "oneOf", "prefixItems") for part in schema.get(key, ())]
        for part in [*named, *listed, schema.get("items"), schema.get("additionalProperties")]:
            yield from _nodes(part)


def _is_open(node: dict[str, Json]) -> bool:
    """Whether it stands for a mapping, a list of anything, or any value at all."""
    needed = {"object": {"properties"}, "array": {"items"}, None: {"$ref", "anyOf", "oneOf"}}
    keys = needed.get(node.get("type"))
    return keys is not None and not any(node.get(key) for key in keys)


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
