"""Handles unquoted YAML scalars whose text parsing would change, as it turns `3.10` into `3.1`.

A scalar that a step sends as text is sent as it was written. If it would reach text through a template,
its meaning is ambiguous, so the file is refused. Anywhere else it is a number or a boolean.
"""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from stepwell.core.values import Json
from stepwell.errors import InvalidError
from stepwell.graph.expressions.expression import paths_in
from stepwell.graph.expressions.paths import Path
from stepwell.graph.expressions.templates import as_text, split_template

_FORM_TYPE = re.compile(r"\s*(application/x-www-form-urlencoded|multipart/form-data)", re.IGNORECASE)
_CODE = re.compile(r"\+[0-9]{7,}|(?=.{6})[0-9]{2,}[eE][0-9]+|0x[0-9a-fA-F]{17,}")
"""What YAML takes for a number, but is more likely a phone number, a commit or a hash."""
_TEXT_FIELDS = ("url", "message", "prompt", "system")


class Spelling(NamedTuple):
    """A scalar with its original text, which replaces the value until the whole file has been read."""

    value: Json
    text: str
    line: int


def resolve_spellings(document: Json) -> Json:
    """Replace each `Spelling`, in place. Raises an `InvalidError` that begins with the line."""
    holder = [document]
    for part in list(_objects(document)):
        for field in _text_fields(part) if part.get("type") == "http" else ():
            for container, key, spelling in _spellings(part[field]):
                container[key] = spelling.text
    _refuse_those_read_as_text(document)
    for container, key, spelling in _spellings(holder):
        if _CODE.fullmatch(spelling.text):
            raise _ambiguous(spelling)
        container[key] = spelling.value
    return holder[0]


def _refuse_those_read_as_text(document: Json) -> None:
    in_text = set(_paths_in_text(document, False))
    for part in _objects(document):
        if part.get("type") == "set" and type(part.get("id")) is str:
            _refuse_any_in(part.get("values"), [("vars",), ("steps", part["id"], "output")], in_text)
        elif "inputSchema" in part:
            _refuse_defaults(part["inputSchema"], ("input",), in_text)
        elif part.get("type") == "map" and type(part.get("items")) is list:
            within = set(_paths_in_text([part.get("steps"), part.get("output")], False))
            for item in part["items"]:
                _refuse_any_in(item, [("item",)], within)


def _refuse_defaults(schema: Json, path: Path, in_text: set[Path]) -> None:
    """Refuse ambiguous defaults. A default is not ambiguous if its schema asks for a number."""
    if type(schema) is dict and schema.get("type") not in ("number", "integer"):
        _refuse_any_in(schema.get("default"), [path], in_text)
        for name, inner in _parts(schema.get("properties")):
            _refuse_defaults(inner, (*path, name), in_text)


def _refuse_any_in(value: Json, paths: list[Path], in_text: set[Path]) -> None:
    """`paths` are the ways that a template can name `value`."""
    if not in_text.isdisjoint(paths):
        for _, _, spelling in _spellings([value]):
            if type(spelling.value) is not bool:  # `True` is a boolean to every reader.
                raise _ambiguous(spelling)
    elif type(value) in (dict, list):
        for key, part in _parts(value):
            _refuse_any_in(part, [(*path, key) for path in paths], in_text)


def _paths_in_text(value: Json, is_text: bool) -> Iterator[Path]:
    """Yield the paths of the templates whose values become text."""
    if type(value) is str and "{{" in value:
        with contextlib.suppress(InvalidError):  # Validation reports it.
            parts = list(split_template(value))
            for part in parts if is_text or len(parts) > 1 else ():
                yield from () if isinstance(part, str) else paths_in(part)
    elif type(value) in (dict, list):
        is_step = type(value) is dict and "type" in value
        texts = [*_TEXT_FIELDS, *_text_fields(value)] if is_step else []
        for key, part in _parts(value):
            if not (is_step and key in ("condition", "until")):
                yield from _paths_in_text(part, is_text or key in texts)


def _text_fields(step: dict[str, Json]) -> list[str]:
    """Return the fields of an http step whose parts are all sent as text."""
    headers = step["headers"] if type(step.get("headers")) is dict else {}
    is_form = any(name.lower() == "content-type" and _FORM_TYPE.match(str(headers[name])) for name in headers)
    return [field for field in ("query", "headers", *["body"] * is_form) if field in step]


def _ambiguous(spelling: Spelling) -> InvalidError:
    text, meant = spelling.text[:80], as_text(spelling.value)[:80]
    return InvalidError(
        f'line {spelling.line}: {text} would become {meant}; write "{text}" to keep it, or else {meant}'
    )


def _parts(value: Json) -> list[tuple[Json, Json]]:
    return list(value.items() if type(value) is dict else enumerate(value) if type(value) is list else ())


def _objects(value: Json) -> Iterator[dict[str, Json]]:
    if type(value) is dict:
        yield value
    for _, part in _parts(value):
        yield from _objects(part)


def _spellings(container: Json) -> Iterator[tuple[Json, Json, Spelling]]:
    for key, part in _parts(container):
        if type(part) is Spelling:
            yield container, key, part
        else:
            yield from _spellings(part)
