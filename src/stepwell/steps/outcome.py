"""How a typed pipeline's run ended, whether a runner or an engine ran it."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from stepwell.kernel.snapshot import PipelineState, pipeline_state
from stepwell.kernel.state import RunState, RunStatus


class PipelineOutcome(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"


class PipelineResult(Struct, frozen=True, rename="camel"):
    run_id: str
    outcome: PipelineOutcome
    output: Any
    """The last stage's output. None unless the run completed."""
    failed_step: str | None
    reason: str | None
    """Why the run failed or was skipped."""
    state: PipelineState
    trace: str | None = None
    """Where the failed step's exception was raised."""


def result_of(run_id: str, state: RunState, output: object, trace: str | None = None) -> PipelineResult:
    assert state.outcome is not None
    outcome = PipelineOutcome.SKIPPED if state.skipped else PipelineOutcome(state.outcome)
    failed_step = state.first_failure if state.outcome is RunStatus.FAILED else None
    reason = state.steps[failed_step].error if failed_step else state.error or state.skipped
    return PipelineResult(run_id, outcome, output, failed_step, reason, pipeline_state(state), trace)
