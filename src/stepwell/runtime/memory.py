"""Keeps the data of the runs that a node owns within `max_active_bytes`.

Past that limit the node claims no large run. Runs that it already owns can still grow, so the oldest go on,
up to the limit, and later ones begin no step until those have ended or parked. Small runs are never held
back.
"""

from stepwell.runtime.owned import OwnedRun
from stepwell.store.claims import SMALL_RUN_BYTES

_FEWEST_RUNS = 4
"""No run counts for more than a share of the limit, so that one huge run cannot fill a node."""


class MemoryBudget:
    def __init__(self, max_bytes: int) -> None:
        self.room_bytes = max_bytes
        self.held_back: set[OwnedRun] = set()
        self._max_bytes = max_bytes
        self._sizes: dict[OwnedRun, int] = {}
        """Of the runs that are not small, oldest first."""

    def count(self, owned: OwnedRun) -> None:
        """Call when a run is claimed, has grown or is let go."""
        if owned.loaded.log_bytes > SMALL_RUN_BYTES:
            self.room_bytes += self._sizes.get(owned, 0)
            if owned.released:
                self._sizes.pop(owned, None)
            else:
                self._sizes[owned] = min(owned.loaded.size_bytes, self._max_bytes // _FEWEST_RUNS)
                self.room_bytes -= self._sizes[owned]

    def review(self) -> set[OwnedRun]:
        """Choose the runs to hold back. Returns those that were held back and may now go on."""
        earlier, self.held_back, used_bytes = self.held_back, set(), 0
        for owned, size_bytes in self._sizes.items() if self.room_bytes < 0 else ():
            if used_bytes >= self._max_bytes:
                self.held_back.add(owned)
            used_bytes += size_bytes
        return {owned for owned in earlier - self.held_back if not owned.released}
