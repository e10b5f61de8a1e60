"""A run's steps as steps, listeners and callers see them: a copy, without the payloads."""

from collections.abc import Iterable, Mapping

from msgspec import Struct, structs

from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.state import RunState, RunStatus, Step, StepStatus


class StepState(Struct, frozen=True, gc=False):
    status: StepStatus
    attempts: int = 0
    error: str | None = None
    metrics: StepMetrics | None = None
    """Once a step that began has ended, however it ended."""
    cached: bool = False
    """Whether its output came from a checkpoint."""


class PipelineState(Struct, frozen=True):
    status: RunStatus
    steps: Mapping[str, StepState]


def step_state(step: Step | None) -> StepState:
    if step is None:
        return StepState(StepStatus.PENDING)
    if step.started_ms is None or step.ended_ms is None:
        return StepState(step.status, step.attempt, step.error)
    duration_ms = step.ended_ms - step.started_ms
    if step.metrics is None:
        return StepState(step.status, step.attempt, step.error, StepMetrics(duration_ms))
    metrics = structs.replace(step.metrics.copy(), duration_ms=duration_ms)
    return StepState(step.status, step.attempt, step.error, metrics, step.cached)


def step_states(state: RunState, keys: Iterable[str] = ()) -> dict[str, StepState]:
    """`keys` are those that a definition foretells. Other runs go by their pinned stages, or their log."""
    keys = keys or [stage.key for stage in state.stages] or state.steps
    return {key: step_state(state.steps.get(key)) for key in keys}


def pipeline_state(state: RunState, keys: Iterable[str] = ()) -> PipelineState:
    status = state.outcome or (RunStatus.PENDING if state.started_ms is None else RunStatus.RUNNING)
    return PipelineState(status, step_states(state, keys))
