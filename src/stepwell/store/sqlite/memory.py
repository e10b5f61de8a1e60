"""A database in memory. It uses no thread and no real clock, so nodes can share it in virtual time."""

import asyncio
import functools
from collections.abc import Callable

from stepwell.store.database import T, Transaction
from stepwell.store.sqlite.connection import Connection
from stepwell.store.sqlite.file import wall_clock_ms


class MemoryDatabase:
    """Pass one to each `Engine` that should share it. It lasts until the last reference to it goes."""

    def __init__(self, clock: Callable[[], int] = wall_clock_ms) -> None:
        self.leases: set[str] = set()
        self._clock = clock
        self._hints: list[Callable[[], None]] = []
        self._connection = Connection(":memory:", clock, self.leases.__contains__)
        self._connection.migrate()

    def now_ms(self) -> int:
        return self._clock()

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def read(self, transaction: Transaction[T]) -> T:
        await asyncio.sleep(0)
        return self._connection.run(transaction, write=False)

    async def write(self, transaction: Transaction[T], *, small: bool = False) -> T:
        await asyncio.sleep(0)
        result = self._connection.run(transaction, write=True)
        self._notify()
        return result

    def acquire_lease(self, node: str) -> None:
        self.leases.add(node)

    def release_lease(self, node: str) -> None:
        self.leases.discard(node)
        self._notify()

    def listen(self, hint: Callable[[], None]) -> Callable[[], None]:
        self._hints.append(hint)
        return functools.partial(self._hints.remove, hint)

    def _notify(self) -> None:
        for hint in self._hints if len(self._hints) > 1 else ():
            hint()
