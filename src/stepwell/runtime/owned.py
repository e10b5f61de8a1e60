"""A run while this node owns it: turns what its kernel logged into writes, and decides when to let it go."""

import asyncio
from collections.abc import Iterable
from itertools import islice

from msgspec import Raw, Struct

from stepwell.graph.plan import Plan
from stepwell.kernel.operations import Attempt
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunStatus
from stepwell.kernel.values import encode
from stepwell.store.batch import PAGE_BYTES, Delivery, NewRun, Placement, Writes
from stepwell.store.rows import RunRow, Turn, stored_error

_WAITS_IN_ROW = 20


class Loaded(Struct, gc=False):
    """A run in memory. It may outlive one ownership, in the cache of parked runs."""

    run: Run
    plan: Plan | None
    log_bytes: int


class OwnedRun:
    def __init__(self, row: RunRow, loaded: Loaded, node: str) -> None:
        self.row = row
        self.key = (row.db, row.run_id)
        self.loaded = loaded
        self.run = loaded.run
        self.children: list[NewRun] = []
        self.released = False
        self.ended = False
        self.seq = 0
        """The last event flushed."""
        self.alarm: tuple[int, asyncio.TimerHandle] | None = None
        self._node = node
        self._placed: RunStatus | None = None
        self._unflushed_mail: list[tuple[int]] = []

    def deliver(self, mail: Iterable[Delivery]) -> None:
        """Mail is read once: the batch that logs it deletes it before reading the inbox again."""
        for delivery in mail:
            self.run.receive(delivery.mail)
            self._unflushed_mail.append((delivery.id,))

    def flush(self, now_ms: int, writes: Writes, *, paused: bool, draining: bool = False) -> list[Attempt]:
        """Advance the run and add what it logged to `writes`. Returns what to perform once they commit."""
        run, loaded, row_id = self.run, self.loaded, self.row.id
        run.now_ms, run.paused = now_ms, paused or self.row.turn != "held"
        try:
            run.advance()
        except Exception as error:
            run.abort(f"the run could not go on: {error!r}")
        for event in run.events:
            body = encode(event)
            writes.events.append((row_id, event.seq, loaded.log_bytes // PAGE_BYTES, Raw(body)))
            loaded.log_bytes += len(body)
        run.events.clear()
        self.seq = run.state.seq
        if self.children or self._unflushed_mail:
            writes.children += self.children
            writes.logged_mail += self._unflushed_mail
            self.children, self._unflushed_mail = [], []
        if not run.running or self._placed is not RunStatus.RUNNING:
            self._place(writes, draining)
        attempts, run.attempts = run.attempts, []
        return attempts

    def _place(self, writes: Writes, draining: bool) -> None:
        run, state, row = self.run, self.run.state, self.row
        started, could_go_on = state.started_ms is not None, run.has_ready and row.turn == "held"
        if state.outcome is not None:
            self.ended = True
            self._release(
                Placement(row.id, state.outcome, state.started_ms, state.at_ms, stored_error(state.error)),
                writes,
            )
        elif run.running or (could_go_on and not draining):
            status = RunStatus.RUNNING if started else RunStatus.PENDING
            if status is not self._placed:
                self._placed = status
                writes.placements.append(
                    Placement(row.id, status, state.started_ms, owner=self._node, turn="held")
                )
        else:
            wake_ms = run.now_ms if could_go_on else run.wake_ms
            turn: Turn = row.turn if run.has_ready or run.keeps_turn else None
            status = RunStatus.WAITING if started else RunStatus.PENDING
            waits = encode(list(islice(state.waits.values(), _WAITS_IN_ROW))).decode()
            placement = Placement(row.id, status, state.started_ms, waits=waits, turn=turn, wake_ms=wake_ms)
            self._release(placement, writes)

    def _release(self, placement: Placement, writes: Writes) -> None:
        self.released = True
        writes.placements.append(placement)
        if self.row.lane is not None and placement.turn is None:
            writes.freed_lanes.add(self.row.lane)
