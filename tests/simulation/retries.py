"""Simulated callers that retry ended runs, including runs that are themselves retries."""

import random

from stepwell.kernel.events import RunCancelled, RunCompleted, RunFailed
from tests.simulation.triggers import is_triggered

_SHARE_OF_SEEDS = 0.25
_MOST_PER_SEED = 6
_CHANCES = {RunFailed: 0.8, RunCancelled: 0.8, RunCompleted: 0.3}


class Retries:
    def __init__(self, world, seed):
        self._history, self._workload = world.history, world.workload
        self._rng = random.Random(f"retries {seed}")
        self._is_on = self._rng.random() < _SHARE_OF_SEEDS

    def react(self, clients, run, event):
        rng, asked = self._rng, self._history.retries
        if not self._is_on or type(event) not in _CHANCES or len(asked) >= _MOST_PER_SEED:
            return
        if not (run.row["parent_run_id"] or is_triggered(run)) and rng.random() < _CHANCES[type(event)]:
            asked[run.run_id] = {"reuse": False} if rng.random() < 0.1 else self._workload.new_retry(run, rng)
            clients.later(rng.choice((0, 0.05, 0.5)), self._retry, clients, run.run_id)

    async def _retry(self, clients, run_id):
        identity = {"idempotency_key": f"retry of {run_id}"}

        async def request(engine):
            run = await engine.workflow.retry(run_id, **self._history.retries[run_id], **identity)
            self._history.acknowledge("started", run.run_id, identity)

        await clients.about(run_id, request)
