"""A typed pipeline as an engine's run, and code that changes while the run is unfinished."""

from dataclasses import dataclass

import pytest

from stepwell import Engine, InvalidError, Plugin
from stepwell.steps import PipelineRunner
from tests.building import finish, parked, pipeline, step
from tests.steps.making import Gate, appending_modifier, appending_step, fail, statuses, typed


async def run_to_end(engine, *input):
    return await engine.workflow.wait((await engine.workflow.start("p", *input)).run_id)


async def test_a_named_runner_is_an_ordinary_run_whose_log_has_no_snapshots(db):
    runner = PipelineRunner([appending_step("a")], [appending_modifier("m", "after", "a")], name="p")
    async with Engine(db, workflows=[runner]) as engine:
        run = await run_to_end(engine, [])
        events = await engine.workflow.events(run.run_id)

    assert (run.workflow_name, run.status, run.output) == ("p", "completed", ["a", "m"])
    assert [(event.type, event.correlation_id) for event in events] == [
        *[(f"run_{what}", None) for what in ("created", "started", "planned")],
        *[(f"step_{what}", key) for key in "am" for what in ("started", "completed")],
        ("run_completed", None),
    ]
    assert [event.data["type"] for event in events if event.type == "step_started"] == ["step", "modifier"]


def test_an_engine_refuses_a_runner_with_no_name():
    with pytest.raises(InvalidError, match="give it one with name="):
        Engine(":memory:", workflows=[PipelineRunner([typed("a")])])


async def test_an_input_that_does_not_fit_starts_no_run():
    async with Engine(":memory:", plugins=Plugin("p", steps=[appending_step("a")])) as engine:
        with pytest.raises(InvalidError, match=r"'a' takes list\[str\], which the run's input does not fit"):
            await engine.workflow.start("p", [1])

        assert not await engine.workflow.list()


async def test_a_pipeline_that_takes_nothing_is_started_with_no_input():
    async with Engine(":memory:", plugins=Plugin("p", steps=[first := typed("a", takes=None)])) as engine:
        assert (await run_to_end(engine)).status == "completed"

    assert first.inputs == [None]


async def test_a_json_pipeline_starts_a_typed_pipeline_with_a_workflow_step(db):
    steps = [typed("a", lambda value, ctx: value["n"] + 1, dict[str, int], int)]
    async with Engine(db, plugins=Plugin("add", steps=steps)) as engine:
        parent = await finish(engine, pipeline(step("s", "workflow", name="add", input={"n": 1})))
        child = await engine.workflow.wait(parent.output["s"]["runId"])

    assert (child.output, child.parent_run_id) == (2, parent.run_id)


async def test_a_failed_run_names_its_step():
    async with Engine(":memory:", plugins=Plugin("p", steps=[typed("a", fail)])) as engine:
        run = await run_to_end(engine)

    assert (run.status, run.error) == ("failed", "step 'a' failed: ValueError: no good")


def code(*steps, modifiers=()):
    return Plugin(
        "p", steps=[appending_step(s) if isinstance(s, str) else s for s in steps], modifiers=modifiers
    )


async def stop_during_b(db, first="a", modifiers=()):
    plugin = code(first, typed("b", gate := Gate()), "c", modifiers=modifiers)
    async with Engine(db, plugins=plugin, shutdown_grace=0) as engine:
        await engine.workflow.start("p", [], run_id="r")
        await gate.reached.wait()


@pytest.mark.parametrize(
    ("names", "modifiers"),
    [("abc", []), ("abc", [appending_modifier("m", "after", "*")]), ("cbxa", []), ("bc", [])],
    ids=["unchanged", "modifier added", "steps added and moved", "finished step removed"],
)
async def test_an_interrupted_run_keeps_to_its_pinned_plan(db, names, modifiers):
    await stop_during_b(db)

    async with Engine(db, plugins=(plugin := code(*names, modifiers=modifiers))) as engine:
        run = await engine.workflow.wait("r")

    assert (run.output, list(run.steps)) == (["a", "b", "c"], ["a", "b", "c"])
    assert {step.name for step in plugin.steps if step.inputs} == {"b", "c"}


async def test_a_run_whose_step_was_renamed_says_so_blocks_no_other_and_resumes_when_it_is_back(db):
    await stop_during_b(db)

    async with Engine(db, plugins=code("a", "renamed", "c")) as engine:
        stuck = await parked(engine, "r", on="code")
        assert (await run_to_end(engine, [])).output == ["a", "renamed", "c"]
    async with Engine(db, plugins=code(*"abc")) as engine:
        assert (await engine.workflow.wait("r")).output == ["a", "b", "c"]

    assert stuck.status == "waiting"
    assert [each.step for each in stuck.waiting_on if "the step 'b' next" in each.message] == ["b"]


async def test_a_run_whose_modifier_was_removed_says_so_and_can_be_cancelled(db):
    await stop_during_b(db, modifiers=[appending_modifier("m", "before", "c")])

    async with Engine(db, plugins=code(*"abc")) as engine:
        assert "the modifier 'm' next" in (await parked(engine, "r", on="code")).waiting_on[-1].message
        run = await engine.workflow.cancel("r")

    assert statuses(run.steps) == {"a": "completed", "b": "completed", "m": "skipped", "c": "skipped"}


@dataclass
class Page:
    url: str


async def test_a_logged_output_that_no_longer_fits_its_type_is_not_handed_on(db):
    await stop_during_b(db)

    async with Engine(db, plugins=code(typed("a", gives=Page), b := typed("b"), "c")) as engine:
        run = await parked(engine, "r", on="code")

    assert "the logged output of the step 'a' does not fit" in run.waiting_on[-1].message
    assert b.inputs == []
