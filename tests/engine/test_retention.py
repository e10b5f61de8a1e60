"""Deleting ended runs, by `prune` and by the setting."""

import asyncio

import pytest

from stepwell import Engine, InvalidError, NotFoundError, StepContext
from stepwell.store import pruning
from tests.actions.running import plugin_of
from tests.building import call, every_run, finish, parked, pipeline, step, until

DAY_S = 86_400
QUICK = pipeline(step("a", "set", values={}), options={"maxConcurrentRuns": 1000})
GATE = pipeline(step("gate", "signal", name="go"), name="gate", output={"got": "{{steps.gate.output}}"})


async def run_ids(engine, **filters):
    return {run.run_id for run in await every_run(engine, **filters)}


async def finish_many(engine, count):
    runs = await asyncio.gather(*(engine.pipelines.run("p") for _ in range(count)))
    return await asyncio.gather(*(engine.workflow.wait(run.run_id) for run in runs))


async def test_pruning_deletes_every_kind_of_ended_run_and_spares_the_rest(db, probe):
    probe.gate.clear()
    async with Engine(db, plugins=[probe.plugin], shutdown_grace=0) as engine:
        await finish(engine, QUICK)
        await finish(engine, pipeline(step("a", "pipeline", name="absent"), name="fails"))
        await engine.workflow.cancel((await engine.pipelines.run(GATE)).run_id)
        await engine.pipelines.run(GATE, run_id="parked")
        await engine.pipelines.create(pipeline(call("a", "t/work"), name="slow"))
        for run_id in ("running", "queued"):
            await engine.pipelines.run("slow", run_id=run_id)
        await engine.pipelines.run(QUICK, run_id="elsewhere", db_name="other")
        await engine.workflow.wait("elsewhere", db_name="other")

        assert await engine.workflow.prune("1h") == 0
        assert await engine.workflow.prune(0, dry_run=True) == 3
        assert len(await run_ids(engine)) == 6
        assert await engine.workflow.prune(0) == 3
        assert await run_ids(engine) == {"parked", "running", "queued"}
        assert await run_ids(engine, db_name="other") == {"elsewhere"}
        probe.gate.set()
        await engine.workflow.send_signal("parked", "go")
        for run_id in ("parked", "running", "queued"):
            assert (await engine.workflow.wait(run_id)).status == "completed"


async def test_a_run_that_takes_a_pruned_runs_id_and_row_inherits_nothing(engine, mock):
    await engine.pipelines.create(pipeline(step("a", "http", url=mock.url), *GATE["steps"]))
    await engine.pipelines.create(GATE)
    await engine.pipelines.run("p", run_id="r")
    await until(engine.workflow.webhook_logs)
    await asyncio.gather(*(engine.workflow.send_signal("r", "go", "old") for _ in range(3)))
    await engine.workflow.wait("r")
    await engine.workflow.prune(0)
    with pytest.raises(NotFoundError):
        await engine.workflow.send_signal("r", "go", "late")

    await engine.pipelines.run("gate", run_id="r")
    await parked(engine, "r")
    assert len(await engine.workflow.events("r")) == 4
    assert len(await engine.workflow.webhook_logs("r")) == 0
    await engine.workflow.send_signal("r", "go", "new")
    assert (await engine.workflow.wait("r")).output == {"got": "new"}


async def test_a_pruned_runs_idempotency_key_starts_a_new_run_whose_steps_have_new_keys(db):
    def key(ctx: StepContext):
        return ctx.idempotency_key

    async def start():
        run = await engine.pipelines.run("p", run_id="r", idempotency_key="order-1")
        return (await engine.workflow.wait(run.run_id)).output

    async with Engine(db, plugins=[plugin_of(key)]) as engine:
        await engine.pipelines.create(pipeline(call("a", "t/f")))
        first = await start()
        assert await start() == first
        await engine.workflow.prune(0)
        assert await start() != first


async def test_a_child_outlives_its_pruned_parent_and_can_have_children(engine):
    await engine.pipelines.create(QUICK)
    await engine.pipelines.create(
        {**GATE, "steps": [*GATE["steps"], step("c", "pipeline", ["gate"], name="p")]}
    )
    parent = await finish(engine, pipeline(step("c", "pipeline", name="gate"), name="parent"))
    child = parent.output["c"]["runId"]

    assert await engine.workflow.prune(0) == 1
    await engine.workflow.send_signal(child, "go")
    assert (await engine.workflow.wait(child)).parent_run_id == parent.run_id
    assert len(await run_ids(engine, parent_run_id=child)) == 1


@pytest.mark.parametrize(("bound", "value"), [("_RUNS_PER_BATCH", 10), ("_EVENTS_PER_BATCH", 50)])
async def test_pruning_goes_in_batches_beside_live_runs(db, engine, monkeypatch, bound, value):
    sizes, prune_batch = [], pruning._prune_batch

    async def measured(*arguments):
        sizes.append(await prune_batch(*arguments))
        return sizes[-1]

    monkeypatch.setattr(pruning, bound, value)
    monkeypatch.setattr(pruning, "_prune_batch", measured)
    await engine.pipelines.create(QUICK)
    await engine.pipelines.create(GATE)
    await finish_many(engine, 200)
    live = set()
    async with Engine(db, dispatch=False) as other:
        pruners = asyncio.gather(engine.workflow.prune(0), other.workflow.prune(0))
        while not pruners.done():
            live.add((await engine.pipelines.run("gate")).run_id)

        assert sum(await pruners) == 200
    assert max(sizes) == 10
    assert await run_ids(engine) == live


async def test_an_engine_with_a_retention_prunes_every_namespace(db, engine, monkeypatch):
    await finish(engine, QUICK)
    await engine.workflow.wait((await engine.pipelines.run(QUICK, db_name="other")).run_id, db_name="other")
    await engine.pipelines.run(GATE, run_id="parked")

    async def is_pruned():
        return await run_ids(engine) == {"parked"} and not await run_ids(engine, db_name="other")

    monkeypatch.setenv("STEPWELL_RETENTION", "1ms")
    async with Engine(db):
        assert await until(is_pruned)


@pytest.mark.virtual_time
@pytest.mark.parametrize(
    ("options", "kept_days"),
    [
        ({}, [1, 2, 3, 4]),
        ({"retention": "60h"}, [1, 2]),
        ({"retention": "1h", "dispatch": False}, [1, 2, 3, 4]),
    ],
)
async def test_a_run_is_kept_until_its_retention_has_passed_and_by_default_for_ever(
    memory, options, kept_days
):
    async with Engine(memory) as engine, Engine(memory, **options):
        await finish(engine, QUICK)
        kept = []
        for day in (1, 2, 3, 4):
            await asyncio.sleep(DAY_S)
            kept += [day] * len(await run_ids(engine))

    assert kept == kept_days


async def test_a_definition_goes_only_when_no_version_and_no_run_pins_it(engine, monkeypatch):
    async def unversioned(sql):
        return len(await sql.fetch_tuples("unversioned_definitions", 2**62))

    monkeypatch.setattr(pruning, "_DEFINITION_GRACE_MS", -DAY_S * 1000)
    unstored = {**QUICK, "name": "unstored"}
    await engine.pipelines.create(QUICK)
    await engine.pipelines.create(GATE)
    await engine.pipelines.run("gate", run_id="orphan")
    await engine.pipelines.delete("gate")
    await engine.workflow.wait((await engine.pipelines.run(unstored)).run_id)
    database = engine._core.node.database

    assert await database.read(unversioned) == 2
    await engine.workflow.prune(0)
    assert await database.read(unversioned) == 1
    assert await engine.pipelines.get_definition("p") == QUICK
    assert (await engine.workflow.wait((await engine.pipelines.run(unstored)).run_id)).status == "completed"


async def test_an_age_written_without_a_unit_is_refused(monkeypatch):
    async with Engine(":memory:") as engine:
        with pytest.raises(InvalidError, match="needs a unit, such as 30d"):
            await engine.workflow.prune("30")
    monkeypatch.setenv("STEPWELL_RETENTION", "30")
    with pytest.raises(InvalidError, match="STEPWELL_RETENTION: '30' needs a unit"):
        Engine(":memory:")
