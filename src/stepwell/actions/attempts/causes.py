"""Records a step's exception in the log, and rebuilds from the log the exception that a workflow catches.

A workflow always gets a rebuilt exception, so it cannot tell a first execution from a replay.
Nothing is imported or unpickled, because no `except` clause can name a class that is not loaded.
"""

import contextlib
import types
import weakref
from collections.abc import Callable, Iterator
from typing import Any, SupportsIndex

from stepwell.core.limits import Limits
from stepwell.core.values import Json, admit, storable
from stepwell.errors import StepFailedError
from stepwell.kernel.events import Cause
from stepwell.kernel.state import Step

_FIELD_LIMITS = Limits(max_value_bytes=4000, max_nesting=8)
_MAX_FIELDS = 20
_MAX_NAME_LENGTH = 100
_TIMED_OUT = ("builtins:TimeoutError", "builtins:OSError")
_CLASSES = weakref.WeakValueDictionary[type, type]()
"""For each exception class, the subclass that its rebuilt instances have."""


def describe(error: BaseException, message: str, scrub: Callable[[Json], Json]) -> Cause:
    fields: dict[str, Json] = {}
    lost: list[str] = []
    for name, value in _attributes(error):
        try:
            stored = admit(value, name, _FIELD_LIMITS)
            is_kept = len(fields) < _MAX_FIELDS and bool(stored == value)  # Bytes would come back as text.
        except Exception:
            is_kept = False
        if is_kept:
            fields[name] = scrub(stored)
        elif len(lost) < 10 * _MAX_FIELDS:
            lost.append(storable(name, _MAX_NAME_LENGTH))
    classes = [kind for kind in type(error).__mro__ if issubclass(kind, Exception) and kind is not Exception]
    return Cause(tuple(map(_name, classes)), message, fields, tuple(lost))


def _attributes(error: BaseException) -> Iterator[tuple[str, object]]:
    """Yield the exception's public attributes and notes, except built-in slots that were never set."""
    yield "args", list(error.args)
    members = [(base, *member) for base in type(error).__mro__ for member in vars(base).items()]
    for base, name, member in members:
        if isinstance(member, types.MemberDescriptorType) and not name.startswith("_"):
            with contextlib.suppress(AttributeError):
                if (value := member.__get__(error)) is not None or base.__module__ != "builtins":
                    yield name, value
    for name, value in list(vars(error).items()):
        if not name.startswith("_") or name == "__notes__":
            yield name, value


def rebuild(key: str, step: Step) -> StepFailedError:
    """Return an error that also has the original exception's class, or its nearest loaded base."""
    cause = step.cause or Cause(_TIMED_OUT if step.timed_out else (), step.error or "")
    return _rebuilt(cause, {"failed_step": key, "step_error": step.error or ""})


def _rebuilt(cause: Cause, own: dict[str, object]) -> StepFailedError:
    loaded: list[type[Exception]] = [Exception]
    for name in reversed(cause.classes):
        loaded += _find(name, [kind for base in loaded for kind in reversed(base.__subclasses__())])
    error = next(error for error in map(_instance, reversed(loaded)) if error is not None)
    fields = {
        "args": [cause.message] if "args" in cause.lost else [],
        **admit(cause.fields, "fields", Limits()),
    }
    for name, value in fields.items():
        with contextlib.suppress(Exception):  # A property may refuse it.
            setattr(error, name, value)
    vars(error).update(own, _text=cause.message, _args=error.args, _cause=cause)
    return error


def _instance(kind: type[Exception]) -> StepFailedError | None:
    """Make an instance without calling `__init__`, or return None if the class cannot be extended."""
    if issubclass(kind, StopIteration):  # A future would mistake this exception for a result.
        return None
    try:
        made_by: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins")
        error: StepFailedError = made_by.__new__(
            _CLASSES.get(kind) or _CLASSES.setdefault(kind, _extend(kind))
        )
    except Exception:
        return None
    return error


def _extend(kind: type[Exception]) -> type:
    base = StepFailedError if kind is Exception else kind
    names = {"__module__": base.__module__, "__qualname__": base.__qualname__}
    return type(base.__name__, (_RebuiltError,) if kind is Exception else (_RebuiltError, kind), names)


class _RebuiltError(StepFailedError):
    """Overrides special methods, since the original class's may need attributes that were not stored."""

    _cause: Cause
    _text: str

    __setattr__ = BaseException.__setattr__  # Not frozen, so that it can be raised.
    __delattr__ = BaseException.__delattr__
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getattribute__(self, name: str) -> Any:
        """Raise for an attribute that was not stored, instead of returning the class's default."""
        state = object.__getattribute__(self, "__dict__")
        if "_cause" in state and name in state["_cause"].lost and name not in state and name != "args":
            raise AttributeError(name)
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if not (name.startswith("_") or name in self._cause.lost):
            with contextlib.suppress(Exception):
                return super().__getattr__(name)  # type: ignore[misc]
        raise AttributeError(
            f"this {type(self).__name__} has no '{name}': it was rebuilt from the run's log, which keeps "
            "only small, public attributes that are JSON; catch it inside the step to use others",
            name=name,
        )

    def __str__(self) -> str:
        return self._text if self.args == vars(self).get("_args") else BaseException.__str__(self)

    def __repr__(self) -> str:
        return BaseException.__repr__(self)

    def __bool__(self) -> bool:
        return True

    def __del__(self) -> None:
        """Skip the original class's finaliser, since a rebuilt exception owns no resources."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _copied, (self._cause, self.args), vars(self)

    def __setstate__(self, state: dict[str, Any] | None) -> None:
        vars(self).update(state or {})


def _copied(cause: Cause, args: tuple[object, ...]) -> StepFailedError:
    (error := _rebuilt(cause, {})).args = args
    return error


def _name(kind: type) -> str:
    """Name a class. A script's module is left out, since its name depends on how it was loaded."""
    is_script = kind.__module__ in ("__main__", "__mp_main__") or kind.__module__.startswith(
        "stepwell_plugin_"
    )
    return f"{'' if is_script else kind.__module__}:{kind.__qualname__}"


def _find(name: str, candidates: list[type[Exception]]) -> list[type[Exception]]:
    alike = [
        k for k in candidates if k.__qualname__ == name.partition(":")[2] and not issubclass(k, _RebuiltError)
    ]
    exact = [kind for kind in alike if _name(kind) == name]
    return (exact or [kind for kind in alike if name.startswith(":") or _name(kind).startswith(":")])[:1]
