"""The actions that a person takes in the pipeline builder."""

from playwright.async_api import expect

from tests.building import pipeline, step
from tests.web.browser import button, field, heading, visit

TWO = pipeline(step("a", "set", values={"n": 1}), step("b", "delay", ["a"], duration="1ms"))


async def edit(page, server, definition=TWO):
    await server.engine.pipelines.create(definition)
    await visit(page, server, "/pipelines/p")
    await expect(button(page, "Validate (No issues)")).to_be_visible()


async def add(page, type, id):
    await button(page, type).click()
    await field(page, "ID").fill(id)
    await field(page, "ID").press("Enter")


async def save(page):
    await button(page, "Save").click()
    await expect(heading(page)).not_to_contain_text("Unsaved")


async def retype(input, text):
    """Empties the input, and types key by key."""
    await input.click()
    await input.page.keyboard.press("Control+a")
    await input.page.keyboard.press("Backspace")
    await input.page.keyboard.type(text)


async def paste(input, text):
    await input.evaluate(
        """(editor, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )


def toast(page):
    return page.locator(".toast")
