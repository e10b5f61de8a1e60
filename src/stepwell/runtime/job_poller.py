"""Wakes the remote workers that wait for a job. One read serves them all, and only a commit causes it."""

import asyncio
from collections.abc import Callable, Iterable

from stepwell.runtime.node import Node
from stepwell.runtime.poller import Poller
from stepwell.store.claims import PollResult

_POLL_INTERVAL_S = 0.005  # A busy node commits far more often than it is useful to poll.


class JobPoller:
    def __init__(self, node: Callable[[], Node]) -> None:
        self._node = node
        self._waiting: dict[asyncio.Future[None], set[tuple[str, str]]] = {}
        self._polling: tuple[Poller, asyncio.Task[None]] | None = None

    async def has_jobs(self, db: str, queues: Iterable[str]) -> bool:
        return bool(await self._with_jobs([(db, queue) for queue in queues]))

    async def wait(self, db: str, queues: Iterable[str]) -> None:
        """Wait until one of the queues has a due run. Another worker may still take that run first."""
        node, future = self._node(), asyncio.get_running_loop().create_future()
        self._waiting[future] = {(db, queue) for queue in queues}
        if self._polling is None:
            poller = Poller(node.database, self._poll, node.sweep)
            self._polling = poller, asyncio.create_task(poller.run())
            node.listeners.append(poller.poke)
        poller, polling = self._polling
        poller.poke()
        try:
            await future
        finally:
            del self._waiting[future]
            if not self._waiting:
                node.listeners.remove(poller.poke)
                polling.cancel()
                self._polling = None

    async def _poll(self) -> PollResult:
        found = await self._with_jobs(sorted(set[tuple[str, str]]().union(*self._waiting.values())))
        for future, queues in self._waiting.items():
            if not future.done() and not queues.isdisjoint(found):
                future.set_result(None)
        await asyncio.sleep(_POLL_INTERVAL_S)
        return PollResult(has_work=False, wake_ms=None)

    async def _with_jobs(self, wanted: list[tuple[str, str]]) -> set[tuple[str, str]]:
        found = await self._node().database.read(lambda sql: sql.fetch_tuples("queues_with_jobs", wanted))
        return {(db, queue) for db, queue in found}
