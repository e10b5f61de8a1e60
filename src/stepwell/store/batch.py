"""What one commit carries, and what it answers. Every payload is already encoded and within the limits."""

import hashlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Raw, Struct, field

from stepwell.core.schemas.verdicts import Verdicts
from stepwell.core.values import Json
from stepwell.errors import StepwellError
from stepwell.kernel.events import Mail
from stepwell.kernel.origin import NO_ORIGIN, Origin
from stepwell.kernel.state import RunStatus
from stepwell.store.rows import RunKey, RunRow, Turn

if TYPE_CHECKING:
    from stepwell.store.commit import BatchTransaction

PAGE_BYTES = 32 * 2**20
"""A log's events are numbered into pages of about this size."""

EventRow: TypeAlias = tuple[int, int, int, Raw]
"""Run, seq, page and body."""

SignalWaits: TypeAlias = dict[tuple[int, str], tuple[int, str]]
"""By run and signal name, how many steps wait for it, and their schemas."""

BatchOperation: TypeAlias = Callable[["BatchTransaction"], Awaitable[object]]
"""Any other change that must commit with the runs that it moves. It may refuse, but only before it writes."""


def definition_digest(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:32]


class StoredDefinition(Struct, frozen=True):
    digest: str
    max_turns: int
    needs: str
    body: str
    admission: str = ""


class Pin(Struct, frozen=True, gc=False):
    """What a run executes, and whom it takes turns with."""

    queue: str
    version: int | None = None
    lane: str | None = None
    max_turns: int = 1
    admission: str = ""
    """The rules that have yet to be applied to a new run."""


class NewRun(Struct, gc=False):
    db: str
    run_id: str
    workflow_name: str
    lineage: str
    input: Json
    trigger: Json
    source: str | StoredDefinition | Pin
    """A stored pipeline's name, a definition to run without storing it, or either one resolved."""
    idempotency_key: str | None = None
    parent_run_id: str | None = None
    origin: Origin = NO_ORIGIN
    verdicts: Verdicts | None = None
    """None if nobody can be told that its input does not fit. A trigger's run is never lost for that."""
    inherited: Sequence[Raw] = ()
    """For a retry, the events that follow its first, numbered from 2."""
    supersedes: Sequence[str] = ()
    """For a retry, the ids of the runs whose work it takes over. It is refused if one already has a retry."""


class InboxMessage(Struct, gc=False):
    run: RunKey
    mail: Mail
    digest: str = ""
    """Of the name and data of a signal that has an idempotency key."""
    fits: str | None = None
    """A schema that a signal's data is known to fit, as JSON."""


class Placement(Struct, array_like=True, gc=False):
    """A run's row as its owner leaves it."""

    id: int
    status: RunStatus
    started_ms: int | None
    ended_ms: int | None = None
    error: str | None = None
    waits: str | None = None
    owner: str | None = None
    turn: Turn = None
    wake_ms: int | None = None
    misfit: str | None = None


class Writes(Struct):
    """What owners write about their runs."""

    events: list[EventRow] = []
    placements: list[Placement] = []
    logged_mail: list[tuple[int]] = []
    children: list[NewRun] = []
    messages: list[InboxMessage] = []
    """Between parents and the children that they await."""
    webhook_logs: list[tuple[str, str, Raw]] = []
    freed_lanes: set[str] = set()
    approvals: list[tuple[str, int, str, int | None, Raw]] = []
    """Database, run, key, deadline (its own or the run's) and question."""
    signal_waits: SignalWaits = {}
    stopped: list[tuple[int]] = []
    """Runs whose approvals take no more answers."""
    budgets: list[tuple[str, str, str, str, int | None, int | None]] = []
    """Those of runs that were just claimed. Each is stored unless it has been."""
    idle_works: list[tuple[str, str]] = []
    """The database and name of each work whose run has ended."""


class Batch(Struct):
    node: str
    number: int
    """Counts from 1. The first batch joins the node."""
    writes: Writes = field(default_factory=Writes)
    starts: list[NewRun] = []
    messages: list[InboxMessage] = []
    operations: list[BatchOperation] = []
    reattached: list[RunRow] = []
    sweep: bool = False
    """Whether to look for dead nodes, due timers, due runs and mail."""
    has_new_code: bool = False
    """Whether to try the runs that other code did not fit."""
    leave: bool = False
    signatures: Mapping[str, str] = {}
    """In a node's first batch, the digest of each function that it has."""
    request_bytes: int = 0
    """The size of its starts' inputs and its letters."""
    last_fault: tuple[Exception, int] | None = None
    """What an errand raised that was no refusal, and that errand's position."""

    def refuse_culprit(self, error: Exception) -> bool:
        """If this is an errand's own fault, have the next try refuse that errand, and spare the rest."""
        if self.last_fault is None or self.last_fault[0] is not error:  # A driver wraps the database's.
            return False

        async def refuse(_: "BatchTransaction") -> None:
            raise StepwellError(f"this could not be done, and changed nothing: {error!a:.300}")

        self.operations[self.last_fault[1]] = refuse
        return True

    @property
    def only_appends(self) -> bool:
        """Whether it just adds to the logs of runs that the node keeps, which concerns no other node."""
        writes = self.writes
        moves = writes.placements or writes.children or writes.messages or self.starts or self.messages
        return not (moves or writes.stopped or self.operations or self.sweep or self.leave)

    @property
    def is_small(self) -> bool:
        events = self.writes.events
        count = len(events) + len(self.starts) + len(self.messages) + len(self.operations)
        size_bytes = self.request_bytes + sum([len(event[3]) for event in events])
        return count <= 256 and not self.sweep and size_bytes <= 64 * 1024


class InboxRow(Struct, gc=False):
    id: int
    mail: Mail


Started: TypeAlias = RunRow | str | StepwellError
"""The new run, a refusal, or the id of a run to read: one that has its id or key, or itself if skipped."""


class Unchecked(Struct, gc=False):
    """The signal was not sent, because its data has to be checked against this schema first."""

    schema: str


class Unawaited(Struct, gc=False):
    """The signal was sent, but no step was waiting for it."""

    queue: str
    parked_on: str | None
    """The waits of a parked run, as JSON."""
    other_name: str | None
    """A signal that the run does wait for."""


Posted: TypeAlias = Literal["sent", "unknown", "ended", "repeated", "key_reused"] | Unchecked | Unawaited


def was_sent(posted: Posted) -> bool:
    return posted == "sent" or isinstance(posted, Unawaited)


class Receipt(Struct):
    now_ms: int
    starts: list[Started] = []
    messages: list[Posted] = []
    operations: list[object] = []
    callbacks: list[Callable[[], None]] = []
    mail: dict[int, list[InboxRow]] = {}
    """Waiting for runs that the node already owned."""
    more: bool = False
    """Whether another sweep would find work."""
    wake_ms: int | None = None
    """The earliest timer that it set for anything but the node's own runs."""
