"""How `params` become arguments. Every annotation in this file is a string."""

from __future__ import annotations

import dataclasses
import enum
import functools
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Optional

import msgspec
import pydantic
import pytest

from stepwell import Engine, InvalidError, Plugin, StepContext
from tests.actions.running import invoke, plugin_of
from tests.building import call, finish, pipeline

if TYPE_CHECKING:
    from fractions import Fraction

NOON, NOON_TEXT = datetime(2027, 1, 2, 12, tzinfo=UTC), "2027-01-02T12:00:00Z"


class Colour(enum.Enum):
    RED = "red"


@dataclasses.dataclass
class Point:
    x: int
    colour: Colour = Colour.RED


class Line(msgspec.Struct):
    ends: tuple[Point, Point]


class Order(pydantic.BaseModel, strict=True):
    at: datetime
    colour: Colour = Colour.RED


class Refund(pydantic.BaseModel):
    amount: Decimal


async def receive(kind, value):
    """Pass `value` to a parameter of type `kind`. Return the run and what the parameter received."""
    received = []

    def function(value):
        received.append(value)

    function.__annotations__["value"] = kind
    run, _ = await invoke(function, value, params={"value": "{{input}}"}, retries=2)
    return run, received


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        (float, 1, 1.0),
        (int, 10**30, 10**30),
        (Colour, "red", Colour.RED),
        (datetime, NOON_TEXT, NOON),
        (Decimal, "1.10", Decimal("1.10")),
        (Decimal, 0.1, Decimal("0.1")),
        (Path, "a/b", Path("a/b")),
        (Path | None, None, None),
        (Optional[Point], {"x": 1}, Point(1)),  # noqa: UP045
        (Line, {"ends": [{"x": 1}, {"x": 2, "colour": "red"}]}, Line((Point(1), Point(2)))),
        (list[Order], [{"at": NOON_TEXT, "colour": "red"}], [Order(at=NOON)]),
        (Order | Refund, {"amount": "2.50"}, Refund(amount=Decimal("2.50"))),
        (Path | str | None, "a", Path("a")),
        (str | Path, "a", "a"),
    ],
)
async def test_an_argument_is_converted_to_its_annotation(kind, value, expected):
    _, (received,) = await receive(kind, value)
    assert (type(received), received) == (type(expected), expected)


@pytest.mark.parametrize(
    ("kind", "value", "reason"),
    [
        (int, "1", "it must be a whole number, not text"),
        (int, True, "not true or false"),
        (Path, 1, "must be text"),
        (Colour, "blue", "'blue'"),
        (Literal["a"], "b", "'b'"),
        (Annotated[int, msgspec.Meta(gt=0)], 0, "at least 1"),
        (Line, {"ends": [{"x": 1}, {"x": None}]}, "ends[1].x must be"),
        (Order, {}, "at: Field required"),
        (Order | Refund, {}, "at: Field required; or amount: Field required"),
    ],
)
async def test_an_argument_that_does_not_fit_fails_the_step_uncalled_and_unretried(kind, value, reason):
    run, received = await receive(kind, value)
    assert "params.value does not fit t/f" in run.error and reason in run.error
    assert (received, run.steps["a"].attempts) == ([], 1)


@pytest.mark.parametrize(
    ("params", "error"),
    [
        ({}, "t/f needs count; add that to params"),
        ({"cuont": 1}, "t/f has no parameter 'cuont'; did you mean 'count'?"),
        ({"count": 1, "context": {}}, "t/f has no parameter 'context'"),
        ([1], "params must be an object, not a list"),
    ],
)
async def test_params_that_do_not_match_the_signature_are_explained(params, error):
    def function(count: int, context: StepContext, unit="kg"): ...

    run, _ = await invoke(function, params, params="{{input}}")
    assert error in run.error


async def test_other_params_go_to_kwargs_and_defaults_fill_the_rest():
    def function(unit="kg", *rest, **colours: Colour):
        return [unit, {name: colour.name for name, colour in colours.items()}]

    run, _ = await invoke(function, params={"any key": "red"})
    assert run.output == {"a": ["kg", {"any key": "RED"}]}


def plain(point: Point, scale: int = 2) -> Fraction:
    return point.x * scale


async def coroutine(point: Point, scale: int = 2):
    return point.x * scale


def decorated(function):
    return functools.wraps(function)(lambda *args, **kwargs: function(*args, **kwargs))


class Doubler:
    def __call__(self, point: Point):
        return point.x * 2

    def method(self, point: Point):
        return point.x * 2


class AsyncDoubler:
    async def __call__(self, point: Point):
        return point.x * 2


CALLABLES = {
    "plain": plain,
    "coroutine": coroutine,
    "partial": functools.partial(plain, scale=2),
    "async partial": functools.partial(coroutine, scale=2),
    "decorated": decorated(plain),
    "decorated coroutine": decorated(coroutine),
    "decorated partial": decorated(functools.partial(plain, scale=2)),
    "object": Doubler(),
    "async object": AsyncDoubler(),
    "partial object": functools.partial(Doubler()),
    "method": Doubler().method,
}


@pytest.mark.parametrize("kind", CALLABLES)
async def test_any_kind_of_callable_gets_converted_arguments(kind):
    run, _ = await invoke(CALLABLES[kind], params={"point": {"x": 4}})
    assert run.output == {"a": 8}


async def test_typed_results_become_json():
    run, _ = await invoke(lambda: [Point(1), Order(at=NOON), Decimal("1.10"), (1, 2)])
    assert run.output["a"] == [{"x": 1, "colour": "red"}, {"at": NOON_TEXT, "colour": "red"}, "1.10", [1, 2]]


async def test_changing_arguments_or_results_never_changes_the_runs_data():
    returned = []

    async def meddle(data, literal):
        seen = [list(data["items"]), list(literal)]
        for each in [data["items"], literal, *returned]:
            each.append("meddled")
        returned.append(seen)
        return seen

    params = {"data": "{{input}}", "literal": [2]}
    output = {"a": "{{steps.a.output}}", "b": "{{steps.b.output}}", "input": "{{input}}"}
    definition = pipeline(
        call("a", "t/f", params=params), call("b", "t/f", ["a"], params=params), output=output
    )
    async with Engine(":memory:", plugins=[plugin_of(meddle)]) as engine:
        for _ in range(2):
            run = await finish(engine, definition, {"items": [1]})
            assert run.output == {"a": [[1], [2]], "b": [[1], [2]], "input": {"items": [1]}}


def unknown_type(share: Fraction): ...


def by_position(share, /): ...


def prose(share): ...


prose.__annotations__["share"] = "the part of it"


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (unknown_type, "annotation of 'share' in t/f: name 'Fraction' is not defined"),
        (prose, "annotation of 'share' in t/f"),
        (by_position, "t/f cannot take 'share' by position only"),
        (max, "cannot read the parameters of t/f"),
    ],
)
def test_a_function_that_could_never_be_called_is_refused_when_the_engine_is_made(function, error):
    with pytest.raises(InvalidError, match=error):
        Engine(":memory:", plugins=[plugin_of(function)])


@pytest.mark.parametrize(
    ("register", "error"),
    [
        (lambda: Plugin("a/b"), "cannot name a plugin"),
        (lambda: Plugin("t").function("f"), r"write function\(name="),
        (lambda: Plugin("t").function(lambda: 1), "'<lambda>' cannot name a function"),
        (lambda: Plugin("t").function(functools.partial(plain)), "a partial has no name"),
        (lambda: Plugin("t").function(plain, max_timeout=0), "at least 1 second"),
        (lambda: plugin_of(plain).function(coroutine, name="f"), "t/f is registered twice"),
        (lambda: Engine(plugins=[plugin_of(plain), plugin_of(coroutine)]), "two plugins both have t/f"),
        (lambda: Engine(plugins=[plain]), "is not a Plugin"),
    ],
)
def test_a_mistake_in_registering_is_explained(register, error):
    with pytest.raises(InvalidError, match=error):
        register()
