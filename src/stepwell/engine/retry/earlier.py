"""The run that is being retried, and which of its results a retry may have.

No run logs what its steps read, which would slow them all. A JSON pipeline's recipes are found by going
through it again with its logged results.
"""

from collections.abc import Callable, Iterator

from msgspec import structs

from stepwell.engine.retry.rehearsal import UNKNOWN, Ask, Rehearsal, heir
from stepwell.graph.driver import GraphDriver
from stepwell.graph.paths import RunInfo
from stepwell.graph.plan import Plan
from stepwell.kernel.events import AnyEvent, EarlierResult, RunCreated, StepCompleted, key_and_groups
from stepwell.kernel.limits import WIDEST
from stepwell.kernel.operations import Failure, Success
from stepwell.kernel.snapshot import UNDO
from stepwell.kernel.state import RunState, Step, StepStatus
from stepwell.workflows.reusing import recipe_of


class Earlier:
    def __init__(self, log: list[AnyEvent]) -> None:
        self.state = RunState(log)
        self.results: dict[str, EarlierResult] = {}
        """By key, of each step that completed."""
        self._codes = {event.key: event.code for event in log if isinstance(event, StepCompleted)}

    async def read_pipeline(self, plan: Plan, info: RunInfo) -> None:
        def as_logged(ask: Ask) -> Success | Failure:
            if (step := self.state.steps.get(ask.key)) is None:
                return UNKNOWN
            if step.status is not StepStatus.COMPLETED:
                return Failure(step.error or "", retryable=False, timed_out=step.timed_out)
            recipe = structs.replace(ask.recipe, code=self._codes[ask.key])
            self.results[ask.key] = EarlierResult(ask.key, recipe, step.output, ask.is_ordered)
            return Success(step.output)

        state = heir(RunCreated(self.state.input, self.state.trigger), (), "")
        await Rehearsal(state, GraphDriver(plan, info, state, WIDEST), as_logged).go_through()

    def read_workflow(self) -> None:
        """Its log does not say which were ordered, so any may have been."""
        for key, step in self.state.steps.items():
            if step.digest and step.status is StepStatus.COMPLETED:
                self.results[key] = EarlierResult(
                    key, recipe_of(step.digest, self._codes[key]), step.output, True
                )

    def offers(self, is_refused: Callable[[str], bool]) -> list[EarlierResult]:
        offered = (*self.results.values(), *self._unused())
        return [each for each in offered if not (is_refused(each.key) or self.undo_of(each.key))]

    def undo_of(self, key: str) -> Step | None:
        """Its own or its group's, if that began."""
        undos = (self.state.steps.get(each + UNDO) for each in key_and_groups(key))
        return next((undo for undo in undos if undo and undo.started_ms is not None), None)

    def _unused(self) -> Iterator[EarlierResult]:
        """If it was itself a retry, what it inherited for steps that it never reached."""
        steps, inheritance = self.state.steps, self.state.inheritance
        has_changed = any(not (steps[key].is_reused or steps[key].items) for key in self._codes)
        for key, result in inheritance.results.items() if inheritance else ():
            if (key not in steps or steps[key].started_ms is None) and not (
                result.is_ordered and has_changed
            ):
                yield result
