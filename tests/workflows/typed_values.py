"""Typed values that must cross a boundary unchanged, and others that must be refused by a field's name."""

import collections
import dataclasses
import functools
from collections.abc import Sequence, Set
from datetime import UTC, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypedDict, TypeVar
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import msgspec
import numpy
import pydantic
from pydantic import BaseModel, Field
from pydantic.alias_generators import to_camel

T = TypeVar("T")
BERLIN = datetime(2027, 10, 31, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Berlin"))


class Read(BaseModel):
    cents: int = Field(0, validation_alias="totalCents")


class Written(BaseModel):
    cents: int = Field(0, serialization_alias="totalCents")


class Nested(BaseModel, extra="forbid", alias_generator=to_camel):
    first_line: Read
    city: str = Field(validation_alias=pydantic.AliasPath("address", "city"))

    @pydantic.computed_field
    def euros(self) -> float:
        return self.first_line.cents / 100


class Patch(BaseModel):
    name: str | None = None
    note: str | None = None
    quantity: int = 1
    id: UUID = Field(default_factory=uuid4)
    due: datetime | None = None

    @functools.cached_property
    def label(self):
        return f"{self.name}!"


class Embedded(BaseModel):
    ids: pydantic.Json[list[int]]


class Scaled(BaseModel):
    cents: Annotated[int, pydantic.AfterValidator(lambda euros: euros * 100)]


class Rounded(BaseModel):
    price: Annotated[float, pydantic.PlainSerializer(round)]


class Hidden(BaseModel):
    cost: int = Field(0, exclude=True)


class Private(BaseModel):
    _token: str = ""


class Login(BaseModel):
    password: pydantic.SecretStr


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"


class Puppy(Dog):
    weeks: int


class Owner(BaseModel):
    pet: Dog


@dataclasses.dataclass
class Paid:
    id: str
    amount: Decimal


@dataclasses.dataclass
class Declined:
    id: str


@dataclasses.dataclass
class Refunded:
    id: str


@dataclasses.dataclass
class Disputed(Declined):
    reason: str


@dataclasses.dataclass
class Batch(Generic[T]):
    first: Paid | Declined
    rest: dict[str, tuple[T, ...]]
    tags: Sequence[str] = ()


@dataclasses.dataclass
class Tree:
    parts: list["Tree | Declined"]


class Tagged(msgspec.Struct, rename="camel", tag=True):
    last_payment: Paid | Declined | None = None


class Pair(NamedTuple):
    at: datetime
    payment: Paid | Declined


class Row(TypedDict):
    id: int


@dataclasses.dataclass
class Taxed:
    total: int

    def __post_init__(self):
        self.total += 20


@dataclasses.dataclass
class Loose:
    meta: dict[Any, Any]


@pydantic.dataclasses.dataclass
class Checked:
    count: int = Field(gt=0, alias="n")


class Booking(msgspec.Struct, frozen=True):
    at: datetime


class Link(BaseModel):
    url: pydantic.HttpUrl
    wait: timedelta


class Split(BaseModel):
    words: Annotated[list[str], pydantic.BeforeValidator(str.split)]


class Tag(BaseModel, frozen=True):
    name: str
    weight: int = 1


@dataclasses.dataclass
class Basket:
    codes: Set[str]
    sizes: tuple[int, ...]


class OrderId(str):
    pass


class Moment(datetime):
    pass


class Cart(list[Paid]):
    pass


def having(value, **attributes):
    for name, part in attributes.items():
        setattr(value, name, part)
    return value


PAID, DECLINED = Paid("a", Decimal("1.50")), Declined("b")
Pet = Annotated[Cat | Dog, Field(discriminator="kind")]

SAME = {
    "validation alias": (Read, Read(totalCents=4200)),
    "serialization alias": (list[Written], [Written(cents=4200)]),
    "nested aliases": (Nested, Nested(firstLine=Read(totalCents=4200), address={"city": "Oslo"})),
    "unset fields": (dict[str, Patch], {"a": Patch(name=None, due=BERLIN)}),
    "items that are alike": (list[Patch], [Patch(due=BERLIN), Patch(due=BERLIN)]),
    "cached property": (Patch, having(Patch(), label="cached")),
    "union in a list": (list[Declined | Paid], [PAID, DECLINED]),
    "union in a record": (Batch[Declined | Paid], Batch(DECLINED, {"a": (PAID, DECLINED)}, ("x",))),
    "union in a struct": (Tagged, Tagged(PAID)),
    "union in a named tuple": (Pair, Pair(BERLIN, PAID)),
    "recursive union": (Tree, Tree([Tree([DECLINED]), DECLINED])),
    "discriminated union": (list[Pet], [Dog(), Cat()]),
    "pydantic dataclass": (Checked, Checked(n=1)),
    "url": (pydantic.HttpUrl, pydantic.HttpUrl("https://example.com/a")),
    "loose formats": (Link, Link(url="https://example.com/a|b", wait=1.5)),
    "time zone": (datetime, BERLIN),
    "zone in a struct": (Booking, Booking(BERLIN)),
    "zone in a set": (frozenset[datetime], frozenset([BERLIN])),
    "zone in a key": (dict[datetime, datetime], {BERLIN: BERLIN, datetime(2027, 1, 2, tzinfo=UTC): BERLIN}),
    "unset fields in a set": (set[Tag], {Tag(name="a"), Tag(name="b", weight=1)}),
    "the other container of a pair": (Basket, Basket(frozenset("a"), [1])),
    "repeated hour": (time, time(2, 30, fold=1)),
    "bounded deque": (collections.deque[int], collections.deque([1], maxlen=3)),
    "many models": (list[Tag], [Tag(name="a"), Tag(name="b", weight=1)] * 20),
    "many models of two classes": (list[Pet], [Dog(), Cat(kind="cat")] * 20),
    "many nested models": (list[Owner], [Owner(pet=Dog()), Owner(pet=Dog(kind="dog"))] * 20),
    "many zones by name": (dict[str, Booking], {f"k{n}": Booking(BERLIN) for n in range(20)}),
    "named offset": (datetime, datetime(2027, 1, 2, tzinfo=timezone(timedelta(hours=1), "CET"))),
    "text that is JSON": (Embedded, Embedded(ids="[1]")),
    "numpy": (
        tuple[numpy.int64, numpy.float32, numpy.bool_],
        (numpy.int64(2**60), numpy.float32(0.1), numpy.True_),
    ),
    "text subclass": (dict[OrderId, OrderId], {OrderId("a"): OrderId("b")}),
    "datetime subclass": (Moment, Moment(2027, 1, 2, 3, tzinfo=UTC)),
    "list subclass": (Cart, Cart([PAID])),
    "counter": (collections.Counter[str], collections.Counter("aab")),
    "defaultdict": (collections.defaultdict[str, list[int]], collections.defaultdict(list, a=[1])),
    "deque": (collections.deque[timedelta], collections.deque([timedelta(days=-1, microseconds=1)])),
}

REFUSED = {
    "validator": (list[Scaled], [Scaled(cents=42)], ".cents"),
    "serializer": (Rounded, Rounded(price=1.5), ".price"),
    "excluded": (Hidden, Hidden(cost=5), ".cost"),
    "private": (Private, having(Private(), _token="hunter2"), "._token"),
    "secret": (Login, Login(password="hunter2"), ".password is a SecretStr"),
    "subclass in a model": (Owner, Owner(pet=Puppy(weeks=3)), ".pet is of class Puppy"),
    "subclass": (list[Declined], [Disputed("a", "fraud")], "Disputed"),
    "look-alikes": (list[Declined | Refunded], [Refunded("a")], "Refunded"),
    "text or decimal": (list[str | Decimal], [Decimal(1)], "Decimal"),
    "zone of a time": (list[time], [time(9, tzinfo=BERLIN.tzinfo)], "would lose its time zone"),
    "list or set": (list[int] | set[int], {1}, "would be read back as list"),
    "key": (Loose, Loose({1: "a"}), ".meta has a key or a member that is of class int"),
    "post init": (Taxed, Taxed(100), ".total"),
    "stray attribute": (Declined, having(Declined("a"), score=1), ".score"),
    "any in a record": (Loose, Loose({"price": Decimal(1)}), ".meta.price"),
}


def observed(value):
    """Return what code can observe of a value, without using the comparison that is under test."""
    if isinstance(value, BaseModel):
        return (
            type(value),
            sorted(value.model_fields_set),
            [observed(getattr(value, name)) for name in type(value).model_fields],
        )
    if isinstance(value, dict):
        return type(value), getattr(value, "default_factory", None), observed(list(value.items()))
    if isinstance(value, set | frozenset):
        return type(value), sorted(map(observed, value), key=repr)
    if isinstance(value, list | tuple):
        return type(value), list(map(observed, value))
    return type(value), repr(value)
