"""Runs the real `http` action against a mock server, so that acceptStatus, retryOn and the like apply."""

import contextlib
import io
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any, Self, cast

from stepwell.actions.effects.http import HttpAction
from stepwell.actions.effects.http_request import HttpRequest
from stepwell.core.values import Json, decode, encode
from stepwell.testing.spec import Reply

if TYPE_CHECKING:
    from aiohttp import ClientResponse


class MockedHttp(HttpAction):
    server: Callable[[Json, str | None], Awaitable[Reply]]
    """The mock server, which is called with the request and its idempotency key."""

    async def _send(self, request: HttpRequest) -> "ClientResponse":
        headers = {name.lower(): value for name, value in request.headers.items()}
        body: Json = None if request.body is None else request.body.decode(errors="replace")
        if body and "json" in headers.get("content-type", ""):
            with contextlib.suppress(ValueError):
                body = decode(body)
        url = request.origin + request.target
        asked = {"method": request.method, "url": url, "headers": request.headers, "body": body}
        reply = await self.server(asked, headers.get("idempotency-key") or None)
        return cast("ClientResponse", _Response(request.method, url, reply))


class _Response:
    """The part of aiohttp's `ClientResponse` that the action reads."""

    charset, content_length = "utf-8", None

    def __init__(self, method: str, url: str, reply: Reply) -> None:
        from multidict import CIMultiDict
        from yarl import URL

        self.method, self.url, self.status, self.content = method, URL(url), reply.status, self
        self.headers = CIMultiDict({name: str(v) for name, v in reply.headers.items() if v is not None})
        is_text = reply.body is None or (type(reply.body) is str and reply.body != "")
        self.content_type = "text/plain" if is_text else "application/json"
        self._body = io.BytesIO((reply.body or "").encode() if is_text else encode(reply.body))

    async def iter_chunked(self, size: int) -> AsyncIterator[bytes]:
        while chunk := self._body.read(size):
            yield chunk

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *raised: Any) -> None:
        pass
