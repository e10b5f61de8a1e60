import asyncio

import pytest

from stepwell import MemoryDatabase, Plugin, StepContext
from stepwell.testing.virtual_loop import loop_clock


class Probe:
    """A plugin `t` whose function `work` records its calls, and can be held back or made to fail."""

    def __init__(self):
        self.plugin = Plugin("t")
        self.calls = []
        self.active = self.most_active = 0
        self.gate = asyncio.Event()
        self.gate.set()
        self.plugin.function(self.work, max_timeout=10**6)

    async def work(self, ctx: StepContext, tag: object = None, seconds: float = 0, fail_until: int = 0):
        self.calls.append(tag)
        self.active += 1
        self.most_active = max(self.most_active, self.active)
        try:
            await self.gate.wait()
            await asyncio.sleep(seconds)
        finally:
            self.active -= 1
        if ctx.attempt <= fail_until:
            raise RuntimeError("not yet")
        return tag


@pytest.fixture
def probe():
    return Probe()


@pytest.fixture
async def memory():
    """An in-memory database. Under the `virtual_time` mark, its clock is virtual."""
    return MemoryDatabase(loop_clock())
