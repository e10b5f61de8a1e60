"""Reads the run that is being retried, and each awaited child that its retry resumes, at any depth.

What a child may reuse is copied into the parent's retry, which hands it on as it starts the new child.
"""

from collections.abc import Awaitable, Callable

from stepwell.engine.core import Core
from stepwell.engine.retry.earlier import Earlier
from stepwell.errors import ConflictError
from stepwell.kernel.digests import digest
from stepwell.kernel.events import EarlierChild, Resumable, RunInherited
from stepwell.kernel.resuming import in_events
from stepwell.store.logs import read_events
from stepwell.store.rows import RunRow
from stepwell.store.runs import find_run, unknown_run


class Family:
    def __init__(self, core: Core, await_end: Callable[[RunRow], Awaitable[object]]) -> None:
        """`await_end` gives a run a short time to end."""
        self.child_ids: list[str] = []
        """Of all the descendants that are resumed."""
        self._core = core
        self._await_end = await_end

    async def read(self, row: RunRow) -> Earlier:
        core = self._core
        if not (log := await core.read(lambda sql: read_events(sql, row.id))):  # It has just been pruned.
            raise unknown_run((row.db, row.run_id))
        earlier = Earlier(row, log)
        if plan := await core.plan(row.queue):
            await earlier.read_pipeline(plan, core.node.plans.info(row.run_id, row.db))
        else:
            earlier.read_workflow()
        return earlier

    async def inheritance(
        self, earlier: Earlier, is_forced: Callable[[str], bool], outer_key: str | None = None
    ) -> list[RunInherited]:
        """`outer_key` is the step of the retried run that this one descends from."""
        resumables = earlier.resumables(is_forced)
        for key, run_id in earlier.children().items():
            if earlier.may_offer(key, is_forced):
                child = await self._child(earlier.row.db, run_id, outer_key or key)
                resumables.append(Resumable(key, earlier.unfinished[key], child=child))
        return list(in_events(earlier.offers(is_forced), resumables, earlier.seed))

    async def _child(self, db: str, run_id: str, key: str) -> EarlierChild:
        """A child that was retried by itself is resumed from where that retry got to."""
        row = await self._ended(db, run_id, key)
        while row.retried_by and (retry := await self._find(db, row.retried_by)):
            if retry.parent_run_id or retry.workflow_name != row.workflow_name:  # An ancestor's retry.
                break
            row = await self._ended(db, retry.run_id, key)
        self.child_ids.append(row.run_id)
        earlier = await self.read(row)
        origin, inherited = earlier.state.origin, await self.inheritance(earlier, lambda _: False, key)
        identity = (row.run_id, row.workflow_name, digest(earlier.state.input))
        return EarlierChild(*identity, origin.first_run_id or row.run_id, origin.renewed_by, tuple(inherited))

    async def _ended(self, db: str, run_id: str, key: str) -> RunRow:
        """A child that was cancelled with its parent ends a moment after it."""
        if (row := await self._find(db, run_id)) and row.ended_ms is None:
            await self._await_end(row)
            row = await self._find(db, run_id)
        if row is None:
            raise ConflictError(
                f"run {run_id}, which the step '{key}' awaited, has been pruned, so what it did is not "
                f"known; to run all of it again, retry from '{key}'"
            )
        if row.ended_ms is None:
            raise ConflictError(
                f"run {run_id}, which does the work of the step '{key}', has not ended ({row.status}); "
                "wait for it or cancel it, then retry"
            )
        return row

    async def _find(self, db: str, run_id: str) -> RunRow | None:
        return await self._core.read(lambda sql: find_run(sql, (db, run_id)))
