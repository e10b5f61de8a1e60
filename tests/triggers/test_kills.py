"""Real servers, killed while records are written and while schedules fire."""

import asyncio
import contextlib
import itertools
import re
from datetime import UTC, datetime, timedelta

import pytest

from stepwell import Client, Engine, StepwellError
from tests.building import call, every_run, pipeline, until
from tests.runtime.processes import PLUGINS, Processes
from tests.triggers.ticking import cron, make_overdue, ms, outcomes, triggered, triggers_of, watch

PARALLEL = {"maxConcurrentRuns": 100}


@pytest.fixture
def processes(tmp_path, db):
    with contextlib.closing(Processes(tmp_path, db)) as processes:
        yield processes


@pytest.fixture
async def engine(db):
    async with Engine(db, dispatch=False) as engine:
        yield engine


async def serve(processes, *arguments):
    server = processes.command("serve", "--port", "0", *arguments)
    await processes.says(server, "Serving on")
    return server, re.search(r"Serving on (\S+)", processes.output(server, "err"))[1]


async def finished_triggers(engine):
    async def all_completed():
        return all(run.status == "completed" for run in await every_run(engine))

    await until(all_completed)
    return await triggers_of(engine)


async def test_a_server_killed_amid_writes_leaves_one_run_for_each_record_and_loses_none(engine, processes):
    """Only the second server has the plugin, so the kill comes between every write and its run."""
    await engine.pipelines.create(pipeline(call("a", "t/work"), triggers=[watch()], options=PARALLEL))
    token, ids, acknowledged = (await engine.tokens.create("test", "admin")).token, itertools.count(), set()

    async def write(client):
        with contextlib.suppress(StepwellError):
            while True:
                acknowledged.add((await client.records.create("notes", {"id": str(next(ids))}))["id"])

    server, url = await serve(processes)
    async with Client(url, token) as client:
        writers = [asyncio.create_task(write(client)) for _ in range(16)]
        await until(lambda: len(acknowledged) >= 60)
        await processes.kill(server)
        for writer in writers:
            writer.cancel()
        await asyncio.wait(writers)
    await serve(processes, "--plugins", PLUGINS)

    triggers = await finished_triggers(engine)
    stored = [record["id"] for record in await engine.records.list("notes", limit=1000)]
    assert [trigger["id"] for trigger in triggers] == stored
    assert acknowledged <= set(stored)
    assert len(processes.begun()) == len(stored)


async def test_killing_both_servers_while_instants_fire_loses_and_doubles_none(engine, processes):
    last = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(hours=12)
    owed = [f"{last - timedelta(days):%Y-%m-%dT%H:%M:%SZ}" for days in reversed(range(400))]
    await engine.pipelines.create(triggered(cron(f"0 {last.hour} * * *", catchUp="all"), options=PARALLEL))
    servers = await asyncio.gather(serve(processes), serve(processes))

    await make_overdue(engine, ms(owed[0]))
    for server, _ in servers:
        seen = len(await outcomes(engine))

        async def fired_more(seen=seen):
            return len(await outcomes(engine)) >= min(seen + 1, len(owed))

        await until(fired_more)
        await processes.kill(server)
    await serve(processes)

    async def fired_all():
        return len(await outcomes(engine)) >= len(owed)

    await until(fired_all)
    assert [trigger["scheduledAt"] for trigger in await finished_triggers(engine)] == owed
    assert await outcomes(engine) == ["started"] * len(owed)
