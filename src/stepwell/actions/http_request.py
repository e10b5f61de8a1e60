"""Turning an `http` step's templates into the bytes of one request."""

import base64
import re
from urllib.parse import quote, unquote_to_bytes, urlencode

from msgspec import Struct

from stepwell.actions.base import Call
from stepwell.errors import InvalidError
from stepwell.graph.paths import Scope, kind_of
from stepwell.graph.steps.http import RequestTemplate
from stepwell.graph.templates import as_text
from stepwell.kernel.limits import Limits
from stepwell.kernel.values import Json, check_size, encode

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class Request(Struct):
    method: str
    origin: str
    """Scheme, host and port."""
    target: str
    named: bool
    headers: dict[str, str]
    body: bytes | None


def build_request(template: RequestTemplate, call: Call, limits: Limits, scope: Scope) -> Request:
    url = template.url(scope)
    headers = {name: as_text(value) for name, value in template.headers(scope).items()}
    for name, value in headers.items():
        if _CONTROL.search(value):
            raise InvalidError(f"the header {name} holds a line break or control character; nothing was sent")
    given = {name.lower(): value for name, value in headers.items()}
    defaults = {"Idempotency-Key": call.idempotency_key}

    scheme, _, authority = url.origin.partition("://")
    credentials, _, host = authority.rpartition("@")
    if credentials:
        user, _, password = credentials.partition(":")
        pair = unquote_to_bytes(f"{user}:{password}")
        defaults["Authorization"] = f"Basic {base64.b64encode(pair).decode()}"
    body = None
    if template.body is not None:
        body, defaults["Content-Type"] = _encode_body(template.body(scope), given.get("content-type"))
        check_size(len(body), "the request body", limits)
    headers |= {name: value for name, value in defaults.items() if name.lower() not in given}
    target = _with_query(url.target, template.query(scope)) if template.query else url.target
    return Request(template.method, f"{scheme}://{host}", target, url.named, headers, body)


def _with_query(target: str, values: dict[str, Json]) -> str:
    path, _, written = target.partition("?")
    fields = [(name, as_text(item)) for name, item in _fields(values) if item is not None]
    query = "&".join(filter(None, [written.removesuffix("&"), urlencode(fields, quote_via=quote)]))
    return f"{path}?{query}" if query else path


def _encode_body(body: Json, content_type: str | None) -> tuple[bytes, str]:
    """The bytes, and their type if the step names none."""
    if type(body) is str:
        return body.encode(), "text/plain; charset=utf-8"
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if media_type != "application/x-www-form-urlencoded":
        return encode(body), "application/json"
    if type(body) is not dict:
        raise InvalidError(f"a form's body must be an object or a string, not {kind_of(body)}")
    fields = [(name, "" if item is None else as_text(item)) for name, item in _fields(body)]
    return urlencode(fields).encode(), media_type


def _fields(values: dict[str, Json]) -> list[tuple[str, Json]]:
    """A list repeats its name."""
    return [
        (name, item) for name, value in values.items() for item in (value if type(value) is list else [value])
    ]
