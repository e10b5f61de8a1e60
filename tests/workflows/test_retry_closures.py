"""A retry never gives a closure the idempotency key or the result of another item's."""

import asyncio
import contextlib

import pytest

from stepwell import Engine, MemoryDatabase, StepContext, workflow
from stepwell.engine.jobs import Jobs
from stepwell.errors import ConflictError
from stepwell.testing.virtual_loop import loop_clock
from tests.workers.wiring import Wire, remote_engine, wired

pytestmark = pytest.mark.virtual_time
sent, missing, lost, slow, orders = [], set(), set(), set(), []


async def lookup(order):
    await asyncio.sleep(3 if order in slow else 1)
    if order in missing:
        raise LookupError(order)


async def is_found(ctx, order):
    with contextlib.suppress(LookupError):
        await ctx.step(lookup, order)
        return True


async def charge(ctx, order, *args):
    async def pay(step: StepContext, *_):
        sent.append((order, step.idempotency_key))
        if order in lost:
            raise ConnectionResetError
        return order

    return order, await ctx.step(pay, *args)


@workflow
async def in_turn(ctx):
    return [await charge(ctx, order) for order in orders if await is_found(ctx, order)]


@workflow
async def same_amount(ctx):
    return [await charge(ctx, order, 100) for order in orders if await is_found(ctx, order)]


@workflow
async def lookups_first(ctx):
    found = await asyncio.gather(*(is_found(ctx, order) for order in orders))
    return [await charge(ctx, order) for order, ok in zip(orders, found, strict=True) if ok]


@workflow(concurrency=4)
async def side_by_side(ctx):
    async def sell(order):
        return await is_found(ctx, order) and await charge(ctx, order)

    return await asyncio.gather(*map(sell, orders))


@workflow
async def as_found(ctx):
    found = []

    async def find(order):
        await is_found(ctx, order)
        found.append(order)

    await asyncio.gather(*map(find, orders))
    return sorted([await charge(ctx, order) for order in found])


@workflow(concurrency=4)
async def checked_twice(ctx):
    async def check(order):
        return await is_found(ctx, order) and await is_found(ctx, order * 2)

    await asyncio.gather(*map(check, orders))
    return [await charge(ctx, order) for order in orders]


@workflow
async def staggered(ctx):
    """The last branch is charged when its own sleep and the first branch's second sleep end together."""

    async def sleep_twice():
        await ctx.sleep(1)
        await ctx.sleep(2)

    async def sleep_and_charge():
        await ctx.sleep(3)
        return await charge(ctx, orders[0])

    _, charged = await asyncio.gather(sleep_twice(), sleep_and_charge())
    return [charged] + [await charge(ctx, order) for order in orders[1:]]


@pytest.fixture(params=[Engine, remote_engine])
async def engine(request):
    for each in (sent, missing, lost, slow):
        each.clear()
    orders[:] = "abc"
    workflows = [in_turn, same_amount, lookups_first, side_by_side, as_found, checked_twice, staggered]
    async with request.param(MemoryDatabase(loop_clock()), workflows=workflows) as engine:
        yield engine


async def first(engine, name):
    return await engine.workflow.wait((await engine.workflow.start(name)).run_id)


async def retry(engine, run):
    return await engine.workflow.wait((await engine.workflow.retry(run.run_id)).run_id)


def assert_each_has_its_own(run):
    assert run.output == [[order, order] for order in orders]
    assert len({key for _, key in sent}) == len(set(sent))


@pytest.mark.parametrize("name", ["in_turn", "same_amount", "lookups_first", "side_by_side"])
async def test_an_order_that_was_skipped_does_not_take_the_key_of_the_next(engine, name):
    missing.add("a")
    lost.add("c" if name == "same_amount" else "b")
    run = await first(engine, name)
    missing.clear()
    lost.clear()

    assert_each_has_its_own(await retry(engine, run))


@pytest.mark.parametrize("name", ["side_by_side", "as_found"])
async def test_orders_that_were_found_out_of_turn_do_not_swap_results(engine, name):
    slow.add("a")

    assert_each_has_its_own(await retry(engine, await first(engine, name)))


@pytest.mark.parametrize("count", [3, 12])
@pytest.mark.parametrize("name", ["lookups_first", "side_by_side", "as_found", "checked_twice", "staggered"])
async def test_closures_are_reused_after_steps_that_ended_out_of_order(engine, name, count):
    orders[:] = [f"order-{n:02}" for n in range(count)]
    slow.add(orders[0])
    run = await first(engine, name)

    for _ in range(2):
        plan = await engine.workflow.plan_retry(run.run_id)
        run = await retry(engine, run)

        assert_each_has_its_own(run)
        assert len(sent) == count
        assert not any(step.is_certain for step in plan.steps)


@pytest.mark.parametrize("hands_back", [False, True])
async def test_another_server_or_worker_goes_on_reusing_results_in_order(hands_back):
    class HandingBack(Wire):
        async def carry(self, name, given, deliver):
            answer = await deliver()
            if hands_back and name == "exchange" and given["commands"]:
                with contextlib.suppress(ConflictError):
                    await self.call(Jobs.release, given["lease"])
            return answer

    for each in (sent, missing, lost):
        each.clear()
    orders[:] = "abc"
    slow.add("a")
    db = MemoryDatabase(loop_clock())
    async with Engine(db) as one, Engine(db) as other:
        async with wired(one, checked_twice):
            run = await first(one, "checked_twice")
        async with wired(HandingBack(one, other), checked_twice):
            run = await retry(one, run)

    assert_each_has_its_own(run)
    assert all(step.reused for step in run.steps.values())


async def test_the_plan_says_that_a_key_is_new_when_an_order_has_left_the_list(engine):
    lost.add("b")
    run = await first(engine, "in_turn")
    lost.clear()
    orders.remove("a")
    plan = await engine.workflow.plan_retry(run.run_id)

    assert_each_has_its_own(await retry(engine, run))
    assert any("new idempotency key" in step.reason for step in plan.steps)
    assert not any(step.keeps_key for step in plan.steps)


async def test_the_plan_warns_of_a_new_key_after_a_step_that_failed(engine):
    missing.add("a")
    lost.add("b")
    plan = await engine.workflow.plan_retry((await first(engine, "in_turn")).run_id)

    assert [step.key for step in plan.steps if "new idempotency key" in step.reason][-1:] == ["pay"]


async def test_on_the_same_path_closures_are_reused_and_keep_their_keys(engine):
    lost.add("c")
    run = await retry(engine, await first(engine, "in_turn"))
    lost.clear()

    assert_each_has_its_own(await retry(engine, run))
    assert ([order for order, _ in sent], len(set(sent))) == ([*"abccc"], 3)
