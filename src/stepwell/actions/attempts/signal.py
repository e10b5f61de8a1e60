"""Tells a step that its result is no longer wanted."""

import asyncio
import threading
from typing import Any

_POLL_S = 0.01


class CancelSignal(threading.Event):
    def wait(self, timeout: float | None = None) -> Any:
        """In a thread, block like `threading.Event.wait`. On an event loop, return an awaitable."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return super().wait(timeout)
        return self._wait_on_loop(timeout)

    async def _wait_on_loop(self, timeout: float | None) -> bool:
        loop = asyncio.get_running_loop()
        began_s = loop.time()
        while not self.is_set() and (timeout is None or loop.time() - began_s < timeout):
            await asyncio.sleep(_POLL_S)
        return self.is_set()
