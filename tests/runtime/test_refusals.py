"""While the database refuses a node's reads or commits, the node reports it and no step fails."""

import asyncio

import aiohttp
import pytest

from stepwell import Engine, MemoryDatabase, Plugin, StepContext, StorageError
from stepwell.testing.virtual_loop import loop_clock
from tests.building import call, finish, pipeline, step, until
from tests.serving import served


class Refusing(MemoryDatabase):
    refuses_reads = refuses_commits = False

    async def read(self, transaction):
        await asyncio.sleep(0.01)
        if self.refuses_reads:
            raise StorageError("the read was refused")
        return await super().read(transaction)

    async def write(self, transaction, **hints):
        if self.refuses_commits:
            raise StorageError("the disk is full")
        return await super().write(transaction, **hints)


@pytest.mark.virtual_time
@pytest.mark.parametrize("kind", ["workflow", "pipeline"])
async def test_an_outage_longer_than_a_child_steps_time_out_does_not_time_it_out(kind):
    database = Refusing(loop_clock())
    async with Engine(database) as engine:
        await engine.pipelines.create(pipeline(step("a", "set", values={"x": 1}), name="child"))
        await engine.pipelines.run(pipeline(step("spawn", kind, name="child")), run_id="r")
        database.refuses_reads = database.refuses_commits = True
        await asyncio.sleep(600)
        database.refuses_reads = database.refuses_commits = False
        run = await engine.workflow.wait("r")

        assert (run.error, run.steps["spawn"].attempts) == (None, 1)
        assert len(await engine.workflow.list(parent_run_id="r")) == 1


@pytest.mark.virtual_time
async def test_a_step_that_only_polls_the_database_still_times_out():
    t = Plugin("t")

    @t.function
    async def poll(ctx: StepContext) -> None:
        for _ in range(1000):
            await ctx.plugin.cache.get("ready")

    async with Engine(Refusing(loop_clock()), plugins=[t]) as engine:
        run = await finish(engine, pipeline(call("a", "t/poll", timeout=2)))

    assert run.steps["a"].error == "timed out after 2 s"


@pytest.mark.virtual_time
async def test_a_failing_poll_is_logged_once_and_timers_fire_after_it(caplog):
    database = Refusing(loop_clock())
    async with Engine(database) as engine:
        await engine.pipelines.run(pipeline(step("a", "delay", duration="10s")), run_id="r")
        await asyncio.sleep(1)
        database.refuses_reads = True
        await asyncio.sleep(30)
        database.refuses_reads = False

        assert (await engine.workflow.wait("r", timeout=5)).status == "completed"
    assert caplog.text.count("cannot look for work, and keeps trying: the read was refused") == 1


async def test_the_health_check_fails_while_commits_do():
    database = Refusing()

    async def health():
        async with aiohttp.request("GET", f"{server.url}/healthz") as reply:
            return reply.status

    async def is_healthy():
        return await health() == 200

    async with Engine(database) as engine, served(engine) as server:
        await engine.pipelines.create(pipeline(step("a", "set", values={"x": 1})))
        assert await is_healthy()
        database.refuses_commits = True
        with pytest.raises(StorageError):
            await engine.pipelines.run("p")

        assert await health() == 503
        database.refuses_commits = False
        await until(is_healthy)
