"""Reading runs and the webhook log."""

from collections.abc import Iterable, Sequence

from stepwell.errors import NotFoundError
from stepwell.kernel.events import RunCreated, decode_log
from stepwell.kernel.state import RunStatus
from stepwell.kernel.values import Json, equal
from stepwell.store.database import Row, Session
from stepwell.store.rows import RunKey, RunRow


class Progress(Row):
    position: int
    ended_ms: int | None
    seq: int


class _RunId(Row):
    run_id: str


def unknown_run(key: RunKey) -> NotFoundError:
    return NotFoundError(f"there is no run {key[1]!r} in the database '{key[0]}'")


async def get_run(sql: Session, key: RunKey) -> RunRow:
    for row in await sql.fetch(RunRow, "get_run", *key):
        return row
    raise unknown_run(key)


async def list_runs(
    sql: Session,
    db: str,
    statuses: Iterable[RunStatus],
    workflow_name: str | None,
    parent_run_id: str | None,
    before: int,
    limit: int,
) -> list[RunRow]:
    """Newest first."""
    params = (db, [(status,) for status in statuses], before, limit)
    if parent_run_id is not None:
        return await sql.fetch(RunRow, "list_runs_by_parent", *params, workflow_name, parent_run_id)
    if workflow_name is not None:
        return await sql.fetch(RunRow, "list_runs_by_name", *params, workflow_name)
    return await sql.fetch(RunRow, "list_runs", *params)


async def find_interrupted(
    sql: Session, db: str, name: str, digest: str, stored: bool, input: Json
) -> str | None:
    """The oldest unfinished top-level run of this definition and input that no living node looks after."""
    gone = {None, *await sql.lapsed_nodes()}
    runs = await sql.fetch_tuples("unfinished_runs_with_inputs", db, name, digest, int(stored))
    for run_id, owner, patron, body in runs:
        (created,) = decode_log(f"[{body}]")
        if gone >= {owner, patron} and isinstance(created, RunCreated) and equal(created.input, input):
            return str(run_id)
    return None


async def get_progress(sql: Session, keys: Sequence[RunKey]) -> list[Progress]:
    return await sql.fetch(Progress, "last_seqs", [(position, *key) for position, key in enumerate(keys)])


async def turn_holders(sql: Session, lane: str) -> list[str]:
    """The first few runs that hold a turn in the lane."""
    return [row.run_id for row in await sql.fetch(_RunId, "turn_holders", lane)]


async def list_webhook_logs(
    sql: Session, db: str, run_id: str | None, before: int, limit: int
) -> list[tuple[int, str]]:
    if run_id is None:
        return await sql.fetch_tuples("list_webhook_logs", db, before, limit)
    return await sql.fetch_tuples("list_webhook_logs_by_run", db, before, limit, run_id)
