"""The dialog that sends a signal."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

import pytest
from playwright.async_api import expect

from stepwell import Engine, workflow
from tests.building import parked, pipeline, step
from tests.web.browser import button, dialog, field, heading, type_keys, visit


@dataclass
class Payment:
    payer: str
    cents: int


@workflow
async def order(ctx):
    agreed = await ctx.wait_for_signal("agreed", bool)
    return [agreed, await ctx.wait_for_signal("paid", Payment)]


@workflow
async def survey(ctx):
    kinds = {"ping": None, "tags": list[str], "count": int, "price": Decimal, "due": datetime}
    return [str(await ctx.wait_for_signal(name, kind)) for name, kind in kinds.items()]


@pytest.fixture
async def engine(db_file):
    async with Engine(db_file, workflows=[order, survey]) as engine:
        yield engine


async def open_dialog(page, awaited):
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(field(page, "What it waits for")).to_contain_text(f"signal '{awaited}'")
    await button(page, "Send a signal").click()
    await expect(field(page, "Name")).to_have_value(awaited)
    await page.keyboard.press("Tab")


async def test_a_signal_is_sent_from_a_form_for_the_awaited_type(page, server):
    await server.engine.workflow.start(order, run_id="r")
    await visit(page, server, "/workflows/r")

    await open_dialog(page, "agreed")
    await expect(button(page, "Send")).to_be_disabled()
    await page.keyboard.press("ArrowDown")
    await button(page, "Send").click()

    await open_dialog(page, "paid")
    await button(page, "Send").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text("payer is required")
    await field(page, "Payer").click()
    await type_keys(page, "Ann", "a lot")
    await button(page, "Send").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text(
        'cents must be a whole number, not "a lot"'
    )
    await parked(server.engine, "r")
    await field(page, "Cents").click()
    await type_keys(page, "250")
    await button(page, "Send").click()

    await expect(heading(page)).to_contain_text("completed")
    assert (await server.engine.workflow.get("r")).output == [True, {"payer": "Ann", "cents": 250}]


async def test_empty_values_numbers_and_times_arrive_as_they_were_meant(page, server):
    await server.engine.workflow.start(survey, run_id="r")
    await visit(page, server, "/workflows/r")

    price = "12345678901234567.10"
    for name, text in {"ping": "", "tags": "", "count": "5.0", "price": price, "due": "tomorrow"}.items():
        await open_dialog(page, name)
        await type_keys(page, text)
        await button(page, "Send").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text('not written like "2030-01-31T09:30:00Z"')
    await field(page, "Data").click()
    await type_keys(page, "2030-02-01 10:00:00")
    await button(page, "Send").click()

    await expect(heading(page)).to_contain_text("completed")
    assert (await server.engine.workflow.get("r")).output == ["None", "[]", "5", price, "2030-02-01 10:00:00"]


async def test_a_name_that_nothing_awaits_is_warned_of_before_and_after_sending(page, server):
    await server.engine.workflow.start(order, run_id="r")
    await visit(page, server, "/workflows/r")
    await open_dialog(page, "agreed")

    await field(page, "Name").click()
    await type_keys(page, "agred", "yes")
    await expect(dialog(page)).to_contain_text("Nothing waits for 'agred'")
    await button(page, "Send").click()

    await expect(page.locator(".toast")).to_contain_text("Sent, but this run is not waiting for 'agred'")


async def test_after_a_lost_reply_a_repeat_is_delivered_once_and_a_change_is_delivered_too(page, server):
    steps = step("a", "signal", name="go"), step("b", "signal", ["a"], name="go")
    await server.engine.pipelines.run(pipeline(*steps), run_id="r")
    await visit(page, server, "/workflows/r")

    async def lose_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/signals/go", lose_reply, times=2)
    await open_dialog(page, "go")
    await type_keys(page, "first thought")
    for _ in range(2):
        async with page.expect_event("requestfailed"):
            await button(page, "Send").click()
        await expect(dialog(page).get_by_role("alert")).to_contain_text("no answer")
    await field(page, "Data").click()
    await type_keys(page, "second thought")
    await button(page, "Send").click()

    await expect(heading(page)).to_contain_text("completed")
    events = await server.engine.workflow.events("r")
    arrived = [event.data["data"] for event in events if event.type == "signal_arrived"]
    assert arrived == ["first thought", "second thought"]
