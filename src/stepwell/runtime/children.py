"""The action of a step that starts a child. It only prepares the run, which the step's own commit creates."""

import asyncio
import functools

from stepwell.actions.attempts import Flight
from stepwell.actions.base import Call
from stepwell.errors import NonRetryableError, StorageError
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Child, Spawned
from stepwell.kernel.origin import Origin
from stepwell.runtime.ids import new_lineage, new_run_id
from stepwell.store.batch import NewRun, Pin
from stepwell.store.database import Database, Session
from stepwell.store.pipelines import find_pin
from stepwell.store.rows import WORKFLOW_QUEUE_PREFIX
from stepwell.store.starts import count_descendants
from stepwell.store.turns import Turns

_TIMEOUT_S = 30.0
_RETRY_S = 0.5


class ChildAction:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._limits = limits

    def timeout_s(self, effect: Child, requested_s: float | None) -> float:
        return _TIMEOUT_S if effect.awaited else requested_s or _TIMEOUT_S

    async def perform(self, effect: Child, call: Call) -> object:
        assert isinstance(call, Flight)
        pin = await self._read_pin(effect, call)
        run_id = new_run_id(self._database.now_ms())
        name = f"pipeline.{effect.name}" if effect.kind == "pipeline" else effect.name
        trigger = {"type": "pipeline", "runId": call.run_id, "stepId": call.key}
        child = NewRun(
            call.db,
            run_id,
            name,
            new_lineage(call.lineage),
            effect.input,
            trigger,
            pin,
            parent_run_id=call.run_id,
            origin=Origin(awaited_by=call.key if effect.awaited else None),
        )
        call.on_success = functools.partial(call.live.children.append, child)
        return Spawned(run_id) if effect.awaited else {"runId": run_id}

    async def _read_pin(self, child: Child, call: Call) -> Pin:
        """A failed read is not the step's failure, so it uses none of the step's retries."""
        while True:
            try:
                return await self._database.read(lambda sql: self._pin(sql, child, call))
            except StorageError:
                await asyncio.sleep(_RETRY_S)

    async def _pin(self, sql: Session, child: Child, call: Call) -> Pin:
        limits, ancestry = self._limits, call.lineage.split(".")
        if len(ancestry) > limits.max_depth:
            raise NonRetryableError(
                f"the child would be at depth {len(ancestry)}, past the limit of {limits.max_depth} "
                "(max_depth); check for pipelines that start each other"
            )
        if await count_descendants(sql, ancestry[0]) >= limits.max_descendants:
            raise NonRetryableError(
                f"the top-level run has reached its limit of {limits.max_descendants:,} descendants "
                "(max_descendants)"
            )
        if child.kind == "workflow":
            return Pin(WORKFLOW_QUEUE_PREFIX + child.name)
        pin = await find_pin(sql, call.db, child.name, only_enabled=True)
        if refusal := await Turns(sql).refusal(pin.lane, limits.max_queued_runs):
            raise refusal
        return pin
