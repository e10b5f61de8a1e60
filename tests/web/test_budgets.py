"""Seeing what a run has spent, and setting or raising a budget."""

from playwright.async_api import expect

from tests.building import parked, pipeline, step
from tests.web.browser import button, dialog, field, heading, row, type_keys, visit
from tests.web.busy import ASKS_TWICE


async def test_a_child_waits_for_its_parents_budget_which_is_raised_from_its_page(page, server, model):
    engine = server.engine
    await engine.pipelines.create(pipeline(*ASKS_TWICE, name="inner"))
    await engine.pipelines.run(
        pipeline(step("in", "pipeline", name="inner")), run_id="r", budget={"tokens": 1}
    )
    child = (await engine.workflow.wait("r")).output["in"]["runId"]
    await visit(page, server, f"/workflows/{child}")
    await expect(page.locator(".facts")).to_contain_text("0 of 1 token")
    await expect(row(page, "first").locator(".bar").last).to_have_attribute("data-kind", "waiting")

    await button(page, "Raise").click()
    await field(page, "Tokens").fill("-1")
    await button(page, "Save").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text("tokens")
    await field(page, "Tokens").fill("50000")
    await button(page, "Save").click()

    await expect(heading(page)).to_contain_text("completed")
    await expect(page.locator(".facts")).to_contain_text("2,200 of 50,000 tokens")


async def test_caps_are_read_as_people_write_them_and_one_below_what_is_spent_is_warned_of(
    page, server, model
):
    await server.engine.pipelines.run(pipeline(*ASKS_TWICE), run_id="r", budget={"tokens": 2000})
    await visit(page, server, "/workflows/r")
    await button(page, "Raise").click()
    await field(page, "Dollars").click()

    await type_keys(page, "1,5", "500")
    await expect(dialog(page).get_by_role("status")).to_contain_text("below the 1,100 tokens already spent")
    await page.keyboard.press("Enter")
    await expect(dialog(page).get_by_role("alert")).to_contain_text("such as $2.50")
    await page.keyboard.press("Shift+Tab")
    await type_keys(page, "$1", "10,000")
    await expect(dialog(page).get_by_role("status")).to_have_count(0)
    await page.keyboard.press("Enter")

    await expect(heading(page)).to_contain_text("completed")
    await expect(page.locator(".facts")).to_contain_text("of $1.00 · 2,200 of 10,000 tokens")


async def test_a_cap_in_dollars_is_refused_if_the_model_has_no_price_and_the_run_waits_on(
    page, server, model
):
    ask = ASKS_TWICE[0] | {"model": "home-made"}
    await server.engine.pipelines.run(pipeline(ask), run_id="r", budget={"tokens": 1})
    await visit(page, server, "/workflows/r")
    await button(page, "Raise").click()
    await field(page, "Dollars").click()

    await type_keys(page, "5", "10,000")
    await button(page, "Save").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text("'home-made' has no known price")
    await parked(server.engine, "r", "budget")
    await field(page, "Dollars").click()
    await page.keyboard.press("Backspace")
    await button(page, "Save").click()

    await expect(heading(page)).to_contain_text("completed")


async def test_a_step_that_waits_for_its_budget_shows_the_providers_errors(page, server, model):
    model.will(model.fail(500, "The kettle exploded."))
    await server.engine.pipelines.run(pipeline(ASKS_TWICE[0]), run_id="r", budget={"tokens": 2000})
    await visit(page, server, "/workflows/r")

    await expect(field(page, "What it waits for")).to_contain_text("HTTP 500: The kettle exploded.")
    await row(page, "first").click()
    await expect(field(page, "Step")).to_contain_text("HTTP 500: The kettle exploded.")


async def test_a_works_budget_is_set_and_removed(page, server):
    await server.engine.works.create("wikis", "Self-hosted wikis")
    await visit(page, server, "/works/wikis")

    await button(page, "Edit").click()
    await button(page, "Add Budget").click()
    await field(page, "Dollars").click()
    await type_keys(page, "$2.5")
    await button(page, "Save").click()
    await expect(page.locator(".facts")).to_contain_text("$2.50 a run")
    await button(page, "Edit").click()
    await button(page, "Remove Budget").click()
    await button(page, "Save").click()

    await expect(page.locator(".facts")).not_to_contain_text("Budget")
    assert (await server.engine.works.get("wikis")).budget is None
