"""How plugins' pipelines and modifiers are found and put together."""

import asyncio

import pytest

from stepwell import InvalidError, PipelineBuilder, Plugin, Provider, Setting, StepContext
from stepwell.steps import Modified, Modifier, PipelineRunner, SkipPipeline
from tests.engine.test_discovery import folder, forget_imports, install
from tests.steps.making import Gate, appending_modifier, appending_step, fail, typed

__all__ = ["forget_imports"]


def extending(name, target="p", **fields):
    return Plugin(name, modifiers=[appending_modifier(name, "after", "a")], modifies=target, **fields)


async def test_modifiers_attach_in_the_order_that_their_plugins_were_given(host):
    base = Plugin("p", steps=[appending_step("a")], modifiers=[appending_modifier("own", "after", "a")])
    other = Plugin("q", steps=[appending_step("a")])
    await host.load(
        extending("z"), base, extending("y"), other, extending("x", "q"), providers={"pipeline": "p"}
    )

    assert (await host.start([])).output == ["a", "z", "own", "y"]


async def test_a_plugin_modifies_a_named_runner_and_leaves_the_runner_itself_alone(host):
    runner = PipelineRunner([appending_step("a")], [appending_modifier("own", "after", "a")], name="p")
    await host.load(runner, extending("extra"))

    assert (await host.start([])).output == ["a", "own", "extra"]
    assert (await runner.run([])).output == ["a", "own"]


async def test_a_work_turns_a_modifying_plugin_on_or_off(host):
    opt_in = extending("off", settings={"enabled": Setting(False)})
    await host.load(Plugin("p", steps=[appending_step("a")]), extending("on"), opt_in)
    flipped = {"on": {"enabled": False}, "off": {"enabled": True}}

    assert (await host.start([])).output == ["a", "on"]
    assert list((await host.start([], work={"settings": flipped})).steps) == ["a", "off"]


async def test_a_modifier_has_the_context_of_its_own_plugin(host):
    look = Modifier(
        "m", ["a"], "after", lambda value, ctx: Modified([ctx.plugin.name, ctx.plugin.settings["n"]])
    )
    extra = Plugin("extra", modifiers=[look], modifies="p", settings={"n": Setting(2)})
    await host.load(Plugin("p", steps=[typed("a")], settings={"n": Setting(1)}), extra)

    assert (await host.start()).output == ["extra", 2]


def test_modifying_a_pipeline_that_is_not_loaded_draws_a_warning(caplog):
    PipelineBuilder([Plugin("shop", steps=[appending_step("a")]), extending("extra", "shpo")])

    assert caplog.messages == ["the plugin 'extra' modifies 'shpo', but no such pipeline is loaded"]


def skip(value, ctx):
    raise SkipPipeline("up to date")


@pytest.mark.parametrize(
    ("function", "ending"),
    [
        (lambda n, ctx: n + 1, ("completed", 2, None, None)),
        (fail, ("failed", None, "p", "ValueError: no good")),
        (skip, ("skipped", None, None, "up to date")),
        (lambda n, ctx: "two", ("failed", None, "p", "the step 'p' must give int")),
    ],
)
async def test_a_whole_pipeline_in_one_function_ends_as_steps_do(host, function, ending):
    plugin = Plugin("p")

    @plugin.pipeline
    async def whole(n: int, ctx: StepContext) -> int:
        return function(n, ctx)

    await host.load(plugin)
    run = await host.start(1)

    assert (run.outcome, run.output, run.failed_step, run.reason and run.reason.partition(",")[0]) == ending
    assert [(name, step.metrics.input_size) for name, step in run.steps.items()] == [("p", 1)]


async def test_a_whole_pipeline_is_cancelled_and_takes_no_modifiers(host):
    plugin = Plugin("p")
    plugin.pipeline(gate := Gate())
    await host.load(plugin, Plugin("extra", modifiers=[appending_modifier("m", "before", "*")], modifies="p"))
    running = asyncio.create_task(host.start())
    await gate.reached.wait()

    await host.cancel()

    run = await running
    assert (run.outcome, list(run.steps)) == ("cancelled", ["p"])


PIPELINE = """
from stepwell import Plugin
from stepwell.steps import PipelineRunner
from tests.steps.making import appending_modifier, appending_step
unnamed = PipelineRunner([appending_step("a")])
runner = PipelineRunner([appending_step("a")], name="p")
"""
EXTRA = """
from stepwell import Plugin
from tests.steps.making import appending_modifier
plugin = Plugin("{0}", modifiers=[appending_modifier("{0}", "after", "a")], modifies="p")
"""


async def test_a_folders_files_attach_by_name_and_installed_plugins_after_them(host, tmp_path):
    install(folder(tmp_path / "site", installed=EXTRA.format("installed")), "installed")
    await host.load(folder(tmp_path / "plugins", z=EXTRA.format("z"), main=PIPELINE, b=EXTRA.format("b")))

    assert (await host.start([])).output == ["a", "b", "z", "installed"]


async def test_an_entry_point_offers_a_pipeline(host, tmp_path):
    install(folder(tmp_path, installed=PIPELINE), "installed:runner")
    await host.load()

    assert (await host.start([])).output == ["a"]


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        ([Plugin("p", steps=[typed("a")]), PipelineRunner([typed("a")], name="p")], "two .* are called 'p'"),
        (
            [Plugin("p", modifiers=[appending_modifier("m", "after", "a")])],
            "name their pipeline with modifies=",
        ),
        ([Plugin("p", providers=[Provider("openai", "ai", print)])], "are called 'openai'"),
        ([Plugin("google", settings={"n": Setting(1)})], "are called 'google'"),
        ([Plugin("p", providers=[Provider("fax", "fax", print)])], "the capability of 'fax' must be one of"),
        ([typed("a")], "is not a Plugin"),
    ],
)
def test_inconsistent_plugins_are_refused_at_once(plugins, message):
    with pytest.raises(InvalidError, match=message):
        PipelineBuilder(plugins)


def test_a_plugin_has_steps_or_one_function_and_not_both():
    with pytest.raises(InvalidError, match="has a pipeline already"):
        Plugin("p", steps=[typed("a")]).pipeline(fail)
