"""What is logged when an attempt begins or ends, a timer fires, or a run is stopped. `run` builds on these.

Invariants: every change of state is an event; nothing is logged after the event that ends the run; a key
that has settled never begins again.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

from stepwell.core.durations import parse_duration_ms
from stepwell.kernel import events as e
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.operations import (
    Attempt,
    Failure,
    Outcome,
    OverBudget,
    Policy,
    RunPolicy,
    Spawned,
    Success,
)
from stepwell.kernel.protocols import Driver
from stepwell.kernel.snapshot import UNDO
from stepwell.kernel.state import RunState, StepStatus, Wait
from stepwell.kernel.timers import Timers

CRASHES_BEFORE_SUSPICION = 2
CRASHES_BEFORE_ISOLATION = 4
CRASHES_BEFORE_FAILURE = 6
CLOCK_JUMP_MS = 2000
"""Two readings of the clock that disagree by more than this show a jump, and not a drift or a delay."""


class EventLimitError(Exception):
    pass


class Rules:
    def __init__(self, state: RunState, driver: Driver[Any], policy: RunPolicy, seed: str = "") -> None:
        """`seed` makes its jitter differ from other runs'."""
        self.state = state
        self.driver = driver
        self.policy = policy
        self.now_ms = state.at_ms
        """Set by the runtime before an input."""
        self.clock: Callable[[], int] | None = None
        """Set by a runtime whose clock may jump, and whose other runs wait while this one computes."""
        self.paused = False
        """Set by the runtime. A paused run takes mail, timers and outcomes, but begins nothing."""
        self.wants_more = False
        """Whether the runtime should advance it again after the next commit, even if nothing happens."""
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
        self._resuming: dict[str, str] = {}
        """For keys that are about to begin, the key in the earlier run that each resumes."""
        self._seed = seed
        self._timers = Timers(state)
        self._yield_at_ms = 0

    # Attempts

    def _start(self, key: str, reuses: str | None = None, code: str | None = None) -> tuple[int, Policy]:
        step, number = self.state.steps.get(key), 1
        if step is not None:
            assert step.ended_ms is None, f"{key} has settled"
            number = step.attempt + (key in self.state.waits and self.state.waits[key].type == "retry")
        policy = self.driver.policy(key)
        resumes = self._resuming.pop(key, None)
        name = policy.name or key
        self._log(e.StepStarted(key, number, name, policy.type, policy.digest, resumes, reuses, code))
        return number, policy

    def complete_next_reused(self) -> None:
        """Complete the operations that are next in the reuse queue, if there are any.

        A driver calls this once the workflow has seen every result and asked for all that it can.
        """
        if self.state.inheritance:
            for key in self.state.inheritance.queue.pop_next():
                self._complete_reused(key)

    def _complete_reused(self, key: str) -> None:
        assert self.state.inheritance is not None
        start = self.state.inheritance.queue.starts[key]
        earlier = self.state.inheritance.results.by_key[start.reuses or ""]
        self._settle(key, Success(earlier.output, code=start.code, reused=earlier.key, hints=earlier.hints))

    def _settle(self, key: str, outcome: Outcome) -> None:
        used = self._used(key) if self.meters else None
        if isinstance(outcome, Success):
            self._log(
                e.StepCompleted(
                    key,
                    outcome.output,
                    outcome.scrubbed,
                    outcome.cached,
                    outcome.skips,
                    outcome.code,
                    outcome.reused,
                    outcome.hints,
                    metrics=used,
                )
            )
        elif isinstance(outcome, Failure):
            if self._fail(key, outcome, used):
                return
        else:
            if isinstance(outcome, Spawned):
                self._wait(e.ChildStarted(key, outcome.run_id, self._timeout_at_ms(key)))
            elif isinstance(outcome, OverBudget):
                in_doubt = self.driver.policy(key).undoable
                why = (outcome.run_id, outcome.reason, outcome.error or self.state.steps[key].earlier_error)
                self._log(e.BudgetReached(key, *why, metrics=used, in_doubt=in_doubt))
                if outcome.changes_seen != self.state.budget_changes:
                    self._change_budget()
            else:
                self._wait(e.StepThrottled(key, outcome.until_ms))
            if self._is_overtaken(key):
                self._cancel(key)
            return
        self.driver.on_settled(key)

    def _fail(self, key: str, failure: Failure, used: StepMetrics | None) -> bool:
        """Returns whether it will be tried again."""
        policy, attempt = self.driver.policy(key), self.state.steps[key].attempt
        error, trace, scrubbed = failure.error, failure.trace, failure.scrubbed
        in_doubt = failure.in_doubt
        if failure.retryable and attempt <= policy.retries and not self._is_overtaken(key):
            delay_ms = max(policy.backoff.wait_ms(attempt, f"{self._seed}/{key}"), failure.retry_after_ms)
            how = (self.now_ms + delay_ms, trace, scrubbed)
            self._wait(e.StepRetrying(key, error, attempt, *how, metrics=used, in_doubt=in_doubt))
            return True
        why = (trace, scrubbed, failure.cause, failure.timed_out)
        self._log(e.StepFailed(key, error, attempt, policy.continues, *why, metrics=used, in_doubt=in_doubt))
        return False

    def _cancel(self, key: str) -> None:
        if self.state.is_queued_for_reuse(key):  # Its effect has already happened.
            self._complete_reused(key)
            return
        self._let_go(key)
        self._log(e.StepCancelled(key, metrics=self._used(key)))
        self.driver.on_settled(key)

    def _used(self, key: str) -> StepMetrics | None:
        meter = self.meters.pop(key, None)
        return meter and meter.checked()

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
        if self.state.steps[key].crashes >= CRASHES_BEFORE_SUSPICION:
            self.suspects.append(key)
        else:
            self.driver.on_ready(key)

    def _tell_progress(self, key: str) -> None:
        """So that a reader can pass over a group's inner events, however many they are."""
        step = self.state.steps[key]
        if (items := step.items) and items.told != items.ended and not e.is_inner_key(key):
            self._append(
                e.GroupProgressed(key, items.completed, items.failed, step.metrics and step.metrics.copy())
            )

    # Waits

    def _timeout_at_ms(self, key: str) -> int | None:
        timeout_s = self.driver.policy(key).timeout_s
        return None if timeout_s is None else self.now_ms + parse_duration_ms(timeout_s)

    def _wait(self, event: e.StepEvent) -> None:
        self._log(event)
        if (until_ms := self.state.waits[event.key].until_ms) is not None:
            self._timers.add(until_ms, event.key)

    def _notice_rewind(self) -> None:
        """`now_ms` may just be stale, so this reads the clock afresh."""
        if self.clock and (now_ms := self.clock()) < self.state.clock_ms - CLOCK_JUMP_MS:
            self._append(e.ClockMovedBack(now_ms))
            self._timers.rewind()

    def _fire(self, wait: Wait) -> None:
        assert wait.until_ms is not None
        if wait.type in ("retry", "rate", "budget"):
            self._make_ready(wait.key)
        elif wait.type == "delay":
            self._log(e.WaitCompleted(wait.key, wait.duration, wait.until_ms))
            self._settle(wait.key, Success(None))
        else:
            self._let_go(wait.key)
            lacks = {"signal": f"no signal '{wait.name}'", "approval": "no answer"}
            lack = lacks.get(wait.type, f"run {wait.name} unfinished")
            error = f"timed out after {wait.duration:,.13g} s with {lack}"
            self._settle(wait.key, Failure(error, timed_out=True, in_doubt=wait.type == "child"))

    def _change_budget(self) -> None:
        """Each wait for a budget becomes a timer that is due, once: its step may be ready and not begun."""
        woken = self.state.waits_at_cap()
        self._log(e.BudgetChanged())
        for wait in woken:
            self._timers.add(self.state.at_ms, wait.key)

    def _match_signal(self, name: str) -> None:
        """Give the oldest signal to the longest waiter."""
        signals, waiters = self.state.signals.get(name), self.state.waiters.get(name)
        if signals and waiters:
            key, signal = next(iter(waiters)), signals[0]
            self._log(e.SignalReceived(key, name))
            self._settle(key, Success(signal.data, hints=signal.hints))

    @property
    def deadline_ms(self) -> int | None:
        """When the run times out."""
        if self.state.started_ms is None or self.state.unwinding:
            return None
        return self.state.started_ms + self.policy.execution_timeout_ms

    # Endings

    def _stop(
        self,
        ending: e.RunFailed | e.RunCancelled,
        reason: str,
        end_step: Callable[[str, int], e.AttemptEnded],
    ) -> None:
        """Undos come last, so they wait for attempts that can be undone, and for children to stop."""
        unwinds, unlaunched = self._must_unwind(), {attempt.key for attempt in self.attempts}
        for key, step in self.state.steps.items():
            if step.ended_ms is not None:
                continue
            has_begun = step.status is StepStatus.RUNNING and key not in unlaunched
            in_doubt = unwinds and has_begun and self.driver.policy(key).undoable
            if in_doubt and key in self.running:
                continue
            self._let_go(key)
            if not (unwinds and (wait := self.state.waits.get(key)) and wait.type == "child"):
                self._tell_progress(key)
                event = end_step(key, step.attempt)
                is_cut_off = has_begun and not step.items and isinstance(event, e.StepFailed)
                event.metrics, event.in_doubt = self._used(key), in_doubt or is_cut_off
                self._append(event)
        keys = [stage.key for stage in self.state.stages] or self.driver.keys()
        for key in [key for key in keys if key not in self.state.steps]:
            self._append(e.StepSkipped(key, reason))
        self.attempts.clear()
        self.suspects.clear()
        self._end_badly(ending, unwinds)

    def _end_badly(self, ending: e.RunFailed | e.RunCancelled, unwinds: bool) -> None:
        if not unwinds:
            self._append(ending)
            return
        self._append(e.RunUnwinding(ending.error, ending.output if isinstance(ending, e.RunFailed) else None))
        self.wants_more = True

    def _must_unwind(self) -> bool:
        if not self.policy.has_undo or self.state.unwinding:
            return False
        begun = (key for key, step in self.state.steps.items() if step.started_ms is not None)
        return any(self.driver.policy(key).undoable for key in begun)

    def _is_overtaken(self, key: str) -> bool:
        """Whether the run was stopped with this attempt in flight. If so, it is the step's last."""
        return self.state.unwinding is not None and not key.endswith(UNDO)

    # The log

    def _log(self, event: e.Event) -> None:
        """Append a step, wait or signal event: those that `maxEvents` counts."""
        run_events = 1 if self.state.started_ms is None else 2
        if (excess := self.state.seq - run_events - self.policy.max_events) >= 0 and not self.state.unwinding:
            inheritance = self.state.inheritance
            if excess >= (inheritance.events if inheritance else 0):
                raise EventLimitError
        self._append(event)

    def _append(self, event: e.Event) -> None:
        state = self.state
        assert state.outcome is None, "the run has ended"
        event.seq = state.seq + 1
        event.at_ms = self.now_ms if self.now_ms > state.at_ms else state.at_ms
        state.apply(event)
        self.events.append(event)
