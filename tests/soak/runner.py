"""Runs one soak: starts runs, injects faults while they run, waits for them to end, and collects the
evidence.
"""

import asyncio
import contextlib
import random
import time

from scripts import servers
from stepwell import Engine
from tests.building import every_run
from tests.runtime.processes import Processes
from tests.soak.checks import Evidence
from tests.soak.executions import ExecutionLog
from tests.soak.faults import Fleet
from tests.soak.workload import PIPELINES, Client

_STUCK_S = 60
_MISSES_PER_EXTRA_RUN = 200


async def soak(folder, *, sqlite, runs, kills, pauses, restarts, lease_s=2, seed=0):
    """Returns the evidence, and counts of what happened."""
    rng, execution_log = random.Random(seed), ExecutionLog(folder)
    faults = ["kill"] * kills + ["pause"] * pauses + ["restart"] * restarts
    rng.shuffle(faults)
    async with contextlib.AsyncExitStack() as stack:
        server = None if sqlite else stack.enter_context(servers.postgres())
        db = folder / "soak.db" if sqlite else server.url
        processes = stack.enter_context(contextlib.closing(Processes(folder, db, lease_s)))
        engine = await stack.enter_async_context(Engine(db, dispatch=False, lease=lease_s))
        for definition in PIPELINES:
            await engine.pipelines.create(definition)
        fleet, client = Fleet(processes, execution_log, rng, server, lease_s), Client(engine, rng)
        await fleet.fill()
        for number, fault in enumerate(faults, 1):
            share = max(runs * number // len(faults) - len(client.run_ids), 0)
            await asyncio.gather(client.feed(share), _inject_fault(fault, fleet, client, rng))
        await client.feed(runs - len(client.run_ids))
        await _wait_for_runs(engine, execution_log, 2 * len(client.run_ids))
        await fleet.stop()
        execution_log.catch_up()
        found = {run.run_id: run for run in await every_run(engine)}
        logs = dict(zip(found, await asyncio.gather(*map(engine.workflow.events, found)), strict=True))
    counts = {
        "runs started": len(client.run_ids),
        "child runs": sum(run.parent_run_id is not None for run in found.values()),
        "one-at-a-time runs": sum(run.workflow_name == "pipeline.serial" for run in found.values()),
        "steps executed": sum(map(len, execution_log.executions.values())),
        "steps interrupted": sum(event.type == "step_interrupted" for log in logs.values() for event in log),
    }
    evidence = Evidence(client.run_ids, found, logs, dict(execution_log.executions))
    return evidence, counts | dict(sorted(fleet.counts.items()))


async def _inject_fault(fault, fleet, client, rng):
    await asyncio.sleep(0.1 + rng.random() * 0.7)
    async with asyncio.timeout(_STUCK_S * 2), asyncio.TaskGroup() as extras:
        misses = 0
        while not await fleet.inject(fault):
            await asyncio.sleep(0.005)
            if (misses := misses + 1) % _MISSES_PER_EXTRA_RUN == 0:  # The work may have run out.
                extras.create_task(client.feed(1))


async def _wait_for_runs(engine, execution_log, expected):
    """Wait until every run has ended, or until no step has made progress for a long time."""
    size_bytes, moved_s = 0, time.monotonic()
    while time.monotonic() - moved_s < _STUCK_S:
        runs = await every_run(engine)
        if len(runs) >= expected and all(run.completed_at for run in runs):
            return
        await asyncio.sleep(0.1)
        execution_log.catch_up()
        if execution_log.size_bytes > size_bytes:
            size_bytes, moved_s = execution_log.size_bytes, time.monotonic()
