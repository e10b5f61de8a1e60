"""A large or slow run does not lengthen transactions, and a node holds a bounded amount of run data."""

import asyncio
import itertools
import math

import pytest

from stepwell import Engine, Limits, MemoryDatabase, Plugin, StorageError
from stepwell.runtime import deferred
from stepwell.runtime import run_loader as loader
from stepwell.runtime.owned import OwnedRun
from stepwell.runtime.requests import Requests
from stepwell.store.claims import read_claims
from stepwell.testing.virtual_loop import loop_clock
from tests.building import call, event_types, finish, parked, pipeline, step, until
from tests.kernel.harness import queued

LARGE = {"text": "x" * 200_000}
WIDE = {"maxConcurrentRuns": 100}


class Held:
    """A plugin whose steps wait to be released."""

    def __init__(self):
        self.plugin, self.begun, self.release = Plugin("t"), [], asyncio.Event()
        self.plugin.function(self.hold)
        self.plugin.function(self.pad)

    async def hold(self, tag: str = "") -> None:
        self.begun.append(tag)
        await self.release.wait()

    async def pad(self) -> dict:
        return LARGE


@pytest.fixture
def advanced_in_transaction(engine, monkeypatch):
    """The ids of the runs that were advanced while the engine's write transaction was open."""
    database, run_ids, is_open = engine._core.node.database, set(), []
    write, flush = database.write, OwnedRun.flush

    def watched_write(transaction, **hints):
        async def watched(sql):
            is_open.append(True)
            try:
                return await transaction(sql)
            finally:
                is_open.pop()

        return write(watched, **hints)

    def watched_flush(owned, *args, **options):
        run_ids.update([owned.run_id] * bool(is_open))
        return flush(owned, *args, **options)

    monkeypatch.setattr(database, "write", watched_write)
    monkeypatch.setattr(OwnedRun, "flush", watched_flush)
    return run_ids


async def test_only_a_small_run_is_advanced_inside_the_transaction_that_claims_it(
    engine, advanced_in_transaction
):
    definition = pipeline(
        step("wait", "signal", name="go"), step("a", "set", ["wait"], values={"x": "{{steps.wait.output}}"})
    )
    await engine.pipelines.apply(definition)
    for run_id, input in (("small", {}), ("large", LARGE)):
        await engine.pipelines.run("p", input, run_id=run_id)
        await parked(engine, run_id)
        await engine.workflow.send_signal(run_id, "go", 7)
        assert (await engine.workflow.wait(run_id)).output == {"a": {"x": 7}}
        assert (await event_types(engine, run_id, "wait")).count("signal_received") == 1

    assert advanced_in_transaction == {"small"}


async def test_a_transaction_that_has_spent_its_time_leaves_the_remaining_runs_until_after_it(
    engine, advanced_in_transaction, monkeypatch
):
    monkeypatch.setattr(loader, "_QUICK_MS", -1)

    assert (await finish(engine, pipeline(step("a", "set", values={"x": 1})))).output == {"a": {"x": 1}}
    assert not advanced_in_transaction


@pytest.mark.parametrize("in_map", [False, True])
def test_slow_steps_without_an_effect_yield_to_other_runs(in_map):
    steps = [step(f"s{n}", "set", values={"x": n}) for n in range(40)]
    run = queued(*[step("each", "map", items=list(range(40)), steps=steps[:1])] if in_map else steps)
    run.run.clock = itertools.count(1, 20).__next__

    run.run.advance()
    assert (run.run.wants_more, run.run.has_ready, len(run.run.events) < 30) == (True, True, True)
    assert run.advance().state.outcome == "completed"


async def test_a_large_run_is_cancelled_while_it_waits_for_a_slot_or_for_a_node(db):
    async with Engine(db, dispatch=False) as engine:
        await engine.pipelines.apply(pipeline(step("a", "delay", duration="1h")))
        first, second, third = [(await engine.pipelines.run("p", LARGE)).run_id for _ in range(3)]

        assert [(await engine.workflow.cancel(run_id)).status for run_id in (second, first)] == [
            "cancelled"
        ] * 2
        assert [reason.type for reason in (await engine.workflow.get(third)).waiting_on] == ["node"]


async def test_a_large_run_that_is_cancelled_without_a_slot_is_still_undone(db):
    held = Held()
    undone = call("a", "t/pad", undo={"type": "plugin", "target": "t/hold", "params": {"tag": "undo"}})
    definition = pipeline(undone, step("wait", "signal", ["a"], name="go"), call("b", "t/hold", ["wait"]))
    async with Engine(db, plugins=[held.plugin]) as engine:
        await engine.pipelines.apply(definition)
        for run_id in ("cancelled", "ahead"):
            await engine.pipelines.run("p", run_id=run_id)
            await parked(engine, run_id)
        await engine.workflow.send_signal("ahead", "go")
        await until(lambda: held.begun)
        cancelling = asyncio.create_task(engine.workflow.cancel("cancelled"))
        await parked(engine, "cancelled", on="turn")
        held.release.set()

        assert (await engine.workflow.wait("cancelled")).status == "cancelled"
        await cancelling
    assert held.begun == ["", "undo"]


async def test_a_node_claims_a_backlog_of_large_runs_only_up_to_its_limit_of_bytes(db, caplog):
    held = Held()
    async with Engine(db, dispatch=False, plugins=[held.plugin]) as starter:
        await starter.pipelines.apply(pipeline(call("a", "t/hold"), options=WIDE))
        runs = [await starter.pipelines.run("p", LARGE) for _ in range(20)]
    async with Engine(db, plugins=[held.plugin], limits=Limits(max_active_bytes=1_000_000)) as engine:
        await until(lambda: len(held.begun) >= 5)
        await engine._core.node.sweep()
        assert engine.active_runs == 5
        held.release.set()

        assert {(await engine.workflow.wait(run.run_id)).status for run in runs} == {"completed"}
    assert "holds its limit of 1,000,000 bytes" in caplog.text


async def test_runs_that_grow_past_the_limit_go_on_a_few_at_a_time(db):
    held = Held()
    definition = pipeline(
        call("a", "t/pad"), call("b", "t/pad", ["a"]), call("c", "t/hold", ["b"]), options=WIDE
    )
    async with Engine(db, dispatch=False, plugins=[held.plugin]) as starter:
        await starter.pipelines.apply(definition)
        runs = [await starter.pipelines.run("p") for _ in range(20)]
    async with Engine(db, plugins=[held.plugin], limits=Limits(max_active_bytes=2_000_000)) as engine:
        await until(lambda: len(held.begun) >= 5)
        for _ in range(3):
            await engine._core.node.sweep()
        assert len(held.begun) <= 10
        held.release.set()

        assert {(await engine.workflow.wait(run.run_id)).status for run in runs} == {"completed"}


async def test_one_huge_run_leaves_room_for_others(db):
    held = Held()
    async with Engine(db, plugins=[held.plugin], limits=Limits(max_active_bytes=100_000)) as engine:
        await engine.pipelines.run(pipeline(call("a", "t/hold"), name="huge"), LARGE)
        await until(lambda: held.begun)

        assert (await finish(engine, pipeline(call("a", "t/pad")))).status == "completed"
        held.release.set()


async def test_a_node_that_holds_its_limit_of_bytes_still_takes_small_runs(db):
    held = Held()
    async with Engine(db, plugins=[held.plugin], limits=Limits(max_active_bytes=100_000)) as engine:
        await engine.pipelines.apply(pipeline(call("a", "t/hold"), name="huge", options=WIDE))
        huge = [await engine.pipelines.run("huge", LARGE) for _ in range(6)]
        await until(lambda: len(held.begun) == 4)

        assert (await finish(engine, pipeline(step("a", "set", values={"x": 1})))).status == "completed"
        assert len(held.begun) == 4
        held.release.set()
        assert {(await engine.workflow.wait(run.run_id)).status for run in huge} == {"completed"}


class Reads:
    """Counts the reads of deferred runs, and makes them slow or refuses them."""

    def __init__(self, monkeypatch):
        self.count, self.refusals, self.delay_s = 0, 0, 0
        self._read_some = deferred.DeferredClaims.read_some
        monkeypatch.setattr(deferred, "read_claims", self._read_claims)
        monkeypatch.setattr(deferred.DeferredClaims, "read_some", lambda *a, **k: self._delayed(*a, **k))

    async def _delayed(self, *args, **options):
        await asyncio.sleep(self.delay_s)
        await self._read_some(*args, **options)

    async def _read_claims(self, *args):
        self.count += 1
        if self.count <= self.refusals:
            raise StorageError("the statement timed out")
        return await read_claims(*args)


@pytest.fixture
def reads(monkeypatch):
    return Reads(monkeypatch)


SET = pipeline(step("a", "set", values={"x": 1}))


@pytest.mark.virtual_time
async def test_a_large_run_whose_read_fails_once_resumes_soon_and_keeps_its_slot(reads):
    reads.refusals = 1
    async with Engine(MemoryDatabase(loop_clock())) as engine:
        await engine.pipelines.apply(SET)
        runs = [await engine.pipelines.run("p", input) for input in (LARGE, {})]
        large, small = [await engine.workflow.wait(run.run_id, timeout=10) for run in runs]

    assert (large.status, small.status) == ("completed", "completed")
    assert large.completed_at <= small.started_at


@pytest.mark.virtual_time
async def test_a_large_run_that_can_never_be_read_is_set_aside_and_says_why(reads):
    reads.refusals = math.inf
    async with Engine(MemoryDatabase(loop_clock())) as engine:
        run = await engine.pipelines.run(SET, LARGE)
        await asyncio.sleep(120)

        assert "the statement timed out" in (await engine.workflow.get(run.run_id)).waiting_on[0].message
        assert (await finish(engine, SET)).status == "completed"
    assert reads.count < 15


@pytest.mark.virtual_time
async def test_a_slow_read_does_not_shorten_the_delay_that_follows_it(reads):
    reads.delay_s = 20
    async with Engine(MemoryDatabase(loop_clock())) as engine:
        run = await engine.pipelines.run(pipeline(step("a", "delay", duration="1m")), LARGE)
        await asyncio.sleep(21)
        reads.delay_s = 0
        await engine.workflow.wait(run.run_id)

    assert asyncio.get_running_loop().time() >= 80


async def test_runs_that_are_claimed_together_share_a_read(db, reads):
    async with Engine(db, dispatch=False) as starter:
        await starter.pipelines.apply(SET | {"options": WIDE})
        runs = [await starter.pipelines.run("p", LARGE) for _ in range(10)]
    async with Engine(db) as engine:
        assert {(await engine.workflow.wait(run.run_id)).status for run in runs} == {"completed"}

    assert reads.count == 1


async def test_a_batch_of_requests_is_bounded_in_bytes():
    requests = Requests()
    for n in range(5):
        requests.add(n, 2**23)

    assert requests.send() == [0, 1]
    requests.answer_all(None)
    assert requests.send() == [2, 3]
