"""Simulates budgets: caps on top-level runs, a model that keeps its own bill, and callers that raise caps."""

import asyncio
import random

from stepwell import Plugin, Provider
from stepwell.facades.provider import Spend
from stepwell.kernel.events import BudgetReached
from tests.simulation.history import TokenEntry

_SHARE_OF_SEEDS = 0.25


class Spending:
    def __init__(self, world, seed):
        self._history = world.history
        self._rng = random.Random(f"spending {seed}")
        self._is_on = self._rng.random() < _SHARE_OF_SEEDS

    def new_budget(self):
        return {"tokens": self._rng.choice((1, 100, 250, 600))} if self._is_on else None

    def with_model(self, code):
        """Return a workload's `Engine` arguments with the simulated model's provider added."""
        if not self._is_on:
            return code
        provider = Provider("model", "ai", lambda supplies: supplies.purse, keeps_budget=True)
        plugins = [*code.get("plugins", ()), Plugin("billing", providers=[provider])]
        return code | {"plugins": plugins, "providers": {"ai": provider.name}}

    async def call_model(self, ctx):
        """Make a step's model calls.

        A call is billed at its maximum cost until its reply gives the actual usage.
        """
        history, rng = self._history, self._rng
        for _ in range(rng.choice((0, 1, 1, 2)) if self._is_on else 0):
            most = rng.choice((40, 100))
            unused = rng.choice((0, 10, most))
            self._record(history.owed, ctx.run_id, most)
            async with ctx.ai.paying(Spend(None, most), "model") as spent:
                self._record(history.bill, ctx.run_id, most)
                await asyncio.sleep(rng.choice((0, 0.005, 0.1)))
                self._record(history.bill, ctx.run_id, -unused)
                spent.tokens -= unused
            self._record(history.owed, ctx.run_id, -unused)

    def react(self, clients, run, event):
        """Raise the cap exactly once each time it is reached, so that a lost wake-up leaves the run stuck."""
        if isinstance(event, BudgetReached):
            clients.later(self._rng.choice((0, 0.01, 0.5)), self._raise_cap, clients, run)

    async def _raise_cap(self, clients, run):
        history, payer = self._history, self._history.payer_of(run.run_id)
        tokens = history.cap_at(payer, history.now) + self._rng.choice((50, 150, 400))
        self._record(history.cap_raises, payer.run_id, tokens)
        await clients.about(run.run_id, lambda engine: engine.workflow.set_budget(run.run_id, tokens=tokens))

    def _record(self, entries, run_id, tokens):
        entries.append(TokenEntry(self._history.now, run_id, tokens))
