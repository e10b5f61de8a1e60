"""Seeing what a run has spent, and setting or raising a budget."""

from playwright.async_api import expect

from tests.building import pipeline, step
from tests.web.browser import button, dialog, field, heading, row, visit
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


async def test_a_works_budget_is_set_and_removed(page, server):
    await server.engine.works.create("wikis", "Self-hosted wikis")
    await visit(page, server, "/works/wikis")

    await button(page, "Edit").click()
    await button(page, "Add Budget").click()
    await field(page, "Dollars").fill("2.5")
    await button(page, "Save").click()
    await expect(page.locator(".facts")).to_contain_text("$2.50 a run")
    await button(page, "Edit").click()
    await button(page, "Remove Budget").click()
    await button(page, "Save").click()

    await expect(page.locator(".facts")).not_to_contain_text("Budget")
    assert (await server.engine.works.get("wikis")).budget is None
