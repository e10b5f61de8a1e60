import asyncio
import time

import pytest

from stepwell import Engine, Plugin, StepContext
from tests.building import call, parked, pipeline, step

MANY = {"maxConcurrentRuns": 1000}


@pytest.fixture
async def api(memory):
    plugin = Plugin("api")
    plugin.times, plugin.attempts = [], set()

    @plugin.function
    async def get(ctx: StepContext) -> None:
        plugin.times.append(memory.now_ms())
        plugin.attempts.add(ctx.attempt)

    return plugin


def limited(limit=5, per="10s", **rate):
    return call("get", "api/get", rateLimit={"limit": limit, "per": per, **rate})


def busiest(times, window_ms):
    return max(sum(start <= time <= start + window_ms for time in times) for start in times)


async def start(engine, count, name="p", input=None):
    return [(await engine.pipelines.run(name, input or {})).run_id for _ in range(count)]


@pytest.mark.virtual_time
async def test_a_limit_is_shared_by_runs_pipelines_and_nodes_and_wastes_no_window(memory, api):
    async with Engine(memory, plugins=[api]) as one, Engine(memory, plugins=[api]) as two:
        await one.pipelines.create(pipeline(limited(key="crm"), options=MANY))
        each = step("each", "map", items=[0] * 20, concurrency=8, steps=[limited(key="crm")])
        await two.pipelines.create(pipeline(each, name="q"))
        runs = await start(one, 30) + await start(two, 1, "q")
        assert {(await one.workflow.wait(run_id)).status for run_id in runs} == {"completed"}
        events = [event.type for run_id in runs for event in await one.workflow.events(run_id)]

    assert (len(api.times), busiest(api.times, 10_000), api.attempts) == (50, 5, {1})
    assert api.times[-1] - api.times[0] < 91_000
    assert events.count("step_throttled") < 60


@pytest.mark.virtual_time
async def test_waiters_do_not_bunch_up_after_downtime(memory, api):
    async with Engine(memory, plugins=[api]) as engine:
        await engine.pipelines.create(pipeline(limited(), options=MANY))
        runs = await start(engine, 30)
        await engine.idle()
    await asyncio.sleep(35)
    async with Engine(memory, plugins=[api]) as engine:
        await asyncio.gather(*map(engine.workflow.wait, runs))

    assert (len(api.times), busiest(api.times, 10_000)) == (30, 5)


@pytest.mark.virtual_time
async def test_a_waiting_step_is_parked_keeps_its_slot_and_is_not_timed_out(memory, api):
    async with Engine(memory, plugins=[api]) as engine:
        await engine.pipelines.create(pipeline(limited(1, "1h")))
        _, second, third = await start(engine, 3)

        assert (await parked(engine, second, "rate")).status == "waiting"
        assert (await parked(engine, third, "turn")).waiting_on[0].run_ids == (second,)
        assert (await engine.workflow.wait(third)).status == "completed"


@pytest.mark.virtual_time
async def test_cancelled_runs_leave_the_queue_and_each_key_has_its_own_queue(memory, api):
    async with Engine(memory, plugins=[api]) as engine:
        await engine.pipelines.create(pipeline(limited(1, "1m", key="{{input.customer}}"), options=MANY))
        runs = await start(engine, 20, input={"customer": "a"})
        await engine.idle()
        for run_id in runs[1:]:
            await engine.workflow.cancel(run_id)
        for customer in "ba":
            await engine.workflow.wait((await start(engine, 1, input={"customer": customer}))[0])

    assert [(time - api.times[0]) // 1000 for time in api.times] == [0, 0, 60]


async def test_a_limit_holds_on_a_real_database(engine, mock):
    get = step("get", "http", url=f"{mock.url}/text", rateLimit={"limit": 3, "per": "300ms"})
    began_s = time.monotonic()
    run = await engine.pipelines.run(pipeline(step("each", "map", items=[0] * 9, concurrency=9, steps=[get])))

    assert (await engine.workflow.wait(run.run_id)).status == "completed"
    assert (len(mock.requests), time.monotonic() - began_s > 0.6) == (9, True)
