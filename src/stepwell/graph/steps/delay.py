"""The `delay` step: a durable timer."""

from typing import Annotated, ClassVar

from stepwell.errors import InvalidError
from stepwell.graph.fields import doc
from stepwell.graph.site import Site
from stepwell.graph.steps.base import Begin, StepSpec
from stepwell.kernel.durations import parse_duration_ms

_NO_TEMPLATES = 'takes no templates; write the duration out, such as "30s"'


class DelayStep(StepSpec, kw_only=True, tag="delay"):
    """Waits, through restarts. The output is null."""

    can_retry: ClassVar[bool] = False

    duration: Annotated[str | int | float, doc("Seconds, or numbers with ms, s, m, h or d.", "30s", "1h30m")]

    def compile(self, site: Site) -> Begin:
        duration = self.duration
        try:
            duration_ms = parse_duration_ms(duration)
            site.check_wait("duration", duration_ms)
        except InvalidError as error:
            is_template = isinstance(duration, str) and "{{" in duration
            (site.place / "duration").refuse(_NO_TEMPLATES if is_template else str(error))
        return lambda run, key, _scope, _limits: run.timer(key, duration, duration_ms)
