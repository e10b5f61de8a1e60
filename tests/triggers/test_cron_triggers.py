"""Cron triggers, on several nodes in virtual time."""

import asyncio

import pytest

from stepwell import Engine, Limits, MemoryDatabase, Plugin
from stepwell.testing.virtual_loop import loop_clock
from tests.building import call, pipeline, step
from tests.triggers.ticking import (
    DAY,
    HOUR,
    MINUTE,
    cron,
    fired_at,
    ms,
    nodes,
    outcomes,
    rewrite,
    runs_of,
    sleep_until,
    triggered,
    triggers_of,
)

pytestmark = pytest.mark.virtual_time


async def store(memory, *definitions):
    async with Engine(memory, dispatch=False) as engine:
        for definition in definitions:
            await engine.pipelines.apply(definition)


async def test_each_tick_makes_one_run_of_the_newest_version_however_it_was_edited(memory):
    async with nodes(memory) as engine:
        for mark in range(6):
            await engine.pipelines.apply(triggered(cron(), mark=mark))
        for enabled in (False, True):
            await engine.pipelines.update("p", enabled=enabled)
        await asyncio.sleep(3 * MINUTE + 1)
        await engine.pipelines.apply(triggered())
        await asyncio.sleep(2 * MINUTE)

        assert [run.output for run in await runs_of(engine)] == [{"a": {"mark": 5}}] * 3
        assert await triggers_of(engine) == [
            {"type": "cron", "scheduledAt": "2027-01-15T08:01:00Z", "previousAt": None},
            {"type": "cron", "scheduledAt": "2027-01-15T08:02:00Z", "previousAt": "2027-01-15T08:01:00Z"},
            {"type": "cron", "scheduledAt": "2027-01-15T08:03:00Z", "previousAt": "2027-01-15T08:02:00Z"},
        ]
        assert len(await engine.schedules.list()) == 0


async def test_an_instant_does_not_fire_again_after_the_clock_is_set_back_and_the_pipeline_made_anew():
    clock, behind_ms = loop_clock(), 0
    async with nodes(MemoryDatabase(lambda: clock() - behind_ms)) as engine:
        await engine.pipelines.create(triggered(cron()))
        await asyncio.sleep(MINUTE + 1)
        behind_ms = 30_000
        await engine.pipelines.delete("p")
        await engine.pipelines.create(triggered(cron()))
        await asyncio.sleep(2 * MINUTE)

        assert await fired_at(engine) == ["2027-01-15T08:01:00Z", "2027-01-15T08:02:00Z"]


@pytest.mark.parametrize(
    ("day", "schedule", "times"),
    [
        ("2027-03-14", "30 2 * * *", ["07:00"]),
        ("2027-11-07", "30 1 * * *", ["05:30"]),
        ("2027-11-07", "0 * * * *", ["05:00", "06:00", "07:00", "08:00"]),
    ],
)
async def test_restarts_while_clocks_change_lose_and_double_nothing(memory, day, schedule, times):
    await sleep_until(memory, f"{day}T04:10Z")
    await store(memory, triggered(cron(schedule, timezone="America/New_York")))
    for _ in range(10):
        async with nodes(memory, 2):
            await asyncio.sleep(25 * MINUTE)

    async with Engine(memory) as engine:
        assert await fired_at(engine) == [f"{day}T{time}:00Z" for time in times]


@pytest.mark.parametrize(
    ("catch_up", "back_at", "outcome"),
    [("latest", "09:02:00", "started"), ("none", "09:00:02", "started"), ("none", "09:02:00", 1)],
)
async def test_an_instant_during_a_stall_fires_with_its_own_time(memory, catch_up, back_at, outcome):
    await store(memory, triggered(cron("0 9 * * *", catchUp=catch_up)))
    await sleep_until(memory, f"2027-01-15T{back_at}Z")

    async with nodes(memory) as engine:
        await asyncio.sleep(HOUR)
        assert await outcomes(engine) == [outcome]
        assert await fired_at(engine) == ["2027-01-15T09:00:00Z"] * (outcome == "started")


@pytest.mark.parametrize("catch_up", ["latest", "none"])
async def test_long_downtime_leaves_one_run_and_one_count_of_the_missed(memory, catch_up):
    await store(memory, triggered(cron(catchUp=catch_up)))
    await asyncio.sleep(7 * DAY + 30)

    async with nodes(memory) as engine:
        await asyncio.sleep(1)
        assert await fired_at(engine) == ["2027-01-22T08:00:00Z"]
        assert await outcomes(engine) == [7 * 1440 - 1, "started"]


async def test_catching_up_on_all_keeps_the_order_of_instants_that_lines_share_and_starves_no_other(memory):
    both = triggered(cron(catchUp="all"), cron("*/7 * * * *", catchUp="all"), cron("0 9 * * *"))
    await store(memory, both, triggered(cron("0 11 * * *"), name="other"))
    await asyncio.sleep(3 * HOUR + 30)

    async with nodes(memory) as engine:
        await asyncio.sleep(1)
        triggers = await triggers_of(engine, "pipeline.p")
        instants = [trigger["scheduledAt"] for trigger in triggers]

        assert list(map(ms, instants)) == [ms("2027-01-15T08:01Z") + n * 60_000 for n in range(180)]
        assert [trigger["previousAt"] for trigger in triggers] == [None, *instants[:-1]]
        assert await outcomes(engine) == ["started"] * 180
        assert (await engine.workflow.list(limit=1)).data[0].workflow_name == "pipeline.p"
        assert await outcomes(engine, name="other") == ["started"]


async def test_a_catch_up_waits_for_room_in_a_full_queue(memory):
    slow = pipeline(call("a", "t/nap"), triggers=[cron("0 * * * *", catchUp="all")])
    await store(memory, slow)
    await asyncio.sleep(10 * HOUR + 5 * MINUTE)

    async with nodes(memory, plugins=[napping(20)], limits=Limits(max_queued_runs=2)) as engine:
        await asyncio.sleep(30 * MINUTE)
        assert await outcomes(engine) == ["started"] * 10
        assert [run.status for run in await runs_of(engine)] == ["completed"] * 10


async def test_an_edit_during_downtime_keeps_the_overdue_instant(memory):
    await store(memory, triggered(cron("0 9 * * *")))
    await asyncio.sleep(2 * HOUR)
    await store(memory, triggered(cron("0 9 * * *"), mark=1))

    async with nodes(memory) as engine:
        await asyncio.sleep(1)
        assert [run.output for run in await runs_of(engine)] == [{"a": {"mark": 1}}]


async def test_time_spent_disabled_is_never_caught_up(memory):
    async with nodes(memory) as engine:
        await engine.pipelines.create(triggered(cron(catchUp="all")), enabled=False)
        await asyncio.sleep(7 * DAY + 30)
        assert (await engine.schedules.get("pipeline", "p")).next_at is None
        await engine.pipelines.update("p", enabled=True)
        await asyncio.sleep(MINUTE)

        assert await fired_at(engine) == ["2027-01-22T08:01:00Z"]
        assert await outcomes(engine) == ["started"]


def napping(seconds):
    plugin = Plugin("t")

    @plugin.function(max_timeout=HOUR)
    async def nap():
        await asyncio.sleep(seconds)

    return plugin


async def test_a_run_that_outlasts_its_interval_queues_one_more_and_skips_the_rest_visibly(memory):
    async with nodes(memory, plugins=[napping(151)]) as engine:
        await engine.pipelines.create(pipeline(call("a", "t/nap", timeout=HOUR), triggers=[cron()]))
        await asyncio.sleep(10 * MINUTE + 1)
        runs, fires = await runs_of(engine), (await engine.schedules.fires("pipeline", "p")).data[::-1]

    assert len(fires) == 10
    assert [fire.scheduled_at.minute for fire in fires if fire.outcome == "started"] == [1, 2, 4, 7, 9]
    assert [run.status for run in runs] == ["completed"] * 3 + ["running", "pending"]
    assert fires[-1].outcome == "skipped"
    assert f"{runs[-1].run_id} has not started" in fires[-1].reason
    assert runs[3].execution_context.trigger["previousAt"] == "2027-01-15T08:04:00Z"


async def test_a_parked_run_holds_back_no_later_instant(memory):
    async with nodes(memory) as engine:
        await engine.pipelines.create(pipeline(step("a", "signal", name="go"), triggers=[cron()]))
        await asyncio.sleep(3 * MINUTE + 1)

        assert await outcomes(engine) == ["started"] * 3


async def test_an_engine_that_does_not_dispatch_fires_nothing(memory):
    async with Engine(memory, dispatch=False) as engine:
        await engine.pipelines.create(triggered(cron()))
        await engine.workflow.attend((await engine.pipelines.run(triggered(name="own"))).run_id)
        await asyncio.sleep(HOUR)

        assert await outcomes(engine) == []


async def test_idle_nodes_with_schedules_neither_read_nor_commit(memory, monkeypatch):
    async with nodes(memory) as engine:
        await engine.pipelines.create(triggered(cron("0 9 * * *")))
        await engine.cron.create("off", "* * * * *", "pipeline://p", enabled=False)
        await asyncio.sleep(2 * HOUR)
        transactions, run = [], memory.connection.run
        monkeypatch.setattr(memory.connection, "run", lambda *a, **k: transactions.append(k) or run(*a, **k))
        await asyncio.sleep(22 * HOUR)
        assert transactions == []

        await asyncio.sleep(2 * HOUR)
        assert await outcomes(engine) == ["started"] * 2


async def test_a_time_zone_that_a_machine_lacks_stops_no_other_schedule(memory, caplog):
    async with nodes(memory, 1) as engine:
        for name in ("p", "q"):
            await engine.pipelines.create(triggered(cron(), name=name))
        await rewrite(engine, lambda line: setattr(line, "timezone", "Mars/Olympus"))
        await asyncio.sleep(2 * MINUTE + 1)

        assert (await outcomes(engine), await outcomes(engine, name="q")) == ([], ["started"] * 2)
        assert caplog.text.count("install tzdata") == 2
