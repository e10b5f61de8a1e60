"""Encodes an `http` step's body as its `Content-Type` says, or refuses it before anything is sent."""

import hashlib
import re
from collections.abc import Iterator
from urllib.parse import quote, urlencode

from stepwell.core.values import Json, encode
from stepwell.core.wording import kind_of
from stepwell.errors import InvalidError
from stepwell.graph.expressions.templates import as_text

_FORM = "application/x-www-form-urlencoded"
_MULTIPART = "multipart/form-data"
_JSON_LINES = re.compile(r".*/(x-)?(ndjson|jsonl|jsonlines)")
_NOT_JSON = re.compile(r"multipart/.*|.*[/+](xml|csv|html)")
_UNSAFE_IN_PART_NAME = re.compile(r'["\\\r\n]')


def encode_body(body: Json, content_type: str | None) -> tuple[bytes, str]:
    """The bytes to send, and their `Content-Type`."""
    if content_type is None:
        is_text = type(body) is str
        return (body.encode(), "text/plain; charset=utf-8") if is_text else (encode(body), "application/json")
    media_type = content_type.partition(";")[0].strip().lower()
    charset = _parameter(content_type, "charset") or "utf-8"
    try:
        if type(body) is str:
            if media_type.startswith("multipart/") and not _parameter(content_type, "boundary"):
                raise InvalidError(
                    f"a {media_type} body that is text needs a boundary; write it as an object"
                )
            return body.encode(charset), content_type
        if media_type == _FORM:
            return urlencode(_form_fields(body), encoding=charset, errors="strict").encode(), content_type
        if media_type == _MULTIPART:
            return _multipart(_form_fields(body))
        if _NOT_JSON.fullmatch(media_type):
            raise InvalidError(f"{kind_of(body)} cannot be sent as {media_type}; give the body as text")
        if _JSON_LINES.fullmatch(media_type) and type(body) is list:
            return b"".join(encode(item) + b"\n" for item in body), content_type
        return encode(body), content_type
    except (LookupError, UnicodeError):
        raise InvalidError(f"the body cannot be written in the charset {charset!r}; use utf-8") from None


def repeated_fields(values: dict[str, Json]) -> list[tuple[str, Json]]:
    """The names and values of a query or a flat form, in which a list repeats its name."""
    return [
        (name, item) for name, value in values.items() for item in (value if type(value) is list else [value])
    ]


def _parameter(content_type: str, name: str) -> str | None:
    found = re.search(rf';\s*{name}="?([^";\s]+)', content_type, re.IGNORECASE)
    return found[1] if found else None


def _form_fields(body: Json) -> list[tuple[str, str]]:
    """A form with anything nested in it is written in brackets throughout, as Stripe reads it."""
    if type(body) is not dict:
        raise InvalidError(f"a form's body must be an object or a string, not {kind_of(body)}")
    fields = repeated_fields(body)
    if any(type(item) in (dict, list) for _, item in fields):
        fields = [field for name, value in body.items() for field in _bracketed(name, value)]
    return [(name, "" if item is None else as_text(item)) for name, item in fields]


def _bracketed(name: str, value: Json) -> Iterator[tuple[str, Json]]:
    if type(value) is list:
        for index, item in enumerate(value):
            yield from _bracketed(name if name.endswith("[]") else f"{name}[{index}]", item)
    elif type(value) is dict:
        for key, item in value.items():
            if "[" in key or "]" in key:
                raise InvalidError(
                    f"a key in the form's field {name} holds a bracket, so it would be misread"
                )
            yield from _bracketed(f"{name}[{key}]", item)
    else:
        yield name, value


def _multipart(fields: list[tuple[str, str]]) -> tuple[bytes, str]:
    """The boundary is a hash of the fields, so no field holds it and every attempt sends the same bytes."""
    boundary = hashlib.sha256(encode(fields)).hexdigest()[:40]
    parts = [
        f'--{boundary}\r\nContent-Disposition: form-data; name="{_part_name(name)}"\r\n\r\n{text}\r\n'
        for name, text in fields
    ]
    return "".join([*parts, f"--{boundary}--\r\n"]).encode(), f"{_MULTIPART}; boundary={boundary}"


def _part_name(name: str) -> str:
    return _UNSAFE_IN_PART_NAME.sub(lambda found: quote(found[0]), name)
