"""A pipeline with a collection trigger and a cron trigger, and callers that write its records."""

import asyncio
import contextlib
import itertools
import random

from stepwell import ConflictError, NotFoundError
from stepwell.testing.virtual_loop import EPOCH_MS
from tests.building import pipeline, step
from tests.simulation.history import Write
from tests.simulation.storm import STORM_S

_NAME = "triggered"
_SHARE_OF_SEEDS = 0.25


def is_triggered(run):
    return run.row["workflow_name"] == f"pipeline.{_NAME}"


class Triggers:
    def __init__(self, world, seed):
        self._world, self._history = world, world.history
        self._rng = random.Random(f"triggers {seed}")
        self._tokens = itertools.count()

    async def begin(self, clients):
        """The clock jumps, so that the line's last instant falls in the storm and any others are owed."""
        world, rng = self._world, self._rng
        if rng.random() >= _SHARE_OF_SEEDS:
            return
        minutes = rng.randint(1, 3)
        triggers = [
            {"type": "collection", "collection": "notes"},
            {"type": "cron", "schedule": f"1-{minutes} 8 * * *", "catchUp": "all"},
        ]
        definition = pipeline(step("a", "set", values={}), name=_NAME, triggers=triggers)
        await world.cluster.ask(lambda engine: engine.pipelines.create(definition))
        self._history.instants_ms = [EPOCH_MS + 60_000 * (minute + 1) for minute in range(minutes)]
        world.database.jump_to(self._history.instants_ms[-1] - rng.randint(1, int(STORM_S * 800)))
        world.cluster.hint()

        clients.later(STORM_S, self._await_instants)
        for record in "ab":
            clients.later(rng.uniform(0, STORM_S * 0.7), self._live, record)

    async def _await_instants(self):
        while len(self._history.fires) < len(self._history.instants_ms):
            await asyncio.sleep(0.25)

    async def _live(self, record):
        for action in ("create", "update", "delete"):
            with contextlib.suppress(ConflictError, NotFoundError):  # A try that got no answer had landed.
                await self._world.cluster.ask(
                    lambda engine, action=action: self._write(engine, action, record)
                )
            await asyncio.sleep(self._rng.expovariate(3))

    async def _write(self, engine, action, record):
        """Each try has a token of its own, so that one which lands twice is told from two that land."""
        token = None if action == "delete" else next(self._tokens)
        if action == "create":
            await engine.records.create("notes", {"id": record, "token": token})
        elif action == "update":
            await engine.records.update("notes", record, {"token": token})
        else:
            await engine.records.delete("notes", record)
        self._history.acknowledged_writes.append((self._history.now, Write(action, record, token)))
