"""Opens the web app in real Chromium, and locates elements as a user would."""

import contextlib

from playwright.async_api import async_playwright, expect

from scripts.servers import HEADLESS_SHELL, find_program
from stepwell.facades.screenshot.chromium import find_chromium

LAPTOP, PHONE = {"width": 1360, "height": 800}, {"width": 390, "height": 800}
TIMEOUT_MS = 60_000
_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

expect.set_options(timeout=TIMEOUT_MS)


@contextlib.asynccontextmanager
async def browsing(**options):
    """Yield a page.

    On exit, fail on any script error, Content Security Policy violation or external request.
    """
    async with async_playwright() as playwright:
        program = find_program(HEADLESS_SHELL) or find_chromium()
        browser = await playwright.chromium.launch(executable_path=program, args=[_ONLY_LOOPBACK])
        options = {"viewport": LAPTOP, "locale": "en-GB", "reduced_motion": "reduce", **options}
        context, faults = await browser.new_context(**options), []
        context.set_default_timeout(TIMEOUT_MS)

        def note(message):
            if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
                faults.append(message.text)

        context.on("console", note)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on(
            "request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url)
        )
        try:
            yield await context.new_page()
        finally:
            await browser.close()
        assert not faults, faults


async def visit(page, server, path="/", token=None):
    await page.goto(f"{server.url}{path}#token={token or server.token}")


async def return_to_tab(page):
    """Simulate returning to the tab, which makes the page refetch without waiting for its next poll."""
    await page.evaluate("dispatchEvent(new Event('visibilitychange'))")


def button(within, name, exact=True):
    return within.get_by_role("button", name=name, exact=exact)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def field(within, label):
    return within.get_by_label(label, exact=True)


def dialog(page):
    return page.get_by_role("dialog").last


def inspector(page):
    return page.get_by_role("complementary", name="Inspector")


def node(page, id):
    return page.locator(".react-flow__node").filter(has=page.get_by_text(id, exact=True))


def row(page, key):
    """Locate a step's row in the timeline."""
    return page.locator("button.gantt-row").filter(has=page.get_by_text(key, exact=True))


def heading(page):
    """Locate the page's title, with its badges."""
    return page.locator(".page-title")


async def drag(page, source, target=None, by=(0, 0)):
    await source.hover()
    box = await (target or source).bounding_box()
    await page.mouse.down()
    await page.mouse.move(box["x"] + box["width"] / 2 + by[0], box["y"] + box["height"] / 2 + by[1], steps=6)
    await page.mouse.up()


async def connect(page, source, target):
    await drag(page, node(page, source).locator(".source"), node(page, target).locator(".target"))


async def type_keys(page, *texts):
    """Replace the focused field's text, key by key, and press Tab between the texts."""
    for position, text in enumerate(texts):
        if position:
            await page.keyboard.press("Tab")
        await page.keyboard.press("ControlOrMeta+a")
        await page.keyboard.type(text)
