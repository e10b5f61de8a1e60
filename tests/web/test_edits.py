"""Dialogs lose nothing to concurrent changes or to lost replies."""

from playwright.async_api import expect

from tests.building import every_run
from tests.triggers.ticking import triggered, watch
from tests.web.browser import button, dialog, field, type_keys, visit

YEARLY = "0 0 1 1 *"


async def type_into(page, label, *texts):
    await field(dialog(page), label).click()
    await type_keys(page, *texts)


async def confirm(page, action):
    await button(dialog(page), action).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def expect_refusal(page, action, text):
    await button(dialog(page), action).click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text(text)


async def lose_reply(page, action):
    """Press the button `action`. The server makes the change, but its reply is dropped."""
    is_losing = True

    async def drop(route):
        if route.request.method == "GET" or not is_losing:
            await route.continue_()
        else:
            await route.fetch()
            await route.abort()

    await page.route("**/api/**", drop)
    await expect_refusal(page, action, "no answer")
    is_losing = False  # Removing the route instead would race with the reads that it is handling.


async def test_a_cron_job_keeps_anothers_change_or_asks_before_overwriting_it(page, server):
    cron = server.engine.cron
    await cron.create("j", YEARLY, "pipeline://p")
    await visit(page, server, "/cron")

    await button(page, "Edit j").click()
    await type_into(page, "Schedule", "0 0 2 2 *")
    await cron.update("j", command="pipeline://theirs")
    await confirm(page, "Save")
    job = await cron.get("j")
    assert (job.schedule, job.command) == ("0 0 2 2 *", "pipeline://theirs")

    await button(page, "Edit j").click()
    await type_into(page, "Command", "pipeline://mine")
    await cron.update("j", command="pipeline://newer")
    await expect_refusal(page, "Save", 'Command is now "pipeline://newer"')
    assert (await cron.get("j")).command == "pipeline://newer"
    await confirm(page, "Overwrite")
    assert (await cron.get("j")).command == "pipeline://mine"


async def test_a_work_and_its_schedule_keep_others_changes_and_a_cadence_reopens_as_it_was_set(page, server):
    works, providers = server.engine.works, {"pipeline": "curate"}
    await works.create("w", "Old", providers=providers, budget={"tokens": 5})
    await visit(page, server, "/works/w")

    await button(page, "Edit").click()
    await type_into(page, "Prompt", "Mine")
    await button(page, "Remove Budget").click()
    await works.update("w", budget={"tokens": 9})
    await expect_refusal(page, "Save", "Budget is now")
    await confirm(page, "Overwrite")
    work = await works.get("w")
    assert (work.prompt, work.budget) == ("Mine", None)

    await button(page, "Schedule").click()
    await type_into(page, "Schedule", "Daily ")
    await confirm(page, "Save")
    await button(page, "Schedule").click()
    await expect(field(page, "Schedule")).to_have_value("daily")
    await type_into(page, "Schedule", "weekly")
    await works.schedule("w", "daily", timezone="Asia/Tokyo", overrides=providers)
    await confirm(page, "Save")
    schedule = await server.engine.schedules.get("work", "w")
    assert (schedule.schedule, schedule.timezone, schedule.overrides) == ("weekly", "Asia/Tokyo", providers)


async def test_a_record_is_created_changed_and_deleted_once_though_each_reply_is_lost(page, server):
    await server.engine.pipelines.create(triggered(watch()))
    await visit(page, server, "/collections/notes")

    await button(page, "New record").click()
    await type_into(page, "Record", '{"a": 1, "b": 1}')
    await lose_reply(page, "Create")
    await confirm(page, "Create")
    (record,) = await server.engine.records.list("notes")

    await button(page, f"Open {record['id']}").click()
    await field(page, "Record").press("ControlOrMeta+a")
    await page.keyboard.press("Delete")
    await expect(button(page, "Save")).to_be_disabled()
    await type_into(page, "Record", '{"a": 2}')
    await lose_reply(page, "Save")
    await confirm(page, "Save")
    assert await server.engine.records.get("notes", record["id"]) == {"id": record["id"], "a": 2}

    await button(page, f"Delete {record['id']}").click()
    await lose_reply(page, "Delete")
    await confirm(page, "Delete")
    assert len(await every_run(server.engine)) == 3


async def test_a_token_whose_reply_was_lost_is_shown_on_the_next_press_and_its_name_is_then_taken(
    page, server
):
    await visit(page, server, "/tokens")
    await button(page, "New token").click()
    await button(page, "Create").click()
    await expect(dialog(page).get_by_role("alert")).to_have_text("name is required")
    await type_into(page, "Name", "ci")
    await lose_reply(page, "Create")
    await button(page, "Create").click()

    assert (await server.engine.tokens.identify(await field(page, "Token").input_value())).name == "ci"
    await button(page, "Close").click()
    await button(page, "New token").click()
    await type_into(page, "Name", "ci")
    await expect_refusal(page, "Create", "already a token named 'ci'")


async def test_a_new_secret_replaces_one_past_the_first_page_only_once_that_is_confirmed(page, server):
    secrets = server.engine.secrets
    for number in range(50):
        await secrets.set(f"A{number}", "some value")
    old = await secrets.set("ZED", "the old value")
    await visit(page, server, "/secrets")

    await button(page, "New secret").click()
    await type_into(page, "Name", "ZED", "the new value")
    await expect_refusal(page, "Store", "ZED already has a value")
    assert await secrets.get("ZED") == old
    await confirm(page, "Replace")
    assert await secrets.get("ZED") != old
