"""Keeps the write-ahead log bounded. SQLite restarts it only when no reader is in it, which may be never."""

import time
from pathlib import Path

import apsw

MAX_WAL_BYTES = 16 * 2**20
_WAIT_MS = 1000
_REST_S = 10


class WalTrimmer:
    def __init__(self, database: Path) -> None:
        self._wal = database.with_name(f"{database.name}-wal")
        self._resting_until_s = 0.0

    def is_due(self) -> bool:
        return time.monotonic() > self._resting_until_s and self._wal.stat().st_size > MAX_WAL_BYTES

    def trim(self, writer: apsw.Connection) -> None:
        """Hold writers back until the readers of the moment have finished. Replaces the busy handler."""
        give_up_s = time.monotonic() + _WAIT_MS / 1000

        def wait(_naps: int) -> bool:
            time.sleep(0.001)
            return time.monotonic() < give_up_s

        writer.set_busy_handler(wait)
        try:
            writer.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        except apsw.BusyError:
            # At once, if another process is at it. At length, for a reader such as a backup.
            self._resting_until_s = time.monotonic() + _REST_S * (time.monotonic() >= give_up_s)
