"""Keeps the data of the runs that a node owns within `max_active_bytes`.

Past that limit, the node claims no large run. The runs that it already owns can still grow. So the oldest
continue, up to the limit, and the rest start no step until those have ended or parked. Small runs are never
held back.
"""

from stepwell.runtime.owned import OwnedRun
from stepwell.store.claims import SMALL_RUN_BYTES

_MIN_RUNS = 4
"""No run counts for more than a share of the limit, so that one huge run cannot fill a node."""


class MemoryBudget:
    def __init__(self, max_bytes: int) -> None:
        self.room_bytes = max_bytes
        self.held_back: set[OwnedRun] = set()
        self._max_bytes = max_bytes
        self._sizes: dict[OwnedRun, int] = {}
        """The counted size of each run that is not small, oldest first."""

    def count(self, owned: OwnedRun) -> None:
        """Update a run's counted size. Call this when the run is claimed, grows or is released."""
        if owned.loaded.log_bytes > SMALL_RUN_BYTES:
            self.room_bytes += self._sizes.get(owned, 0)
            if owned.released:
                self._sizes.pop(owned, None)
            else:
                self._sizes[owned] = min(owned.loaded.size_bytes, self._max_bytes // _MIN_RUNS)
                self.room_bytes -= self._sizes[owned]

    def review(self) -> set[OwnedRun]:
        """Choose the runs to hold back. Returns those that were held back and may now go on."""
        earlier, self.held_back, used_bytes = self.held_back, set(), 0
        for owned, size_bytes in self._sizes.items() if self.room_bytes < 0 else ():
            if used_bytes >= self._max_bytes:
                self.held_back.add(owned)
            used_bytes += size_bytes
        return {owned for owned in earlier - self.held_back if not owned.released}
