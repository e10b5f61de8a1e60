"""The runs that a node owns, from the commit that claims each to the one that lets it go."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from stepwell.actions.attempts.call import Action
from stepwell.actions.attempts.running import Attempts
from stepwell.core.limits import Limits
from stepwell.kernel.operations import Attempt, Effect
from stepwell.runtime.caches import ParkedRuns
from stepwell.runtime.isolation import Isolation
from stepwell.runtime.memory import MemoryBudget
from stepwell.runtime.owned import OwnedRun
from stepwell.runtime.watchers import Watchers
from stepwell.sharing import RareWarning
from stepwell.store.batch import PAGE_BYTES, Receipt, Writes
from stepwell.store.rows import RunKey


class ActiveRuns:
    def __init__(
        self,
        actions: Mapping[type[Effect], Action],
        limits: Limits,
        clock: Callable[[], int],
        holds_lease: Callable[[], bool],
        watchers: Watchers,
        on_change: Callable[[], None],
    ) -> None:
        self.owned: dict[RunKey, OwnedRun] = {}
        self.parked = ParkedRuns()
        self.writes = Writes()
        """Flushed but not yet committed. They outlast a commit that fails."""
        self.attempts = Attempts[OwnedRun](
            actions, limits, clock, holds_lease, self._touch, watchers.observers
        )
        self.memory = MemoryBudget(limits.max_active_bytes)
        self.loaded: list[tuple[OwnedRun, list[Attempt]]] = []
        """Runs that were read after their claim had committed. They join `owned` with the next commit."""
        self.draining = False
        self._limits = limits
        self._watchers = watchers
        self._on_change = on_change
        self._loop = asyncio.get_running_loop()
        self._isolation = Isolation()
        self._memory_warning, self._full_notice = RareWarning(), RareWarning(logging.INFO)
        self._changed: dict[OwnedRun, None] = {}
        self._flushed: list[tuple[OwnedRun, list[Attempt]]] = []
        self._leaving: set[RunKey] = set()
        self._rung: list[OwnedRun] = []
        self._to_tick: list[OwnedRun] = []

    @property
    def room(self) -> int:
        paused = self.draining or self._isolation.is_on
        return 0 if paused else self._limits.max_active_runs - len(self.owned) - len(self.loaded)

    @property
    def is_full(self) -> bool:
        """Whether some due runs may have been left unclaimed for want of room."""
        return not self.room or self.memory.room_bytes <= 0

    def log_if_full(self) -> None:
        """A backlog fills a node's count of runs in the normal course of things, so that is no warning."""
        full, limits = "this node holds its limit of %s, so further runs may wait", self._limits
        if self.memory.room_bytes <= 0:
            self._memory_warning.log(full, f"{limits.max_active_bytes:,} bytes (STEPWELL_MAX_ACTIVE_BYTES)")
        elif len(self.owned) >= limits.max_active_runs:
            self._full_notice.log(full, f"{limits.max_active_runs:,} runs (--max-runs)")

    def add_loaded(self, claimed: list[tuple[OwnedRun, list[Attempt]]]) -> None:
        self.loaded += claimed
        for owned, _ in claimed:
            self.memory.count(owned)

    @property
    def is_busy(self) -> bool:
        return any(owned.run.running for owned in self.owned.values())

    def will_tell(self, key: RunKey) -> bool:
        """Whether the run's end, if it is near, will come by a commit of this node."""
        return key in self.owned or key in self._leaving

    def flush(self, now_ms: int) -> bool:
        """Add to `writes` what has changed. Returns whether the batch must fetch mail, for a timer's sake."""
        changed, self._changed = self._changed, {}
        was_isolating = self._isolation.is_on
        everyone = [*self.owned.values(), *dict(self.loaded)] if self.loaded else self.owned.values()
        urgent = () if self.draining else self._isolation.update(changed, everyone, now_ms)
        changed.update(dict.fromkeys(urgent))
        if was_isolating and not self._isolation.is_on:
            changed = dict.fromkeys(self.owned.values())
        paused, writes = self.draining or self._isolation.is_on, self.writes
        memory, batch_bytes = self.memory, 0
        for owned in changed:
            if batch_bytes > PAGE_BYTES and not (self.draining or urgent or owned.has_unflushed_mail):
                self._touch(owned)  # A transaction must stay short, so this run joins the next.
                continue
            is_paused, batch_bytes = paused or owned in memory.held_back, batch_bytes - owned.loaded.log_bytes
            self._flushed.append(
                (owned, owned.flush(now_ms, writes, paused=is_paused, draining=self.draining))
            )
            batch_bytes += owned.loaded.log_bytes
            memory.count(owned)
            if owned.run.cut_off:
                self.attempts.cut_off(owned)
            if owned.released:
                self._let_go(owned)
        for owned in memory.review() if memory.held_back or memory.room_bytes < 0 else ():
            self._touch(owned)
        writes.webhook_logs += self.attempts.webhook_logs
        self.attempts.webhook_logs.clear()
        self._to_tick += self._rung
        self._rung.clear()
        return bool(self._to_tick)

    def committed(self, receipt: Receipt, claimed: list[tuple[OwnedRun, list[Attempt]]]) -> int | None:
        """Act on what is now durable. Returns the earliest timer among the runs that it parked."""
        flushed, self._flushed, self.writes = self._flushed, [], Writes()
        claimed, self.loaded = self.loaded + claimed, []
        self._leaving.clear()
        for owned, _ in claimed:
            if not owned.released:
                self.owned[owned.key] = owned
                self.memory.count(owned)
                if owned.waits_for_loop:
                    self._touch(owned)
            elif not owned.ended:
                self._park(owned)
        if receipt.mail or self._to_tick:
            self._deliver(receipt)
        wakes_ms = []
        for owned, attempts in flushed + claimed:
            if attempts:
                self.attempts.launch(owned, attempts, receipt.now_ms)
            if (wake_ms := owned.wake_ms if owned.released else owned.run.wake_ms) is not None:
                if owned.released:
                    wakes_ms.append(wake_ms)
                elif owned.alarm is None or wake_ms < owned.alarm[0]:
                    self._set_alarm(owned, wake_ms, receipt.now_ms)
            if owned.run.wants_more:
                self._touch(owned)
            self._watchers.committed(owned)
        if self._isolation.has_suspects and not self.draining and not self.is_busy:
            self._on_change()  # No attempt is going to end and so bring on the next suspect.
        return min(wakes_ms, default=None)

    def drain(self) -> None:
        """Begin nothing more, and let each run go as soon as it has no attempt in flight."""
        self.draining = True
        self.touch_all()

    def touch_all(self) -> None:
        """Advance every run in the next batch."""
        for owned in self.owned.values():
            self._touch(owned)

    def abandon(self) -> None:
        """Drop every run, uncommitted changes and all."""
        self.attempts.close()
        for owned in self.owned.values():
            owned.released = True
            self._clear_alarm(owned)

    def _touch(self, owned: OwnedRun) -> None:
        if not owned.released:
            self._changed[owned] = None
            self._on_change()

    def _deliver(self, receipt: Receipt) -> None:
        """Timers fire only up to the instant at which the inbox was read, so no timely signal is late."""
        to_tick, self._to_tick = set(self._to_tick), []
        for owned in self.owned.values():
            if owned.row.id in receipt.mail or owned in to_tick:
                owned.run.now_ms = receipt.now_ms
                owned.deliver(receipt.mail.get(owned.row.id, ()))
                if owned in to_tick:
                    owned.run.tick(receipt.now_ms)
                self._touch(owned)

    def _let_go(self, owned: OwnedRun) -> None:
        del self.owned[owned.key]
        self._leaving.add(owned.key)
        self._clear_alarm(owned)
        if not owned.ended:
            self._park(owned)

    def _park(self, owned: OwnedRun) -> None:
        self.parked.put(owned.row.lineage, owned.loaded)

    def _set_alarm(self, owned: OwnedRun, wake_ms: int, now_ms: int) -> None:
        self._clear_alarm(owned)
        owned.alarm = wake_ms, self._loop.call_later((wake_ms - now_ms) / 1000, self._ring, owned)

    def _clear_alarm(self, owned: OwnedRun) -> None:
        if owned.alarm is not None:
            owned.alarm[1].cancel()
            owned.alarm = None

    def _ring(self, owned: OwnedRun) -> None:
        owned.alarm = None
        self._rung.append(owned)
        self._on_change()
