"""A step's exception is caught the same way the first time and on replay."""

import copy
import json
import pickle
import traceback
import urllib.error
from dataclasses import dataclass
from decimal import Decimal

import pydantic
import pytest

from stepwell import StepFailedError, workflow
from stepwell.actions.attempts.causes import describe, rebuild
from stepwell.kernel.events import Cause
from stepwell.kernel.state import Step, StepStatus
from tests.workflows.running import undisturbed

pytestmark = pytest.mark.virtual_time


class DeclinedError(LookupError):
    def __init__(self, code, *, reply):
        super().__init__(f"declined with {code}")
        self.code, self.reply, self.connection = code, reply, object()


class UnprintableError(Exception):
    def __str__(self):
        return self.missing


@dataclass(frozen=True)
class FrozenError(Exception):
    code: int
    body: bytes


async def raise_(make):
    raise make()


def caught_by(make, kind, look):
    seen = []

    @workflow
    async def catching(ctx):
        try:
            await ctx.step(raise_, make)
        except kind as error:
            seen.append(look(error))
        await ctx.sleep(1)

    return catching, seen


@pytest.mark.parametrize(
    ("make", "kind", "look", "expected"),
    [
        (lambda: ValueError("bad", 2), ValueError, lambda e: (str(e), e.args), ("('bad', 2)", ("bad", 2))),
        (lambda: KeyError("k"), LookupError, lambda e: (type(e).__name__, str(e)), ("KeyError", "'k'")),
        (lambda: OSError(2, "gone", "f"), FileNotFoundError, lambda e: (e.errno, e.filename), (2, "f")),
        (lambda: DeclinedError(5, reply={"a": 1}), DeclinedError, lambda e: (e.code, e.reply), (5, {"a": 1})),
        (lambda: json.loads("{"), json.JSONDecodeError, lambda e: e.pos, 1),
        (lambda: b"\xff".decode(), UnicodeDecodeError, lambda e: "0xff" in str(e), True),
        (lambda: pydantic.TypeAdapter(int).validate_python("x"), ValueError, lambda e: "int" in str(e), True),
        (lambda: ExceptionGroup("", [KeyError(1)]), KeyError, str, "1"),
        (lambda: FrozenError(5, b"x"), FrozenError, lambda e: (e.code, hasattr(e, "body")), (5, False)),
        (UnprintableError, UnprintableError, str, ""),
        (SystemExit, StepFailedError, lambda e: (e.failed_step, e.step_error), ("raise_", "SystemExit")),
    ],
)
async def test_an_exception_keeps_its_class_message_and_plain_attributes(run, make, kind, look, expected):
    catching, seen = caught_by(make, kind, look)

    assert (await run(catching)).error is None
    assert seen
    assert all(each == expected for each in seen)


class QuotaError(Exception):
    __slots__ = ("used",)
    limit = 0

    def __init__(self):
        super().__init__(Decimal(5))
        self.used, self.retry_after, self.limit, self._items = 7, None, Decimal(5), []
        self.add_note("while billing")

    def __len__(self):
        return len(self._items)

    def __repr__(self):
        return f"QuotaError({self._items})"


def rebuilt(error):
    return rebuild("a", Step(StepStatus.FAILED, cause=describe(error, str(error), lambda value: value)))


@pytest.mark.parametrize(
    "original",
    [
        QuotaError(),
        DeclinedError(5, reply={}),
        FrozenError(5, b"x"),
        OSError(2, "gone", "f"),
        urllib.error.HTTPError("https://a.test/", 404, "Not Found", {}, None),
    ],
    ids=lambda error: type(error).__name__,
)
async def test_an_exception_can_be_shown_hashed_copied_and_pickled_like_any_object(original):
    error = rebuilt(original)

    assert error and error in {error} and error != rebuilt(original)
    assert type(error) is type(rebuilt(original))
    assert repr(error).startswith(f"{type(original).__name__}(")
    assert traceback.format_exception(error) == traceback.format_exception(original)
    assert getattr(error, "absent", None) is None
    for other in (copy.copy(error), copy.deepcopy(error), pickle.loads(pickle.dumps(error))):
        assert (type(other), str(other), other.args) == (type(error), str(error), error.args)
        assert other.failed_step == "a"


async def test_an_attribute_is_kept_or_says_that_it_was_lost():
    error = rebuilt(QuotaError())

    assert (error.used, error.retry_after, error.args) == (7, None, ("5",))
    with pytest.raises(AttributeError, match="has no 'limit': it was rebuilt"):
        _ = error.limit
    error.args = ("with more context",)
    assert str(error) == "with more context"


async def test_another_class_does_not_catch_it_and_the_run_fails_naming_the_step():
    catching, seen = caught_by(lambda: ValueError("bad"), KeyError, str)

    assert ((await undisturbed(catching)).error, seen) == ("step 'raise_' failed: ValueError: bad", [])


async def test_a_class_defined_in_a_function_is_caught(run):
    class LocalError(Exception):
        pass

    catching, seen = caught_by(lambda: LocalError("here"), LocalError, str)

    assert (await run(catching)).error is None
    assert set(seen) == {"here"}


@pytest.mark.parametrize(
    ("classes", "kind"),
    [
        (("gone:ConnectionError", "gone:Error", "builtins:OSError"), "OSError"),
        ((":DeclinedError", "builtins:LookupError"), "DeclinedError"),
        (("os:system",), "StepFailedError"),
    ],
)
async def test_a_class_that_is_not_loaded_becomes_its_nearest_base(classes, kind):
    error = rebuild("a", Step(StepStatus.FAILED, cause=Cause(classes, "text")))

    assert (type(error).__name__, str(error)) == (kind, "text")
