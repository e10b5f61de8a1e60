"""How a drill judges repeated effects."""

import itertools
from dataclasses import dataclass, field

import pytest

from stepwell import Plugin, StepContext, workflow
from stepwell.actions.attempts.running import RunningAttempt
from stepwell.testing import Scenario
from tests.building import call, pipeline, step
from tests.testing.samples import buy, each, http, shop, words

serials = itertools.count()
sloppy = Plugin("sloppy")


@dataclass
class Order:
    serial: int = field(default_factory=lambda: next(serials))


@sloppy.function
async def ignores_key(ctx: StepContext) -> None:
    await ctx.checkpoint("progress", 1)


@sloppy.function
def renumbers(order: Order, ctx: StepContext) -> int:
    return len(ctx.idempotency_key)


def drill(definition=None, **fields):
    return Scenario(pipeline=definition, **fields).drill(check=False)


@pytest.mark.parametrize(
    ("effect", "mock", "key"),
    [
        (http("a"), {}, "stable"),
        (http("a", headers={"idempotency-key": "{{run.id}}"}), {}, "stable"),
        (http("a", headers={"Idempotency-Key": "{{input.key ?? ''}}"}), {}, "none"),
        (step("a", "ai", prompt="?"), {"output": "!"}, "none"),
        (call("a", "records/create", params={"collection": "c", "record": {"id": "r"}}), "real", "stable"),
        (call("a", "shop/pay", params={"cents": 1}), "real", "stable"),
        (call("a", "shop/pay", params={"cents": 1}), {}, "unknown"),
        (call("a", "shop/price", params={"sku": "cup"}), {}, "none"),
        (call("a", "sloppy/ignores_key"), "real", "none"),
    ],
)
def test_a_repeat_passes_only_if_it_is_seen_to_carry_its_key(effect, mock, key):
    definition = pipeline(effect, output={})
    report = drill(definition, mocks={"a": mock}, plugins=[shop, sloppy])
    assert [(repeat.step, repeat.key) for repeat in report.repeats] == [("a", key)]
    assert len(report.problems) == (key != "stable")


def test_one_key_for_every_item_is_a_fault():
    report = drill(each(http("a", headers={"Idempotency-Key": "{{run.id}}"})), input=[1, 2], mocks={"a": {}})
    assert [(repeat.step, repeat.key) for repeat in report.repeats] == [("each.a", "shared")]


@pytest.mark.parametrize(
    ("effect", "mock"), [(http("a"), {}), (call("a", "shop/pay", params={"cents": 1}), "real")]
)
def test_a_repeat_with_another_key_is_a_fault(effect, mock, monkeypatch):
    monkeypatch.setattr(RunningAttempt, "idempotency_key", property(lambda _: f"key-{next(serials)}"))
    report = drill(pipeline(effect, output={}), mocks={"a": mock}, plugins=shop)
    assert [(repeat.step, repeat.key) for repeat in report.repeats] == [("a", "unstable")]
    assert "step 'a' was repeated with another idempotency key" in report.problems[0]


def test_a_repeat_with_another_request_is_a_fault_whatever_its_key():
    definition = pipeline(call("a", "sloppy/renumbers", params={"order": {}}))
    with pytest.raises(AssertionError, match="'a' was repeated with another request"):
        Scenario(pipeline=definition, mocks={"a": "real"}, plugins=sloppy).drill()


def test_a_typed_pipeline_passes_once_its_steps_are_said_to_be_repeatable():
    stages = ["split", "distinct", "count"]
    fields = {"workflow": words, "input": "a b", "mocks": dict.fromkeys(stages, "real")}
    assert len(drill(**fields).problems) == 3
    assert [repeat.step for repeat in Scenario(**fields, repeatable=stages).drill().repeats] == stages


def test_ids_random_values_children_and_signals_are_the_same_after_any_crash():
    @workflow
    async def parent(ctx):
        bought = await ctx.child(buy, {"sellers": ["east"]})
        return [bought, ctx.uuid(), ctx.now(), await ctx.start_child("other")]

    report = drill(
        workflow=parent,
        plugins=buy,
        mocks={"buy": "real", "buy/get_quote": "real", "other": {"takes": 5}},
        signals=[{"name": "verdict", "data": "yes", "after": "1d"}],
        repeatable=["buy/get_quote"],
    )
    assert (report.problems, [repeat.step for repeat in report.repeats]) == ([], ["buy/get_quote"])


def test_a_workflow_that_does_not_replay_the_same_is_found():
    @workflow
    async def wayward(ctx):
        await ctx.step(bool, next(serials) + 1)
        await ctx.sleep(5)

    report = drill(workflow=wayward, mocks={"bool": "real"}, repeatable=["bool"])
    assert report.differing_outcomes
    assert "code that fits its log" in report.problems[0]


def test_an_outcome_that_varies_by_itself_is_not_blamed_on_a_crash():
    (problem,) = drill(pipeline(call("a", "t/f")), mocks={"a": lambda call: next(serials)}).problems
    assert "two runs with no crash already differ" in problem


def test_a_failing_test_is_not_drilled():
    report = drill(pipeline(http("a")))
    assert report.drilled_points == 0
    assert "is not mocked" in report.problems[0]


def test_past_its_limit_a_drill_samples_and_says_so():
    scenario = Scenario(pipeline=each(http("a"), concurrency=1), input=[*range(20)], mocks={"a": {}})
    report = scenario.drill(max_points=3)
    assert report.commit_points > 20
    assert (report.drilled_points, report.repeats[0].crashes) == (3, 3)
    assert report.notes == [f"only 3 of the {report.commit_points} commit points were drilled, evenly spaced"]
