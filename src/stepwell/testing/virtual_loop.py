"""An event loop whose time is virtual: whenever it would sleep, its clock jumps instead."""

import asyncio
import selectors
from collections.abc import Callable

EPOCH_MS = 1_800_000_000_000


class _Jumping(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise RuntimeError("every task waits, and no timer is set")
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    """It does no I/O, so nothing on it may use a socket or a thread."""

    def __init__(self) -> None:
        self._jumping = _Jumping()
        super().__init__(self._jumping)
        self._clock_resolution = 1e-6  # A year on, a float cannot add the usual nanosecond.

    def time(self) -> float:
        return self._jumping.now


def loop_clock(epoch_ms: int = EPOCH_MS) -> Callable[[], int]:
    """A database clock that follows the running loop."""
    loop = asyncio.get_running_loop()
    return lambda: epoch_ms + round(loop.time() * 1000)
