"""Drives a run through a plan. Work per step is constant: it counts unmet dependencies and never rescans."""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from stepwell.graph.paths import Scope
from stepwell.graph.plan import Plan, PlannedStep
from stepwell.graph.steps.base import evaluate
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Policy, Success
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunState, StepStatus


class GraphDriver:
    def __init__(self, plan: Plan, run_id: str, state: RunState, limits: Limits) -> None:
        self._plan = plan
        self._scope = Scope(run_id, state)
        self._states = state.steps
        self._limits = limits
        self._unmet = plan.dependency_counts.copy()
        self._unsettled = len(plan.steps)
        self._skip_reasons: dict[int, str] = {}
        # Two heaps of step indexes, so that steps begin in definition order.
        self._ready = plan.roots.copy()
        self._awaiting_slot: list[int] = []
        if state.steps:
            for key, step in state.steps.items():
                if step.ended_ms is not None:
                    self.on_settled(key)
            self._ready = [index for index in self._ready if plan.steps[index].id not in state.steps]
            heapify(self._ready)

    @property
    def has_ready(self) -> bool:
        return bool(self._ready or self._awaiting_slot)

    def advance(self, run: Run) -> None:
        ready, awaiting_slot = self._ready, self._awaiting_slot
        steps, slots = self._plan.steps, self._plan.options.concurrency
        while not run.paused:
            has_slot = len(run.running) < slots
            if has_slot and awaiting_slot and not (ready and ready[0] < awaiting_slot[0]):
                step = steps[heappop(awaiting_slot)]
            elif not ready:
                break
            else:
                step = steps[heappop(ready)]
                if reason := self._skip_reason(step):
                    run.skip(step.id, reason)
                    continue
                if step.takes_slot and not has_slot:
                    heappush(awaiting_slot, step.index)
                    continue
            step.begin(run, step.id, self._scope, self._limits)
        if not self._unsettled:
            self._end(run)

    def begin(self, run: Run, key: str) -> None:
        self._plan.by_id[key].begin(run, key, self._scope, self._limits)

    def on_ready(self, key: str) -> None:
        heappush(self._ready, self._plan.by_id[key].index)

    def on_settled(self, key: str) -> None:
        self._unsettled -= 1
        state, unmet = self._states[key], self._unmet
        satisfies = state.status is StepStatus.COMPLETED or state.continued
        for dependent in self._plan.by_id[key].dependents:
            if not satisfies and (state.status is StepStatus.FAILED or dependent not in self._skip_reasons):
                self._skip_reasons[dependent] = f"dependency_{state.status}"
            unmet[dependent] -= 1
            if not unmet[dependent]:
                heappush(self._ready, dependent)

    def policy(self, key: str) -> Policy:
        return self._plan.by_id[key].policy

    def keys(self) -> Iterable[str]:
        return self._plan.by_id

    def _skip_reason(self, step: PlannedStep) -> str | None:
        if step.index in self._skip_reasons:
            return self._skip_reasons[step.index]
        return None if step.condition is None or step.condition(self._scope) else "condition"

    def _end(self, run: Run) -> None:
        failed = run.state.first_failure
        error = None if failed is None else f"step '{failed}' failed: {self._states[failed].error}"
        output = evaluate(self._plan.output, self._scope, "output", self._limits)
        if isinstance(output, Success):
            run.end(output.output, error)
        else:
            run.end(None, error or f"the run's output failed: {output.error}")
