"""A run's state: the fold over its log. The same fold serves a live run, recovery and every reader.

`apply` decides nothing and refuses nothing. The rules for what may be logged are in `run`.
"""

from collections import deque
from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from stepwell.kernel import events as e
from stepwell.kernel.values import Json


class RunStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    WAITING = "waiting"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class StepStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    WAITING = "waiting"
    COMPLETED = "completed"
    FAILED = "failed"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"


class Wait(Struct, frozen=True, gc=False):
    """What a waiting step waits for."""

    type: Literal["delay", "signal", "retry"]
    key: str
    until_ms: int | None
    name: str = ""
    """The signal's name."""
    duration: str | float = 0
    """The delay, as its author wrote it."""


class Step(Struct, gc=False):
    """The state of one key. `ended_ms` is set once it has settled."""

    status: StepStatus
    started_ms: int | None = None
    attempt: int = 0
    ended_ms: int | None = None
    output: Json = None
    error: str | None = None
    continued: bool = False
    crashes: int = 0


class RunState:
    def __init__(self, log: Iterable[e.Event] = ()) -> None:
        self.seq = 0
        self.at_ms = 0
        self.input: Json = None
        self.trigger: Json = None
        self.started_ms: int | None = None
        self.outcome: RunStatus | None = None
        """How the run ended. None until it has."""
        self.output: Json = None
        self.error: str | None = None
        self.first_failure: str | None = None
        """The first failed step that was not continued."""
        self.steps: dict[str, Step] = {}
        """Every key that has begun or been skipped."""
        self.waits: dict[str, Wait] = {}
        self.waiters: dict[str, dict[str, None]] = {}
        """By signal name, the keys that wait for it, longest first."""
        self.signals: dict[str, deque[Json]] = {}
        """By name, the data of signals that no step has taken, oldest first."""
        self.signal_keys: set[str] = set()
        for event in log:
            self.apply(event)

    def apply(self, event: e.Event) -> None:
        self.seq = event.seq
        self.at_ms = event.at_ms
        if isinstance(event, e.StepEvent):
            self._apply_to_step(event)
        elif isinstance(event, e.RunCreated):
            self.input, self.trigger = event.input, event.trigger
        elif isinstance(event, e.RunStarted):
            self.started_ms = event.at_ms
        elif isinstance(event, e.RunCompleted):
            self.outcome, self.output = RunStatus.COMPLETED, event.output
        elif isinstance(event, e.RunFailed):
            self.outcome, self.output, self.error = RunStatus.FAILED, event.output, event.error
        elif isinstance(event, e.RunCancelled):
            self.outcome = RunStatus.CANCELLED
        elif isinstance(event, e.SignalArrived):
            self.signals.setdefault(event.name, deque()).append(event.data)
            if event.idempotency_key is not None:
                self.signal_keys.add(event.idempotency_key)

    def _apply_to_step(self, event: e.StepEvent) -> None:
        key = event.key
        step = self.steps.get(key)
        if step is None:
            step = self.steps[key] = Step(StepStatus.PENDING)
        if key in self.waits:  # Whatever is logged next about a waiting step ends its wait.
            self._end_wait(key)

        if isinstance(event, e.StepStarted):
            step.status, step.attempt, step.error = StepStatus.RUNNING, event.attempt, None
            if step.started_ms is None:
                step.started_ms = event.at_ms
        elif isinstance(event, e.StepCompleted):
            step.status, step.ended_ms, step.output = StepStatus.COMPLETED, event.at_ms, event.output
        elif isinstance(event, e.StepFailed):
            step.status, step.ended_ms, step.error = StepStatus.FAILED, event.at_ms, event.error
            step.continued, step.output = event.continued, None
            if not event.continued and self.first_failure is None:
                self.first_failure = key
        elif isinstance(event, e.StepSkipped):
            step.status, step.ended_ms = StepStatus.SKIPPED, event.at_ms
        elif isinstance(event, e.StepCancelled):
            step.status, step.ended_ms = StepStatus.CANCELLED, event.at_ms
        elif isinstance(event, e.StepInterrupted):
            step.status = StepStatus.PENDING
            step.crashes += event.crashed
        elif isinstance(event, e.StepRetrying):
            step.status, step.error = StepStatus.WAITING, event.error
            self.waits[key] = Wait("retry", key, event.resume_at_ms)
        elif isinstance(event, e.WaitCreated):
            step.status = StepStatus.WAITING
            self.waits[key] = Wait("delay", key, event.resume_at_ms, duration=event.duration)
        elif isinstance(event, e.SignalWaiting):
            step.status = StepStatus.WAITING
            self.waits[key] = Wait("signal", key, event.timeout_at_ms, name=event.name)
            self.waiters.setdefault(event.name, {})[key] = None
        elif isinstance(event, e.SignalReceived):
            step.output = self.signals[event.name].popleft()

    def _end_wait(self, key: str) -> None:
        wait = self.waits.pop(key)
        if wait.type == "signal":
            del self.waiters[wait.name][key]
