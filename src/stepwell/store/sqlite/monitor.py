"""Polls for what SQLite cannot announce: another process's commit or death, and a jump of the clock."""

import time

from stepwell.store.sqlite.connection import SqliteConnection

_PROBE_S = 0.2
_JUMP_S = 0.5


class Monitor:
    def __init__(self) -> None:
        self._data_version = 0
        self._clock_offset_s = time.time() - time.monotonic()
        self._probed_s = 0.0

    def has_changes(self, writer: SqliteConnection) -> bool:
        """Whether another process has committed, a node has died or the clock has jumped.

        Pass the writing connection, whose `data_version` changes only when another connection commits.
        """
        now_s = time.monotonic()
        version, self._data_version = self._data_version, writer.sqlite.execute("PRAGMA data_version").get
        offset_s, self._clock_offset_s = self._clock_offset_s, time.time() - now_s
        # After a laptop's sleep, the loop's timers no longer match the stored instants.
        if version != self._data_version or abs(offset_s - self._clock_offset_s) > _JUMP_S:
            return True
        if now_s - self._probed_s < _PROBE_S:
            return False
        self._probed_s = now_s
        return bool(writer.find_lapsed_nodes())
