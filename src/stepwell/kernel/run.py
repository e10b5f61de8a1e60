"""The rules of a run: what is logged when, for any driver.

The runtime calls the *inputs*, and a driver answers `advance` by calling the *operations*. Both only append
to `events` and `attempts`. The runtime commits the events, and only then performs the attempts.

Invariants: every change of state is an event; nothing is logged after the event that ends the run; a key
that has settled never begins again.
"""

import functools
import heapq
from collections import deque
from collections.abc import Callable
from typing import Concatenate, ParamSpec

from stepwell.kernel import events as e
from stepwell.kernel.durations import parse_duration_ms
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.operations import Attempt, Driver, Effect, Failure, Outcome, RunPolicy, Spawned, Success
from stepwell.kernel.state import RunState, StepStatus, Wait
from stepwell.kernel.values import Json

CRASHES_BEFORE_ISOLATION = 2
CRASHES_BEFORE_FAILURE = 5

_OWN_CODE = ""  # As a suspect: the driver itself.

_P = ParamSpec("_P")


class _EventLimitError(Exception):
    pass


def _input(method: Callable[Concatenate["Run", _P], None]) -> Callable[Concatenate["Run", _P], None]:
    """An ended run ignores its inputs, and any input may be the one that reaches `maxEvents`."""

    @functools.wraps(method)
    def guarded(run: "Run", /, *args: _P.args, **kwargs: _P.kwargs) -> None:
        if run.state.outcome is None:
            try:
                method(run, *args, **kwargs)
            except _EventLimitError:
                run.abort(
                    f"the run reached its limit of {run.policy.max_events:,} events (options.maxEvents)"
                )

    return guarded


class Run:
    def __init__(self, state: RunState, driver: Driver, policy: RunPolicy) -> None:
        self.state = state
        self.driver = driver
        self.policy = policy
        self.now_ms = state.at_ms
        """Set by the runtime before an input."""
        self.paused = False
        """Set by the runtime. A paused run takes mail, timers and outcomes, but begins nothing."""
        self.events: list[e.Event] = []
        self.attempts: list[Attempt] = []
        self.running: set[str] = set()
        """The keys whose effect is in flight."""
        self.suspects: deque[str] = deque()
        """Keys that keep dying with their process. Each begins only through `isolate`."""
        self.meters: dict[str, StepMetrics] = {}
        """What attempts in flight have counted so far. The runtime adds one when a step first counts."""
        self.cut_off: list[str] = []
        """Keys whose attempt is no longer wanted, for the runtime to stop."""
        self.orphans: list[str] = []
        """Children that are no longer awaited, for the runtime to cancel."""
        self.misfit: Wait | None = None
        """Set when the driver's code does not fit the log. Nothing more begins under that code."""
        self._timers = [(w.until_ms, w.key) for w in state.waits.values() if w.until_ms is not None]
        heapq.heapify(self._timers)

    # What the runtime asks

    @property
    def has_ready(self) -> bool:
        has_work = self.state.started_ms is None or bool(self.suspects) or self.driver.has_ready
        return has_work and self.misfit is None

    @property
    def keeps_turn(self) -> bool:
        """Whether parking keeps the turn. Back-off does, so that a later run cannot overtake a retry."""
        return self.policy.holds_turn or any(wait.type == "retry" for wait in self.state.waits.values())

    @property
    def wake_ms(self) -> int | None:
        """When `tick` next has something to do."""
        timer = self._next_timer()
        deadline_ms = self._deadline_ms()
        return deadline_ms if timer is None or deadline_ms is None else min(timer[0], deadline_ms)

    # Inputs

    @_input
    def recover(self, crashed: bool) -> None:
        """Take over a log from a node that left. Attempts in flight run again, and use no retry."""
        unsettled = [(key, step) for key, step in self.state.steps.items() if step.ended_ms is None]
        if (
            crashed
            and self.policy.has_own_code
            and all(s.status is not StepStatus.RUNNING for _, s in unsettled)
        ):
            if self.state.crashes < CRASHES_BEFORE_ISOLATION or self.state.is_isolated:
                self._append(e.RunInterrupted())
            if self.state.crashes >= CRASHES_BEFORE_FAILURE:
                self.abort(f"its process died {self.state.crashes} times while its own code ran")
                return
            if self.state.crashes >= CRASHES_BEFORE_ISOLATION:
                self.suspects.append(_OWN_CODE)
        for key, step in unsettled:
            if step.status is StepStatus.RUNNING:
                self._log(e.StepInterrupted(key, step.attempt, crashed))
            elif step.status is StepStatus.WAITING and key not in self.state.waits:
                self._settle(key, Success(step.output))  # The log stops between a wait's end and its step's.
            if step.status is not StepStatus.PENDING:
                continue
            if step.crashes < CRASHES_BEFORE_FAILURE:
                self._make_ready(key)
            else:
                error = f"its process died {step.crashes} times while it ran, so it is not run again"
                self._settle(key, Failure(error, retryable=False))
        for name in self.state.waiters:
            self._match_signal(name)

    @_input
    def receive(self, mail: e.Mail) -> None:
        """Log mail as of when it was sent, so that a late owner does not turn a timely signal late."""
        self.tick(mail.at_ms - 1)
        if self.state.outcome is not None:
            return
        if isinstance(mail, e.RunCancelled):
            self._stop(mail, "cancelled", lambda key, _: e.StepCancelled(key))
        elif isinstance(mail, e.ChildEnded):
            if (wait := self.state.waits.get(mail.key)) and wait.name == mail.run_id:
                result = Success({"runId": mail.run_id, "output": mail.output})
                self._settle(mail.key, result if mail.error is None else Failure(mail.error))
        elif mail.idempotency_key not in self.state.signal_keys:
            self._log(mail)
            self._match_signal(mail.name)

    @_input
    def tick(self, until_ms: int) -> None:
        """Fire every timer due by `until_ms`. All mail sent before then must have been received."""
        deadline_ms = self._deadline_ms()
        if deadline_ms is None:
            return
        while (timer := self._next_timer()) and timer[0] <= min(until_ms, deadline_ms):
            heapq.heappop(self._timers)
            self._fire(self.state.waits[timer[1]])
        if deadline_ms <= until_ms:
            limit_ms = self.policy.execution_timeout_ms
            self.abort(f"the run timed out after {limit_ms:,} ms (options.executionTimeout)")

    @_input
    def finish(self, key: str, outcome: Outcome) -> None:
        """Record how an attempt ended."""
        self.running.remove(key)
        self._settle(key, outcome)

    @_input
    def report(self, key: str, line: str, scrubbed: bool, data: Json = None) -> None:
        """A line from an attempt that is over is dropped: logging it would end the step's back-off."""
        if key in self.running:
            self._log(e.StepReported(key, line, scrubbed, data))

    def start(self) -> None:
        if self.state.started_ms is None and self.state.outcome is None:
            self._append(e.RunStarted())

    @_input
    def advance(self) -> None:
        if self.state.started_ms is None:
            if self.paused:
                return
            self.start()
        if self.misfit is None:
            self.driver.advance(self)

    @_input
    def isolate(self) -> None:
        """Begin the first suspect. The runtime calls this when nothing else runs on its node."""
        if self.suspects[0] != _OWN_CODE:
            self.driver.begin(self, self.suspects.popleft())
        elif not self.state.is_isolated:
            self._append(e.RunIsolated())  # The runtime commits this, and then calls again.
        else:
            self.suspects.popleft()
            self.paused = False
            self.advance()

    def leave_isolation(self) -> bool:
        """For an owner that runs the whole run alone by itself. Returns whether it must."""
        if _OWN_CODE in self.suspects and not self.state.is_isolated:
            self._append(e.RunIsolated())
        suspects, self.suspects = self.suspects, deque()
        return bool(suspects)

    def abort(self, error: str) -> None:
        """End the run now: started steps fail and the rest are skipped, whatever their policy."""
        if self.state.outcome is None:
            self._stop(e.RunFailed(error, None), "limit", lambda key, n: e.StepFailed(key, error, n))

    # Operations

    def step(self, key: str, effect: Effect) -> None:
        """Begin an attempt at an effect. A `Child` is the effect that creates a run."""
        number = self._start(key)
        self.running.add(key)
        self.attempts.append(Attempt(key, number, effect, self.driver.policy(key).timeout_s))

    def timer(self, key: str, duration: str | float, duration_ms: int) -> None:
        self._start(key)
        self._wait(e.WaitCreated(key, duration, self.now_ms + duration_ms))

    def signal(self, key: str, name: str) -> None:
        self._start(key)
        self._wait(e.SignalWaiting(key, name, self._timeout_at_ms(key)))
        self._match_signal(name)

    def resolve(self, key: str, outcome: Outcome) -> None:
        """Record a step that has no effect, and so waits for no commit."""
        self._start(key)
        self._settle(key, outcome)

    def skip(self, key: str, reason: str) -> None:
        self._log(e.StepSkipped(key, reason))
        self.driver.on_settled(key)

    def cancel(self, key: str) -> None:
        """Give up a key that has begun and not settled."""
        self._let_go(key)
        self._log(e.StepCancelled(key, metrics=self._used(key)))
        self.driver.on_settled(key)

    def pin(self, stages: tuple[e.PinnedStage, ...]) -> None:
        self._append(e.RunPlanned(stages))

    def await_code(self, key: str, reason: str) -> None:
        """Go no further, until a node comes whose code fits the log."""
        self.misfit = Wait("code", key, None, reason)
        self.suspects.clear()

    def end(self, output: Json, error: str | None = None, *, skipped: str | None = None) -> None:
        self._append(e.RunCompleted(output, skipped) if error is None else e.RunFailed(error, output))

    # The rules behind them

    def _start(self, key: str) -> int:
        step = self.state.steps.get(key)
        assert step is None or step.ended_ms is None, f"{key} has settled"
        number = 1 if step is None else step.attempt + (step.status is StepStatus.WAITING)
        policy = self.driver.policy(key)
        self._log(e.StepStarted(key, number, policy.name or key, policy.type, policy.digest))
        return number

    def _settle(self, key: str, outcome: Outcome) -> None:
        used = self._used(key) if self.meters else None
        if isinstance(outcome, Success):
            output, scrubbed = outcome.output, outcome.scrubbed
            self._log(e.StepCompleted(key, output, scrubbed, outcome.cached, outcome.skips, metrics=used))
        elif isinstance(outcome, Spawned):
            self._wait(e.ChildStarted(key, outcome.run_id, self._timeout_at_ms(key)))
            return
        else:
            policy, attempt = self.driver.policy(key), self.state.steps[key].attempt
            error, trace, scrubbed = outcome.error, outcome.trace, outcome.scrubbed
            if outcome.retryable and attempt <= policy.retries:
                resume_at_ms = self.now_ms + policy.backoff_ms(attempt)
                self._wait(e.StepRetrying(key, error, attempt, resume_at_ms, trace, scrubbed, metrics=used))
                return
            how = (trace, scrubbed, outcome.cause, outcome.timed_out)
            self._log(e.StepFailed(key, error, attempt, policy.continues, *how, metrics=used))
        self.driver.on_settled(key)

    def _used(self, key: str) -> StepMetrics | None:
        meter = self.meters.pop(key, None)
        return meter and meter.checked()

    def _timeout_at_ms(self, key: str) -> int | None:
        timeout_s = self.driver.policy(key).timeout_s
        return None if timeout_s is None else self.now_ms + parse_duration_ms(timeout_s)

    def _let_go(self, key: str) -> None:
        """Have the runtime stop whatever is under way for this key."""
        if key in self.running:
            self.running.remove(key)
            self.cut_off.append(key)
        elif (wait := self.state.waits.get(key)) and wait.type == "child":
            self.orphans.append(wait.name)
        elif key in self.suspects:
            self.suspects.remove(key)

    def _make_ready(self, key: str) -> None:
        if self.state.steps[key].crashes >= CRASHES_BEFORE_ISOLATION:
            self.suspects.append(key)
        else:
            self.driver.on_ready(key)

    def _wait(self, event: e.StepEvent) -> None:
        self._log(event)
        if (until_ms := self.state.waits[event.key].until_ms) is not None:
            heapq.heappush(self._timers, (until_ms, event.key))

    def _next_timer(self) -> tuple[int, str] | None:
        while self._timers:
            until_ms, key = self._timers[0]
            if (wait := self.state.waits.get(key)) and wait.until_ms == until_ms:
                return until_ms, key
            heapq.heappop(self._timers)  # Its wait ended early.
        return None

    def _fire(self, wait: Wait) -> None:
        assert wait.until_ms is not None
        if wait.type == "retry":
            self._make_ready(wait.key)
        elif wait.type == "delay":
            self._log(e.WaitCompleted(wait.key, wait.duration, wait.until_ms))
            self._settle(wait.key, Success(None))
        else:
            self._let_go(wait.key)
            lack = f"no signal '{wait.name}'" if wait.type == "signal" else f"run {wait.name} unfinished"
            self._settle(
                wait.key, Failure(f"timed out after {wait.duration:,.13g} s with {lack}", timed_out=True)
            )

    def _match_signal(self, name: str) -> None:
        """Give the oldest signal to the longest waiter."""
        signals, waiters = self.state.signals.get(name), self.state.waiters.get(name)
        if signals and waiters:
            key, data = next(iter(waiters)), signals[0]
            self._log(e.SignalReceived(key, name))
            self._settle(key, Success(data))

    def _deadline_ms(self) -> int | None:
        started_ms = self.state.started_ms
        return None if started_ms is None else started_ms + self.policy.execution_timeout_ms

    def _stop(self, ending: e.Event, reason: str, end_step: Callable[[str, int], e.AttemptEnded]) -> None:
        for key, step in self.state.steps.items():
            if step.ended_ms is None:
                self._let_go(key)
                event = end_step(key, step.attempt)
                event.metrics = self._used(key)
                self._append(event)
        keys = [stage.key for stage in self.state.stages] or self.driver.keys()
        for key in [key for key in keys if key not in self.state.steps]:
            self._append(e.StepSkipped(key, reason))
        self._append(ending)
        self.attempts.clear()
        self.suspects.clear()

    def _log(self, event: e.Event) -> None:
        """Append a step, wait or signal event: those that `maxEvents` counts."""
        run_events = 1 if self.state.started_ms is None else 2
        if self.state.seq - run_events >= self.policy.max_events:
            raise _EventLimitError
        self._append(event)

    def _append(self, event: e.Event) -> None:
        state = self.state
        assert state.outcome is None, "the run has ended"
        event.seq = state.seq + 1
        event.at_ms = self.now_ms if self.now_ms > state.at_ms else state.at_ms
        state.apply(event)
        self.events.append(event)
