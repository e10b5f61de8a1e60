"""Lets the workloads, which are async, drive a peer's plain style."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from benchmarks.workloads import IN_FLIGHT

T = TypeVar("T")


class Threads:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(IN_FLIGHT)

    async def call(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._pool.submit(work))

    def timed(self, work: Callable[[], object], expected: object) -> Callable[[], Awaitable[float]]:
        """Each call is timed on its own thread, so the hand-off to that thread is not counted."""

        def run() -> float:
            start = time.perf_counter()
            result = work()
            assert result == expected, result
            return time.perf_counter() - start

        return lambda: self.call(run)
