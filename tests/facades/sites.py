"""Small web sites on loopback."""

import contextlib

import pytest
from aiohttp import web


class Site:
    """`pages` maps a path to its HTML or its handler. Any other path is a 404."""

    def __init__(self):
        self.pages, self.requests, self.connections = {}, [], 0

    @property
    def paths(self):
        return [request.path for request in self.requests]

    async def handle(self, request):
        self.requests.append(request)
        page = self.pages.get(request.path, reply(404))
        return (
            web.Response(text=page, content_type="text/html")
            if isinstance(page, str)
            else await page(request)
        )


def reply(status=200, body=b"", **headers):
    async def handle(request):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return web.Response(status=status, body=body, headers=named)

    return handle


def in_turn(*handlers):
    """Return a handler that uses each of `handlers` in order, and then repeats the last."""
    left = list(handlers)
    return lambda request: (left.pop(0) if len(left) > 1 else left[0])(request)


@contextlib.asynccontextmanager
async def serving(host="127.0.0.1"):
    site = Site()

    class Counting(web.Server):
        def connection_made(self, handler, transport):
            site.connections += 1
            super().connection_made(handler, transport)

    runner = web.ServerRunner(Counting(site.handle, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, host, 0).start()
    site.port = runner.addresses[0][1]
    site.url = f"http://{host}:{site.port}"
    try:
        yield site
    finally:
        await runner.cleanup()


@pytest.fixture
async def site():
    async with serving() as site:
        yield site


@pytest.fixture
async def private_site():
    """A site at a loopback address that the tests' allowed networks exclude."""
    async with serving("127.0.0.2") as site:
        yield site
