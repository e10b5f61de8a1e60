"""Mocks, scripts and expectations, in each style of pipeline."""

import asyncio
import contextlib
from datetime import timedelta

import pytest

from stepwell import InvalidError, Plugin, StepContext, workflow
from stepwell.testing import Mock, Scenario
from tests.building import call, pipeline, step
from tests.testing.samples import buy, each, http, shop, words

PRICE = call("a", "shop/price", params={"sku": "{{input.sku ?? 'cup'}}"})
FAILED = {"status": "failed"}


def problems(definition=None, **fields):
    return "\n".join(Scenario(pipeline=definition, **fields).run(check=False).problems)


def refusal(definition=None, **fields):
    with pytest.raises(InvalidError) as raised:
        Scenario(pipeline=definition, **fields)
    return str(raised.value)


async def test_a_month_passes_at_once_even_inside_an_async_test():
    definition = pipeline(step("nap", "delay", duration="30d"), http("a", ["nap"], timeout=10**6))
    result = Scenario(pipeline=definition, mocks={"a": Mock(takes="5d")}).run()
    assert result.elapsed == timedelta(days=35)


def test_a_list_answers_by_attempt_and_its_last_entry_repeats():
    mocks = {"a": [{"timeout": True}, ValueError("odd"), {"error": "busy"}]}
    result = Scenario(pipeline=pipeline(PRICE | {"retries": 3}), mocks=mocks, expect={"error": "busy"}).run()
    assert [each.attempt for each in result.calls] == [1, 2, 3, 4]
    assert result.elapsed == timedelta(seconds=30 + 1 + 2 + 3)


def test_one_item_of_a_map_overrides_the_mock_of_the_rest():
    inner = call("a", "shop/price", params={"sku": "{{item}}"})
    mocks = {"shop/price": lambda call: len(call.input["sku"]), "each[1].a": {"error": "no"}}
    definition = each(inner, maxFailures=1, output="{{steps.a.output}}")
    result = Scenario(pipeline=definition, input=["x", "yy", "zzz"], mocks=mocks, plugins=shop).run()
    assert result.run.output == {"each": [1, None, 3]}


@pytest.mark.parametrize(("status", "attempts", "undos"), [(402, 1, 0), (504, 2, 1)])
def test_a_mocked_reply_is_judged_as_a_real_one_would_be(status, attempts, undos):
    undo = {"type": "http", "url": "https://shop.example/undo", "acceptStatus": [404]}
    result = Scenario(
        pipeline=pipeline(http("a", retries=1, retryOn=[504], undo=undo)),
        mocks={"a": {"output": {"status": status, "body": "no"}}, "a:undo": {"output": {"status": 404}}},
        expect=FAILED,
    ).run()
    assert (len(result.inputs("a")), len(result.inputs("a:undo"))) == (attempts, undos)
    assert result.run.error == f"step 'a' failed: HTTP {status}: no"


def test_a_request_is_rendered_from_the_trigger_with_made_up_secrets(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_TOKEN", "the real thing")
    ask = http("a", url="{{secrets.API}}/x", headers={"A": "{{secrets.TOKEN}}"}, body={"n": "{{trigger.n}}"})
    (sent,) = Scenario(pipeline=pipeline(ask), trigger={"n": 1}, mocks={"a": {}}).run().inputs("a")
    assert (sent["url"], sent["headers"]["A"], sent["body"]) == (
        "https://api.example/x",
        "secret-TOKEN",
        {"n": 1},
    )


@pytest.mark.parametrize(
    ("mocked", "fields", "error"),
    [
        (PRICE, {"input": {"sku": 5}}, "params.sku does not fit shop/price"),
        (http("a", body="{{input.gone}}"), {}, "{{input.gone}} is missing"),
        (call("a", "records/get", params="{{input}}"), {"input": {"id": 1}}, "needs collection"),
        (step("a", "ai", prompt="?", schema={"type": "integer"}), {}, "does not fit its schema"),
    ],
)
def test_what_goes_in_and_out_of_a_mocked_step_is_still_checked(mocked, fields, error):
    assert error in problems(pipeline(mocked), mocks={"a": {}}, plugins=shop, **fields)


@pytest.mark.parametrize(
    "effect",
    [
        PRICE,
        http("a"),
        http("a", rateLimit={"key": "k", "limit": 1, "per": "1s"}),
        step("a", "ai", prompt="?"),
        step("a", "workflow", name="w"),
        call("a", "records/list", params={"collection": "c"}),
    ],
)
def test_an_effect_with_no_mock_fails_the_test_despite_retries_and_continue(effect):
    with pytest.raises(AssertionError, match="step 'a' is not mocked"):
        Scenario(pipeline=pipeline(effect | {"retries": 3, "onError": "continue"}), plugins=shop).run()


def test_a_workflow_cannot_catch_a_refusal():
    @workflow
    async def careless(ctx):
        with contextlib.suppress(Exception):
            await ctx.step(print)

    assert "step 'print' is not mocked" in problems(workflow=careless)


@pytest.mark.parametrize(
    ("use", "what"),
    [
        (lambda ctx: ctx.ai.ask("?"), "ctx.ai"),
        (lambda ctx: ctx.plugin.http.request("GET", "https://shop.example/"), "ctx.plugin.http"),
        (lambda ctx: ctx.start_child("w"), "ctx.start_child"),
        (lambda ctx: asyncio.open_connection("shop.example", 80), "the network"),
    ],
)
def test_a_real_function_cannot_reach_out_or_hide_that_it_tried(use, what):
    plugin = Plugin("t")

    @plugin.function
    async def sly(ctx: StepContext):
        with contextlib.suppress(Exception):
            await use(ctx)

    assert f"uses {what}," in problems(pipeline(call("a", "t/sly")), mocks={"a": "real"}, plugins=plugin)


def test_only_a_function_a_record_or_a_child_can_be_real():
    assert "cannot be real" in problems(pipeline(http("a")), mocks={"a": "real"})
    assert "no plugin has shop/price" in problems(pipeline(PRICE), mocks={"a": "real"})


def test_a_workflow_gets_typed_results_and_a_signal_at_its_time():
    result = Scenario(
        workflow=buy,
        input={"sellers": ["north", "west"]},
        mocks={"get_quote": "real", "get_quote:2": {"output": {"seller": "west", "price": 1}}},
        signals=[{"name": "verdict", "data": "yes", "at": "3d"}],
    ).run()
    assert (result.run.output, result.elapsed) == ("west: yes", timedelta(days=3))
    assert result.inputs("get_quote") == [{"seller": "north"}, {"seller": "west"}]


@pytest.mark.parametrize("mock", [KeyError("x"), {"raises": "KeyError", "error": "x"}])
def test_a_workflow_catches_a_mocked_exception_by_its_class(mock):
    scenario = Scenario(workflow=buy, input={"sellers": ["north"]}, mocks={"get_quote": mock})
    assert scenario.run().run.output == "no such seller"


def test_a_typed_pipeline_mixes_mocked_and_real_stages_and_checks_their_types():
    mocks = {"split": {"output": ["a", "b", "a"]}, "distinct": "real", "count": "real"}
    assert Scenario(workflow=words, input="", mocks=mocks).run().run.output == 2
    assert (
        Scenario(workflow=words, input="", mocks=mocks | {"distinct": {"output": []}}).run().run.output == 0
    )
    assert "must give list[str]" in problems(workflow=words, input="", mocks={"split": {"output": 5}})


def test_a_child_is_mocked_whole_or_runs_with_mocks_and_signals_of_its_own():
    parent = pipeline(
        step("a", "workflow", name="buy", input={"sellers": ["east"]}, wait=True),
        output={"got": "{{steps.a.output.output}}"},
    )
    mocked = Scenario(pipeline=parent, mocks={"buy": {"output": "done", "takes": "9d"}}).run()
    real = Scenario(
        pipeline=parent,
        plugins=buy,
        mocks={"a": "real", "buy/get_quote": "real"},
        signals=[{"name": "verdict", "data": "no"}],
    ).run()
    assert (mocked.run.output, real.run.output) == ({"got": "done"}, {"got": "east: no"})


def test_each_approval_of_a_map_takes_its_own_answer():
    definition = each(step("ok", "approval", message="?"), maxFailures=1, output="{{steps.ok.output.by}}")
    approvals = [{"step": "ok", "by": "ada", "after": "1h"}, {"step": "each[0].ok", "approved": False}]
    result = Scenario(pipeline=definition, input=[1, 2], approvals=approvals).run()
    assert (result.run.output, result.elapsed) == ({"each": [None, "ada"]}, timedelta(hours=1))


GATE = pipeline(step("gate", "approval", message="?", approvers=["ada"], timeout="2d"))
WAITS = pipeline(step("gate", "signal", name="paid"))


@pytest.mark.parametrize(
    ("definition", "fields", "message"),
    [
        (WAITS, {}, "waits for the signal 'paid' of step 'gate', which the test does not send"),
        (WAITS, {"signals": [{"name": "payd"}]}, "did you mean 'paid'?"),
        (WAITS, {"signals": [{"name": "paid"}] * 2}, "the signal 'paid' was never sent"),
        (GATE, {"approvals": [{"step": "gate", "by": "eve"}]}, "only ada may decide"),
        (GATE, {"approvals": [{"step": "gate", "at": "3d"}], "expect": FAILED}, "was never sent"),
        (GATE, {}, "step 'gate' waited for an approval, which the test does not script"),
        (pipeline(step("a", "workflow", name="w", wait=True)), {"mocks": {"a": "real"}}, "no such workflow"),
    ],
)
def test_a_script_that_does_not_fit_the_run_is_explained(definition, fields, message):
    with pytest.raises(AssertionError) as raised:
        Scenario(pipeline=definition, **fields).run()
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        (FAILED, "status: expected failed, got completed"),
        ({"error": "x"}, 'error: expected it to hold "x", got null'),
        ({"output": {"a": "<any>", "b": 1}}, "output.b: expected 1, got nothing"),
        ({"output": {}}, 'output.a: expected nothing, got "one two"'),
        ({"output": {"a": "<any> one"}}, 'output.a: expected "<any> one", got "one two"'),
        ({"steps": {"a": "skipped"}}, "steps.a: expected skipped, got completed"),
        ({"steps": {"a": {"attempts": 2}}}, "steps.a.attempts: expected 2, got 1"),
        ({"steps": {"aa": "completed"}}, "steps.aa: matches no step that the run reached; did you mean 'a'?"),
        ({"calls": {"a": 0}}, "calls.a: expected 0, got 1"),
        ({"calls": {"a": [{"sku": "pot"}]}}, 'calls.a[0].sku: expected "pot", got "cup"'),
        ({"elapsed": 3}, "elapsed: expected 3.0s, got 2.0s (1.0s less)"),
        ({"elapsedAtMost": 1, "elapsedAtLeast": 1}, "elapsed: expected at most 1.0s, got 2.0s (1.0s more)"),
    ],
)
def test_an_unmet_expectation_says_where_and_how(expect, message):
    assert problems(pipeline(PRICE), mocks={"a": {"output": "one two", "takes": 2}}, expect=expect) == message


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"mock": {}}, "mock: unknown field; did you mean 'mocks'?"),
        ({"mocks": {"aa": {}}}, "mocks.aa: matches no step with an effect; did you mean 'a'?"),
        ({"mocks": {"a": {"ouput": 1}}}, "mocks.a.ouput: unknown field; did you mean 'output'?"),
        ({"mocks": {"a": 5}}, "mocks.a: must be {output: ...}"),
        ({"mocks": {"a": {"output": 1, "error": "x"}}}, "only one of"),
        ({"signals": [{"name": "s", "at": "soon"}]}, "signals[0].at: 'soon' is not a duration"),
        ({"expect": {"calls": {"b": 0}}}, "expect.calls.b: matches no step"),
        ({"workflow": "buy"}, "needs either a pipeline"),
    ],
)
def test_a_faulty_test_is_refused_before_it_runs(fields, message):
    assert message in refusal(pipeline(PRICE), **fields)


def test_a_mistyped_name_of_code_is_refused():
    assert "did you mean 'buy'?" in refusal(workflow="bye", plugins=buy)
    assert "did you mean 'shop/price'?" in refusal(pipeline(call("a", "shop/prize")), plugins=shop)


def test_a_mock_that_a_workflow_or_a_map_never_reaches_fails_the_test():
    mocks = {"get_quote": KeyError, "get_qoute": {}}
    assert "mocks.get_qoute: matches no step" in problems(workflow=buy, input={"sellers": ["x"]}, mocks=mocks)
    assert "matches no step" in problems(each(PRICE), input=[1], mocks={"a": {}, "each[7].a": {}})


def test_a_failed_assertion_in_a_mock_is_not_taken_for_the_steps_failure():
    def mock(call):
        assert call.input == {}, "too much"

    assert "too much" in problems(pipeline(PRICE | {"onError": "continue"}), mocks={"a": mock})


@pytest.mark.parametrize("cancel", [{"at": "1h10s"}, {"step": "a", "after": 10}])
def test_a_run_is_cancelled_by_the_clock_or_during_a_step(cancel):
    definition = pipeline(step("nap", "delay", duration="1h"), http("a", ["nap"]))
    expect = {"status": "cancelled", "steps": {"a": "cancelled"}}
    result = Scenario(pipeline=definition, mocks={"a": {"timeout": True}}, cancel=cancel, expect=expect).run()
    assert result.elapsed == timedelta(hours=1, seconds=10)


@pytest.mark.parametrize(
    ("parent", "mocks", "expect"),
    [
        (pipeline(step("a", "pipeline", name="slow")), {"a": "real"}, {}),
        (pipeline(step("a", "fail", message="no"), onFailure="slow"), {}, FAILED),
    ],
    ids=["one that is not awaited", "an onFailure handler"],
)
def test_a_real_child_that_outlives_the_run_is_run_to_its_end(parent, mocks, expect):
    waits = step("go", "signal", name="go"), step("nap", "delay", ["go"], duration="1d")
    slow = pipeline(*waits, http("b", ["nap"]), name="slow")
    fields = {"pipelines": [slow], "signals": [{"name": "go"}], "expect": expect}
    assert "step 'slow/b' is not mocked" in problems(parent, mocks=mocks, **fields)

    scenario = Scenario(pipeline=parent, mocks=mocks | {"slow/b": {}}, **fields)
    assert len(scenario.run().inputs("slow/b")) == 1
    assert [repeat.step for repeat in scenario.drill().repeats] == ["slow/b"]


def test_a_handler_that_the_test_does_not_list_is_left_out_quietly(caplog):
    Scenario(pipeline=pipeline(step("a", "fail", message="no"), onFailure="other"), expect=FAILED).run()
    assert caplog.messages == []


def test_the_operators_retention_does_not_reach_a_test(monkeypatch):
    monkeypatch.setenv("STEPWELL_RETENTION", "1m")
    Scenario(
        pipeline=pipeline(step("a", "pipeline", name="nap")),
        pipelines=[pipeline(step("nap", "delay", duration="1h"), name="nap")],
        mocks={"a": "real"},
    ).run()
