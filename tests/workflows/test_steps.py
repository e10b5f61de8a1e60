"""`ctx.step`: calling functions, their arguments and results, retries and time-outs."""

import asyncio
import enum
import functools
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import pydantic
import pytest

from stepwell import Engine, InvalidError, NonRetryableError, StepContext, WorkflowContext, workflow
from tests.building import event_types, finish, parked, pipeline, step
from tests.workflows.running import echo, outcome, statuses, undisturbed

if TYPE_CHECKING:
    from fractions import Fraction

virtual = pytest.mark.virtual_time


class Colour(enum.Enum):
    RED = "red"


@dataclass
class Point:
    at: datetime
    colour: Colour


class Line(msgspec.Struct):
    points: tuple[Point, ...]
    price: Decimal


class Order(pydantic.BaseModel):
    colour: Colour
    price: Decimal


POINT = Point(datetime(2027, 1, 2, 3, 4, tzinfo=UTC), Colour.RED)


async def test_a_workflow_steps_sleeps_waits_and_awaits_a_child(db):
    def fetch_page(page: int) -> list[int]:
        assert threading.current_thread() is not threading.main_thread()
        return [page, page + 1]

    @workflow
    async def summarise(ctx, rows: list[int]) -> int:
        return sum(rows)

    @workflow("heavy-job")
    async def heavy_job(ctx: WorkflowContext, page: int) -> int:
        rows = await ctx.step(fetch_page, page)
        await ctx.sleep("5ms")
        answer = await ctx.wait_for_signal("approval", timeout="2d")
        return await ctx.child("summarise", {"rows": [*rows, answer]})

    async with Engine(db, workflows=[heavy_job, summarise]) as engine:
        run = await engine.workflow.start("heavy-job", {"page": 1})
        assert [reason.name for reason in (await parked(engine, run.run_id)).waiting_on] == ["approval"]
        await engine.workflow.send_signal(run.run_id, "approval", 10)
        run = await engine.workflow.wait(run.run_id)

    assert (run.status, run.output) == ("completed", 13)
    assert list(run.steps) == ["fetch_page", "sleep", "approval", "summarise"]


async def test_a_json_pipeline_starts_a_workflow(db):
    @workflow
    async def double(ctx, n: int):
        return await ctx.step(echo, n * 2)

    async with Engine(db, workflows=[double]) as engine:
        parent = await finish(engine, pipeline(step("w", "workflow", name="double", input={"n": 4})))
        child = await engine.workflow.wait(parent.output["w"]["runId"])

    assert (child.output, child.parent_run_id) == (8, parent.run_id)


@virtual
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (Point, POINT),
        (Line, Line((POINT,), Decimal("1.10"))),
        (list[Order], [Order(colour=Colour.RED, price=Decimal("0.30"))]),
        (dict[int, Colour], {1: Colour.RED}),
        (datetime | None, POINT.at),
        (bytes, b"\0\xff"),
        (tuple[int, str], (2**70, "\0")),
    ],
)
async def test_a_result_has_its_annotated_type_the_first_time_and_on_replay(run, kind, value):
    seen = []

    async def make() -> kind:
        return value

    @workflow
    async def typed(ctx):
        seen.append(await ctx.step(make))
        await ctx.sleep(1)

    assert (await run(typed)).status == "completed"
    assert all(each == value and type(each) is type(value) and each is not value for each in seen)


@virtual
async def test_a_result_with_no_annotation_is_plain_json_both_times(run):
    @workflow
    async def plain(ctx):
        result = await ctx.step(echo, (1, POINT.colour))
        await ctx.sleep(1)
        return repr(result)

    assert (await run(plain)).output == "[1, 'red']"


@virtual
async def test_a_result_that_does_not_fit_its_annotation_fails_the_step_at_once():
    async def count() -> int:
        return "3"

    @workflow
    async def wrong(ctx):
        await ctx.options(retries=3).step(count)

    run = await undisturbed(wrong)
    assert "what count returned does not fit its annotation: it must be a whole number" in run.error
    assert run.steps["count"].attempts == 1


@dataclass
class Approved:
    by: str


@dataclass
class Rejected:
    by: str


class Login(pydantic.BaseModel):
    password: pydantic.SecretStr


@virtual
@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (Approved | Rejected, Rejected("x"), "Rejected, and would be read back as Approved"),
        (Login, Login(password="hunter2"), "result.password is a SecretStr, which is not stored"),
    ],
)
async def test_a_result_that_would_come_back_as_something_else_fails_the_step(kind, value, message):
    async def make() -> kind:
        return value

    @workflow
    async def changed(ctx):
        await ctx.step(make)

    assert message in (await undisturbed(changed)).error


async def unreadable() -> "Fraction": ...


@virtual
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ctx: ctx.step(unreadable), "return annotation of unreadable: name 'Fraction'"),
        (lambda ctx: ctx.step(echo(1)), "ctx.step(f, x), not ctx.step(f(x))"),
        (lambda ctx: ctx.step(echo, 1, retries=2), "ctx.options(retries=...).step"),
        (lambda ctx: ctx.options(retries=-1), "retries must be a whole number"),
        (lambda ctx: ctx.options(name="a b"), "cannot name a step"),
        (lambda ctx: ctx.sleep("soon"), "'soon' is not a duration"),
        (lambda ctx: ctx.child("no such"), "cannot be a child's name"),
        (lambda ctx: ctx.child("c", {"x": float("nan")}), "the child's input.x is nan"),
    ],
)
async def test_a_misused_operation_says_what_to_do_and_logs_no_step(call, message):
    @workflow
    async def misused(ctx):
        await call(ctx)

    run = await undisturbed(misused)
    assert (run.status, run.steps) == ("failed", {})
    assert message in run.error
    assert "test_steps.py, line" in run.error


@virtual
async def test_ctx_inside_a_step_is_refused():
    @workflow
    async def nested(ctx):
        async def outer():
            await ctx.step(echo)

        await ctx.step(outer)

    assert "not inside a step" in (await undisturbed(nested)).error


async def test_any_kind_of_callable_is_a_step_named_after_it():
    class Shop:
        async def __call__(self, n: int) -> Decimal:
            return Decimal(n)

        def charge(self, n: int) -> Colour:
            return Colour.RED

    @functools.cache
    def cached() -> Colour:
        return Colour.RED

    @workflow
    async def kinds(ctx):
        results = [
            await ctx.step(Shop(), 1),
            await ctx.step(Shop().charge, 1),
            await ctx.step(functools.partial(echo, 2), seconds=0),
            await ctx.step(lambda: echo(3)),
            await ctx.step(max, 3, 4),
            await ctx.step(str.upper, "a"),
            await ctx.step(cached),
            await ctx.step(Point, POINT.at, Colour.RED),
            await ctx.options(name="other").step(echo, 5),
            await ctx.step(echo, 6),
        ]
        assert results == [Decimal(1), Colour.RED, 2, 3, 4, "A", Colour.RED, POINT, 5, 6]

    run = await undisturbed(kinds)
    assert run.error is None
    assert " ".join(run.steps) == "Shop Shop.charge echo lambda max str.upper cached Point other echo:2"


@virtual
async def test_steps_retry_with_back_off_and_one_idempotency_key(memory):
    calls = []

    async def flaky(ctx: StepContext, rows: list[int]) -> int:
        calls.append((ctx.attempt, ctx.idempotency_key, asyncio.get_running_loop().time(), rows.pop()))
        if ctx.attempt < 3:
            raise RuntimeError("not yet")
        return ctx.attempt

    @workflow
    async def retrying(ctx):
        return await ctx.options(retries=2).step(flaky, [7])

    async with Engine(memory, workflows=[retrying]) as engine:
        run = await outcome(engine, retrying)
        logged = await event_types(engine, run.run_id, "flaky")

    attempts, keys, times, rows = zip(*calls, strict=True)
    assert (run.output, attempts, len(set(keys)), rows) == (3, (1, 2, 3), 1, (7, 7, 7))
    assert [round(time - times[0]) for time in times] == [0, 1, 3]
    assert logged == ["step_started", "step_retrying"] * 2 + ["step_started", "step_completed"]


@virtual
async def test_a_non_retryable_error_gives_up_the_retries():
    async def refuse(*, ctx: StepContext):
        raise NonRetryableError(f"no, at attempt {ctx.attempt}")

    @workflow
    async def refused(ctx):
        await ctx.options(retries=5).step(refuse)

    assert (await undisturbed(refused)).error == "step 'refuse' failed: no, at attempt 1"


@virtual
@pytest.mark.parametrize(("timeout", "expected"), [(None, "30"), ("5m", "300"), (0.25, "0.25")])
async def test_a_step_times_out_as_a_timeout_error(run, timeout, expected):
    @workflow
    async def slow(ctx):
        try:
            await ctx.options(timeout=timeout).step(echo, seconds=1000)
        except TimeoutError as error:
            await ctx.sleep(1)
            return str(error)

    ended = await run(slow)
    assert (ended.output, statuses(ended)["echo"]) == (f"timed out after {expected} s", "failed")


@virtual
async def test_a_step_cannot_change_the_workflows_data_but_shares_its_clients(run):
    class Basket(NamedTuple):
        items: list[int]
        client: object

    client, got = threading.Lock(), []

    async def spoil(basket: Basket, index: dict[str, Order]):
        basket.items.append(0)
        index["a"].price = Decimal(0)
        got.append(basket.client)

    @workflow
    async def careful(ctx):
        basket, index = Basket([1], client), {"a": Order(colour=Colour.RED, price=Decimal(5))}
        await ctx.step(spoil, basket, index=index)
        await ctx.step(echo, [basket.items, index])
        await ctx.sleep(1)
        return basket.items, index["a"].price

    assert (await run(careful)).output == [[1], "5"]
    assert got == [client]


@virtual
async def test_input_is_checked_and_converted_by_the_annotations(memory):
    @workflow
    async def shaped(ctx, point: Point, times: int = 2):
        return point == POINT, times

    async with Engine(memory, dispatch=False) as starter, Engine(memory, workflows=[shaped]) as engine:
        assert (await outcome(engine, shaped, {"point": POINT})).output == [True, 2]
        with pytest.raises(InvalidError, match="has no parameter 'time'; did you mean 'times'"):
            await engine.workflow.start("shaped", {"point": POINT, "time": 1})
        assert "the workflow 'shaped' needs point" in (await outcome(starter, "shaped")).error


@virtual
@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda: float("nan"), "result is nan"),
        (lambda: "x" * 2**25, "max_value_bytes"),
        (sys.exit, "SystemExit"),
    ],
)
async def test_a_bad_ending_fails_only_that_run(memory, result, message):
    @workflow
    async def ends(ctx, badly: bool):
        await ctx.sleep(1)
        return result() if badly else 1

    async with Engine(memory, workflows=[ends]) as engine:
        bad, good = await asyncio.gather(*(outcome(engine, ends, {"badly": each}) for each in (True, False)))

    assert message in bad.error
    assert good.output == 1


@virtual
async def test_a_workflow_keeps_to_its_limits():
    @workflow(max_events=10)
    async def endless(ctx):
        while True:
            await ctx.step(echo)

    @workflow(execution_timeout="1h")
    async def patient(ctx):
        await ctx.wait_for_signal("never")

    assert "limit of 10 events" in (await undisturbed(endless)).error
    assert "timed out after 3,600,000 ms" in (await undisturbed(patient)).error


@pytest.mark.parametrize(
    ("define", "message"),
    [
        (lambda: workflow("a")(lambda ctx: None), "must be an async def"),
        (lambda: workflow("a b")(echo), "cannot be a workflow's name"),
        (lambda: workflow(concurrency=0), "from 1 up"),
        (lambda: Engine(workflows=[echo]), "@workflow"),
        (lambda: Engine(workflows=[workflow("a")(echo), workflow("a")(echo)]), "are called 'a'"),
    ],
)
def test_a_bad_definition_is_refused_at_once(define, message):
    with pytest.raises(InvalidError, match=message):
        define()
