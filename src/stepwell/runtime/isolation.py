"""Finding out which step kills its process, without blaming those that only shared it.

A step that was in flight at two deaths is a suspect. The node lets everything else finish and begins nothing,
then runs each suspect alone, so that a further death counts against that one only.
"""

from collections.abc import Collection, Iterable

from stepwell.runtime.owned import OwnedRun


class Isolation:
    def __init__(self) -> None:
        self._accused: dict[OwnedRun, None] = {}
        self._alone: OwnedRun | None = None

    @property
    def is_on(self) -> bool:
        return bool(self._accused) or self._alone is not None

    def update(
        self, changed: Iterable[OwnedRun], everyone: Collection[OwnedRun], now_ms: int
    ) -> OwnedRun | None:
        """Returns the run whose suspect has just begun, if one has."""
        self._accused.update((owned, None) for owned in changed if owned.run.suspects)
        if not self.is_on or any(owned.run.running for owned in everyone):
            return None
        self._accused = {owned: None for owned in self._accused if owned.run.suspects}
        self._alone = next(iter(self._accused), None)
        if self._alone is not None:
            self._alone.run.now_ms = now_ms
            self._alone.run.isolate()
        return self._alone
