"""Everything that can happen to a run. A run is the ordered log of these, and nothing else.

They are stored as they are declared here, so a change to a name or a field needs a migration.
"""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias, TypeVar

import msgspec

from stepwell.core.garbage import sparing
from stepwell.core.values import Json
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.origin import NO_ORIGIN, Origin

Hook: TypeAlias = Literal["before", "after", "replace"]
Skips: TypeAlias = Literal["next", "rest"]


class PinnedStage(msgspec.Struct, frozen=True, omit_defaults=True):
    """One place in a typed pipeline: a step, or a modifier at one of its targets."""

    key: str
    step: str
    modifier: str | None = None
    hook: Hook | None = None


class Cause(msgspec.Struct, frozen=True, omit_defaults=True):
    """A step's exception, in enough detail for a workflow to catch it again."""

    classes: tuple[str, ...]
    """Each as `module:name`, its own first."""
    message: str
    fields: dict[str, Json] = {}
    lost: tuple[str, ...] = ()
    """The attributes that were too large to keep, or are not JSON."""


class Recipe(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What a step's result is made from. Each part is a digest."""

    place: str
    """Which step it is, and for which item."""
    definition: str
    inputs: str
    code: str | None = None


class EarlierResult(msgspec.Struct, frozen=True, array_like=True, gc=False):
    key: str
    recipe: Recipe
    output: Json
    is_ordered: bool
    """Whether it may hold only while nothing before it has changed, as an approval does."""
    hints: Json = None
    follows_change: bool = False
    """Whether something before it has changed since, in a retry that never reached it."""
    history: str = ""
    """What had ended before a workflow's operation began. See `kernel.history`."""
    position: int = 0
    """Where a workflow's operation completed in its run's log. See `kernel.reuse_queue`."""


class EarlierChild(msgspec.Struct, frozen=True, rename="camel"):
    """An awaited child whose step did not complete. The child that the step starts next is its retry."""

    run_id: str
    workflow_name: str
    input_digest: str
    first_run_id: str
    renewed_by: dict[str, str]
    """These two are for its retry's `Origin`."""
    inherited: tuple["RunInherited", ...]


class Resumable(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """A step that a retry runs again, with the idempotency key or the child that it had."""

    key: str
    recipe: Recipe
    idempotency_key: str | None = None
    child: EarlierChild | None = None
    follows_change: bool = False
    history: str = ""


Offer = TypeVar("Offer", EarlierResult, Resumable)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Event(
    msgspec.Struct,
    tag_field="event",
    tag=_snake_case,
    rename="camel",
    omit_defaults=True,
    kw_only=True,
    gc=False,
):
    seq: int = 0
    at_ms: int = 0


class RunCreated(Event):
    input: Json
    trigger: Json
    origin: Origin = NO_ORIGIN


class RunInherited(Event):
    """Some of the results that a retry may reuse. They are its own, so the earlier run may be pruned."""

    results: tuple[EarlierResult, ...]
    seed: str
    """So that a workflow draws the ids that it drew then."""
    resumables: tuple[Resumable, ...] = ()
    has_other_input: bool = False
    """Only a child's retry can have other input than the earlier run."""


class BudgetChanged(Event):
    """The steps that wait for a budget try again."""


class RunStarted(Event):
    pass


class RunPlanned(Event):
    """The stages that a typed pipeline's run keeps to, whatever its code later becomes."""

    stages: tuple[PinnedStage, ...]


class RunInterrupted(Event):
    """Its node died with none of its attempts in flight, perhaps in the workflow's own code."""


class RunIsolated(Event):
    """The workflow's own code is about to run alone on its node, so a death now is its doing."""


class ClockMovedBack(Event):
    """The clock now reads `to_ms`, which is before the run's last event. Times in a log never decrease."""

    to_ms: int


class RunUnwinding(Event):
    """The run has failed, or with no `error` been cancelled. It ends once its steps are undone."""

    error: str | None = None
    output: Json = None


class RunCompleted(Event):
    output: Json
    skipped: str | None = None
    """Why there was nothing to do."""
    hints: Json = None
    """Only for a parent that waits for it."""


class RunFailed(Event):
    error: str
    output: Json


class RunCancelled(Event):
    error: str | None = None
    """Names the undos that failed."""


class SignalArrived(Event):
    """The signal now belongs to the run. It is kept until a step takes it."""

    name: str
    data: Json
    idempotency_key: str | None = None
    hints: Json = None


class StepEvent(Event):
    key: str


class StepStarted(StepEvent):
    attempt: int
    name: str
    type: str
    digest: str | None = None
    """What a workflow asked for. Replay goes by it."""
    resumes: str | None = None
    """Its key in the earlier run, if a retry keeps its idempotency key or resumes its child."""
    reuses: str | None = None
    """Its key in the earlier run, if a retried workflow's operation will complete with that result."""
    code: str | None = None
    """The digest of its function, if it reuses a result."""


class AttemptEnded(StepEvent, kw_only=True):
    metrics: StepMetrics | None = None
    """What this attempt used, if it counted anything."""
    in_doubt: bool = False
    """Whether its effect may have happened, although it did not complete."""


class StepCompleted(AttemptEnded):
    output: Json
    scrubbed: bool = False
    cached: bool = False
    skips: Skips | None = None
    code: str | None = None
    """The digest of the function that gave it."""
    reused: str | None = None
    """Its key in the earlier run, if a retry took it from there."""
    hints: Json = None
    """What a typed receiver needs besides the JSON. The kernel only carries it."""


class StepRetrying(AttemptEnded):
    error: str
    attempt: int
    resume_at_ms: int
    trace: str | None = None
    scrubbed: bool = False


class StepFailed(AttemptEnded):
    error: str
    attempt: int
    continued: bool = False
    trace: str | None = None
    scrubbed: bool = False
    cause: Cause | None = None
    timed_out: bool = False


class StepInterrupted(StepEvent):
    """The attempt's node went away before its outcome was recorded. The same attempt runs again."""

    attempt: int
    crashed: bool


class StepThrottled(StepEvent):
    """The attempt did nothing, and waits for its rate limit."""

    resume_at_ms: int


class BudgetReached(AttemptEnded):
    """The attempt was given up before a model call that might have passed a cap. The same one runs again."""

    run_id: str
    """Whose budget it is."""
    reason: str
    error: str | None = None
    """Why its last call or attempt failed, if one did. Such calls may be what spent the budget."""


class StepReported(StepEvent):
    line: str
    scrubbed: bool = False
    data: Json = None


class StepSkipped(StepEvent):
    reason: str


class StepCancelled(AttemptEnded):
    pass


class WaitCreated(StepEvent):
    duration: str | int | float
    resume_at_ms: int


class WaitCompleted(StepEvent):
    duration: str | int | float
    resume_at_ms: int


class SignalWaiting(StepEvent):
    name: str
    timeout_at_ms: int | None = None
    schema: Json = None
    """What the data of a signal must fit, if it is sent during this wait."""


class SignalReceived(StepEvent):
    """The step took the oldest signal of this name."""

    name: str


class ApprovalRequested(StepEvent):
    message: str
    approvers: tuple[str, ...] = ()
    schema: Json = None
    timeout_at_ms: int | None = None


class ApprovalDecided(StepEvent):
    """Mail for the step that waits. It is logged as that step's end."""

    approved: bool
    by: str
    data: Json


class GroupStarted(StepEvent):
    total: int | None
    """None for a loop."""


class ItemEnded(StepEvent):
    """One item of a map, or one pass of a loop."""

    index: int
    output: Json
    error: str | None = None
    metrics: StepMetrics | None = None
    is_last: bool = False
    item: Json = None
    """The value of a map's item that failed. If it is long, this is the start of its JSON."""


class GroupProgressed(StepEvent):
    """The sums of its items so far."""

    completed: int
    failed: int
    metrics: StepMetrics | None = None


class ChildStarted(StepEvent):
    """The step now waits for the run that it created."""

    run_id: str
    timeout_at_ms: int | None = None


class ChildEnded(StepEvent):
    """Mail for the step that waits. It is logged as that step's end."""

    run_id: str
    output: Json
    error: str | None
    was_cancelled: bool = False
    hints: Json = None


AnyEvent: TypeAlias = (
    RunCreated
    | RunInherited
    | RunStarted
    | BudgetChanged
    | BudgetReached
    | RunPlanned
    | RunInterrupted
    | RunIsolated
    | ClockMovedBack
    | RunUnwinding
    | RunCompleted
    | RunFailed
    | RunCancelled
    | SignalArrived
    | StepStarted
    | StepCompleted
    | StepRetrying
    | StepFailed
    | StepInterrupted
    | StepThrottled
    | StepReported
    | StepSkipped
    | StepCancelled
    | WaitCreated
    | WaitCompleted
    | SignalWaiting
    | SignalReceived
    | ApprovalRequested
    | GroupStarted
    | ItemEnded
    | GroupProgressed
    | ChildStarted
)

Mail: TypeAlias = SignalArrived | RunCancelled | ChildEnded | ApprovalDecided | BudgetChanged
"""What others may ask a run's owner to log. `at_ms` is when it was sent."""

decode_log = sparing(msgspec.json.Decoder(list[AnyEvent]).decode)
decode_mail = msgspec.json.Decoder(Mail).decode


def is_inner_key(key: str) -> bool:
    """Whether a JSON pipeline's key lies within a group, as `each[41].classify` does."""
    return "[" in key


def key_and_groups(key: str) -> Iterator[str]:
    """`a[1].b[2].c`, then `a[1].b`, then `a`."""
    while key:
        yield key
        key = key.rpartition("[")[0]


def is_inner(event: Event) -> bool:
    """Whether a JSON pipeline's top-level steps can be told without it."""
    return type(event) in (ItemEnded, RunInherited) or (
        isinstance(event, StepEvent) and is_inner_key(event.key)
    )
