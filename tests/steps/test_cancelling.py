"""Each way to cancel a run, and what the steps then see."""

import asyncio
import contextlib
import threading

import pytest

from stepwell import PipelineBuilder, Plugin
from stepwell.steps import PipelineRunner
from tests.steps.making import Gate, fail, statuses, typed


async def test_cancelling_stops_the_running_step_and_skips_the_rest(host):
    steps = [typed("a"), typed("b", gate := Gate()), typed("c")]
    running = asyncio.create_task(host.run(steps, 1))
    await gate.reached.wait()
    assert not gate.ctx.signal.is_set()

    await host.cancel()

    run = await running
    assert (run.outcome, run.output, run.failed_step) == ("cancelled", None, None)
    assert statuses(run.steps) == {"a": "completed", "b": "cancelled", "c": "skipped"}
    assert gate.ctx.signal.is_set()
    assert steps[2].inputs == []


async def test_a_step_in_a_thread_sees_the_signal(host):
    began, saw = threading.Event(), threading.Event()

    def block(self, input, ctx):
        began.set()
        if ctx.signal.wait(60):
            saw.set()

    running = asyncio.create_task(host.run([typed("a", run=block)]))
    await asyncio.to_thread(began.wait)

    await host.cancel()

    assert (await running).outcome == "cancelled"
    assert await asyncio.to_thread(saw.wait, 60)


async def test_a_step_that_swallows_the_cancellation_is_cancelled_all_the_same(host):
    gate = Gate()

    async def stubborn(value, ctx):
        with contextlib.suppress(asyncio.CancelledError):
            await gate(value, ctx)
        return await ctx.signal.wait()

    running = asyncio.create_task(host.run([typed("a", stubborn), typed("b")]))
    await gate.reached.wait()
    await host.cancel()

    assert statuses((await running).steps) == {"a": "cancelled", "b": "skipped"}


@pytest.mark.virtual_time
async def test_cancelling_ends_the_wait_between_attempts(host):
    running = asyncio.create_task(host.run([step := typed("a", fail, retries=9)]))
    await asyncio.sleep(2)

    await host.cancel()

    assert (await running).steps["a"].status == "cancelled"
    assert len(step.inputs) == 2


async def test_a_runner_is_cancelled_from_another_thread():
    runner = PipelineRunner([typed("a", gate := Gate())])
    running = asyncio.create_task(runner.run())
    await gate.reached.wait()

    (thread := threading.Thread(target=runner.cancel)).start()

    assert (await running).outcome == "cancelled"
    thread.join()


@pytest.mark.virtual_time
async def test_a_runner_lets_the_cancelled_step_clean_up():
    cleaned = []

    async def tidy(value, ctx):
        try:
            runner.cancel()
            await asyncio.sleep(60)
        finally:
            await asyncio.sleep(1)
            cleaned.append(ctx.state.steps["a"].status)

    runner = PipelineRunner([typed("a", tidy)])

    assert (await runner.run()).outcome == "cancelled"
    assert cleaned == ["running"]


async def test_cancelling_before_the_first_run_skips_it_and_spares_the_next():
    runner = PipelineRunner([typed("a")])
    runner.cancel()

    first, second = await runner.run(), await runner.run()

    assert (first.outcome, statuses(first.state.steps)) == ("cancelled", {"a": "skipped"})
    assert second.outcome == "completed"


async def test_a_listener_that_cancels_keeps_the_next_step_from_beginning():
    runner = PipelineRunner([typed("a"), typed("b")])
    runner.on("pipeline:step-status-changed", lambda change: change.metrics and runner.cancel())

    assert statuses((await runner.run()).state.steps) == {"a": "completed", "b": "skipped"}


@pytest.mark.parametrize("kind", [asyncio.Event, threading.Event])
class TestACancellationSignal:
    async def test_the_signal_stops_the_running_step(self, kind):
        builder, signal = PipelineBuilder(Plugin("p", steps=[typed("a", gate := Gate())])), kind()
        running = asyncio.create_task(builder.build(cancellation_signal=signal).run())
        await gate.reached.wait()

        signal.set()

        assert (await running).state.steps["a"].status == "cancelled"

    async def test_no_step_begins_once_the_signal_is_set(self, kind):
        signal = kind()
        steps = [typed("a", lambda value, ctx: signal.set()), typed("b")]
        runner = PipelineRunner(steps, cancellation_signal=signal)

        assert statuses((await runner.run()).state.steps) == {"a": "completed", "b": "skipped"}
        assert statuses((await runner.run()).state.steps) == {"a": "skipped", "b": "skipped"}


async def test_cancelling_the_task_cancels_the_run_and_then_the_task():
    runner, states = PipelineRunner([typed("a", gate := Gate())]), []
    runner.on("pipeline:state-changed", states.append)
    running = asyncio.create_task(runner.run())
    await gate.reached.wait()

    running.cancel()

    with pytest.raises(asyncio.CancelledError):
        await running
    assert (states[-1].status, gate.ctx.signal.is_set()) == ("cancelled", True)
