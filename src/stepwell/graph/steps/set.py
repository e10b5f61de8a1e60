"""The `set` step: name some values for later steps."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from stepwell.graph.block import Work
from stepwell.graph.fields import doc
from stepwell.graph.flow import Flow
from stepwell.graph.paths import Scope
from stepwell.graph.shapes import Shape
from stepwell.graph.site import Site
from stepwell.graph.steps.base import StepSpec, evaluate
from stepwell.kernel.limits import Limits
from stepwell.kernel.run import Run


class SetStep(StepSpec, kw_only=True, tag="set"):
    """Evaluates templates. The results are the step's output, and later steps read them as vars."""

    can_retry: ClassVar[bool] = False

    values: Annotated[dict[str, Any], doc("Names and their values.", {"count": "{{input.count}}"})]

    def compile(self, site: Site) -> Work:
        values = site.template("values", self.values)

        def begin(run: Run, key: str, scope: Scope, limits: Limits) -> None:
            run.resolve(key, evaluate(values, scope, "values", limits))

        return begin

    def gives(self, flow: Flow) -> Shape:
        return flow.shape(self.values)

    def variables(self) -> Sequence[str]:
        return list(self.values)
