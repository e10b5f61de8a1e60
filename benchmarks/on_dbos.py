"""The workloads on DBOS, in its plain style or its async one. `compare` keeps the better figure.

A SQLite file is switched to WAL and polled every 10 ms, both faster than DBOS's defaults. On
PostgreSQL it gets a connection for each run in flight.
"""

import asyncio
import os
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dbos import DBOS

from benchmarks.workloads import IN_FLIGHT, POSTGRES_URL, Shape, measure


@DBOS.step()
def inc(n: int) -> dict[str, int]:
    return {"n": n + 1}


@DBOS.step()
async def async_inc(n: int) -> dict[str, int]:
    return {"n": n + 1}


@DBOS.workflow()
def chain(steps: int) -> int:
    n = 0
    for _ in range(steps):
        n = inc(n)["n"]
    return n


@DBOS.workflow()
async def async_chain(steps: int) -> int:
    n = 0
    for _ in range(steps):
        n = (await async_inc(n))["n"]
    return n


@DBOS.workflow()
async def async_fan(steps: int) -> int:
    return sum(output["n"] for output in await asyncio.gather(*(async_inc(0) for _ in range(steps))))


@DBOS.workflow()
def gate() -> Any:
    return DBOS.recv("go", 60)


@DBOS.workflow()
async def async_gate() -> Any:
    return await DBOS.recv_async("go", 60)


class Plain:
    """Each call is timed on its own thread, so the hand-off to that thread is not counted."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(IN_FLIGHT)

    def timed(self, work: Callable[[], object], expected: object) -> Callable[[], Awaitable[float]]:
        def run() -> float:
            start = time.perf_counter()
            assert work() == expected
            return time.perf_counter() - start

        return lambda: asyncio.wrap_future(self.threads.submit(run))

    async def prepare(self, shape: Shape, steps: int) -> Callable[[], Awaitable[float]]:
        assert shape == "chain", "plain workflows cannot run steps in parallel"
        return self.timed(lambda: chain(steps), steps)

    async def park(self) -> Callable[[], Awaitable[float]]:
        handle = await asyncio.wrap_future(self.threads.submit(DBOS.start_workflow, gate))

        def finish() -> object:
            DBOS.send(handle.workflow_id, {"go": 1}, "go")
            return handle.get_result()

        return self.timed(finish, {"go": 1})


class Async:
    async def prepare(self, shape: Shape, steps: int) -> Callable[[], Awaitable[float]]:
        async def run() -> float:
            start = time.perf_counter()
            assert await (async_chain if shape == "chain" else async_fan)(steps) == steps
            return time.perf_counter() - start

        return run

    async def park(self) -> Callable[[], Awaitable[float]]:
        handle = await DBOS.start_workflow_async(async_gate)

        async def finish() -> float:
            start = time.perf_counter()
            await DBOS.send_async(handle.workflow_id, {"go": 1}, "go")
            assert await handle.get_result() == {"go": 1}
            return time.perf_counter() - start

        return finish


def launch() -> None:
    sqlite3.connect("bench.db").execute("PRAGMA journal_mode = WAL").connection.close()
    DBOS(
        config={
            "name": "bench",
            "system_database_url": POSTGRES_URL or "sqlite:///bench.db",
            **({"sys_db_pool_size": IN_FLIGHT} if POSTGRES_URL else {}),
            "notification_listener_polling_interval_sec": 0.01,
            "application_version": "1",
            "enable_otlp": False,
            "log_level": "ERROR",
        }
    )
    DBOS.launch()


async def main() -> None:
    is_async = sys.argv[2] == "async"
    if is_async:
        launch()
    else:
        await asyncio.to_thread(launch)
    await measure(Async() if is_async else Plain())
    os._exit(0)  # Its background threads would take seconds to stop.


if __name__ == "__main__":
    asyncio.run(main())
