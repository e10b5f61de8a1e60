"""Tavily, Brave and SearXNG, against loopback servers that answer as their documentation says."""

import asyncio
import json

import pytest
from aiohttp import web

from stepwell.errors import NonRetryableError, StepError
from stepwell.facades.search import SearchResult
from tests.facades.sites import in_turn, reply, serving

KEY = "key-0123456789abcdef"
PATHS = {"tavily": "/search", "brave": "/res/v1/web/search", "searxng": "/search"}
each_service = pytest.mark.parametrize("name", PATHS)


@pytest.fixture
def pauses(monkeypatch):
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr("stepwell.facades.retrying.sleep", note)
    return noted


@pytest.fixture
def service(make, site, pauses):
    def service(name, *handlers, **settings):
        site.pages[PATHS[name]] = in_turn(*handlers)
        return make(
            name,
            networks=[],
            **{"base_url": site.url + "/", **settings},
            **({} if name == "searxng" else {"api_key": KEY}),
        )

    return service


def says(status, body, **headers):
    return reply(status, json.dumps(body).encode(), **headers)


def finds(name, numbers, more=False):
    snippet = "description" if name == "brave" else "content"
    hits = [{"url": f"https://{n}.test/", "title": f"T{n}", snippet: f"S{n}", "score": 1} for n in numbers]
    if name != "brave":
        return says(200, {"query": "q", "results": hits})
    found = {"web": {"type": "search", "results": hits}} if hits else {}
    return says(200, {"type": "search", "query": {"more_results_available": more}, **found})


def brave_error(status, code, **headers):
    return says(status, {"type": "ErrorResponse", "error": {"code": code, "detail": "Said so."}}, **headers)


def results(numbers):
    return [SearchResult(f"https://{n}.test/", f"T{n}", f"S{n}") for n in numbers]


async def test_tavily_gets_a_bearer_token_and_a_request_within_its_limits(service, site):
    sent = []

    async def note(request):
        sent.append(await request.json())
        return await finds("tavily", range(20))(request)

    assert await service("tavily", note).search("x" * 500, limit=50) == results(range(20))
    assert sent == [{"query": "x" * 400, "max_results": 20, "search_depth": "basic"}]
    assert (site.requests[0].method, site.requests[0].headers["Authorization"]) == ("POST", f"Bearer {KEY}")


async def test_brave_is_paged_by_page_number_until_it_has_no_more(service, site, make):
    search = service("brave", finds("brave", range(20), more=True), finds("brave", range(18, 25)))

    assert await search.search("w " * 60, limit=50) == results(range(25))
    assert [(r.query["count"], r.query["offset"]) for r in site.requests] == [("20", "0"), ("20", "1")]
    assert site.requests[0].query["q"].split() == ["w"] * 50
    assert site.requests[0].headers["X-Subscription-Token"] == KEY
    assert make.metrics.http_requests == 2


async def test_searxng_is_paged_until_a_page_adds_nothing(service, site):
    search = service("searxng", finds("searxng", [1, 2]), finds("searxng", [2, 3]))

    assert await search.search("!!g c++ & tea", limit=9) == results([1, 2, 3])
    assert [dict(r.query) for r in site.requests] == [
        {"q": "g c++ & tea", "format": "json", "pageno": page} for page in "123"
    ]


@each_service
async def test_no_more_than_the_limit_is_returned(service, site, name):
    assert await service(name, finds(name, range(9), more=True)).search("tea", limit=2) == results([0, 1])
    assert len(site.requests) == 1


@each_service
async def test_no_match_is_an_empty_list_and_an_empty_query_is_not_sent(service, site, name):
    search = service(name, finds(name, []))

    assert await search.search("tea") == await search.search(" ") == await search.search("tea", limit=0) == []
    assert len(site.requests) == 1


async def test_only_web_addresses_are_results_and_their_text_is_plain(service):
    hits = [{"url": url} for url in ("file:///notes.md", "folder:notes.md", "magnet:?x", None)]
    hits += [{"url": "https://a.test", "title": "<strong>Tea</strong> &amp; cake", "content": None}]

    found = await service("tavily", says(200, {"results": hits})).search("tea")

    assert found == [SearchResult("https://a.test", "Tea & cake")]


@pytest.mark.parametrize(
    ("name", "refusal", "message"),
    [
        (
            "tavily",
            says(401, {"detail": {"error": f"Bad {KEY}"}}),
            r"TAVILY_API_KEY \(HTTP 401: Bad \*\*\*\)",
        ),
        ("tavily", says(432, {"detail": {"error": "Over the plan."}}), "no quota left.*Over the plan"),
        ("tavily", says(433, {"detail": {"error": "Over PAYG."}}), "no quota left"),
        ("tavily", says(400, {"detail": {"error": "Bad topic."}}), "rejected the request.*Bad topic"),
        ("tavily", reply(307, Location="/elsewhere"), "check base_url"),
        ("brave", brave_error(422, "SUBSCRIPTION_TOKEN_INVALID"), "check BRAVE_API_KEY.*Said so"),
        ("brave", brave_error(422, "VALIDATION"), "rejected the request"),
        ("brave", brave_error(429, "QUOTA_LIMITED"), "no quota left"),
        ("brave", brave_error(402, "USAGE_LIMIT_EXCEEDED"), "no quota left"),
        ("searxng", reply(403, b"<h1>Forbidden</h1>"), "add json to search.formats"),
        ("searxng", reply(404), "check SEARXNG_URL"),
    ],
)
async def test_a_permanent_error_is_raised_at_once_with_its_fix(service, site, name, refusal, message):
    with pytest.raises(NonRetryableError, match=message):
        await service(name, refusal).search("tea")
    assert len(site.requests) == 1


@each_service
async def test_transient_errors_are_retried_after_the_requested_delay(service, pauses, name):
    async def drop(request):
        request.transport.abort()
        return web.Response()

    search = service(name, reply(429, Retry_After="30"), reply(502, b"<html>"), drop, finds(name, [1]))

    assert await search.search("tea", limit=1) == results([1])
    assert all(least <= pause for least, pause in zip((30, 4, 16), pauses, strict=True))


@each_service
@pytest.mark.parametrize("answer", [reply(500), reply(200), reply(200, b"<html>"), says(200, {})])
async def test_a_broken_service_never_passes_for_one_that_found_nothing(service, name, answer):
    with pytest.raises(StepError, match="after 4 tries"):
        await service(name, answer).search("tea")


async def test_a_service_that_is_down_or_silent_says_what_to_check(service):
    async with serving() as gone:
        pass
    with pytest.raises(StepError, match=r"could not be reached.*SEARXNG_URL"):
        await service("searxng", base_url=gone.url).search("tea")
    with pytest.raises(StepError, match="did not answer within 20ms"):
        await service("tavily", lambda request: asyncio.Future(), timeout="20ms").search("tea")


async def test_brave_is_waited_for_by_the_window_that_is_spent(service, pauses):
    def limited(limit, remaining):
        windows = {"X_RateLimit_Limit": limit, "X_RateLimit_Remaining": remaining}
        return brave_error(429, "RATE_LIMITED", X_RateLimit_Reset="7, 1419704", **windows)

    assert await service("brave", limited("1, 0", "0, 0"), finds("brave", [1])).search("tea") == results([1])
    assert [int(pause) for pause in pauses] == [7]
    with pytest.raises(StepError, match="a wait of 16d"):
        await service("brave", limited("1, 2000", "1, 0")).search("tea")


async def test_searxng_with_failing_engines_and_no_results_is_down(service):
    answer = says(200, {"results": [], "unresponsive_engines": [["google", "Suspended: CAPTCHA"]]})

    with pytest.raises(StepError, match="google: Suspended: CAPTCHA"):
        await service("searxng", answer).search("tea")


async def test_searxng_takes_a_password_in_its_address(service, site):
    url = site.url.replace("//", "//me:secret@") + "/search"

    assert await service("searxng", finds("searxng", [1]), base_url=url).search("tea", limit=1) == results(
        [1]
    )
    assert site.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"


async def test_a_search_that_outlives_its_step_spends_no_quota(service, site):
    search = service("tavily", finds("tavily", [1]))
    await search.aclose()

    with pytest.raises(NonRetryableError, match="after its step ended"):
        await search.search("tea")
    assert not site.requests
