"""Shorthand for writing pipeline definitions, and for waiting on a condition."""

import asyncio
import inspect


def pipeline(*steps, name="p", **fields):
    return {"name": name, "steps": list(steps), **fields}


def step(id, type, after=(), **fields):
    return {"id": id, "type": type, **({"dependsOn": list(after)} if after else {}), **fields}


def call(id, target, after=(), **fields):
    return step(id, "plugin", after, target=target, **fields)


async def finish(engine, definition, *input):
    """Store a definition, run it, and return the ended run."""
    await engine.pipelines.apply(definition)
    run = await engine.pipelines.run(definition["name"], *input)
    return await engine.workflow.wait(run.run_id)


async def until(condition, timeout=60):
    """Poll until `condition()`, which may be async, returns a true value, and return that value."""
    async with asyncio.timeout(timeout):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.005)


async def parked(engine, run_id, on="signal"):
    """Return the run once it has a wait of the type `on`."""

    async def waiting():
        run = await engine.workflow.get(run_id)
        return any(reason.type == on for reason in run.waiting_on or ()) and run

    return await until(waiting)


async def event_types(engine, run_id, key):
    return [event.type for event in await engine.workflow.events(run_id) if event.correlation_id == key]


async def every_run(engine, **filters):
    runs, cursor = [], None
    while True:
        page = await engine.workflow.list(limit=1000, cursor=cursor, **filters)
        runs += page
        if not (cursor := page.cursor):
            return runs
