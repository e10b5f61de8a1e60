"""Fetches pages politely: it obeys robots.txt, and limits requests per host, size and time.

Redirects are followed here, one at a time, so that the address rule and robots.txt hold for every hop.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import urljoin

import aiohttp
from msgspec import Struct

from stepwell.core.durations import format_duration, parse_duration_ms
from stepwell.core.values import storable
from stepwell.errors import NonRetryableError
from stepwell.facades.provider import Supplies, used_late
from stepwell.facades.retry_after import retry_after_ms
from stepwell.facades.urls import origin, web_url
from stepwell.net import RefusedAddressError, exact_url, read_up_to
from stepwell.sharing import request_timeout

if TYPE_CHECKING:
    from protego import Protego

_AGENT = "stepwell"
_MAX_CONCURRENCY = 16
_MAX_REDIRECTS = 10
_MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB.
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"Accept": "text/html, application/xhtml+xml, text/markdown;q=0.9, text/plain;q=0.8, */*;q=0.1"}

BodyLimit: TypeAlias = Callable[[str], int]
"""How many bytes to read of a media type."""


class FetchError(Exception):
    """No reply came, or the request was not allowed."""


class _EndlessRedirectsError(FetchError):
    pass


class Fetched(Struct):
    url: str
    status: int
    media_type: str
    """Empty if the server named none."""
    charset: str | None
    location: str | None
    retry_after_ms: int
    body: bytes = b""
    is_whole: bool = False
    took_s: float = 0


class Fetcher:
    def __init__(self, supplies: Supplies) -> None:
        settings = supplies.settings
        self._supplies = supplies
        self._timeout_ms = parse_duration_ms(settings["timeout"])
        self._private = {_private_origin(url) for url in settings["private_hosts"]}
        self._slots = asyncio.Semaphore(_MAX_CONCURRENCY)
        self._hosts: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(settings["per_host"])
        )
        self._robots: dict[object, Protego | str] = {}
        """Each site's rules, or the reason that they could not be fetched."""
        self._robots_locks: dict[object, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.is_closed = False

    async def fetch(self, url: str, limit: BodyLimit) -> Fetched:
        if not (checked := web_url(url)):
            raise FetchError("it is not an http or https address")
        return await self._follow(checked, limit, is_trusted=True, asks_robots=True)

    async def _follow(self, url: str, limit: BodyLimit, *, is_trusted: bool, asks_robots: bool) -> Fetched:
        left_s = self._timeout_ms / 1000
        for _ in range(_MAX_REDIRECTS + 1):
            # Trust is never regained after an untrusted hop, so a public site cannot redirect into the
            # operator's private hosts.
            is_trusted = is_trusted and origin(url) in self._private
            if asks_robots:
                await self._ask_robots(url, is_trusted)
            async with self._hosts[origin(url)[1]], self._slots:
                fetched = await self._request(url, limit, is_trusted, left_s)
            if fetched.status not in _REDIRECTS or not fetched.location:
                return fetched
            if not (target := web_url(fetched.location, url)):
                raise FetchError("it redirects to something that is not an http or https address")
            url, left_s = target, left_s - fetched.took_s
        raise _EndlessRedirectsError(f"it redirects more than {_MAX_REDIRECTS} times")

    async def _ask_robots(self, url: str, is_trusted: bool) -> None:
        site = origin(url), is_trusted
        async with self._robots_locks[site]:
            if site not in self._robots:
                self._robots[site] = await self._fetch_robots(urljoin(url, "/robots.txt"), is_trusted)
        if isinstance(rules := self._robots[site], str):
            raise FetchError(rules)
        if not rules.can_fetch(url, _AGENT):
            raise FetchError("the site's robots.txt forbids it")

    async def _fetch_robots(self, url: str, is_trusted: bool) -> "Protego | str":
        """Fetch a site's rules. By RFC 9309, a missing file allows all, and an unreachable one nothing."""
        from protego import Protego

        try:
            fetched = await self._follow(
                url, lambda _: _MAX_ROBOTS_BYTES, is_trusted=is_trusted, asks_robots=False
            )
        except _EndlessRedirectsError:
            return Protego.parse("")
        except FetchError as error:
            return str(error)
        if fetched.status >= 500 or fetched.status == 429:
            return f"the site's robots.txt answers HTTP {fetched.status}, so nothing may be fetched for now"
        text = fetched.body.decode("utf-8-sig", "replace")
        # Drop a truncated last line, because half of a rule means something else.
        return await asyncio.to_thread(Protego.parse, text if fetched.is_whole else text.rpartition("\n")[0])

    async def _request(self, url: str, limit: BodyLimit, is_trusted: bool, timeout_s: float) -> Fetched:
        if self.is_closed:
            raise used_late("extractor")
        try:
            async with request_timeout(timeout_s) as timeout:
                try:
                    fetched = await self._exchange(url, limit, is_trusted)
                # A server may close a kept-alive connection at any time.
                except aiohttp.ServerDisconnectedError:
                    fetched = await self._exchange(url, limit, is_trusted)
        except TimeoutError:
            raise FetchError(f"it did not load within {format_duration(self._timeout_ms)}") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if isinstance(error.__cause__, RefusedAddressError):
                raise FetchError(
                    "its address is not public; to allow it, add its network to STEPWELL_ALLOW_NETWORKS"
                ) from None
            raise FetchError(
                storable(f"it could not be fetched: {error or type(error).__name__}", 300)
            ) from None
        fetched.took_s = timeout_s - ((timeout.when() or 0) - asyncio.get_running_loop().time())
        return fetched

    async def _exchange(self, url: str, limit: BodyLimit, is_trusted: bool) -> Fetched:
        self._supplies.metrics.http_requests += 1
        session = self._supplies.http.session(named=is_trusted)
        async with session.get(exact_url(url), headers=_HEADERS, allow_redirects=False) as response:
            headers = response.headers
            media_type = storable(headers.get("Content-Type", "").partition(";")[0].strip().lower(), 100)
            location, wait_ms = headers.get("Location"), retry_after_ms(headers)
            fetched = Fetched(url, response.status, media_type, response.charset, location, wait_ms)
            if 200 <= response.status < 300 and (max_bytes := limit(media_type)):
                fetched.body, fetched.is_whole = await read_up_to(response, max_bytes)
            return fetched


def _private_origin(url: str) -> tuple[str, str, int]:
    if not (checked := web_url(url)):
        raise NonRetryableError(f"private_hosts takes URLs such as http://wiki.internal:8080, not {url!r}")
    return origin(checked)
