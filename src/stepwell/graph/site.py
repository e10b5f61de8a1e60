"""Where templates are compiled: one step, or the pipeline's output."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias, TypeVar

from msgspec import Struct, structs

from stepwell.errors import InvalidError, TooLargeError
from stepwell.graph.block import Block
from stepwell.graph.conditions import Comparison, compile_condition
from stepwell.graph.defaults import with_defaults
from stepwell.graph.expressions import Binder, Expression, compile_expression, has_fallback
from stepwell.graph.findings import Place
from stepwell.graph.paths import MissingPathError, Path, Render, Scope
from stepwell.graph.references import References
from stepwell.graph.templates import compile_text
from stepwell.kernel.durations import format_duration
from stepwell.kernel.limits import Limits
from stepwell.kernel.values import Json, encode

_T = TypeVar("_T")
_FEW_READS = 16
_TEMPLATE_AS_KEY = re.compile(r"\{\{\s*(input|trigger|steps|vars|item|index|previous|run|secrets)\b")

Excuse: TypeAlias = Callable[[MissingPathError, Scope], bool]
"""Decides whether a missing path reads as null."""


class Site(Struct, frozen=True):
    place: Place
    references: References
    step: int | None
    """The step's index. None for the output, which may read every step."""
    pipeline: str
    execution_timeout_ms: int
    limits: Limits
    nest: "Callable[[Site, Sequence[Json], Json, Collection[str]], tuple[Block, Site]]"
    """Compiles a step's own steps and output, which see the given names. Returns the output's site too."""
    targets: Counter[str]
    """How many steps of the whole definition call each plugin function, once it has been compiled."""
    input_schema: Json
    is_undo: bool = False
    reads: list[Render] = []
    """The readers that have been bound here."""
    expressions: list[tuple[Place, Expression, bool]] = []
    """All that the step reads: where, what, and whether in a condition."""
    comparisons: list[tuple[Place, Comparison]] = []
    inputs: list[Render] = []
    """As `reads`, but of all the step's fields together."""

    def check_wait(self, field: str, wait_ms: float) -> None:
        if wait_ms > self.execution_timeout_ms and not (self.place / field).is_refused:
            (self.place / field).warn(
                f"is longer than the run may last ({format_duration(self.execution_timeout_ms)}); "
                "raise options.executionTimeout"
            )

    def template(
        self, field: str, value: Json, *, secrets: bool = False, excuse: Excuse | None = None
    ) -> Render:
        """Compile every string in `value`. What it renders may share parts with the run's state."""
        place = self.place / field
        return self.bounded(
            field, lambda site: _compile(value, place, site, secrets, excuse) or (lambda _: value)
        )

    def bounded(self, field: str, build: Callable[["Site"], Callable[[Scope], _T]]) -> Callable[[Scope], _T]:
        """Many reads of one large value could fill the memory before the whole is measured: add them up."""
        site = structs.replace(self, reads=[])
        render = build(site)

        def measure_and_render(scope: Scope) -> _T:
            room = self.limits.max_value_bytes
            for read in site.reads:
                if (room := room - len(encode(read(scope))) + len('""')) < 0:
                    raise TooLargeError(
                        f"the templates in {field} come to more than {self.limits.max_value_bytes:,} bytes "
                        "(max_value_bytes); store the data elsewhere and pass a reference"
                    )
            return render(scope)

        return render if len(site.reads) <= _FEW_READS else measure_and_render

    def condition(self, text: str, field: str = "condition") -> Render | None:
        place = self.place / field
        try:
            bind = self.binder(place, excuse=_always)
            return compile_condition(text, bind, lambda found: self.comparisons.append((place, found)))
        except InvalidError as error:
            place.refuse(str(error))
            return None

    def binder(self, place: Place, *, secrets: bool = False, excuse: Excuse | None = None) -> Binder:
        def bind_path(path: Path) -> Render:
            try:
                return self.references.bind(path, self.step, secrets=secrets, is_undo=self.is_undo)
            except InvalidError as error:
                place.refuse(str(error))
                return lambda _: None

        def bind_with_defaults(path: Path) -> Render:
            read = bind_path(path)
            return with_defaults(read, path, self.input_schema) if path[0] == "input" else read

        def bind(expression: Expression) -> Render:
            has_default = self.input_schema is not None and not has_fallback(expression)
            read = compile_expression(expression, bind_with_defaults if has_default else bind_path)
            self.expressions.append((place, expression, excuse is _always))
            self.reads.append(read if excuse is None else _excusing(read, excuse))
            self.inputs.append(self.reads[-1])
            return self.reads[-1]

        return bind


def _compile(value: Json, place: Place, site: Site, secrets: bool, excuse: Excuse | None) -> Render | None:
    """None stands for a value with no template in it."""
    if type(value) is str and "{{" in value:
        try:
            return compile_text(value, site.binder(place, secrets=secrets, excuse=excuse))
        except InvalidError as error:
            place.refuse(str(error))
    if type(value) not in (dict, list):
        return None
    dynamic = []
    for key, part in value.items() if type(value) is dict else enumerate(value):
        if type(key) is str and _TEMPLATE_AS_KEY.search(key):
            (place / key).warn("is a key, so its template is not filled in and is sent as it is written")
        may_vary = type(part) in (dict, list) or (type(part) is str and "{{" in part)
        if may_vary and (render_part := _compile(part, place / key, site, secrets, excuse)):
            dynamic.append((key, render_part))

    def render(scope: Scope) -> Json:
        rendered = value.copy()
        for key, render_part in dynamic:
            rendered[key] = render_part(scope)
        return rendered

    return render if dynamic else None


def _always(error: MissingPathError, scope: Scope) -> bool:
    return True


def _excusing(read: Render, excuse: Excuse) -> Render:
    def read_or_null(scope: Scope) -> Json:
        try:
            return read(scope)
        except MissingPathError as error:
            if excuse(error, scope):
                return None
            raise

    return read_or_null
