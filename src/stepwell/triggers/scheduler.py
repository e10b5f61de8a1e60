"""The one scheduler, of pipelines' cron triggers, cron jobs and works.

There is no leader. A schedule moves past an instant in the commit that creates that instant's run, and the
run's idempotency key names the instant, so each fires once on any number of nodes.
"""

import itertools
import logging

from stepwell.errors import StepwellError
from stepwell.kernel.instants import instant, rfc3339
from stepwell.kernel.state import RunStatus
from stepwell.store.batch import NewRun
from stepwell.store.commit import Commit
from stepwell.store.database import Session
from stepwell.store.rows import RunRow, error_of
from stepwell.store.runs import find_run
from stepwell.store.schedules import Fire, Line, Schedule, due_schedules, log_fires, put_schedule
from stepwell.triggers.cron import Due, instants_after, take_due
from stepwell.triggers.targets import scheduled_run

RETRY_AFTER_MS = 15 * 60_000
FAILURES_BEFORE_PAUSE = 3
_SCHEDULES_PER_PASS = 20
_POSTPONE_MS = 60_000

logger = logging.getLogger("stepwell")


async def save_schedule(sql: Session, schedule: Schedule, lines: list[Line], *, enabled: bool) -> None:
    """A line that was on already keeps its place, so an edit loses no instant. Time spent off is not owed."""
    places = {(line.schedule, line.timezone): line.next_ms for line in schedule.lines}
    for line in lines:
        place_ms = places.get((line.schedule, line.timezone))
        line.next_ms = (place_ms or next(instants_after(line, sql.now_ms), None)) if enabled else None
    schedule.lines, schedule.enabled = lines, enabled
    await put_schedule(sql, schedule)


async def fire_due(commit: Commit) -> None:
    sql = commit.sql
    for schedule in await due_schedules(sql, _SCHEDULES_PER_PASS):
        if schedule.kind == "work":
            await _review_work(sql, schedule)
        places = [line.next_ms for line in schedule.lines]
        try:
            due = _merged([take_due(line, sql.now_ms) for line in schedule.lines])
        except KeyError as error:  # A time zone that this machine lacks must not stop other schedules.
            logger.error("the schedule of '%s' cannot be worked out here: %s", schedule.name, error)
            for line, next_ms in zip(schedule.lines, places, strict=True):
                line.next_ms = next_ms
            await put_schedule(sql, schedule, sql.now_ms + _POSTPONE_MS)
            continue
        fires: list[Fire] = []
        for is_fired, group in itertools.groupby(due, key=lambda each: each.fires):
            stretch = list(group)
            fires += (
                [await _fire(commit, schedule, each) for each in stretch] if is_fired else [_miss(stretch)]
            )
        if schedule.retry_ms is not None and schedule.retry_ms <= sql.now_ms:
            fires.append(await _fire(commit, schedule, Due(schedule.retry_ms, True, False), is_retry=True))
        await log_fires(sql, schedule, fires)
        await put_schedule(sql, schedule)


def _merged(lines: list[list[Due]]) -> list[Due]:
    """An instant that several lines share counts once, and fires if any of them says so."""
    return list({due.instant_ms: due for due in sorted(itertools.chain(*lines))}.values())


def _miss(stretch: list[Due]) -> Fire:
    reason = f"no node was running until after {_spelt(stretch[-1].instant_ms)}"
    return Fire(instant(stretch[0].instant_ms), "missed", None, reason, len(stretch))


async def _fire(commit: Commit, schedule: Schedule, due: Due, *, is_retry: bool = False) -> Fire:
    at, last = instant(due.instant_ms), await _last_run(commit.sql, schedule)
    if schedule.retry_ms is not None:  # That run's failure has been counted.
        schedule.retry_ms = schedule.last_run_id = None
    is_behind = last is not None and last.started_ms is None and last.ended_ms is None
    if last and is_behind and not due.is_catch_up:
        return Fire(at, "skipped", None, f"the run of an earlier instant, {last.run_id}, has not started")
    try:
        run = await scheduled_run(commit.sql, schedule, last if is_retry else None)
    except StepwellError as refusal:
        return Fire(at, "skipped", None, str(refusal))
    if not is_retry:
        _stamp(run, schedule, due.instant_ms)
    (started,) = await commit.start([run])
    if isinstance(started, StepwellError):
        return Fire(at, "skipped", None, str(started))
    if started == run.run_id:
        return Fire(at, "skipped", run.run_id, "the work was already running")
    schedule.last_run_id = started if isinstance(started, str) else started.run_id
    if not is_retry:
        schedule.previous_ms = due.instant_ms
    return Fire(
        at, "started", schedule.last_run_id, f"a retry of {last.run_id}" if is_retry and last else None
    )


def _stamp(run: NewRun, schedule: Schedule, instant_ms: int) -> None:
    previous_at = None if schedule.previous_ms is None else _spelt(schedule.previous_ms)
    run.trigger = {"type": "cron", "scheduledAt": _spelt(instant_ms), "previousAt": previous_at}
    run.idempotency_key = f"cron:{schedule.kind}:{schedule.name}:{_spelt(instant_ms)}"


async def _review_work(sql: Session, schedule: Schedule) -> None:
    """Count the end of its last scheduled run, once. Neither a skip nor a cancellation is a failure."""
    if schedule.retry_ms is not None or not (run := await _last_run(sql, schedule)) or run.ended_ms is None:
        return
    if run.status is RunStatus.COMPLETED:
        schedule.failures = 0
    elif run.status is RunStatus.FAILED:
        schedule.failures += 1
        if schedule.failures < FAILURES_BEFORE_PAUSE:
            schedule.retry_ms = run.ended_ms + RETRY_AFTER_MS
            return
        schedule.paused = f"{schedule.failures} runs in a row failed, the last with: {error_of(run)}"
        logger.warning("the schedule of the work '%s' is paused: %s", schedule.name, schedule.paused)
        await save_schedule(sql, schedule, schedule.lines, enabled=False)
    schedule.last_run_id = None


async def _last_run(sql: Session, schedule: Schedule) -> RunRow | None:
    return await find_run(sql, (schedule.db, schedule.last_run_id)) if schedule.last_run_id else None


def _spelt(instant_ms: int) -> str:
    return rfc3339(instant(instant_ms), "seconds")
