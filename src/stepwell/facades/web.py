"""HTTP for a step's own code, through the guarded client."""

import re
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from stepwell.errors import NonRetryableError
from stepwell.facades.redirects import REDIRECTS, is_same_origin, redirect_harm
from stepwell.kernel.metrics import StepMetrics
from stepwell.net import HttpClient, exact_url

if TYPE_CHECKING:
    import aiohttp
    from yarl import URL

_HARMLESS = re.compile(r"accept|content-|host$|range$|user-agent$", re.IGNORECASE)
"""The caller's headers that follow a redirect to another origin."""


class Web:
    def __init__(self, client: HttpClient, metrics: StepMetrics) -> None:
        self._client = client
        self._metrics = metrics

    def request(
        self, method: str, url: str, *, private: bool = False, **options: Any
    ) -> "AbstractAsyncContextManager[aiohttp.ClientResponse]":
        """Send a request, as aiohttp does. It reaches only public addresses, unless `private` is set.

        `private` trusts the URL alone, so such a request follows no redirect.
        """
        import aiohttp

        self._metrics.http_requests += 1
        options.setdefault("allow_redirects", not private)
        try:
            first = exact_url(str(url))
        except ValueError as error:
            raise aiohttp.InvalidURL(url) from error
        if options["allow_redirects"]:
            private_headers = [
                name for name in dict(options.get("headers") or ()) if not _HARMLESS.match(name)
            ]
            follow = partial(_follow_safely, first, private_headers)
            options["middlewares"] = (*(options.get("middlewares") or ()), follow)
        return self._client.session(named=private).request(method, first, **options)


async def _follow_safely(
    first: "URL",
    private_headers: list[str],
    request: "aiohttp.ClientRequest",
    send: "aiohttp.ClientHandlerType",
) -> "aiohttp.ClientResponse":
    """Make redirects safe. aiohttp alone sends API key headers to any origin, and turns a POST into a GET."""
    url = request.url = exact_url(str(request.url))  # A `Location` may hold raw spaces.
    if not is_same_origin(url, first):
        for name in private_headers:
            request.headers.popall(name, None)
    response = await send(request)
    if response.status in REDIRECTS and (location := response.headers.get("Location")):
        with suppress(ValueError):  # aiohttp reports a `Location` that is no URL.
            after = url.join(exact_url(location))
            if harm := redirect_harm(response.status, request.method, bool(request.body), url, after):
                response.close()
                shown = f"{after.origin()}{after.raw_path}"
                raise NonRetryableError(f"HTTP {response.status}: a redirect to {shown}, {harm}")
        if (response.status, request.method) == (301, "POST"):
            response.status = 308
    return response
