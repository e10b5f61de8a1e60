"""Code that changes, or is missing, under a live run."""

import asyncio

import pytest

from stepwell import Engine, workflow
from tests.building import parked, until
from tests.workflows.running import echo

calls = []


async def fetch(page: int) -> int:
    calls.append("fetch")
    return page * 10


async def store(value: int) -> int:
    calls.append("store")
    return value + 1


async def original(ctx):
    stored = await ctx.step(store, await ctx.step(fetch, 1))
    await ctx.wait_for_signal("go")
    return stored


async def refactored(ctx):
    async def renamed(page: int) -> int:
        raise AssertionError

    fetched = await ctx.options(name="fetch", retries=3).step(renamed, page=1)
    stored = await ctx.step(store, fetched)
    await asyncio.gather(ctx.step(echo, "new"), ctx.wait_for_signal("go", timeout="1d"))
    return await ctx.step(echo, stored)


async def inserts(ctx):
    await ctx.step(echo)
    return await original(ctx)


async def removes(ctx):
    await ctx.step(fetch, 1)
    await ctx.wait_for_signal("go")


async def swaps(ctx):
    await ctx.step(store, 10)
    await ctx.step(fetch, 1)


async def changes_arguments(ctx):
    await ctx.step(fetch, 2)


async def changes_type(ctx):
    async def fetch(page: int) -> str: ...

    await ctx.step(fetch, 1)


async def ends_early(ctx):
    await ctx.step(store, await ctx.step(fetch, 1))


async def has_a_bug(ctx):
    return await ctx.step(fetch, 1) + "x"


async def needs_more_input(ctx, region: str): ...


def deploy(db, body):
    return Engine(db, workflows=[workflow("job")(body)])


async def begin(db):
    calls.clear()
    async with deploy(db, original) as engine:
        await engine.workflow.start("job", run_id="r")
        await parked(engine, "r")


async def test_an_edit_that_leaves_the_logged_steps_in_place_resumes(db):
    await begin(db)
    async with deploy(db, refactored) as engine:
        await engine.workflow.send_signal("r", "go")

        assert ((await engine.workflow.wait("r")).output, calls) == (11, ["fetch", "store"])


@pytest.mark.virtual_time
@pytest.mark.parametrize(
    ("body", "key", "reason"),
    [
        (inserts, "fetch", "waits for echo in its place"),
        (removes, "store", "waits for go in its place"),
        (swaps, "fetch", "waits for store in its place"),
        (changes_arguments, "fetch", "asks for it with other arguments"),
        (changes_type, "fetch", "does not fit this code's annotation"),
        (ends_early, "go", "ends without asking for it"),
        (has_a_bug, "store", "fails before it: TypeError"),
        (needs_more_input, "fetch", "needs region"),
    ],
)
async def test_a_replay_mismatch_names_the_step_and_waits_for_matching_code(memory, body, key, reason):
    await begin(memory)
    async with deploy(memory, body) as engine:
        await engine.workflow.send_signal("r", "go")
        await asyncio.sleep(3600)
        run, log = await parked(engine, "r", on="code"), await engine.workflow.events("r")

    assert (run.status, [each.step for each in run.waiting_on]) == ("waiting", [key])
    assert f"'{key}'" in run.waiting_on[0].message
    assert reason in run.waiting_on[0].message
    assert [event.type for event in log[-3:]] == ["signal_arrived", "signal_received", "step_completed"]
    async with deploy(memory, original) as engine:
        assert ((await engine.workflow.wait("r", timeout=0.5)).output, calls) == (11, ["fetch", "store"])


@pytest.mark.virtual_time
async def test_in_a_rolling_deploy_a_node_that_was_already_running_gets_to_take_it(memory):
    await begin(memory)
    async with deploy(memory, inserts) as new, deploy(memory, original) as old:
        await old.idle()
        await new.workflow.send_signal("r", "go")
        await parked(new, "r", on="code")

        assert (await old.workflow.wait("r", timeout=600)).output == 11


async def test_a_run_that_waits_for_code_blocks_no_other_and_can_be_cancelled(db):
    await begin(db)
    async with deploy(db, inserts) as engine:
        await engine.workflow.start("job", run_id="new")
        for run_id in ("r", "new"):
            await engine.workflow.send_signal(run_id, "go")
        await parked(engine, "r", on="code")

        assert (await engine.workflow.wait("new")).output == 11
        assert (await engine.workflow.cancel("r")).status == "cancelled"


async def test_a_run_whose_workflow_no_node_has_says_so_and_then_runs(db):
    async with Engine(db) as engine:
        await engine.workflow.start("job", run_id="r")
        await engine.workflow.send_signal("r", "go")
        await engine.idle()
        (reason,) = (await engine.workflow.get("r")).waiting_on
        assert (reason.type, reason.name) == ("queue", "__wkf_workflow_job")

        async with deploy(db, original):
            await until(lambda: engine.workflow.list(status="completed"))


@pytest.mark.virtual_time
async def test_functions_with_one_name_in_two_modules_do_not_get_each_others_results(memory):
    async def namesake(page: int) -> int:
        return -1

    namesake.__qualname__, namesake.__module__ = "fetch", "asyncio"

    def in_order(*functions):
        async def body(ctx):
            results = [await ctx.step(function, 1) for function in functions]
            return results, await ctx.wait_for_signal("go")

        return body

    async with deploy(memory, in_order(fetch, namesake)) as engine:
        await engine.workflow.start("job", run_id="r")
        await parked(engine, "r")
    async with deploy(memory, in_order(namesake, fetch)) as engine:
        await engine.workflow.send_signal("r", "go")

        assert (await parked(engine, "r", on="code")).waiting_on[0].step == "fetch:2"
