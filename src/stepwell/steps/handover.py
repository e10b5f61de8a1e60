"""How a value gets from one stage to the next: checked, stored as JSON, and decoded by its declared type.

A runner has no log to replay, so there a value whose type is loose is handed over as the object that it is.
"""

import msgspec

from stepwell.actions.base import Call
from stepwell.actions.outcomes import success
from stepwell.errors import InvalidError
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Success
from stepwell.kernel.values import Json, admit, decode, encode
from stepwell.steps.shapes import Shape
from stepwell.steps.stages import Stage


class Held(msgspec.Struct, gc=False):
    """In place of JSON: the object itself."""

    value: object


class Carried(msgspec.Struct, gc=False):
    """The latest output."""

    stored: Json | Held
    shape: Shape
    source: Stage | None
    """None for the run's input."""
    likely: Shape | None = None
    """For a modifier that names no type: the one that it was given, which it has probably kept."""

    def load(self) -> tuple[object, int | None]:
        """The value, and its size. Raises `msgspec.ValidationError` if the type has changed since."""
        if isinstance(self.stored, Held):
            return self.stored.value, size_of(self.stored)
        data = encode(self.stored)
        if self.likely is not None:
            try:
                return self.likely.decode(data), len(data)
            except msgspec.ValidationError:
                return decode(data), len(data)
        return self.shape.decode(data), len(data)

    def load_for(self, stage: Stage, limits: Limits) -> tuple[object, int | None]:
        value, size = self.load()
        takes, is_held = stage.takes, isinstance(self.stored, Held)
        if takes.is_any or (takes is self.shape and not is_held):
            return value, size
        if takes.holds(value) and (type(value).__module__ != "builtins" or (is_held and takes.is_loose)):
            return value, size
        what = "the run's input" if self.source is None else f"the output of {self.source}"
        try:
            return takes.decode(encode(admit(value, what, limits))), size
        except msgspec.ValidationError as error:
            raise InvalidError(f"{stage} takes {takes}, which {what} does not fit: {error}") from None


def store(value: object, stage: Stage, call: Call, limits: Limits, *, may_hold: bool) -> Success:
    gives = stage.gives
    if may_hold and gives.is_loose and gives.holds(value):
        call.metrics.output_size = size_of(held := Held(value))
        return Success(held)
    outcome = success(value, call, limits)
    call.metrics.output_size = len(data := encode(outcome.output))
    try:
        gives.decode(data)
    except msgspec.ValidationError as error:
        raise InvalidError(f"{stage} must give {gives}, which its output does not fit: {error}") from None
    return outcome


def size_of(held: Held) -> int | None:
    try:
        return len(encode(held.value))
    except (TypeError, ValueError, RecursionError):
        return None
