"""What the hosted search providers share: sending a request, trying again, paging, and naming a failure."""

import asyncio
import html
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

import aiohttp
import msgspec
from msgspec import Struct

from stepwell.core.durations import format_duration, parse_duration_ms
from stepwell.core.values import storable
from stepwell.errors import NonRetryableError, StepError
from stepwell.facades.api_keys import check_api_key, without_key
from stepwell.facades.provider import Supplies, used_late
from stepwell.facades.retry_after import retry_after_ms
from stepwell.facades.retrying import TransientError, with_retries
from stepwell.facades.search import SearchResult
from stepwell.facades.urls import web_url
from stepwell.net import read_up_to
from stepwell.sharing import request_timeout

_T = TypeVar("_T")

_MAX_REPLY_BYTES = 8 * 2**20
_MAX_QUERY_WORDS, _MAX_QUERY_LENGTH = 50, 400  # Brave has both limits, and Tavily the second.
_HIGHLIGHT = re.compile(r"</?(?:strong|b|em)>")


class Hit(Struct):
    """A search result, with the field names of every supported service."""

    url: str | None = None
    title: str | None = None
    content: str | None = None
    description: str | None = None


class SearchReply(Struct):
    status: int
    headers: Mapping[str, str]
    body: bytes


class HostedSearch(ABC):
    name: ClassVar[str]
    address_setting: ClassVar[str] = "base_url"
    key_env: ClassVar[str] = ""
    max_concurrency: ClassVar[int] = 4
    max_pages: ClassVar[int] = 1

    def __init__(self, supplies: Supplies) -> None:
        self._supplies = supplies
        self._key: str = supplies.settings.get("api_key", "").strip()
        self._base_url: str = supplies.settings["base_url"].strip().rstrip("/")
        self._timeout_ms = parse_duration_ms(supplies.settings["timeout"])
        self._slots = asyncio.Semaphore(self.max_concurrency)
        self._failure: StepError | None = None
        check_api_key(self._key, self.key_env)
        if not self._base_url.startswith(("http://", "https://")):
            raise NonRetryableError(
                f"{self.name}'s {self.address_setting} must begin with http:// or https://"
            )

    @abstractmethod
    async def _page(self, query: str, limit: int, index: int) -> tuple[list[Hit], bool]:
        """One page of results, and whether there may be another."""

    @abstractmethod
    def _refusal(self, reply: SearchReply) -> StepError | None:
        """Return the error for a status that has a meaning particular to this service, or None."""

    async def search(self, query: str, *, limit: int = 5) -> list[SearchResult]:
        query = " ".join(storable(query, len(query)).split()[:_MAX_QUERY_WORDS])[:_MAX_QUERY_LENGTH]
        found: dict[str, SearchResult] = {}
        for index in range(self.max_pages if query and limit > 0 else 0):
            hits, has_more = await self._page_with_retries(query, limit, index)
            count = len(found)
            for hit in hits:
                if url := web_url(hit.url or ""):
                    snippet = _plain(hit.content or hit.description)
                    found.setdefault(url, SearchResult(url, _plain(hit.title), snippet))
            if not has_more or len(found) >= limit or len(found) == count:
                break
        return list(found.values())[:limit]

    async def aclose(self) -> None:
        """Stop searches that are still waiting, as after a failed `gather`, so that they spend no quota."""
        self._failure = used_late("search")

    async def _page_with_retries(self, query: str, limit: int, index: int) -> tuple[list[Hit], bool]:
        async def send() -> tuple[list[Hit], bool]:
            if self._failure:
                raise self._failure
            return await self._page(query, limit, index)

        # The slot is held during backoff, so that other queries do not add to the load.
        async with self._slots:
            return await with_retries(send)

    async def _ask(self, shape: type[_T], method: str, path: str, **options: Any) -> _T:
        reply = await self._send(method, path, options)
        if reply.status != 200:
            raise self._refusal(reply) or self._common_refusal(reply)
        try:
            return msgspec.json.decode(reply.body, type=shape)
        except (ValueError, msgspec.MsgspecError, RecursionError):
            raise TransientError(
                f"{self.name} sent something other than search results; check {self.address_setting}"
            ) from None

    async def _send(self, method: str, path: str, options: dict[str, Any]) -> SearchReply:
        self._supplies.metrics.http_requests += 1
        session = self._supplies.http.session(named=True)
        try:
            async with (
                request_timeout(self._timeout_ms / 1000),
                # A redirect would carry the key to another host.
                session.request(method, self._base_url + path, allow_redirects=False, **options) as response,
            ):
                body, _ = await read_up_to(response, _MAX_REPLY_BYTES)
                return SearchReply(response.status, response.headers, body)
        except TimeoutError:
            wait = format_duration(self._timeout_ms)
            raise TransientError(f"{self.name} did not answer within {wait}; try again later") from None
        except ValueError:
            raise NonRetryableError(f"{self.name}'s {self.address_setting} is not a valid URL") from None
        except (aiohttp.ClientError, OSError) as error:
            raise TransientError(
                f"{self.name} could not be reached; check the network and {self.address_setting} "
                f"({self._quotable(str(error))})"
            ) from None

    def _common_refusal(self, reply: SearchReply) -> StepError:
        wait_s = retry_after_ms(reply.headers) / 1000
        if reply.status == 429:
            return TransientError(self._explain(reply, "is rate-limited; try again later"), wait_s)
        if reply.status >= 500 or reply.status == 408:
            return TransientError(self._explain(reply, "is failing; try again later"), wait_s)
        if reply.status in (400, 422):
            return NonRetryableError(self._explain(reply, "rejected the request"))
        return NonRetryableError(self._explain(reply, f"is not served here; check {self.address_setting}"))

    def _bad_key(self, reply: SearchReply) -> StepError:
        return NonRetryableError(self._explain(reply, f"refused the API key; check {self.key_env}"))

    def _no_quota(self, reply: SearchReply) -> StepError:
        return NonRetryableError(self._explain(reply, "has no quota left; raise the account's limit"))

    def _explain(self, reply: SearchReply, cause: str) -> str:
        said = self._quotable(_error_message(reply.body))
        return f"{self.name} {cause} (HTTP {reply.status}{said and ': '}{said})"

    def _quotable(self, text: str) -> str:
        return without_key(text, self._key, 300)


def _error_message(body: bytes) -> str:
    try:
        said = msgspec.json.decode(body)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return ""  # The body may be a proxy's HTML error page.
    for key in ("detail", "error", "detail"):
        said = said.get(key, said) if isinstance(said, dict) else said
    return str(said or "")


def _plain(text: str | None) -> str:
    return " ".join(html.unescape(_HIGHLIGHT.sub("", text or "")).split())
