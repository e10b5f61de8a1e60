"""How a provider offers a capability, and which settings it takes."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any, Literal, Protocol, TypeAlias

from msgspec import UNSET, Struct

from stepwell.core.values import Json
from stepwell.errors import NonRetryableError
from stepwell.kernel.metrics import StepMetrics
from stepwell.net import HttpClient

Capability: TypeAlias = Literal["ai", "search", "extractor", "git", "screenshot"]


class Setting(Struct, frozen=True):
    default: Json = UNSET
    """A setting without a default is required. Until it has a value, its provider is not available."""
    type: Any = None
    """The value's type. If omitted, it is the type of the default, or else `str`."""
    env: str | None = None
    """The environment variable that may supply the value."""
    secret: bool = False
    """Whether the value is masked in logs. As with `operator_only`, a work or a user cannot set it."""
    operator_only: bool = False
    """Whether only the operator may set it, as for commands and addresses that a work must not choose."""

    @property
    def kind(self) -> Any:
        return self.type or (str if self.default in (UNSET, None) else self.default.__class__)

    @property
    def is_guarded(self) -> bool:
        return self.secret or self.operator_only


class Cache(Protocol):
    """JSON values that expire. A hit is counted in the step's metrics."""

    async def get(self, key: str) -> Json:
        """Return the value, or None on a miss."""

    async def set(self, key: str, value: object, *, ttl: str | float = "24h") -> None: ...


class Spend(Struct):
    dollars: float | None
    """None if the model has no known price."""
    tokens: int


class Purse(Protocol):
    def paying(self, most: Spend, model: str) -> AbstractAsyncContextManager[Spend]:
        """Reserve `most` on disk for one model call. The block runs only if the reservation succeeds.

        The `Spend` that it yields is what gets charged, so lower it to what the call really used.
        """


class Supplies(Struct, frozen=True):
    """What a facade is made from, once for each attempt that uses it."""

    settings: Mapping[str, Any]
    metrics: StepMetrics
    """The facade counts its own requests and tokens here."""
    cache: Cache
    http: HttpClient
    may_retry: bool = True
    """False if the step has retries of its own, which wait durably."""
    pace: Callable[[], Awaitable[None]] | None = None
    """If the step has a rate limit, await this before each request except the first."""
    purse: Purse | None = None
    """The account that pays for model calls, if the run has a budget."""


def used_late(capability: Capability) -> NonRetryableError:
    return NonRetryableError(
        f"ctx.{capability} was used after its step ended; await every call within the step"
    )


class Provider(Struct, frozen=True):
    name: str
    capability: Capability
    make: Callable[[Supplies], object]
    """Builds the facade. If the facade has `aclose()`, that is awaited when the attempt ends."""
    settings: Mapping[str, Setting] = {}
    keeps_budget: bool = False
    """Whether an AI provider makes each call through `supplies.purse`. If not, a budget refuses it."""
