"""How a value gets from one stage to the next: checked, stored as JSON, and decoded by its declared type.

A runner has no log to replay, so there a value whose type is loose is handed over as the object that it is,
unless its JSON would show a secret.
"""

import msgspec

from stepwell.actions.base import Call
from stepwell.actions.conversion import check_survives
from stepwell.actions.outcomes import success
from stepwell.errors import InvalidError
from stepwell.kernel.limits import Limits
from stepwell.kernel.mismatch import explain_mismatch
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
            form = _json_form(self.stored.value)
            return self.stored.value, len(form) if form else None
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
        if takes.holds(value) and (takes.is_loose if is_held else _is_subclass_kept(value, takes)):
            return value, size
        if self.source is None and self.stored == {} and takes.classes == [type(None)]:
            return None, size  # An engine's word for no input.
        what = "the run's input" if self.source is None else f"the output of {self.source}"
        try:
            return takes.decode(encode(admit(value, what, limits))), size
        except (InvalidError, msgspec.ValidationError) as error:
            raise _misfit(f"{stage} takes {takes}, which {what} does not fit", takes, value, error) from None


def store(value: object, stage: Stage, call: Call, limits: Limits, *, may_hold: bool) -> Success:
    gives = stage.gives
    if may_hold and gives.is_loose and gives.holds(value):
        data = _json_form(value)
        if not (data and call.secrets and call.secrets.scrub(text := data.decode()) != text):
            call.metrics.output_size = len(data) if data else None
            return Success(Held(value))
    try:
        outcome = success(value, call, limits)
        call.metrics.output_size = len(data := encode(outcome.output))
        copy = gives.decode(data)
    except (InvalidError, msgspec.ValidationError) as error:
        raise _misfit(
            f"{stage} must give {gives}, which its output does not fit", gives, value, error
        ) from None
    check_survives(value, copy, data, stage)
    return outcome


def _is_subclass_kept(value: object, takes: Shape) -> bool:
    """Decoding it again as a bare class would check nothing more, and would drop a subclass's fields."""
    return takes.classes == [takes.kind] and type(value).__module__ != "builtins"


def _misfit(message: str, shape: Shape, value: object, error: Exception) -> Exception:
    """A value of the right class that cannot be stored has a better message already."""
    if isinstance(error, InvalidError) and shape.holds(value):
        return error
    fault = (
        f"its class is {type(value).__name__}" if isinstance(error, InvalidError) else explain_mismatch(error)
    )
    return InvalidError(f"{message}: {fault}")


def _json_form(value: object) -> bytes | None:
    try:
        return encode(value)
    except Exception:  # It may be any object at all.
        return None
