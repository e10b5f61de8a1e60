"""What the engine's methods return. `msgspec.json.encode` gives each one's public JSON form."""

from collections.abc import Iterator
from datetime import datetime
from typing import Generic, Literal, TypeVar

from msgspec import UNSET, Struct, UnsetType

from stepwell.core.values import Json
from stepwell.errors import Issue
from stepwell.graph.definition.triggers import CatchUp
from stepwell.kernel.budget import Budget
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.origin import User, Work
from stepwell.kernel.snapshot import StepState
from stepwell.kernel.state import RunStatus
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
    """The name of the signal or the queue."""
    until: datetime | None = None
    run_ids: tuple[str, ...] = ()
    """The runs that hold the concurrency slot, the child run, or the run that owns the budget."""
    schema: Json = None
    """The JSON Schema that a signal's data must fit."""


class ExecutionContext(_View, omit_defaults=True):
    definition: Json
    """The run's definition. None for a workflow or a typed pipeline."""
    version: int | None
    """The pipeline's version. None for a definition that was run without being stored."""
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
    """The id of the run's latest retry."""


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
    """Whether the step is sure to run if the retry gets that far. Otherwise earlier steps' outputs decide."""
    reason: str
    cost: float | None
    """The step's cost in the earlier run, in US dollars. None if the cost is unknown."""
    duration_ms: int | None
    keeps_key: bool = False
    """Whether the step reuses its idempotency key, because its earlier attempt may have taken effect."""
    resumes_run_id: str | None = None
    """The child run that the step awaited. The new child reuses that run's completed steps."""


class FailedItem(_View):
    """An item of a map that failed, in one of its steps or in the map's `output`."""

    key: str
    item: Json
    error: str


class RetryPlan(_View):
    """What a retry would do."""

    retry_of: str
    steps: list[RetryStep]
    """The steps that the retry would or might run."""
    reused: int
    """How many steps' results the retry would reuse."""
    cost: float | None
    """What the steps that are certain to run cost in the earlier run, in US dollars."""
    is_code_known: bool
    """False if this node lacks some of the code, and so assumes that it is unchanged."""
    failed_items: list[FailedItem]
    """The earlier run's failed map items, in the order in which they failed."""
    retried_by: str | None
    """The id of the run's existing retry, if any. Another retry then needs `again`."""


class Spending(_View):
    """A budget and its spending. A call that is running or was interrupted counts at its maximum cost."""

    run_id: str
    """The run that owns the budget."""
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
    """How the run ended. None until it has ended."""
    failed_step: str | None
    reason: str | None
    trigger: Json
    user: str | None
    retry_of: str | None
    created_at: datetime
    duration_ms: int | None
    cost: float | None
    """The run's cost in US dollars. None if a model that it used has no known price."""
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
    """The pipeline's definition, which lists leave out."""


class TriggerSummary(_View):
    type: str
    label: str
    next_at: datetime | None


class PipelineOverview(Pipeline, kw_only=True):
    triggers: list[TriggerSummary]
    """The pipeline's triggers, and then the cron jobs (`job`) and pipelines (`pipeline`) that start it."""
    recent_runs: list[RunSummary]
    """The latest runs, newest first, without what they wait for."""


class PluginFunction(_View):
    target: str
    description: str | None
    params: dict[str, Json]
    """The JSON Schema of the function's params."""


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
    """The number of instants that already had a run."""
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
    """The name of the signal that the hook sends."""
    single_use: bool
    used_at: datetime | None


class Hook(HookState):
    """A newly created hook. Its token is never shown again."""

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
    """Who may decide. If the list is empty, anyone who may signal the run can decide."""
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
    """The cron lines, each with its time zone."""
    enabled: bool
    next_at: datetime | None
    previous_at: datetime | None
    failures: int
    paused: str | None
    """Why a work's schedule turned itself off."""
    overrides: dict[str, str]
    """A work's providers for its scheduled runs, by capability."""
    schedule: str | None = None
    """A cron job's or a work's schedule as it was set: a cron line, or a cadence such as daily."""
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
    """Why the job cannot run now: its target is unknown or disabled, or its input does not fit."""


class Token(_View):
    id: str
    name: str
    role: Role
    database: str | None
    """The only database that the token is valid for. None means every database."""
    created_at: datetime


class NewToken(Token):
    """A newly created token. Its value, `token`, is never shown again."""

    token: str


class Secret(_View):
    name: str
    updated_at: datetime


class Validation(_View):
    valid: bool
    issues: list[Issue]
    warnings: list[Issue]


class Page(_View, Generic[_T]):
    """One page of a list. Pass `cursor` to the same method for the next page."""

    data: list[_T]
    cursor: str | None
    has_more: bool

    def __iter__(self) -> Iterator[_T]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> _T:
        return self.data[index]
