"""A retry: a new run with an ended run's input, which shares that run's checkpoints."""

from stepwell.engine.core import Core
from stepwell.engine.views import Run
from stepwell.errors import ConflictError
from stepwell.kernel.origin import Origin
from stepwell.kernel.values import Json
from stepwell.store.batch import Definition, Pin
from stepwell.store.database import Session
from stepwell.store.rows import RunKey, RunRow
from stepwell.store.runs import get_run
from stepwell.store.starts import as_retry
from stepwell.store.turns import lane_of


async def retry(core: Core, key: RunKey, run_id: str | None, idempotency_key: str | None) -> Run:
    """It keeps the pinned definition."""

    async def read(sql: Session) -> tuple[RunRow, tuple[Json, Json, Origin]]:
        row = await get_run(sql, key)
        return row, await as_retry(sql, row)

    row, (input, trigger, origin) = await core.node.database.read(read)
    if row.ended_ms is None:
        raise ConflictError(
            f"run {row.run_id} has not ended ({row.status}); wait for it or cancel it, then retry"
        )
    source: Definition | Pin = Pin(row.queue)
    if plan := await core.plan(row.queue):
        lane = lane_of(row.db, row.workflow_name.removeprefix("pipeline."), stored=True)
        stored = Pin(row.queue, row.version, lane, plan.options.max_concurrent_runs, plan.admission)
        source = core.definition(plan) if row.version is None else stored
    return await core.start(
        row.db, row.workflow_name, source, input, trigger, run_id, idempotency_key, origin
    )
