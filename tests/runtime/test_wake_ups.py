"""A signal from another process wakes its run, whenever it is sent."""

import asyncio
import random

import pytest

from tests.building import pipeline, step, until

GATE = pipeline(step("a", "signal", name="go"), options={"maxConcurrentRuns": 500})


async def signal_runs_as_they_start(engine, numbers):
    async def start_and_signal(number):
        rng = random.Random(number)
        await asyncio.sleep(rng.random() / 2)
        run = await engine.pipelines.run("p")
        await asyncio.sleep(rng.random() * 0.02)
        await engine.workflow.send_signal(run.run_id, "go", number)
        return (await engine.workflow.wait(run.run_id)).output["a"]

    return await asyncio.gather(*map(start_and_signal, numbers))


@pytest.mark.parametrize("db", ["db_file"], indirect=True)
async def test_no_signal_is_missed_that_races_its_runs_start(processes, observer):
    await processes.worker()
    await observer.pipelines.create(GATE)

    assert await signal_runs_as_they_start(observer, range(500)) == list(range(500))


@pytest.mark.parametrize("db", ["db_url"], indirect=True)
async def test_no_signal_is_missed_while_the_listening_connections_keep_dropping(
    processes, observer, admin, schema
):
    await processes.worker(env={"STEPWELL_LEASE": "1m"})
    await observer.pipelines.create(GATE)
    assert await signal_runs_as_they_start(observer, range(250)) == list(range(250))

    # A node listens on the connection that renews its lease.
    drop = f"SELECT count(*) FILTER (WHERE pg_terminate_backend(backend::int)) FROM {schema}.leases"
    second_half = asyncio.create_task(signal_runs_as_they_start(observer, range(250, 500)))
    dropped = []

    async def drop_until_done():
        dropped.append(await admin.fetchval(drop))
        return second_half.done()

    await until(drop_until_done)
    assert await second_half == list(range(250, 500))
    assert sum(dropped) >= 2
