"""Awaiting anything but the operations of `ctx` fails the run, and names the line."""

import asyncio
import contextlib
import inspect

import pytest

from stepwell import workflow
from tests.workflows.running import echo, undisturbed


async def sleeps(ctx, outside):
    await asyncio.sleep(1)  # here


async def times_out(ctx, outside):
    async with asyncio.timeout(1):  # here
        await ctx.step(echo)


async def uses_a_thread(ctx, outside):
    await asyncio.to_thread(print)  # here


async def connects(ctx, outside):
    await asyncio.get_running_loop().create_connection(None)  # here


async def calls_a_step_directly(ctx, outside):
    await echo(1, 1)  # here


async def swallows_the_error(ctx, outside):
    try:
        await asyncio.sleep(1)  # here
    except BaseException:
        await ctx.step(echo)


async def awaits_an_outside_future(ctx, outside):
    await outside  # here


async def waits_for_ever(ctx, outside):
    await asyncio.Event().wait()  # here


async def has_no_order(ctx, outside):
    with contextlib.closing(ctx.step(echo)) as step:
        for each in asyncio.as_completed({step}):  # here
            await each


async def spins(ctx, outside):
    while True:
        await asyncio.sleep(0)  # here


@pytest.mark.virtual_time
@pytest.mark.parametrize(
    ("body", "hint"),
    [
        (sleeps, "use ctx.sleep"),
        (times_out, "use ctx.sleep, or the timeout of a step"),
        (uses_a_thread, "call it with ctx.step"),
        (connects, "call it with ctx.step"),
        (calls_a_step_directly, "use ctx.sleep"),
        (swallows_the_error, "use ctx.sleep"),
        (awaits_an_outside_future, "another event loop"),
        (waits_for_ever, "none of them will end"),
        (has_no_order, "give it a list"),
        (spins, "spins"),
    ],
)
async def test_the_error_names_the_line(body, hint):
    outside = asyncio.get_running_loop().create_future()

    @workflow
    async def foreign(ctx):
        await ctx.sleep(1)
        await body(ctx, outside)

    lines, first = inspect.getsourcelines(body)
    (marked,) = [first + offset for offset, line in enumerate(lines) if "# here" in line]
    run = await undisturbed(foreign)

    assert run.error.startswith("a workflow may await only the operations of its ctx, but")
    assert hint in run.error
    assert run.error.endswith(f"test_foreign_awaits.py, line {marked})")
    assert list(run.steps) == ["sleep"]


@pytest.mark.virtual_time
async def test_a_step_that_sets_the_workflows_event_is_an_error_and_not_a_race():
    @workflow
    async def shared(ctx):
        event = asyncio.Event()

        async def release():
            event.set()

        await asyncio.gather(event.wait(), ctx.step(release))

    assert "something outside it set a future, event or lock" in (await undisturbed(shared)).error
