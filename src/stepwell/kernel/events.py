"""Everything that can happen to a run. A run is the ordered log of these, and nothing else.

They are stored as they are declared here, so a change to a name or a field needs a migration.
"""

import re
from typing import TypeAlias

import msgspec

from stepwell.kernel.values import Json


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Event(
    msgspec.Struct,
    tag_field="event",
    tag=_snake_case,
    rename="camel",
    omit_defaults=True,
    kw_only=True,
    gc=False,
):
    seq: int = 0
    at_ms: int = 0


class RunCreated(Event):
    input: Json
    trigger: Json


class RunStarted(Event):
    pass


class RunCompleted(Event):
    output: Json


class RunFailed(Event):
    error: str
    output: Json


class RunCancelled(Event):
    pass


class SignalArrived(Event):
    """The signal now belongs to the run. It is kept until a step takes it."""

    name: str
    data: Json
    idempotency_key: str | None = None


class StepEvent(Event):
    key: str


class StepStarted(StepEvent):
    attempt: int
    name: str
    type: str


class StepCompleted(StepEvent):
    output: Json
    scrubbed: bool = False


class StepRetrying(StepEvent):
    error: str
    attempt: int
    resume_at_ms: int
    trace: str | None = None
    scrubbed: bool = False


class StepFailed(StepEvent):
    error: str
    attempt: int
    continued: bool = False
    trace: str | None = None
    scrubbed: bool = False


class StepInterrupted(StepEvent):
    """The attempt's node went away before its outcome was recorded. The same attempt runs again."""

    attempt: int
    crashed: bool


class StepReported(StepEvent):
    line: str
    scrubbed: bool = False


class StepSkipped(StepEvent):
    reason: str


class StepCancelled(StepEvent):
    pass


class WaitCreated(StepEvent):
    duration: str | int | float
    resume_at_ms: int


class WaitCompleted(StepEvent):
    duration: str | int | float
    resume_at_ms: int


class SignalWaiting(StepEvent):
    name: str
    timeout_at_ms: int | None = None


class SignalReceived(StepEvent):
    """The step took the oldest signal of this name."""

    name: str


AnyEvent: TypeAlias = (
    RunCreated
    | RunStarted
    | RunCompleted
    | RunFailed
    | RunCancelled
    | SignalArrived
    | StepStarted
    | StepCompleted
    | StepRetrying
    | StepFailed
    | StepInterrupted
    | StepReported
    | StepSkipped
    | StepCancelled
    | WaitCreated
    | WaitCompleted
    | SignalWaiting
    | SignalReceived
)

Mail: TypeAlias = SignalArrived | RunCancelled
"""What others may ask a run's owner to log. `at_ms` is when it was sent."""

decode_log = msgspec.json.Decoder(list[AnyEvent]).decode
decode_mail = msgspec.json.Decoder(Mail).decode
