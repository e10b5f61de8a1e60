"""What the engine's methods return. `msgspec.json.encode` gives each one's public JSON form."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Generic, Literal, TypeVar

from msgspec import UNSET, Struct, UnsetType

from stepwell.errors import Issue
from stepwell.kernel.state import RunStatus, StepStatus
from stepwell.kernel.values import Json

_T = TypeVar("_T")


class _View(Struct, rename="camel"):
    pass


class StepMetrics(_View, gc=False):
    duration_ms: int
    """From its first attempt to its end, waits included."""


class Step(_View, gc=False):
    status: StepStatus
    attempts: int = 0
    error: str | None = None
    metrics: StepMetrics | None = None


class Waiting(_View, omit_defaults=True):
    """One thing that a queued or parked run waits for."""

    type: Literal["signal", "delay", "retry", "turn", "queue", "node"]
    message: str
    step: str | None = None
    name: str | None = None
    """The signal's or the queue's."""
    until: datetime | None = None
    run_ids: tuple[str, ...] = ()
    """The runs that hold the turn."""


class ExecutionContext(_View):
    definition: Json
    version: int | None
    """None for a definition that was run without being stored."""
    trigger: Json


class RunSummary(_View):
    """A run as lists show it."""

    run_id: str
    workflow_name: str
    status: RunStatus
    error: str | None
    parent_run_id: str | None
    created_at: datetime
    started_at: datetime | None
    completed_at: datetime | None
    waiting_on: list[Waiting] | None


class Run(RunSummary):
    input: Json
    output: Json
    steps: dict[str, Step]
    execution_context: ExecutionContext


class Event(_View):
    seq: int
    type: str
    correlation_id: str | None
    data: dict[str, Json]
    created_at: datetime


class Pipeline(_View):
    name: str
    description: str | None
    version: int
    enabled: bool
    created_at: datetime
    updated_at: datetime
    definition: dict[str, Json] | UnsetType = UNSET
    """Lists leave it out."""


class PipelineVersion(_View):
    version: int
    created_at: datetime


class Validation(_View):
    valid: bool
    issues: list[Issue]
    warnings: list[Issue]


class Page(_View, Generic[_T]):
    """Pass `cursor` to the same method for the next page."""

    data: list[_T]
    cursor: str | None
    has_more: bool

    def __iter__(self) -> Iterator[_T]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> _T:
        return self.data[index]


def instant(time_ms: int) -> datetime:
    return datetime.fromtimestamp(time_ms / 1000, UTC)


def rfc3339(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
