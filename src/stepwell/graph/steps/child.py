"""The `pipeline` and `workflow` steps: start a child run and go on without it."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import field

from stepwell.graph.fields import NAME_PATTERN, NAME_RULE, doc
from stepwell.graph.paths import Scope
from stepwell.graph.site import Site
from stepwell.graph.steps.base import Begin, StepSpec, evaluate
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Child, Success
from stepwell.kernel.run import Run


class _ChildStep(StepSpec, kw_only=True):
    takes_slot: ClassVar[bool] = True
    kind: ClassVar[Literal["pipeline", "workflow"]]

    name: Annotated[str, doc(f"What to start: {NAME_RULE}.", "audit-trail", pattern=NAME_PATTERN)]
    input: Annotated[Any, doc("The child's input.", {"id": "{{input.id}}"})] = field(default_factory=dict)

    def compile(self, site: Site) -> Begin:
        template = site.template("input", self.input)

        def begin(run: Run, key: str, scope: Scope, limits: Limits) -> None:
            outcome = evaluate(template, scope, "input", limits)
            if isinstance(outcome, Success):
                run.step(key, Child(self.kind, self.name, outcome.output))
            else:
                run.resolve(key, outcome)

        return begin


class PipelineStep(_ChildStep, tag="pipeline"):
    """Starts a run of a stored pipeline, and does not wait for it. The output is {runId}."""

    kind = "pipeline"


class WorkflowStep(_ChildStep, tag="workflow"):
    """Queues a run of a workflow, and does not wait for it. The output is {runId}."""

    kind = "workflow"
