"""Lists stay current past their first page, keep the user's position, and say when they cannot refresh."""

import asyncio
import re

from msgspec import to_builtins
from playwright.async_api import expect

from stepwell.api.refusals import Refusal
from stepwell.errors import StorageError
from tests.building import parked, pipeline, step
from tests.web.browser import button, heading, link, return_to_tab, visit

WAITS = pipeline(step("wait", "signal", name="go"))
STALE = "This page is out of date."


async def start(engine, count):
    """Start `count` runs that wait. The first has the id `oldest`."""
    await engine.pipelines.create(WAITS)
    await engine.pipelines.run("p", run_id="oldest")
    await asyncio.gather(*(engine.pipelines.run("p") for _ in range(count - 1)))


def run_row(page, run_id):
    return page.locator("a.run-row").filter(has_text=run_id)


async def scroll_to(page, row):
    await page.locator(".rows").hover()
    while not await row.count():
        await page.mouse.wheel(0, 20_000)
    await row.hover()


async def test_a_run_far_down_the_list_is_seen_to_end_and_back_returns_to_it(page, server):
    await start(server.engine, 420)
    await visit(page, server, "/workflows?workflowName=pipeline.p")
    await scroll_to(page, oldest := run_row(page, "oldest"))
    await expect(oldest).to_contain_text("waiting")

    await server.engine.workflow.send_signal("oldest", "go")
    await expect(oldest).to_contain_text("completed")

    for go_back in (page.go_back, link(heading(page), "Runs").click):
        await oldest.click()
        await expect(heading(page)).to_contain_text("completed")
        await go_back()
        await expect(oldest).to_be_in_viewport()
        assert page.url.endswith("/workflows?workflowName=pipeline.p")


async def test_an_approval_that_is_decided_elsewhere_leaves_a_list_that_shows_more(page, server):
    gate = step("gate", "approval", message="Pay {{item}}?")
    await server.engine.pipelines.run(
        pipeline(step("each", "map", items=list(range(60)), concurrency=60, steps=[gate])), run_id="r"
    )
    await parked(server.engine, "r", "approval")
    await visit(page, server, "/approvals")
    await button(page, "Show more").click()
    await expect(button(page, "Decide")).to_have_count(60)

    for index in (3, 55):
        await server.engine.approvals.decide("r", f"each[{index}].gate", True, by="ann")

    await expect(button(page, "Decide")).to_have_count(58)
    await expect(link(page, "Pay 55?")).to_have_count(0)


async def test_new_runs_do_not_move_the_row_under_the_pointer(page, server):
    await start(server.engine, 3)
    await visit(page, server, "/workflows")
    await (oldest := run_row(page, "oldest")).hover()
    before = await oldest.bounding_box()

    for run_id in ("newer", "newest"):
        await server.engine.pipelines.run("p", run_id=run_id)
    await return_to_tab(page)

    await expect(button(page, "2 new")).to_be_visible()
    assert await oldest.bounding_box() == before
    await button(page, "2 new").click()
    await expect(run_row(page, "newest")).to_be_in_viewport()
    await expect(button(page, "2 new")).to_have_count(0)


async def test_a_page_that_cannot_refresh_says_so_and_stops_its_clocks(page, server):
    await start(server.engine, 1)
    await page.clock.install()
    await visit(page, server, "/workflows")
    duration = run_row(page, "oldest").locator("> :last-child")
    await expect(duration).to_have_text(re.compile(r"\d"))
    runs, failure = "**/api/workflows/runs?*", to_builtins(Refusal.of(StorageError("the disk is full")))

    await page.route(runs, lambda route: route.fulfill(status=503, json=failure))
    await return_to_tab(page)
    await expect(page.locator(".stale")).to_contain_text(re.compile(f"{STALE}.*the disk is full"))
    stood = await duration.inner_text()
    await page.clock.fast_forward("05:00")
    await expect(run_row(page, "oldest")).to_contain_text("5m ago")
    assert await duration.inner_text() == stood

    await page.unroute(runs)
    await expect(page.get_by_text(STALE)).to_have_count(0)
    await expect(duration).to_contain_text("5m")

    async with page.expect_request(runs):
        await page.route(runs, lambda route: None)  # The server now never answers.
    await page.clock.fast_forward("00:10")
    await expect(page.locator(".stale")).to_contain_text("has not answered")
