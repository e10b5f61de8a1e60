"""Who is told of attempts and runs as they end, for metrics and logs. By default, nobody."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

from stepwell.kernel.operations import Effect, Throttled
from stepwell.kernel.state import RunStatus

Ending: TypeAlias = Literal["completed", "failed", "timed_out", "abandoned", "throttled"]


class EndedRun(Struct, frozen=True):
    db: str
    run_id: str
    workflow_name: str
    status: RunStatus
    duration_ms: int
    """From its creation."""


class Observers(Struct):
    """They are called on the node's loop, so they must be quick and must not raise."""

    attempts: list[Callable[[str, Ending, float], None]] = []
    """Each is given an attempt's type, how it ended, and the seconds that it took."""
    runs: list[Callable[[EndedRun], None]] = []
    """Each is told once a run's end has been committed by this node."""


def type_of(effect: Effect) -> str:
    """Such as `http`, `plugin` or `child`."""
    if isinstance(effect, Throttled):
        effect = effect.effect
    return type(effect).__name__.removesuffix("Call").lower()
