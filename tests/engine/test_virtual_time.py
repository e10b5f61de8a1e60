"""Nodes that share a database in memory, with no thread and no real waiting."""

import asyncio
import threading
from datetime import timedelta

import pytest

from stepwell import Engine, MemoryDatabase
from stepwell.testing.virtual_loop import VirtualLoop, loop_clock
from tests.building import call, finish, parked, pipeline, step

pytestmark = pytest.mark.virtual_time

DAY_S = 86_400


def work(id, after=(), **params):
    return call(id, "t/work", after, params={"tag": id, **params}, timeout=10**6)


async def test_a_second_node_finishes_a_30_day_delay_that_the_first_began(memory, probe):
    threads, other = set(threading.enumerate()), type(probe)()
    definition = pipeline(
        work("before"), step("nap", "delay", ["before"], duration="30d"), work("after", ["nap"])
    )
    async with Engine(memory, plugins=[other.plugin]) as second:
        async with Engine(memory, plugins=[probe.plugin]) as first:
            await first.pipelines.create(definition)
            run_id = (await first.pipelines.run("p")).run_id
            await asyncio.sleep(29 * DAY_S)
            (reason,) = (await second.workflow.get(run_id)).waiting_on
        run = await second.workflow.wait(run_id)

    assert (probe.calls, other.calls) == (["before"], ["after"])
    assert run.status == "completed"
    assert run.completed_at == reason.until == run.started_at + timedelta(days=30)
    assert set(threading.enumerate()) <= threads


async def test_two_nodes_that_both_see_a_timer_run_the_next_step_once(memory, probe):
    definition = pipeline(step("nap", "delay", duration="30d"), work("after", ["nap"]))
    async with Engine(memory, plugins=[probe.plugin]) as one, Engine(memory, plugins=[probe.plugin]) as two:
        await one.pipelines.create(definition)
        run_id = (await one.pipelines.run("p")).run_id
        runs = await asyncio.gather(one.workflow.wait(run_id), two.workflow.wait(run_id))

    assert probe.calls == ["after"]
    assert runs[0] == runs[1]


async def test_a_delay_ends_on_time_beside_a_step_that_is_still_running(memory, probe):
    async with Engine(memory, plugins=[probe.plugin]) as engine:
        run = await finish(engine, pipeline(work("slow", seconds=60), step("nap", "delay", duration="10s")))

    assert (run.steps["nap"].metrics.duration_ms, run.steps["slow"].metrics.duration_ms) == (10_000, 60_000)


async def test_a_restart_during_back_off_keeps_the_deadline_and_the_count(memory, probe):
    async with Engine(memory, plugins=[probe.plugin]) as engine:
        await engine.pipelines.create(pipeline({**work("a", fail_until=9), "retries": 3}))
        run_id = (await engine.pipelines.run("p")).run_id
        await asyncio.sleep(4)
    async with Engine(memory, plugins=[probe.plugin]) as engine:
        run = await engine.workflow.wait(run_id)
        events = await engine.workflow.events(run_id)

    starts = [(e.created_at - run.started_at).total_seconds() for e in events if e.type == "step_started"]
    assert starts == [0, 1, 3, 6]
    assert (run.status, run.steps["a"].attempts) == ("failed", 4)


@pytest.mark.parametrize(("sent_after_s", "status"), [(50, "completed"), (70, "failed")])
async def test_a_signal_is_judged_by_when_it_was_sent_not_when_a_node_read_it(memory, sent_after_s, status):
    async with Engine(memory) as engine:
        await engine.pipelines.create(pipeline(step("gate", "signal", name="go", timeout=60)))
        run_id = (await engine.pipelines.run("p")).run_id
    async with Engine(memory, dispatch=False) as sender:
        await asyncio.sleep(sent_after_s)
        await sender.workflow.send_signal(run_id, "go")
    await asyncio.sleep(DAY_S)

    async with Engine(memory) as engine:
        assert (await engine.workflow.wait(run_id)).status == status


async def test_a_forgotten_approval_ends_with_the_default_execution_timeout(memory):
    async with Engine(memory) as engine:
        run = await finish(engine, pipeline(step("gate", "signal", name="go")))

    assert run.completed_at - run.started_at == timedelta(days=365)
    assert "executionTimeout" in run.error


async def test_the_execution_timeout_stops_a_step_in_flight(memory, probe):
    async with Engine(memory, plugins=[probe.plugin]) as engine:
        definition = pipeline(work("a", seconds=60), work("b", ["a"]), options={"executionTimeout": 5000})
        run = await finish(engine, definition)
        await asyncio.sleep(1)
        assert probe.active == 0

    assert [step.status for step in run.steps.values()] == ["failed", "skipped"]
    assert run.completed_at - run.started_at == timedelta(seconds=5)


@pytest.mark.parametrize(("seconds", "calls"), [(3, ["a", "b"]), (30, ["a", "a", "b"])])
async def test_closing_lets_a_step_finish_within_the_grace_and_begins_no_other(memory, probe, seconds, calls):
    async with Engine(memory, plugins=[probe.plugin], shutdown_grace=5) as engine:
        await engine.pipelines.create(pipeline(work("a", seconds=seconds), work("b", ["a"])))
        run_id = (await engine.pipelines.run("p")).run_id
    assert probe.calls == ["a"]

    async with Engine(memory, plugins=[probe.plugin]) as engine:
        run = await engine.workflow.wait(run_id)
    assert probe.calls == calls
    assert (run.status, run.steps["a"].attempts) == ("completed", 1)


async def test_any_number_of_graceful_shutdowns_never_fails_a_step(memory, probe):
    for _ in range(8):
        async with Engine(memory, plugins=[probe.plugin], shutdown_grace=0) as engine:
            await engine.pipelines.apply(pipeline(work("a", seconds=60)))
            await engine.pipelines.run("p", run_id="r")
            await asyncio.sleep(1)

    async with Engine(memory, plugins=[probe.plugin]) as engine:
        assert (await engine.workflow.wait("r")).status == "completed"
    assert len(probe.calls) == 9


async def test_parked_runs_hold_no_task_and_cause_no_query(memory, monkeypatch):
    async with Engine(memory) as engine:
        await engine.pipelines.create(
            pipeline(step("gate", "signal", name="go"), options={"maxConcurrentRuns": 50})
        )
        tasks = asyncio.all_tasks()
        runs = await asyncio.gather(*(engine.pipelines.run("p") for _ in range(1000)))
        await parked(engine, runs[-1].run_id)
        await asyncio.sleep(1)
        queries = []
        with monkeypatch.context() as patch:
            for name in ("read", "write"):
                patch.setattr(memory, name, lambda *args, **_: queries.append(args))
            await asyncio.sleep(30 * DAY_S)

        assert queries == []
        assert asyncio.all_tasks() == tasks


def test_a_virtual_loop_that_ran_an_engine_closes_without_waiting_for_a_thread(monkeypatch):
    async def open_and_close():
        async with Engine(MemoryDatabase(loop_clock())) as engine:
            return await engine.workflow.list()

    monkeypatch.setattr(threading.Thread, "start", lambda thread: pytest.fail(f"{thread} was started"))
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        assert not runner.run(open_and_close())
