"""Live streams of a run's events. Each reads the log at its reader's pace, so none holds up a run."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.types import Send

from stepwell.engine.engine import Engine
from stepwell.engine.views import Event
from stepwell.kernel.values import encode
from stepwell.server.outflow import Outflow

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]
_KEEP_ALIVE = b":\n\n"
_KEEP_ALIVE_S = 15
_BUSY_S = 1
_REST_PER_STREAM_S = 0.002
"""After sending, a stream rests this long for each busy one. So they take a bounded share of time."""


class Streams:
    def __init__(self, engine: Engine, outflow: Outflow) -> None:
        self.open = 0
        self._engine = engine
        self._outflow = outflow
        self._resting = 0

    async def serve(
        self,
        send: Send,
        run_id: str,
        after: int,
        db_name: str | None,
        recheck: Callable[[], Awaitable[object]],
    ) -> None:
        """`recheck` raises once the caller's token has been revoked."""
        if await self._engine.workflow.has_ended_by(run_id, after, db_name=db_name):
            await send({"type": "http.response.start", "status": 204})
            await send({"type": "http.response.body"})
            return
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        self.open += 1
        try:
            await self._outflow.write(send, b"retry: 1000\n\n")
            sent: int | None = after
            while sent is not None:
                frames, reached = await self._read(run_id, sent, db_name)
                await recheck()
                if not self._outflow.has_room(frames):
                    del frames
                    await self._wait_for_room(send)
                    continue
                await self._outflow.write(send, frames)
                sent, frames = reached, b""
                if sent is not None:
                    await self._rest()
        finally:
            self.open -= 1
        await send({"type": "http.response.body"})

    async def _read(self, run_id: str, after: int, db_name: str | None) -> tuple[bytes, int | None]:
        """What to send next, and the `seq` that it reaches, which is None at the run's end."""
        try:
            async with asyncio.timeout(_KEEP_ALIVE_S):
                events = await self._engine.workflow.next_events(run_id, after=after, db_name=db_name)
        except TimeoutError:
            return _KEEP_ALIVE, after
        return b"".join(map(_frame, events)), events[-1].seq if events and not events[-1].is_last else None

    async def _wait_for_room(self, send: Send) -> None:
        while self._outflow.is_full:
            await self._outflow.write(send, _KEEP_ALIVE)
            await asyncio.sleep(_BUSY_S)

    async def _rest(self) -> None:
        self._resting += 1
        try:
            await asyncio.sleep(self._resting * _REST_PER_STREAM_S)
        finally:
            self._resting -= 1


def _frame(event: Event) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (event.seq, encode(event))
