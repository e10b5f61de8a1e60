"""The webhook log records every attempt, and nothing that could be a credential."""

import asyncio

import msgspec
import pytest
from aiohttp import web

from tests.actions.running import raw_server, send
from tests.building import pipeline, step, until


async def test_every_attempt_is_logged_newest_first(engine, mock):
    url = f"{mock.url}/flaky/k/1"
    run = await send(engine, f"{url}?page=1", body={}, headers={"X-Key": "k"}, retries=1)
    logs = await engine.workflow.webhook_logs(run.run_id)
    assert [(log.attempt, log.status, log.error) for log in logs] == [(2, 200, None), (1, 500, "HTTP 500")]
    assert {(log.run_id, log.step_id, log.method, log.url) for log in logs} == {
        (run.run_id, "a", "POST", url)
    }
    assert logs[0].request_headers == ["X-Key", "Idempotency-Key", "Content-Type"]
    assert logs[0].created_at > logs[1].created_at


async def test_a_timeout_is_logged(engine, mock):
    await send(engine, f"{mock.url}/slow/600", timeout=0.1)
    (log,) = await engine.workflow.webhook_logs()
    assert (log.status, log.error) == (None, "timed out after 0.1 s")
    assert log.duration_ms > 0


async def test_a_refused_connection_is_logged(engine, refusing_url):
    await send(engine, f"{refusing_url}/x?key=1")
    (log,) = await engine.workflow.webhook_logs()
    assert (log.status, log.error) == (None, f"the request to {refusing_url}/x failed: Connection refused")


async def test_an_attempt_that_could_not_be_sent_is_logged(engine, mock):
    await send(engine, mock.url, body="{{input.absent}}")
    (log,) = await engine.workflow.webhook_logs()
    assert "{{input.absent}} is missing" in log.error


async def test_cancelling_a_run_hangs_up_and_logs_the_attempt(engine, mock):
    hung_up = asyncio.Event()

    async def hang(request):
        try:
            await asyncio.Future()
        finally:
            hung_up.set()

    mock.routes["hang"] = hang
    await engine.pipelines.create(pipeline(step("a", "http", url=f"{mock.url}/hang", timeout=600)))
    run = await engine.pipelines.run("p")
    await until(lambda: mock.requests)
    await engine.workflow.cancel(run.run_id)
    await hung_up.wait()
    (log,) = await until(engine.workflow.webhook_logs)
    assert log.error == "abandoned before it finished"


async def test_the_log_can_be_read_by_run_and_in_pages(engine, mock):
    ids = [(await send(engine, f"{mock.url}/text")).run_id for _ in range(3)]
    first = await engine.workflow.webhook_logs(limit=2)
    rest = await engine.workflow.webhook_logs(cursor=first.cursor)
    assert [log.run_id for log in [*first, *rest]] == ids[::-1]
    assert [log.run_id for log in await engine.workflow.webhook_logs(ids[1])] == [ids[1]]
    assert not await engine.workflow.webhook_logs(db_name="other")


async def logged_with_credentials(engine, url):
    url = url.replace("//", "//ann:PRIVATE-1@") + "/mirror?sig=PRIVATE-2"
    await send(engine, url, headers={"X-Key": "Token PRIVATE-3"})
    (log,) = await engine.workflow.webhook_logs()
    return msgspec.json.encode(log).decode()


@pytest.mark.parametrize("status", [200, 401])
async def test_the_log_holds_no_header_value_or_query_even_if_the_server_echoes_them(engine, mock, status):
    async def mirror(request):
        token = request.headers["X-Key"].split()[1]
        return web.Response(status=status, text=f"{token} {request.raw_path} {dict(request.headers)}")

    mock.routes["mirror"] = mirror
    logged = await logged_with_credentials(engine, mock.url)
    assert f'"status":{status}' in logged
    assert "PRIVATE" not in logged
    assert mock.requests[0].headers["Authorization"].split()[1] not in logged


async def test_the_log_does_not_quote_a_reply_that_is_not_http(engine):
    async with raw_server(lambda request: request) as url:
        logged = await logged_with_credentials(engine, url)
    assert "the reply is not valid HTTP" in logged
    assert "PRIVATE" not in logged
