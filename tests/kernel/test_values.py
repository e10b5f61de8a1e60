import dataclasses
import datetime
import enum
import json
import math
import tarfile
from pathlib import Path
from typing import Any

import msgspec
import pydantic
import pytest
from hypothesis import given

from stepwell.core.limits import Limits
from stepwell.core.values import admit, decode, encode, equal, extend_path, storable
from stepwell.errors import InvalidError, TooLargeError
from tests.kernel.strategies import json_values

ACCEPTED = Path(__file__).parents[3] / "shared" / "data" / "json-accepted.tar.gz"


@dataclasses.dataclass
class Box:
    item: Any


class Record(msgspec.Struct):
    item: Any


class Model(pydantic.BaseModel):
    score: float = 0
    item: Any = None


class Page(pydantic.BaseModel):
    file: Path = pydantic.Field(serialization_alias="fileName")
    title: str | None = None


class Colour(enum.Enum):
    RED = "red"


class Measure(float):
    pass


class Label(str):
    pass


def admitted(value, **limits):
    return admit(value, "output", Limits(**limits))


def refusal(value, **limits):
    with pytest.raises(InvalidError) as caught:
        admitted(value, **limits)
    return str(caught.value)


def nested(depth, wrap=lambda inner: [inner], inner=0):
    for _ in range(depth):
        inner = wrap(inner)
    return inner


@given(json_values())
def test_json_is_admitted_unchanged_and_a_replay_reads_the_same(value):
    copy = admitted(value)

    assert repr(copy) == repr(value) == repr(decode(encode(copy)))


def test_what_is_admitted_does_not_follow_later_changes():
    value = {"items": [1]}
    copy = admitted(value)
    value["items"].append(2)

    assert copy == {"items": [1]}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ((1, None), [1, None]),
        ({1: None}, {"1": None}),
        (Box(Record(None)), {"item": {"item": None}}),
        (Model(item=[1]), {"score": 0.0, "item": [1]}),
        (Page(file=Path("a")), {"fileName": "a", "title": None}),
        ([Colour.RED, datetime.date(2024, 2, 29), None], ["red", "2024-02-29", None]),
        ([Measure(1.5), Label("a"), None], [1.5, "a", None]),
        (b"a", "YQ=="),
        ({"a\0": "\0null"}, {"a\0": "\0null"}),
    ],
)
def test_python_values_become_their_json_form(value, expected):
    assert repr(admitted(value)) == repr(expected)


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize(
    ("wrap", "path"),
    [
        (lambda n: n, "output"),
        (lambda n: {"a": [None, (n,)]}, "output.a[1][0]"),
        (lambda n: {"a b": n}, 'output["a b"]'),
        (lambda n: {n}, "output[0]"),
        (lambda n: [Measure(n)], "output[0]"),
        (lambda n: [Box(Record({"k": n}))], "output[0].item.item.k"),
        (lambda n: Model(score=n), "output.score"),
        (lambda n: Model(item={"k": [n]}), "output.item.k[0]"),
        (lambda n: Record([Page(file=Path("a")), Model(item=n)]), "output.item[1].item"),
        (lambda n: nested(128, Box, n), "output" + ".item" * 128),
    ],
    ids=lambda part: part[:30] if isinstance(part, str) else "",
)
def test_nan_and_infinity_are_refused_by_path(wrap, path, number):
    assert refusal(wrap(number)) == f"{path} is {number}, which JSON cannot hold"


@pytest.mark.parametrize(
    ("value", "start"),
    [
        ({"a": ["\ud800"]}, "output.a[0] holds half of a surrogate pair"),
        ({"a\udfff": 1}, 'output["a\ufffd"] has a key with half of a surrogate pair'),
        (Model(item="\ud800"), "output.item holds half of a surrogate pair"),
        ([1, object()], "output[1] is a value of type object"),
        (Box({"k": print}), "output.item.k is a value of type builtin_function_or_method"),
        ({"n": 10**5000}, "output.n is an integer of more than 4,300 digits"),
        ({True: 1}, "output is not JSON: a value of type bool"),
    ],
    ids=range(7),
)
def test_what_json_cannot_hold_is_refused_in_words_that_can_be_stored(value, start):
    assert refusal(value).encode().startswith(start.encode())


@pytest.mark.parametrize(
    "size", [2**53 + 1, 2**63, 2**64 - 1, 2**64, 2 * 10**19 - 1, 10**400 + 1], ids=range(6)
)
def test_integers_stay_exact(size):
    assert repr(admitted([size, -size])) == repr([size, -size])


def test_the_size_limit_counts_bytes_of_compact_json_and_is_inclusive():
    assert admitted(["é", 1], max_value_bytes=8) == ["é", 1]
    with pytest.raises(TooLargeError, match=r"output is 8 bytes, over the limit of 7 \(max_value_bytes\)"):
        admitted(["é", 1], max_value_bytes=7)


@pytest.mark.parametrize("limit", [1, 128, 256])
@pytest.mark.parametrize("wrap", [lambda inner: [inner], lambda inner: {"": inner, "pad": "[" * 9}])
def test_the_nesting_limit_is_inclusive(wrap, limit):
    deepest = nested(limit - 1, wrap, [])

    assert admitted(deepest, max_nesting=limit) == deepest
    with pytest.raises(TooLargeError, match=f"more than {limit} levels deep"):
        admitted(wrap(deepest), max_nesting=limit)


def test_a_value_too_deep_for_the_stack_is_refused():
    assert "max_nesting" in refusal(nested(100_000))


def test_a_value_that_contains_itself_is_refused():
    items, box = [], Box(None)
    items.append({"again": items})
    box.item = box

    assert "contains itself" in refusal(items)
    assert "contains itself" in refusal(box)


@pytest.mark.skipif(not ACCEPTED.exists(), reason="the shared data is not beside the checkout")
def test_every_document_that_parsers_must_accept_is_read_as_the_standard_library_reads_it():
    with tarfile.open(ACCEPTED) as archive:
        texts = {m.name: archive.extractfile(m).read() for m in archive if m.name.endswith(".json")}

    assert len(texts) == 95
    for name, text in texts.items():
        assert equal(admitted(decode(text)), json.loads(text)), name


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (1, 1.0, True),
        ({"a": 1, "b": [2]}, {"b": [2.0], "a": 1}, True),
        (True, 1, False),
        ([{"a": 0}], [{"a": False}], False),
        ("1", 1, False),
        ({"a": None}, {"b": None}, False),
        ([1], [1, 1], False),
        (2**53 + 1, float(2**53), False),
    ],
)
def test_equality_is_deep_and_does_not_coerce(a, b, expected):
    assert equal(a, b) is equal(b, a) is expected


def test_external_text_is_truncated_and_sanitised_for_storage():
    assert storable("a\ud800bcd", max_length=3) == "a\ufffdb... (5 characters)"


def test_a_long_key_is_cut_in_a_path():
    assert len(extend_path("input", "k" * 100_000)) < 200


@pytest.mark.parametrize("limits", [{"max_steps": 0}, {"max_nesting": 257}, {"max_depth": True}])
def test_a_limit_that_cannot_be_kept_is_refused_by_name(limits):
    with pytest.raises(InvalidError, match=next(iter(limits))):
        Limits(**limits)
