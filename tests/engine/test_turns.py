"""Concurrency limits on the runs of one pipeline."""

import asyncio

import pytest

from stepwell import Engine, Limits, QueueFullError
from tests.building import call, parked, pipeline, step, until

WORK = call("work", "t/work", params="{{input}}", retries=3)
GATE = step("gate", "signal", name="go")


@pytest.fixture
async def engine(db, probe):
    async with Engine(db, plugins=[probe.plugin]) as engine:
        yield engine


async def start(engine, *tags, name="p", **params):
    return [
        (await engine.pipelines.run(name, {"tag": tag, "seconds": 0.01, **params})).run_id for tag in tags
    ]


async def wait_all(engine, run_ids):
    return [await engine.workflow.wait(run_id) for run_id in run_ids]


async def test_runs_from_two_nodes_go_one_at_a_time_in_order(engine, db, probe):
    await engine.pipelines.create(pipeline(WORK))
    async with Engine(db, plugins=[probe.plugin]) as other:
        run_ids = [(await start((engine, other)[tag % 2], tag))[0] for tag in range(12)]
        await wait_all(engine, run_ids)

    assert (probe.calls, probe.most_active) == (list(range(12)), 1)


async def test_max_concurrent_runs_raises_the_limit(engine, probe):
    await engine.pipelines.create(pipeline(WORK, options={"maxConcurrentRuns": 3}))
    probe.gate.clear()
    run_ids = await start(engine, *range(10))
    await until(lambda: probe.active == 3)
    assert probe.calls == [0, 1, 2]
    probe.gate.set()
    await wait_all(engine, run_ids)

    assert (sorted(probe.calls), probe.most_active) == (list(range(10)), 3)


async def test_a_version_that_lowers_the_limit_does_not_overlap_older_runs(engine):
    await engine.pipelines.create(pipeline(WORK, options={"maxConcurrentRuns": 3}))
    old = await start(engine, *range(4))
    await engine.pipelines.update("p", pipeline(WORK))
    *_, last_old, first_new, second_new = await wait_all(engine, old + await start(engine, 4, 5))

    assert last_old.completed_at <= first_new.started_at < first_new.completed_at <= second_new.started_at


async def test_other_pipelines_and_other_databases_do_not_wait(engine, probe):
    places = [("p", None), ("q", None), ("p", "other")]
    probe.gate.clear()
    for name, db_name in places:
        await engine.pipelines.create(pipeline(WORK, name=name), db_name=db_name)
        await engine.pipelines.run(name, db_name=db_name)

    await until(lambda: probe.active == 3)
    probe.gate.set()


async def test_a_run_keeps_its_concurrency_slot_during_backoff(engine, probe):
    await engine.pipelines.create(pipeline(WORK))
    await wait_all(engine, await start(engine, "old", fail_until=1) + await start(engine, "new"))

    assert probe.calls == ["old", "old", "new"]


async def test_an_unanswered_approval_does_not_block_the_next_run(engine, probe):
    await engine.pipelines.create(pipeline(WORK, {**GATE, "dependsOn": ["work"]}))
    monday, tuesday = await start(engine, "monday", "tuesday")
    await engine.workflow.send_signal(tuesday, "go")

    assert (await engine.workflow.wait(tuesday)).status == "completed"
    assert (await engine.workflow.get(monday)).status == "waiting"


async def test_with_hold_turn_an_approval_blocks_the_next_run_which_names_its_blocker(engine, probe):
    await engine.pipelines.create(pipeline(WORK, {**GATE, "dependsOn": ["work"]}, options={"holdTurn": True}))
    monday, tuesday = await start(engine, "monday", "tuesday")
    await engine.workflow.send_signal(tuesday, "go")
    await engine.idle()

    queued = await engine.workflow.get(tuesday)
    assert (queued.status, probe.calls) == ("pending", ["monday"])
    assert [(reason.type, reason.run_ids) for reason in queued.waiting_on] == [("turn", (monday,))]
    assert (await engine.workflow.list())[0].waiting_on == queued.waiting_on
    await engine.workflow.send_signal(monday, "go")
    assert (await engine.workflow.wait(tuesday)).status == "completed"


async def test_woken_runs_join_the_queue_in_the_order_they_became_ready(engine, probe):
    await engine.pipelines.create(pipeline(GATE, {**WORK, "dependsOn": ["gate"]}))
    run_ids = await start(engine, *"abcd")
    await parked(engine, run_ids[-1])
    for index in (2, 0, 3, 1):
        await engine.workflow.send_signal(run_ids[index], "go")
    await wait_all(engine, run_ids)

    assert (probe.calls, probe.most_active) == (list("cadb"), 1)


async def test_cancelling_a_queued_run_ends_it_at_once_and_admits_no_other(engine, probe):
    probe.gate.clear()
    await engine.pipelines.create(pipeline(WORK))
    run_ids = await start(engine, *range(4))
    await until(lambda: probe.calls)

    cancelled = await engine.workflow.cancel(run_ids[2])
    assert (cancelled.status, cancelled.started_at, probe.calls) == ("cancelled", None, [0])
    probe.gate.set()
    await wait_all(engine, run_ids)
    assert (probe.calls, probe.most_active) == ([0, 1, 3], 1)


async def test_a_full_queue_refuses_new_runs_but_still_answers_repeats(db, probe):
    probe.gate.clear()
    async with Engine(
        db, plugins=[probe.plugin], limits=Limits(max_queued_runs=3), shutdown_grace=0
    ) as engine:
        await engine.pipelines.create(pipeline(WORK))
        starts = [engine.pipelines.run("p", run_id=str(n)) for n in range(6)]
        answers = await asyncio.gather(*starts, return_exceptions=True)
        assert [type(answer) is QueueFullError for answer in answers] == [False] * 4 + [True] * 2
        assert (await engine.pipelines.run("p", run_id="1")).run_id == "1"

        await engine.workflow.cancel("2")
        await engine.pipelines.run("p")
        with pytest.raises(QueueFullError, match="already has 3 queued runs"):
            await engine.pipelines.run("p")


async def test_duplicate_starts_in_one_batch_waste_no_slot(engine, probe):
    await engine.pipelines.create(pipeline(WORK))
    await engine.workflow.wait((await engine.pipelines.run("p", run_id="done")).run_id)
    await asyncio.gather(*(engine.pipelines.run("p", run_id=run_id) for run_id in ("done", "a", "a", "b")))

    assert [run.status for run in await wait_all(engine, "ab")] == ["completed"] * 2
    assert len(probe.calls) == 3


async def test_a_node_takes_no_more_runs_than_it_has_room_for(db, probe):
    async with Engine(db, plugins=[probe.plugin], limits=Limits(max_active_runs=2)) as engine:
        await engine.pipelines.create(pipeline(WORK, options={"maxConcurrentRuns": 100}))
        probe.gate.clear()
        run_ids = await start(engine, *range(7))
        await until(lambda: probe.active == 2)
        probe.gate.set()
        await wait_all(engine, run_ids)

    assert (len(probe.calls), probe.most_active) == (7, 2)


@pytest.mark.virtual_time
async def test_unstored_runs_take_turns_but_an_abandoned_one_blocks_no_other(memory, probe):
    def attendant():
        return Engine(memory, plugins=[probe.plugin], dispatch=False, shutdown_grace=0)

    async def attend(engine, tag):
        run = await engine.pipelines.run(pipeline(WORK), {"tag": tag, "seconds": 10}, run_id=tag)
        await engine.workflow.attend(run.run_id)

    async with attendant() as second:
        async with attendant() as first:
            await attend(first, "first")
            await attend(second, "second")
            await asyncio.sleep(5)
            assert probe.calls == ["first"]
            assert (
                await second.pipelines.find_interrupted(pipeline(WORK), {"tag": "first", "seconds": 10})
                is None
            )
        await asyncio.sleep(1)
        async with attendant() as third:
            await attend(third, "first")
            await third.workflow.wait("first")

    assert (probe.calls, probe.most_active) == (["first", "second", "first"], 1)


@pytest.mark.parametrize(
    ("options", "name", "wait", "warned"),
    [
        ({"holdTurn": True}, "p", True, True),
        ({"concurrencyKey": "{{input.key}}"}, "p", True, True),
        ({"holdTurn": True}, "p", False, False),
        ({"holdTurn": True}, "other", True, False),
        ({}, "p", True, False),
    ],
)
async def test_validation_warns_of_awaiting_a_child_that_needs_its_parents_slot(options, name, wait, warned):
    child = step("again", "pipeline", name=name, wait=wait)

    found = await Engine().pipelines.validate(pipeline(child, options=options))

    assert [warning.path for warning in found.warnings] == ["steps[0].wait"] * warned
