"""What a node looks for and does between batches: due runs, schedules, lapsed jobs and jumps of the clock."""

from collections.abc import Awaitable, Callable

from msgspec import structs

from stepwell.runtime.clock import ClockWatch, mend_after_jump
from stepwell.store.batch import BatchOperation
from stepwell.store.claims import ClaimCapacity, PollResult, look_ahead
from stepwell.store.commit import BatchTransaction
from stepwell.store.database import Database, Session
from stepwell.store.signatures import NewerNodes
from stepwell.triggers.job_checks import JobChecks
from stepwell.triggers.scheduler import fire_due
from stepwell.triggers.work_retries import WorkRetries


class Chores:
    def __init__(
        self,
        database: Database,
        transact: Callable[[BatchOperation], Awaitable[object]],
        on_jump: Callable[[], None],
        has_signatures: bool,
    ) -> None:
        self.newer_nodes = NewerNodes()
        self._database = database
        self._transact = transact
        self._on_jump = on_jump
        self._has_signatures = has_signatures
        self._clock = ClockWatch(database.now_ms)
        self._job_checks = JobChecks()
        self._work_retries = WorkRetries(database)

    async def look(self, node: str, capacity: ClaimCapacity) -> PollResult:
        async def read(sql: Session) -> PollResult:
            await self._clock.look_at_runs(sql)
            if self._has_signatures:
                self.newer_nodes = await self.newer_nodes.refreshed(sql, node)
            return await look_ahead(sql, node, structs.replace(capacity, newer_nodes=self.newer_nodes))

        polled = await self._database.read(read)
        if jump_ms := self._clock.jump_ms():
            await self._transact(lambda commit: mend_after_jump(commit, jump_ms))
            self._clock.mended(jump_ms)
            self._on_jump()
            return PollResult(has_work=True, wake_ms=None)
        return polled

    async def do(self) -> None:
        """Call when the outlook has chores."""
        from stepwell.runtime.jobs import free_lapsed_jobs

        async def chores(commit: BatchTransaction) -> None:
            await free_lapsed_jobs(commit, self._clock.checked_ms)
            await fire_due(commit, self._job_checks.verdicts, self._work_retries)

        await self._transact(chores)
        await self._job_checks.after_pass()
        await self._work_retries.after_pass()
