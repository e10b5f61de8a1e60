"""Finding the runs that a node should take, and reading what it needs in order to take them."""

from collections.abc import Iterable
from typing import Protocol

from msgspec import Struct, structs

from stepwell.kernel.events import decode_mail
from stepwell.store.batch import Delivery, Writes
from stepwell.store.database import Row, Session
from stepwell.store.logs import read_pages
from stepwell.store.pipelines import get_definition
from stepwell.store.rows import WORKFLOW_QUEUE_PREFIX, Id, RunRow, Standing

EVERY_RUN = "%"
NO_RUN = ""


class Capacity(Struct, frozen=True):
    """Which runs a node takes, and how many."""

    scope: str
    """A LIKE pattern for their lineage."""
    provides: frozenset[str]
    room: int


class ClaimRow(RunRow):
    seq: int = 0
    has_mail: int = 0


class Claim(Struct, gc=False):
    row: ClaimRow
    pages: list[str]
    """The part of the log that the claimant does not remember."""
    definition: str | None
    """Unless the claimant has its plan, or the run has no definition."""
    mail: list[Delivery]
    only_to_cancel: bool


class Claimant(Protocol):
    """Called inside the transaction, so that a claim and the first events under it share one commit."""

    capacity: Capacity

    def remembers(self, row: ClaimRow) -> int:
        """The seq of the last event that it has in memory, or 0."""

    def has_plan(self, digest: str) -> bool: ...

    def adopt(self, claim: Claim, now_ms: int, writes: Writes) -> None:
        """Take the run as far as it goes without an effect. Must place it, and must not raise."""


class Outlook(Struct):
    has_work: bool
    wake_ms: int | None
    has_chores: bool = False
    """Whether a schedule is due, or a remote worker's lease has run out."""


class _Queue(Row):
    queue: str
    needs: str


class _Due(Row):
    due_ms: int
    id: int


class _Wake(Row):
    wake_ms: int | None
    fire_ms: int | None
    lease_ms: int | None


async def look_ahead(sql: Session, node: str, capacity: Capacity) -> Outlook:
    """Whether a sweep would find anything, learnt without taking the write lock."""
    (next_wake,) = await sql.fetch(_Wake, "next_wake", sql.now_ms, capacity.scope, node)
    has_work = bool(
        (next_wake.wake_ms is not None and next_wake.wake_ms <= sql.now_ms)
        or await find_due(sql, capacity, min(capacity.room, 1))
        or await sql.fetch(Id, "owned_runs_with_mail", node)
        or await sql.lapsed_nodes()
        or any(row.dead for row in await sql.fetch(Standing, "node_standing", node))
    )
    chores_ms = (
        [*filter(None, [next_wake.fire_ms, next_wake.lease_ms])] if capacity.scope == EVERY_RUN else []
    )
    wake_ms = min(filter(None, [next_wake.wake_ms, *chores_ms]), default=None)
    return Outlook(has_work, wake_ms, any(chore_ms <= sql.now_ms for chore_ms in chores_ms))


async def find_due(sql: Session, capacity: Capacity, limit: int) -> list[int]:
    if limit <= 0:
        return []
    due: list[_Due] = []
    for queue in await sql.fetch(_Queue, "due_queues"):
        if capacity.provides.issuperset(queue.needs.split()):
            due += await sql.fetch(_Due, "due_runs", queue.queue, capacity.scope, limit)
    return _oldest(due, limit)


async def find_jobs(sql: Session, db: str, queues: Iterable[str], limit: int) -> list[int]:
    """As `find_due`, for a remote worker, which serves one database."""
    due = [run for queue in queues for run in await sql.fetch(_Due, "due_jobs", queue, db, limit)]
    return _oldest(due, limit)


def _oldest(due: list[_Due], limit: int) -> list[int]:
    return [run.id for run in sorted(due, key=structs.astuple)[:limit]]


async def claim_runs(sql: Session, claimant: Claimant, due: list[int], cancelled: list[int]) -> Writes:
    """Ending a run takes no code, so the sender of a cancellation does it if the run has no owner."""
    uninvited = set(cancelled).difference(due)
    rows = await sql.fetch(ClaimRow, "claim_runs", [(run,) for run in [*due, *uninvited]])
    behind = [(row.id, seq) for row in rows if (seq := claimant.remembers(row)) < row.seq]
    pages = await read_pages(sql, behind)
    mail = await read_mail(sql, [row.id for row in rows if row.has_mail])
    writes = Writes()
    for row in rows:
        has_plan = row.queue.startswith(WORKFLOW_QUEUE_PREFIX) or claimant.has_plan(row.queue)
        definition = None if has_plan else await get_definition(sql, row.queue)
        claim = Claim(row, pages.pop(row.id, []), definition, mail.get(row.id, []), row.id in uninvited)
        claimant.adopt(claim, sql.now_ms, writes)
        await sql.keep_alive()
    return writes


async def read_mail(sql: Session, runs: list[int]) -> dict[int, list[Delivery]]:
    mail: dict[int, list[Delivery]] = {}
    for mail_id, run, body in await sql.fetch_tuples("read_mail", [(run,) for run in runs]) if runs else ():
        mail.setdefault(run, []).append(Delivery(mail_id, decode_mail(body)))
    return mail
