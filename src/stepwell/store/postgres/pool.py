"""A pool of connections on one thread. It retries transactions through a short outage."""

import asyncio
import time

from stepwell.errors import StorageError
from stepwell.store.database import T, Transaction
from stepwell.store.postgres.connection import Mode, PostgresConnection, UnavailableError
from stepwell.store.postgres.loop_thread import LoopThread
from stepwell.store.postgres.server import Server

_RETRY_FOR_S = 30.0
_FIRST_BACKOFF_S = 0.02
_LONGEST_BACKOFF_S = 0.5


class ConnectionPool:
    def __init__(self, name: str, server: Server, size: int) -> None:
        # The time-out is long enough to outlast the locks of a frozen node.
        self._connections = [PostgresConnection(server, timeout_s=server.lease_s * 2) for _ in range(size)]
        self._free: asyncio.LifoQueue[PostgresConnection] = asyncio.LifoQueue()
        for connection in self._connections:
            self._free.put_nowait(connection)
        self._thread: LoopThread | None = LoopThread(name)

    async def run(self, transaction: Transaction[T], mode: Mode, *, retries: bool = True) -> T:
        if self._thread is None:
            raise StorageError("the database has been closed")
        return await self._thread.submit(lambda: self._run(transaction, mode, retries))

    async def close(self) -> None:
        if thread := self._thread:
            self._thread = None
            await thread.stop(self._drop_all)

    async def _run(self, transaction: Transaction[T], mode: Mode, retries: bool) -> T:
        give_up_s, backoff_s = None, _FIRST_BACKOFF_S
        while True:
            connection = await self._free.get()
            try:
                return await connection.run(transaction, mode)
            except UnavailableError:
                give_up_s = give_up_s or time.monotonic() + _RETRY_FOR_S
                if not retries or time.monotonic() > give_up_s:
                    raise
            finally:
                self._free.put_nowait(connection)
            await asyncio.sleep(backoff_s)
            backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)

    def _drop_all(self) -> None:
        for connection in self._connections:
            connection.drop()
