"""Compiled steps: those of a pipeline, or those within one of its maps or loops. Nothing here changes."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

from stepwell.errors import StepwellError
from stepwell.graph.paths import Render, Scope
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Failure, Policy
from stepwell.kernel.run import Run

Begin: TypeAlias = Callable[[Run, str, Scope, Limits], None]
"""Begins one attempt under a key, by calling one of the kernel's operations."""

Join: TypeAlias = Literal["all", "any", "always"]


class Each(Struct, frozen=True):
    """What a map does."""

    block: "Block"
    items: Render
    concurrency: int | None
    max_failures: int


class Until(Struct, frozen=True):
    """What a loop does."""

    block: "Block"
    condition: Render | None
    max_iterations: int


Work: TypeAlias = Begin | Each | Until


class PlannedStep(Struct, frozen=True):
    index: int
    id: str
    policy: Policy
    condition: Render | None
    work: Work
    takes_slot: bool
    spec: Struct
    """As it was written."""
    inputs: list[Render]
    """What its templates read, besides its condition."""
    dependents: list[int] = []
    join: Join = "all"

    def check_condition(self, scope: Scope) -> str | Failure | None:
        """None if the step may begin, the reason to skip it, or its failure if the condition has no value."""
        try:
            return None if self.condition is None or self.condition(scope) else "condition"
        except StepwellError as error:
            return Failure(f"its condition failed: {error}", retryable=False)


class Block(Struct, frozen=True):
    steps: list[PlannedStep]
    by_id: dict[str, PlannedStep]
    undos: dict[str, PlannedStep]
    """By their own ids, such as `charge:undo`."""
    dependency_counts: list[int]
    roots: list[int]
    output: Render
    has_groups: bool
    has_undo: bool
    """At any depth."""
