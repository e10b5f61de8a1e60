"""Short ways to run a workflow: straight through, or on a new node after each of its waits."""

import asyncio

from stepwell import Engine, MemoryDatabase
from stepwell.testing.virtual_loop import loop_clock


async def echo(value: object = None, seconds: float = 0):
    await asyncio.sleep(seconds)
    return value


async def outcome(engine, workflow, input=None):
    run = await engine.workflow.start(workflow, input or {})
    return await engine.workflow.wait(run.run_id)


async def undisturbed(*workflows, input=None):
    """Run the first workflow on one node, and return the ended run."""
    async with Engine(MemoryDatabase(loop_clock()), workflows=workflows) as engine:
        return await outcome(engine, workflows[0], input)


async def replayed(*workflows, input=None, every_s=0.7):
    """Like `undisturbed`, but the node is replaced every `every_s` seconds.

    Running steps may finish first.
    """
    database, lives = MemoryDatabase(loop_clock()), 0
    while True:
        async with Engine(database, workflows=workflows, shutdown_grace=3600) as engine:
            await engine.workflow.start(workflows[0], input or {}, run_id="r")
            await asyncio.sleep(every_s)
            lives += 1
            run = await engine.workflow.get("r")
        assert not any(reason.type == "code" for reason in run.waiting_on or ()), run.waiting_on
        if run.completed_at:
            assert lives > 1, "it was never replayed"
            return run


def statuses(run):
    return {key: step.status for key, step in run.steps.items()}
