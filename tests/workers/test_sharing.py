"""Runs share a worker's requests, and one run's failure does not affect the others."""

import asyncio

import pytest

from stepwell import ConflictError, Engine, MemoryDatabase, TooLargeError, UnreachableError, workflow
from stepwell.testing.virtual_loop import loop_clock
from stepwell.workflows import protocol as p
from tests.workers.wiring import Wire, wired

pytestmark = pytest.mark.virtual_time

RUNS = 20
performed = []


async def note(run: int, step: int) -> int:
    performed.append((run, step))
    return run


@workflow
async def chain(ctx, run: int):
    return [await ctx.step(note, run, step) for step in range(3)]


@pytest.fixture
async def engine():
    performed.clear()
    async with Engine(MemoryDatabase(loop_clock())) as engine:
        for run in range(RUNS):
            await engine.workflow.start("chain", {"run": run}, run_id=str(run))
        yield engine


async def check_each_step_ran_once(engine, wire):
    async with wired(wire, chain):
        outputs = [(await engine.workflow.wait(str(run))).output for run in range(RUNS)]
    assert outputs == [[run] * 3 for run in range(RUNS)]
    assert sorted(performed) == [(run, step) for run in range(RUNS) for step in range(3)]


async def test_runs_that_advance_together_share_their_requests(engine):
    await check_each_step_ran_once(engine, wire := Wire(engine))

    assert sum(name.startswith("exchange") for name, _ in wire.calls) < RUNS


@pytest.mark.parametrize("is_delivered", [False, True])
@pytest.mark.parametrize("fault", [TooLargeError("a proxy's 413"), UnreachableError("lost"), None])
async def test_exchanges_go_alone_when_their_shared_request_fails(engine, fault, is_delivered):
    async def carry(name, given, deliver):
        if name != "exchange_all":
            return await deliver()
        if is_delivered:
            await deliver()
        raise fault or await asyncio.sleep(3600)

    wire = Wire(engine)
    wire.carry = carry
    await check_each_step_ran_once(engine, wire)


async def test_a_refused_exchange_writes_nothing_and_spoils_no_other(engine):
    terms, ask = p.Terms("chain"), [p.AskStep("a", "a")]
    good, bad = await engine.jobs.take([terms], limit=2)
    leases = [(bad.lease, 5), ("no.lease", 0), (good.lease, 0), (good.lease, 0)]

    answers = await engine.jobs.exchange_all([p.Exchange(lease, terms, seen, ask) for lease, seen in leases])

    assert [news and len(news.attempts) for news in answers] == [None, None, 1, None]
    assert [len((await engine.workflow.get(job.run_id)).steps) for job in (good, bad)] == [1, 0]
    with pytest.raises(ConflictError, match="lease is over"):
        await engine.jobs.exchange("no.lease", terms, 0, ask)


async def test_a_run_whose_log_is_damaged_spoils_no_other_exchange():
    database, terms = MemoryDatabase(loop_clock()), p.Terms("chain")
    async with Engine(database) as first, Engine(database) as second:
        for run_id in ("sound", "damaged"):
            await first.workflow.start("chain", run_id=run_id)
        jobs = await first.jobs.take([terms], limit=2)
        database.connection.sqlite.execute("UPDATE events SET body = '{}' WHERE run = 2")

        answers = await second.jobs.exchange_all(
            [p.Exchange(job.lease, terms, 0, [p.End(1)]) for job in jobs]
        )

        assert [news and news.status for news in answers] == ["ended", None]
        assert (await first.workflow.summary("sound")).status == "completed"
