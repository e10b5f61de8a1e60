"""A run, as the runtime and a driver see it.

The runtime calls the *inputs*, and a driver answers `advance` by calling the *operations*. Both only append
to `events` and `attempts`. The runtime commits the events, and only then performs the attempts.
"""

import functools
import math
from collections import deque
from collections.abc import Callable
from typing import TypeVarTuple

from stepwell.core.instants import instant, rfc3339
from stepwell.core.values import Json, encode, storable
from stepwell.kernel import events as e
from stepwell.kernel.budget import Budget
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.operations import Attempt, Effect, Failure, Outcome, Success
from stepwell.kernel.rules import (
    CLOCK_JUMP_MS,
    CRASHES_BEFORE_FAILURE,
    CRASHES_BEFORE_ISOLATION,
    EventLimitError,
    Rules,
)
from stepwell.kernel.state import StepStatus, Wait

_EVENTS_PER_SLICE = 2000
_ITEM_LENGTH = 2000
_MS_PER_SLICE = 50
_OWN_CODE = ""  # As a suspect: the driver itself.

_Arguments = TypeVarTuple("_Arguments")


def _input(method: Callable[["Run", *_Arguments], None]) -> Callable[["Run", *_Arguments], None]:
    """An ended run ignores its inputs, and any input may be the one that reaches `maxEvents`."""

    @functools.wraps(method)
    def guarded(run: "Run", /, *args: *_Arguments) -> None:
        if run.state.outcome is None:
            try:
                if run.now_ms < run.state.at_ms - CLOCK_JUMP_MS:
                    run._notice_rewind()
                method(run, *args)
            except EventLimitError:
                run.abort(
                    f"the run reached its limit of {run.policy.max_events:,} events (options.maxEvents)"
                )

    return guarded


class Run(Rules):
    is_dry_run = False
    """If so, nothing is performed, and a map goes through all its items however many fail."""

    # What the runtime asks

    @property
    def has_ready(self) -> bool:
        has_work = self.state.started_ms is None or bool(self.suspects) or self.driver.has_ready
        return has_work and self.misfit is None

    @property
    def keeps_turn(self) -> bool:
        """Whether parking keeps the turn. Back-off and rate limits do, so that no later run overtakes."""
        return self.policy.holds_turn or any(w.type in ("retry", "rate") for w in self.state.waits.values())

    @property
    def wake_ms(self) -> int | None:
        """When `tick` next has something to do."""
        if (timer_ms := self._timers.next_ms(self.now_ms)) is None:
            return self.deadline_ms
        return min(timer_ms, self.deadline_ms or timer_ms)

    @property
    def suspect_crashes(self) -> int:
        """The deaths that its first suspect has seen, or 0 if it has none."""
        if not self.suspects:
            return 0
        key = self.suspects[0]
        return CRASHES_BEFORE_ISOLATION if key == _OWN_CODE else self.state.steps[key].crashes

    @property
    def budget(self) -> Budget | None:
        """Its own. It may be under its ancestors' too."""
        origin = self.state.origin
        return origin.budget or (origin.work.budget if origin.work else None) or self.policy.budget

    # Inputs

    @_input
    def recover(self, crashed: bool) -> None:
        """Take over a log from a node that left. Attempts in flight run again, and use no retry."""
        unsettled = [(key, s) for key, s in self.state.steps.items() if s.ended_ms is None and not s.items]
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
            if self.state.is_queued_for_reuse(key):  # It has no attempt to interrupt.
                continue
            if step.status is StepStatus.RUNNING:
                self._log(e.StepInterrupted(key, step.attempt, crashed))
            elif step.status is StepStatus.WAITING and key not in self.state.waits:
                # The log stops between a wait's end and its step's.
                self._settle(key, Success(step.output, hints=step.hints))
            if step.status is not StepStatus.PENDING:
                continue
            if self._is_overtaken(key):
                self._cancel(key)
            elif step.crashes < CRASHES_BEFORE_FAILURE:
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
            if not self.state.unwinding:
                self._stop(mail, "cancelled", lambda key, _: e.StepCancelled(key))
        elif isinstance(mail, e.ApprovalDecided):
            if (wait := self.state.waits.get(mail.key)) and wait.type == "approval":
                self._settle(mail.key, _verdict(mail))
        elif isinstance(mail, e.ChildEnded):
            if (wait := self.state.waits.get(mail.key)) and wait.name == mail.run_id:
                self._end_as_child(mail)
        elif isinstance(mail, e.BudgetChanged):
            self._change_budget()
        elif mail.idempotency_key not in self.state.signal_keys:
            self._log(mail)
            self._match_signal(mail.name)

    def _end_as_child(self, child: e.ChildEnded) -> None:
        if child.error is None:
            self._settle(
                child.key, Success({"runId": child.run_id, "output": child.output}, hints=child.hints)
            )
        elif child.was_cancelled and self._is_overtaken(child.key):
            self._cancel(child.key)
        else:
            self._settle(child.key, Failure(child.error, retryable=not child.was_cancelled))

    @_input
    def tick(self, until_ms: int) -> None:
        """Fire every timer due by `until_ms`. All mail sent before then must have been received."""
        deadline_ms = self.deadline_ms or math.inf
        while wait := self._timers.pop_due(min(until_ms, deadline_ms), self.now_ms):
            self._fire(wait)
        if deadline_ms <= until_ms:
            limit_ms = self.policy.execution_timeout_ms
            self.abort(f"the run timed out after {limit_ms:,} ms (options.executionTimeout)")

    @_input
    def finish(self, key: str, outcome: Outcome) -> None:
        """Record how an attempt ended, unless it has been given up meanwhile."""
        if key in self.running:
            self.running.remove(key)
            self._settle(key, outcome)

    @_input
    def report(self, key: str, line: str, scrubbed: bool, data: Json) -> None:
        """A line from an attempt that is over is dropped: logging it would end the step's back-off."""
        if key in self.running:
            self._log(e.StepReported(key, line, scrubbed, data))

    def start(self) -> None:
        if self.state.started_ms is None and self.state.outcome is None:
            self._append(e.RunStarted())

    @_input
    def advance(self) -> None:
        self.wants_more, self._yield_at_ms = False, 0
        if self.state.started_ms is None:
            if self.paused:
                return
            self.start()
        if self.misfit is None:
            self.driver.advance(self)

    @_input
    def isolate(self) -> None:
        """Begin the first suspect. The runtime chooses when, and what may run beside it."""
        if self.suspects[0] != _OWN_CODE:
            self.driver.begin(self, self.suspects.popleft())
        elif not self.state.is_isolated:
            self._append(e.RunIsolated())  # The runtime commits this, and then calls again.
        else:
            self.suspects.popleft()
            self.paused = False
            self.advance()
            if 0 < self.suspect_crashes < CRASHES_BEFORE_ISOLATION:
                self.isolate()  # Until a step starts, the log would blame the run's own code for any death.

    def leave_isolation(self) -> bool:
        """For an owner that runs the whole run alone by itself. Returns whether it must."""
        if _OWN_CODE in self.suspects and not self.state.is_isolated:
            self._append(e.RunIsolated())
        suspects, self.suspects, steps = self.suspects, deque(), self.state.steps
        if any(key == _OWN_CODE or steps[key].crashes >= CRASHES_BEFORE_ISOLATION for key in suspects):
            return True
        for key in suspects:
            self.driver.on_ready(key)
        return False

    def abort(self, error: str) -> None:
        """Stop the run now: started steps fail and the rest are skipped, whatever their policy."""
        if self.state.outcome is None:
            self._stop(e.RunFailed(error, None), "limit", lambda key, n: e.StepFailed(key, error, n))

    # Operations

    def step(self, key: str, effect: Effect) -> None:
        """Begin an attempt at an effect. A `Child` is the effect that creates a run."""
        number, policy = self._start(key)
        self.running.add(key)
        self.attempts.append(Attempt(key, number, effect, policy.timeout_s))

    def timer(self, key: str, duration: str | float, duration_ms: int) -> None:
        self._start(key)
        self._wait(e.WaitCreated(key, duration, self.now_ms + duration_ms))

    def signal(self, key: str, name: str, schema: Json = None) -> None:
        self._start(key)
        self._wait(e.SignalWaiting(key, name, self._timeout_at_ms(key), schema))
        self._match_signal(name)

    def approval(self, key: str, message: str, approvers: tuple[str, ...], schema: Json) -> None:
        """Wait for a signal that is addressed to this key alone, and says who sent it."""
        self._start(key)
        self._wait(e.ApprovalRequested(key, message, approvers, schema, self._timeout_at_ms(key)))

    def open(self, key: str, total: int | None) -> None:
        """Begin a group: a step that is made of items, whose own steps have keys beneath its."""
        self._start(key)
        self._log(e.GroupStarted(key, total))

    def end_item(
        self,
        key: str,
        index: int,
        outcome: Success | Failure,
        used: StepMetrics | None,
        is_last: bool,
        item: Json = None,
    ) -> None:
        output, error = (outcome.output, None) if isinstance(outcome, Success) else (None, outcome.error)
        shown = None if error is None else _abridged(item)
        self._log(e.ItemEnded(key, index, output, error, used, is_last, shown))
        items = self.state.steps[key].items
        if items and (items.ended - items.told) * 100 >= (items.total or items.ended):
            self._tell_progress(key)

    def close(self, key: str, outcome: Success | Failure) -> None:
        if isinstance(outcome, Failure):
            outcome.in_doubt = self.driver.policy(key).undoable  # Its steps may have had their effects.
        self._tell_progress(key)
        self._settle(key, outcome)

    def must_yield(self) -> bool:
        """Whether a driver that could go on with no effect should let this much be committed first.

        It is bounded in time as well as in events, since a condition on large values can be slow.
        """
        if self.clock and not self.wants_more:
            now_ms = self.clock()
            self._yield_at_ms = self._yield_at_ms or now_ms + _MS_PER_SLICE
            self.wants_more = now_ms > self._yield_at_ms
        self.wants_more |= len(self.events) >= _EVENTS_PER_SLICE
        return self.wants_more

    def resolve(self, key: str, outcome: Outcome) -> None:
        """Record a step that has no effect, and so waits for no commit."""
        self._start(key)
        self._settle(key, outcome)

    def reuse(self, key: str, recipe: e.Recipe, *, is_ordered: bool, follows_fresh: bool) -> bool:
        """For a retry: complete a step with the earlier run's result, if that holds. Returns whether it did.

        If it did not, the driver must begin the step next.
        """
        inheritance = self.state.inheritance
        assert inheritance is not None
        earlier = inheritance.find_result(key, recipe, is_ordered=is_ordered, follows_fresh=follows_fresh)
        if earlier is None:
            self.resume_step(key, recipe, is_ordered=is_ordered)
            return False
        if earlier.key in inheritance.resumables.by_key:  # A later retry may have to run it again.
            self._resuming[key] = earlier.key
        if self.driver.policy(key).digest:  # A workflow's operation waits for `complete_next_reused`.
            self._start(key, earlier.key, recipe.code)
        else:
            self.resolve(key, Success(earlier.output, code=recipe.code, reused=earlier.key))
        return True

    def decline_reuse(self, key: str) -> None:
        """For a retry: the step that begins next may not be the earlier one. Only a dry run notes that."""

    def resume_step(self, key: str, recipe: e.Recipe, *, is_ordered: bool = False) -> None:
        """For a retry: give the step that begins next its earlier idempotency key or child, if it has one."""
        assert self.state.inheritance is not None
        if earlier := self.state.inheritance.find_resumable(key, recipe, is_ordered=is_ordered):
            self._resuming[key] = earlier.key

    def skip(self, key: str, reason: str) -> None:
        self._log(e.StepSkipped(key, reason))
        self.driver.on_settled(key)

    def cancel(self, key: str) -> None:
        """Give up a key that has begun and not settled."""
        self._cancel(key)

    def pin(self, stages: tuple[e.PinnedStage, ...]) -> None:
        self._append(e.RunPlanned(stages))

    def await_code(self, key: str, reason: str) -> None:
        """Go no further, until a node comes whose code fits the log."""
        self.misfit = Wait("code", key, None, reason)
        self.suspects.clear()

    def end(
        self, output: Json, error: str | None = None, *, skipped: str | None = None, hints: Json = None
    ) -> None:
        if error is None:
            self._append(e.RunCompleted(output, skipped, hints if self.state.origin.awaited_by else None))
        else:
            self._end_badly(e.RunFailed(error, output), self._must_unwind())

    def end_unwinding(self, trouble: str | None) -> None:
        """End as the run was going to, now that its steps are undone. `trouble` names undos that failed."""
        cause = self.state.unwinding
        assert cause is not None
        error = "; ".join(filter(None, [cause.error, trouble]))
        self._append(e.RunCancelled(trouble) if cause.error is None else e.RunFailed(error, cause.output))


def _abridged(value: Json) -> Json:
    text = encode(value).decode()
    return value if len(text) <= _ITEM_LENGTH else storable(text, _ITEM_LENGTH)


def _verdict(answer: e.ApprovalDecided) -> Success | Failure:
    if answer.approved:
        return Success(
            {"approved": True, "by": answer.by, "at": rfc3339(instant(answer.at_ms)), "data": answer.data}
        )
    said = "" if answer.data is None else f": {encode(answer.data).decode()}"
    return Failure(storable(f"rejected by {answer.by}{said}"), retryable=False)
