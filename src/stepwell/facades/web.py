"""HTTP for a step's own code, through the guarded client."""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from stepwell.kernel.metrics import StepMetrics
from stepwell.net import HttpClient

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
        return self._client.session(named=private).request(method, url, **options)
