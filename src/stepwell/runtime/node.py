"""A node's loop: gather what has changed, commit it as one batch, then act on it.

One batch is in flight, and whatever happens meanwhile forms the next. There is no timer, so a lone step
waits for nothing and a thousand steps share one sync. Nothing is answered, shown or performed before the
batch that records it has committed.
"""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import cast

from msgspec import structs

from stepwell.actions.attempts.call import Action
from stepwell.actions.attempts.observers import Observers
from stepwell.core.limits import Limits
from stepwell.core.values import encode
from stepwell.errors import ConflictError, StepwellError, StorageError
from stepwell.kernel.operations import Effect
from stepwell.kernel.program import Program
from stepwell.runtime.active_runs import ActiveRuns
from stepwell.runtime.caches import Plans
from stepwell.runtime.chores import Chores
from stepwell.runtime.committer import BatchCommitter
from stepwell.runtime.deferred import DeferredClaims
from stepwell.runtime.poller import Poller
from stepwell.runtime.requests import Requests
from stepwell.runtime.run_loader import RunLoader
from stepwell.runtime.watchers import Watchers
from stepwell.store.batch import Batch, BatchOperation, InboxMessage, NewRun, Posted, Started
from stepwell.store.claims import NO_RUN, ClaimCapacity, PollResult
from stepwell.store.commit import BatchTransaction
from stepwell.store.database import Database, T, retry_through_outage
from stepwell.store.rows import WORKFLOW_QUEUE_PREFIX, RunRow
from stepwell.store.runs import find_run

_RETRY_S = 0.5
_LEAVE_S = 5.0
_OPERATIONS_PER_BATCH = 100  # Each takes several statements.

logger = logging.getLogger("stepwell")


class Node:
    def __init__(
        self,
        database: Database,
        actions: Mapping[type[Effect], Action],
        targets: frozenset[str],
        programs: Mapping[str, Program],
        scope: str,
        limits: Limits,
        observers: Observers,
        plans: Plans,
        signatures: Mapping[str, str],
    ) -> None:
        """It claims the runs whose lineage matches `scope`, and whose code it has.

        `programs` is by queue. `signatures` has a digest for each target and queue, or is empty.
        """
        self.database = database
        self.provides = targets.union(programs)
        self.scope = scope
        self.plans = plans
        self.watchers = Watchers(database, observers)
        self.listeners: list[Callable[[], None]] = []
        """Called after each commit that may have made a run due."""
        self.actions = actions
        self.trouble: Exception | None = None
        """Why its latest commit failed, until one succeeds."""
        self._signatures = signatures
        self._programs = programs
        self._tried_scope = NO_RUN
        self._attended: RunRow | None = None
        self._limits = limits
        self._starts: Requests[NewRun, Started] = Requests()
        self._messages: Requests[InboxMessage, Posted] = Requests()
        self._operations: Requests[BatchOperation, object] = Requests(_OPERATIONS_PER_BATCH)
        self._sweeps: Requests[RunRow | None, bool] = Requests()
        self._wanted = asyncio.Event()
        self._more = self._was_full = self._leaving = False
        self._drained = asyncio.Event()
        self.chores = Chores(database, self.transact, lambda: self.active.touch_all(), bool(signatures))
        self._begin_life()
        self._poller = Poller(database, self._look, self.sweep)
        self._committing = asyncio.create_task(self._commit_forever())
        self._committing.add_done_callback(self._report_if_stopped)
        self._looking = asyncio.create_task(self._poller.run())

    async def start(self, run: NewRun) -> Started:
        self._ask()
        return await self._starts.add(run, len(encode(run.input)))

    async def post(self, message: InboxMessage) -> Posted:
        self._ask()
        return await self._messages.add(message, len(encode(message.mail)))

    async def transact(self, operation: Callable[[BatchTransaction], Awaitable[T]]) -> T:
        """Run it exactly once, as part of the next batch. It may be tried on any thread, and tried again."""
        self._ask()
        if isinstance(answer := await self._operations.add(operation), StepwellError):
            raise answer
        return cast(T, answer)

    async def transact_through_outage(self, operation: Callable[[BatchTransaction], Awaitable[T]]) -> T:
        """For a step. After a pause past the lease, the answer is stale and the step may be another's."""

        async def attempt() -> T:
            if self.holds_lease():
                answer = await self.transact(operation)
                if self.holds_lease():
                    return answer
            raise StorageError("this node's lease has run out")

        return await retry_through_outage(attempt)

    def holds_lease(self) -> bool:
        return self._committer.holds_lease()

    def look_again(self) -> None:
        """After a write outside the batches that may have set a timer."""
        self._poller.poke()

    async def sweep(self, reattach: RunRow | None = None) -> bool:
        """Take over from dead nodes, fire timers and claim runs. Returns whether that left nothing to do."""
        self._ask()
        return await self._sweeps.add(reattach)

    async def attend(self, row: RunRow) -> None:
        """Work on this run and its descendants, if not already. An earlier one must have ended."""
        while self.scope == NO_RUN or not row.lineage.startswith(self.scope.removesuffix("%")):
            if (earlier := self._attended) and not await self._has_ended(earlier):
                raise ConflictError(
                    f"this engine attends run {earlier.run_id} until that ends; use another engine, "
                    "or dispatch=True"
                )
            if self._attended is earlier:
                self._attended, self.scope = row, f"{row.lineage}%"
        unstored = row.version is None and not row.queue.startswith(WORKFLOW_QUEUE_PREFIX)
        await self.sweep(row if unstored else None)
        self._poller.poke()

    async def idle(self) -> None:
        while not await self.sweep():
            if owned := next(iter(self.active.owned.values()), None):
                with self.watchers.watch(owned.key, owned.seq) as moved:
                    await moved

    async def close(self, grace_s: float) -> None:
        """Hand each run back as its attempts finish, and after `grace_s` hand back the rest."""
        self.active.drain()
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(grace_s):
                    if self.active.is_busy:
                        await self._drained.wait()
        finally:
            self._looking.cancel()
            self.active.attempts.close()
            self._leaving = True
            self._wanted.set()
            try:
                await asyncio.wait([self._committing], timeout=_LEAVE_S)
            finally:
                self._committing.cancel()
                self.active.abandon()
                self._fail_callers(StepwellError("the engine has been closed"))
                await self._committer.release()

    def _begin_life(self) -> None:
        committer = self._committer = BatchCommitter(self.database, self._limits.max_queued_runs)
        clock, on_change = self.database.now_ms, self._wanted.set
        self.active = ActiveRuns(
            self.actions, self._limits, clock, committer.holds_lease, self.watchers, on_change
        )
        self._deferred = DeferredClaims(self.database)

    def _ask(self) -> None:
        if self._leaving:
            raise self.trouble or StepwellError("the engine has been closed")
        self._wanted.set()

    async def _has_ended(self, row: RunRow) -> bool:
        found = await self.database.read(lambda sql: find_run(sql, (row.db, row.run_id)))
        return found is None or found.ended_ms is not None

    def _capacity(self) -> ClaimCapacity:
        room = 0 if self.scope == NO_RUN else self.active.room
        return ClaimCapacity(
            self.scope, self.provides, room, self.active.memory.room_bytes, self.chores.newer_nodes
        )

    def _new_loader(self, capacity: ClaimCapacity) -> RunLoader:
        node, parked, clock = self._committer.node, self.active.parked, self.database.now_ms
        return RunLoader(node, capacity, self.plans, self._programs, parked, self._limits, clock)

    async def _read_deferred(self) -> None:
        active, loader = self.active, self._new_loader(self._capacity())
        while self._deferred and not self._leaving:
            await self._deferred.read_some(loader, active.writes, draining=active.draining)
        active.add_loaded(loader.claimed)

    async def _look(self) -> PollResult:
        await self.watchers.check(self.active.owned)
        if self.scope == NO_RUN:
            return PollResult(has_work=False, wake_ms=None)
        node, capacity = self._committer.node, self._capacity()
        self._was_full |= self.active.is_full
        if (self._programs or self._signatures) and self._tried_scope != self.scope:
            return PollResult(has_work=True, wake_ms=None)
        polled = await self.chores.look(node, capacity)
        if polled.has_chores and not self._leaving:
            await self.chores.do()
            self._poller.poke()
        return polled

    async def _commit_forever(self) -> None:
        unsaved: Batch | None = None
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            if self._deferred:
                await self._read_deferred()
            batch = unsaved or self._gather()
            if batch.leave and batch.number == 1 and not (batch.starts or batch.messages or batch.operations):
                return  # It never joined.
            try:
                await self._commit(batch)
            except Exception as error:
                self._report(error)
                if self._leaving:
                    return
                # Callers have been told. What runs have logged is kept, and tried until it is written.
                unsaved = structs.replace(batch, starts=[], messages=[], operations=[], reattached=[])
                await asyncio.sleep(_RETRY_S)
                self._wanted.set()
            else:
                if batch.leave:
                    return
                is_asked = self._starts.waiting or self._messages.waiting or self._operations.waiting
                if unsaved or self._leaving or self._more or is_asked or self._deferred:
                    self._wanted.set()
                if unsaved:
                    logger.warning("this node can commit again")
                unsaved = self.trouble = None

    def _gather(self) -> Batch:
        active, committer = self.active, self._committer
        has_timers = active.flush(self.database.now_ms())
        if active.draining and not active.is_busy:
            self._drained.set()
        sweeps = self._sweeps.send()
        has_room_again = self._was_full and not active.is_full
        self._was_full = active.is_full
        has_new_code, self._tried_scope = self.scope != self._tried_scope, self.scope
        return Batch(
            committer.node,
            committer.batches + 1,
            active.writes,
            self._starts.send(),
            self._messages.send(),
            self._operations.send(),
            reattached=[row for row in sweeps if row],
            sweep=bool(sweeps)
            or has_timers
            or has_room_again
            or self._more
            or not committer.batches
            or has_new_code,
            has_new_code=has_new_code,
            leave=self._leaving,
            signatures={} if committer.batches else self._signatures,
            request_bytes=self._starts.sent_bytes + self._messages.sent_bytes,
        )

    async def _commit(self, batch: Batch) -> None:
        active, committer, capacity = self.active, self._committer, self._capacity()
        landed = await committer.commit(batch, lambda: self._new_loader(capacity))
        if landed:
            self._starts.answer(landed.receipt.starts)
            self._messages.answer(landed.receipt.messages)
            self._operations.answer(landed.receipt.operations)
            for callback in landed.receipt.callbacks:
                callback()
        if landed is None or committer.is_dead:
            await self._rejoin(batch)
            return
        loader = landed.loader
        self._deferred.take_from(loader, landed.receipt.now_ms)
        if batch.signatures:
            self.chores.newer_nodes = loader.capacity.newer_nodes
        for wake_ms in (active.committed(landed.receipt, loader.claimed), landed.receipt.wake_ms):
            if wake_ms is not None:
                self._poller.expect(wake_ms)
        for listener in self.listeners if self.listeners and not batch.only_appends else ():
            listener()
        self._more = landed.receipt.more
        if active.is_full:
            self._was_full = True
            active.log_if_full()
        self._sweeps.answer_all(not (active.owned or self._more or self._deferred))

    async def _rejoin(self, batch: Batch) -> None:
        """Another node has this one's runs. Stop their attempts, and carry on under a new id."""
        if not batch.leave:
            logger.warning("this node lost its lease, so it leaves its runs to their new owner and rejoins")
        active, committer = self.active, self._committer
        active.abandon()
        self._begin_life()
        self.active.draining, self._more = active.draining, True
        self._poller.poke()
        await committer.release()

    def _report(self, error: Exception) -> None:
        if not isinstance(error, StorageError):
            logger.error("a commit failed", exc_info=error)
            error = StorageError(f"a commit failed: {error!r}")
        elif str(error) != str(self.trouble):
            logger.warning(error)
        self.trouble = error
        self._fail_callers(error)

    def _report_if_stopped(self, committing: asyncio.Task[None]) -> None:
        if not committing.cancelled() and (error := committing.exception()):
            logger.critical("this node has stopped working, and must be restarted", exc_info=error)
            self.trouble, self._leaving = StorageError(f"this node has stopped working: {error!r}"), True
            self._fail_callers(self.trouble)

    def _fail_callers(self, error: Exception) -> None:
        for waiting in (self._starts, self._messages, self._operations, self._sweeps, self.watchers):
            waiting.fail(error)
