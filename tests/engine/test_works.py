"""Works, their history, and retrying a run of any style."""

import asyncio

import pytest
from msgspec import structs

from stepwell import (
    ConflictError,
    Engine,
    InvalidError,
    NotFoundError,
    Plugin,
    Setting,
    User,
    Work,
    WorkflowContext,
    workflow,
)
from tests.building import call, finish, parked, pipeline, step
from tests.steps.making import Gate, fail, typed


@pytest.fixture
def gate():
    gate = Gate()
    gate.opened.set()
    return gate


def describe(prompt, ctx):
    ctx.report("found 2", {"added": ["a", "b"]})
    return fail(prompt, ctx) if ctx.plugin.settings["size"] < 0 else [prompt, ctx.plugin.settings["size"]]


@workflow("echo")
async def echo(ctx: WorkflowContext, n: int) -> int:
    return n


@pytest.fixture
def shop(gate):
    steps = [typed("wait", gate), typed("describe", describe)]
    return Plugin("shop", steps=steps, settings={"size": Setting(1)})


@pytest.fixture
async def engine(db, shop, probe):
    async with Engine(db, plugins=[shop, probe.plugin, echo], shutdown_grace=0) as engine:
        await engine.works.create("tea", "Teas")
        yield engine


async def ended(engine, starting):
    return await engine.workflow.wait((await starting).run_id)


async def test_a_work_is_stored_updated_in_parts_listed_and_deleted(engine):
    works, prompt = engine.works, "Caf\u00e9\0"
    await works.create("coffee", prompt, settings={"shop": {"size": 2}}, providers={"pipeline": "shop"})
    await works.update("coffee", settings={})

    first = await works.list(limit=1)
    second = await works.list(limit=1, cursor=first.cursor)
    assert [*first, *second] == [Work("coffee", prompt, {}, {"pipeline": "shop"}), Work("tea", "Teas")]
    assert (first.has_more, second.has_more) == (True, False)
    await works.delete("coffee")
    assert [work.name for work in await works.list()] == ["tea"]


async def test_bad_requests_are_refused_and_change_nothing(engine):
    works = engine.works
    with pytest.raises(ConflictError, match="'tea' already exists"):
        await works.create("tea")
    for method in (works.get, works.update, works.delete, works.run, works.history, works.activity):
        with pytest.raises(NotFoundError, match="no work 'tea' in the database 'other'"):
            await method("tea", db_name="other")
    for bad in ({"prompt": 5}, {"settings": {"shop": {"size": "big"}}}, {"providers": {"ai": "absent"}}):
        with pytest.raises(InvalidError):
            await works.update("tea", **bad)

    assert [*await works.list()] == [Work("tea", "Teas")]


async def test_a_run_takes_the_prompt_unless_it_is_given_an_input(engine):
    assert (await ended(engine, engine.works.run("tea"))).output == ["Teas", 1]
    assert (await ended(engine, engine.works.run("tea", None))).output == [None, 1]


async def test_a_run_keeps_the_work_as_it_was_even_if_it_is_edited_and_deleted(engine, gate):
    gate.opened.clear()
    run = await engine.works.run("tea")
    await engine.works.update("tea", settings={"shop": {"size": 9}})
    await engine.works.delete("tea")
    gate.opened.set()

    run = await engine.workflow.wait(run.run_id)

    assert (run.output, run.execution_context.work) == (["Teas", 1], Work("tea", "Teas"))


async def test_the_history_says_who_started_each_run_and_what_each_step_did(engine):
    first = await ended(engine, engine.works.run("tea", user=User("ann")))
    second = await ended(engine, engine.works.run("tea", user=User("bob", {"shop": {"size": -1}})))
    await ended(engine, engine.workflow.start("shop", "no work's"))

    newest = await engine.works.history("tea", limit=1)
    (failed,), (good,) = newest, await engine.works.history("tea", cursor=newest.cursor)

    assert (failed.run_id, failed.user, failed.outcome) == (second.run_id, "bob", "failed")
    assert (good.user, good.trigger, good.pipeline, good.steps) == (
        "ann",
        {"type": "manual"},
        "shop",
        first.steps,
    )
    assert good.duration_ms == round((first.completed_at - first.started_at).total_seconds() * 1000)
    assert [(each.step, each.status, each.message) for each in failed.changelog] == [
        (None, "pending", None),
        ("wait", "running", None),
        ("wait", "completed", None),
        ("describe", "running", None),
        ("describe", None, "found 2"),
        ("describe", "failed", "ValueError: no good"),
        (None, "failed", "ValueError: no good"),
    ]
    assert good.changelog[4].data == {"added": ["a", "b"]}
    assert good.changelog[5].metrics == first.steps["describe"].metrics
    assert [*await engine.works.activity("tea")] == [*good.changelog, *failed.changelog][::-1]


async def test_a_work_that_is_already_running_is_skipped_and_that_is_no_failure(engine, gate):
    gate.opened.clear()
    await engine.works.create("coffee")
    first = await engine.works.run("tea", idempotency_key="k")

    second, other = await engine.works.run("tea"), await engine.works.run("coffee")

    assert (second.status, second.error, other.skipped) == ("completed", None, None)
    assert second.skipped == f"the work is already running, as run {first.run_id}"
    assert (await engine.works.run("tea", idempotency_key="k")).run_id == first.run_id
    assert [entry.outcome for entry in await engine.works.history("tea")] == ["skipped", None]
    await engine.workflow.cancel(first.run_id)
    assert (await engine.works.run("tea")).skipped is None


async def test_of_many_starts_at_once_on_two_engines_one_runs(engine, db, shop, gate):
    gate.opened.clear()
    async with Engine(db, plugins=shop, dispatch=False) as other:
        runs = await asyncio.gather(*(each.works.run("tea") for each in [engine, other] * 5))

    assert sum(run.skipped is None for run in runs) == 1


async def test_a_retry_is_a_new_run_of_the_work_as_it_is_now(engine):
    await engine.works.update("tea", settings={"shop": {"size": -1}})
    failed = await ended(engine, engine.works.run("tea", user=User("ann")))
    await engine.works.update("tea", settings={"shop": {"size": 2}})

    run = await ended(engine, engine.workflow.retry(failed.run_id))

    assert (run.output, run.retry_of) == (["Teas", 2], failed.run_id)
    assert await engine.workflow.get(failed.run_id) == structs.replace(failed, retried_by=run.run_id)
    history = [(entry.outcome, entry.user, entry.retry_of) for entry in await engine.works.history("tea")]
    assert history == [("completed", "ann", failed.run_id), ("failed", "ann", None)]


def tagging(tag):
    return pipeline(call("a", "t/work", params={"tag": [tag, "{{input.n}}"]}))


async def test_a_stored_pipeline_is_retried_at_its_pinned_version_even_once_deleted(engine, probe):
    first = await finish(engine, tagging("old"), {"n": 1})
    await engine.pipelines.apply(tagging("new"))
    second = await ended(engine, engine.workflow.retry(first.run_id, reuse=False))
    await engine.pipelines.delete("p")
    await ended(engine, engine.workflow.retry(second.run_id, reuse=False))

    assert probe.calls == [["old", 1]] * 3
    assert (second.execution_context, second.retry_of) == (first.execution_context, first.run_id)


async def test_a_retry_of_a_stored_pipeline_waits_its_turn(engine, probe):
    first = await finish(engine, tagging("old"), {"n": 1})
    probe.gate.clear()
    holder = await engine.pipelines.run("p", {"n": 2})

    run = await parked(engine, (await engine.workflow.retry(first.run_id)).run_id, on="turn")

    assert run.waiting_on[0].run_ids == (holder.run_id,)


async def test_an_unstored_pipeline_is_retried_without_being_stored(engine, probe):
    first = await ended(engine, engine.pipelines.run(tagging("loose"), {"n": 1}))

    run = await ended(engine, engine.workflow.retry(first.run_id, reuse=False))

    assert (run.status, probe.calls) == ("completed", [["loose", 1]] * 2)
    assert not await engine.pipelines.list()


async def test_a_workflow_is_retried_with_its_input_and_only_once_for_one_id(engine):
    first = await ended(engine, engine.workflow.start("echo", {"n": 4}))

    for _ in range(2):
        run = await ended(engine, engine.workflow.retry(first.run_id, new_run_id="again"))

    assert (run.run_id, run.output, run.retry_of) == ("again", 4, first.run_id)
    assert len(await engine.workflow.list()) == 2
    with pytest.raises(ConflictError):
        await engine.workflow.retry(first.run_id, new_run_id=first.run_id)


async def test_only_a_run_that_has_ended_can_be_retried(engine):
    run = await engine.pipelines.run(pipeline(step("a", "signal", name="go")))

    with pytest.raises(ConflictError, match="has not ended"):
        await engine.workflow.retry(run.run_id)
    with pytest.raises(NotFoundError):
        await engine.workflow.retry("absent")
    await engine.workflow.cancel(run.run_id)
    assert (await engine.workflow.retry(run.run_id)).retry_of == run.run_id
