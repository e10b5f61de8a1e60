"""Finds the code that keeps killing its process, so that it cannot take other runs down with it.

Each crash counts against every step that was running. A step with several crashes is a *suspect*: it runs
beside fewer other steps, then alone, and finally it fails. If no step was running, the crash counts against
the workflow's own code.
"""

from stepwell.kernel.operations import Failure
from stepwell.kernel.state import RunState, Step, StepStatus

CRASHES_BEFORE_SUSPICION = 2
CRASHES_BEFORE_ISOLATION = 4
CRASHES_BEFORE_FAILURE = 6

OWN_CODE = ""
"""The key that stands for the workflow's own code among a run's suspects."""


def is_suspect(step: Step) -> bool:
    return step.crashes >= CRASHES_BEFORE_SUSPICION


def crashes_of(state: RunState, suspect: str) -> int:
    """Return a suspect's count of crashes. The workflow's own code is a suspect only if it must run alone."""
    return CRASHES_BEFORE_ISOLATION if suspect == OWN_CODE else state.steps[suspect].crashes


def unsettled_steps(state: RunState) -> list[tuple[str, Step]]:
    """Return the steps that a new owner must recover. A group has no attempt, so groups are left out."""
    return [(key, step) for key, step in state.steps.items() if step.ended_ms is None and not step.items]


def was_idle(unsettled: list[tuple[str, Step]]) -> bool:
    return all(step.status is not StepStatus.RUNNING for _, step in unsettled)


def crash_failure(step: Step) -> Failure:
    error = f"its process died {step.crashes} times while it ran, so it is not run again"
    return Failure(error, retryable=False)
