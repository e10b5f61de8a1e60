"""`inputSchema`, `concurrencyKey` and `onFailure`: what is decided as a run is created or ends."""

import asyncio

import pytest

from stepwell import ConflictError, Engine, InvalidError, schema_checks
from stepwell.workflows import protocol
from tests.building import call, finish, parked, pipeline, step, until

SCHEMA = {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer", "minimum": 1}}}
NOTHING = step("a", "set", values={})
KEYED = {"concurrencyKey": "{{input.customer}}"}


async def test_input_that_does_not_fit_the_schema_makes_no_run(engine):
    await engine.pipelines.create(definition := pipeline(NOTHING, inputSchema=SCHEMA))

    for source in ("p", definition):
        with pytest.raises(InvalidError) as refusal:
            await engine.pipelines.run(source, {"n": "1"})
        assert [issue.path for issue in refusal.value.issues] == ["input.n"]
    assert not await engine.workflow.list()
    assert (await finish(engine, definition, {"n": 10**30})).status == "completed"


async def test_a_start_is_checked_against_the_schema_that_is_stored_now(engine):
    await engine.pipelines.create(pipeline(NOTHING, inputSchema=SCHEMA))
    first = await engine.pipelines.run("p", {"n": 1}, idempotency_key="k")
    await engine.pipelines.apply(pipeline(NOTHING, inputSchema={"required": ["m"]}))

    await engine.pipelines.run("p", {"m": 1})
    with pytest.raises(InvalidError, match='"m" is a required property'):
        await engine.pipelines.run("p", {"n": 1})
    assert (await engine.pipelines.run("p", {"n": 1}, idempotency_key="k")).run_id == first.run_id


@pytest.mark.parametrize("checked", ["start", "child", "approval", "remote child"])
async def test_other_runs_go_on_while_a_value_is_checked(engine, monkeypatch, checked):
    """The patched check runs a pipeline, which could never commit if the check ran in a transaction."""
    check, others = schema_checks.require_fit, []

    async def check_slowly(*question):
        others.append((await finish(engine, pipeline(NOTHING, name="other"))).status)
        await check(*question)

    monkeypatch.setattr(schema_checks, "require_fit", check_slowly)
    await engine.pipelines.create(pipeline(NOTHING, name="child", inputSchema=SCHEMA))
    if checked == "start":
        await engine.pipelines.run("child", {"n": 1})
    elif checked == "child":
        run = await finish(engine, pipeline(step("sub", "pipeline", name="child", input={"n": 1})))
        assert run.status == "completed"
    elif checked == "approval":
        run = await engine.pipelines.run(pipeline(step("ask", "approval", message="?", schema=SCHEMA)))
        await parked(engine, run.run_id, "approval")
        await engine.approvals.decide(run.run_id, "ask", True, {"n": 1}, by="ada")
    else:
        await engine.workflow.start("w")
        (job,) = await engine.jobs.take([terms := protocol.Terms("w")])
        asks = [protocol.AskChild(f"d{n}", "pipeline.child", {"n": n}, False) for n in (0, 1)]
        await engine.jobs.exchange(job.lease, terms, 0, asks)
        assert len(await engine.workflow.list(workflow_name="pipeline.child")) == 1

    assert set(others) == {"completed"}


async def test_a_child_whose_input_does_not_fit_fails_its_step(engine):
    await engine.pipelines.create(pipeline(NOTHING, name="child", inputSchema=SCHEMA))
    run = await finish(engine, pipeline(step("sub", "pipeline", name="child", retries=3)))

    assert "does not fit its schema" in run.error
    assert (run.steps["sub"].attempts, len(await engine.workflow.list())) == (1, 1)


@pytest.mark.parametrize(
    "schema", [{"type": "objekt"}, {"$ref": "file:///etc/schema.json"}, {"pattern": "("}]
)
async def test_a_schema_that_cannot_be_used_is_invalid(schema):
    (issue,) = (await Engine(":memory:").pipelines.validate(pipeline(NOTHING, inputSchema=schema))).issues

    assert issue.path == "inputSchema"


async def test_a_schema_fetches_nothing(mock):
    definition = pipeline(NOTHING, inputSchema={"$ref": f"{mock.url}/echo"})

    assert not (await Engine(":memory:").pipelines.validate(definition)).valid
    assert mock.requests == []


async def test_runs_of_one_key_keep_their_order_through_a_wait_and_hold_up_no_other_key(engine):
    await engine.pipelines.create(pipeline(step("gate", "signal", name="go"), options=KEYED))
    first, second, other = [
        (await engine.pipelines.run("p", {"customer": c})).run_id for c in ("a\0", "a\0", "b")
    ]
    await parked(engine, first)
    await parked(engine, other)

    assert (await parked(engine, second, "turn")).waiting_on[0].run_ids == (first,)
    await engine.workflow.send_signal(first, "go")
    await parked(engine, second)
    await engine.workflow.cancel(second)
    retried, third = (
        await engine.workflow.retry(first, reuse=False),
        await engine.pipelines.run("p", {"customer": "a\0"}),
    )
    assert (await parked(engine, third.run_id, "turn")).waiting_on[0].run_ids == (retried.run_id,)


@pytest.mark.virtual_time
async def test_max_concurrent_runs_counts_for_each_key(memory, probe):
    definition = pipeline(
        call("a", "t/work", params={"seconds": 1}), options={**KEYED, "maxConcurrentRuns": 2}
    )
    async with Engine(memory, plugins=[probe.plugin]) as engine:
        await engine.pipelines.create(definition)
        runs = await asyncio.gather(*(engine.pipelines.run("p", {"customer": n % 3}) for n in range(30)))
        await asyncio.gather(*(engine.workflow.wait(run.run_id) for run in runs))

    assert probe.most_active == 6


async def test_a_missing_key_refuses_a_caller_but_loses_no_triggered_run(engine):
    await engine.pipelines.create(
        pipeline(NOTHING, options=KEYED, triggers=[{"type": "collection", "collection": "c"}])
    )

    with pytest.raises(InvalidError, match=r"concurrencyKey.*input\.customer"):
        await engine.pipelines.run("p")
    await engine.records.create("c", {})
    assert len(await engine.workflow.list()) == 1


@pytest.mark.parametrize("failing", [step("a", "fail", message="no"), NOTHING])
async def test_a_failed_run_starts_its_handler_once_and_a_completed_one_does_not(engine, failing):
    alert = step("tell", "fail", message="{{input.run.runId}} {{input.run.input.n}} {{input.error}}")
    await engine.pipelines.create(pipeline(failing))
    await engine.pipelines.create(pipeline(alert, name="alert", onFailure="p"))
    run = await finish(engine, pipeline(failing, onFailure="alert"), {"n": 7})
    await engine.idle()

    errors = [each.error for each in await engine.workflow.list() if each.run_id != run.run_id]
    assert errors == ([f"step 'tell' failed: {run.run_id} 7 step 'a' failed: no"] if run.error else [])


async def test_a_stored_pipeline_always_has_its_handler(engine):
    handled = pipeline(NOTHING, onFailure="alert")
    with pytest.raises(InvalidError) as refusal:
        await engine.pipelines.apply(handled)
    assert [issue.path for issue in refusal.value.issues] == ["onFailure"]

    await engine.pipelines.create(pipeline(step("a", "set", values={"onFailure": "alert"}), name="alert"))
    await engine.pipelines.apply(handled)
    with pytest.raises(ConflictError, match="is started by 'p'"):
        await engine.pipelines.delete("alert")
    await engine.pipelines.apply(pipeline(NOTHING))
    await engine.pipelines.delete("alert")


async def test_an_unstored_definitions_missing_handler_is_logged(engine, caplog):
    run = await engine.pipelines.run(pipeline(step("a", "fail", message="no"), onFailure="absent"))

    await until(lambda: f"onFailure of run {run.run_id} was not started: there is no pipeline" in caplog.text)
