"""Runs many seeds and adds up their results."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

from tests.simulation.faults import Fault
from tests.simulation.world import simulate

_SEEDS_PER_JOB = 5


@dataclass
class Summary:
    totals: Counter = field(default_factory=Counter)
    faults: Counter = field(default_factory=Counter)
    violations: dict[int, list] = field(default_factory=dict)
    """The violations of each failing seed."""

    @property
    def missing_faults(self):
        return [fault for fault in Fault if not self.faults[fault]]


def run_seeds(seeds, jobs=1):
    found = Summary()
    if jobs == 1:
        for seed in seeds:
            history, violations = simulate(seed)
            found.totals.update(runs=len(history.runs), commits=history.now, effects=len(history.effects))
            found.faults += history.faults
            found.violations |= {seed: violations} if violations else {}
        return found
    shares = [seeds[start : start + _SEEDS_PER_JOB] for start in range(0, len(seeds), _SEEDS_PER_JOB)]
    with ProcessPoolExecutor(jobs) as pool:
        for part in pool.map(run_seeds, shares):
            found.totals += part.totals
            found.faults += part.faults
            found.violations |= part.violations
    return found
