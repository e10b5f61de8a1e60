"""The step types. A new one is a file here and an entry in `STEP_TYPES`."""

from stepwell.graph.fields import tag_of
from stepwell.graph.steps.ai import AiStep
from stepwell.graph.steps.approval import ApprovalStep
from stepwell.graph.steps.base import StepSpec
from stepwell.graph.steps.child import PipelineStep, WorkflowStep
from stepwell.graph.steps.delay import DelayStep
from stepwell.graph.steps.fail import FailStep
from stepwell.graph.steps.http import HttpStep
from stepwell.graph.steps.loop import LoopStep
from stepwell.graph.steps.map import MapStep
from stepwell.graph.steps.plugin import PluginStep
from stepwell.graph.steps.set import SetStep
from stepwell.graph.steps.signal import SignalStep

_KINDS: list[type[StepSpec]] = [
    PluginStep,
    HttpStep,
    AiStep,
    SetStep,
    DelayStep,
    SignalStep,
    PipelineStep,
    WorkflowStep,
    ApprovalStep,
    MapStep,
    LoopStep,
    FailStep,
]
STEP_TYPES: dict[str, type[StepSpec]] = {tag_of(kind): kind for kind in _KINDS}
UNDO_TYPES = {tag: STEP_TYPES[tag] for tag in ("plugin", "http")}
