"""Stands in for the kernel on a remote worker: what a workflow asks for becomes a command for the server.

Its state mirrors the server's, so the same driver replays a workflow here as on a node.
"""

from collections import deque
from collections.abc import Iterable

from stepwell.kernel.operations import Attempt, Child, Effect, Failure, Outcome, Policy, RunPolicy, Success
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunState, Step, StepStatus
from stepwell.kernel.values import Json
from stepwell.workflows import protocol as p
from stepwell.workflows.driver import ReplayDriver


class Relay(Run):
    def __init__(self, state: RunState, driver: ReplayDriver) -> None:
        super().__init__(state, driver, RunPolicy())
        self.commands: deque[p.Command] = deque()
        self.is_over = False
        """Whether the function has ended, or does not fit the log."""
        self._calls: dict[str, tuple[Effect, Policy]] = {}
        self._launched: dict[str, int] = {}
        """By key, the number of its latest attempt here."""

    def hear(self, news: p.News) -> None:
        for result in news.results:
            step = self._mirror(result.key, result.digest)
            step.status, step.output, step.error = result.status, result.output, result.error
            step.cause, step.timed_out, step.ended_ms = result.cause, result.timed_out, result.ended_at_ms
            self.state.settled.append(result.key)
            self._calls.pop(result.key, None)
            self._launched.pop(result.key, None)
            self._let_go(result.key)
        for begun in news.open:
            self._mirror(begun.key, begun.digest)

    def due(self, attempts: Iterable[p.DueAttempt]) -> list[Attempt]:
        """Those that have not been launched. One whose step the code has yet to ask for is told of again."""
        new = []
        for due in attempts:
            if due.key in self._calls and self._launched.get(due.key) != due.attempt:
                effect, policy = self._calls[due.key]
                self._launched[due.key] = due.attempt
                self.running.add(due.key)
                new.append(Attempt(due.key, due.attempt, effect, policy.timeout_s))
        return new

    # What attempts tell it

    def finish(self, key: str, outcome: Outcome) -> None:
        self.running.remove(key)
        end = p.Finish(key, self._launched[key], metrics=self._used(key))
        if isinstance(outcome, Success):
            end.output, end.scrubbed = outcome.output, outcome.scrubbed
        elif isinstance(outcome, Failure):
            end.error, end.trace, end.cause = outcome.error, outcome.trace, outcome.cause
            end.scrubbed, end.timed_out = outcome.scrubbed, outcome.timed_out
            end.retries = self._calls[key][1].retries if outcome.retryable else 0
        self.commands.append(end)

    def report(self, key: str, line: str, scrubbed: bool, data: Json = None) -> None:
        self.commands.append(p.Report(key, line, data, scrubbed))

    # What the driver asks of it

    def step(self, key: str, effect: Effect) -> None:
        policy, digest = self._begin(key)
        if isinstance(effect, Child):
            self.commands.append(
                p.AskChild(digest, policy.name or "", effect.input, effect.awaited, policy.timeout_s)
            )
            return
        self._calls[key] = effect, policy
        if self.state.steps[key].status is StepStatus.RUNNING:
            self.running.add(key)  # It takes its slot from now.
        self.commands.append(p.AskStep(digest, policy.name or ""))

    def timer(self, key: str, duration: str | float, duration_ms: int) -> None:
        self.commands.append(p.AskSleep(self._begin(key)[1], duration))

    def signal(self, key: str, name: str) -> None:
        policy, digest = self._begin(key)
        self.commands.append(p.AskSignal(digest, name, policy.timeout_s))

    def cancel(self, key: str) -> None:
        self._let_go(key)
        self._calls.pop(key, None)
        self.commands.append(p.Withdraw(self.state.steps[key].digest or ""))

    def await_code(self, key: str, reason: str) -> None:
        self.is_over = True
        self.commands.append(p.Misfit(key, reason))

    def end(self, output: Json, error: str | None = None, *, skipped: str | None = None) -> None:
        self.is_over = True
        self.commands.append(p.End(output, error))

    def _begin(self, key: str) -> tuple[Policy, str]:
        """The driver names a new key just as the server will."""
        policy = self.driver.policy(key)
        if key not in self.state.steps:
            self._mirror(key, policy.digest or "").status = StepStatus.RUNNING
        return policy, policy.digest or ""

    def _mirror(self, key: str, digest: str) -> Step:
        self.state.keys_by_digest[digest] = key
        return self.state.steps.setdefault(
            key, Step(StepStatus.PENDING, self.state.started_ms, digest=digest)
        )
