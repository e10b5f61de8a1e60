"""A wait's schema accepts and refuses the same data as its type's decoder."""

import enum
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict
from uuid import UUID

import msgspec
import pydantic
import pytest

from stepwell.actions.types.conversion import decoder
from stepwell.core.schemas.validation import validator
from stepwell.core.values import encode
from stepwell.workflows.signal_schemas import MAX_SCHEMA_BYTES, schema_of


class Size(enum.Enum):
    SMALL = "s"


@dataclass
class Tree:
    n: int
    kids: list["Tree"] = field(default_factory=list)


@dataclass
class Leaf:
    s: str


class Named(TypedDict):
    s: str


class Strict(msgspec.Struct, forbid_unknown_fields=True, rename="upper"):
    n: int


class Part(pydantic.BaseModel):
    s: str


class Whole(pydantic.BaseModel):
    part: Part


KINDS = [
    *(bool, int, float, str, None, Decimal, date, time, datetime, timedelta, UUID, Size, Literal[1, "s"]),
    *(list[int], set[int], tuple[int, int], tuple[int, ...], tuple[()], dict[str, int], int | None),
    *(Tree, Tree | Leaf, Named, Strict, Whole, list[Whole], Annotated[int, msgspec.Meta(gt=1)]),
    Annotated[str, msgspec.Meta(max_length=3)],
]
VALUES = [
    *(None, True, 1, 2, 2.5, "s", "word", "2.5", "2030-01-31", "09:30:00", "2030-01-31T09:30:00", "PT90S"),
    *("2030-01-31 09:30:00Z", str(UUID(int=7)), [], [1, 1], [1, "s"], {}, {"n": 1}, {"N": 1}, {"s": "s"}),
    *("2030-13-01T09:30:00", "2030-04-31T09:30:00", "2030-01-31T09:30:00 pm", "25:00:00", "09:30:00 pm"),
    *("2030-12-31t23:59:59.123456789+02:00", "09:30:00-0200", "Please", "-P1DT0.5S", "1.2.3", ".5", "1E+3"),
    *({"N": 1, "n": 1}, {"n": 1, "kids": [{"n": "s"}]}, {"part": {"s": "s"}}, [{"part": {"s": 1}}]),
]


def decodes(kind, value):
    try:
        decoder(kind)(encode(value))
    except msgspec.ValidationError:
        return False
    return True


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_the_schema_agrees_with_the_decoder(kind):
    fitting = [value for value in VALUES if validator(encode(schema_of(kind))).is_valid(value)]

    assert fitting == [value for value in VALUES if decodes(kind, value)]


class Renamed(pydantic.BaseModel, populate_by_name=True):
    sent_at: datetime = pydantic.Field(alias="sentAt")


class Access(enum.Flag):
    READ = 1
    WRITE = 2


def holding(kind):
    return pydantic.create_model("Holder", value=(kind, ...))


class Parsed(pydantic.BaseModel):
    n: int

    @pydantic.model_validator(mode="before")
    @classmethod
    def from_number(cls, data):
        return {"n": data}


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (Renamed, {"sentAt": "2030-01-31T09:30:00"}),
        (Renamed, {"sent_at": "2030-01-31T09:30:00Z"}),
        (list[Parsed], [1]),
        (holding(datetime), {"value": 1_700_000_000}),
        (holding(timedelta), {"value": 90}),
        (holding(set[str]), {"value": ["a", "a"]}),
        (holding(Access), {"value": 3}),
    ],
)
def test_a_model_takes_what_its_own_schema_would_refuse(kind, value):
    assert decodes(kind, value)
    assert validator(encode(schema_of(kind))).is_valid(value)


@pytest.mark.parametrize(
    "kind", [bytes, Access, *map(holding, (datetime, time, timedelta, UUID))], ids=lambda kind: kind.__name__
)
def test_a_sentence_is_refused_where_it_would_fail_the_run(kind):
    value = {"value": "next week"} if issubclass(kind, pydantic.BaseModel) else "next week"

    assert not decodes(kind, value)
    assert not validator(encode(schema_of(kind))).is_valid(value)


def test_any_data_needs_no_schema():
    assert schema_of(Any) is schema_of(object) is None


def test_a_large_type_is_checked_to_fewer_levels():
    inner = msgspec.defstruct("Inner", [(f"field{n}", int) for n in range(50)])
    schema = schema_of(msgspec.defstruct("Outer", [(f"part{n}", inner) for n in range(50)]))

    assert len(encode(schema)) <= MAX_SCHEMA_BYTES
    assert schema["properties"]["part0"]["type"] == "object"
