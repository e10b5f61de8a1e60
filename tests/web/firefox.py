"""Debian's Firefox, driven by WebDriver BiDi with real pointer and key events.

Playwright cannot drive it: every context that it makes needs an emulation command that this Firefox lacks.
"""

import asyncio
import contextlib
import itertools
import re

import aiohttp

from scripts.servers import FIREFOX, program
from tests.web.browser import LAPTOP, TIMEOUT_MS

_PREFS = 'user_pref("network.dns.disabled", true);\nuser_pref("ui.prefersReducedMotion", 1);\n'
"""DNS is disabled, so that Firefox can reach only the test's server."""
_FIND = """(selector, text) => new Promise(function look(resolve) {
    const fits = (each) => each.checkVisibility() && !each.disabled && each.textContent.includes(text);
    const found = [...document.querySelectorAll(selector)].find(fits);
    found?.scrollIntoView({ block: "nearest" });
    found ? resolve(found) : setTimeout(look, 50, resolve);
})"""


class Firefox:
    def __init__(self, socket):
        self.errors = []
        self._socket, self._ids, self._tab = socket, itertools.count(), None

    async def begin(self):
        await self._send("session.new", capabilities={})
        await self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = (await self._send("browsingContext.create", type="tab"))["context"]
        await self._send("browsingContext.setViewport", context=self._tab, viewport=LAPTOP)

    async def go(self, url):
        await self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    async def see(self, selector, text=""):
        """Waits for a visible, enabled element that holds the text."""
        found = await self._send(
            "script.callFunction",
            functionDeclaration=_FIND,
            arguments=[{"type": "string", "value": each} for each in (selector, text)],
            target={"context": self._tab},
            awaitPromise=True,
        )
        return {"sharedId": found["result"]["sharedId"]}

    async def click(self, selector, text=""):
        origin = {"type": "element", "element": await self.see(selector, text)}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self._perform("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses])

    async def type(self, text):
        await self._perform(
            "key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        )

    async def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        await self._send("input.performActions", context=self._tab, actions=[source])

    async def _send(self, method, **params):
        await self._socket.send_json({"id": (id := next(self._ids)), "method": method, "params": params})
        while (message := await self._socket.receive_json(timeout=TIMEOUT_MS / 1000)).get("id") != id:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextlib.asynccontextmanager
async def firefox(profile):
    """Yield a running Firefox. On exit, fail on any script error."""
    profile.mkdir()
    (profile / "user.js").write_text(_PREFS)
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with (log := profile / "log").open("w") as file:
        process = await asyncio.create_subprocess_exec(program(FIREFOX), *options, stdout=file, stderr=file)
    try:
        async with asyncio.timeout(TIMEOUT_MS / 1000):
            while not (address := re.search(r"ws://127\.0\.0\.1:\d+(?=\s)", log.read_text())):
                assert process.returncode is None, log.read_text()
                await asyncio.sleep(0.05)
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{address[0]}/session") as socket:
            await (browser := Firefox(socket)).begin()
            yield browser
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
    assert not browser.errors, browser.errors
