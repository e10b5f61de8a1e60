"""A real HTTP server on loopback, for `http` steps to call."""

import asyncio
import contextlib
import json
from collections import Counter

from aiohttp import web


class MockServer:
    """Add a route with `routes["name"] = handler`. The handler serves /name and the paths below it."""

    def __init__(self):
        self.url = ""
        self.requests = []
        self.routes = {
            name: getattr(self, f"_{name}") for name in ("echo", "text", "status", "flaky", "slow")
        }
        self._calls = Counter()

    @classmethod
    @contextlib.asynccontextmanager
    async def serving(cls, tls=None):
        mock = cls()
        runner = web.ServerRunner(web.Server(mock._handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        mock.url = f"{'https' if tls else 'http'}://127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield mock
        finally:
            await runner.cleanup()

    async def _handle(self, request):
        self.requests.append(request)
        await request.read()
        return await self.routes[request.path.split("/")[1]](request)

    async def _echo(self, request):
        body = await request.text()
        headers = {name.lower(): value for name, value in request.headers.items()}
        if request.content_type == "application/json":
            body = json.loads(body)
        return web.json_response(
            {"method": request.method, "path": request.raw_path, "headers": headers, "body": body}
        )

    async def _text(self, request):
        return web.Response(text="hello")

    async def _status(self, request):
        return web.Response(status=int(request.path.split("/")[2]), text="nope")

    async def _flaky(self, request):
        _, _, key, failures = request.path.split("/")
        self._calls[key] += 1
        return (
            web.Response(status=500) if self._calls[key] <= int(failures) else web.json_response({"ok": True})
        )

    async def _slow(self, request):
        await asyncio.sleep(float(request.path.split("/")[2]))
        return web.json_response({"ok": True})
