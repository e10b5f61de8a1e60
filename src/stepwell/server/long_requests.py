"""Holds long polls and streams open until they finish, their client disconnects or the server stops."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from stepwell.errors import UnreachableError

_T = TypeVar("_T")


class LongRequests:
    def __init__(self) -> None:
        self.is_closing = False
        self._deadlines: set[asyncio.Timeout] = set()

    async def hold(self, work: Awaitable[_T], receive: Receive) -> _T:
        listening = None
        try:
            async with asyncio.timeout(0 if self.is_closing else None) as deadline:
                self._deadlines.add(deadline)
                listening = asyncio.create_task(_end_on_disconnect(receive, deadline))
                return await work
        except TimeoutError:
            if not deadline.expired():
                raise
            raise (
                UnreachableError("the server is stopping") if self.is_closing else ClientDisconnect()
            ) from None
        finally:
            self._deadlines.discard(deadline)
            if listening:
                listening.cancel()

    def close(self) -> None:
        self.is_closing = True
        for deadline in self._deadlines:
            _end(deadline)


async def _end_on_disconnect(receive: Receive, deadline: asyncio.Timeout) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    _end(deadline)


def _end(deadline: asyncio.Timeout) -> None:
    if not deadline.expired():
        deadline.reschedule(0)
