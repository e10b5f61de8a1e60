"""What a retry of a workflow reuses, on an engine and on a remote worker."""

import asyncio
import contextlib
from datetime import timedelta
from types import SimpleNamespace

import pytest

from stepwell import Engine, MemoryDatabase, StepContext, workflow
from stepwell.testing.virtual_loop import loop_clock
from tests.building import parked
from tests.workers.wiring import remote_engine

pytestmark = pytest.mark.virtual_time
calls, broken = [], set()


async def do(tag: str, also: object = None) -> str:
    calls.append(tag)
    if tag in broken:
        raise RuntimeError("out of order")
    return tag


@workflow
async def order(ctx):
    id = ctx.uuid().hex
    quotes = await asyncio.gather(*(ctx.step(do, seller, id) for seller in ("north", "south")))
    await ctx.sleep("1h")
    approval = await ctx.wait_for_signal("go")

    async def captures():
        await do("captured", quotes)

    await ctx.step(captures)
    return await ctx.step(do, "ship", [quotes, approval]), id


@pytest.fixture(params=[Engine, remote_engine])
async def engine(request):
    """An engine whose run `r` failed at its last step."""
    broken.add("ship")
    async with request.param(MemoryDatabase(loop_clock()), workflows=[order]) as engine:
        await engine.workflow.start("order", run_id="r")
        await engine.workflow.send_signal("r", "go", "yes")
        assert (await engine.workflow.wait("r")).status == "failed"
        broken.clear()
        calls.clear()
        yield engine


async def test_a_retry_resumes_at_the_failure_with_the_same_ids_and_does_not_wait_again(engine):
    plan = await engine.workflow.plan_retry("r")
    again = await engine.workflow.wait((await engine.workflow.retry("r")).run_id)

    assert (again.status, calls) == ("completed", ["ship"])
    assert again.completed_at - again.created_at < timedelta(hours=1)
    assert [(step.key, step.reason[:9]) for step in plan.steps if step.is_certain] == [("do:3", "it failed")]


async def test_after_a_step_that_runs_again_a_signal_is_awaited_again_and_a_closure_is_called(engine):
    await engine.workflow.retry("r", from_step="do:2", new_run_id="again")
    await asyncio.sleep(3601)
    await parked(engine, "again")
    await engine.workflow.send_signal("again", "go", "yes")
    await engine.workflow.wait("again")

    assert calls == ["south", "captured", "ship"]


async def test_a_changed_function_runs_again_and_so_does_what_may_have_captured_its_result():
    async def one():
        return 1

    async def two():
        return 2

    def version(price):
        @workflow("sell")
        async def sell(ctx):
            amount = await ctx.options(name="price").step(price)
            await ctx.step(do, "unrelated")

            async def charge():
                return await do(f"charge {amount}")

            return await ctx.step(charge)

        return sell

    database = MemoryDatabase(loop_clock())
    async with Engine(database, workflows=[version(one)]) as engine:
        await engine.workflow.wait((await engine.workflow.start("sell", run_id="r")).run_id)
    calls.clear()
    async with Engine(database, workflows=[version(two)]) as engine:
        plan = await engine.workflow.plan_retry("r")
        again = await engine.workflow.wait((await engine.workflow.retry("r")).run_id)

    assert (again.output, calls) == ("charge 2", ["charge 2"])
    assert [step.reason for step in plan.steps if step.is_certain] == [
        "its code has changed",
        "a step before it runs again",
    ]


class Report:
    def __init__(self, text=""):
        self.text = text

    async def send(self):
        await do(f"send {self.text}")


async def file(reports: list):
    await do(f"file {reports[0].text}")


services = SimpleNamespace(mail=SimpleNamespace(client=Report("shared")))


@pytest.mark.parametrize("make", [Engine, remote_engine])
async def test_an_object_that_the_workflow_made_may_hold_a_new_result_but_a_shared_client_does_not(make):
    texts = ["new", "old"]

    async def draft(run_id) -> str:
        return texts.pop()

    @workflow
    async def publish(ctx):
        report = Report(await ctx.step(draft, ctx.run_id))
        for each in (report, services.mail.client):
            await ctx.step(each.send)
            await ctx.step(file, [each])

    async with make(MemoryDatabase(loop_clock()), workflows=[publish]) as engine:
        await engine.workflow.wait((await engine.workflow.start(publish, run_id="r")).run_id)
        calls.clear()
        await engine.workflow.wait((await engine.workflow.retry("r")).run_id)

    assert calls == ["send new", "file new"]


@pytest.mark.parametrize("host", [Engine, remote_engine])
async def test_closures_that_timed_out_side_by_side_keep_their_keys_and_a_child_is_resumed(host):
    keys = []

    @workflow
    async def inner(ctx):
        await ctx.step(do, "reserve")

        async def charge(step: StepContext):
            keys.append((ctx.run_id, step.idempotency_key))
            await asyncio.sleep(0 if len(keys) > 2 else 3600)

        charges = [ctx.options(timeout="1s").step(charge) for _ in range(2)]
        await asyncio.gather(*charges)

    @workflow
    async def outer(ctx):
        await ctx.child(inner)

    calls.clear()
    async with host(MemoryDatabase(loop_clock()), workflows=[inner, outer]) as engine:
        await engine.workflow.start("outer", run_id="r")
        await engine.workflow.wait("r")
        again = await engine.workflow.wait((await engine.workflow.retry("r")).run_id)

    assert (again.error, calls) == (None, ["reserve"])
    assert (len(set(keys)), len({key for _, key in keys})) == (4, 2)


@pytest.mark.parametrize("host", [Engine, remote_engine])
async def test_a_closure_beside_a_failed_step_is_reused_and_one_after_it_keeps_its_key(host):
    keys = {"beside": [], "after": []}

    @workflow
    async def sell(ctx):
        async def charge(step: StepContext, which):
            keys[which].append(step.idempotency_key)

        await asyncio.gather(ctx.step(do, "ship"), ctx.step(charge, "beside"), return_exceptions=True)
        await ctx.step(charge, "after")

    broken.add("ship")
    async with host(MemoryDatabase(loop_clock()), workflows=[sell]) as engine:
        run = await engine.workflow.wait((await engine.workflow.start(sell)).run_id)
        for _ in range(2):
            run = await engine.workflow.wait((await engine.workflow.retry(run.run_id)).run_id)
    broken.clear()

    assert (len(keys["beside"]), len(keys["after"]), len(set(keys["after"]))) == (1, 3, 1)


@pytest.mark.parametrize("host", [Engine, remote_engine])
async def test_closures_keep_their_items_keys_when_an_earlier_item_now_gets_further(host):
    charges = []

    @workflow
    async def sell(ctx):
        async def charge(step: StepContext, item):
            charges.append((item, step.idempotency_key))
            return item

        for item in "abcd":
            with contextlib.suppress(RuntimeError):
                await ctx.step(do, item)
                await ctx.step(charge, item)

    broken.add("b")
    async with host(MemoryDatabase(loop_clock()), workflows=[sell]) as engine:
        run = await engine.workflow.wait((await engine.workflow.start(sell)).run_id)
        broken.clear()
        await engine.workflow.wait((await engine.workflow.retry(run.run_id)).run_id)

    assert sorted(item for item, _ in set(charges)) == [*"abcd"]
    assert len({key for _, key in charges}) == 4
