"""The `signal` step: wait for a message from outside."""

from typing import Annotated

from stepwell.graph.block import Work
from stepwell.graph.fields import doc
from stepwell.graph.site import Site
from stepwell.graph.steps.base import StepSpec

SIGNAL_PATTERN = r"^[^\x00-\x1f\x7f{}]{1,128}$(?!\n)"
SIGNAL_RULE = "1 to 128 characters, with no braces or control characters"


class SignalStep(StepSpec, kw_only=True, tag="signal"):
    """Waits for a signal. Its data, whatever it says, is the step's output."""

    name: Annotated[str, doc(f"The signal's name: {SIGNAL_RULE}.", "approval", pattern=SIGNAL_PATTERN)]

    def compile(self, site: Site) -> Work:
        name = self.name
        site.check_wait("timeout", (self.timeout or 0) * 1000)
        return lambda run, key, _scope, _limits: run.signal(key, name)
