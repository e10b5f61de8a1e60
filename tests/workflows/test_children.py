"""Children that a workflow awaits, and those that it only starts."""

import asyncio
from decimal import Decimal

import pytest

from stepwell import Engine, StepFailedError, workflow
from tests.building import parked, pipeline, step, until
from tests.workflows.running import echo, outcome, statuses


@workflow
async def leaf(ctx, seconds: float = 3600, fails: bool = False) -> Decimal:
    await ctx.sleep(seconds)
    if fails:
        raise ValueError("no")
    return Decimal("1.50")


@workflow
async def nest(ctx, depth: int, bottom: str = "leaf"):
    return await (ctx.child("nest", {"depth": depth - 1, "bottom": bottom}) if depth else ctx.child(bottom))


async def family(engine, size):
    """Return all `size` runs, oldest first, once they are all parked."""

    async def all_parked():
        runs = await engine.workflow.list()
        return len(runs) == size and all(run.waiting_on for run in runs) and runs.data[::-1]

    return await until(all_parked)


@pytest.mark.virtual_time
async def test_children_run_once_and_their_results_are_typed(run):
    @workflow
    async def parent(ctx):
        results = await asyncio.gather(*(ctx.child(leaf, {"seconds": n}) for n in (3, 1)))
        return repr([*results, await ctx.child("leaf", {"seconds": 1})])

    ended = await run(parent, leaf)
    assert ended.output == "[Decimal('1.50'), Decimal('1.50'), '1.50']"
    assert [step.attempts for step in ended.steps.values()] == [1, 1, 1]


@pytest.mark.virtual_time
async def test_a_childs_failure_is_raised_in_its_parent(run):
    @workflow
    async def parent(ctx):
        try:
            await ctx.child(leaf, {"seconds": 1, "fails": True})
        except StepFailedError as error:
            await ctx.sleep(1)
            return str(error)

    output = (await run(parent, leaf)).output
    assert output.startswith("its child leaf (run ")
    assert "failed: ValueError: no" in output


@pytest.mark.virtual_time
async def test_a_set_in_a_childs_input_may_have_another_order_in_a_replay(run):
    members = [0, 8]  # Their hashes collide, so a set keeps them in insertion order.

    @workflow
    async def counting(ctx, tags: set[int]):
        await ctx.sleep(2)
        return len(tags)

    @workflow
    async def parent(ctx):
        members.reverse()
        return await ctx.child(counting, {"tags": set(members)})

    assert (await run(parent, counting)).output == 2


async def test_a_stored_pipeline_can_be_the_child(db):
    @workflow
    async def parent(ctx, name: str):
        return await ctx.child(f"pipeline.{name}", {"n": 2})

    async with Engine(db, workflows=[parent]) as engine:
        await engine.pipelines.create(pipeline(step("a", "set", values={"n": "{{input.n}}"})))

        assert (await outcome(engine, parent, {"name": "p"})).output == {"a": {"n": 2}}
        assert "there is no pipeline 'q'" in (await outcome(engine, parent, {"name": "q"})).error


@pytest.mark.parametrize("bottom", ["leaf", "absent"])
async def test_cancelling_a_parent_from_a_node_without_its_code_cancels_the_whole_tree(db, bottom):
    async with Engine(db, workflows=[nest, leaf]) as engine:
        await engine.workflow.start(nest, {"depth": 2, "bottom": bottom}, run_id="r")
        await until(lambda: engine.workflow.list(workflow_name=bottom))
        top, second, *_ = await family(engine, 4)
    assert [(reason.type, reason.run_ids) for reason in top.waiting_on] == [("child", (second.run_id,))]

    async with Engine(db, dispatch=False) as other:
        await other.workflow.cancel("r")
        assert [run.status for run in await other.workflow.list()] == ["cancelled"] * 4


async def test_cancelling_a_child_fails_the_step_that_awaits_it(db):
    async with Engine(db, workflows=[nest, leaf]) as engine, Engine(db, dispatch=False) as other:
        await engine.workflow.start(nest, {"depth": 0}, run_id="r")
        child_id = (await parked(engine, "r", on="child")).waiting_on[0].run_ids[0]
        await other.workflow.cancel(child_id)

        assert f"(run {child_id}) was cancelled" in (await engine.workflow.wait("r")).error


@pytest.mark.virtual_time
async def test_a_child_that_is_timed_out_or_given_up_is_cancelled_and_a_started_one_goes_on(memory):
    @workflow
    async def busy(ctx):
        await ctx.step(echo, seconds=25)

    @workflow
    async def parent(ctx):
        started = await ctx.start_child(leaf)
        left = asyncio.create_task(ctx.child(busy))
        try:
            await ctx.child(leaf, timeout="5s")
        except TimeoutError:
            left.cancel()
            return started

    async with Engine(memory, workflows=[parent, leaf, busy]) as engine:
        run = await outcome(engine, parent)
        assert statuses(run) == {"leaf": "completed", "leaf:2": "failed", "busy": "cancelled"}
        assert (await engine.workflow.wait(run.output)).status == "completed"
        assert len(await engine.workflow.list(parent_run_id=run.run_id, status="cancelled")) == 2


@pytest.mark.virtual_time
async def test_endless_recursion_ends_at_the_limit_of_depth(memory):
    async with Engine(memory, workflows=[nest]) as engine:
        assert "max_depth" in (await outcome(engine, nest, {"depth": 100})).error
