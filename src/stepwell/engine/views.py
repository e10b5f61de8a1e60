"""What the engine's methods return. `msgspec.json.encode` gives each one's public JSON form."""

from collections.abc import Iterator
from datetime import datetime
from typing import Generic, Literal, TypeVar

from msgspec import UNSET, Struct, UnsetType

from stepwell.errors import Issue
from stepwell.graph.triggers import CatchUp
from stepwell.kernel.budget import Budget
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.origin import User, Work
from stepwell.kernel.snapshot import StepState
from stepwell.kernel.state import RunStatus
from stepwell.kernel.values import Json
from stepwell.steps.outcome import PipelineOutcome
from stepwell.store.schedules import Kind

_T = TypeVar("_T")

Role = Literal["admin", "workflows", "approver", "read-only"]


class _View(Struct, rename="camel"):
    pass


class Waiting(_View, omit_defaults=True):
    """One thing that a queued or parked run waits for."""

    type: Literal[
        "signal", "delay", "retry", "rate", "approval", "child", "budget", "code", "turn", "queue", "node"
    ]
    message: str
    step: str | None = None
    name: str | None = None
    """The signal's or the queue's."""
    until: datetime | None = None
    run_ids: tuple[str, ...] = ()
    """The runs that hold the turn, the child, or the one whose budget it is."""
    schema: Json = None
    """The JSON Schema that a signal's data must fit."""


class ExecutionContext(_View, omit_defaults=True):
    definition: Json
    """None for a workflow or a typed pipeline."""
    version: int | None
    """None for a definition that was run without being stored."""
    trigger: Json
    work: Work | None = None
    user: User | None = None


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
    retried_by: str | None
    """The id of its latest retry."""


class Run(RunSummary):
    input: Json
    output: Json
    steps: dict[str, StepState]
    execution_context: ExecutionContext
    retry_of: str | None
    skipped: str | None
    """Why a completed run had nothing to do."""


class RetryStep(_View):
    key: str
    is_certain: bool
    """Whether it runs if the run gets that far. If not, that depends on what the steps before it give."""
    reason: str
    cost: float | None
    """In US dollars, last time. None if that is not known."""
    duration_ms: int | None
    keeps_key: bool = False
    """Whether it sends the idempotency key that it sent last time, since that may have had its effect."""
    resumes_run_id: str | None = None
    """The child that it awaited, whose completed steps its new child reuses."""


class FailedItem(_View):
    """An item of a map that failed, in one of its steps or in the map's `output`."""

    key: str
    item: Json
    error: str


class RetryPlan(_View):
    """What a retry would do."""

    retry_of: str
    steps: list[RetryStep]
    """Those that it would or might run."""
    reused: int
    """How many others it would reuse."""
    cost: float | None
    """Last time, of those that are certain."""
    is_code_known: bool
    """False if this node lacks some of the code, and so takes that to be unchanged."""
    failed_items: list[FailedItem]
    """Those of the earlier run, in the order in which they failed."""
    retried_by: str | None
    """If the run already has a retry, another needs `again`."""


class Spending(_View):
    """A call in flight, or one that was cut off, counts at the most that it could cost."""

    run_id: str
    """Whose budget it is."""
    budget: Budget
    dollars: float
    tokens: int


class Event(_View):
    seq: int
    type: str
    correlation_id: str | None
    data: dict[str, Json]
    created_at: datetime

    @property
    def is_last(self) -> bool:
        return self.type in ("run_completed", "run_failed", "run_cancelled")


class Activity(_View):
    """A run's or a step's new status, or a line that a step reported."""

    at: datetime
    run_id: str
    step: str | None
    status: str | None
    message: str | None
    data: Json = None
    metrics: StepMetrics | None = None


class HistoryEntry(_View):
    """One run of a work."""

    run_id: str
    pipeline: str
    outcome: PipelineOutcome | None
    """None until it has ended."""
    failed_step: str | None
    reason: str | None
    trigger: Json
    user: str | None
    retry_of: str | None
    created_at: datetime
    duration_ms: int | None
    cost: float | None
    """In US dollars. None if a model that it used has no known price."""
    steps: dict[str, StepState]
    changelog: list[Activity]


class Pipeline(_View):
    name: str
    description: str | None
    version: int
    revision: str
    """Identifies the stored definition. Unlike the version, it also changes with the layout."""
    enabled: bool
    created_at: datetime
    updated_at: datetime
    definition: dict[str, Json] | UnsetType = UNSET
    """Lists leave it out."""


class TriggerSummary(_View):
    type: str
    label: str
    next_at: datetime | None


class PipelineOverview(Pipeline, kw_only=True):
    triggers: list[TriggerSummary]
    """Its own triggers, and then the cron jobs (`job`) and the pipelines (`pipeline`) that start it."""
    recent_runs: list[RunSummary]
    """Newest first, without what they wait for."""


class PluginFunction(_View):
    target: str
    description: str | None
    params: dict[str, Json]
    """A JSON Schema."""


class Catalog(_View):
    """What a definition can be made of, on this node."""

    schema: dict[str, Json]
    """The JSON Schema of a definition."""
    functions: list[PluginFunction]
    workflows: list[str]


class PipelineVersion(_View):
    version: int
    created_at: datetime


class Backfill(_View):
    created: int
    existing: int
    """The instants that had a run already."""
    first_at: datetime
    last_at: datetime


class Stats(_View):
    """How many runs have each status."""

    total: int
    by_status: dict[RunStatus, int]
    by_workflow: dict[str, dict[RunStatus, int]]


class SignalWarning(_View):
    """The signal was sent and is kept, but no step was waiting for it."""

    warning: str


class HookState(_View):
    name: str
    """The signal's."""
    single_use: bool
    used_at: datetime | None


class Hook(HookState):
    """Its token is shown this once."""

    run_id: str
    token: str
    path: str
    """Where on a server to POST the signal's data."""


class Approval(_View):
    run_id: str
    workflow_name: str
    step: str
    status: Literal["pending", "approved", "rejected", "expired", "cancelled"]
    message: str
    approvers: list[str]
    """If there are none, anyone who may signal the run can decide."""
    schema: Json
    requested_at: datetime
    expires_at: datetime | None
    by: str | None
    decided_at: datetime | None
    data: Json


class Collection(_View):
    name: str
    count: int


class Schedule(_View):
    """When a pipeline's cron triggers, a cron job or a work fire."""

    kind: Kind
    name: str
    lines: list[str]
    """Each with its time zone."""
    enabled: bool
    next_at: datetime | None
    previous_at: datetime | None
    failures: int
    paused: str | None
    """Why a work's schedule turned itself off."""
    overrides: dict[str, str]
    """A work's providers for its scheduled runs, by capability."""
    schedule: str | None = None
    """A job's or a work's as it was set: a cron line, or a cadence such as daily."""
    timezone: str | None = None


class CronJob(_View):
    name: str
    schedule: str
    command: str
    input: Json
    timezone: str
    catch_up: CatchUp
    enabled: bool
    next_at: datetime | None
    previous_at: datetime | None
    warning: str | None = None
    """Why it cannot run as things stand: its target is unknown or disabled, or its input does not fit."""


class Token(_View):
    id: str
    name: str
    role: Role
    database: str | None
    """The only one that it serves, if any."""
    created_at: datetime


class NewToken(Token):
    """Its `token` is shown this once."""

    token: str


class Secret(_View):
    name: str
    updated_at: datetime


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
