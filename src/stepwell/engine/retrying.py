"""A retry: a new run with an ended run's input, which shares that run's checkpoints."""

from msgspec import structs

from stepwell.engine.core import Core
from stepwell.engine.views import Run
from stepwell.errors import ConflictError
from stepwell.kernel.origin import Origin
from stepwell.kernel.state import RunState
from stepwell.store.batch import Definition, Pin
from stepwell.store.database import Session
from stepwell.store.logs import read_events
from stepwell.store.rows import RunKey, RunRow
from stepwell.store.runs import get_run
from stepwell.store.turns import lane_of
from stepwell.store.works import find_work


async def retry(core: Core, key: RunKey, run_id: str | None, idempotency_key: str | None) -> Run:
    """It keeps the pinned definition, but takes a work as it is now: the fix may be in its settings."""

    async def read(sql: Session) -> tuple[RunRow, RunState, Origin]:
        row = await get_run(sql, key)
        created = RunState(await read_events(sql, row.id, 0, 1))
        old = created.origin
        work = old.work and (await find_work(sql, row.db, old.work.name) or old.work)
        first_run_id = old.first_run_id or row.run_id
        origin = structs.replace(
            old, work=work, retry_of=row.run_id, first_run_id=first_run_id, awaited_by=None
        )
        return row, created, origin

    row, created, origin = await core.node.database.read(read)
    if row.ended_ms is None:
        raise ConflictError(
            f"run {row.run_id} has not ended ({row.status}); wait for it or cancel it, then retry"
        )
    source: Definition | Pin = Pin(row.queue)
    if plan := await core.plan(row.queue):
        lane = lane_of(row.db, plan.name, stored=True)
        stored = Pin(row.queue, row.version, lane, plan.options.max_concurrent_runs)
        source = core.definition(plan) if row.version is None else stored
    name, trigger = row.workflow_name, created.trigger
    return await core.start(row.db, name, source, created.input, trigger, run_id, idempotency_key, origin)
