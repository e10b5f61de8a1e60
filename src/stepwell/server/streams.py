"""Live streams of a run's events. Each reads the log at its reader's pace, so none holds up a run."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.types import Send

from stepwell.engine.engine import Engine
from stepwell.engine.views import Event
from stepwell.kernel.values import encode

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]
_KEEP_ALIVE_S = 15
_STALL_S = 120
_REST_PER_STREAM_S = 0.002
"""After sending, a stream rests this long for each busy one. So they take a bounded share of time."""


class Streams:
    def __init__(self, engine: Engine) -> None:
        self.open = 0
        self._engine = engine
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
        workflow = self._engine.workflow
        if await workflow.has_ended_by(run_id, after, db_name=db_name):
            await send({"type": "http.response.start", "status": 204})
            await send({"type": "http.response.body"})
            return
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        self.open += 1
        try:
            await _write(send, b"retry: 1000\n\n")
            while True:
                try:
                    async with asyncio.timeout(_KEEP_ALIVE_S):
                        events = await workflow.next_events(run_id, after=after, db_name=db_name)
                except TimeoutError:
                    await recheck()
                    await _write(send, b":\n\n")
                    continue
                await recheck()
                await _write(send, b"".join(map(_frame, events)))
                if not events or events[-1].is_last:
                    break
                after, events = events[-1].seq, []
                await self._rest()
        except TimeoutError:
            return  # Its reader has stopped reading. If it comes back, it resumes by its last id.
        finally:
            self.open -= 1
        await send({"type": "http.response.body"})

    async def _rest(self) -> None:
        self._resting += 1
        try:
            await asyncio.sleep(self._resting * _REST_PER_STREAM_S)
        finally:
            self._resting -= 1


def _frame(event: Event) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (event.seq, encode(event))


async def _write(send: Send, data: bytes) -> None:
    async with asyncio.timeout(_STALL_S):
        await send({"type": "http.response.body", "body": data, "more_body": True})
