"""The soak's pipelines, and the client that starts and signals their runs."""

import asyncio
import contextlib

from stepwell import StorageError
from tests.building import call, pipeline, step

_WIDE = {"maxConcurrentRuns": 10_000}
_SERIAL_EVERY = 10
_SPREAD_S = 1.0


def _work(id, after, seconds, given):
    """Return a step that receives its predecessor's token, which shows which result it was built on."""
    return call(id, "soak/work", after, params={"seconds": seconds, "given": given}, timeout=120)


def _parent(child):
    return pipeline(
        _work("first", [], 0.2, ""),
        step("nap", "delay", ["first"], duration="100ms"),
        step("gate", "signal", name="go"),
        _work("second", ["nap", "gate"], 0.05, "{{steps.first.output}}"),
        step("child", "pipeline", ["second"], name=child, input={"token": "{{steps.second.output}}"}),
        name=f"parent-of-{child}",
        options=_WIDE,
    )


PIPELINES = [
    pipeline(_work("only", [], 0.02, "{{input.token}}"), name="leaf", options=_WIDE),
    pipeline(_work("only", [], 0.02, "{{input.token}}"), name="serial"),
    _parent("leaf"),
    _parent("serial"),
]


class Client:
    def __init__(self, engine, rng):
        self.run_ids = []
        self._engine = engine
        self._rng = rng

    async def feed(self, count):
        """Start and signal `count` runs, and return when every request has been acknowledged."""
        numbers = range(len(self.run_ids), len(self.run_ids) + count)
        self.run_ids += map(str, numbers)
        await asyncio.gather(*map(self._start_and_signal, numbers))

    async def _start_and_signal(self, number):
        engine, run_id = self._engine, str(number)
        name = "parent-of-leaf" if number % _SERIAL_EVERY else "parent-of-serial"
        await asyncio.sleep(self._rng.random() * _SPREAD_S)
        await _retry_until_stored(lambda: engine.pipelines.run(name, run_id=run_id))
        await asyncio.sleep(self._rng.random() * 0.3)  # Some signals find the run busy, and some parked.
        await _retry_until_stored(
            lambda: engine.workflow.send_signal(run_id, "go", run_id, idempotency_key="once")
        )


async def _retry_until_stored(request):
    while True:
        with contextlib.suppress(StorageError):
            return await request()
        await asyncio.sleep(0.1)
