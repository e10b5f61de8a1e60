"""What a step used. A step and its facades add to it while it runs, and it is logged with the outcome."""

import msgspec
from msgspec import Struct


class AiUsage(Struct, frozen=True, rename="camel"):
    """The calls to one model."""

    provider: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """The cost in US dollars. It is None, and never zero, if any call had no known price."""


class StepMetrics(Struct, rename="camel", omit_defaults=True, gc=False):
    duration_ms: int | None = None
    """The time from the first attempt to the step's end, waits included."""
    input_size: int | None = None
    output_size: int | None = None
    """Both sizes are in bytes of JSON."""
    ai_usage: list[AiUsage] = []
    http_requests: int = 0
    cache_hits: int = 0
    unanswered_calls: int = 0
    """Model calls that are in flight or were cut off. They may be charged for, so the cost is unknown."""

    @property
    def cost(self) -> float | None:
        costs = [usage.cost for usage in self.ai_usage if usage.cost is not None]
        return sum(costs, 0.0) if len(costs) == len(self.ai_usage) and not self.unanswered_calls else None

    def copy(self) -> "StepMetrics":
        return msgspec.structs.replace(self, ai_usage=self.ai_usage.copy())

    def checked(self) -> "StepMetrics | None":
        """Return a copy that is safe to log, or else None. A step may have set a field to anything."""
        try:
            return msgspec.json.decode(msgspec.json.encode(self), type=StepMetrics)
        except (TypeError, ValueError, RecursionError, msgspec.MsgspecError):
            return None

    def add_usage(self, new: AiUsage) -> None:
        for index, old in enumerate(self.ai_usage):
            if (old.provider, old.model) == (new.provider, new.model):
                tokens = old.input_tokens + new.input_tokens, old.output_tokens + new.output_tokens
                cost = None if old.cost is None or new.cost is None else old.cost + new.cost
                self.ai_usage[index] = AiUsage(old.provider, old.model, old.calls + new.calls, *tokens, cost)
                return
        self.ai_usage.append(new)

    def add(self, other: "StepMetrics") -> None:
        """Add the counts of `other` to these, and take its sizes where it has them."""
        for usage in other.ai_usage:
            self.add_usage(usage)
        self.unanswered_calls += other.unanswered_calls
        self.http_requests += other.http_requests
        self.cache_hits += other.cache_hits
        self.input_size = self.input_size if other.input_size is None else other.input_size
        self.output_size = self.output_size if other.output_size is None else other.output_size
