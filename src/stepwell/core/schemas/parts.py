"""Walks a JSON Schema and resolves its references, without the validator."""

from collections.abc import Iterator

from stepwell.core.values import Json


def objects_in(value: Json) -> Iterator[dict[str, Json]]:
    pending = [value]
    while pending:
        if type(value := pending.pop()) is dict:
            yield value
            pending += value.values()
        elif type(value) is list:
            pending += value


def follow(reference: Json, root: Json) -> Json:
    """Return a `$ref`'s target. Raise `LookupError` unless it is a plain pointer through objects."""
    start, *keys = str(reference).split("/")
    if start != "#" or any("%" in key or "~" in key for key in keys):
        raise LookupError(reference)
    node = root
    for key in keys:
        if type(node) is not dict:
            raise LookupError(reference)
        node = node[key]
    return node
