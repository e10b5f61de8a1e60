"""How types are checked between steps, and how unusual types are handled."""

from __future__ import annotations

import enum
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, NewType, TypedDict, TypeVar
from uuid import UUID

import msgspec
import pydantic
import pytest

from stepwell import Engine, InvalidError, Plugin
from stepwell.steps import BasePipelineStep, Modified, Modifier, PipelineRunner, StepContext
from tests.steps.making import typed

T = TypeVar("T")
NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)


class Colour(enum.Enum):
    RED = "red"


@dataclass
class Item:
    colour: Colour
    parts: tuple[Item, ...] = ()


@dataclass
class Box(Generic[T]):
    content: T


@dataclass
class Found:
    url: str


@dataclass
class Moved(Found):
    to: str


@dataclass
class Lost:
    url: str


class Price(msgspec.Struct, rename="camel"):
    net_amount: Decimal


class Order(pydantic.BaseModel):
    placed_at: datetime = pydantic.Field(alias="placedAt")
    colours: tuple[Colour, ...]


class Row(TypedDict):
    day: date


class Point(NamedTuple):
    x: int
    y: Decimal


class Connection:
    pass


VALUES = [
    (Item, Item(Colour.RED, (Item(Colour.RED),))),
    (Box[Item], Box(Item(Colour.RED))),
    (dict[int, list[Price]], {1: [Price(Decimal("1.10"))]}),
    (list[Order], [Order(placedAt="2026-05-01T12:00:00Z", colours=[Colour.RED])]),
    (Order | None, None),
    (Order | Item, Item(Colour.RED)),
    (Found | Moved, Moved("a", "b")),
    (Moved | Found, Found("a")),
    (int | str, "1"),
    (Row, {"day": date(2026, 5, 1)}),
    (Point, Point(1, Decimal(2))),
    (tuple[datetime, timedelta, UUID, bytes, Path], (NOON, timedelta(1), UUID(int=1), b"\xff", Path("a"))),
    (frozenset[Colour], frozenset([Colour.RED])),
    (Literal["a", 1], "a"),
    (NewType("Id", int), 2**70),
    (None, None),
]


@pytest.mark.parametrize(("kind", "value"), VALUES, ids=lambda each: type(each).__name__)
async def test_a_value_keeps_its_type_through_steps_modifiers_and_checkpoints(host, kind, value):
    seen = []

    async def look(value, ctx):
        seen.append(value)
        return Modified(value)

    steps = [typed("a", takes=kind, gives=kind, checkpoint=True), typed("b", takes=kind, gives=kind)]
    run = await host.run(steps, value, modifiers=[Modifier("look", ["a"], "after", look)])
    again = await host.retry(run)

    assert (run.reason, again.steps["a"].cached) == (None, True)
    assert list(map(repr, steps[0].inputs + seen + steps[1].inputs)) == [repr(value)] * 5


async def test_a_union_member_that_would_come_back_as_another_fails_its_step(host):
    steps = [typed("a", lambda n, ctx: [Found, Lost][n]("a"), int, Found | Lost)]

    reasons = {(await host.run(steps, n)).reason for n in (0, 1)} - {None}

    assert len(reasons) == 1
    assert "would be read back as" in reasons.pop()


@pytest.mark.parametrize(
    ("gives", "takes"),
    [(int, str), (list[int], list[str]), (Found, Lost), (Found, Moved), (Box[int], Box[str]), (None, Item),
     (int | None, str), (Literal["a"], Literal["b"]), (Connection, Found), (dict[str, int], Order)],
)  # fmt: skip
def test_neighbours_that_cannot_fit_are_a_build_error_that_names_both(gives, takes):
    with pytest.raises(InvalidError, match=r"the step 'a' gives .+, but the step 'b' after it takes"):
        PipelineRunner([typed("a", gives=gives), typed("b", takes=takes)])


@pytest.mark.parametrize(
    ("gives", "takes", "given", "taken"),
    [
        (int, float, 1, 1.0),
        (int | None, int, 1, 1),
        (list[int], Sequence[int], [1], [1]),
        (Moved, Found, Moved("a", "b"), Moved("a", "b")),
        (Any, Item, {"colour": "red"}, Item(Colour.RED)),
        (Any, Item | dict[str, str], {"colour": "red"}, Item(Colour.RED)),
        (Box[Any], Box[Colour], Box("red"), Box(Colour.RED)),
        (Item, Any, Item(Colour.RED), Item(Colour.RED)),
    ],
)
async def test_neighbours_that_may_fit_are_joined(host, gives, takes, given, taken):
    await host.run([typed("a", lambda value, ctx: given, gives=gives), second := typed("b", takes=takes)])

    assert repr(second.inputs) == repr([taken])


@pytest.mark.parametrize(
    ("gives", "value", "fault"),
    [
        (int, "1", "must be a whole number"),
        (list[Found], [Found(1)], "[0].url must be"),
        (int, Connection(), "Connection"),
        (Annotated[int, msgspec.Meta(gt=0)], 0, "at least 1"),
        (Row, {}, "day is required"),
        (Order, {}, "placedAt"),
    ],
)
async def test_an_output_of_the_wrong_type_fails_the_step_that_gave_it(host, gives, value, fault):
    run = await host.run([typed("a", lambda input, ctx: value, gives=gives), typed("b")])

    assert run.failed_step == "a"
    assert run.reason.startswith("the step 'a' must give")
    assert fault in run.reason


@pytest.mark.parametrize(
    ("gives", "takes", "value"),
    [(int | None, int, None), (Any, Found, Found(1)), (Box[Any], Box[int], Box("1"))],
)
async def test_a_value_that_turns_out_not_to_fit_never_reaches_the_next_step(host, gives, takes, value):
    run = await host.run(
        [typed("a", lambda input, ctx: value, gives=gives), second := typed("b", takes=takes)]
    )

    assert (run.failed_step, second.inputs) == ("b", [])
    assert "which the output of the step 'a' does not fit" in run.reason


@pytest.mark.parametrize("input", [Found(1), Connection(), "a"], ids=lambda each: type(each).__name__)
async def test_an_input_of_the_wrong_type_fails_a_runners_first_step(input):
    result = await PipelineRunner([typed("a", takes=Found)]).run(input)

    assert result.reason.startswith("the step 'a' takes Found, which the run's input does not fit")


@pytest.mark.virtual_time
async def test_a_step_gets_its_own_copy_on_each_attempt(host):
    def spoil(found, ctx):
        found.url += "!"
        return found.url if ctx.attempt == 2 else 1 / 0

    run = await host.run([typed("a", spoil, Found, str, retries=1)], mine := Found("a"))

    assert (run.output, mine) == ("a!", Found("a"))


class First(BasePipelineStep[list[T], T]):
    name = description = category = "first"

    async def run(self, input: list[T], ctx: StepContext) -> T:
        return input[0]


class FirstColour(First[Colour]):
    pass


class Quoted(BasePipelineStep[list["Colour"], "Colour"]):
    name = description = category = "quoted"
    run = First.run


async def box(colour: Colour, ctx: StepContext) -> Modified[Box[Colour]]:
    return Modified(Box(colour))


@pytest.mark.parametrize("step", [FirstColour(), First[Colour](), Quoted()], ids=["base", "alias", "quoted"])
async def test_types_are_read_through_generic_bases_and_strings(step):
    result = await PipelineRunner([step], [Modifier("box", "*", "after", box)]).run(["red"])

    assert result.output == Box(Colour.RED)
    with pytest.raises(InvalidError, match="gives Colour, but"):
        PipelineRunner([step, typed("b", takes=int)])


NEW_SYNTAX = """
type Boxes[U] = list[Box[U]]
async def keep[U](value: U, ctx: StepContext) -> Modified[U]:
    return Modified(value)
"""


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the syntax is new in Python 3.12")
async def test_type_statements_and_type_parameters_are_resolved():
    exec(NEW_SYNTAX, names := dict(globals()))
    first, keep = typed("a", gives=names["Boxes"][int]), Modifier("keep", "*", "after", names["keep"])

    result = await PipelineRunner([first, typed("b", takes=list[Box[int]])], [keep]).run([{"content": 1}])

    assert result.output == [Box(1)]
    with pytest.raises(InvalidError, match="but the step 'b' after it takes"):
        PipelineRunner([first, typed("b", takes=list[Box[str]])])


NOT_JSON = [
    (Connection, Connection()),
    (Box[Connection], Box(Connection())),
    (Callable[[], int], int),
]


@pytest.mark.parametrize(
    ("kind", "value"),
    [*NOT_JSON, (list[Found | Lost], [Lost("a")]), (Any, Connection()), (dict[str, Any], {"at": NOON})],
)
async def test_a_runner_hands_a_loosely_typed_value_over_as_itself(kind, value):
    runner = PipelineRunner([typed(name, takes=kind, gives=kind) for name in "ab"])

    assert (await runner.run(value)).output is value


async def test_a_runner_checks_the_class_of_a_plain_object():
    result = await PipelineRunner([typed("a", lambda value, ctx: object(), gives=Connection)]).run()

    assert result.reason.startswith("the step 'a' must give Connection")


@pytest.mark.parametrize("kind", [kind for kind, _ in NOT_JSON])
def test_a_type_with_no_json_form_is_refused_wherever_it_would_be_stored(kind):
    with pytest.raises(InvalidError, match=r"the step 'a' .*JSON"):
        Engine(":memory:", plugins=Plugin("p", steps=[typed("a", gives=kind)]))
    with pytest.raises(InvalidError, match=r"the step 'a' .*JSON"):
        PipelineRunner([typed("a", gives=kind, checkpoint=True)])
