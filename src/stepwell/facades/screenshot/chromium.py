"""Screenshots from a Chromium that is already on the machine, driven by Playwright.

Playwright's own routing misses redirects and some workers, so all of the browser's traffic goes through
Stepwell's proxy.
"""

import asyncio
import contextlib
import importlib
import os
import shutil
from typing import TYPE_CHECKING, NoReturn

from stepwell.core.durations import parse_duration_ms
from stepwell.errors import InvalidError, NonRetryableError, StepError
from stepwell.facades.provider import Supplies, used_late
from stepwell.facades.screenshot import Screenshot
from stepwell.facades.screenshot.socks_proxy import socks_proxy
from stepwell.facades.urls import web_url

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, ProxySettings

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# UDP would go round the proxy. The two kinds of headless Chromium each know one of the WebRTC flags.
_NO_UDP = (
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_MAX_CONCURRENCY = 3
_MAX_SIDE_PX = 8192
_MAX_SETTLING_MS = 5000


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


class Chromium:
    def __init__(self, supplies: Supplies) -> None:
        named = supplies.settings["executable"]
        if not (executable := shutil.which(named) if named else find_chromium()):
            raise NonRetryableError(
                f"{named or 'Chromium'} was not found; install Chromium or Chrome, "
                "or set STEPWELL_CHROMIUM to its path"
            )
        self._executable = executable
        self._supplies = supplies
        self._timeout_ms = parse_duration_ms(supplies.settings["timeout"])
        self._slots = asyncio.Semaphore(_MAX_CONCURRENCY)
        self._resources = contextlib.AsyncExitStack()
        self._starting: asyncio.Task[tuple[Browser, ProxySettings]] | None = None
        self._is_closed = False

    async def capture(self, url: str, *, width_px: int = 1280, height_px: int = 800) -> Screenshot | None:
        if not (0 < width_px <= _MAX_SIDE_PX and 0 < height_px <= _MAX_SIDE_PX):
            raise InvalidError(f"a screenshot's sides must be from 1 to {_MAX_SIDE_PX} pixels")
        if not (checked := web_url(url)):
            return None
        async with self._slots:
            if self._is_closed:
                raise used_late("screenshot")
            self._starting = self._starting or asyncio.create_task(self._start())
            # A start that is cancelled half way would leave processes that nothing closes.
            browser, proxy = await asyncio.shield(self._starting)
            from playwright.async_api import Error

            self._supplies.metrics.http_requests += 1
            try:
                async with await browser.new_context(
                    viewport={"width": width_px, "height": height_px}, proxy=proxy, accept_downloads=False
                ) as context:
                    return await asyncio.wait_for(
                        self._take_screenshot(context, checked), self._timeout_ms / 1000
                    )
            except (Error, TimeoutError):
                if browser.is_connected():
                    return None
                raise StepError(
                    "Chromium stopped while taking a screenshot; it may be short of memory"
                ) from None

    async def aclose(self) -> None:
        self._is_closed = True
        if self._starting:
            await asyncio.gather(self._starting, return_exceptions=True)
        await self._resources.aclose()

    async def _take_screenshot(self, context: "BrowserContext", url: str) -> Screenshot | None:
        from playwright.async_api import TimeoutError as StillLoadingError

        context.set_default_timeout(0)
        page = await context.new_page()
        response = await page.goto(url, wait_until="domcontentloaded")
        if not (response and response.ok):
            return None
        with contextlib.suppress(StillLoadingError):  # Some pages never go idle, and still look fine.
            await page.wait_for_load_state("networkidle", timeout=min(_MAX_SETTLING_MS, self._timeout_ms / 3))
        # A script may have redirected to a URL that failed, which leaves Chromium's error page.
        return Screenshot(await page.screenshot(animations="disabled")) if web_url(page.url) else None

    async def _start(self) -> "tuple[Browser, ProxySettings]":
        await asyncio.to_thread(importlib.import_module, "playwright.async_api")
        from playwright.async_api import Error, async_playwright

        enter = self._resources.enter_async_context
        for_pages = _through(await enter(socks_proxy(self._supplies.http.connect)))
        for_the_browser = _through(await enter(socks_proxy(_refuse)))
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root.
        try:
            browser = await (await enter(async_playwright())).chromium.launch(
                executable_path=self._executable,
                args=_NO_UDP,
                proxy=for_the_browser,
                chromium_sandbox=self._supplies.settings["sandbox"] and not is_root,
            )
        except Error as error:
            fix = "set STEPWELL_CHROMIUM to a Chromium or Chrome that works"
            if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
                fix = "allow it user namespaces, or do without its sandbox: STEPWELL_CHROMIUM_SANDBOX=false"
            said = error.message.partition("\n")[0]
            raise NonRetryableError(f"{self._executable} did not start; {fix} ({said})") from None
        return await enter(browser), for_pages


def _through(proxy_url: str) -> "ProxySettings":
    # By default, Chromium bypasses the proxy for loopback and link-local addresses.
    return {"server": proxy_url, "bypass": "<-loopback>"}


async def _refuse(host: str, port: int) -> NoReturn:
    raise ConnectionRefusedError("the browser has no business of its own on the network")
