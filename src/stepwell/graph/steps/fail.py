"""The `fail` step: fail on purpose."""

from typing import Annotated, ClassVar

from stepwell.graph.block import Work
from stepwell.graph.fields import doc
from stepwell.graph.paths import Scope
from stepwell.graph.site import Site
from stepwell.graph.steps.base import StepSpec, evaluate
from stepwell.graph.templates import as_text
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Failure, Success
from stepwell.kernel.run import Run
from stepwell.kernel.values import storable


class FailStep(StepSpec, kw_only=True, tag="fail"):
    """Fails with a message. Give it a condition."""

    can_retry: ClassVar[bool] = False

    message: Annotated[str, doc("The step's error.", "{{input.sku}} is out of stock", min_length=1)]

    def compile(self, site: Site) -> Work:
        message = site.template("message", self.message)

        def begin(run: Run, key: str, scope: Scope, limits: Limits) -> None:
            said = evaluate(message, scope, "message", limits)
            run.resolve(
                key, Failure(storable(as_text(said.output)), False) if isinstance(said, Success) else said
            )

        return begin
