"""Steps that were only beside a crash go on together."""

import asyncio

import pytest

from stepwell import Engine, MemoryDatabase, Plugin
from stepwell.testing.virtual_loop import loop_clock
from tests.building import call, pipeline

pytestmark = pytest.mark.virtual_time


@pytest.mark.parametrize(("crashes", "at_once"), [(1, 30), (2, 30), (3, 16), (4, 1)])
async def test_the_steps_that_crashes_cut_off_begin_again_in_groups_that_shrink(crashes, at_once):
    database, t, running, counts = MemoryDatabase(loop_clock()), Plugin("t"), [], []
    seconds = 100

    @t.function
    async def nap() -> None:
        running.append(True)
        counts.append(len(running))
        try:
            await asyncio.sleep(seconds)
        finally:
            running.pop()

    async def crash():
        """Its node's runs are freed as a takeover frees them."""
        node = engine._core.node._journal.node
        await database.write(lambda sql: sql.execute("free_runs", node, 1, sql.now_ms))
        await database.write(lambda sql: sql.execute("mark_dead", node))
        counts.clear()
        await engine._core.node.sweep()
        await asyncio.sleep(0.5)

    async with Engine(database, plugins=[t]) as engine:
        await engine.pipelines.apply(
            pipeline(call("a", "t/nap", timeout=120), options={"maxConcurrentRuns": 30})
        )
        runs = [await engine.pipelines.run("p") for _ in range(30)]
        await asyncio.sleep(0.5)
        for _ in range(crashes):
            await crash()

        assert max(counts) == at_once
        seconds = 1
        assert {(await engine.workflow.wait(run.run_id)).status for run in runs} == {"completed"}
