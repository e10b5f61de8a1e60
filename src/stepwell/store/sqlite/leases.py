"""A node on SQLite is alive while it holds an operating-system lock of its own.

A restart therefore need not wait for a lease to expire, and a sleeping laptop is not taken for a crashed one.
"""

import contextlib
from pathlib import Path

import apsw

from stepwell.errors import StorageError
from stepwell.store.sqlite.locks import SHARED, LockedFile, byte_for


class RangeLeases:
    """Each lease is a lock on a byte of the database itself, so there is no lock file to remove."""

    def __init__(self, database: LockedFile, start: int) -> None:
        self._database = database
        self._start = start

    def acquire(self, node: str) -> None:
        self._database.lock(SHARED, byte_for(node, self._start))

    def release(self, node: str) -> None:
        self._database.unlock(byte_for(node, self._start))

    def is_alive(self, node: str) -> bool:
        return self._database.is_locked(byte_for(node, self._start))


class FileLeases:
    """Leases for Windows, where an open file cannot be removed. Each is a file, locked through SQLite."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._held: dict[str, apsw.Connection] = {}

    def acquire(self, node: str) -> None:
        try:
            lock = apsw.Connection(str(self._path(node)))
            lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
        except apsw.Error as error:
            raise StorageError(
                f"cannot use the database {self._database}: a lock file cannot be made beside it; "
                "check that its folder can be written and the disk is not full"
            ) from error
        self._held[node] = lock

    def release(self, node: str) -> None:
        if lock := self._held.pop(node, None):
            lock.close()
            self._remove(node)

    def is_alive(self, node: str) -> bool:
        if node in self._held:
            return True
        try:
            probe = apsw.Connection(str(self._path(node)), flags=apsw.SQLITE_OPEN_READONLY)
            with contextlib.closing(probe):
                probe.pragma("schema_version")
        except apsw.BusyError:
            return True
        # A file that exists but cannot be opened does not prove that the node died.
        except apsw.CantOpenError:
            return self._path(node).exists()
        self._remove(node)
        return False

    def _path(self, node: str) -> Path:
        return self._database.with_name(f"{self._database.name}-node-{node}")

    def _remove(self, node: str) -> None:
        with contextlib.suppress(OSError):
            self._path(node).unlink()
