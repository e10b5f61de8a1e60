"""A provider on loopback that replies from a script, and facades that talk to it."""

import asyncio

import pytest
from aiohttp import web

from stepwell.facades.ai.providers import AI_PROVIDERS
from stepwell.facades.provider import Supplies
from stepwell.kernel.metrics import StepMetrics
from tests.facades.dialects import DIALECTS

KEY = "sk-test-0123456789abcdef"


def for_providers(*names):
    """Parametrize a test with the named providers, or with all of them if none is named."""
    return pytest.mark.parametrize("dialect", [DIALECTS[n] for n in names or DIALECTS], ids=lambda d: d.name)


class MemoryCache:
    def __init__(self):
        self.values, self.ttls = {}, []

    async def get(self, key):
        return self.values.get(key)

    async def set(self, key, value, *, ttl="24h"):
        self.values[key] = value
        self.ttls.append(ttl)


class ModelServer:
    def __init__(self, mock, dialect, http):
        self.dialect, self.requests, self.sent = dialect, mock.requests, []
        self.metrics, self.cache, self.facades = StepMetrics(), MemoryCache(), []
        self.held, self.hung_up = asyncio.Semaphore(0), asyncio.Semaphore(0)
        self.url, self._http, self._script = f"{mock.url}/ai", http, []
        mock.routes["ai"] = self._handle

    def facade(self, **settings):
        provider = next(provider for provider in AI_PROVIDERS if provider.name == self.dialect.name)
        defaults = {name: setting.default for name, setting in provider.settings.items()}
        settings = {**defaults, "api_key": KEY, "base_url": self.url, "model": self.dialect.model, **settings}
        self.facades.append(provider.make(Supplies(settings, self.metrics, self.cache, self._http)))
        return self.facades[-1]

    def will(self, *replies):
        """Script the replies. Each is an answer's text or a handler, and the last one repeats."""
        self._script = [self.answer(reply) if isinstance(reply, str) else reply for reply in replies]

    def answer(self, text, ending="stop"):
        return self.reply(lambda sent: self.dialect.answer(sent, text, ending))

    def fail(self, status, message="It went wrong.", headers=None):
        return self.send(*self.dialect.error(status, message), headers)

    def send(self, status, body, headers=None):
        return self.reply(lambda sent: web.json_response(body, status=status, headers=headers))

    def reply(self, make):
        async def handle(request):
            return make(await request.json())

        return handle

    async def drop(self, request):
        request.transport.abort()
        return web.Response()

    async def hold(self, request):
        self.held.release()
        try:
            await asyncio.Future()
        finally:  # The server cancels a handler when its connection closes.
            self.hung_up.release()

    async def _handle(self, request):
        handler = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        self.sent.append(await request.json())
        return await handler(request)
