"""A simulated crash or pause is as abrupt as a real one."""

import asyncio

import pytest

from tests.simulation import processes
from tests.simulation.processes import Process, ProcessLoop, SpinningError


@pytest.fixture
def loop():
    loop = ProcessLoop()
    yield loop
    loop.dismantle()


async def tick(seen):
    try:
        while True:
            await asyncio.sleep(1)
            seen.append(asyncio.get_running_loop().time())
    finally:
        seen.append("cleaned up")


@pytest.mark.parametrize(
    ("fault", "times"),
    [(Process.end, [1]), (lambda process: process.pause(3), [1, 4.5, 5.5])],
    ids=["crash", "pause"],
)
def test_a_process_that_is_not_running_neither_advances_nor_cleans_up(loop, fault, times):
    async def inject():
        process, seen = Process("a"), []
        process.spawn(tick(seen))
        await asyncio.sleep(1.5)
        fault(process)
        await asyncio.sleep(4.5)
        return seen

    assert loop.run_until_complete(inject()) == times


def test_a_process_that_spins_without_letting_time_pass_is_stopped(loop, monkeypatch):
    monkeypatch.setattr(processes, "_MAX_CALLBACKS", 100)

    async def spin():
        while True:
            await asyncio.sleep(0)

    async def wait():
        await Process("a").spawn(spin())

    with pytest.raises(SpinningError):
        loop.run_until_complete(wait())
