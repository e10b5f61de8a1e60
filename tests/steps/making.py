"""Short ways to write steps and modifiers, and to run them alike on a runner and on an engine."""

import asyncio
import contextlib
import inspect
import types
from types import SimpleNamespace
from typing import Any

import msgspec

from stepwell import Engine, PipelineBuilder, Plugin, Work
from stepwell.core.values import decode, encode
from stepwell.steps import BasePipelineStep, Modified, Modifier


def typed(name, function=lambda value, ctx: value, takes=Any, gives=Any, **attributes):
    """Return a step that calls `function`, plain or async, on the loop, and records its `inputs`."""

    async def run(self, input, ctx):
        self.inputs.append(input)
        output = function(input, ctx)
        return await output if inspect.isawaitable(output) else output

    body = {"name": name, "description": name, "category": "test", "inputs": [], "run": run, **attributes}
    return types.new_class("Step", (BasePipelineStep[takes, gives],), exec_body=lambda ns: ns.update(body))()


def appending_step(name, **attributes):
    """A step that appends its name to a list."""
    return typed(name, lambda trail, ctx: [*trail, name], list[str], list[str], **attributes)


def appending_modifier(name, hook, *targets, skip_next=False):
    """A modifier that appends its name to a list."""

    async def run(trail, ctx):
        return Modified([*trail, name], skip_next)

    return Modifier(name, targets, hook, run)


def fail(value, ctx):
    raise ValueError("no good")


def failing_once(name="flaky", **attributes):
    step = typed(name, lambda value, ctx: value if step.inputs[1:] else fail(value, ctx), **attributes)
    return step


class Gate:
    """A step function that waits until the gate is opened."""

    def __init__(self):
        self.reached, self.opened = asyncio.Event(), asyncio.Event()

    async def __call__(self, value, ctx):
        self.ctx = ctx
        self.reached.set()
        await self.opened.wait()
        return value


def statuses(steps):
    return {name: step.status for name, step in steps.items()}


class _Host:
    """Runs steps.

    A result has the outcome, JSON output, failed step, reason, steps, reports and all events.
    """

    async def run(self, steps, input=None, *, modifiers=()):
        await self.load(Plugin("p", steps=steps, modifiers=modifiers))
        return await self.start(input)


class OnRunner(_Host):
    async def load(self, *plugins, **admin):
        self._builder = PipelineBuilder(plugins, **admin)

    async def start(self, input=None, *, work=None, **choices):
        self._runner, self._input = self._builder.build(work=Work("w", **work or {}), **choices), input
        self._reports, self._events = [], []
        self._runner.on("pipeline:step-reported", self._reports.append)
        for event in ("state-changed", "step-status-changed", "step-reported"):
            self._runner.on(f"pipeline:{event}", self._events.append)
        return await self._run(None)

    async def retry(self, earlier):
        self._reports.clear()
        return await self._run(earlier.run_id)

    async def cancel(self):
        self._runner.cancel()

    async def _run(self, run_id):
        result = await self._runner.run(self._input, run_id=run_id)
        return SimpleNamespace(
            **msgspec.structs.asdict(result) | {"output": decode(encode(result.output))},
            steps=result.state.steps,
            reports=[(each.step_name, each.line, each.data) for each in self._reports],
            told=repr([result, self._events]),
        )


class OnEngine(_Host):
    def __init__(self, db):
        self._db = db
        self.closing = contextlib.AsyncExitStack()

    async def load(self, *plugins, **admin):
        await self.closing.aclose()
        self.engine = await self.closing.enter_async_context(Engine(self._db, plugins=plugins, **admin))

    async def start(self, input=None, *, work=None, **choices):
        works = self.engine.works
        if await works.list():
            await works.delete("w")
        await works.create("w", **work or {})
        return await self._ended(await works.run("w", input, **choices))

    async def retry(self, earlier):
        return await self._ended(await self.engine.workflow.retry(earlier.run_id, again=True))

    async def cancel(self):
        await self.engine.workflow.cancel((await self.engine.works.history("w"))[0].run_id)

    async def _ended(self, run):
        run = await self.engine.workflow.wait(run.run_id)
        entry = (await self.engine.works.history("w"))[0]
        return SimpleNamespace(
            **msgspec.structs.asdict(entry),
            output=run.output,
            reports=[(each.step, each.message, each.data) for each in entry.changelog if not each.status],
            told=repr([run, entry, await self.engine.workflow.events(run.run_id)]),
        )
