"""HTTP for a step's own code, through the guarded client."""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from stepwell.kernel.metrics import StepMetrics
from stepwell.net import HttpClient, exact_url

if TYPE_CHECKING:
    import aiohttp


class Web:
    def __init__(self, client: HttpClient, metrics: StepMetrics) -> None:
        self._client = client
        self._metrics = metrics

    def request(
        self, method: str, url: str, *, private: bool = False, **options: Any
    ) -> "AbstractAsyncContextManager[aiohttp.ClientResponse]":
        """As aiohttp's. It reaches only public addresses, unless `private` says that the URL is trusted.

        That trust is for the URL alone, so such a request follows no redirect.
        """
        self._metrics.http_requests += 1
        options.setdefault("allow_redirects", not private)
        if options["allow_redirects"]:
            options["middlewares"] = (*(options.get("middlewares") or ()), _follow_faithfully)
        return self._client.session(named=private).request(method, exact_url(str(url)), **options)


async def _follow_faithfully(
    request: "aiohttp.ClientRequest", send: "aiohttp.ClientHandlerType"
) -> "aiohttp.ClientResponse":
    """Escapes what a `Location` left raw, and keeps aiohttp from turning a moved POST into an empty GET."""
    request.url = exact_url(str(request.url))
    response = await send(request)
    if (response.status, request.method) == (301, "POST"):
        response.status = 308
    return response
