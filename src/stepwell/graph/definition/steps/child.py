"""The `pipeline` and `workflow` steps: start a child run, and perhaps wait for it."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import field

from stepwell.core.names import NAME_PATTERN, NAME_RULE
from stepwell.core.values import admit
from stepwell.graph.check.flow import Flow
from stepwell.graph.definition.context import CompileContext
from stepwell.graph.definition.fields import doc
from stepwell.graph.definition.steps.base import EffectStep, Prepare
from stepwell.graph.expressions.shapes import ANY, STRING, Shape, record
from stepwell.kernel.operations import Child


class _ChildStep(EffectStep, kw_only=True):
    kind: ClassVar[Literal["pipeline", "workflow"]]

    name: Annotated[str, doc(f"What to start: {NAME_RULE}.", "audit-trail", pattern=NAME_PATTERN)]
    input: Annotated[Any, doc("The child's input.", {"id": "{{input.id}}"})] = field(default_factory=dict)
    wait: Annotated[bool, doc("Whether the step ends as the child does, and a cancellation reaches it.")] = (
        False
    )

    def effect(self, context: CompileContext) -> Prepare:
        input = context.template("input", self.input)
        return lambda scope, limits: Child(
            self.kind, self.name, admit(input(scope), "input", limits), self.wait
        )

    def gives(self, flow: Flow) -> Shape:
        return record({"runId": STRING, "output": ANY} if self.wait else {"runId": STRING})


class PipelineStep(_ChildStep, tag="pipeline"):
    """Starts a run of a stored pipeline. The output is {runId}, and with wait, {runId, output}."""

    kind = "pipeline"


class WorkflowStep(_ChildStep, tag="workflow"):
    """Queues a run of a workflow. The output is {runId}, and with wait, {runId, output}."""

    kind = "workflow"
