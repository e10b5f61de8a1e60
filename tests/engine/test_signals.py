"""What a signal's sender is told about invalid data, a reused key, or a name that nothing awaits."""

import asyncio
from dataclasses import dataclass

import pytest

from stepwell import Client, ConflictError, Engine, InvalidError, Worker, workflow
from tests.building import parked, pipeline, step, until
from tests.server.asking import ASKS, RUNS, ask, asking


@dataclass
class Payment:
    cents: int
    note: str = ""


@workflow
async def confirm(ctx):
    return await ctx.wait_for_signal("go", bool)


@workflow
async def in_turn(ctx):
    return [await ctx.wait_for_signal("go", bool), (await ctx.wait_for_signal("go", Payment)).cents]


@workflow
async def at_once(ctx):
    return await asyncio.gather(*(ctx.wait_for_signal("go", kind) for kind in (bool, int, int)))


@workflow
async def late(ctx):
    await ctx.wait_for_signal("begin")
    return await ctx.wait_for_signal("go", bool)


@workflow
async def busy(ctx):
    async def work():
        await asyncio.Event().wait()

    working = asyncio.ensure_future(ctx.step(work))
    answer = await ctx.wait_for_signal("go", bool)
    working.cancel()
    return answer


WORKFLOWS = [confirm, in_turn, at_once, late, busy]


@pytest.fixture
async def engine(db):
    async with Engine(db, workflows=WORKFLOWS) as engine:
        yield engine


async def waiting(engine, name, waits=1):
    """Starts the run `r`, and returns once it has begun that many waits for a signal."""

    async def has_begun():
        return [event.type for event in await engine.workflow.events("r")].count("signal_waiting") >= waits

    await engine.workflow.start(name, run_id="r")
    await until(has_begun)


@pytest.mark.parametrize("name", ["confirm", "busy"])
async def test_data_that_does_not_fit_is_refused_and_the_run_waits_on(engine, name):
    await waiting(engine, name)

    for invalid in ({}, "yes", None):
        with pytest.raises(InvalidError, match=r"does not fit the wait for 'go'(.|\n)*boolean"):
            await engine.workflow.send_signal("r", "go", invalid, idempotency_key="k")
    assert await engine.workflow.send_signal("r", "go", False, idempotency_key="k") is None

    run = await engine.workflow.wait("r")
    assert (run.status, run.output) == ("completed", False)


async def test_a_signal_is_checked_against_the_wait_that_will_take_it(db):
    async with Engine(db, workflows=WORKFLOWS) as engine:
        await waiting(engine, "at_once", 3)
    async with Engine(db, dispatch=False) as sender:
        for invalid, valid in ((1, True), (True, 2), ("3", 3)):
            with pytest.raises(InvalidError):
                await sender.workflow.send_signal("r", "go", invalid)
            await sender.workflow.send_signal("r", "go", valid)
    async with Engine(db, workflows=WORKFLOWS) as engine:
        assert (await engine.workflow.wait("r")).output == [True, 2, 3]


async def test_a_signal_for_a_later_wait_is_not_held_to_the_type_of_this_one(engine):
    await waiting(engine, "in_turn")
    assert (await parked(engine, "r")).waiting_on[0].schema == {"type": "boolean"}

    await engine.workflow.send_signal("r", "go", True)
    await engine.workflow.send_signal("r", "go", {"cents": 5})

    assert (await engine.workflow.wait("r")).output == [True, 5]


async def test_a_hook_refuses_data_that_does_not_fit_and_is_not_used_up(engine):
    await waiting(engine, "confirm")
    hook = await engine.workflow.create_hook("r", "go")

    with pytest.raises(InvalidError, match="does not fit"):
        await engine.workflow.resume_hook(hook.token, {})
    assert (await engine.workflow.get_hook(hook.token)).used_at is None
    await engine.workflow.resume_hook(hook.token, True)

    assert (await engine.workflow.wait("r")).output is True


async def test_a_retry_waits_again_for_a_signal_that_came_early_and_did_not_fit(engine):
    await waiting(engine, "late")
    await engine.workflow.send_signal("r", "go", "yes")
    await engine.workflow.send_signal("r", "begin")
    assert "does not fit" in (await engine.workflow.wait("r")).error

    again = await parked(engine, (await engine.workflow.retry("r")).run_id)
    await engine.workflow.send_signal(again.run_id, "go", True)

    assert (await engine.workflow.wait(again.run_id)).output is True


async def test_a_key_that_is_reused_for_another_signal_is_a_conflict(engine):
    await engine.pipelines.run(pipeline(*(step(id, "signal", name=id) for id in "ab")), run_id="r")

    def send(name, data):
        return engine.workflow.send_signal("r", name, data, idempotency_key="k")

    first, *others = await asyncio.gather(
        send("a", {"x": 1, "y": 2}), send("a", {"y": 2, "x": 1}), send("a", 2), return_exceptions=True
    )
    assert (first, others[0], type(others[1])) == (None, None, ConflictError)
    with pytest.raises(ConflictError, match="another signal with the idempotency key 'k'"):
        await send("b", {"x": 1, "y": 2})

    await engine.workflow.send_signal("r", "b")
    assert (await engine.workflow.wait("r")).output == {"a": {"x": 1, "y": 2}, "b": None}
    await send("a", {"x": 1, "y": 2})
    with pytest.raises(ConflictError, match="another signal"):
        await send("a", 2)


async def test_a_pruned_runs_keys_go_with_it(engine):
    for data in (1, 2):
        await asking(engine)
        await engine.workflow.send_signal("r", "go", data, idempotency_key="k")
        assert (await engine.workflow.wait("r")).output == {"got": data}
        assert await engine.workflow.prune(0) == 1


@pytest.mark.parametrize("name", ["confirm", "busy"])
async def test_a_name_that_a_workflow_does_not_await_is_warned_of(engine, name):
    await waiting(engine, name)

    told = await engine.workflow.send_signal("r", "og", True)

    assert told.warning.startswith("this run is not waiting for 'og' (it waits for go)")


async def test_a_pipeline_warns_only_of_a_name_that_none_of_its_steps_takes(engine):
    later = step("each", "map", ["ask"], items=[1], steps=[step("inner", "signal", name="later")])
    await engine.pipelines.run(pipeline(*ASKS["steps"], later), run_id="r")

    assert await engine.workflow.send_signal("r", "later") is None
    told = await engine.workflow.send_signal("r", "og")
    assert told.warning == "no step of this run takes 'og'; it takes go, later"


async def test_a_remote_workflows_wait_is_guarded_over_http(server):
    @workflow
    async def remote(ctx):
        return (await ctx.wait_for_signal("go", Payment)).cents

    def post(name, data):
        return ask(server, f"POST {RUNS}/r/signals/{name}", json=data, headers={"Idempotency-Key": name})

    async with (
        Worker(server.url, server.token, workflows=[remote]),
        Client(server.url, server.token) as client,
    ):
        await waiting(server.engine, "remote")

        refused = await post("go", {"cents": "five"})
        assert (refused.status, refused.json["error"]["issues"][0]["path"]) == (400, "data.cents")
        assert "not waiting for 'og'" in (await client.workflow.send_signal("r", "og")).warning
        assert [(await post("go", {"cents": cents})).status for cents in (5, 5, 6)] == [204, 204, 409]
        assert (await client.workflow.wait("r")).output == 5
