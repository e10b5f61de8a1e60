"""A smoke test of the main pages on PostgreSQL and in Firefox, which the other web tests do not cover."""

import pytest
from playwright.async_api import expect

from scripts.servers import FIREFOX, find_program, is_debian
from stepwell import Engine
from tests.web.busy import CODE, fill
from tests.web.firefox import firefox

LISTS = {"Works": "wikis", "Collections": "notes", "Cron": "new-year", "Secrets": "CHAT", "Tokens": "finance"}

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
async def engine(db, monkeypatch):
    monkeypatch.setenv("STEPWELL_MASTER_KEY", "a key that is long enough for a test")
    async with Engine(db, plugins=CODE) as engine:
        yield engine


class Chromium:
    """A Playwright page, with the methods of `Firefox`."""

    def __init__(self, page):
        self.go, self.type, self._page = page.goto, page.keyboard.type, page

    async def see(self, selector, text=""):
        await expect(
            found := self._page.locator(selector).filter(has_text=text, visible=True).first
        ).to_be_visible()
        return found

    async def click(self, selector, text=""):
        await (await self.see(selector, text)).click()


async def pass_through(browser, server, mock):
    """Edits a pipeline, runs it, approves it, follows it to its end, and opens each other list."""
    await fill(server.engine, mock.url)
    await server.engine.workflow.cancel("asking")
    await browser.go(f"{server.url}/pipelines#token={server.token}")
    await browser.click("tbody a", "weekly-report")
    await browser.see(".react-flow__node", "draft")
    await browser.click("[aria-label=Description]")
    await browser.type("Typed by hand")
    await browser.click("header button", "Save")
    await browser.see(".page-title", "v3")
    assert "Typed by hand" in (await server.engine.pipelines.get("weekly-report")).description

    await browser.click("header button:has(.lucide-play)")
    await browser.click("dialog [aria-label=Week]")
    await browser.type("43")
    await browser.click("dialog button[type=submit]")
    await browser.see(".waits", "approval of step 'review'")

    await browser.click("nav a", "Approvals")
    await browser.click("tbody button", "Decide")
    await browser.click("dialog textarea")
    await browser.type("Looks right")
    await browser.click("dialog button", "Approve")
    await browser.see(".empty", "Nothing waits for a decision")

    await browser.click("nav a", "Runs")
    await browser.click("a.run-row", "weekly-report")
    await browser.see(".page-title", "completed")
    await browser.click("button.gantt-row", "review")
    await browser.see(".panel", "Looks right")
    await browser.click(".tabs button", "Graph")
    await browser.see("[aria-label='Step publish, completed']")

    for name, text in LISTS.items():
        await browser.click("nav a", name)
        await browser.see("tbody", text)


@pytest.mark.parametrize("db", ["db_url"], indirect=True, ids=["postgres"])
async def test_the_main_pages_work_on_postgresql(page, server, mock):
    await pass_through(Chromium(page), server, mock)


@pytest.mark.skipif(not (is_debian() or find_program(FIREFOX)), reason="only Debian has firefox-esr")
@pytest.mark.parametrize("db", ["db_file"], indirect=True, ids=["sqlite"])
async def test_the_main_pages_work_in_firefox(server, mock, tmp_path):
    async with firefox(tmp_path / "profile") as browser:
        await pass_through(browser, server, mock)
