"""The simple list pages create, change and delete their items."""

from playwright.async_api import expect

from tests.building import pipeline, step, until
from tests.web.browser import button, dialog, field, heading, link, return_to_tab, visit


async def submit(page, opener, action, **typed):
    await button(page, opener).click()
    for label, text in typed.items():
        await field(dialog(page), label).fill(text)
    await button(dialog(page), action).click()
    await expect(button(page.get_by_role("dialog"), action)).to_have_count(0)


async def test_records_are_written_exactly(page, server):
    await visit(page, server, "/collections")
    record = '{"id": "n1", "big": 7615917337495251231, "ratio": 1.0}'
    await submit(page, "New record", "Create", Collection="notes", Record=record)
    await submit(page, "Open n1", "Save", Record=record.replace("231", "232"))

    stored = await server.engine.records.get("notes", "n1")
    assert repr(stored) == "{'id': 'n1', 'big': 7615917337495251232, 'ratio': 1.0}"
    await submit(page, "Delete n1", "Delete")
    await expect(page.get_by_text("It has no records")).to_be_visible()


async def test_cron_jobs_and_works_are_made_changed_and_scheduled(page, server):
    engine = server.engine
    await engine.pipelines.create(pipeline(step("a", "set", values={})))
    await visit(page, server, "/cron")
    job = {"Name": "j", "Schedule": "0 0 1 1 *", "Command": "pipeline://p"}
    await submit(page, "New cron job", "Create", **job)
    await submit(page, "Edit j", "Save", Input='{"n": 1}')
    await page.get_by_role("switch").click()
    await expect(page.get_by_role("switch")).not_to_be_checked()
    job = await engine.cron.get("j")
    assert (job.schedule, job.input, job.enabled) == ("0 0 1 1 *", {"n": 1}, False)

    await engine.works.create("w", "Wikis", providers={"pipeline": "curate"})
    await link(page, "Works").click()
    await link(page, "w").click()
    await submit(page, "Edit", "Save", Prompt="Forums")
    await engine.works.schedule("w", "0 0 2 2 *", overrides={"pipeline": "curate"})
    await return_to_tab(page)
    await expect(page.get_by_text("0 0 2 2 * UTC")).to_be_visible()
    await submit(page, "Schedule", "Save", Schedule="0 0 1 1 *")
    await expect(page.get_by_text("0 0 1 1 * UTC")).to_be_visible()
    assert (await engine.schedules.get("work", "w")).overrides == {"pipeline": "curate"}
    await submit(page, "Run", "Run")
    await expect(heading(page)).to_contain_text("completed")
    await link(page, "w").click()
    await button(page, "Changelog").click()
    await expect(page.get_by_text("Found 2 pages on Forums")).to_be_visible()


async def test_secrets_and_tokens_are_made_and_removed(page, server, mock):
    engine = server.engine
    await visit(page, server, "/secrets")
    await submit(page, "New secret", "Store", Name="KEY", Value="two\nlines")
    await expect(button(page, "Replace KEY")).to_be_visible()
    run = await engine.pipelines.run(
        pipeline(step("a", "http", url=f"{mock.url}/text", body="{{secrets.KEY}}"))
    )
    await engine.workflow.wait(run.run_id)
    assert await mock.requests[0].text() == "two\nlines"

    await link(page, "Tokens").click()
    await submit(page, "New token", "Create", Name="ci")
    token = await field(dialog(page), "Token").input_value()
    assert (await engine.tokens.identify(token)).role == "read-only"
    await button(page, "Close").click()
    await submit(page, "Revoke ci", "Revoke")
    assert await engine.tokens.identify(token) is None


async def test_what_is_typed_in_a_dialog_stays_when_its_row_leaves_the_list(page, server):
    await server.engine.records.create("notes", {"id": "n1"})
    await visit(page, server, "/collections/notes")
    await button(page, "Open n1").click()
    await field(page, "Record").fill('{"id": "n1", "text": "Typed"}')

    await server.engine.records.delete("notes", "n1")
    async with page.expect_response(lambda reply: reply.url.partition("?")[0].endswith("/records")):
        await return_to_tab(page)
    await button(page, "Save").click()

    await expect(dialog(page).get_by_role("alert")).to_contain_text("n1")
    await expect(field(page, "Record")).to_contain_text("Typed")
    await button(page, "Cancel").click()
    await expect(page.get_by_text("It has no records")).to_be_visible()


async def test_enter_submits_a_dialog_once_however_often_it_is_pressed(page, server):
    held = []
    await visit(page, server, "/tokens")
    await page.route(
        "**/api/tokens",
        lambda route: held.append(route) if route.request.method == "POST" else route.continue_(),
    )
    await button(page, "New token").click()
    await field(page, "Name").fill("ci")
    await page.keyboard.press("Enter")
    await expect(button(page, "Create")).to_be_disabled()
    await page.keyboard.press("Enter")

    await (await until(lambda: held))[0].continue_()
    await expect(field(dialog(page), "Token")).to_be_visible()
    assert len(held) == 1
