"""The action of an `http` step: one request per attempt, besides any redirects that it was told to follow."""

import functools
import json
import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from stepwell.actions.base import Call, WebhookLog
from stepwell.actions.doubt import status_leaves_doubt
from stepwell.actions.http_request import Request, build_request
from stepwell.actions.masking import Mask
from stepwell.actions.secrets import Reveal
from stepwell.errors import InvalidError, NonRetryableError, StepError, TooLargeError
from stepwell.facades.retry_after import retry_after_ms
from stepwell.graph.steps.http import DEFAULT_TIMEOUT_S, HttpCall
from stepwell.kernel.limits import Limits
from stepwell.kernel.values import Json, check_size, decode, storable
from stepwell.net import HttpClient, RefusedAddressError

if TYPE_CHECKING:
    from aiohttp import ClientResponse

MAX_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)
_SNIPPET_LENGTH = 500
_ERROR_BODY_BYTES = 64 * 1024
_QUOTATION = re.compile(r"\n|b?['\"]")
_CREDENTIALS = re.compile(r"(?<=//)[^/?#]*@")


class HttpAction:
    def __init__(self, client: HttpClient, limits: Limits, reveal: Reveal) -> None:
        self._reveal = reveal
        self._client = client
        self._limits = limits

    def timeout_s(self, effect: HttpCall, requested_s: float | None) -> float:
        return requested_s or DEFAULT_TIMEOUT_S

    async def warm_up(self, effect: HttpCall, call: Call) -> None:
        self._client.session(named=True)

    async def perform(self, effect: HttpCall, call: Call) -> object:
        import aiohttp

        log = call.webhook_log = WebhookLog(
            run_id=call.run_id, step_id=call.key, attempt=call.attempt, method=effect.request.method
        )
        build = functools.partial(build_request, effect.request, call, self._limits)
        request = first = await call.render(build, effect.scope, self._reveal)
        log.url, log.request_headers = _shown(request.origin + request.target, call), list(request.headers)
        was_in_doubt = False
        try:
            for _ in range(MAX_REDIRECTS + 1):
                was_in_doubt, call.in_doubt = call.in_doubt, True
                async with await self._send(request) as response:
                    log.status = response.status
                    location = response.headers.get("Location") if response.status in _REDIRECTS else None
                    if 200 <= response.status < 300 or response.status in effect.request.accepted:
                        return await self._output(response, effect.request.response_headers)
                    call.in_doubt = was_in_doubt or status_leaves_doubt(response.status)
                    retried = effect.request.retried
                    fail = StepError if retried is None or response.status in retried else NonRetryableError
                    if location is None:
                        call.retry_after_ms = retry_after_ms(response.headers)
                        snippet = await _snippet(response, first, call)
                        raise fail(f"HTTP {response.status}: {snippet}".removesuffix(": "))
                    if not effect.request.follows_redirects:
                        raise fail(
                            f"HTTP {response.status}: a redirect to {_shown(location, call)}; "
                            "use that URL, or set followRedirects"
                        )
                    request = _redirected(request, response, location)
        except (aiohttp.ClientError, UnicodeError) as error:
            if isinstance(error, aiohttp.ClientConnectorError | aiohttp.InvalidURL | UnicodeError):
                call.in_doubt = was_in_doubt  # This request was never sent.
            raise _failure(error, request, call) from None
        raise StepError(f"gave up after {MAX_REDIRECTS} redirects")

    async def _send(self, request: Request) -> "ClientResponse":
        from yarl import URL

        try:
            url = URL(f"{URL(request.origin).origin()}{request.target}", encoded=True)
        except ValueError:
            raise InvalidError("the URL has a bad host or port") from None
        return await self._client.session(named=request.named).request(
            request.method,
            url,
            headers=request.headers,
            data=request.body,
            allow_redirects=False,
            skip_auto_headers=["Content-Type"],
        )

    async def _output(self, response: "ClientResponse", names: Sequence[str]) -> Json:
        output = {"status": response.status, "body": await self._body(response)}
        return output | {"headers": {name: _header(response, name) for name in names}} if names else output

    async def _body(self, response: "ClientResponse") -> Json:
        if response.method != "HEAD":
            check_size(response.content_length or 0, "the response", self._limits)
        limit = self._limits.max_value_bytes
        if len(data := await _read(response, limit)) > limit:
            raise TooLargeError(
                f"the response passed {len(data):,} bytes, over the limit of {limit:,} (max_value_bytes)"
            )
        try:
            text = _text(data, response)
        except (LookupError, UnicodeError):
            raise NonRetryableError(f"the response has the unknown charset {response.charset!r}") from None
        is_json = response.content_type == "application/json" or response.content_type.endswith("+json")
        return _parse(text) if is_json else text or None


def _header(response: "ClientResponse", name: str) -> str | None:
    """Whole, since part of a secret would not be recognised."""
    text = ", ".join(response.headers.getall(name, ()))
    return storable(text, len(text)) if name in response.headers else None


async def _read(response: "ClientResponse", limit: int) -> bytearray:
    """The decompressed body, up to the first chunk that passes `limit`."""
    data = bytearray()
    while len(data) <= limit and (chunk := await response.content.readany()):
        data += chunk
    return data


def _text(data: bytearray, response: "ClientResponse") -> str:
    return data.decode(response.charset or "utf-8", errors="replace").removeprefix("\ufeff")


def _parse(text: str) -> Json:
    try:
        try:
            return decode(text) if text.strip() else None
        except msgspec.DecodeError:
            # This parser lets NaN, 1e999 and lone surrogates by, so the check on outputs names their path.
            return json.loads(text)
    except json.JSONDecodeError:
        return text  # The request did succeed, and servers do mislabel plain answers.
    except RecursionError:
        raise TooLargeError("the response is nested too deeply (max_nesting)") from None
    except ValueError as error:
        raise InvalidError(f"the response holds a value that cannot be kept: {error}") from None


async def _snippet(response: "ClientResponse", request: Request, call: Call) -> str:
    """The start of an error's body. It reaches the webhook log, so what it echoes of `request` is hidden."""
    import aiohttp

    try:
        text = _text(await _read(response, _ERROR_BODY_BYTES), response)
    except (aiohttp.ClientError, LookupError, UnicodeError):
        return ""  # The status is what matters.
    echoes = Mask("[hidden]")
    echoes.add(request.target.partition("?")[2])
    for name, value in request.headers.items():
        if name.lower() not in ("accept", "content-type"):
            echoes.add(value, value.rpartition(" ")[2])  # A token is often quoted without its scheme.
    return storable(echoes.scrub(_scrubbed(text, call))[:_SNIPPET_LENGTH])


def _redirected(request: Request, response: "ClientResponse", location: str) -> Request:
    from yarl import URL

    try:
        url = response.url.join(URL(location))
        if url.scheme not in ("http", "https"):
            raise ValueError
        origin = url.origin()
    except ValueError:
        raise NonRetryableError(
            f"HTTP {response.status}: a redirect to something other than a web URL"
        ) from None
    same_origin = (url.scheme, url.host, url.port) == (
        response.url.scheme,
        response.url.host,
        response.url.port,
    )
    becomes_get = (
        request.method != "HEAD"
        if response.status == 303
        else (response.status in (301, 302) and request.method == "POST")
    )
    method, body = ("GET", None) if becomes_get else (request.method, request.body)
    headers = {
        name: value
        for name, value in request.headers.items()
        if (body is not None if name.lower() == "content-type" else same_origin)
    }
    return Request(method, str(origin), url.raw_path_qs, request.named and same_origin, headers, body)


def _failure(error: Exception, request: Request, call: Call) -> StepError:
    import aiohttp

    url = _shown(request.origin + request.target, call)
    if isinstance(error.__cause__, RefusedAddressError):
        return NonRetryableError(f"refused to connect to {url}: {error.__cause__.strerror}")
    if isinstance(error, aiohttp.InvalidURL | UnicodeError):
        return NonRetryableError(f"{url} has a bad host")
    return StepError(f"the request to {url} failed: {_shown(_reason(error), call) or type(error).__name__}")


def _reason(error: Exception) -> str:
    """The library's own messages quote the host, the URL or raw lines of the reply."""
    import aiohttp

    if isinstance(error, aiohttp.ServerDisconnectedError):
        return "the server closed the connection"
    if isinstance(error, aiohttp.ClientResponseError):
        return f"the reply is not valid HTTP ({_QUOTATION.split(error.message)[0].strip(' :.')})"
    if isinstance(error, aiohttp.ClientSSLError | aiohttp.ClientConnectorDNSError):
        return str(error.__cause__)
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno)
    return str(error)


def _scrubbed(text: str, call: Call) -> str:
    """Scrub before cutting, since part of a secret would no longer be recognised."""
    return str(call.secrets.scrub(text)) if call.secrets else text


def _shown(url: str, call: Call) -> str:
    """Without its secrets, query, fragment and credentials."""
    public = _scrubbed(url, call).partition("?")[0].partition("#")[0]
    return storable(_CREDENTIALS.sub("", public), _SNIPPET_LENGTH)
