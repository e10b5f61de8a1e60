"""Random workflows: rounds of concurrent steps, waits and children, and races between a step and a sleep.

A workflow records results in the order in which they arrive, and passes that list to every later step. A
replay in a different order therefore asks for steps that are not in the log, and its run never ends.
"""

import asyncio
from collections import Counter
from typing import NamedTuple

from stepwell import StepContext, StepFailedError, workflow
from stepwell.kernel.events import SignalReceived
from tests.simulation.effects import TIMEOUT_S, random_script
from tests.simulation.workloads.base import TIMED_SIGNAL, UNTIMED_SIGNAL, Result, given_up, succeeds

_SLEEPS = ("1ms", "40ms", "500ms", "2s")


class Operation(NamedTuple):
    kind: str
    key: str
    detail: object


class Round(NamedTuple):
    branches: list[list[Operation]]
    is_race: bool


class Workflows:
    def __init__(self, rng):
        self._rng = rng
        self._programs = {}
        for number in range(rng.randint(1, 3)):
            self._times = Counter()
            self._programs[f"w{number}"] = [self._round() for _ in range(rng.randint(1, 3))]
        self._widths = {name: rng.choice((1, 2, 100)) for name in self._programs}
        self._rare = {name for name in self._programs if rng.random() < 0.3}

    def code(self, perform, *, complete):
        async def call(ctx: StepContext, script, given, notes) -> int:
            return await perform(ctx, script, given)

        return {
            "workflows": [
                workflow(name, concurrency=self._widths[name])(_function(rounds, call))
                for name, rounds in self._programs.items()
                if complete or name not in self._rare
            ]
        }

    async def install(self, engine):
        pass

    def new_start(self):
        name = self._rng.choice(list(self._programs))
        return lambda engine, **options: engine.workflow.start(name, **options)

    def new_retry(self, run, rng):
        return {}

    def needs_all_code(self, run):
        return run.row["workflow_name"] in self._rare

    def expected(self, run, history):
        state, statuses, losers = run.state, {}, set()
        if state.outcome != "completed":  # The workflow catches every failure, so it must complete.
            return Result("completed", None, {})
        for branches, is_race in self._programs[run.row["workflow_name"]]:
            for operation in [operation for branch in branches for operation in branch]:
                statuses[operation.key] = "completed" if _succeeds(operation, run) else "failed"
            if is_race:
                _, loser = sorted((branch[0].key for branch in branches), key=state.settled.index)
                losers.add(loser)
                if state.steps[loser].status == "cancelled":
                    statuses[loser] = "cancelled"
        notes = [[key, statuses[key]] for key in state.settled if key not in losers]
        return Result("completed", notes, statuses)

    def _round(self):
        """Return a random round.

        Its operations have distinct names, so that their keys are known in advance.
        """
        rng = self._rng
        if rng.random() < 0.25:
            return Round([[self._step()], [self._operation("sleep", "sleep", rng.choice(_SLEEPS))]], True)
        branches = [[self._step() for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, 2))]
        waits = [
            ("sleep", "sleep", rng.choice(_SLEEPS)),
            ("signal", UNTIMED_SIGNAL, None),
            ("signal", TIMED_SIGNAL, rng.choice((0.1, 0.5, 1.5))),
        ]
        if self._programs:  # Only earlier workflows are started, so there is no cycle.
            name = rng.choice(list(self._programs))
            waits.append((rng.choice(("child", "child", "start")), name, name))
        branches += [[self._operation(*wait)] for wait in waits if rng.random() < 0.35]
        return Round(branches, False)

    def _step(self):
        name = f"s{self._times.total()}"
        return self._operation("step", name, random_script(self._rng, self._rng.choice((1, 2, 3))))

    def _operation(self, kind, name, detail):
        self._times[name] += 1
        return Operation(kind, name if self._times[name] == 1 else f"{name}:{self._times[name]}", detail)


def _function(rounds, call):
    async def function(ctx):
        notes, given = [], {}

        async def perform(kind, key, detail):
            match kind:
                case "step":
                    steps = ctx.options(name=key, retries=len(detail) - 1, timeout=TIMEOUT_S)
                    # A retry of the run cannot reuse a step whose arguments include the time.
                    now = ctx.now() if len(detail) > 1 else None
                    given[key] = await steps.step(call, detail, given, [notes, now, ctx.uuid()])
                case "sleep":
                    await ctx.sleep(detail)
                case "signal":
                    await ctx.wait_for_signal(key.partition(":")[0], timeout=detail)
                case _:
                    await (ctx.child if kind == "child" else ctx.start_child)(detail)

        async def follow(branch):
            for operation in branch:
                try:
                    await perform(*operation)
                    notes.append([operation.key, "completed"])
                except StepFailedError:
                    notes.append([operation.key, "failed"])

        for branches, is_race in rounds:
            tasks = [asyncio.create_task(follow(branch)) for branch in branches]
            await asyncio.wait(
                tasks, return_when=asyncio.FIRST_COMPLETED if is_race else asyncio.ALL_COMPLETED
            )
            for task in tasks:
                task.cancel()
        return notes

    return function


def _succeeds(operation, run):
    logged = run.state.steps[operation.key]
    if given_up(logged):
        return False
    if logged.is_reused:
        return True
    if operation.kind == "step":
        return succeeds(operation.detail)
    if operation.kind == "signal":
        return any(each.event.key == operation.key for each in run.logged(SignalReceived))
    return operation.kind != "child" or logged.status == "completed"
