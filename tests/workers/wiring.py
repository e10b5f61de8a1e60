"""A real Worker and a real engine with no socket between them, so that they can run in virtual time."""

import asyncio
import contextlib

import msgspec

from stepwell import Engine, Worker
from stepwell.api.routes import BY_FUNCTION
from stepwell.core.values import encode


class Wire:
    """Replaces a worker's transport.

    Everything that crosses it is encoded as JSON, in the routes' own types.
    """

    def __init__(self, *engines):
        """With several engines, requests go to each in rotation."""
        self.engines = engines
        self.calls = []

    async def call(self, function, *args, **kwargs):
        route = BY_FUNCTION[function]
        given = {
            name: msgspec.json.decode(encode(value), type=route.arguments[name].type)
            for name, value in route.given(args, kwargs).items()
        }
        self.calls.append((function.__name__, given))
        answer = await self.carry(function.__name__, given, lambda: self.deliver(route, given))
        return msgspec.json.decode(answer, type=route.replies.get(200))

    async def carry(self, name, given, deliver):
        """Deliver a request. A faulty wire overrides this method."""
        return await deliver()

    async def deliver(self, route, given):
        self.engines = (*self.engines[1:], self.engines[0])
        return encode(await route.bind(self.engines[0])(**given))

    async def close(self):
        await asyncio.sleep(0)


def wired(wire, *workflows, **options):
    worker = Worker("http://127.0.0.1:1", "", workflows=workflows, **options)
    worker._transport = wire if isinstance(wire, Wire) else Wire(wire)
    return worker


@contextlib.asynccontextmanager
async def remote_engine(db, *, workflows, shutdown_grace=5, wire=Wire, **options):
    """Like `Engine(db, workflows=...)`, but the workflows run on a worker."""
    async with (
        Engine(db, **options) as engine,
        wired(wire(engine), *workflows, shutdown_grace=shutdown_grace),
    ):
        yield engine
