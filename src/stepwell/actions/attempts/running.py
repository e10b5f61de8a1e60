"""Runs each attempt in a task, and records at most one outcome for it and no events after that."""

import asyncio
import contextlib
import math
import threading
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Raw

from stepwell.actions.attempts.call import Action, Call
from stepwell.actions.attempts.observers import Ending, Observers, type_of
from stepwell.actions.attempts.outcomes import failure, safe_text, success
from stepwell.actions.attempts.spans import begin_span, end_span, find_tracer
from stepwell.actions.attempts.stopwatch import Stopwatch
from stepwell.core.limits import Limits
from stepwell.core.values import Json, encode
from stepwell.kernel.operations import (
    Attempt,
    Deferred,
    Effect,
    Failure,
    Outcome,
    OverBudget,
    Spawned,
    Success,
)
from stepwell.kernel.protocols import AttemptHost
from stepwell.sharing import ATTEMPT, FairSemaphore, RareWarning

if TYPE_CHECKING:
    from opentelemetry.trace import Span, Tracer

_OUTCOMES = (Success, Spawned, Deferred)
_LARGE_REPLIES = 32


class LiveRun:
    """A run that is loaded in memory, with its identifiers and its running attempts."""

    def __init__(self, run: AttemptHost, db: str, run_id: str, lineage: str, lane: str | None = None) -> None:
        self.run = run
        self.db = db
        self.run_id = run_id
        self.lineage = lineage
        self.lane = lane
        self.in_flight: dict[str, RunningAttempt] = {}


_L = TypeVar("_L", bound=LiveRun)


class RunningAttempt(Call):
    task: asyncio.Task[None]
    timeout_s: float
    launched_s: float
    deadline_s: float
    span: "Span | None" = None
    has_timed_out = False
    _waits = 0
    _left_s = 0.0

    def __init__(self, attempts: "Attempts[Any]", live: Any, attempt: Attempt, started_ms: int) -> None:
        self.db, self.run_id, self.lineage, self.run = live.db, live.run_id, live.lineage, live.run
        self.key, self.attempt, self.effect = attempt.key, attempt.number, attempt.effect
        self.live = live
        self.started_ms = started_ms
        self.attempts = attempts

    def report(self, line: str, data: object = None) -> None:
        self.attempts.report(self, line, data)

    @contextlib.contextmanager
    def off_the_clock(self, *, afresh: bool = True) -> Iterator[None]:
        """Pause the time-out. When the last pause ends, it restarts if `afresh`, or else resumes."""
        stopwatch = self.attempts.stopwatch
        if not self._waits:
            self._left_s, self.deadline_s = self.deadline_s - stopwatch.start(), math.inf
        self._waits += 1
        try:
            yield
            if afresh:
                self._left_s = self.timeout_s
        finally:
            self._waits -= 1
            if not self._waits and not self.task.get_loop().is_closed():
                self.deadline_s = stopwatch.start() + self._left_s

    @property
    def large_replies(self) -> FairSemaphore:
        return self.attempts.large_replies

    def give_up(self, outcome: Outcome) -> None:
        """End the attempt with this outcome, in a way that the step's code cannot catch."""
        self.attempts.interrupt(self, outcome)

    def stop(self) -> None:
        self.tell_to_stop()
        self.task.cancel()


class Attempts(Generic[_L]):
    def __init__(
        self,
        actions: Mapping[type[Effect], Action],
        limits: Limits,
        clock: Callable[[], int],
        holds_lease: Callable[[], bool],
        on_change: Callable[[_L], None],
        observers: Observers | None = None,
    ) -> None:
        self.webhook_logs: list[tuple[str, str, Raw]] = []
        """The HTTP request logs to write in the next commit."""
        self._actions = actions
        self._limits = limits
        self._clock = clock
        self._holds_lease = holds_lease
        self._on_change = on_change
        self._observers = (observers or Observers()).attempts
        self._tracer: Tracer | None = None
        self._loop = asyncio.get_running_loop()
        self._thread = threading.get_ident()
        self.stopwatch = Stopwatch(self.time_out)
        self.large_replies = FairSemaphore(
            _LARGE_REPLIES, f"{_LARGE_REPLIES} large replies are being read, so further ones wait"
        )
        self._lease_warning = RareWarning()
        self._in_flight: dict[RunningAttempt, None] = {}
        self._closed = False

    def launch(self, live: _L, attempts: list[Attempt], now_ms: int) -> None:
        """Call only once their `step_started` events are committed."""
        now_s, launched_s = self.stopwatch.start(), self._loop.time() if self._observers else 0
        self._tracer = self._tracer or find_tracer()
        for attempt in attempts:
            if attempt.key in live.run.running and not self._closed:
                action = self._actions[type(attempt.effect)]
                running = RunningAttempt(self, live, attempt, now_ms)
                running.timeout_s = action.timeout_s(attempt.effect, attempt.timeout_s)
                running.launched_s, running.deadline_s = launched_s, now_s + running.timeout_s
                running.task = self._loop.create_task(self._perform(running, action, attempt.effect))
                self._in_flight[running], live.in_flight[running.key] = None, running

    def close(self) -> None:
        """Stop every attempt, and leave those not yet launched to their run's next owner."""
        self._closed = True
        for running in list(self._in_flight):
            self._abandon(running)

    def cut_off(self, live: _L) -> None:
        """Stop the attempts that the run no longer wants. Whatever they still return is discarded."""
        while live.run.cut_off:
            if running := live.in_flight.get(live.run.cut_off.pop()):
                self._abandon(running)

    def interrupt(self, running: RunningAttempt, outcome: Outcome) -> None:
        if running in self._in_flight:
            self._finish(running, outcome)
            running.stop()

    def time_out(self, now_s: float) -> bool:
        """End the attempts that are past their deadline, and return whether any are still running."""
        for running in [running for running in self._in_flight if running.deadline_s <= now_s]:
            error, wait_ms = f"timed out after {running.timeout_s:g} s", running.retry_after_ms
            running.has_timed_out = True
            self.interrupt(running, Failure(error, timed_out=True, in_doubt=True, retry_after_ms=wait_ms))
        return bool(self._in_flight)

    def report(self, running: RunningAttempt, line: str, data: object) -> None:
        (line, masked), checked = safe_text(line, running), success(data, running, self._limits)
        if threading.get_ident() == self._thread:
            self._log_report(running, line, masked or checked.scrubbed, checked.output)
            return
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(
                self._log_report, running, line, masked or checked.scrubbed, checked.output
            )

    def _log_report(self, running: RunningAttempt, line: str, scrubbed: bool, data: Json) -> None:
        if running in self._in_flight:
            running.run.now_ms = self._clock()
            running.run.report(running.key, line, scrubbed, data)
            self._on_change(running.live)

    async def _perform(self, running: RunningAttempt, action: Action, effect: Effect) -> None:
        if not self._holds_lease():
            await self._await_lease(running)
        if self._tracer:
            running.span = begin_span(self._tracer, running, type_of(effect))
        outcome: Outcome
        token = ATTEMPT.set(running)
        try:
            try:
                result = await action.perform(effect, running)
                running.in_doubt = True  # The effect has happened, even if its result cannot be stored.
            finally:
                if running.facades and not self._loop.is_closed():
                    await _close_facades(running)
            outcome = result if isinstance(result, _OUTCOMES) else success(result, running, self._limits)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Even sys.exit() in a function fails only its step.
            # A task that is cancelled or closed from outside, as when the loop is torn down, has not failed.
            if self._loop.is_closed() or (
                isinstance(error, asyncio.CancelledError) and running.task.cancelling()
            ):
                raise
            outcome = failure(error, running)
        ATTEMPT.reset(token)  # This avoids a reference cycle between the task and its attempt.
        if running in self._in_flight:
            self._finish(running, outcome)

    async def _await_lease(self, running: RunningAttempt) -> None:
        """Wait for the lease to be renewed. If another node has taken the run, this task is cancelled."""
        self._lease_warning.log("steps wait to begin, since the lease has not been renewed in time")
        with running.off_the_clock():
            while not self._holds_lease():
                await asyncio.sleep(0.05)

    def _finish(self, running: RunningAttempt, outcome: Outcome) -> None:
        if isinstance(outcome, Failure):
            self._end_attempt(running, "timed_out" if outcome.timed_out else "failed", outcome.error)
        else:
            self._end_attempt(
                running, "completed" if isinstance(outcome, (Success, Spawned)) else "throttled", None
            )
        run, on_success = running.run, running.on_success if running.key in running.run.running else None
        run.now_ms = self._clock()
        run.finish(running.key, outcome)
        # Logging the outcome may have hit a limit and failed the step.
        if on_success and run.state.steps[running.key].error is None and type(outcome) is not OverBudget:
            on_success()
        self._on_change(running.live)

    def _end_attempt(self, running: RunningAttempt, ending: Ending, error: str | None) -> None:
        del self._in_flight[running], running.live.in_flight[running.key]
        running.is_wanted = False
        if running.span:
            end_span(running.span, ending)
        for observe in self._observers:
            observe(type_of(running.effect), ending, self._loop.time() - running.launched_s)
        if log := running.webhook_log:
            log.error, log.duration_ms = error, max(0, self._clock() - running.started_ms)
            log.created_at = datetime.fromtimestamp(running.started_ms / 1000, UTC)
            self.webhook_logs.append((running.db, running.run_id, Raw(encode(log))))

    def _abandon(self, running: RunningAttempt) -> None:
        self._end_attempt(running, "abandoned", "abandoned before it finished")
        running.stop()


async def _close_facades(running: RunningAttempt) -> None:
    for facade in running.facades.values():
        if close := getattr(facade, "aclose", None):
            await close()
