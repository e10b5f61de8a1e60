"""Finds the step that kills its process, without blaming or delaying the steps that ran beside it.

A step that was running during two crashes is a suspect. Suspects restart in groups, which shrink with each
further crash, while the node goes on with its other work. After four crashes, the node lets everything else
finish and runs each such suspect alone, so that a further crash counts against that step only.
"""

from collections.abc import Collection, Iterable

from stepwell.kernel.crashes import CRASHES_BEFORE_ISOLATION
from stepwell.runtime.owned import OwnedRun
from stepwell.sharing import RareWarning

_GROUP_SIZES = {2: 256, 3: 16}
"""How many suspects may run at once, by the number of crashes that the next suspect has seen."""


class Isolation:
    def __init__(self) -> None:
        self.is_on = False
        """Whether a suspect runs alone or waits to, so that nothing else may begin."""
        self._suspect_runs: dict[OwnedRun, None] = {}
        self._in_flight: list[tuple[OwnedRun, str]] = []
        self._warning = RareWarning()

    def update(
        self, changed: Iterable[OwnedRun], all_runs: Collection[OwnedRun], now_ms: int
    ) -> list[OwnedRun]:
        """Begin the suspects that may begin, and return their runs."""
        self._suspect_runs.update((owned, None) for owned in changed if owned.run.suspects)
        if not self._suspect_runs and not self.is_on:
            return []
        self._suspect_runs = {
            owned: None for owned in self._suspect_runs if owned.run.suspects and not owned.released
        }
        alone = next((owned for owned in self._suspect_runs if _must_run_alone(owned)), None)
        if (alone or self.is_on) and any(owned.run.running for owned in all_runs):
            self.is_on = True
            return []
        self.is_on = alone is not None
        if alone is None:
            return self._begin_group(now_ms)
        self._warning.log(
            "run %s was under way at %d deaths of its process, so it runs alone while other runs wait",
            alone.run_id,
            alone.run.suspect_crashes,
        )
        alone.run.now_ms = now_ms
        alone.run.isolate()
        return [alone]

    def _begin_group(self, now_ms: int) -> list[OwnedRun]:
        self._in_flight = [(owned, key) for owned, key in self._in_flight if key in owned.run.running]
        begun = []
        for owned in self._suspect_runs:
            run = owned.run
            while run.suspects and len(self._in_flight) < _GROUP_SIZES.get(run.suspect_crashes, 0):
                self._in_flight.append((owned, run.suspects[0]))
                run.now_ms = now_ms
                run.isolate()
                begun.append(owned)
        return begun

    @property
    def has_suspects(self) -> bool:
        return self.is_on or any(owned.run.suspects for owned in self._suspect_runs)


def _must_run_alone(owned: OwnedRun) -> bool:
    return owned.run.suspect_crashes >= CRASHES_BEFORE_ISOLATION
