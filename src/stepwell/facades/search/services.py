"""Tavily, Brave and SearXNG: how each is asked, and what its refusals mean."""

from typing import Literal

from msgspec import Struct

from stepwell.errors import NonRetryableError, StepError
from stepwell.facades.retrying import TransientError
from stepwell.facades.search.client import Hit, HostedSearch, SearchReply

_MAX_PAGE_SIZE = 20  # For Tavily and Brave alike.


class _Results(Struct):
    results: list[Hit]


class Tavily(HostedSearch):
    """Tavily's search, which has no paging."""

    name, key_env = "Tavily", "TAVILY_API_KEY"

    async def _page(self, query: str, limit: int, index: int) -> tuple[list[Hit], bool]:
        body = {"query": query, "max_results": min(limit, _MAX_PAGE_SIZE), "search_depth": "basic"}
        headers = {"Authorization": f"Bearer {self._key}"}
        return (await self._ask(_Results, "POST", "/search", json=body, headers=headers)).results, False

    def _refusal(self, reply: SearchReply) -> StepError | None:
        if reply.status in (401, 403):
            return self._bad_key(reply)
        # 432 is the plan's limit, and 433 is the pay-as-you-go limit.
        return self._no_quota(reply) if reply.status in (432, 433) else None


class _BraveQuery(Struct):
    more_results_available: bool | None = None


class _BraveResults(Struct):
    type: Literal["search"]
    query: _BraveQuery | None = None
    web: _Results | None = None
    """Brave omits this when nothing matched."""


class Brave(HostedSearch):
    name, key_env = "Brave Search", "BRAVE_API_KEY"
    max_concurrency = 1  # Some plans allow one request a second.
    max_pages = 10

    async def _page(self, query: str, limit: int, index: int) -> tuple[list[Hit], bool]:
        params = {
            "q": query,
            "count": min(limit, _MAX_PAGE_SIZE),
            "offset": index,  # In pages, not results.
            "result_filter": "web,query",
            "text_decorations": "false",
        }
        headers = {"X-Subscription-Token": self._key, "Accept": "application/json"}
        page = await self._ask(_BraveResults, "GET", "/res/v1/web/search", params=params, headers=headers)
        return page.web.results if page.web else [], bool(page.query and page.query.more_results_available)

    def _refusal(self, reply: SearchReply) -> StepError | None:
        # Brave's statuses are ambiguous: a bad key is a 422, and a used-up monthly quota is an ordinary 429.
        if reply.status == 402 or b"QUOTA_LIMITED" in reply.body:
            return self._no_quota(reply)
        if reply.status in (401, 403) or b"SUBSCRIPTION_TOKEN_INVALID" in reply.body:
            return self._bad_key(reply)
        if reply.status == 429 and (wait_s := _brave_wait_s(reply)):
            return TransientError(self._explain(reply, "is rate-limited; try again later"), wait_s)
        return None


def _brave_wait_s(reply: SearchReply) -> int:
    """Return the wait from Brave's headers, which list a number per window. A limit of 0 is no limit."""
    columns = [
        reply.headers.get(f"X-RateLimit-{name}", "").split(",") for name in ("Limit", "Remaining", "Reset")
    ]
    try:
        windows = [[int(number) for number in window] for window in zip(*columns, strict=True)]
    except ValueError:
        return 0
    return max((reset_s for limit, left, reset_s in windows if limit and not left), default=0)


class _SearxngResults(_Results):
    unresponsive_engines: list[list[str]] = []


class Searxng(HostedSearch):
    """SearXNG's search, which has no page size and does not say whether there is another page."""

    name, address_setting = "SearXNG", "SEARXNG_URL"
    max_concurrency = 2  # Each query is forwarded to engines that ban an instance for sending too many.
    max_pages = 5

    async def _page(self, query: str, limit: int, index: int) -> tuple[list[Hit], bool]:
        # A leading `!` or `:` would choose an engine or a language, and `!!` redirect to another site.
        params = {
            "q": " ".join(word.lstrip("!:<") for word in query.split()),
            "format": "json",
            "pageno": index + 1,
        }
        path = "" if self._base_url.endswith("/search") else "/search"
        page = await self._ask(_SearxngResults, "GET", path, params=params)
        if page.unresponsive_engines and not page.results and not index:
            # SearXNG answers 200 even when every engine is down, which must not look like "nothing matched".
            failed = self._quotable("; ".join(map(": ".join, page.unresponsive_engines)))
            raise TransientError(f"SearXNG found nothing, and its engines are failing; check them ({failed})")
        return page.results, True

    def _refusal(self, reply: SearchReply) -> StepError | None:
        if reply.status == 403:
            fix = "add json to search.formats in its settings.yml"
            return NonRetryableError(self._explain(reply, f"does not serve JSON; {fix}"))
        if reply.status == 401:
            fix = "write it in SEARXNG_URL, as https://user:password@host"
            return NonRetryableError(self._explain(reply, f"wants a password; {fix}"))
        return None
