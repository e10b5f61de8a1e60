"""Checked data flow: following shapes from step to step, to find what a template or a parameter gets wrong.

The steps are surveyed once, trusting every annotation and reading every schema as it was probably meant.
If that finds anything, they are surveyed again, assuming only what is enforced and passing over whatever
a run can survive. What the second survey finds is an issue, and the rest is a warning.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from stepwell.errors import InvalidError
from stepwell.graph.comparisons import why_constant
from stepwell.graph.conditions import Comparison
from stepwell.graph.expressions import Constant, Expression, has_fallback, paths_in
from stepwell.graph.filters import Filter
from stepwell.graph.findings import Place
from stepwell.graph.mismatches import Judge
from stepwell.graph.paths import Path, spell
from stepwell.graph.references import References
from stepwell.graph.schema_shapes import schema_shape
from stepwell.graph.shapes import (
    ANY,
    BOOLEAN,
    MAX_FORMS,
    NULL,
    OBJECT,
    STRING,
    Form,
    Shape,
    choice_of,
    either,
    like,
    one_of,
    record,
)
from stepwell.graph.site import Site
from stepwell.graph.templates import split_template
from stepwell.graph.topology import Topology
from stepwell.kernel.values import Json

if TYPE_CHECKING:
    from stepwell.graph.definition import Definition
    from stepwell.graph.steps.base import StepSpec
    from stepwell.graph.triggers import TriggerSpec

_STEP_FIELDS = {
    "status": choice_of(["completed", "failed", "skipped", "cancelled"]),
    "error": either([STRING, NULL]),
    "timedOut": BOOLEAN,
}
_UNCHECKED_INPUTS = [record({}), record({"run": OBJECT, "error": ANY})]
"""Those of a triggered run, and of one that handles a failure. No schema refuses them."""


class Contract(Struct, frozen=True):
    """What a function takes and gives."""

    params: Shape
    output: Shape
    fault: Callable[[str, Json], str | None]
    """Why that parameter cannot have that very value."""


Describe: TypeAlias = Callable[[str, bool], Contract | None]
"""From a target, and whether to trust what is not enforced. None for a function that is not here."""


class Outline(Struct, frozen=True):
    """What compiling leaves to survey. Each is by its path in the definition."""

    sites: dict[str, Site] = {}
    """Of each step, undo and output."""
    specs: "dict[str, StepSpec]" = {}
    lists: dict[str, tuple[Sequence[Place], Topology]] = {}


def check_flow(
    outline: Outline,
    definition: "Definition",
    triggers: "Sequence[TriggerSpec]",
    describe: Describe,
    top: Place,
) -> "Survey":
    """Returns the trusting survey, which knows the most."""

    def survey(trusting: bool) -> Survey:
        made = Survey(outline, describe, top, trusting)
        input = made.schema(definition.input_schema, top / "inputSchema")
        roots = {"input": input, "trigger": _trigger_shape(triggers)}
        if not trusting:
            roots = {"input": either([input, *_UNCHECKED_INPUTS]), "trigger": OBJECT}
        made.follow(top, definition.output, roots | {"secrets": record({}, STRING)}, is_sheltered=False)
        return made

    likely = survey(trusting=True)
    certain = survey(trusting=False).found if likely.found else {}
    for key, (place, message) in (certain | likely.found).items():
        (place.refuse if key in certain else place.warn)(message)
    return likely


class Survey:
    def __init__(self, outline: Outline, describe: Describe, top: Place, trusting: bool) -> None:
        self.found: dict[tuple[str, Path], tuple[Place, str]] = {}
        self.trusting = trusting
        self.describe = describe
        self.judge = Judge(top.findings, trusting)
        self.roots: dict[References, Mapping[str, Shape]] = {}
        """For each list of steps, such as `input` and `item`."""
        self.outline = outline
        self._outputs: dict[tuple[References, str], Shape] = {}
        self._unsure: set[tuple[References, str]] = set()
        """The steps that need not complete for their run to."""

    def follow(self, at: Place, output: Json, roots: Mapping[str, Shape], is_sheltered: bool) -> Shape:
        """Check the list of steps at `at`, in order, and return the shape of its output."""
        sites, specs = self.outline.sites, self.outline.specs
        (places, topology), end = self.outline.lists[at.path], sites[(at / "output").path]
        self.roots[end.references] = roots
        skippable, unsure, terminals = set[int](), set[int](), {}
        for index in topology.order:
            spec, site = specs[places[index].path], sites[places[index].path]
            key, parents = (site.references, spec.id), topology.parents[index]
            if (
                spec.condition not in (None, True)
                or (spec.join == "all" and not skippable.isdisjoint(parents))
                or (spec.join == "any" and parents and unsure.issuperset(parents))
            ):
                skippable.add(index)
            if index in skippable or spec.on_error == "continue":
                unsure.add(index)
                self._unsure.add(key)
            self._outputs[key] = spec.gives(self._visit(site, is_sheltered or index in unsure))
            if undo := sites.get((site.place / "undo").path) if spec.undo else None:
                specs[undo.place.path].gives(self._visit(undo, is_sheltered=True))
            if not topology.children[index]:
                terminals[spec.id] = self._outputs[key]
        ending = self._visit(end, is_sheltered)
        return one_of(Form("an object", terminals)) if output is None else ending.shape(output)

    def schema(self, schema: Json, place: Place) -> Shape:
        return ANY if schema is None or place.is_refused else schema_shape(schema, trusting=self.trusting)

    def start(self, path: Path, site: Site) -> tuple[Shape, int]:
        """The shape that the first keys of `path` lead to, and how many they are."""
        match path:
            case ("steps", _, "output", *_):
                return either(self._outputs.get(step, ANY) for step in self._sources(path, site)), 3
            case ("steps", _, str(field), *_):
                return _STEP_FIELDS.get(field, ANY), 3
            case ("vars", name, *_):
                outputs = [self._outputs.get(step, ANY) for step in self._sources(path, site)]
                return either(output.part(name) or ANY for output in outputs), 2
            case ("run" | "links", _):
                return STRING, 2
        return self.roots[site.references].get(str(path[0]), ANY), 1

    def reach(self, path: Path, site: Site) -> Shape:
        """Unknown past a dead end, so that one mistake is reported once."""
        shape, start = self.start(path, site)
        for key in path[start:]:
            shape = shape.part(key) or ANY
        return shape

    def is_excused(self, path: Path, site: Site) -> bool:
        """In an output, a path into a step that did not complete is null."""
        if site.step is not None or path[0] not in ("steps", "vars") or len(path) == 1:
            return False
        return not (sources := self._sources(path, site)) or not self._unsure.isdisjoint(sources)

    def _sources(self, path: Path, site: Site) -> list[tuple[References, str]]:
        """None, if there are too many to follow."""
        steps = site.references.sources(path, site.step, site.is_undo)
        found = list(itertools.islice(steps, MAX_FORMS + 1))
        return found if len(found) <= MAX_FORMS else []

    def _visit(self, site: Site, is_sheltered: bool) -> "Flow":
        flow = Flow(self, site, is_sheltered)
        for place, expression, is_condition in site.expressions:
            for path in paths_in(expression):
                shape, start = self.start(path, site)
                if (fault := self.judge.dead_end(shape, path, start)) and (
                    self.trusting
                    or not (is_condition or has_fallback(expression) or self.is_excused(path, site))
                ):
                    flow.report(place, path, f"cannot read {{{{{spell(path)}}}}}: {fault}")
        for place, comparison in site.comparisons if self.trusting else ():
            flow.check_comparison(place, comparison)
        return flow


class Flow(Struct, frozen=True):
    """A survey, as one step sees it."""

    survey: Survey
    site: Site
    is_sheltered: bool
    """Whether a run can complete though this step cannot."""

    def shape(self, value: Json) -> Shape:
        """Of what `value` comes to, once its templates are filled in."""
        if type(value) is dict:
            return record({key: self.shape(part) for key, part in value.items()})
        if type(value) is list:
            items = dict(enumerate(map(self.shape, value)))
            return one_of(Form("a list", items, None, items))
        if type(value) is not str or "{{" not in value:
            return like(value)
        try:
            first, *others = split_template(value)
        except InvalidError:
            return ANY
        return STRING if others or isinstance(first, str) else self._evaluate(first)

    def schema(self, schema: Json) -> Shape:
        return self.survey.schema(schema, self.site.place / "schema")

    def nest(self, output: Json, names: Mapping[str, Shape], *, may_fail: bool = False) -> Shape:
        """Check this step's own steps, which see `names`, and return the shape of one pass's output."""
        roots = {**self.survey.roots[self.site.references], **names}
        return self.survey.follow(self.site.place, output, roots, self.is_sheltered or may_fail)

    def expect(self, field: str, value: Json, wanted: Shape, lead: str = "") -> set[str | int]:
        """Report where `value`, which is written in `field`, cannot be what is wanted. Returns those keys."""
        if (self.site.place / field).is_refused:
            return set()
        misfits = self.survey.judge.misfits(self.shape(value), wanted)
        for path, fault in misfits:
            place = self.site.place / field
            if path and type(value) is dict and path[0] in value:
                place /= path[0]
            self.report(place, path, f"{lead}{spell((field, *path))} {fault}")
        return {path[0] for path, _ in misfits if path}

    def check_comparison(self, place: Place, comparison: Comparison) -> None:
        """Nothing is coerced, so a comparison of unlike values would quietly skip the step, or fail it."""
        left, sign, right = comparison
        if message := why_constant(comparison, self._evaluate(left), self._evaluate(right)):
            self.report(place, (*itertools.chain(*paths_in([*left, *right])), sign), message)

    def report(self, place: Place, about: Path, message: str) -> None:
        if not place.is_refused and (self.survey.trusting or not self.is_sheltered):
            self.survey.found.setdefault((place.path, about), (place, message))

    def _evaluate(self, expression: Expression) -> Shape:
        """The shape of its value."""
        shapes: list[Shape] = []
        for part in expression:
            if isinstance(part, Filter):
                may_be_null = any(form.kind == "null" for shape in shapes for form in shape.forms)
                shapes = [part.gives, NULL] if may_be_null else [part.gives]
                continue
            if shapes and shapes[-1] is not ANY:
                shapes[-1] = one_of(*(form for form in shapes[-1].forms if form.kind != "null"))
            if isinstance(part, Constant):
                shapes.append(like(part.value))
            elif self.survey.is_excused(part, self.site):
                shapes.append(either([self.survey.reach(part, self.site), NULL]))
            else:
                shapes.append(self.survey.reach(part, self.site))
        return either(shapes)


def _trigger_shape(triggers: "Sequence[TriggerSpec]") -> Shape:
    """A sample trigger may hold any other key too. Under these keys it is taken to be like a real one."""
    fields: dict[str, list[Shape]] = {"type": [STRING]}
    for trigger in triggers:
        for key, shape in trigger.gives().items():
            fields.setdefault(key, []).append(shape)
    return one_of(Form("an object", {key: either(shapes) for key, shapes in fields.items()}, ANY, ["type"]))
