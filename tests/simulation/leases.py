"""Simulates one process's leases. They last while it can reach the database or, on SQLite, while it lives."""

from tests.simulation.faults import LEASE_S
from tests.simulation.processes import outside


class Leases:
    def __init__(self, world):
        self._world = world
        self._valid = world.database.leases
        self._nodes = []
        self._silences = 0
        self._expiry = None

    def acquire(self, node):
        self._nodes.append(node)
        self._valid.add(node)
        if self._silences:  # The process is back, but has not resumed renewing.
            self._expiry.cancel()
            self._expiry = outside(LEASE_S, self._lapse)

    def release(self, node):
        if node in self._nodes:
            self._nodes.remove(node)
            self._valid.discard(node)

    def holds(self, node):
        return node in self._valid

    def suspend_renewal(self, duration_s):
        if self._world.conditions.leases_lapse:
            self._stop_renewing()
            # The renewal races with whatever else the process does when it resumes.
            outside(duration_s + self._world.rng.uniform(0.001, 0.1), self._renew)

    def die(self):
        self._world.database.died.update(self._nodes)
        if self._world.conditions.leases_lapse:
            self._stop_renewing()
        else:
            self._lapse()
            self._world.cluster.hint()

    def _stop_renewing(self):
        self._silences += 1
        if self._silences == 1:
            self._expiry = outside(LEASE_S, self._lapse)

    def _lapse(self):
        self._valid.difference_update(self._nodes)

    def _renew(self):
        self._silences -= 1
        if not self._silences:
            self._expiry.cancel()
            self._valid.update(node for node in self._nodes if node not in self._world.history.evictions)
