"""The attempts in flight on a node: a task for each, one outcome at most, and nothing after that."""

import asyncio
import contextlib
import math
import threading
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from msgspec import Raw

from stepwell.actions.base import Action, Call
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Attempt, Effect, Failure, Outcome, Success
from stepwell.kernel.values import encode
from stepwell.runtime.outcomes import failure, safe_text, success
from stepwell.runtime.owned import OwnedRun
from stepwell.runtime.stopwatch import Stopwatch
from stepwell.store.batch import NewRun


class Flight(Call):
    task: asyncio.Task[None]
    timeout_s: float
    deadline_s: float
    child: NewRun | None = None
    """A run to create if the attempt succeeds."""

    def __init__(self, attempts: "Attempts", owned: OwnedRun, attempt: Attempt, started_ms: int) -> None:
        row = owned.row
        self.db, self.run_id, self.lineage = row.db, row.run_id, row.lineage
        self.key, self.attempt = attempt.key, attempt.number
        self.owned = owned
        self.started_ms = started_ms
        self._attempts = attempts

    def report(self, line: str) -> None:
        self._attempts.report(self, line)


class Attempts:
    def __init__(
        self,
        actions: Mapping[type[Effect], Action],
        limits: Limits,
        clock: Callable[[], int],
        holds_lease: Callable[[], bool],
        on_change: Callable[[OwnedRun], None],
    ) -> None:
        self.webhook_logs: list[tuple[str, str, Raw]] = []
        """For the next batch."""
        self._actions = actions
        self._limits = limits
        self._clock = clock
        self._holds_lease = holds_lease
        self._on_change = on_change
        self._loop = asyncio.get_running_loop()
        self._thread = threading.get_ident()
        self._stopwatch = Stopwatch(self._time_out)
        self._flights: dict[Flight, None] = {}
        self._closed = False

    def launch(self, owned: OwnedRun, attempts: list[Attempt], now_ms: int) -> None:
        """Call only once their `step_started` events are committed."""
        now_s = self._stopwatch.start()
        for attempt in attempts:
            if attempt.key in owned.run.running and not self._closed:
                action = self._actions[type(attempt.effect)]
                flight = Flight(self, owned, attempt, now_ms)
                flight.timeout_s = action.timeout_s(attempt.effect, attempt.timeout_s)
                flight.deadline_s = now_s + flight.timeout_s
                flight.task = self._loop.create_task(self._perform(flight, action, attempt.effect))
                self._flights[flight] = None

    def close(self) -> None:
        """Stop every attempt, and leave those not yet launched to their run's next owner."""
        self._closed = True
        self.abandon()

    def abandon(self, owned: OwnedRun | None = None) -> None:
        """Stop one run's attempts, or all. Whatever they still return is discarded."""
        for flight in [flight for flight in self._flights if owned in (None, flight.owned)]:
            self._land(flight, "abandoned before it finished")
            self._stop(flight)

    def report(self, flight: Flight, line: str) -> None:
        if threading.get_ident() != self._thread:
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self.report, flight, line)
        elif flight in self._flights:
            flight.owned.run.now_ms = self._clock()
            flight.owned.run.report(flight.key, *safe_text(line, flight))
            self._on_change(flight.owned)

    async def _perform(self, flight: Flight, action: Action, effect: Effect) -> None:
        if not self._holds_lease():
            await self._await_lease(flight)
        outcome: Outcome
        try:
            outcome = success(await action.perform(effect, flight), flight, self._limits)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Even sys.exit() in a function fails only its step.
            # A task that is cancelled or closed from outside, as when the loop is torn down, has not failed.
            if self._loop.is_closed() or (
                isinstance(error, asyncio.CancelledError) and flight.task.cancelling()
            ):
                raise
            outcome = failure(error, flight)
        if flight in self._flights:
            self._finish(flight, outcome)

    async def _await_lease(self, flight: Flight) -> None:
        """After a long pause the step may be another node's, or done. If so, this task will be cancelled."""
        flight.deadline_s = math.inf
        while not self._holds_lease():
            await asyncio.sleep(0.05)
        flight.deadline_s = self._stopwatch.start() + flight.timeout_s

    def _finish(self, flight: Flight, outcome: Outcome) -> None:
        self._land(flight, None if isinstance(outcome, Success) else outcome.error)
        owned = flight.owned
        owned.run.now_ms = self._clock()
        owned.run.finish(flight.key, outcome)
        if flight.child is not None and owned.run.state.steps[flight.key].output is not None:
            owned.children.append(flight.child)
        self._on_change(owned)

    def _land(self, flight: Flight, error: str | None) -> None:
        del self._flights[flight]
        if log := flight.webhook_log:
            log.error, log.duration_ms = error, max(0, self._clock() - flight.started_ms)
            log.created_at = datetime.fromtimestamp(flight.started_ms / 1000, UTC)
            self.webhook_logs.append((flight.db, flight.run_id, Raw(encode(log))))

    def _stop(self, flight: Flight) -> None:
        flight.task.cancel()
        if flight.on_abandon:
            flight.on_abandon()

    def _time_out(self, now_s: float) -> bool:
        for flight in [flight for flight in self._flights if flight.deadline_s <= now_s]:
            self._finish(flight, Failure(f"timed out after {flight.timeout_s:g} s"))
            self._stop(flight)
        return bool(self._flights)
