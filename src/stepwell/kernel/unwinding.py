"""Decides how a failed or cancelled run ends. It first *unwinds*, by undoing its steps, if any can be."""

from collections.abc import Callable

from stepwell.kernel import events as e
from stepwell.kernel.operations import Policy, RunPolicy
from stepwell.kernel.snapshot import UNDO
from stepwell.kernel.state import RunState


def must_unwind(state: RunState, policy: RunPolicy, policy_of: Callable[[str], Policy]) -> bool:
    if not policy.has_undo or state.unwinding:
        return False
    return any(policy_of(key).undoable for key, step in state.steps.items() if step.started_ms is not None)


def is_last_attempt(state: RunState, key: str) -> bool:
    """Whether the run was stopped with this attempt in flight, so that its step may not begin again."""
    return state.unwinding is not None and not key.endswith(UNDO)


def first_event(ending: e.RunFailed | e.RunCancelled) -> e.RunUnwinding:
    return e.RunUnwinding(ending.error, ending.output if isinstance(ending, e.RunFailed) else None)


def last_event(state: RunState, undo_error: str | None) -> e.RunFailed | e.RunCancelled:
    cause = state.unwinding
    assert cause is not None
    if cause.error is None:
        return e.RunCancelled(undo_error)
    return e.RunFailed("; ".join(filter(None, [cause.error, undo_error])), cause.output)
