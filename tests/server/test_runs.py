"""Runs over plain HTTP: hooks, lists, long polls and streams."""

import asyncio
import json

import pytest

from stepwell.errors import ConflictError, NotFoundError
from tests.building import finish, parked, pipeline, step, until
from tests.server.asking import ASKS, ECHO, RUNS, STREAM, ask, asking, opened, sqlite_only, streamed_ids

TWO_GATES = pipeline(step("mgr", "signal", name="approval"), step("cfo", "signal", ["mgr"], name="approval"))


async def every_page(server, path, limit):
    pages, cursor = [], ""
    while True:
        page = (await ask(server, f"GET {path}limit={limit}{cursor}")).json
        pages.append(page["data"])
        assert page["hasMore"] == (page["cursor"] is not None)
        if not page["hasMore"]:
            return pages
        cursor = f"&cursor={page['cursor']}"


@pytest.mark.parametrize("by", ["key", "hook"])
async def test_a_repeated_approval_does_not_open_the_next_gate(server, by):
    workflow = server.client.workflow
    await server.client.pipelines.run(TWO_GATES, run_id="r")
    path = f"{RUNS}/r/signals/approval" if by == "key" else (await workflow.create_hook("r", "approval")).path

    clicks = [ask(server, f"POST {path}", headers={"Idempotency-Key": "k"}, json="manager") for _ in range(4)]
    statuses = sorted(reply.status for reply in await asyncio.gather(*clicks))
    await server.engine.idle()

    assert statuses == ([204] * 4 if by == "key" else [204, 409, 409, 409])
    assert (await parked(server.client, "r")).steps["cfo"].status == "waiting"
    await workflow.send_signal("r", "approval", "cfo")
    assert (await workflow.wait("r")).output == {"cfo": "cfo"}


async def test_a_link_scanner_decides_nothing_and_a_second_answer_is_told_of_the_first(server):
    await asking(server.engine)
    path = (await ask(server, f"POST {RUNS}/r/hooks", json={"name": "go"})).json["path"]

    assert (await ask(server, f"HEAD {path}", token=None)).status == 200
    seen = await ask(server, f"GET {path}?utm_source=mail", token=None)
    assert seen.json == {"name": "go", "singleUse": True, "usedAt": None}
    assert (await ask(server, f"POST {path}", token=None, json={"ok": True})).status == 204
    assert (await server.client.workflow.wait("r")).output == {"got": {"ok": True}}
    second = await ask(server, f"POST {path}", token=None, json={"ok": False})
    assert second.status == 409
    assert '{"ok":true}' in second.message
    assert (await ask(server, f"GET {path}", token=None)).json["usedAt"]


@sqlite_only
async def test_a_hook_is_not_spent_by_a_bad_body_and_is_no_api_token(server):
    await server.client.pipelines.run(ASKS, run_id="r", db_name="team")
    hook = await server.client.workflow.create_hook("r", "go", db_name="team")

    for body in ("{oops", "NaN"):
        assert (await ask(server, f"POST {hook.path}", token=None, data=body)).status == 400
    assert (await ask(server, f"GET {RUNS}", token=hook.token)).status == 401
    assert (await ask(server, f"POST {hook.path}", token=None)).status == 204
    assert (await server.client.workflow.wait("r", db_name="team")).output == {"got": None}


async def test_a_hook_may_serve_many_times_and_dies_with_its_run(server):
    workflow = server.client.workflow
    await server.client.pipelines.run(TWO_GATES, run_id="r")
    hook = await workflow.create_hook("r", "approval", single_use=False)
    await workflow.resume_hook(hook.token, 1)
    await workflow.resume_hook(hook.token, 2)

    assert (await workflow.wait("r")).output == {"cfo": 2}
    with pytest.raises(NotFoundError):
        await workflow.resume_hook(hook.token, 3)
    with pytest.raises(ConflictError):
        await workflow.create_hook("r", "approval")
    assert await workflow.prune(0) == 1


async def test_stats_children_and_webhook_logs_describe_one_database(server, mock):
    await server.client.pipelines.create(ECHO)
    children = [step(id, "pipeline", name="echo") for id in "abc"]
    call = step("h", "http", url=f"{mock.url}/status/500?key=hunter2", headers={"X-Key": "hunter2"})
    parent = await finish(server.client, pipeline(*children, call))
    await server.client.pipelines.run(ECHO, db_name="team")
    await server.engine.idle()

    stats = (await ask(server, "GET /api/workflows/stats")).json
    assert (stats["total"], stats["byStatus"]["failed"]) == (4, 1)
    assert stats["byWorkflow"]["pipeline.echo"]["completed"] == 3
    assert (await server.client.workflow.stats(workflow_name="pipeline.p")).total == 1
    pages = await every_page(server, f"{RUNS}?parentRunId={parent.run_id}&", 2)
    assert [[run["workflowName"] for run in page] for page in pages] == [
        ["pipeline.echo"] * 2,
        ["pipeline.echo"],
    ]
    assert "input" not in pages[0][0]
    logs = await ask(server, f"GET /api/webhook-logs?runId={parent.run_id}")
    assert [log["status"] for log in logs.json["data"]] == [500]
    assert "hunter2" not in logs.text
    assert not await server.client.workflow.webhook_logs(db_name="team")


@pytest.mark.parametrize("limit", [1, 3, 4])
async def test_pages_of_events_hold_each_once_and_none_is_empty(server, limit):
    run = await finish(server.client, ECHO)
    seqs = [event.seq for event in await server.engine.workflow.events(run.run_id)]

    pages = await every_page(server, f"{RUNS}/{run.run_id}/events?", limit)

    assert [[event["seq"] for event in page] for page in pages] == [
        seqs[start : start + limit] for start in range(0, len(seqs), limit)
    ]


@sqlite_only
async def test_a_list_gives_fifty_and_goes_on_unmoved_by_new_runs(server):
    await asyncio.gather(*(server.client.pipelines.run(ECHO) for _ in range(52)))
    first = await server.client.workflow.list()
    await server.client.pipelines.run(ECHO, run_id="new")
    rest = await server.client.workflow.list(cursor=first.cursor)

    assert (len(first), len(rest), rest.has_more) == (50, 2, False)
    assert len({run.run_id for run in [*first, *rest]} - {"new"}) == 52


@sqlite_only
async def test_a_request_that_does_not_fit_is_told_why(server):
    for line, status, hint in [
        (f"GET {RUNS}?limit=0", 400, "from 1 to"),
        (f"GET {RUNS}?limit=many", 400, "limit"),
        (f"GET {RUNS}?cursor=x", 400, "not a cursor"),
        (f"GET {RUNS}?workflow_name=x", 400, "workflowName"),
        (f"GET {RUNS}?dbname=team", 400, "dbName"),
        (f"GET {RUNS}/r?wait=-1", 400, "seconds"),
        (f"GET {RUNS}/r?wait=nan", 400, "seconds"),
        (f"GET {RUNS}/%ff", 400, "UTF-8"),
        (f"GET {RUNS}/%00", 400, "control characters"),
        (f"POST {RUNS}", 400, "its fields are name"),
        ("POST /api/pipelines", 400, "empty"),
        (f"DELETE {RUNS}", 405, "GET, HEAD, POST"),
        ("GET /api/nothing", 404, "openapi.json"),
    ]:
        reply = await ask(server, line)
        assert (reply.status, hint in reply.message) == (status, True), (line, reply.message)


@sqlite_only
async def test_a_trailing_slash_is_ignored_unless_it_is_part_of_an_id(server):
    await server.engine.records.create("notes", {"id": "a/"})
    records = "/api/collections/notes/records"

    assert (await ask(server, f"GET {records}/?limit=1")).json["data"] == [{"id": "a/"}]
    assert (await ask(server, f"GET {records}/a%2F")).json == {"id": "a/"}
    assert (await ask(server, f"GET {records}/a/")).status == 404
    assert (await ask(server, f"GET {records}/", token=None)).status == 401


@sqlite_only
async def test_a_long_poll_ends_with_the_run_or_with_its_time(server):
    await asking(server.engine)
    await server.client.pipelines.create(ECHO)
    poll = asyncio.create_task(ask(server, f"GET {RUNS}/r?wait=1e9"))

    assert (await ask(server, f"GET {RUNS}/r?wait=0.02")).json["status"] == "waiting"
    assert not poll.done()
    await server.client.workflow.send_signal("r", "go", 1)
    assert (await poll).json["output"] == {"got": 1}
    assert (await ask(server, "POST /api/pipelines/echo/runs?wait=100", json=2)).json["output"] == {"got": 2}


@sqlite_only
async def test_a_stopping_server_lets_go_of_waits_and_still_names_the_run_that_it_started(server):
    await server.client.pipelines.create(ASKS)
    await asking(server.engine)
    lines = (f"GET {RUNS}/r?wait=100", "POST /api/pipelines/p/runs?wait=100")
    replies = asyncio.gather(*(ask(server, line) for line in lines))
    await until(lambda: server.app.service.capacity.requests == 2)
    server.app.close()
    polled, started = await replies

    assert (polled.status, started.status) == (503, 201)
    assert await parked(server.engine, started.json["runId"])


async def test_a_stream_is_live_and_resumes_after_the_last_event_id(server):
    await asking(server.engine)
    line = f"GET {RUNS}/r/events"
    assert (await ask(server, f"HEAD {RUNS}/r/events", headers=STREAM)).status == 200
    async with opened(server, line, headers=STREAM) as stream:
        text = await stream.content.readuntil(b"signal_waiting")
        await server.client.workflow.send_signal("r", "go")
        text = (text + await stream.content.read()).decode()
    events = (await ask(server, line)).json["data"]
    seqs = [event["seq"] for event in events]

    assert [json.loads(part[6:]) for part in text.split("\n") if part.startswith("data: ")] == events
    assert streamed_ids(text) == seqs
    resumed = await ask(server, f"{line}?cursor=0", headers=STREAM | {"Last-Event-ID": str(seqs[1])})
    assert streamed_ids(resumed.text) == seqs[2:]
    for last, status in ((str(seqs[-1]), 204), ("9" * 18, 204), ("x", 400)):
        assert (await ask(server, line, headers=STREAM | {"Last-Event-ID": last})).status == status
