"""A step's exception as its log keeps it, and the exception that a workflow then catches.

The workflow always gets one that was rebuilt from the log, so it cannot tell a first execution from a replay.
Nothing is imported or unpickled for that: a class that is not loaded is one that no `except` can name.
"""

import contextlib
from collections.abc import Callable
from typing import Any

from stepwell.errors import StepFailedError
from stepwell.kernel.events import Cause
from stepwell.kernel.limits import Limits
from stepwell.kernel.state import Step
from stepwell.kernel.values import Json, admit

_FIELD_LIMITS = Limits(max_value_bytes=4000, max_nesting=8)
_MAX_FIELDS = 20
_SLOTS = ("args", "errno", "strerror", "filename")
_OWN = {
    "__module__": __name__,
    "__setattr__": BaseException.__setattr__,
}  # Not frozen, so that it can be raised.
_TIMED_OUT = ("builtins:TimeoutError", "builtins:OSError")


def describe(error: BaseException, message: str, scrub: Callable[[Json], Json]) -> Cause:
    fields = {}
    for name in [*_SLOTS, *vars(error)][:_MAX_FIELDS]:
        with contextlib.suppress(Exception):
            if not name.startswith("_") and (value := getattr(error, name)) is not None:
                stored = admit(value, name, _FIELD_LIMITS)
                if stored == (list(value) if name == "args" else value):  # Bytes would come back as text.
                    fields[name] = scrub(stored)
    classes = [kind for kind in type(error).__mro__ if issubclass(kind, Exception) and kind is not Exception]
    return Cause(tuple(map(_name, classes)), message, fields)


def rebuild(key: str, step: Step) -> StepFailedError:
    """It is also an instance of the step's own exception class, or of the nearest base that is loaded."""
    cause = step.cause or Cause(_TIMED_OUT if step.timed_out else (), step.error or "")
    loaded: list[type[Exception]] = [Exception]
    for name in reversed(cause.classes):
        loaded += _find(name, [kind for base in loaded for kind in reversed(base.__subclasses__())])
    error = next(filter(None, map(_instance, reversed(loaded))))
    for name, value in admit(cause.fields, "fields", Limits()).items():
        with contextlib.suppress(Exception):  # A property may refuse it.
            setattr(error, name, value)
    vars(error).update(failed_step=key, step_error=step.error or "", _text=cause.message)
    return error


def _instance(kind: type[Exception]) -> StepFailedError | None:
    """Made without `__init__`, whose arguments are not known. None for a class that cannot be extended."""
    if issubclass(kind, StopIteration):  # A future cannot carry one: it would be taken for a result.
        return None
    try:
        bases = (kind,) if issubclass(kind, StepFailedError) else (StepFailedError, kind)
        both = StepFailedError if kind is Exception else type(kind.__name__, bases, _OWN)
        made_by: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins")
        error: StepFailedError = made_by.__new__(both)
    except Exception:
        return None
    return error


def _name(kind: type) -> str:
    """A script's module has one name when it is run and another when it is loaded, so here it has none."""
    is_script = kind.__module__ in ("__main__", "__mp_main__") or kind.__module__.startswith(
        "stepwell_plugin_"
    )
    return f"{'' if is_script else kind.__module__}:{kind.__qualname__}"


def _find(name: str, candidates: list[type[Exception]]) -> list[type[Exception]]:
    alike = [k for k in candidates if k.__qualname__ == name.partition(":")[2] and k.__module__ != __name__]
    exact = [kind for kind in alike if _name(kind) == name]
    return (exact or [kind for kind in alike if name.startswith(":") or _name(kind).startswith(":")])[:1]
