"""An event loop whose time is virtual: whenever it would sleep, its clock jumps instead."""

import asyncio
import selectors
from collections.abc import Callable
from concurrent.futures import Executor

EPOCH_MS = 1_800_000_000_000


class _VirtualSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise RuntimeError("every task waits, and no timer is set")
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    """An event loop that does no I/O, so nothing on it may use a socket or a thread."""

    def __init__(self) -> None:
        self._virtual_selector = _VirtualSelector()
        super().__init__(self._virtual_selector)
        self._clock_resolution = 1e-6  # After a virtual year, a float cannot add the usual nanosecond.

    def set_default_executor(self, executor: Executor) -> None:
        """Ignore it. asyncio shuts an executor down on a thread, which this loop could not wait for."""

    def time(self) -> float:
        return self._virtual_selector.now


def loop_clock(epoch_ms: int = EPOCH_MS) -> Callable[[], int]:
    """Return a database clock that follows the running loop."""
    loop = asyncio.get_running_loop()
    return lambda: epoch_ms + round(loop.time() * 1000)
