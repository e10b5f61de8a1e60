"""What a remote worker and a server say to each other.

A worker runs a workflow's code and nothing else. It sends what the code asks for and how its steps ended.
The server answers with the results to hand back, in order, and the attempts that should be in flight. Both
describe state, so an exchange whose answer was lost can be sent again.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from stepwell.graph.fields import NAME_PATTERN
from stepwell.kernel.budget import Budget
from stepwell.kernel.durations import MAX_DURATION_MS
from stepwell.kernel.events import Cause
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.operations import MAX_RETRIES, RunPolicy
from stepwell.kernel.state import StepStatus
from stepwell.kernel.values import Json

DEFAULT_LEASE_MS = 15_000
EXCHANGES_PER_REQUEST = 100
_DEFAULTS = RunPolicy()

Digest: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.-]{1,100}$(?!\n)")]
"""Names an operation by what it asks for, and is the same in every replay."""

Ticket: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{16,100}$(?!\n)")]
"""A random name for one request for jobs. Releasing it hands them back, if the answer was lost."""


class _Message(Struct, rename="camel"):
    pass


class Terms(_Message):
    """A workflow that a worker has."""

    name: Annotated[str, Meta(pattern=NAME_PATTERN)]
    lease_ms: Annotated[int, Meta(ge=1000, le=3_600_000)] = DEFAULT_LEASE_MS
    max_events: Annotated[int, Meta(ge=1)] = _DEFAULTS.max_events
    execution_timeout_ms: Annotated[int, Meta(ge=0, le=MAX_DURATION_MS)] = _DEFAULTS.execution_timeout_ms
    budget: Budget | None = None
    signature: Digest | None = None
    """A digest of the input that the workflow takes. Only a worker that checks its input needs one."""


class Job(_Message):
    """A run, leased to a worker. If it has `logged` operations, begin with an exchange that holds."""

    lease: str
    run_id: str
    workflow_name: str
    input: Json
    seed: str
    """The same for every job of this run, and for no other's."""
    started_at_ms: int
    logged: int
    alone: bool
    """Workers keep dying with this run. Finish other jobs first, and take no more until this one is over."""
    max_value_bytes: int
    draw_seed: str
    """For its random values. A retry has that of the run that it retries."""
    has_budget: bool
    hints: Json = None
    """Only for Python's types. Other workers leave it out, or ignore it."""
    has_other_code: bool = False
    """Another worker has a different `signature`. If the input does not fit, send `misfit` and not `end`."""


class _Command(_Message, tag_field="type"):
    pass


class AskStep(_Command, tag="step"):
    digest: Digest
    name: str
    code: Digest | None = None
    """Of its function. A retry reuses the step only if this is what its `finish` gave."""
    is_ordered: bool = True
    """Whether it may read more than its digest covers. If so, it is not reused after a step that is not."""
    has_arguments: bool = False
    """Whether its digest covers arguments, by which a retry can tell it from others of its name.

    If so, the digests of repeats with the same arguments must differ only in a suffix: `.2`, `.3` and so on.
    """


class AskSleep(_Command, tag="sleep"):
    digest: Digest
    duration: str | int | float


class AskSignal(_Command, tag="signal"):
    digest: Digest
    name: str
    timeout: str | int | float | None = None
    schema: dict[str, Json] | None = None
    """A JSON Schema. While the wait lasts, data that does not fit it is refused to its sender."""


class RefusedSignal(AskSignal, kw_only=True):
    """No worker sends this. The server puts it in place of a wait whose schema cannot be used."""

    reason: str


class AskChild(_Command, tag="child"):
    digest: Digest
    name: str
    input: Json
    awaited: bool
    timeout: str | int | float | None = None
    hints: Json = None
    """Only for Python's types. Other workers leave it out, or ignore it."""


class Withdraw(_Command, tag="withdraw"):
    """The code no longer waits for this operation."""

    digest: Digest


class Report(_Command, tag="report"):
    key: str
    line: str
    data: Json = None
    scrubbed: bool = False


class Finish(_Command, tag="finish"):
    """How an attempt ended: with an `error`, or else with its `output`."""

    key: str
    attempt: int
    output: Json = None
    error: str | None = None
    retries: Annotated[int, Meta(ge=0, le=MAX_RETRIES)] = 0
    """How many the step is allowed in all. 0 for an error that no retry would cure."""
    timed_out: bool = False
    trace: str | None = None
    cause: Cause | None = None
    scrubbed: bool = False
    metrics: StepMetrics | None = None
    code: Digest | None = None
    in_doubt: bool = False
    """Whether its effect may have happened despite the error. A retry of the run then keeps its key."""
    hints: Json = None
    """Only for Python's types. Other workers leave it out, or ignore it."""


class End(_Command, tag="end"):
    """The function returned or raised. Whatever it left unfinished is cancelled."""

    output: Json = None
    error: str | None = None
    hints: Json = None
    """Only for Python's types. Other workers leave it out, or ignore it."""


class Misfit(_Command, tag="misfit"):
    """The log has an operation that this code did not ask for. The run waits for other code."""

    key: str
    reason: str


Ask: TypeAlias = AskStep | AskSleep | AskSignal | AskChild
Command: TypeAlias = Ask | Withdraw | Report | Finish | End | Misfit


class Exchange(_Message):
    """One of several that share a request."""

    lease: str
    workflow: Terms
    seen: Annotated[int, Meta(ge=0)]
    commands: list[Command]
    hold: bool = False


class Result(_Message):
    key: str
    digest: str
    status: StepStatus
    output: Json
    error: str | None
    cause: Cause | None
    timed_out: bool
    ended_at_ms: int
    hints: Json = None
    """Only for Python's types. Other workers leave it out, or ignore it."""


class Begun(_Message):
    """An operation that has begun and not ended."""

    key: str
    digest: str


class DueAttempt(Begun):
    attempt: int
    idempotency_key: str


class News(_Message):
    status: Literal["working", "parked", "ended"]
    """Unless it is `working`, the lease is over."""
    results: list[Result]
    """Those after the first `seen`, in the order of the log."""
    attempts: list[DueAttempt]
    """Start those not yet started, and stop any other."""
    open: list[Begun]
    """Given only to an exchange that holds and has no commands."""
    next_in_ms: int
    """When to exchange again, even with nothing to say."""
    interrupted: list[str] = []
    """The keys in `open` that begin again only when the code asks for them. The rest need no asking."""
