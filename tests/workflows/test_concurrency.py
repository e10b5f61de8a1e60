"""asyncio's combinators over operations, and their replay in logged order."""

import asyncio

import pytest

from stepwell import Engine, workflow
from tests.workflows.running import echo, outcome, statuses, undisturbed

pytestmark = pytest.mark.virtual_time


async def fail(seconds: float):
    await asyncio.sleep(seconds)
    raise ValueError("no")


async def test_gathered_steps_come_back_in_logged_order(run):
    @workflow
    async def racing(ctx):
        order = []

        async def branch(seconds):
            order.append(await ctx.step(echo, seconds, seconds))
            await ctx.step(echo, order)

        await asyncio.gather(*map(branch, (3, 1, 2)))
        await ctx.sleep(1)
        return order

    assert (await run(racing)).output == [1, 2, 3]


async def test_wait_and_as_completed_give_the_same_order_in_every_replay(run):
    @workflow
    async def sets(ctx):
        done, _ = await asyncio.wait([asyncio.create_task(ctx.step(echo, n)) for n in range(40)])
        await ctx.step(echo, [task.result() for task in done])
        results = [await each for each in asyncio.as_completed([ctx.step(echo, n, 5 - n) for n in range(5)])]
        await ctx.sleep(2)
        return results

    assert (await run(sets)).output == [4, 3, 2, 1, 0]


async def test_as_completed_starts_its_coroutines_in_the_order_given(run):
    @workflow
    async def alike(ctx):
        async def one(name):
            await ctx.step(echo, [name, ctx.uuid()], 1)
            return name

        names = [await each for each in asyncio.as_completed([one(name) for name in range(30)])]
        shielded = {asyncio.shield(ctx.step(echo, name)): name for name in names}
        await ctx.step(echo, [shielded[each] for each in (await asyncio.wait(shielded))[0]])
        await ctx.sleep(2)

    ended = await run(alike)
    assert (ended.status, len(ended.steps)) == ("completed", 62)


async def test_a_callback_that_raises_a_cancellation_harms_no_run():
    @workflow
    async def calling_back(ctx):
        loser = asyncio.create_task(ctx.sleep(10))
        loser.add_done_callback(lambda task: task.result())
        await ctx.sleep(1)
        loser.cancel()
        return await ctx.step(echo, "done")

    assert (await undisturbed(calling_back)).output == "done"


async def test_a_generator_that_is_left_early_cleans_up_as_under_asyncio(run):
    async def pages(ctx):
        try:
            yield 1
        finally:
            await ctx.step(echo)

    @workflow
    async def leaving(ctx):
        async for _ in pages(ctx):
            break
        await ctx.sleep(2)

    assert statuses(await run(leaving)) == {"sleep": "completed", "echo": "completed"}


async def test_a_task_group_cancels_its_other_operations_and_their_clean_up_runs():
    stopped = []

    async def long():
        try:
            await asyncio.sleep(20)
        finally:
            stopped.append(asyncio.get_running_loop().time())

    @workflow
    async def grouped(ctx):
        async def guarded():
            try:
                await ctx.step(long)
            finally:
                await ctx.step(echo, "cleaned")

        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(guarded())
                group.create_task(ctx.sleep("1d"))
                group.create_task(ctx.step(fail, 1))
        except* ValueError:
            await ctx.sleep(5)

    began = asyncio.get_running_loop().time()
    run = await undisturbed(grouped)
    assert statuses(run) == {
        "sleep": "cancelled",
        "long": "cancelled",
        "fail": "failed",
        "echo": "completed",
        "sleep:2": "completed",
    }
    assert round(stopped[0] - began) == 1


async def test_a_cancelled_operation_stays_cancelled_on_replay(run):
    @workflow
    async def first_wins(ctx):
        tasks = [asyncio.create_task(ctx.sleep(seconds)) for seconds in (1, 100)]
        never_begun = asyncio.create_task(ctx.step(echo, 1))
        never_begun.cancel()
        _, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        pending.pop().cancel()
        await ctx.sleep(2)
        return await ctx.step(echo, 1)

    ended = await run(first_wins)
    assert ended.output == 1
    assert list(statuses(ended).values()) == ["completed", "cancelled", "completed", "completed"]


async def test_what_a_workflow_leaves_unfinished_is_cancelled():
    @workflow
    async def careless(ctx):
        await asyncio.gather(ctx.step(fail, 1), ctx.step(echo, 1, 10), ctx.wait_for_signal("go"))

    run = await undisturbed(careless)
    assert run.error == "step 'fail' failed: ValueError: no"
    assert statuses(run) == {"fail": "failed", "echo": "cancelled", "go": "cancelled"}


@pytest.mark.parametrize("by", ["option", "semaphore"])
async def test_steps_in_flight_are_bounded(run, by):
    active = []

    async def work(n: int) -> int:
        active.append(n)
        await asyncio.sleep(1)
        count = len(active)
        active.remove(n)
        return count

    @workflow(concurrency=3 if by == "option" else 100)
    async def wide(ctx):
        gate = asyncio.Semaphore(100 if by == "option" else 3)

        async def one(n):
            async with gate:
                return await ctx.step(work, n)

        return await asyncio.gather(*map(one, range(10)))

    counts = (await run(wide)).output
    assert (len(counts), max(counts)) == (10, 3)


async def test_one_workflow_can_call_another_and_an_async_generator_in_line(run):
    async def pages(ctx):
        for number in range(3):
            await ctx.sleep(1)
            yield await ctx.step(echo, number)

    @workflow
    async def inner(ctx, start):
        return [start + page async for page in pages(ctx)]

    @workflow
    async def outer(ctx):
        return await inner(ctx, 10)

    assert (await run(outer)).output == [10, 11, 12]


async def test_time_ids_and_randomness_repeat_in_a_replay_and_differ_between_runs(run):
    @workflow
    async def drawing(ctx):
        before, values = ctx.now(), [ctx.uuid(), ctx.uuid(), ctx.random(), ctx.random()]
        await ctx.step(echo, [before, values])
        await ctx.sleep("3s")
        await ctx.step(echo, ctx.now())
        await ctx.sleep(before - ctx.now())
        await ctx.sleep(1)
        return (ctx.now() - before).total_seconds(), values

    (elapsed, first), (_, second) = (await run(drawing)).output, (await run(drawing)).output
    assert 4 <= elapsed < 5
    assert len({*first, *second}) == 8
    assert 0 <= first[2] < 1


async def test_cancelling_the_run_stops_its_steps_and_begins_nothing_more(memory):
    @workflow
    async def doomed(ctx):
        try:
            await asyncio.gather(ctx.step(echo, 1, 20), ctx.sleep("1d"))
        finally:
            await ctx.step(echo, "late")

    async with Engine(memory, workflows=[doomed]) as engine:
        ending = asyncio.create_task(outcome(engine, doomed))
        await asyncio.sleep(1)
        await engine.workflow.cancel((await engine.workflow.list())[0].run_id)

        assert statuses(await ending) == {"echo": "cancelled", "sleep": "cancelled"}
