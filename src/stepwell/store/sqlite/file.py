"""A SQLite file that several processes share: one thread writes to it and another reads."""

import asyncio
import contextlib
import functools
import logging
import os
import time
from collections.abc import Callable
from pathlib import Path

import apsw

from stepwell.errors import StorageError
from stepwell.store.database import T, Transaction
from stepwell.store.sqlite.connection import Connection, storage_error
from stepwell.store.sqlite.leases import FileLeases
from stepwell.store.sqlite.worker import Worker

_PRAGMAS = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 67108864"
_PROBE_S = 0.2
_LOCK_NAP_S = 0.001
_LOCK_PATIENCE_S = 5

logger = logging.getLogger("stepwell")


def wall_clock_ms() -> int:
    return time.time_ns() // 1_000_000


class FileDatabase:
    now_ms = staticmethod(wall_clock_ms)

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).expanduser().resolve()
        self._leases = FileLeases(self._path)
        self._hints: list[Callable[[], None]] = []
        self._connections: dict[Worker, Connection] = {}
        self._data_version = 0
        self._clock_offset_s = time.time() - time.monotonic()
        self._probed_s = 0.0
        self._closing = False

    async def open(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._writer = Worker("stepwell-writer", self._poll)
        self._reader = Worker("stepwell-reader")
        try:
            await self._writer.submit(lambda: self._connection(self._writer).migrate())
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        self._closing = True
        for worker in (self._reader, self._writer):
            await worker.submit(functools.partial(self._disconnect, worker))
            worker.stop()

    async def read(self, transaction: Transaction[T]) -> T:
        return await self._submit(self._reader, transaction)

    async def write(self, transaction: Transaction[T]) -> T:
        return await self._submit(self._writer, transaction)

    def acquire_lease(self, node: str) -> None:
        self._leases.acquire(node)

    def release_lease(self, node: str) -> None:
        self._leases.release(node)

    def listen(self, hint: Callable[[], None]) -> Callable[[], None]:
        self._hints.append(hint)
        return functools.partial(self._hints.remove, hint)

    def _submit(self, worker: Worker, transaction: Transaction[T]) -> asyncio.Future[T]:
        if self._closing:
            raise StorageError(f"the database {self._path} has been closed")
        return worker.submit(lambda: self._connection(worker).run(transaction, write=worker is self._writer))

    def _connection(self, worker: Worker) -> Connection:
        if worker not in self._connections:
            connection = Connection(str(self._path), wall_clock_ms, self._leases.is_alive)
            connection.sqlite.set_busy_handler(self._wait_for_lock)
            try:
                connection.sqlite.execute(_PRAGMAS).fetchall()
            except apsw.Error as error:
                connection.sqlite.close()
                raise storage_error(str(self._path), error) from error
            self._connections[worker] = connection
        return self._connections[worker]

    def _disconnect(self, worker: Worker) -> None:
        if connection := self._connections.pop(worker, None):
            connection.sqlite.close(force=True)

    def _wait_for_lock(self, tries: int) -> bool:
        """Wait for as long as it takes, in short naps: a growing back-off would starve this process."""
        if tries == _LOCK_PATIENCE_S / _LOCK_NAP_S:
            logger.warning("waiting for another process, which holds the write lock of %s", self._path)
        time.sleep(_LOCK_NAP_S)
        return not self._closing

    def _poll(self) -> None:
        """On the writer's thread, whose connection's `data_version` moves only with others' commits."""
        with contextlib.suppress(apsw.Error, OSError, RuntimeError):  # The next transaction reports these.
            if (
                self._hints
                and (connection := self._connections.get(self._writer))
                and self._changed(connection)
            ):
                for hint in self._hints.copy():
                    self._loop.call_soon_threadsafe(hint)

    def _changed(self, connection: Connection) -> bool:
        now_s = time.monotonic()
        version, self._data_version = self._data_version, connection.sqlite.execute("PRAGMA data_version").get
        offset_s, self._clock_offset_s = self._clock_offset_s, time.time() - now_s
        # After a sleep or a change of the clock, the loop's timers no longer match stored instants.
        if version != self._data_version or abs(offset_s - self._clock_offset_s) > 0.5:
            return True
        if now_s - self._probed_s < _PROBE_S:
            return False
        self._probed_s = now_s
        return bool(connection.find_lapsed_nodes())
