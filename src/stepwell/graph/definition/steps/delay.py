"""The `delay` step: a durable timer."""

from typing import Annotated, ClassVar

from stepwell.graph.check.flow import Flow
from stepwell.graph.definition.block import Work
from stepwell.graph.definition.context import CompileContext
from stepwell.graph.definition.fields import doc
from stepwell.graph.definition.steps.base import StepSpec
from stepwell.graph.definition.steps.policies import read_duration_ms
from stepwell.graph.expressions.shapes import NULL, Shape


class DelayStep(StepSpec, kw_only=True, tag="delay"):
    """Waits, through restarts. The output is null."""

    can_retry: ClassVar[bool] = False

    duration: Annotated[str | int | float, doc("Seconds, or numbers with ms, s, m, h or d.", "30s", "1h30m")]

    def compile(self, context: CompileContext) -> Work:
        duration, duration_ms = self.duration, read_duration_ms(self.duration, context.location / "duration")
        context.check_wait("duration", duration_ms)
        return lambda run, key, _scope, _limits: run.timer(key, duration, duration_ms)

    def gives(self, flow: Flow) -> Shape:
        return NULL
