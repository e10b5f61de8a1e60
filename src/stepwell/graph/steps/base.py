"""What every step has, and what a step type must supply."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from stepwell.errors import StepwellError
from stepwell.graph.fields import NAME_PATTERN, NAME_RULE, Part, doc
from stepwell.graph.paths import Render, Scope
from stepwell.graph.site import Site
from stepwell.kernel.durations import MAX_DURATION_MS
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import MAX_RETRIES, Failure, Success
from stepwell.kernel.run import Run
from stepwell.kernel.values import admit

Begin: TypeAlias = Callable[[Run, str, Scope, Limits], None]
"""Begins one attempt under a key, by calling one of the kernel's operations."""

Description: TypeAlias = Annotated[str | None, doc("A note for people, as text.")]
Ui: TypeAlias = Annotated[dict[str, Any] | None, doc("An object for editors to use. The engine ignores it.")]


class StepSpec(Part, kw_only=True, tag_field="type"):
    takes_slot: ClassVar[bool] = False
    """Whether an attempt counts against the run's `concurrency`."""
    can_retry: ClassVar[bool] = True
    """Whether `retries` and `timeout` mean anything."""

    id: Annotated[str, doc(f"A name unique in the pipeline: {NAME_RULE}.", "fetch", pattern=NAME_PATTERN)]
    depends_on: Annotated[
        tuple[str, ...], doc("The ids of the steps that must finish first.", ["fetch"])
    ] = ()
    condition: Annotated[
        str | bool | None, doc("An expression; if false, the step is skipped.", "{{input.count}} > 0")
    ] = None
    retries: Annotated[
        int, doc(f"Attempts to make after the first fails, 0 to {MAX_RETRIES}.", 2, ge=0, le=MAX_RETRIES)
    ] = 0
    timeout: Annotated[
        Annotated[float, doc("Seconds.", gt=0, le=MAX_DURATION_MS // 1000)] | None,
        doc("The seconds that one attempt may take.", 30),
    ] = None
    on_error: Annotated[
        Literal["fail", "continue"],
        doc('"fail" skips the dependents and fails the run; "continue" records the error and goes on.'),
    ] = "fail"
    description: Description = None
    ui: Ui = None

    def compile(self, site: Site) -> Begin:
        """Report this type's own issues at `site`, and return how the step begins."""
        raise NotImplementedError

    def variables(self) -> Sequence[str]:
        """The keys of the step's output that become `vars`."""
        return ()


def evaluate(template: Render, scope: Scope, what: str, limits: Limits) -> Success | Failure:
    """Render a value that is to be stored. Trying again could not change a failure."""
    try:
        return Success(admit(template(scope), what, limits))
    except StepwellError as error:
        return Failure(str(error), retryable=False)
