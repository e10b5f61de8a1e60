"""Retries calls that are safe to repeat, so that they survive a server's restart or a full queue."""

import asyncio
import math
from types import TracebackType

from stepwell.errors import QueueFullError, StorageError, UnreachableError

TRANSIENT = (UnreachableError, StorageError, QueueFullError)
_OUTAGE_S = 60.0
_FIRST_DELAY_S = 0.05
_MAX_DELAY_S = 1.0


class RetryWindow:
    """A retry window, for use with `async with` inside a loop.

    It swallows a transient error and backs off, until the outage has lasted too long.
    """

    def __init__(self, give_up_s: float = math.inf, outage_s: float = _OUTAGE_S) -> None:
        """`give_up_s` is a deadline on the event loop's clock."""
        self._give_up_s = give_up_s
        self._outage_s = outage_s
        self.renew()

    def renew(self) -> None:
        self.failing_since_s: float | None = None
        self._delay_s = _FIRST_DELAY_S

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        if not isinstance(error, TRANSIENT):
            self.renew()
            return False
        now_s = asyncio.get_running_loop().time()
        self.failing_since_s = self.failing_since_s or now_s
        if now_s >= min(self._give_up_s, self.failing_since_s + self._outage_s):
            return False
        await asyncio.sleep(self._delay_s)
        self._delay_s = min(self._delay_s * 2, _MAX_DELAY_S)
        return True
