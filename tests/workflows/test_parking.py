"""Parked workflows, both while they are kept in memory and after they are dropped from it."""

import asyncio
import contextlib
import gc
import weakref

import pytest

from stepwell import Engine, workflow
from tests.building import parked
from tests.workflows.running import echo, outcome

pytestmark = pytest.mark.virtual_time


async def in_a_group(ctx, wait):
    async with asyncio.TaskGroup() as group:
        group.create_task(wait())


async def stubbornly(ctx, wait):
    for _ in range(20):
        with contextlib.suppress(asyncio.CancelledError):
            return await wait()
    return None


@pytest.mark.parametrize("how", [lambda ctx, wait: wait(), in_a_group, stubbornly])
async def test_the_finally_blocks_of_a_dropped_workflow_do_nothing(memory, how, caplog):
    unwound, cleaned = [], []

    async def clean():
        cleaned.append(1)

    @workflow
    async def guarded(ctx):
        try:
            await how(ctx, lambda: ctx.wait_for_signal("go"))
        finally:
            unwound.append(1)
            await ctx.step(clean)
            await ctx.sleep(1)

    async with Engine(memory, workflows=[guarded]) as engine:
        for number in range(300):
            await engine.workflow.start(guarded, run_id=str(number))
        await engine.idle()
        gc.collect()
        assert unwound
        assert (cleaned, list((await parked(engine, "0")).steps)) == ([], ["go"])

        await engine.workflow.send_signal("0", "go")
        assert (await engine.workflow.wait("0")).status == "completed"
    assert (cleaned, caplog.text) == ([1], "")


def counting():
    passes = []

    @workflow
    async def looping(ctx, times: int, label: str):
        passes.append(label)
        return sum([await ctx.step(echo, await ctx.wait_for_signal("go")) for _ in range(times)])

    return looping, passes


async def test_many_waits_replay_nothing_even_among_many_other_parked_runs(memory):
    looping, passes = counting()
    async with Engine(memory, workflows=[looping]) as engine:
        await engine.workflow.start(looping, {"times": 100, "label": "long"}, run_id="r")
        for number in range(100):
            await engine.workflow.send_signal("r", "go", number)
            await engine.idle()
            if number in (50, 75):
                await asyncio.gather(
                    *(engine.workflow.start(looping, {"times": 1, "label": ""}) for _ in range(300))
                )

        assert ((await engine.workflow.wait("r")).output, passes.count("long")) == (4950, 1)


async def test_nodes_that_take_a_run_in_turn_each_replay_only_what_they_missed(memory):
    looping, passes = counting()
    async with Engine(memory, workflows=[looping]) as first, Engine(memory, workflows=[looping]) as second:
        await first.workflow.start(looping, {"times": 40, "label": "r"}, run_id="r")
        for number in range(40):
            await (first, second)[number % 2].workflow.send_signal("r", "go", number)
            await asyncio.sleep(1)

        assert ((await first.workflow.wait("r")).output, passes) == (780, ["r", "r"])


async def test_a_workflows_code_never_runs_inside_a_transaction(memory):
    inside = []

    @workflow
    async def looking(ctx):
        for operation in (ctx.sleep(1), ctx.wait_for_signal("go"), ctx.step(echo)):
            inside.append(memory.connection.sqlite.in_transaction)
            await operation

    async with Engine(memory, workflows=[looking]) as engine:
        await engine.workflow.start(looking, run_id="r")
        await parked(engine, "r")
        await engine.workflow.send_signal("r", "go")
        await engine.workflow.wait("r")

    assert inside == [False] * 3


async def test_an_ended_run_keeps_alive_nothing_that_its_steps_captured(memory):
    class Large:
        pass

    alive = weakref.WeakSet()

    @workflow
    async def capturing(ctx):
        alive.add(large := Large())

        async def use():
            return id(large)

        await ctx.step(use)

    async with Engine(memory, workflows=[capturing]) as engine:
        for _ in range(10):
            assert (await outcome(engine, capturing)).status == "completed"
        gc.collect()

        assert len(alive) <= 1
