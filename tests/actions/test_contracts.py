"""Static checks of data flow that use the annotations of plugin functions."""

import enum
import functools
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypedDict

import msgspec
import pydantic
import pytest

from stepwell import Engine, InvalidError, StepContext
from tests.actions.running import plugin_of
from tests.building import call, finish, pipeline, step


@dataclass
class Data:
    count: int


class Typed(TypedDict):
    count: int


class Struct(msgspec.Struct, tag=True):
    total: int = msgspec.field(name="count")


class Model(pydantic.BaseModel):
    count: int


@dataclass
class Base:
    name: str


@dataclass
class Heir(Base):
    count: int


@dataclass
class Tree:
    count: int
    children: "list[Tree]"
    either: Data | Base


class Loose(pydantic.BaseModel, extra="allow"):
    name: str


class Computed(pydantic.BaseModel):
    @pydantic.computed_field
    def count(self) -> int:
        return 1


class Aliased(pydantic.BaseModel):
    total: int = pydantic.Field(serialization_alias="count")


class Reshaped(pydantic.BaseModel):
    @pydantic.model_serializer
    def write(self):
        return {"count": 1}


class Speed(enum.Enum):
    FAST = "fast"


def returning(kind, value=None):
    def function():
        return value

    function.__annotations__["return"] = kind
    return function


def reading(path):
    return pipeline(call("a", "t/f"), output={"got": f"{{{{steps.a.output{path}}}}}"})


async def findings(function, definition):
    validation = await Engine(plugins=[plugin_of(function)]).pipelines.validate(definition)
    return [[str(finding) for finding in found] for found in (validation.issues, validation.warnings)]


@pytest.mark.parametrize(
    ("kind", "at"),
    [
        *((kind, "") for kind in (Data, Struct, Model, Computed, Aliased, Base, Tree)),
        (Data | None, ""),
        (Data | Model, ""),
        (list[Data], "[0]"),
        (dict[str, Model], ".any"),
    ],
)
async def test_a_field_that_a_returned_record_lacks_is_refused_with_the_nearest(kind, at):
    assert await findings(returning(kind), reading(f"{at}.count")) == [[], []]
    (issue,), _ = await findings(returning(kind), reading(f"{at}.cuont"))
    assert issue.endswith("has no 'cuont'; did you mean 'count'?")


@pytest.mark.parametrize("kind", [Any, dict, dict[str, int], Loose, Reshaped, Data | dict, "NotDefined"])
async def test_an_open_or_unreadable_return_type_rules_nothing_out(kind):
    assert await findings(returning(kind), reading(".anything")) == [[], []]


@pytest.mark.parametrize(
    "function", [returning(int), returning(Typed), returning(list[Data]), functools.cache(returning(Data))]
)
async def test_an_annotation_that_is_no_plain_record_only_warns(function):
    issues, warnings = await findings(function, reading(".cuont"))

    assert (len(issues), len(warnings)) == (0, 1)


async def test_a_returned_decimal_is_text_which_no_number_can_be_compared_with():
    gate = step("gate", "approval", ["a"], message="?", condition="{{steps.a.output}} > 25")

    issues, (warning,) = await findings(returning(Decimal), pipeline(call("a", "t/f"), gate))

    assert not issues and "fails the step, since it compares a string with a number" in warning


async def test_a_key_that_a_return_annotation_does_not_list_can_be_read():
    rows = [{"count": 1, "more": 2}]

    async with Engine(":memory:", plugins=[plugin_of(returning(list[Typed], rows))]) as engine:
        run = await engine.workflow.wait((await engine.pipelines.run(reading("[0].more"))).run_id)

    assert run.output == {"got": 2}


def takes(
    text: str,
    ctx: StepContext,
    due: date | None = None,
    speed: Speed | Literal[0] = 0,
    file: str | Path = "",
    price: Decimal = Decimal(0),
    rows: list[Data] | None = None,
    model: Model | None = None,
) -> None: ...


def calling(params):
    numbers = {"type": "object", "properties": {"n": {"type": "number"}, "s": {"type": "string"}}}
    return pipeline(call("a", "t/f", params=params), inputSchema=numbers)


@pytest.mark.parametrize(
    ("params", "advice"),
    [
        ({}, "params.text is required"),
        ({"txet": "a"}, "params.txet is unknown; did you mean 'text'?"),
        ({"text": "a", "ctx": 1}, "params.ctx is unknown"),
        ({"text": 1}, "params.text must be a string, but is a number"),
        ({"text": "{{input.n}}"}, "params.text must be a string, but is a number"),
        ({"text": "a", "due": "tomorrow"}, "RFC3339"),
        ({"text": "a", "speed": "fsat"}, "use one of 'fast', 0"),
        ({"text": "a", "rows": [{"count": "{{input.n}} rows"}]}, "params.rows[0].count must be a number"),
        ({"text": "a", "model": {}}, "params.model.count is required"),
        ("{{input.s}}", "params must be an object, but is a string"),
    ],
)
async def test_a_missing_unknown_or_mistyped_parameter_is_one_issue(params, advice):
    (issue,), warnings = await findings(takes, calling(params))

    assert advice in issue and not warnings


@pytest.mark.parametrize(
    "params",
    [
        "{{input}}",
        {"text": "{{input.n ?? 'none'}}", "due": "2030-01-01", "speed": "fast", "file": "a/b", "price": 1.5},
        {
            "text": "{{secrets.K}}",
            "due": "{{input.s}}",
            "price": "{{input.s}}",
            "rows": [{"count": 1, "x": 2}],
        },
    ],
)
async def test_parameters_that_can_be_converted_pass(params):
    assert await findings(takes, calling(params)) == [[], []]


async def test_validating_runs_none_of_a_models_own_checks():
    class Upload(pydantic.BaseModel):
        file: pydantic.FilePath

    def upload(what: Upload) -> None: ...

    assert await findings(upload, calling({"what": {"file": "made/by/an/earlier/step"}})) == [[], []]


async def test_a_function_on_another_node_is_not_type_checked():
    assert (await Engine().pipelines.validate(reading(".cuont"))).issues == []


async def test_the_fields_of_a_result_are_offered():
    pipelines = Engine(plugins=[plugin_of(returning(Typed))]).pipelines

    assert "steps.a.output.count" in await pipelines.paths(reading(""), "output.got")


async def test_a_stored_pipeline_still_runs_once_its_function_would_refuse_it(tmp_path):
    definition = pipeline(call("a", "t/f"), call("b", "t/f", ["a"], params={"n": "{{steps.a.output.old}}"}))

    def before(n: int = 0) -> dict[str, int]:
        return {"old": 1}

    def after(n: int = 0) -> Data:
        return Data(1)

    async with Engine(tmp_path / "db", plugins=[plugin_of(before)]) as engine:
        await finish(engine, definition)
    async with Engine(tmp_path / "db", plugins=[plugin_of(after)]) as engine:
        run = await engine.workflow.wait((await engine.pipelines.run("p")).run_id)
        with pytest.raises(InvalidError):
            await engine.pipelines.apply(definition)

    assert [step.status for step in run.steps.values()] == ["completed", "failed"]
