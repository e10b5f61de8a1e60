"""Notices that the database's clock has jumped, and mends what was stored by the old time."""

import asyncio
import logging
from collections.abc import Callable

from stepwell.core.durations import format_duration
from stepwell.kernel.rules import CLOCK_JUMP_MS
from stepwell.store.commit import BatchTransaction
from stepwell.store.database import Session
from stepwell.triggers.scheduler import rewind_schedules

_LEASE_GRACE_MS = 10_000
"""A remote worker renews its lease every second, so this is ample for one that is alive."""

logger = logging.getLogger("stepwell")


class ClockWatch:
    """Compares the database's clock with the event loop's, which never jumps."""

    def __init__(self, clock: Callable[[], int]) -> None:
        self._clock = clock
        self._loop = asyncio.get_running_loop()
        self._offset_ms = self._measure()
        self._has_read_runs = False
        self.checked_ms = clock()
        """The database's time at the latest check that found no jump."""

    async def look_at_runs(self, sql: Session) -> None:
        """Once: a run from the future shows that the clock went back while no node was watching."""
        if not self._has_read_runs:
            for (created_ms,) in await sql.fetch_tuples("latest_start"):
                self._offset_ms += max(created_ms - sql.now_ms, 0)
            self._has_read_runs = True

    def jump_ms(self) -> int:
        """How far the clock has jumped since the last jump was mended, or 0. Negative if it went back."""
        now_ms, offset_ms = self._clock(), self._measure()
        if abs(jump_ms := round(offset_ms - self._offset_ms)) > CLOCK_JUMP_MS:
            return jump_ms
        self._offset_ms, self.checked_ms = offset_ms, now_ms
        return 0

    def mended(self, jump_ms: int) -> None:
        self._offset_ms += jump_ms
        way = "forward" if jump_ms > 0 else "back"
        logger.warning("the database's clock has jumped %s by %s", way, format_duration(abs(jump_ms)))

    def _measure(self) -> float:
        return self._clock() - self._loop.time() * 1000


async def mend_after_jump(commit: BatchTransaction, jump_ms: int) -> None:
    """Every node does this, and doing it twice changes nothing more."""
    sql = commit.sql
    await sql.execute("restart_job_leases", sql.now_ms + _LEASE_GRACE_MS)
    if jump_ms < 0:
        await sql.execute("wake_runs_parked_after", sql.now_ms, sql.now_ms + CLOCK_JUMP_MS)
        await sql.execute("backdate_due_runs", sql.now_ms)
        await rewind_schedules(sql)
