"""Allocates concurrency slots. At most `max_turns` runs of a group hold a slot, granted in queue order.

The transaction that frees or requests a slot also grants it, so claiming never scans a backlog. Names that
mirror columns say `turn` for a slot, `lane` for a concurrency group and `ticket` for a queue position.
"""

from stepwell.errors import QueueFullError
from stepwell.store.database import Row, Session
from stepwell.store.rows import Count, Turn

_WAKES_PER_BATCH = 1000


class _GroupState(Row):
    held: int
    first_ticket: int | None
    last_ticket: int | None
    max_turns: int | None
    """The limit of the first queued run."""


class _Candidate(Row):
    id: int
    max_turns: int


class _ParkedRun(Row):
    id: int
    lane: str | None
    max_turns: int
    turn: Turn
    ticket: int | None


def concurrency_group(db: str, pipeline: str, *, stored: bool) -> str:
    """Name a pipeline's concurrency group. Runs of an unstored definition have a group of their own."""
    return f"{db}/{pipeline}" if stored else f"{db}/{pipeline}/unstored"


class ConcurrencySlots:
    """Allocates slots within one transaction, and caches the state of the groups that it touches."""

    def __init__(self, sql: Session) -> None:
        self._sql = sql
        self._groups: dict[str, _GroupState] = {}
        self._lengths: dict[str, int] = {}

    async def request(self, lane: str | None, max_turns: int) -> tuple[Turn, int | None]:
        """Return the slot state and queue position for a run that asks now. The caller writes them."""
        if lane is None:
            return "held", None
        state = await self._state(lane)
        if state.last_ticket is None and state.held < max_turns:
            state.held += 1
            return "held", None
        state.last_ticket = (state.last_ticket or 0) + 1
        if state.first_ticket is None:
            state.first_ticket = state.last_ticket
        if lane in self._lengths:
            self._lengths[lane] += 1
        return "wanted", state.last_ticket

    async def refusal(self, lane: str | None, max_queued: int) -> QueueFullError | None:
        """Return an error if the group's queue is full.

        Positions may have gaps, so the queue is counted only when their range shows that it could be full.
        """
        if lane is None:
            return None
        state = await self._state(lane)
        if state.last_ticket is None or state.last_ticket - (state.first_ticket or 0) + 1 < max_queued:
            return None
        if lane not in self._lengths:
            written = await self._written(lane)
            (stored,) = await self._sql.fetch(Count, "count_queued", lane)
            self._lengths[lane] = stored.count + state.last_ticket - (written.last_ticket or 0)
        if self._lengths[lane] < max_queued:
            return None
        name, is_keyed = lane.split("/")[1].partition("#")[0], "#" in lane
        return QueueFullError(
            f"pipeline '{name}' already has {max_queued:,} queued runs{' with this key' * is_keyed} "
            "(max_queued_runs); try again when some have run"
        )

    async def grant(self, groups: set[str]) -> bool:
        """Grant the free slots of these groups, and return whether any run got one."""
        granted: list[tuple[int]] = []
        for lane in sorted(groups):
            state = self._groups[lane] = await self._written(lane)
            free = (state.max_turns or 0) - state.held
            for run in await self._sql.fetch(_Candidate, "first_queued", lane, free) if free > 0 else ():
                if state.held >= run.max_turns:  # A later version may allow fewer.
                    break
                state.held += 1
                granted.append((run.id,))
        if granted:
            await self._sql.send("grant_slots", granted, self._sql.now_ms)
            self.forget()
        return bool(granted)

    async def wake_timers(self, scope: str, node: str) -> bool:
        """Wake the runs whose timers have expired, and return whether there may be more."""
        parked = await self._sql.fetch(
            _ParkedRun, "parked_runs_due", self._sql.now_ms, scope, node, _WAKES_PER_BATCH
        )
        await self._wake(parked)
        return len(parked) == _WAKES_PER_BATCH

    async def wake(self, ids: list[int]) -> int:
        """Wake those of the runs that have no owner, and return their number."""
        parked = await self._sql.fetch(_ParkedRun, "unowned_runs", [(run,) for run in ids])
        await self._wake(parked)
        return len(parked)

    def forget(self) -> None:
        """Drop the cached state of the groups, after a write that bypassed the cache."""
        self._groups.clear()
        self._lengths.clear()

    async def _wake(self, parked: list[_ParkedRun]) -> None:
        woken = []
        for run in parked:
            turn, ticket = (run.turn, run.ticket) if run.turn else await self.request(run.lane, run.max_turns)
            woken.append((run.id, turn, ticket))
        if woken:
            await self._sql.send("wake_runs", woken, self._sql.now_ms)

    async def _state(self, lane: str) -> _GroupState:
        if lane not in self._groups:
            self._groups[lane] = await self._written(lane)
        return self._groups[lane]

    async def _written(self, lane: str) -> _GroupState:
        return (await self._sql.fetch(_GroupState, "group_state", lane))[0]
