"""An aiohttp connector that bounds the connections in use, so that steps leave file descriptors free."""

import asyncio
import errno
import sys
from collections.abc import Callable
from typing import Any

import aiohttp
from aiohttp.connector import Connection

from stepwell.sharing import (
    FairSemaphore,
    RareWarning,
    current_attempt,
    request_timeout_paused,
    timeout_paused,
)

_MOST_CONNECTIONS = 16_384
_RETRY_S = 0.25


def connection_slots() -> FairSemaphore:
    """Allow half of the process's file descriptors. The database, a server and steps need the rest."""
    size = _MOST_CONNECTIONS
    if sys.platform != "win32":
        import resource

        if (descriptors := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) != resource.RLIM_INFINITY:
            size = min(size, descriptors // 2)
    return FairSemaphore(
        size,
        f"all {size:,} connections for steps are in use, so further requests wait; "
        "a higher limit of open files (ulimit -n) allows more",
    )


class BoundedConnector(aiohttp.TCPConnector):
    def __init__(self, slots: FairSemaphore, **options: Any) -> None:
        super().__init__(limit=0, **options)
        self._slots = slots
        self._warning = RareWarning()

    async def connect(self, *args: Any, **kwargs: Any) -> Connection:
        release = await self._slots.acquire()
        try:
            connection = await self._connect_when_possible(*args, **kwargs)
        except BaseException:
            release()
            raise
        connection.add_callback(release)
        _release_with_attempt(connection, release)
        return connection

    async def _connect_when_possible(self, *args: Any, **kwargs: Any) -> Connection:
        """Connect, and retry while descriptors are exhausted. That is safe, since nothing has been sent."""
        while True:
            try:
                return await super().connect(*args, **kwargs)
            except OSError as error:
                if error.errno not in (errno.EMFILE, errno.ENFILE):
                    raise
            self._warning.log("requests wait, since the process has too many open files; see ulimit -n")
            with timeout_paused(), request_timeout_paused():
                await asyncio.sleep(_RETRY_S)


def _release_with_attempt(connection: Connection, release: Callable[[], None]) -> None:
    """Free the slot when the attempt ends, since a step may end without closing its reply."""
    if attempt := current_attempt():
        task = attempt.task

        def on_end(_: object) -> None:
            if task.cancelling():
                connection.close()
            release()  # A request that a finished step left to a background task continues.

        def forget() -> None:
            task.remove_done_callback(on_end)

        task.add_done_callback(on_end)
        connection.add_callback(forget)
