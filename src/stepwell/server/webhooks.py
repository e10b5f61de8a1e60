"""Taking in a webhook. Anyone may send one, and its signature cannot be checked until all of it has come."""

import asyncio
import contextlib

from starlette.requests import Request

from stepwell.engine.engine import Engine
from stepwell.engine.webhooks import WebhookReceipt
from stepwell.errors import InvalidError
from stepwell.server.arguments import read_segment
from stepwell.server.capacity import Capacity, Seat
from stepwell.server.guard import Guard

_BODY_S = 15  # Senders give up about then.


class Intake:
    def __init__(self, engine: Engine, guard: Guard) -> None:
        self.capacity = Capacity(engine.limits)
        """Its own, so that a flood keeps out neither tokens, hooks nor probes."""
        self._webhooks = engine.webhooks
        self._guard = guard

    async def receive(self, request: Request, query: dict[str, str], db: str) -> WebhookReceipt:
        pipeline, headers = read_segment(request, "pipeline"), _read_headers(request)
        with contextlib.ExitStack() as stack:
            with self._webhooks.logging_refusals(pipeline, db):
                seat = stack.enter_context(Seat(self.capacity))
                # The check of Host and Origin keeps out web pages. So does a signature, under any name.
                if not await self._webhooks.screen(pipeline, headers, db_name=db):
                    self._guard.check_site(request.headers)
                body = await self._read_body(seat, request)
            query = {name: value for name, value in query.items() if name != "dbName"}
            return await self._webhooks.receive(pipeline, body, headers, query, db_name=db)

    async def _read_body(self, seat: Seat, request: Request) -> bytes:
        try:
            async with asyncio.timeout(_BODY_S):
                return bytes(await seat.read_body(self._without_reservation(request)))
        except TimeoutError:
            raise InvalidError(f"a webhook's body must arrive within {_BODY_S} s") from None

    def _without_reservation(self, request: Request) -> Request:
        """A seat sets a declared length aside. A stranger must send bytes to hold any, not just name them."""
        if int(request.headers.get("content-length", 0)) > self.capacity.max_body_bytes:
            return request  # It is refused unread.
        headers = [header for header in request.headers.raw if header[0] != b"content-length"]
        return Request({**request.scope, "headers": headers}, request.receive)


def _read_headers(request: Request) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in request.headers.raw:
        name, value = raw_name.decode("latin-1"), raw_value.decode(errors="replace")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers
