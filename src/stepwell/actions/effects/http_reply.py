"""Reads a reply into an `http` step's output. A body that cannot be stored intact fails the step."""

import json
import re
from typing import TYPE_CHECKING

import msgspec

from stepwell.core.limits import Limits
from stepwell.core.values import Json, check_size, decode, storable
from stepwell.errors import InvalidError, NonRetryableError, StepError, TooLargeError
from stepwell.facades.charsets import codec_of, declared_charset, marked_charset
from stepwell.graph.definition.steps.http import RequestTemplate
from stepwell.net import read_up_to

if TYPE_CHECKING:
    from aiohttp import ClientResponse

_ERROR_BODY_BYTES = 64 * 1024
_BINARY_TYPE = re.compile(r"(image|audio|video|font)/(?!.*\+xml).*|application/pdf")


async def read_output(response: "ClientResponse", request: RequestTemplate, limits: Limits) -> Json:
    output = {"status": response.status, "body": await _body(response, request.read_as, limits)}
    names = request.response_headers
    return output | {"headers": {name: _header(response, name) for name in names}} if names else output


async def read_error_text(response: "ClientResponse") -> str:
    """The start of a failure's body, or nothing if it cannot be read. The status is what matters."""
    import aiohttp

    try:
        start, _ = await read_up_to(response, _ERROR_BODY_BYTES)
        return _text(start, response, errors="replace")
    except (aiohttp.ClientError, LookupError, UnicodeError):
        return ""


async def _body(response: "ClientResponse", read_as: str | None, limits: Limits) -> Json:
    if response.method != "HEAD":
        check_size(response.content_length or 0, "the response", limits)
    limit, media_type = limits.max_value_bytes, response.content_type
    data, is_whole = await read_up_to(response, limit)
    if not is_whole:
        raise TooLargeError(f"the response is over the limit of {limit:,} bytes (max_value_bytes)")
    if not data.strip() and (read_as, response.status) == ("json", 200) and response.method != "HEAD":
        raise StepError('the response is empty, and "response" asks for JSON')
    if not data:
        return None
    try:
        text = _text(data, response, errors="strict")
    except LookupError:
        raise NonRetryableError(
            f"the response has the unknown charset {_charset(data, response)!r}"
        ) from None
    except UnicodeError:
        raise NonRetryableError(
            f"the response ({media_type}, {len(data):,} bytes) is binary, or is not in the charset "
            f"{_charset(data, response)}; a step's output holds only text and JSON, so fetch it in a plugin"
        ) from None
    is_json = (
        read_as == "json" if read_as else media_type == "application/json" or media_type.endswith("+json")
    )
    return _parse(text) if is_json else text or None


def _header(response: "ClientResponse", name: str) -> str | None:
    """Return the header uncut, since the mask would not recognise part of a secret."""
    text = ", ".join(response.headers.getall(name, ()))
    return storable(text, len(text)) if name in response.headers else None


def _charset(data: bytes, response: "ClientResponse") -> str:
    is_html = response.content_type == "text/html"
    return marked_charset(data) or response.charset or declared_charset(data, is_html=is_html) or "utf-8"


def _text(data: bytes, response: "ClientResponse", errors: str) -> str:
    """Decode the body.

    The charset of a binary type is ignored, since some servers add one to every type and any bytes are valid
    Latin-1.
    """
    if _BINARY_TYPE.fullmatch(response.content_type):
        return data.decode(errors=errors)
    codec = codec_of(_charset(data, response))
    text = data.decode(codec, errors).removeprefix("\ufeff")
    if codec != "utf-8" and "\0" in text:
        raise UnicodeError
    return text


def _parse(text: str) -> Json:
    try:
        try:
            return decode(text) if text.strip() else None
        except msgspec.DecodeError:
            # This parser lets NaN, 1e999 and lone surrogates by, so the check on outputs names their path.
            return json.loads(text)
    except json.JSONDecodeError as error:
        raise StepError(
            f'the response is not valid JSON ({error}); if it is meant as text, set "response": "text"'
        ) from None
    except RecursionError:
        raise TooLargeError("the response is nested too deeply (max_nesting)") from None
    except ValueError as error:
        raise InvalidError(f"the response holds a value that cannot be kept: {error}") from None
