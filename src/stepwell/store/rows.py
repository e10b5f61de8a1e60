"""The shapes of rows that several transactions read."""

from typing import Literal, TypeAlias

from stepwell.core.values import decode, encode
from stepwell.kernel.state import RunStatus
from stepwell.store.database import Row

Turn: TypeAlias = Literal["wanted", "held"] | None
RunKey: TypeAlias = tuple[str, str]
"""A run's database and public id."""

WORKFLOW_QUEUE_PREFIX = "__wkf_workflow_"


class Id(Row):
    id: int


class Count(Row):
    count: int


class NodeRow(Row):
    """A node's last committed batch, and whether it is marked dead."""

    batch: int
    dead: int


class RunRow(Row):
    """A row of `runs`. The columns are explained in `sql/migrations/001_initial.sql` and `sql/runs.sql`."""

    id: int
    db: str
    run_id: str
    workflow_name: str
    queue: str
    version: int | None
    lineage: str
    parent_run_id: str | None
    status: RunStatus
    created_ms: int
    started_ms: int | None = None
    ended_ms: int | None = None
    error: str | None = None
    waits: str | None = None
    lane: str | None = None
    turn: Turn = None
    owner: str | None = None
    crashed: int = 0
    due_ms: int | None = None
    retried_by: str | None = None


def stored_error(error: str | None) -> str | None:
    return None if error is None else encode(error).decode()


def error_of(row: RunRow) -> str | None:
    return None if row.error is None else str(decode(row.error))
