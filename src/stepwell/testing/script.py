"""Plays the people and systems that a run waits for, and notices when it waits for something else.

It goes by the run's log from the start, so on a new node it picks up where it was.
"""

import asyncio
import contextlib
import itertools
from collections.abc import Callable, Iterator

from stepwell.engine.engine import Engine
from stepwell.engine.views import Event, RunSummary
from stepwell.errors import ConflictError, StepwellError
from stepwell.graph.findings import suggest
from stepwell.testing.names import names_of
from stepwell.testing.record import Record
from stepwell.testing.spec import Approval, Signal, Spec

_FIXES = {
    "signal": "which the test does not send; add it to signals",
    "approval": "which the test does not answer; add it to approvals",
    "queue": "but no such workflow is loaded; give its folder under plugins, or mock the step",
}


class Script:
    def __init__(
        self, engine: Engine, spec: Spec, record: Record, clock: Callable[[], int], start_ms: int
    ) -> None:
        self._engine, self._spec, self._record = engine, spec, record
        self._clock, self._start_ms = clock, start_ms
        self._unclaimed: dict[int, Signal | Approval] = dict(enumerate([*spec.signals, *spec.approvals]))
        self._tasks = asyncio.TaskGroup()
        self._timers = 0

    async def play(self) -> None:
        """Until it is cancelled."""
        spec = self._spec
        async with self._tasks:
            for number, cue in list(self._unclaimed.items()):
                if isinstance(cue, Signal) and cue.at is not None:
                    self._tasks.create_task(
                        self._send(number, self._unclaimed.pop(number), spec.run_id, None)
                    )
            if spec.cancel_at is not None:
                self._tasks.create_task(self._cancel())
            self._tasks.create_task(self._follow(spec.run_id, None))
            await self._watch_for_stalls()

    async def _follow(self, run_id: str, child: str | None) -> None:
        async for event in self._engine.workflow.watch(run_id):
            if event.type == "child_started":
                run = await self._engine.workflow.summary(event.data["runId"])
                self._tasks.create_task(self._follow(run.run_id, run.workflow_name.removeprefix("pipeline.")))
            elif event.type in ("signal_waiting", "approval_requested"):
                self._claim(run_id, event, names_of(str(event.correlation_id), child))

    def _claim(self, run_id: str, wait: Event, names: list[str]) -> None:
        """Each cue answers one wait: the first that it fits."""
        signal = wait.data.get("name")
        self._record.waits.add(signal or names[0])
        fitting = (
            number
            for name in [*names, None]
            for number, cue in self._unclaimed.items()
            if cue.step == name and getattr(cue, "name", None) == signal
        )
        if (number := next(fitting, None)) is not None:
            self._tasks.create_task(self._send(number, self._unclaimed.pop(number), run_id, wait))
        elif "timeoutAt" in wait.data and not any(
            cue.name == signal and cue.at is not None for cue in self._spec.signals
        ):
            what = f"the signal '{signal}'" if signal else "an approval"
            self._record.hints.append(f"step '{names[0]}' waited for {what}, which the test does not script")

    async def _send(self, number: int, cue: Signal | Approval, run_id: str, wait: Event | None) -> None:
        since_ms = (
            self._start_ms
            if wait is None or cue.at is not None
            else round(wait.created_at.timestamp() * 1000)
        )
        await self._sleep_until(since_ms + (cue.at or cue.after or 0))
        is_repeat = number in self._record.sent
        self._record.sent.add(number)
        try:
            if isinstance(cue, Signal):
                await self._engine.workflow.send_signal(
                    run_id, cue.name, cue.data, idempotency_key=str(number)
                )
            elif wait is not None:
                by = cue.by or next(iter(wait.data.get("approvers", ())), "test")
                await self._engine.approvals.decide(
                    run_id, str(wait.correlation_id), cue.approved, cue.data, by=by
                )
        except StepwellError as error:
            if not (is_repeat and isinstance(error, ConflictError)):
                self._record.halt(f"{_describe(cue)} was refused: {error}")

    async def _cancel(self) -> None:
        await self._sleep_until(self._start_ms + self._spec.cancel_at)
        with contextlib.suppress(ConflictError):  # It has ended.
            await self._engine.workflow.cancel(self._spec.run_id)

    async def _sleep_until(self, due_ms: int) -> None:
        self._timers += 1
        await asyncio.sleep(max(due_ms - self._clock(), 0) / 1000)
        self._timers -= 1

    async def _watch_for_stalls(self) -> None:
        """Otherwise a forgotten approval would show only as a time-out, a year later."""
        awaits_timeout = "timed out after" in (self._spec.expect.error or "")
        for doublings in itertools.count():
            await asyncio.sleep(2**doublings + 0.0005)  # Between two milliseconds, when nothing else is due.
            runs = [run for run in await self._every_run() if not run.completed_at]
            waits = [wait for run in runs for wait in run.waiting_on or ()]
            if self._timers or not all(run.waiting_on for run in runs) or any(wait.until for wait in waits):
                continue
            for wait in waits:
                if wait.type not in ("child", "turn") and not (awaits_timeout and wait.type != "code"):
                    fix = _FIXES.get(wait.type, "which nothing in a test can give")
                    self._record.halt(f"the run waits for {wait.message}, {fix}")

    async def _every_run(self) -> list[RunSummary]:
        runs = list(page := await self._engine.workflow.list())
        while page.cursor:
            runs += (page := await self._engine.workflow.list(cursor=page.cursor))
        return runs


def unsent(spec: Spec, record: Record) -> Iterator[str]:
    for number, cue in enumerate([*spec.signals, *spec.approvals]):
        if number not in record.sent:
            name = cue.name if isinstance(cue, Signal) else cue.step
            fix = suggest(name, record.waits - {name}, "send it sooner, or remove it")
            yield f"{_describe(cue)} was never sent, since the run ended without it; {fix}"


def _describe(cue: Signal | Approval) -> str:
    return f"the signal '{cue.name}'" if isinstance(cue, Signal) else f"the answer to '{cue.step}'"
