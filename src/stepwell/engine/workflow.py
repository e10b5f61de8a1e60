"""`engine.workflow`: every run, of a pipeline or a workflow, once it has been started."""

import asyncio
import builtins
import contextlib
from collections.abc import AsyncGenerator, Mapping
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import UNSET

from stepwell.actions.base import WebhookLog
from stepwell.engine.budgets import get_budget, set_budget
from stepwell.engine.compiling import Compiler
from stepwell.engine.core import Core
from stepwell.engine.hooks import create_hook, get_hook, resume_hook
from stepwell.engine.paging import PAGE_SIZE, check_limit, numeric_cursor, paged
from stepwell.engine.reading import ended_row, event_view, run_view, summary_view
from stepwell.engine.settings import age_ms
from stepwell.engine.views import Event, Hook, HookState, Page, RetryPlan, Run, RunSummary, Spending, Stats
from stepwell.engine.waiting import explain, require_end
from stepwell.errors import ConflictError, InvalidError
from stepwell.graph.names import check_id, check_name, check_signal
from stepwell.kernel.events import Mail, RunCancelled, SignalArrived
from stepwell.kernel.origin import budgeted
from stepwell.kernel.state import RunState, RunStatus
from stepwell.kernel.values import Json, admit
from stepwell.store.batch import Letter
from stepwell.store.database import Session
from stepwell.store.logs import read_events, read_some_events
from stepwell.store.pruning import count_prunable, prune_leftovers, prune_runs
from stepwell.store.rows import WORKFLOW_QUEUE_PREFIX, RunKey
from stepwell.store.runs import count_runs, get_progress, get_run, list_runs, list_webhook_logs, unknown_run
from stepwell.workflows.function import WorkflowFunction

if TYPE_CHECKING:
    from stepwell.engine.retry.request import Retry

_EVENTS_PER_READ = 500
_BYTES_PER_READ = 2**17
_BYTES_PER_PAGE = 4 * 2**20
_MAX_SEQ = 2**40
_CANCEL_WAIT_S = 5
_NAME = "a workflow's name"


class Workflow:
    def __init__(self, core: Core, compiler: Compiler) -> None:
        self._core = core
        self._compiler = compiler
        self._watch_reads = asyncio.Semaphore(2)  # A crowd of watchers must not come before runs' own reads.

    async def start(
        self,
        name: str | WorkflowFunction[Any],
        input: object = UNSET,
        *,
        run_id: str | None = None,
        idempotency_key: str | None = None,
        budget: Mapping[str, float] | None = None,
        db_name: str | None = None,
    ) -> Run:
        """Start a workflow or a typed pipeline. It waits on `__wkf_workflow_<name>` for a node with it."""
        name = check_name(name.name if isinstance(name, WorkflowFunction) else name, _NAME)
        return await self._core.start_program(
            self._core.db(db_name), name, input, budgeted(budget), run_id, idempotency_key
        )

    async def retry(
        self,
        run_id: str,
        *,
        latest: bool = False,
        definition: Mapping[str, Json] | None = None,
        from_step: str | None = None,
        reuse: bool = True,
        new_run_id: str | None = None,
        idempotency_key: str | None = None,
        db_name: str | None = None,
    ) -> Run:
        """Start an ended run again, as a new run that reuses each result which still holds.

        A pipeline keeps its definition, unless it is given the `latest` or another. `from_step` runs that
        step again in any case, with all that follow it.
        """
        core, retry = self._core, await self._prepare(run_id, latest, definition, from_step, reuse, db_name)
        row, created, inherited = retry.row, retry.created, retry.inherited(core.node.database.now_ms())
        what = (row.db, row.workflow_name, retry.source, created.input, created.trigger)
        return await core.start(*what, new_run_id, idempotency_key, created.origin, inherited)

    async def plan_retry(
        self,
        run_id: str,
        *,
        latest: bool = False,
        definition: Mapping[str, Json] | None = None,
        from_step: str | None = None,
        reuse: bool = True,
        db_name: str | None = None,
    ) -> RetryPlan:
        """What `retry` would run, why, and what that cost last time. It changes nothing."""
        from stepwell.engine.retry.forecast import Forecast

        retry = await self._prepare(run_id, latest, definition, from_step, reuse, db_name)
        return await Forecast(self._core, retry).make()

    async def budget(self, run_id: str, *, db_name: str | None = None) -> Spending | None:
        """Its own, or else the nearest that it is under, with what has been spent of that."""
        return await get_budget(self._core, self._core.key(run_id, db_name))

    async def set_budget(
        self,
        run_id: str,
        *,
        dollars: float | None = None,
        tokens: int | None = None,
        db_name: str | None = None,
    ) -> Spending:
        """Replace the given caps of the budget that `budget` gives. Steps that wait for it try again."""
        return await set_budget(self._core, self._core.key(run_id, db_name), dollars, tokens)

    async def find_interrupted(
        self, name: str, input: object = UNSET, *, db_name: str | None = None
    ) -> Run | None:
        """The oldest unfinished run of this workflow and input that no living node looks after."""
        core, name = self._core, check_name(name, _NAME)
        return await core.find_interrupted(
            core.db(db_name), name, WORKFLOW_QUEUE_PREFIX + name, False, core.admit_input(input)
        )

    async def get(self, run_id: str, *, wait: float = 0, db_name: str | None = None) -> Run:
        """The run as it is now, or once it has ended or `wait` seconds have passed."""
        key = self._core.key(run_id, db_name)
        if not wait >= 0:
            raise InvalidError(f"wait must be a number of seconds, from 0 up, not {wait}")
        if wait:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    return await self._wait(key)
        return await self._core.read_run(key)

    async def summary(self, run_id: str, *, db_name: str | None = None) -> RunSummary:
        """Its status, and what it waits for. Unlike `get`, this reads none of its log."""
        key = self._core.key(run_id, db_name)

        async def read(sql: Session) -> RunSummary:
            row = await get_run(sql, key)
            return summary_view(row, await explain(sql, row, await sql.lapsed_nodes()))

        return await self._core.node.database.read(read)

    async def stats(self, *, workflow_name: str | None = None, db_name: str | None = None) -> Stats:
        """How many runs have each status, in all and by workflow."""
        db, name = (
            self._core.db(db_name),
            None if workflow_name is None else check_id(workflow_name, "a filter"),
        )
        stats = Stats(0, dict.fromkeys(RunStatus, 0), {})
        for row in await self._core.node.database.read(lambda sql: count_runs(sql, db, name)):
            stats.total += row.count
            stats.by_status[row.status] += row.count
            stats.by_workflow.setdefault(row.workflow_name, dict.fromkeys(RunStatus, 0))[row.status] = (
                row.count
            )
        return stats

    async def create_hook(
        self, run_id: str, name: str, *, single_use: bool = True, db_name: str | None = None
    ) -> Hook:
        """A token with which anyone can send this run the signal `name`, and do nothing else."""
        return await create_hook(self._core, self._core.key(run_id, db_name), name, single_use)

    async def get_hook(self, token: str) -> HookState:
        """Changes nothing, so a link scanner decides nothing."""
        return await get_hook(self._core, token)

    async def resume_hook(self, token: str, data: object = None) -> None:
        """Send the hook's signal. A single-use hook then refuses, and says what its answer was."""
        await resume_hook(self._core, token, data)

    async def list(
        self,
        *,
        workflow_name: str | None = None,
        status: str | None = None,
        parent_run_id: str | None = None,
        limit: int = PAGE_SIZE,
        cursor: str | None = None,
        db_name: str | None = None,
    ) -> Page[RunSummary]:
        """Newest first."""
        db, count, before = self._core.db(db_name), check_limit(limit), numeric_cursor(cursor)
        if status not in (None, *RunStatus):
            raise InvalidError(f"{status!a} is not a run's status; use one of {', '.join(RunStatus)}")
        for value in (workflow_name, parent_run_id):
            if value is not None:
                check_id(value, "a filter")

        async def read(sql: Session) -> Page[RunSummary]:
            rows = await list_runs(sql, db, status, workflow_name, parent_run_id, before, count)
            lapsed = await sql.lapsed_nodes()
            reasons = {row.id: await explain(sql, row, lapsed) for row in rows}
            return paged(rows, limit, lambda row: summary_view(row, reasons[row.id]), lambda row: row.id)

        return await self._core.node.database.read(read)

    async def wait(self, run_id: str, *, timeout: float | None = None, db_name: str | None = None) -> Run:
        """The run once it has ended, failed or not. Raises `TimeoutError` after `timeout` seconds."""
        key = self._core.key(run_id, db_name)
        if timeout is None:
            return await self._wait(key)
        return require_end(await self.get(run_id, wait=max(timeout, 0), db_name=db_name), timeout)

    async def events(
        self, run_id: str, *, after: int = 0, limit: int | None = None, db_name: str | None = None
    ) -> builtins.list[Event]:
        """The log, or up to `limit` events of it that follow the `seq` given as `after`."""
        key = self._core.key(run_id, db_name)
        _check_range(after, limit)

        async def read(sql: Session) -> builtins.list[Event]:
            row = await get_run(sql, key)
            return list(map(event_view, await read_events(sql, row.id, after, limit or _MAX_SEQ)))

        return await self._core.node.database.read(read)

    async def event_page(
        self, run_id: str, *, limit: int = PAGE_SIZE, cursor: str | None = None, db_name: str | None = None
    ) -> Page[Event]:
        """The events after the `seq` given as `cursor`. A page of large ones holds fewer than `limit`."""
        key, after = self._core.key(run_id, db_name), seq_cursor(cursor)
        check_limit(limit)

        async def read(sql: Session) -> Page[Event]:
            events = await read_some_events(sql, (await get_run(sql, key)).id, after, limit, _BYTES_PER_PAGE)
            has_more = bool(events) and events[-1].seq < (await get_progress(sql, [key]))[0].seq
            return Page(list(map(event_view, events)), str(events[-1].seq) if has_more else None, has_more)

        return await self._core.node.database.read(read)

    async def watch(
        self, run_id: str, *, after: int = 0, db_name: str | None = None
    ) -> AsyncGenerator[Event, None]:
        """Each event once it is committed, from the first or from `after`, until the run ends."""
        while events := await self.next_events(run_id, after=after, db_name=db_name):
            for event in events:
                yield event
            after = events[-1].seq

    async def next_events(
        self, run_id: str, *, after: int = 0, db_name: str | None = None
    ) -> builtins.list[Event]:
        """Some of the events that follow `after`, once there are any. None at all if the run has ended."""
        key = self._core.key(run_id, db_name)
        _check_range(after)

        async def read(sql: Session) -> tuple[bool, builtins.list[Event]]:
            row = await get_run(sql, key)
            events = await read_some_events(sql, row.id, after, _EVENTS_PER_READ, _BYTES_PER_READ)
            return row.ended_ms is not None, list(map(event_view, events))

        while True:
            with self._core.node.watchers.watch(key, after) as moved:
                async with self._watch_reads:
                    has_ended, events = await self._core.node.database.read(read)
                if events or has_ended:
                    return events
                await moved

    async def has_ended_by(self, run_id: str, seq: int, *, db_name: str | None = None) -> bool:
        """Whether no event will ever follow that one."""
        key = self._core.key(run_id, db_name)
        async with self._watch_reads:
            found = await self._core.node.database.read(lambda sql: get_progress(sql, [key]))
        if not found:
            raise unknown_run(key)
        return found[0].ended_ms is not None and found[0].seq <= seq

    async def send_signal(
        self,
        run_id: str,
        name: str,
        data: object = None,
        *,
        idempotency_key: str | None = None,
        db_name: str | None = None,
    ) -> None:
        """Returns once the signal is on disk. A repeated `idempotency_key` delivers nothing more."""
        key = self._core.key(run_id, db_name)
        if idempotency_key is not None:
            check_id(idempotency_key, "an idempotency key")
        name, data = check_signal(name, "a signal's name"), admit(data, "data", self._core.limits)
        if await self._post(key, SignalArrived(name, data, idempotency_key)):
            return

        async def read(sql: Session) -> RunState:
            return RunState(await read_events(sql, (await get_run(sql, key)).id))

        state = await self._core.node.database.read(read)
        if idempotency_key not in state.signal_keys:
            raise ConflictError(f"run {run_id} has already ended ({state.outcome}), so it takes no signal")

    async def cancel(self, run_id: str, *, db_name: str | None = None) -> Run:
        """Returns the ended run. If its node is stalled, returns it unended, with the request on disk."""
        key = self._core.key(run_id, db_name)
        await self._core.node.sweep()  # If its owner has died, the run is then free to be ended from here.
        sent = await self._post(key, RunCancelled())
        with contextlib.suppress(TimeoutError):
            run = await self.wait(run_id, timeout=_CANCEL_WAIT_S, db_name=db_name)
            if not sent and run.status is not RunStatus.CANCELLED:
                raise ConflictError(
                    f"run {run_id} has already ended ({run.status}), so it cannot be cancelled"
                )
            return run
        return await self._core.read_run(key)

    async def prune(
        self, older_than: str | float, *, dry_run: bool = False, db_name: str | None = None
    ) -> int:
        """Delete the runs that ended at least that long ago, with their logs. Returns how many."""
        database, db = self._core.node.database, self._core.db(db_name)
        old_ms = age_ms(older_than)

        async def count(sql: Session) -> tuple[int, int]:
            return sql.now_ms - old_ms, await count_prunable(sql, db, sql.now_ms - old_ms) if dry_run else 0

        ended_by_ms, pruned = await database.read(count)
        if not dry_run:
            pruned = await prune_runs(database, db, ended_by_ms)
            await prune_leftovers(database)
        return pruned

    async def attend(self, run_id: str, *, db_name: str | None = None) -> None:
        """Make an engine with `dispatch=False` work on this one run and its descendants."""
        node, key = self._core.node, self._core.key(run_id, db_name)
        await node.attend(await node.database.read(lambda sql: get_run(sql, key)))

    async def webhook_logs(
        self,
        run_id: str | None = None,
        *,
        limit: int = PAGE_SIZE,
        cursor: str | None = None,
        db_name: str | None = None,
    ) -> Page[WebhookLog]:
        """The attempts of `http` steps, newest first."""
        db, count, before = self._core.db(db_name), check_limit(limit), numeric_cursor(cursor)

        async def read(sql: Session) -> builtins.list[tuple[int, str]]:
            if run_id is not None:
                await get_run(sql, self._core.key(run_id, db))
            return await list_webhook_logs(sql, db, run_id, before, count)

        rows = await self._core.node.database.read(read)
        return paged(
            rows, limit, lambda row: msgspec.json.decode(row[1], type=WebhookLog), lambda row: row[0]
        )

    async def _prepare(
        self,
        run_id: str,
        latest: bool,
        definition: object,
        from_step: str | None,
        reuse: bool,
        db_name: str | None,
    ) -> "Retry":
        from stepwell.engine.retry.request import prepare  # So that other commands start without.

        plan = None if definition is None else self._compiler.check(definition).require()
        return await prepare(self._core, self._core.key(run_id, db_name), latest, plan, from_step, reuse)

    async def _wait(self, key: RunKey) -> Run:
        node = self._core.node

        async def read_if_ended(sql: Session) -> Run | None:
            row = await get_run(sql, key)
            return None if row.ended_ms is None else await self._core.view(sql, row)

        with node.watchers.watch(key) as ending:
            is_elsewhere = not (ending.done() or node.roster.will_tell(key))
            if is_elsewhere and (run := await node.database.read(read_if_ended)):
                return run
            if owned := await ending:
                return run_view(ended_row(owned.row, owned.run.state), owned.run.state, owned.loaded.plan)
        return await self._core.read_run(key)

    async def _post(self, key: RunKey, mail: Mail) -> bool:
        """Returns False if the run has ended."""
        posted = await self._core.node.post(Letter(key, mail))
        if posted == "unknown":
            raise unknown_run(key)
        return posted == "sent"


def seq_cursor(cursor: str | None) -> int:
    return min(numeric_cursor(cursor, 0), _MAX_SEQ - 1)


def _check_range(after: int, limit: int | None = None) -> None:
    if not 0 <= after < _MAX_SEQ or not (limit is None or 0 < limit <= _MAX_SEQ):
        raise InvalidError("after must be an event's seq or 0, and limit a positive number")
