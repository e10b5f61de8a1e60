"""Reads the `default` of an `inputSchema` where the input lacks a value. The input is not changed."""

import contextlib

from stepwell.core.schemas.parts import follow
from stepwell.core.values import Json
from stepwell.graph.expressions.paths import MissingPathError, Path, Render, Scope, walk


def with_defaults(read: Render, path: Path, schema: Json) -> Render:
    """Wrap `read`, the reader of a `path` into `input`, so that it falls back on the schema's defaults."""
    defaults, node = list[tuple[int, Json]](), _referred(schema, schema)
    for length, key in enumerate(path[1:], 2):
        if type(properties := node.get("properties")) is not dict:
            break
        if "default" in (node := _referred(properties.get(key), schema)):
            defaults.append((length, node["default"]))

    def read_or_default(scope: Scope) -> Json:
        try:
            return read(scope)
        except MissingPathError:
            for length, default in defaults:
                if _lacks(scope.state.input, path[:length]):
                    with contextlib.suppress(MissingPathError):
                        return walk(default, path, length)
            raise

    return read_or_default if defaults else read


def _referred(node: Json, root: Json) -> dict[str, Json]:
    """A schema together with the one that its `$ref` names."""
    if type(node) is not dict:
        return {}
    with contextlib.suppress(LookupError):
        if type(target := follow(node["$ref"], root)) is dict:
            return target | node
    return node


def _lacks(input: Json, path: Path) -> bool:
    try:
        walk(input, path, 1)
    except MissingPathError:
        return True
    return False
