"""Keeps SQLite's locking sound when other code opens, removes or replaces the database's files.

SQLite uses POSIX locks, so a step that merely reads the database's folder drops them all. Another process
would then delete the live write-ahead log (WAL), write beside a writer, or overwrite pages under a reader.
`LockingGuard` backs each of SQLite's locks with an open-file-description lock, which nothing else can drop
and which every SQLite program respects. https://sqlite.org/walformat.html lists SQLite's locks.

The database, its WAL and its shared-memory index (shm) are only valid together. Call three such files a
*generation*. Each process marks its three files with a lock that names their generation, and no process opens
a file that bears another mark. So after one file is removed or renamed, other processes wait until all that
have the old generation open have saved its WAL and closed it.
"""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

import apsw

from stepwell.store.sqlite.connection import LockedError, storage_error
from stepwell.store.sqlite.file_identity import is_at
from stepwell.store.sqlite.leases import FileLeases, RangeLeases
from stepwell.store.sqlite.locks import EXCLUSIVE, SHARED, SPAN, LockedFile, byte_for

# These are SQLite's own locks. The first is in the database file, and the rest are in the shm.
_IN_USE = (2**30 + 2, 510)
_WRITE = 120
_READ_MARK_0, _READ_MARK_1 = 123, 124
_SHM_IN_USE = 128

# These are Stepwell's locks, far past any byte that SQLite uses. Each of the last three starts a range.
_WRITING, _OPENING, _CHECKPOINTING = range(SPAN, SPAN + 3)
_GENERATIONS, _LEASES, _CANARIES = 2 * SPAN, 3 * SPAN, 4 * SPAN

_CHECKPOINT_WAIT_MS = 50


class OtherGenerationError(LockedError):
    """Another process has one of the files open together with files that are no longer beside it."""


class FileGuard:
    """Tracks which files are open. That is enough on Windows, where a lock belongs to its handle.

    A method that needs a lock which is taken raises `LockedError`, and does not wait.
    """

    def __init__(self, path: Path) -> None:
        self._name = str(path)
        self._paths = [os.fsencode(f"{path}{suffix}") for suffix in ("", "-wal", "-shm")]
        self._opened = [path.stat()]
        self.leases: FileLeases | RangeLeases = FileLeases(path)

    def is_database_in_place(self) -> bool:
        return is_at(self._paths[0], self._opened[0])

    def are_commits_in_place(self) -> bool:
        """Whether a restart would find the commits, for which it needs the database and WAL but no shm."""
        return self.is_database_in_place() and is_at(self._paths[1], self._opened[1])

    def are_files_in_place(self) -> bool:
        return all(map(is_at, self._paths, self._opened))

    def opening(self) -> contextlib.AbstractContextManager[None]:
        """Hold this lock while SQLite opens or closes the files, since it then creates or deletes some."""
        return contextlib.nullcontext()

    def check_generation(self) -> None:
        """Raise if another generation of the files is in use. Call before SQLite first reads them."""

    def attach(self) -> None:
        """Call once SQLite has opened the WAL and the shm."""
        self._opened[1:] = map(os.stat, self._paths[1:])

    def detach(self) -> None:
        """Call before SQLite closes the files."""
        del self._opened[1:]

    def reading(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def begin_write(self) -> None:
        """Call before a transaction that writes, and call `end_write` after it."""

    def pin_write_lock(self) -> None:
        """Keep the write lock from being dropped. Call once SQLite has begun the write transaction."""

    def end_write(self) -> None:
        pass

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the write lock for a checkpoint. A commit makes the two calls directly, which is quicker."""
        self.begin_write()
        try:
            yield
        finally:
            self.end_write()

    def holding_readers_back(self) -> contextlib.AbstractContextManager[None]:
        """Delay new readers so that they do not starve a checkpoint that must finish. Use in `writing`."""
        return contextlib.nullcontext()

    def close(self) -> None:
        pass


class LockingGuard(FileGuard):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._database = LockedFile(path)
        self._opened = [self._database.stat]
        self._sidecars: list[LockedFile] = []
        self._canary = byte_for(os.urandom(16).hex(), _CANARIES)
        self.leases = RangeLeases(self._database, _LEASES)

    def opening(self) -> contextlib.AbstractContextManager[None]:
        return self._exclusively(_OPENING)

    def check_generation(self) -> None:
        with contextlib.ExitStack() as stack:
            files = [self._database]
            for path in self._paths[1:]:
                with contextlib.suppress(FileNotFoundError):
                    files.append(
                        stack.enter_context(
                            contextlib.closing(LockedFile(Path(os.fsdecode(path)), writable=False))
                        )
                    )
            mark = _generation_of(files)
            others = [(_GENERATIONS, mark - _GENERATIONS), (mark + 1, _LEASES - mark - 1)]
            if any(file.is_locked(*span) for file in files for span in others):
                raise OtherGenerationError(
                    f"cannot use the database {self._name}: another process has it open under another "
                    "name, or with files that have since been removed or replaced; stop that process"
                )

    def attach(self) -> None:
        for path in self._paths[1:]:
            self._sidecars.append(LockedFile(Path(os.fsdecode(path)), writable=False))
        files = [self._database, *self._sidecars]
        self._opened = [file.stat for file in files]
        for file in files:
            file.lock(SHARED, _generation_of(files))
        self._require(self._database.lock(SHARED, *_IN_USE) and self._shm.lock(SHARED, _SHM_IN_USE))

    def detach(self) -> None:
        super().detach()
        self._database.unlock(*_IN_USE)
        self._database.unlock(_GENERATIONS, SPAN)
        while self._sidecars:
            self._sidecars.pop().close()

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """A lock on read mark 0 keeps any checkpoint from beginning, and so the WAL from restarting.

        While a checkpoint is under way, mark 1 is locked instead. It is never later than a snapshot taken
        after it was locked, and no checkpoint passes a locked mark.
        """
        for _ in range(_CHECKPOINT_WAIT_MS):
            if not self._database.is_locked(_CHECKPOINTING):
                break
            time.sleep(0.001)
        self._require(self._shm.lock(SHARED, _READ_MARK_0) or self._shm.lock(SHARED, _READ_MARK_1))
        try:
            yield
        finally:
            self._shm.unlock(_READ_MARK_0, 2)

    def begin_write(self) -> None:
        """Take the lock that serializes Stepwell's writers. `pin_write_lock` keeps other programs out."""
        self._shm.take_posix_lock(self._canary)
        self._lock_exclusively(_WRITING)

    def end_write(self) -> None:
        self._shm.unlock(_WRITE)
        self._database.unlock(_WRITING)

    def pin_write_lock(self) -> None:
        """Downgrade SQLite's exclusive lock to shared, and add a lock of our own. Either keeps writers out.

        The canary is a POSIX lock taken before SQLite's. If it is gone then SQLite's was dropped too, and
        another program may have written in between.
        """
        shm = self._shm
        self._require(
            shm.take_posix_lock(_WRITE) and shm.lock(SHARED, _WRITE) and shm.has_posix_lock(self._canary)
        )

    def holding_readers_back(self) -> contextlib.AbstractContextManager[None]:
        return self._exclusively(_CHECKPOINTING)

    def close(self) -> None:
        self._database.close()

    @property
    def _shm(self) -> LockedFile:
        return self._sidecars[1]

    @contextlib.contextmanager
    def _exclusively(self, byte: int) -> Iterator[None]:
        self._lock_exclusively(byte)
        try:
            yield
        finally:
            self._database.unlock(byte)

    def _lock_exclusively(self, byte: int) -> None:
        # An exclusive lock needs the right to write. A process without it can change nothing anyway.
        self._require(self._database.lock(EXCLUSIVE if self._database.is_writable else SHARED, byte))

    def _require(self, is_granted: bool) -> None:
        if not is_granted:
            raise storage_error(self._name, apsw.BusyError())


def _generation_of(files: list[LockedFile]) -> int:
    return byte_for(str([file.stat.st_ino for file in files]), _GENERATIONS)
