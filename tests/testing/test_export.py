"""Exporting real runs as tests."""

import asyncio
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stepwell import ConflictError, Engine, Limits, MemoryDatabase, Plugin, workflow
from stepwell.documents.yaml_reader import parse_yaml
from stepwell.documents.yaml_writer import write_yaml
from stepwell.testing import Scenario, export_run
from stepwell.testing.virtual_loop import loop_clock
from tests.building import call, finish, parked, pipeline, step
from tests.testing.samples import buy, each, http, shop, words


@workflow
async def lottery(ctx):
    return {"run": ctx.run_id, "ticket": f"no. {ctx.uuid()}", "at": ctx.now(), "luck": ctx.random()}


CODE = [shop, buy, words, lottery]


@pytest.fixture
async def engine():
    async with Engine(":memory:", plugins=CODE) as engine:
        yield engine


async def exported(engine, run, plugins=CODE):
    run = await engine.workflow.wait(run.run_id)
    return export_run(run, await engine.workflow.events(run.run_id), plugins=plugins)


async def replayed(engine, run):
    """Export a run, check that the test passes without notes and ends as the run did, and return the test."""
    test, notes = await exported(engine, run)
    real, again = await engine.workflow.get(run.run_id), Scenario(**test, plugins=CODE).run().run
    assert notes == []
    assert (again.status, again.output, again.skipped) == (real.status, real.output, real.skipped)
    assert [each.attempts for each in again.steps.values()] == [each.attempts for each in real.steps.values()]
    return test


async def test_a_map_with_retries_and_a_failed_item_is_repeated_without_its_plugin(engine):
    retried = {"retries": 1, "backoff": {"type": "linear", "delay": "1ms"}}
    inner = call("a", "shop/price", params={"sku": "{{item}}"}, **retried)
    definition = each(inner, maxFailures=1) | {"output": {"id": "{{run.id}}", "all": "{{steps.each.output}}"}}
    test = await replayed(engine, await finish(engine, definition, ["cup", "pot", "kettle"]))
    assert len(Scenario(**test).run().inputs("each[1].a")) == 2


async def test_a_cancelled_run_is_cancelled_and_undone_again(engine):
    undo = {"type": "plugin", "target": "shop/pay", "params": {"cents": -1}}
    paid = call("a", "shop/pay", params={"cents": 1}, undo=undo)
    run = await engine.pipelines.run(pipeline(paid, step("gate", "signal", ["a"], name="go")))
    await parked(engine, run.run_id)
    await engine.workflow.cancel(run.run_id)
    assert (await replayed(engine, run))["expect"]["steps"]["a:undo"] == "completed"


@pytest.mark.parametrize("approved", [True, False])
async def test_an_approval_gets_the_same_answer(engine, approved):
    run = await engine.pipelines.run(pipeline(step("gate", "approval", message="?")))
    await parked(engine, run.run_id, "approval")
    await engine.approvals.decide(run.run_id, "gate", approved, {"why": "so"}, by="ada")
    test, notes = await exported(engine, run)
    assert notes == []
    assert Scenario(**test).run().run.error == (await engine.workflow.get(run.run_id)).error


async def test_a_workflow_gets_its_signal_again(engine):
    run = await engine.workflow.start(buy, {"sellers": ["north", "east"]})
    await engine.workflow.send_signal(run.run_id, "verdict", "yes")
    assert (await replayed(engine, run))["expect"]["output"] == "east: yes"


async def test_a_workflow_catches_the_same_class_of_exception(engine):
    test = await replayed(engine, await engine.workflow.start(buy, {"sellers": ["west"]}))
    assert test["expect"]["output"] == "no such seller"


@pytest.mark.parametrize("text", ["a b a", ""])
async def test_a_typed_pipeline_is_repeated_with_its_modifiers_and_skips(engine, text):
    await replayed(engine, await engine.workflow.start("words", text))


async def test_a_child_becomes_a_mock(engine):
    child = step("a", "workflow", name="words", input="a b", wait=True)
    assert (await replayed(engine, await finish(engine, pipeline(child))))["mocks"]["a"]["output"] == 2


async def test_what_the_run_drew_from_the_clock_or_chance_is_left_open(engine):
    run = await engine.workflow.start(lottery)
    test, (note,) = await exported(engine, run)
    assert test["expect"]["output"] == {
        "run": run.run_id,
        "ticket": "no. <any>",
        "at": "<any>",
        "luck": "<any>",
    }
    assert note.startswith("output.luck came out differently")
    Scenario(**test, plugins=lottery).run()
    assert "could not be tried" in (await exported(engine, run, plugins=())).notes[0]


async def test_no_credential_is_exported_wherever_it_was_written_or_echoed(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEPT", "leak-from-the-vault")
    plugin = Plugin("t")
    plugin.function(
        lambda **params: {"echo": [*params.values(), "leak-bearer"], "access_token": "leak1"}, name="f"
    )
    ask = http(
        "ask",
        url="https://ada:leak-password@shop.example/hooks/leak0123456789abcdefghij?key=leak2",
        headers={
            "Authorization": "Bearer leak-bearer",
            "X-Own": "leak3",
            "X-Kept": "Bearer {{secrets.KEPT}}",
        },
        query={"sig": "{{input.sig ?? 'leak4'}}"},
        condition="{{trigger.headers.event}} == 'other'",
    )
    params = {"apiKey": "leak-api-key", "kept": "{{secrets.KEPT}}", "db": "postgresql://u:leak5@db.example/x"}
    trigger = {"type": "webhook", "headers": {"event": "push", "x-own": "leak6"}}
    async with Engine(":memory:", plugins=plugin) as engine:
        definition = pipeline(ask, call("a", "t/f", params=params))
        run = await engine.pipelines.run(
            definition,
            {"password": "leak7", "name": "ada", "link": "https://a.example/?token=leak8"},
            trigger=trigger,
        )
        test, notes = await exported(engine, run, plugin)

    assert "leak" not in json.dumps(test)
    assert (notes, test["input"]["name"], test["trigger"]["headers"]["event"]) == ([], "ada", "push")
    assert test["pipeline"]["steps"][0]["headers"]["X-Kept"] == "Bearer {{secrets.KEPT}}"


async def test_a_run_that_has_not_ended_is_refused(engine):
    run = await engine.pipelines.run(pipeline(step("gate", "signal", name="go")))
    with pytest.raises(ConflictError, match="once it has ended"):
        export_run(run, [])


@given(st.dictionaries(st.text(), st.text() | st.floats(allow_nan=False, allow_infinity=False)))
@example({"<<": "1e3", "a": "0o7", "on": "null", "b": "\xa0x", "c": "{{x}}", "d": "one\ntwo\n"})
def test_written_yaml_reads_back_as_the_same_value(value):
    assert parse_yaml(write_yaml(value), "it", Limits(), dict) == value


@pytest.mark.virtual_time
@pytest.mark.parametrize("ending", ["cancel", "signal"])
async def test_the_days_for_which_a_run_had_no_node_change_nothing(ending):
    memory = MemoryDatabase(loop_clock())
    waits = [step("nap", "delay", duration="1h"), step("gate", "signal", ["nap"], name="go", timeout=60)]
    for away_s in (86_400, 0):
        async with Engine(memory) as engine:
            run = await engine.pipelines.run(pipeline(*waits), run_id="r")
            await asyncio.sleep(1)
        await asyncio.sleep(away_s)
    async with Engine(memory, dispatch=False) as sender:
        await (sender.workflow.cancel("r") if ending == "cancel" else sender.workflow.send_signal("r", "go"))
    await asyncio.sleep(86_400)
    async with Engine(memory) as engine:
        test = await replayed(engine, run)
    assert test["expect"]["steps"]["gate"] == {"cancel": "cancelled", "signal": "completed"}[ending]


async def test_the_export_of_a_failed_run_can_be_drilled_although_an_undo_never_ran(engine):
    undo = {"type": "plugin", "target": "shop/pay", "params": {"cents": -1}}
    test = await replayed(
        engine,
        await finish(
            engine, pipeline(call("a", "shop/price", params={"sku": "{{input.absent}}"}, undo=undo))
        ),
    )
    assert "'a:undo' also ran" in Scenario(**test, repeatable=["a", "a:undo"]).drill().notes[0]


@pytest.mark.parametrize("style", ["pipeline", "workflow"])
async def test_a_retry_is_exported_with_the_results_that_it_reused(engine, style):
    if style == "workflow":
        first = await engine.workflow.start(buy, {"sellers": ["east"]})
    else:
        steps = [step("ok", "approval", message="?"), step("gate", "signal", ["ok"], name="verdict")]
        price = call("a", "shop/price", ["gate"], params={"sku": "cup"})
        first = await engine.pipelines.run(pipeline(*steps, price))
        await parked(engine, first.run_id, "approval")
        await engine.approvals.decide(first.run_id, "ok", True, by="ada")
    await engine.workflow.send_signal(first.run_id, "verdict", "yes")
    await engine.workflow.wait(first.run_id)
    retry = await engine.workflow.retry(first.run_id)
    await replayed(engine, retry)
    assert any("reused" in event.data for event in await engine.workflow.events(retry.run_id))


async def test_a_credential_is_hidden_under_a_plural_or_deeper_and_in_any_field_of_a_step(engine):
    given = {"apiKeys": ["leak1"], "credentials": {"db": {"login": "leak2"}}, "token": "leak-compared"}
    check = step("a", "set", values={"ok": True}, condition="{{input.token}} == 'leak-compared'")
    run = await engine.pipelines.run(pipeline(check), given | {"session": {"state": "open"}})
    test, notes = await exported(engine, run)

    assert "leak" not in json.dumps(test)
    assert (notes, test["input"]["session"]) == ([], {"state": "open"})
