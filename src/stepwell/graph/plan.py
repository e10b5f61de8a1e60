"""A compiled definition: all that runs of one version share. Nothing in it changes."""

from msgspec import Struct

from stepwell.graph.definition import Options
from stepwell.graph.paths import Render
from stepwell.graph.steps.base import Begin
from stepwell.graph.triggers import TriggerSpec
from stepwell.kernel.operations import Policy, RunPolicy


class PlannedStep(Struct, frozen=True):
    index: int
    id: str
    policy: Policy
    condition: Render | None
    begin: Begin
    takes_slot: bool
    dependents: list[int]


class Plan(Struct, frozen=True):
    name: str
    description: str | None
    source: bytes
    """The definition, as compact JSON."""
    steps: list[PlannedStep]
    by_id: dict[str, PlannedStep]
    dependency_counts: list[int]
    roots: list[int]
    output: Render
    options: Options
    policy: RunPolicy
    triggers: list[TriggerSpec]
    targets: frozenset[str]
    """The plugin functions that a node needs in order to run it."""
