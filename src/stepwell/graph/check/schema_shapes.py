"""Converts a JSON Schema to a shape. Ignoring a keyword is safe, since keywords only narrow what fits."""

from collections.abc import Sequence

from stepwell.core.schemas.parts import follow
from stepwell.core.values import Json, encode
from stepwell.graph.expressions.shapes import (
    ANY,
    BOOLEAN,
    LIST,
    MAX_FORMS,
    NULL,
    NUMBER,
    STRING,
    Form,
    Shape,
    choice_of,
    either,
    list_of,
    one_of,
)

_SCALARS = {"null": NULL, "boolean": BOOLEAN, "integer": NUMBER, "number": NUMBER, "string": STRING}
_BRANCHING = ("anyOf", "oneOf", "allOf")


def schema_shape(schema: Json, *, trusting: bool) -> Shape:
    """`schema` must be valid. If `trusting`, a schema that lists properties is taken to mean an object."""
    return _SchemaReader(schema, trusting).shape(schema)


class _SchemaReader:
    def __init__(self, root: Json, trusting: bool) -> None:
        self._root = root
        self._trusting = trusting
        self._shapes: dict[int, Shape] = {}
        # An inner id changes what the references below it point to.
        id_key = "id" if "draft-04" in str(root.get("$schema")) else "$id"
        self._has_one_base = encode(root).count(f'"{id_key}":'.encode()) == (id_key in root)

    def shape(self, node: Json) -> Shape:
        if type(node) is not dict:
            return ANY
        return self._shapes.setdefault(id(node), Shape(lambda: self._forms(node)))

    def _forms(self, top: Json) -> Sequence[Form]:
        nodes, shapes = [top], []
        for node in nodes:
            if type(node) is not dict or len(nodes) > MAX_FORMS:  # That also ends a cycle of references.
                return ANY.forms
            branches: Json = next((node[word] for word in _BRANCHING if type(node.get(word)) is list), [])
            if "$ref" in node:  # Older drafts ignore whatever stands beside it.
                nodes.append(self._follow(node["$ref"]))
            elif branches and node.get("additionalProperties") is not False:
                nodes += branches[: MAX_FORMS + 1]
                shapes += [self._own(node)] if "properties" in node else []
            else:
                shapes.append(self._own(node))
        return either(shapes).forms

    def _follow(self, reference: Json) -> Json:
        try:
            return follow(reference, self._root) if self._has_one_base else None
        except LookupError:
            return None

    def _own(self, node: Json) -> Shape:
        names = node.get("type")
        if type(node.get("enum")) is list and (names is None or names in ("string", "integer", "number")):
            return choice_of(node["enum"])
        if names is None and self._trusting and "properties" in node:
            names = "object"
        if type(names) not in (str, list):
            names = ["object", "array", *_SCALARS]
        return either(self._of_type(str(name), node) for name in ([names] if type(names) is str else names))

    def _of_type(self, name: str, node: Json) -> Shape:
        if name == "array":
            return LIST if "prefixItems" in node else list_of(self.shape(node.get("items")))
        if name != "object":
            return _SCALARS.get(name, ANY)
        listed, required = node.get("properties", {}), node.get("required", [])
        if type(listed) is not dict or type(required) is not list:
            return ANY
        others = True if "patternProperties" in node else node.get("additionalProperties")
        parts = {key: self.shape(part) for key, part in listed.items()}
        rest = None if others is False else self.shape(others)
        return one_of(Form("an object", parts, rest, dict.fromkeys(map(str, required))))
