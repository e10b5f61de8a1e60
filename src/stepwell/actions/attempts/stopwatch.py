"""The clock for attempts' time-outs, which stands still while the event loop is blocked.

Otherwise one step that blocks the loop would make the steps of other runs time out. It also spares each
attempt a timer of its own.
"""

import asyncio
from collections.abc import Callable

_TICK_S = 0.02
_MAX_GAP_S = 0.1


class Stopwatch:
    def __init__(self, on_tick: Callable[[float], bool]) -> None:
        """`on_tick` gets the time, and answers whether to keep ticking."""
        self._loop = asyncio.get_running_loop()
        self._on_tick = on_tick
        self._elapsed_s = 0.0
        self._ticked_s = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> float:
        """Tick, if not already ticking, and return the time."""
        if self._timer is None:
            self._ticked_s = self._loop.time()
            self._timer = self._loop.call_later(_TICK_S, self._tick)
        return self._elapsed_s + min(self._loop.time() - self._ticked_s, _MAX_GAP_S)

    def _tick(self) -> None:
        self._elapsed_s, self._timer = self.start(), None
        if self._on_tick(self._elapsed_s):
            self.start()
