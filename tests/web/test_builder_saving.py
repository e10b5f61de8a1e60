"""A save stores what is on screen or says why it cannot, despite concurrent saves and lost replies."""

import pytest
from playwright.async_api import expect

from tests.web.browser import button, dialog, drag, field, heading, inspector, node, return_to_tab, visit
from tests.web.building import TWO, edit, retype, save, toast


async def move_in_another_tab(page, server):
    """Move a step and save it in another tab, and return the stored definition."""
    other = await page.context.new_page()
    await visit(other, server, "/pipelines/p")
    await move(other, "b")
    await save(other)
    return await server.engine.pipelines.get_definition("p")


async def move(page, id):
    await drag(page, node(page, id), by=(150, 60))


async def lose_replies(page, verbs):
    """Let the pipeline requests with these methods reach the server, but drop their replies."""

    async def lose(route):
        if route.request.method not in verbs or route.request.url.endswith("validate"):
            await route.fallback()
        else:
            await route.fetch()
            await route.abort()

    await page.route("**/api/pipelines{,/**}", lose)


async def test_one_tabs_layout_and_anothers_edit_are_both_kept(page, server):
    await edit(page, server)
    moved = await move_in_another_tab(page, server)

    for description in ("First", "Second"):
        await retype(field(page, "Description"), description)
        await save(page)
        assert await server.engine.pipelines.get_definition("p") == moved | {"description": description}


async def test_a_step_that_is_renamed_keeps_the_place_that_another_tab_gave_it(page, server):
    await edit(page, server)
    moved = await move_in_another_tab(page, server)
    await node(page, "b").click()
    await retype(field(page, "ID"), "last")
    await save(page)

    assert (await server.engine.pipelines.get_definition("p"))["steps"][1] == moved["steps"][1] | {
        "id": "last"
    }


async def test_moves_outlast_opening_the_version_that_was_saved_elsewhere(page, server):
    await edit(page, server)
    await server.engine.pipelines.update("p", TWO | {"description": "Theirs"})
    await return_to_tab(page)
    await button(page, "Run").click()
    await expect(dialog(page)).to_contain_text("This runs version 2, which was saved elsewhere")
    await page.keyboard.press("Escape")
    await move(page, "b")
    await button(page, "Save").click()
    await button(page, "Open version 2 instead").click()
    await save(page)

    stored = await server.engine.pipelines.get("p")
    assert (stored.version, stored.description) == (2, "Theirs")
    assert "ui" in stored.definition["steps"][1]


async def test_two_first_layouts_are_a_conflict(page, server):
    await edit(page, server)
    theirs = await move_in_another_tab(page, server)
    await move(page, "a")
    await button(page, "Save").click()

    await expect(dialog(page)).to_contain_text("The layout was changed elsewhere")
    assert await server.engine.pipelines.get_definition("p") == theirs


async def test_undo_after_the_first_save_keeps_the_name(page, server):
    await visit(page, server, "/new")
    await retype(field(page, "Name"), "named")
    await save(page)
    await button(page, "Undo").click()
    await retype(field(page, "Description"), "Edited")
    await save(page)

    assert (await server.engine.pipelines.get("named")).description == "Edited"
    await retype(field(page, "Name"), "other")
    await expect(inspector(page)).to_contain_text("change it back to named")


async def test_a_taken_name_is_an_issue_on_its_field(page, server):
    await server.engine.pipelines.create(TWO)
    await visit(page, server, "/new")
    await retype(field(page, "Name"), "p")
    await page.keyboard.press("Tab")

    taken = "a pipeline called p already exists; choose another name"
    await expect(field(page, "Name")).to_have_accessible_description(taken)
    await expect(button(page, "Validate (1 issue)")).to_be_visible()
    await button(page, "Save").click()
    await expect(toast(page)).to_contain_text(taken)
    await retype(field(page, "Name"), "q")
    await save(page)
    assert await server.engine.pipelines.get_definition("p") == TWO


@pytest.mark.parametrize(("choice", "version"), [("Save mine over it", 3), ("Open version 2 instead", 2)])
async def test_save_and_run_keeps_its_input_until_a_conflict_is_settled(page, server, choice, version):
    await edit(page, server, TWO | {"inputSchema": {"properties": {"who": {"type": "string"}}}})
    await retype(field(page, "Description"), "Mine")
    await server.engine.pipelines.update("p", TWO | {"description": "Theirs"})
    await button(page, "Run").click()
    await page.keyboard.type("Ada")
    await button(page, "Save and run").click()
    await button(page.get_by_role("dialog", name="Version 2 was saved elsewhere"), "Cancel").click()
    await expect(dialog(page)).to_contain_text("it has not run")

    await button(page, "Save and run").click()
    await button(page, choice).click()
    await expect(heading(page)).to_contain_text("completed")
    (listed,) = await server.engine.workflow.list()
    assert (await server.engine.workflow.get(listed.run_id)).input == {"who": "Ada"}
    await expect(page.get_by_role("link", name=f"p v{version}")).to_be_visible()


async def test_a_save_whose_reply_is_lost_is_found_stored(page, server):
    await visit(page, server, "/new")
    await lose_replies(page, ("POST", "PATCH"))
    for version, description in enumerate(("Created", "Changed"), 1):
        await retype(field(page, "Description"), description)
        await save(page)
        await expect(heading(page)).to_contain_text(f"v{version}")

    assert (await server.engine.pipelines.get("my-pipeline")).description == "Changed"


async def test_a_save_that_could_not_be_confirmed_is_no_conflict_for_the_next(page, server):
    await edit(page, server)
    await lose_replies(page, ("GET", "PATCH"))
    await retype(field(page, "Description"), "One")
    await button(page, "Save").click()
    await expect(toast(page)).to_contain_text("did not confirm the save")
    await retype(field(page, "Description"), "Two")
    await page.unroute_all(behavior="ignoreErrors")
    await save(page)

    stored = await server.engine.pipelines.get("p")
    assert (stored.version, stored.description) == (3, "Two")


async def test_a_save_that_finds_the_pipeline_deleted_says_so_and_the_next_creates_it(page, server):
    async def delete_first(route):
        if route.request.method == "PATCH":
            await server.engine.pipelines.delete("p")
        await route.fallback()

    await edit(page, server)
    await page.route("**/api/pipelines/p", delete_first)
    await retype(field(page, "Description"), "Mine")
    await button(page, "Save").click()
    await expect(toast(page)).to_contain_text("was deleted elsewhere")
    await expect(page.get_by_text("Save creates it again")).to_be_visible()
    await save(page)

    assert (await server.engine.pipelines.get("p")).description == "Mine"


async def test_a_read_only_token_is_told_that_it_cannot_save(page, server):
    await server.engine.pipelines.create(TWO)
    token = await server.engine.tokens.create("reader", "read-only")
    await visit(page, server, "/pipelines/p", token.token)

    await expect(page.get_by_text("Your token cannot change pipelines")).to_be_visible()
    await expect(page.get_by_role("switch")).to_be_disabled()


async def test_a_pipeline_that_is_off_says_so_and_can_be_turned_on(page, server):
    await server.engine.pipelines.create(TWO, enabled=False)
    await visit(page, server, "/pipelines/p")
    await expect(heading(page)).to_contain_text("Off")
    await inspector(page).get_by_text("More").click()
    await expect(field(page, "Enabled")).to_have_value("false")

    await field(page, "Enabled").select_option("true")
    await save(page)
    await expect(page.get_by_role("switch")).to_be_checked()
    assert (await server.engine.pipelines.get("p")).enabled

    await server.engine.pipelines.update("p", enabled=False)
    await return_to_tab(page)
    await expect(field(page, "Enabled")).to_have_value("false")
    await expect(heading(page)).not_to_contain_text("Unsaved")
    await page.get_by_role("switch").click()
    await expect(field(page, "Enabled")).to_have_value("true")
