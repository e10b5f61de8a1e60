"""`MockPipelineBuilder`, as a user's own tests would use it."""

from unittest.mock import AsyncMock

import pytest

from stepwell import InvalidError, Plugin, Provider, User, Work
from stepwell.steps import Modified
from stepwell.testing import MockPipelineBuilder
from tests.steps.making import appending_modifier, appending_step, statuses, typed


async def test_stubs_alone_are_the_pipeline_whichever_is_asked_for():
    async def shout(text, ctx):
        return f"{text.upper()} {ctx.work.name} {ctx.user.id}"

    builder = MockPipelineBuilder({"fetch": "tea", "twice": lambda text, ctx: text * 2, "shout": shout})
    work = Work("shop", settings={"absent": {"n": 1}})

    result = await builder.build("standard", work=work, user=User("ann"), overrides={"ai": "absent"}).run(0)

    assert result.output == "TEATEA shop ann"
    assert builder.calls == [("fetch", 0), ("twice", "tea"), ("shout", "teatea")]


@pytest.mark.parametrize(("stub", "reason"), [(OSError("down"), "OSError: down"), (OSError, "OSError")])
async def test_an_exception_as_a_stub_fails_its_step(stub, reason):
    result = await MockPipelineBuilder({"a": stub, "b": 1}).build().run()

    assert (result.reason, statuses(result.state.steps)) == (reason, {"a": "failed", "b": "skipped"})


def shop():
    return Plugin(
        "shop",
        steps=[appending_step("a"), appending_step("b")],
        modifiers=[appending_modifier("m", "after", "b")],
    )


@pytest.mark.parametrize(
    ("stubs", "output"), [({"a": ["stub"]}, ["stub", "b", "m"]), ({"m": Modified(["stub"])}, ["stub"])]
)
async def test_with_plugins_only_the_named_steps_and_modifiers_are_stubbed(stubs, output):
    plugin = shop()

    assert (await MockPipelineBuilder(stubs, plugins=plugin).build().run([])).output == output
    assert (await MockPipelineBuilder(plugins=plugin).build().run([])).output == ["a", "b", "m"]


async def test_a_stub_is_held_to_its_steps_types():
    result = await MockPipelineBuilder({"a": 5}, plugins=shop()).build().run([])

    assert result.reason.startswith("the step 'a' must give list[str]")


async def test_a_mocked_facade_serves_whichever_provider_was_chosen():
    ai = AsyncMock(**{"ask.return_value": "Hello"})
    plugin = Plugin("p", steps=[typed("a", lambda text, ctx: ctx.ai.ask(text))])
    runner = MockPipelineBuilder(plugins=plugin, facades={"ai": ai}).build(overrides={"ai": "openai"})

    assert (await runner.run("Hi")).output == "Hello"
    ai.ask.assert_awaited_once_with("Hi")


async def test_a_facade_that_is_not_mocked_reaches_no_provider():
    made = []
    steps, providers = [typed("a", lambda value, ctx: ctx.git)], [Provider("real", "git", made.append)]

    result = await MockPipelineBuilder(plugins=Plugin("p", steps=steps, providers=providers)).build().run()

    assert (result.reason.partition(";")[0], made) == ("ctx.git is not mocked", [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"steps": {"z": 1}, "plugins": shop()}, "no step is called"), ({}, "needs steps to stub, or plugins")],
)
def test_a_mock_that_stubs_nothing_real_is_refused(arguments, message):
    with pytest.raises(InvalidError, match=message):
        MockPipelineBuilder(**arguments)
