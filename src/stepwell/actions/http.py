"""The action of an `http` step: one request per attempt, besides any redirects that it was told to follow."""

from typing import TYPE_CHECKING

import msgspec

from stepwell.actions.base import Call, WebhookLog
from stepwell.actions.http_request import Request, build_request
from stepwell.errors import InvalidError, NonRetryableError, StepError, TooLargeError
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


class HttpAction:
    def __init__(self, client: HttpClient, limits: Limits) -> None:
        self._client = client
        self._limits = limits

    def timeout_s(self, effect: HttpCall, requested_s: float | None) -> float:
        return requested_s or DEFAULT_TIMEOUT_S

    async def perform(self, effect: HttpCall, call: Call) -> object:
        import aiohttp

        log = call.webhook_log = WebhookLog(
            run_id=call.run_id, step_id=call.key, attempt=call.attempt, method=effect.request.method
        )
        request = build_request(effect, call, self._limits)
        log.url, log.request_headers = _shown(request.origin + request.target, call), list(request.headers)
        try:
            for _ in range(MAX_REDIRECTS + 1):
                async with await self._send(request) as response:
                    log.status = response.status
                    location = response.headers.get("Location") if response.status in _REDIRECTS else None
                    if location is None:
                        return await self._read(response, log, call)
                    if not effect.request.follows_redirects:
                        raise StepError(
                            f"HTTP {response.status}: a redirect to {_shown(location, call)}; "
                            "use that URL, or set followRedirects"
                        )
                    request = _redirected(request, response, location)
        except (aiohttp.ClientError, UnicodeError) as error:
            raise _failure(error, log.url) from None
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

    async def _read(self, response: "ClientResponse", log: WebhookLog, call: Call) -> Json:
        succeeded = 200 <= response.status < 300
        if succeeded and response.method != "HEAD":
            check_size(response.content_length or 0, "the response", self._limits)
        limit = self._limits.max_value_bytes if succeeded else _ERROR_BODY_BYTES
        data = bytearray()
        while len(data) <= limit and (chunk := await response.content.readany()):
            data += chunk
        try:
            text = data.decode(response.charset or "utf-8", errors="replace").removeprefix("\ufeff")
        except LookupError:
            raise NonRetryableError(f"the response has the unknown charset {response.charset!r}") from None
        log.response = storable(_scrubbed(text[:_ERROR_BODY_BYTES], call)[:_SNIPPET_LENGTH])
        if not succeeded:
            raise StepError(f"HTTP {response.status}: {log.response}".removesuffix(": "))
        if len(data) > limit:
            raise TooLargeError(
                f"the response passed {len(data):,} bytes, over the limit of {limit:,} (max_value_bytes)"
            )
        is_json = response.content_type == "application/json" or response.content_type.endswith("+json")
        return {"status": response.status, "body": _parse(text) if is_json else text or None}


def _parse(text: str) -> Json:
    try:
        return decode(text) if text.strip() else None
    except RecursionError:
        raise TooLargeError("the response is nested too deeply (max_nesting)") from None
    except msgspec.ValidationError as error:
        raise InvalidError(f"the response holds a value that cannot be kept: {error}") from None
    except msgspec.DecodeError:
        return text  # The request did succeed, and servers do mislabel plain answers.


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


def _failure(error: Exception, url: str) -> StepError:
    import aiohttp

    if isinstance(error, aiohttp.ClientConnectorError) and isinstance(error.os_error, RefusedAddressError):
        return NonRetryableError(f"refused to connect: {error.os_error.strerror}")
    # Some of the library's messages quote the whole URL, with its query.
    if isinstance(error, aiohttp.InvalidURL):
        return NonRetryableError(f"{url} has a bad host")
    detail = error.message if isinstance(error, aiohttp.ClientResponseError) else str(error).partition("?")[0]
    return StepError(f"the request to {url} failed: {detail or type(error).__name__}")


def _scrubbed(text: str, call: Call) -> str:
    """Scrub before cutting, since part of a secret would no longer be recognised."""
    return str(call.secrets.scrub(text)) if call.secrets else text


def _shown(url: str, call: Call) -> str:
    return storable(_scrubbed(url, call).partition("?")[0], _SNIPPET_LENGTH)
