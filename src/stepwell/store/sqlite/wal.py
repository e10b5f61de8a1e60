"""When and how the write-ahead log (WAL) is copied into the database, beyond SQLite's own checkpoints."""

import math
import time
from pathlib import Path

import apsw

MAX_WAL_BYTES = 16 * 2**20
_WAIT_S = 1.0
_BACK_OFF_S = 10
_IDLE_S = 5.0


class Checkpoints:
    def __init__(self, database: Path) -> None:
        self._wal = database.with_name(f"{database.name}-wal")
        self._backing_off_until_s = 0.0
        self._modified_ns = 0
        self._copy_at_s = math.inf

    def is_idle(self) -> bool:
        """Whether commits have stopped. A checkpoint is then due, so removing an old WAL loses nothing."""
        if (modified_ns := self._wal.stat().st_mtime_ns) != self._modified_ns:
            self._modified_ns, self._copy_at_s = modified_ns, time.monotonic() + _IDLE_S
        return time.monotonic() > self._copy_at_s

    def is_too_long(self) -> bool:
        """Whether the WAL is over its limit.

        SQLite restarts the WAL only when no reader is using it, which may never happen.
        """
        return time.monotonic() > self._backing_off_until_s and self._wal.stat().st_size > MAX_WAL_BYTES

    def copy(self, writer: apsw.Connection) -> None:
        """Checkpoint as much of the WAL as the current readers allow, without waiting for them."""
        self._copy_at_s = time.monotonic() + _IDLE_S
        frames, copied = writer.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_PASSIVE)
        if copied == frames:
            self._copy_at_s = math.inf

    def empty(self, writer: apsw.Connection) -> None:
        """Block writers until the current readers have finished, then checkpoint and truncate the WAL."""
        give_up_s = time.monotonic() + _WAIT_S

        def wait(_retries: int) -> bool:
            time.sleep(0.001)
            return time.monotonic() < give_up_s

        writer.set_busy_handler(wait)
        try:
            writer.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        finally:
            writer.set_busy_handler(None)
            if time.monotonic() >= give_up_s:  # A long reader, such as a backup, is in the way.
                self._backing_off_until_s = time.monotonic() + _BACK_OFF_S
