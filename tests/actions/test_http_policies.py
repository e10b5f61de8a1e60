"""An `http` step's query, statuses, headers, backoff and unknown outcomes."""

import asyncio
import itertools
import json
import time
import urllib.error
import urllib.request
from datetime import UTC, datetime, timedelta
from email.utils import formatdate

import httpx2
import msgspec
import pydantic
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from stepwell import Engine, StepContext
from stepwell.errors import StepError
from stepwell.facades.retry_after import retry_after_ms
from stepwell.store.sqlite.memory import MemoryDatabase
from stepwell.testing.virtual_loop import loop_clock
from tests.actions.running import body_of, plugin_of, raw_server, reply, send
from tests.building import call, finish, parked, pipeline, step

SECRET = "s3cr3t &=+/é?#key"
AT_ONCE = {"delay": 0}
DAY_MS = 86_400_000
DATED = {"Date": formatdate(1_800_000_000, usegmt=True)}


@pytest.fixture
def db(db_file):
    return db_file


@pytest.mark.parametrize(
    ("written", "query", "sent"),
    [
        ("", {"a b": "c&d=é#", "n": 1.0, "on": True}, "?a%20b=c%26d%3D%C3%A9%23&n=1&on=true"),
        ("", {"id": "{{input.ids}}", "none": [], "blank": ""}, "?id=1&id=2&blank="),
        ("", {"where": {"n": 1}}, "?where=%7B%22n%22%3A1%7D"),
        ("", {"cursor": "{{input.cursor ?? null}}"}, ""),
        ("?a=1#part", {"b": 2}, "?a=1&b=2"),
        ("?a=1&", {"b": 2}, "?a=1&b=2"),
        ("?a=why?", {"b": 2}, "?a=why?&b=2"),
    ],
)
async def test_the_query_is_encoded_and_added_to_the_urls_own(engine, mock, written, query, sent):
    run = await send(engine, f"{mock.url}/echo{written}", {"ids": [1, None, 2]}, query=query)

    assert body_of(run)["path"] == f"/echo{sent}"


@pytest.mark.parametrize("status", [200, 302, 400, None])
async def test_a_secret_in_the_query_is_sent_and_kept_nowhere(
    engine, mock, db_file, monkeypatch, caplog, status
):
    async def echo(request):
        if status is None:
            request.transport.abort()
        headers = {"Link": f"<{request.raw_path}>", "Location": request.raw_path}
        said = f"{request.raw_path} {request.url} {request.query['key']}"
        return web.Response(status=status or 200, text=said, headers=headers)

    mock.routes["api"] = echo
    monkeypatch.setenv("STEPWELL_SECRET_KEY", SECRET)
    caplog.set_level("DEBUG", "stepwell")
    run = await send(engine, f"{mock.url}/api", query={"key": "{{secrets.KEY}}"}, responseHeaders=["Link"])

    assert mock.requests[0].query["key"] == SECRET
    assert (run.status == "completed") == (status == 200)
    kept = [run, await engine.workflow.events(run.run_id), await engine.workflow.webhook_logs(), caplog.text]
    assert "s3cr3t" not in str(kept)
    assert not any(b"s3cr3t" in file.read_bytes() for file in db_file.parent.glob("*-wal"))


async def test_named_headers_join_the_output_in_any_case_and_absent_ones_are_null(engine):
    head = b"HTTP/1.1 200 OK\r\nlink: <a>\r\nLINK: <b>\r\nX-Odd: \xff\r\nX-Empty:\r\nSet-Cookie: c\r\n\r\n"
    async with raw_server(lambda _: head) as url:
        run = await send(engine, url, responseHeaders=["Link", "X-Odd", "X-Empty", "ETag"])

    headers = run.output["a"]["headers"]
    assert len(headers.pop("X-Odd")) >= 1
    assert headers == {"Link": "<a>, <b>", "X-Empty": "", "ETag": None}


@pytest.mark.parametrize("status", [302, 404, 503])
async def test_an_accepted_status_is_an_output(engine, mock, status):
    url = reply(mock, b'{"n": 1}', status, Content_Type="application/json", Location="/text")
    run = await send(engine, url, acceptStatus=[status], followRedirects=True, retries=1)

    assert (run.output, len(mock.requests)) == ({"a": {"status": status, "body": {"n": 1}}}, 1)


@pytest.mark.parametrize(
    ("status", "retry_on", "attempts"), [(401, None, 3), (401, [429], 1), (429, [429], 3), (500, [], 1)]
)
async def test_only_the_listed_statuses_are_retried(engine, mock, status, retry_on, attempts):
    run = await send(engine, f"{mock.url}/status/{status}", retries=2, retryOn=retry_on, backoff=AT_ONCE)

    assert (run.status, len(mock.requests)) == ("failed", attempts)


async def test_a_failure_with_no_status_is_retried_whatever_is_listed(engine, refusing_url):
    await send(engine, refusing_url, retries=2, retryOn=[429], backoff=AT_ONCE)

    assert len(await engine.workflow.webhook_logs()) == 3


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"retryOn": [429]}, "does nothing without retries"),
        ({"retryOn": [202], "retries": 1}, "202 is no failure here"),
        ({"retryOn": [404], "acceptStatus": [404], "retries": 1}, "404 is no failure here"),
        ({"acceptStatus": [40]}, ">= 200"),
        ({"responseHeaders": ["a b"]}, "is not a header name"),
        ({"backoff": {"delay": "soon"}, "retries": 1}, "soon"),
        ({"backoff": {"jitter": 2}, "retries": 1}, "cannot be 2"),
    ],
)
async def test_validation_points_out_a_policy_that_cannot_work(fields, said):
    found = await Engine().pipelines.validate(
        pipeline(step("a", "http", url="https://example.com", **fields))
    )

    (finding,) = found.issues + found.warnings
    assert said in finding.message


async def waits_s(backoff, retries=5):
    times_s, loop = [], asyncio.get_running_loop()

    async def fail() -> None:
        times_s.append(loop.time())
        raise ValueError

    async with Engine(MemoryDatabase(loop_clock()), plugins=[plugin_of(fail)]) as engine:
        await finish(engine, pipeline(call("a", "t/f", retries=retries, backoff=backoff)))
    return [later - earlier for earlier, later in itertools.pairwise(times_s)]


@pytest.mark.virtual_time
@pytest.mark.parametrize(
    ("backoff", "expected"),
    [
        (None, [1, 2, 3, 4, 5]),
        ({"delay": "10s", "max": 35}, [10, 20, 30, 35, 35]),
        ({"type": "exponential", "delay": "2s", "max": "20s"}, [2, 4, 8, 16, 20]),
        ({"type": "exponential", "delay": "10m"}, [600, 1200, 2400, 3600, 3600]),
    ],
)
async def test_the_waits_follow_the_backoff(backoff, expected):
    assert await waits_s(backoff) == pytest.approx(expected, abs=0.1)


@pytest.mark.virtual_time
async def test_jitter_takes_off_up_to_its_share_and_differs_from_run_to_run():
    backoff = {"type": "exponential", "delay": 10, "max": 10, "jitter": True}
    first, second = await waits_s(backoff, 100), await waits_s(backoff, 100)

    assert 4.99 <= min(first) < 6
    assert 9 < max(first) <= 10.1
    assert first != pytest.approx(second, abs=0.1)


@pytest.mark.parametrize(
    ("headers", "wait_ms"),
    [
        ({"Retry-After": " 120 "}, 120_001),
        ({"Retry-After": "0.25"}, 251),
        ({"Retry-After": "9" * 400}, DAY_MS),
        ({"Retry-After": "31536000"}, DAY_MS),
        ({"Retry-After": "Fri, 31 Dec 2999 23:59:59 GMT"}, DAY_MS),
        ({"Retry-After": "1800000030", **DATED}, 30_001),
        ({"Retry-After": "1800000030000", **DATED}, 30_001),
        ({"Retry-After": "1799999990", **DATED}, 0),
        ({"Retry-After": "Sun, 06 Nov 1994 08:50:37 GMT", "Date": "Sun, 06 Nov 1994 08:49:37 GMT"}, 60_001),
        ({"Retry-After": "Sunday, 06-Nov-94 08:50:37 GMT", "Date": "Sun Nov  6 08:49:37 1994"}, 60_001),
        ({"Retry-After": "Sun, 06 Nov 1994 08:50:37 GMT", "Date": "today"}, 0),
        *[({"Retry-After": text}, 0) for text in ("", "0", "-5", "nan", "inf", "soon", "31 Feb 2999 00:00")],
    ],
)
def test_retry_after_is_read_as_seconds_or_as_a_date_by_the_servers_clock(headers, wait_ms):
    assert retry_after_ms(headers) == wait_ms


_WORDS = st.sampled_from(
    ["Sun,", "06", "Nov", "1994", "9" * 30, "08:49:37", "1.2", "+9999", "GMT", "-", ",", ":"]
)


@given(st.lists(_WORDS | st.text(max_size=3), max_size=7).map(" ".join))
def test_no_retry_after_is_an_error(text):
    assert 0 <= retry_after_ms({"Retry-After": text}) <= DAY_MS


@pytest.mark.parametrize("form", ["seconds", "date", "stalled"])
async def test_retry_after_outlasts_the_backoffs_max_and_a_restart(db_file, mock, form):
    async def refuse(request):
        now_s = time.time()
        wait = formatdate(now_s + 3600, usegmt=True) if form == "date" else "3600"
        headers = {"Retry-After": wait, "Date": formatdate(now_s, usegmt=True)}
        await (response := web.StreamResponse(status=429, headers=headers)).prepare(request)
        if form == "stalled":
            await asyncio.Future()
        return response

    mock.routes["busy"] = refuse
    fields = {"retries": 1, "backoff": {"max": 1}, "timeout": 1.5 if form == "stalled" else 60}
    earliest = datetime.now(UTC) + timedelta(hours=1)
    async with Engine(db_file) as engine:
        await engine.pipelines.run(pipeline(step("a", "http", url=f"{mock.url}/busy", **fields)), run_id="r")
        await parked(engine, "r", on="retry")
    async with Engine(db_file) as engine:
        await engine.idle()
        (wait,) = (await engine.workflow.get("r")).waiting_on

    assert (wait.until >= earliest, len(mock.requests)) == (True, 1)


async def is_undone(engine, mock, fails):
    run = await finish(engine, pipeline({**fails, "undo": {"type": "http", "url": f"{mock.url}/text"}}))
    assert run.status == "failed"
    return any(request.path == "/text" for request in mock.requests)


@pytest.mark.parametrize(
    ("status", "is_unknown"),
    [*[(s, True) for s in (303, 500, 502, 503, 504, 524)], *[(s, False) for s in (307, 400, 402, 429)]],
)
async def test_a_status_is_undone_if_the_request_may_have_been_carried_out(engine, mock, status, is_unknown):
    url = reply(mock, status=status, Location="/echo")

    assert await is_undone(engine, mock, step("a", "http", url=url, body={})) == is_unknown


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"nonsense\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf",
        b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n[NaN]",
    ],
)
async def test_a_request_with_no_usable_answer_is_undone(engine, mock, answer):
    async with raw_server(lambda _: answer) as url:
        assert await is_undone(engine, mock, step("a", "http", url=url))


async def test_a_request_that_was_never_sent_is_not_undone(engine, mock, refusing_url):
    assert not await is_undone(engine, mock, step("a", "http", url=refusing_url))
    assert not await is_undone(engine, mock, step("a", "http", url=mock.url, body="{{secrets.ABSENT}}"))


async def test_a_later_refusal_does_not_clear_an_earlier_unknown_outcome(engine, mock):
    statuses = iter([504, 400])

    async def answer(request):
        return web.Response(status=next(statuses))

    mock.routes["pay"] = answer
    assert await is_undone(engine, mock, step("a", "http", url=f"{mock.url}/pay", retries=1, backoff=AT_ONCE))


@pytest.mark.parametrize(
    ("answer", "is_unknown"),
    [
        (b"", True),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", True),
        (b"HTTP/1.1 500 Oops\r\n\r\n", True),
        (b"HTTP/1.1 402 No\r\n\r\n", False),
        (None, False),
    ],
)
async def test_a_plugin_that_loses_its_connection_or_meets_a_server_error_is_undone(
    mock, refusing_url, answer, is_unknown
):
    async def charge(url: str, ctx: StepContext) -> None:
        try:
            async with ctx.plugin.http.request("POST", url, private=True, raise_for_status=True) as response:
                await response.read()
        except Exception:
            raise StepError("the charge failed")  # noqa: B904

    async with raw_server(lambda _: answer) as url, Engine(":memory:", plugins=[plugin_of(charge)]) as engine:
        params = {"url": refusing_url if answer is None else url}
        assert await is_undone(engine, mock, call("a", "t/f", params=params)) == is_unknown


@pytest.mark.parametrize(("status", "is_unknown"), [(500, True), (402, False)])
@pytest.mark.parametrize("client", ["urllib", "httpx"])
async def test_the_status_in_any_clients_error_decides_a_plugins_undo(mock, client, status, is_unknown):
    def charge(url: str) -> None:
        if client == "urllib":
            try:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url)
            except urllib.error.HTTPError as error:
                error.close()
                raise
        else:
            httpx2.post(url, trust_env=False).raise_for_status()

    async with Engine(":memory:", plugins=[plugin_of(charge)]) as engine:
        params = {"url": f"{mock.url}/status/{status}"}
        assert await is_undone(engine, mock, call("a", "t/f", params=params)) == is_unknown


def decline(receipt):
    raise ValueError("declined")


def decline_unknown_card(receipt):
    try:
        {}["card"]
    except KeyError as error:
        raise StepError("no such card") from error


@pytest.mark.parametrize(
    ("read", "is_unknown"),
    [
        (lambda receipt: {}["id"], True),
        (lambda receipt: receipt.id, True),
        (lambda receipt: receipt + 1, True),
        (json.loads, True),
        (msgspec.json.decode, True),
        (pydantic.TypeAdapter(int).validate_python, True),
        (decline, False),
        (decline_unknown_card, False),
    ],
)
async def test_a_plugin_that_breaks_is_undone_and_one_that_declines_is_not(mock, read, is_unknown):
    async with Engine(":memory:", plugins=[plugin_of(lambda: read("paid"))]) as engine:
        assert await is_undone(engine, mock, call("a", "t/f")) == is_unknown
