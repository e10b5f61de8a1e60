"""`ctx.wait_for_signal`."""

import asyncio
from dataclasses import dataclass

import pytest

from stepwell import Engine, InvalidError, workflow
from tests.building import parked
from tests.workflows.running import echo

pytestmark = pytest.mark.virtual_time


async def signalled(memory, waiter, *data):
    async with Engine(memory, workflows=[waiter]) as engine:
        await engine.workflow.start(waiter, run_id="r")
        for each in data:
            await engine.workflow.send_signal("r", "go", each)
        return await engine.workflow.wait("r")


async def test_early_signals_are_kept_and_each_is_taken_once_in_order(memory):
    @workflow
    async def waiter(ctx):
        await ctx.step(echo, seconds=5)
        return [await ctx.wait_for_signal("go") for _ in range(3)]

    assert (await signalled(memory, waiter, 1, 2, 3, 4)).output == [1, 2, 3]


async def test_a_wait_times_out_as_a_timeout_error(run):
    @workflow
    async def waiter(ctx):
        try:
            await ctx.wait_for_signal("go", timeout="3s")
        except TimeoutError as error:
            await ctx.sleep(1)
            return str(error)

    assert (await run(waiter)).output == "timed out after 3 s with no signal 'go'"


async def test_data_is_decoded_as_asked_and_early_data_that_does_not_fit_can_be_passed_over(memory):
    @dataclass
    class Answer:
        ok: bool

    @workflow
    async def waiter(ctx):
        refusals = []
        await ctx.sleep(1)  # Data that is sent during the wait is refused to its sender instead.
        while True:
            try:
                return (await ctx.wait_for_signal("go", Answer)).ok, refusals
            except InvalidError as error:
                refusals.append(str(error))

    ok, (refusal,) = (await signalled(memory, waiter, {"ok": "yes"}, {"ok": True})).output
    assert ok is True
    assert "the data of the signal 'go' does not fit: ok must be true or false" in refusal


async def test_a_signal_taken_by_a_wait_that_lost_a_race_goes_to_the_next_wait(memory):
    @workflow
    async def reminding(ctx):
        reminders = 0
        while True:
            answer, nap = asyncio.create_task(ctx.wait_for_signal("go")), asyncio.create_task(ctx.sleep(10))
            await asyncio.wait([answer, nap], return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                await ctx.sleep(5)
                return answer.result(), reminders
            answer.cancel()
            reminders += 1

    async with Engine(memory, workflows=[reminding]) as engine:
        await engine.workflow.start(reminding, run_id="r")
        await parked(engine, "r")
    await asyncio.sleep(20)
    async with Engine(memory, dispatch=False) as sender:
        await sender.workflow.send_signal("r", "go", "yes")
    async with Engine(memory, workflows=[reminding]) as engine:
        await asyncio.sleep(1)
    async with Engine(memory, workflows=[reminding]) as engine:
        assert (await engine.workflow.wait("r", timeout=60)).output == ["yes", 1]


@pytest.mark.parametrize("items", [["X"], ["X", "Y"]])
async def test_a_cancelled_waits_signal_goes_to_a_wait_that_follows_at_once(memory, items):
    @workflow
    async def racing(ctx):
        await ctx.sleep(1)
        waits = [asyncio.create_task(ctx.wait_for_signal(name)) for name in ("pause", "item")]
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        waits[1].cancel()
        taken = [await ctx.wait_for_signal("item") for _ in items]
        await ctx.sleep(10)
        return taken

    async with Engine(memory, workflows=[racing]) as engine:
        await engine.workflow.start(racing, run_id="r")
        for name, data in [("pause", None), *(("item", item) for item in items)]:
            await engine.workflow.send_signal("r", name, data)
        await asyncio.sleep(5)
    async with Engine(memory, workflows=[racing]) as engine:
        assert (await engine.workflow.wait("r", timeout=60)).output == items
