"""A typed value crosses each boundary unchanged, or fails with the name of the field that would change."""

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any

import msgspec
import numpy
import pydantic
import pytest

from stepwell import Engine, InvalidError, MemoryDatabase, Plugin, StepContext, workflow
from stepwell.actions.types.codecs import Codec, admit_sent
from stepwell.core.limits import Limits
from stepwell.core.values import encode
from stepwell.steps import PipelineRunner
from stepwell.testing.virtual_loop import loop_clock
from tests.building import call, finish, parked, pipeline
from tests.steps.making import typed
from tests.workers.wiring import remote_engine
from tests.workflows import typed_values as v
from tests.workflows.running import outcome, replayed, undisturbed

pytestmark = pytest.mark.virtual_time


def annotated(function, **kinds):
    function.__annotations__ |= kinds
    return function


def giving(kind, value):
    async def give():
        return value

    return annotated(give, **{"return": kind})


def receiving(kind, seen):
    async def receive(ctx, value):
        seen.append(value)
        await ctx.sleep(1)

    return workflow(annotated(receive, value=kind))


async def as_result(kind, value, seen):
    async def flow(ctx):
        await ctx.sleep(1)
        seen.append(await ctx.step(giving(kind, value)))
        await ctx.sleep(1)

    return await replayed(workflow(flow))


async def as_input(kind, value, seen):
    return await replayed(receiving(kind, seen), input={"value": value})


async def as_child_input(kind, value, seen):
    async def flow(ctx):
        await ctx.child(child, {"value": value})

    return await undisturbed(workflow(flow), child := receiving(kind, seen))


async def as_child_result(kind, value, seen):
    async def give(ctx):
        await ctx.sleep(1)
        return value

    async def flow(ctx):
        seen.append(await ctx.child(child))
        await ctx.sleep(1)

    return await replayed(workflow(flow), child := workflow(annotated(give, **{"return": kind})))


async def as_signal(kind, value, seen):
    async def flow(ctx):
        seen.append(await ctx.wait_for_signal("go", kind))

    async with Engine(MemoryDatabase(loop_clock()), workflows=[workflow(flow)]) as engine:
        run = await engine.workflow.start("flow")
        await engine.workflow.send_signal(run.run_id, "go", value)
        return await engine.workflow.wait(run.run_id)


async def as_awaited_signal(kind, value, seen):
    """Send the value once the run waits, so that it is checked against the schema of the wait's type."""

    async def flow(ctx):
        seen.append(await ctx.wait_for_signal("go", kind))

    async with Engine(MemoryDatabase(loop_clock()), workflows=[workflow(flow)]) as engine:
        run = await engine.workflow.start("flow")
        await parked(engine, run.run_id)
        await engine.workflow.send_signal(run.run_id, "go", value)
        return await engine.workflow.wait(run.run_id)


async def on_a_worker(kind, value, seen):
    """Pass the value through a worker as an input, a signal, a step's result, and a child's
    input and result.
    """

    async def echo(ctx, value):
        return value

    async def flow(ctx, value):
        signalled = await ctx.wait_for_signal("go", kind)
        returned = await ctx.child(child, {"value": await ctx.step(giving(kind, value))})
        seen.extend([value, signalled, returned])

    child = workflow(annotated(echo, value=kind, **{"return": kind}))
    workflows = [workflow(annotated(flow, value=kind)), child]
    async with remote_engine(MemoryDatabase(loop_clock()), workflows=workflows) as engine:
        run = await engine.workflow.start("flow", {"value": value})
        await engine.workflow.send_signal(run.run_id, "go", value)
        return await engine.workflow.wait(run.run_id)


async def as_reused_result(kind, value, seen):
    give, runs = giving(kind, value), []

    async def flow(ctx):
        runs.append(await ctx.step(give))
        assert len(runs) > 1

    async with Engine(MemoryDatabase(loop_clock()), workflows=[workflow(flow)]) as engine:
        retry = await engine.workflow.retry((await outcome(engine, "flow")).run_id)
        run = await engine.workflow.wait(retry.run_id)
    seen += runs[1:]
    return run


async def as_stage_output(kind, value, seen, gives=None):
    async def give(_, ctx):
        return value

    async def take(given, ctx):
        seen.append(given)

    stages = [typed("give", give, object, gives or kind), typed("take", take, kind, None)]
    async with Engine(MemoryDatabase(loop_clock()), workflows=[PipelineRunner(stages, name="p")]) as engine:
        return await outcome(engine, "p")


async def as_untyped_stage_output(kind, value, seen):
    return await as_stage_output(kind, value, seen, Any)


async def as_checkpoint(kind, value, seen):
    async def keep(ctx: StepContext):
        await ctx.checkpoint("k", value)
        seen.append(await ctx.restore("k", kind))

    async def flow(ctx):
        await ctx.step(keep)

    return await undisturbed(workflow(flow))


BOUNDARIES = [
    *(as_result, as_input, as_child_input, as_child_result, as_signal, as_reused_result),
    *(as_stage_output, as_untyped_stage_output, as_checkpoint, on_a_worker),
]


@pytest.mark.parametrize("cross", BOUNDARIES)
async def test_a_value_arrives_the_same_and_again_on_replay(cross):
    kinds, values = zip(*v.SAME.values(), strict=True)
    run = await cross(tuple[kinds], values, seen := [])

    assert run.error is None and seen
    for arrived in seen:
        assert dict(zip(v.SAME, map(v.observed, arrived), strict=True)) == {
            name: v.observed(value) for name, (_, value) in v.SAME.items()
        }


@pytest.mark.parametrize("cross", [as_result, as_signal])
@pytest.mark.parametrize("name", v.REFUSED)
async def test_a_value_that_would_change_is_refused_by_its_field(cross, name):
    kind, value, field = v.REFUSED[name]
    run = await cross(kind, value, seen := [])

    assert field in run.error and "hunter2" not in repr(run) and not seen


@pytest.mark.parametrize("name", v.REFUSED)
async def test_a_long_list_is_refused_as_each_of_its_items_is(name):
    kind, value, field = v.REFUSED[name]

    assert field in (await as_result(list[kind], [value] * 20, [])).error


async def test_a_long_list_keeps_all_that_each_of_its_items_does():
    for kind, value in v.SAME.values():
        values, codec = [value] * 20, Codec(list[kind])
        stored, hints = admit_sent(values, "input", Limits())

        assert v.observed(codec.load(stored, hints)) == v.observed(values)
        assert v.observed(codec.load(stored, codec.check(values, stored, "result")[1])) == v.observed(values)


async def test_an_input_within_the_size_limit_is_not_refused_for_its_hints():
    prices = {f"k{n}": Decimal(n) for n in range(1000)}
    stored, hints = admit_sent(prices, "input", Limits(max_value_bytes=len(encode(prices))))

    assert Codec(dict[str, Decimal]).load(stored, hints) == prices


async def test_a_wait_takes_each_value_of_its_type():
    for kind, value in v.SAME.values():
        await as_awaited_signal(kind, value, seen := [])

        assert v.observed(seen[-1]) == v.observed(value)


async def test_a_wait_takes_what_an_annotated_validator_converts():
    await as_awaited_signal(v.Split, {"words": "a b"}, seen := [])

    assert seen[-1].words == ["a", "b"]


async def test_a_result_of_another_type_is_refused_in_plain_words():
    assert "id must be text, not a whole number" in (await as_result(v.Declined, {"id": 1}, [])).error


@pytest.mark.parametrize("cross", BOUNDARIES)
async def test_every_boundary_refuses_a_value_that_would_change(cross):
    try:
        error = (await cross(v.Scaled, v.Scaled(cents=42), seen := [])).error
    except InvalidError as refusal:
        error = str(refusal)

    assert ".cents would be read back with another value" in error and not seen


@pytest.mark.parametrize("style", ["flow", "p"])
async def test_a_retry_keeps_the_key_of_a_step_whose_result_was_refused(style):
    keys = []

    async def charge(ctx: StepContext) -> v.Scaled:
        keys.append(ctx.idempotency_key)
        return v.Scaled(cents=42)

    async def flow(ctx):
        await ctx.step(charge)

    runner = PipelineRunner([typed("a", lambda _, ctx: charge(ctx), object, v.Scaled)], name="p")
    async with Engine(MemoryDatabase(loop_clock()), workflows=[workflow(flow), runner]) as engine:
        retry = await engine.workflow.retry((await outcome(engine, style)).run_id)
        await engine.workflow.wait(retry.run_id)

    assert len(keys) == 2 and keys[0] == keys[1]


async def test_the_json_of_a_result_is_what_its_model_writes():
    stage = typed("give", lambda _, ctx: v.Written(cents=4200), object, v.Written)
    async with Engine(MemoryDatabase(loop_clock()), workflows=[PipelineRunner([stage], name="p")]) as engine:
        assert (await outcome(engine, "p")).output == {"totalCents": 4200}


async def test_a_receiver_with_no_type_gets_the_json_of_a_model_that_cannot_be_read_back():
    await as_signal(Any, [v.Scaled(cents=42), v.Patch()], seen := [])

    assert seen[0][0] == {"cents": 4200} and seen[0][1]["quantity"] == 1


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        (list[int], [numpy.int64(3), numpy.uint8(4)], [3, 4]),
        (Any, {"mean": numpy.float32(0.5), "ok": numpy.True_}, {"mean": 0.5, "ok": True}),
        (v.Paid, v.Paid(v.OrderId("a"), Decimal(1)), v.Paid("a", Decimal(1))),
        (datetime, v.Moment(2027, 1, 2, tzinfo=UTC), datetime(2027, 1, 2, tzinfo=UTC)),
        (v.Paid, v.Paid("a", 0), v.Paid("a", Decimal(0))),
        (v.Declined, {"id": "a"}, v.Declined("a")),
        (list[v.Row], [{"name": "a", "id": 1}], [{"name": "a", "id": 1}]),
    ],
)
async def test_a_result_arrives_as_the_type_that_is_declared_for_it(kind, value, expected):
    await as_result(kind, value, seen := [])

    assert v.observed(seen[-1]) == v.observed(expected)


async def test_a_numpy_nan_is_refused_by_its_path():
    assert "output[0] is nan" in (await as_result(Any, [numpy.float32("nan")], [])).error


@pytest.mark.parametrize("kind", [Annotated[int, pydantic.Field(gt=0)], v.Checked])
async def test_input_is_held_to_the_rules_of_pydantic_types_that_are_no_models(kind):
    with pytest.raises(InvalidError, match="greater than 0"):
        await as_input(kind, {"n": 0} if kind is v.Checked else 0, [])


async def test_json_goes_to_the_member_of_a_union_that_keeps_most_of_it():
    data = encode([{"id": "a", "amount": "1", "extra": 1}])

    assert Codec(list[v.Declined | v.Paid]).decode(data) == [v.Paid("a", Decimal(1))]


@dataclass
class All:
    parts: list["All | Some"]
    every: bool


@dataclass
class Some:
    parts: list["All | Some"]
    least: int


async def test_a_recursive_union_is_not_decoded_in_exponential_time():
    value = Some([], 0)
    for _ in range(30):
        value = Some([value], 1)

    assert Codec(All | Some).decode(encode(value)) == value


@pytest.mark.parametrize("hints", [{"#x": {}}, {"classes": 1}, {"zone": "../etc"}, {".a": 5, "fold": 9}])
async def test_hints_that_make_no_sense_are_a_refusal(hints):
    with pytest.raises(msgspec.ValidationError, match="hints cannot be used"):
        Codec(list[datetime] if "#x" in hints else datetime).load(
            [] if "#x" in hints else "2027-01-01T00:00:00Z", hints
        )


@pytest.mark.parametrize(
    ("value", "error"),
    [(v.Read(totalCents=4200), None), (v.Written(cents=4200), None), (v.Scaled(cents=42), "Scaled.cents")],
)
async def test_a_model_that_one_plugin_gives_another_arrives_the_same_or_fails(value, error):
    async def take(model):
        return model.cents

    plugin = Plugin("p")
    plugin.function(giving(type(value), value))
    plugin.function(annotated(take, model=type(value)))
    steps = [call("a", "p/give"), call("b", "p/take", ["a"], params={"model": "{{steps.a.output}}"})]
    async with Engine(MemoryDatabase(loop_clock()), plugins=[plugin]) as engine:
        run, alone = await finish(engine, pipeline(*steps)), await finish(engine, pipeline(steps[0]))

    assert error in run.error if error else run.output == {"b": 4200}
    assert alone.output == {"a": value.model_dump(by_alias=True)}
