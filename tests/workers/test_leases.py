"""How a worker takes, renews and releases its leases on runs, in virtual time."""

import asyncio

import pytest

from stepwell import (
    ConflictError,
    Engine,
    MemoryDatabase,
    StepContext,
    StepwellError,
    TooLargeError,
    UnreachableError,
    workflow,
)
from stepwell.core.values import encode
from stepwell.testing.virtual_loop import loop_clock
from stepwell.workflows.protocol import Terms
from tests.building import until
from tests.workers.wiring import Wire, wired
from tests.workflows.running import echo, outcome

pytestmark = pytest.mark.virtual_time

calls = []


async def work(seconds: float):
    calls.append("began")
    try:
        await asyncio.sleep(seconds)
    except asyncio.CancelledError:
        calls.append("stopped")
        raise


@workflow
async def job(ctx, seconds: float = 0):
    await ctx.options(timeout="1h").step(work, seconds)
    return await ctx.step(echo, "done")


@pytest.fixture
async def engine():
    calls.clear()
    async with Engine(MemoryDatabase(loop_clock())) as engine:
        yield engine


def wire_with(engine, carry):
    wire = Wire(engine)
    wire.carry = carry
    return wire


async def interruptions(engine):
    """Return whether each interruption of the run `r` counted as a crash."""
    events = await engine.workflow.events("r")
    return [event.data.get("crashed", True) for event in events if "interrupted" in event.type]


async def test_a_step_may_outlast_many_leases(engine):
    async with wired(engine, job, lease=1):
        assert (await outcome(engine, job, {"seconds": 30})).output == "done"

    assert calls == ["began"]


async def test_cancelling_stops_a_step_in_flight(engine):
    async with wired(engine, job):
        await engine.workflow.start("job", {"seconds": 600}, run_id="r")
        await until(lambda: calls)

        assert (await engine.workflow.cancel("r")).status == "cancelled"
        await until(lambda: calls == ["began", "stopped"], timeout=1)


@pytest.mark.parametrize(("grace", "expected"), [(0, [False]), (20, [])])
async def test_a_graceful_stop_hands_the_run_on_at_once_and_counts_no_crash(engine, grace, expected):
    async with wired(engine, job, shutdown_grace=grace):
        await engine.workflow.start("job", {"seconds": 10}, run_id="r")
        await until(lambda: calls)
    async with wired(engine, job):
        assert (await engine.workflow.wait("r", timeout=11)).output == "done"

    assert await interruptions(engine) == expected


async def test_a_worker_that_is_stopping_does_not_spin_on_a_timer_that_is_due(engine):
    @workflow
    async def both(ctx):
        await asyncio.gather(ctx.step(work, 10), ctx.sleep(1))

    async def slowly(name, given, deliver):
        await asyncio.sleep(0.01)
        return await deliver()

    async with wired(wire := wire_with(engine, slowly), both, shutdown_grace=20):
        await engine.workflow.start("both")
        await until(lambda: calls)

    assert len(wire.calls) < 25


@pytest.mark.parametrize("fate", ["lost", "late"])
async def test_jobs_whose_answer_never_arrives_are_handed_back(engine, fate):
    taken = []

    async def carry(name, given, deliver):
        answer = await deliver()
        if name == "take" and answer != b"[]" and not taken:
            taken.append(answer)
            await asyncio.sleep(3600 * (fate == "late"))
            raise UnreachableError("lost")
        return answer

    async with wired(wire_with(engine, carry), job):
        await engine.workflow.start("job", run_id="r")
        await until(lambda: taken)
        await asyncio.sleep(1)
    async with wired(engine, job):
        assert (await engine.workflow.wait("r", timeout=1)).output == "done"

    assert await interruptions(engine) == []


@pytest.mark.parametrize("turns", range(1, 8))
async def test_a_poll_that_is_abandoned_at_any_moment_keeps_no_job(engine, turns):
    await engine.workflow.start("job", run_id="r")
    poll = asyncio.create_task(engine.jobs.take([Terms("job")], wait=60))
    for _ in range(turns):
        await asyncio.sleep(0)
    poll.cancel()
    await asyncio.wait([poll])

    assert len(await engine.jobs.take([Terms("job")]) if poll.cancelled() else poll.result()) == 1


@pytest.mark.parametrize("fault", [StepwellError("HTTP 500"), None], ids=["error", "silence"])
async def test_an_exchange_that_fails_oddly_is_repeated_within_the_lease(engine, fault):
    faults = [fault]

    async def carry(name, given, deliver):
        if name == "exchange" and calls and faults:
            raise faults.pop() or await asyncio.sleep(3600)
        return await deliver()

    async with wired(wire_with(engine, carry), job):
        assert (await outcome(engine, job, {"seconds": 20})).output == "done"

    assert calls == ["began"]


async def test_a_server_that_was_down_for_longer_than_the_lease_lets_its_workers_renew():
    async def carry(name, given, deliver):
        try:
            return await deliver()
        except StepwellError as error:
            raise UnreachableError("down") if type(error) is StepwellError else error from None

    calls.clear()
    engine = Engine(MemoryDatabase(loop_clock()))
    async with wired(wire_with(engine, carry), job):
        async with engine:
            await engine.workflow.start("job", {"seconds": 10}, run_id="r")
            await until(lambda: calls)
        await asyncio.sleep(100.5)
        async with engine:
            assert (await engine.workflow.wait("r", timeout=60)).output == "done"

    assert calls == ["began"]


async def test_restarts_do_not_keep_a_dead_workers_lease_alive():
    engine = Engine(MemoryDatabase(loop_clock()))
    async with engine:
        await engine.workflow.start("job", run_id="r")
        (taken,) = await engine.jobs.take([Terms("job", 1000)])
    for _ in range(5):
        async with engine:
            await asyncio.sleep(1)
    async with engine:
        with pytest.raises(ConflictError, match="this lease is over"):
            await engine.jobs.exchange(taken.lease, Terms("job"), 0, [])


async def test_a_proxys_lower_limit_splits_commands_and_fails_only_a_value_that_cannot_pass(engine):
    async def pad(ctx: StepContext, size: int) -> str:
        ctx.report("padding", "x" * size)
        return "x" * size

    @workflow
    async def padded(ctx):
        steps = [ctx.step(pad, size) for size in (3000, 3001, 9000)]
        return [str(each)[:31] for each in await asyncio.gather(*steps, return_exceptions=True)]

    async def carry(name, given, deliver):
        if len(encode(given)) > 5000:
            raise TooLargeError("HTTP 413")
        return await deliver()

    async with wired(wire_with(engine, carry), padded):
        assert (await outcome(engine, padded)).output == ["x" * 31] * 2 + ["its result is too large to send"]


async def test_a_worker_serves_only_its_own_database(engine):
    await engine.workflow.start("job", run_id="r", db_name="other")
    assert await engine.jobs.take([Terms("job")], wait=5) == []
    (taken,) = await engine.jobs.take([Terms("job")], ticket="t" * 16, db_name="other")

    await engine.jobs.release("t" * 16)
    for call in (engine.jobs.exchange(taken.lease, Terms("job"), 0, []), engine.jobs.release(taken.lease)):
        with pytest.raises(ConflictError):
            await call
    assert (await engine.workflow.get("r", db_name="other")).status == "running"


async def test_no_more_than_max_runs_are_worked_on_at_once(engine):
    async with wired(engine, job, max_runs=2):
        runs = [await engine.workflow.start("job", {"seconds": 10}) for _ in range(5)]
        await asyncio.sleep(9)
        assert len(calls) == 2
        assert [(await engine.workflow.wait(run.run_id)).output for run in runs] == ["done"] * 5


async def test_an_idle_worker_causes_no_commit(engine):
    async with wired(engine, job):
        await asyncio.sleep(1)
        batches = engine._core.node._committer.batches
        await asyncio.sleep(3600)

        assert engine._core.node._committer.batches == batches


@pytest.mark.parametrize("at_once", [False, True])
async def test_many_waits_cause_no_replay_and_little_traffic(engine, at_once):
    passes, sizes = [], []

    @workflow
    async def sleepy(ctx):
        passes.append(1)
        if at_once:
            await asyncio.gather(*(ctx.sleep(n) for n in range(1, 101)))
        for _ in range(100 * (not at_once)):
            await ctx.sleep(0.01)

    async def carry(name, given, deliver):
        answer = await deliver()
        sizes.append(len(answer) + len(encode(given)))
        await asyncio.sleep(0.05 * (name == "exchange"))  # The delay lets the next job overtake this reply.
        return answer

    async with wired(wire_with(engine, carry), sleepy):
        assert (await outcome(engine, sleepy)).status == "completed"

    assert passes == [1]
    assert sum(sizes) < 100 * 2000


async def test_a_workflow_whose_own_code_kills_its_worker_runs_alone_and_then_fails(engine):
    await engine.workflow.start("job", run_id="r")
    alone = []
    while jobs := await engine.jobs.take([Terms("job")], wait=60):
        alone.append(jobs[0].alone)

    assert alone == [False] * 4 + [True] * 2
    assert "died 6 times while its own code ran" in (await engine.workflow.get("r")).error


@pytest.mark.parametrize("starts", ["together", "later"])
async def test_a_worker_with_a_replay_mismatch_leaves_the_run_to_a_matching_worker(engine, starts):
    @workflow("job")
    async def changed(ctx):
        await ctx.sleep(1)

    async with wired(engine, job, shutdown_grace=0):
        await engine.workflow.start("job", {"seconds": 1}, run_id="r")
        await until(lambda: calls)
    async with wired(engine, changed):
        await asyncio.sleep(1000 * (starts == "later"))
        async with wired(engine, job):
            assert (await engine.workflow.wait("r", timeout=20)).output == "done"
