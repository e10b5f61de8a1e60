"""Retrying a run on a fix, with its plan in view."""

import re

from playwright.async_api import expect

from tests.building import call, finish, pipeline, step
from tests.web.browser import button, dialog, field, heading, link, node, row, visit


def report(key):
    total = step("sum", "set", ["draft"], values={"total": f"{{{{steps.draft.output.{key}}}}}"})
    return pipeline(call("draft", "reports/weekly"), total)


def planned(page):
    return field(page, "Plan").get_by_role("listitem")


async def test_a_newer_version_is_offered_first_with_its_difference_and_its_plan(page, server):
    failed = await finish(server.engine, report("ordrs"))
    await server.engine.pipelines.apply(report("orders"))
    await visit(page, server, f"/workflows/{failed.run_id}")
    await button(page, "Retry").click()
    await expect(page.get_by_label("Use the latest version, v2")).to_be_checked()
    await expect(dialog(page).locator(".cm-deletedChunk")).to_contain_text("ordrs")
    await expect(dialog(page).locator(".cm-changedLine")).to_contain_text("orders")
    await expect(planned(page)).to_have_text([re.compile("sumYesit failed")])

    await field(page, "Reuse nothing").check()
    await expect(planned(page)).to_have_text([re.compile(r"draftYes.*\$0.0033"), re.compile("sumYes")])
    await field(page, "Reuse nothing").uncheck()
    await expect(field(page, "Plan")).to_contain_text("Reused1 result")
    await button(dialog(page), "Retry").click()

    await expect(link(page, failed.run_id)).to_be_visible()
    await expect(heading(page)).to_contain_text("completed")
    await expect(row(page, "draft")).to_have_text("draftreused")
    await button(page, "Graph").click()
    await expect(node(page, "draft")).to_have_accessible_name("Step draft, reused")
    await node(page, "draft").click()
    await expect(field(page, "Step")).to_contain_text("The run that this one retries")


async def test_the_old_version_can_be_chosen_and_a_second_retry_must_be_confirmed(page, server):
    failed = await finish(server.engine, report("ordrs"))
    await server.engine.pipelines.apply(report("orders"))
    await visit(page, server, f"/workflows/{failed.run_id}")
    await button(page, "Retry").click()
    await page.get_by_label("Use the latest version").press("ArrowDown")
    await expect(field(page, "Plan")).to_have_attribute("aria-busy", "false")
    await server.engine.workflow.retry(failed.run_id, new_run_id="theirs")

    await button(dialog(page), "Retry").click()
    await expect(link(dialog(page), "theirs")).to_be_visible()
    await expect(button(dialog(page), "Retry")).to_be_disabled()
    await page.get_by_label("Retry it again anyway").press("Space")
    await button(dialog(page), "Retry").click()

    await expect(link(page, failed.run_id)).to_be_visible()
    await expect(page.locator(".facts")).to_contain_text(" v1")
    mine = (await server.engine.workflow.get(failed.run_id)).retried_by
    await link(page, failed.run_id).click()
    await expect(page.locator(".facts")).to_contain_text(f"Retried by{mine}")
    await visit(page, server, "/workflows")
    await expect(page.get_by_text(f"Retried by {mine}")).to_be_visible()


async def test_the_plan_lists_items_that_failed_in_a_step_or_in_the_output(page, server):
    items = [{"sku": "kettle", "price": 30}, {"sku": "teapot"}, {"sku": "urn", "price": 0}]
    inner = [step("check", "fail", message="It is free", condition="{{item.price ?? 1}} == 0")]
    each = step(
        "each", "map", items=items, steps=inner, output="{{item.price}}", maxFailures=5, concurrency=1
    )
    run = await finish(server.engine, pipeline(each))
    await visit(page, server, f"/workflows/{run.run_id}")

    await button(page, "Retry").click()

    await expect(field(dialog(page), "Failed items").get_by_role("listitem")).to_have_text(
        [re.compile(r"each\[1\].*teapot.*the output of .*price"), re.compile(r"each\[2\].*urn.*It is free")]
    )


async def test_a_long_plan_scrolls_and_a_misspelt_step_is_refused_before_the_retry(page, server):
    each = step("each", "map", items=list(range(5000)), steps=[step("keep", "set", values={"n": "{{item}}"})])
    await server.engine.pipelines.run(pipeline(each), run_id="r")
    await server.engine.workflow.wait("r")
    await visit(page, server, "/workflows/r")
    await button(page, "Retry").click()
    await expect(field(page, "Plan")).to_contain_text("No step would run")
    # The pipeline is not stored, so it has no later version.
    await expect(page.get_by_label("Use the latest version")).to_have_count(0)

    await page.get_by_label("Run again from").fill("eahc")
    await expect(dialog(page).get_by_role("alert")).to_contain_text("did you mean 'each'")
    await expect(button(dialog(page), "Retry")).to_be_disabled()
    await page.get_by_label("Run again from").fill("each")
    await expect(field(page, "Plan")).to_contain_text("5,000 steps")
    await field(page, "Plan").locator(".rows").press("End")

    await expect(planned(page).last).to_contain_text("each[4999].keep")
    assert await planned(page).count() < 50
