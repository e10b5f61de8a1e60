"""From a definition to a `Plan`, or to every issue in it. Validating and compiling are one pass."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from stepwell.errors import InvalidError, Issue
from stepwell.graph.definition import Definition
from stepwell.graph.fields import find_kind, read_part, tag_of
from stepwell.graph.findings import Findings, Place
from stepwell.graph.lints import lint_options, lint_steps
from stepwell.graph.paths import MissingPathError, Render, Scope, list_some
from stepwell.graph.plan import Plan, PlannedStep
from stepwell.graph.references import References
from stepwell.graph.site import Site
from stepwell.graph.steps import STEP_TYPES
from stepwell.graph.steps.base import StepSpec
from stepwell.graph.steps.plugin import PluginStep
from stepwell.graph.topology import Topology
from stepwell.graph.triggers import TRIGGER_TYPES, TriggerSpec
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Policy, RunPolicy
from stepwell.kernel.state import StepStatus
from stepwell.kernel.values import Json, encode

_STEP_PATH = re.compile(r"steps\[([0-9]+)")


class Compiled(Struct, frozen=True):
    plan: Plan | None
    """None if there are issues."""
    issues: list[Issue]
    warnings: list[Issue]

    def require(self) -> Plan:
        if self.plan is None:
            raise InvalidError("the definition is not valid:", self.issues)
        return self.plan


def compile_definition(document: Json, limits: Limits, max_timeouts_s: Mapping[str, float]) -> Compiled:
    """`document` has been admitted. `max_timeouts_s` has an entry for each known plugin function."""
    findings = Findings()
    plan = _compile(document, limits, max_timeouts_s, Place(findings))
    issues, warnings = (sorted(found, key=_position) for found in (findings.issues, findings.warnings))
    return Compiled(None if issues else plan, issues, warnings)


def _position(finding: Issue) -> int:
    """Findings come from several passes, but are read step by step."""
    step = _STEP_PATH.match(finding.path)
    return int(step[1]) if step else -1


def _compile(document: Json, limits: Limits, max_timeouts_s: Mapping[str, float], top: Place) -> Plan | None:
    definition = read_part(document, Definition, top)
    options = definition.options
    _check_concurrency(document, limits, top / "options" / "concurrency")
    options.concurrency = min(options.concurrency, limits.max_concurrency)
    lint_options(options, top / "options")
    triggers = _read_triggers(definition.triggers, top / "triggers")
    if (top / "steps").is_refused or top.is_refused:
        return None
    if len(definition.steps) > limits.max_steps:
        (top / "steps").refuse(
            f"has {len(definition.steps):,} steps, over the limit of {limits.max_steps:,} (max_steps); "
            "split the pipeline"
        )
        return None

    specs, places = _read_steps(definition.steps, top)
    topology = _link(specs, places)
    variables = [
        () if (p / "values").is_refused else s.variables() for s, p in zip(specs, places, strict=True)
    ]
    references = References([spec.id for spec in specs], variables, topology, top.findings)
    steps = []
    for index, (spec, place) in enumerate(zip(specs, places, strict=True)):
        site = Site(place, references, index, options.execution_timeout, limits.max_value_bytes)
        condition = _compile_condition(spec.condition, site)
        if type(spec) is not StepSpec:
            policy = Policy(tag_of(type(spec)), spec.retries, spec.timeout, spec.on_error == "continue")
            begin, dependents = spec.compile(site), topology.children[index]
            steps.append(PlannedStep(index, spec.id, policy, condition, begin, spec.takes_slot, dependents))
    lint_steps(specs, places, variables, topology, max_timeouts_s)
    output_site = Site(top, references, None, options.execution_timeout, limits.max_value_bytes)
    return Plan(
        name=definition.name,
        description=definition.description,
        source=encode(document),
        steps=steps,
        by_id={step.id: step for step in steps},
        dependency_counts=[len(parents) for parents in topology.parents],
        roots=[index for index, parents in enumerate(topology.parents) if not parents],
        output=_compile_output(definition.output, steps, output_site),
        options=options,
        policy=RunPolicy(options.max_events, options.execution_timeout, options.hold_turn),
        triggers=triggers,
        targets=frozenset(spec.target for spec in specs if isinstance(spec, PluginStep)),
    )


def _check_concurrency(document: Json, limits: Limits, place: Place) -> None:
    """Only a written value is refused. The default is lowered to the limit."""
    match document:
        case {"options": {"concurrency": int(concurrency)}} if concurrency > limits.max_concurrency:
            place.refuse(f"is over the limit (max_concurrency); use 1 to {limits.max_concurrency}")


def _read_triggers(raw_triggers: Sequence[Json], place: Place) -> list[TriggerSpec]:
    triggers = []
    for index, raw in enumerate(raw_triggers):
        if kind := find_kind(raw, TRIGGER_TYPES, "trigger", place / index):
            triggers.append(read_part(raw, kind, place / index))
            triggers[-1].check(place / index)
    return triggers


def _read_steps(raw_steps: Sequence[Json], top: Place) -> tuple[list[StepSpec], list[Place]]:
    """A step of unknown type is read as a bare `StepSpec`, so that its links are still checked."""
    specs, places = [], []
    for index, raw in enumerate(raw_steps):
        written_id = raw.get("id") if type(raw) is dict else None
        shown_id = written_id[:100] if type(written_id) is str else None  # Every finding repeats it.
        place = Place(top.findings, shown_id, f"steps[{index}]")
        kind = find_kind(raw, STEP_TYPES, "step", place)
        if type(raw) is dict:
            spec = read_part(raw, kind or StepSpec, place, ignore_unknown=kind is None)
            spec.id = place.path if place.step is None else place.step  # Never the stand-in for a bad id.
            specs.append(spec)
            places.append(place)
    return specs, places


def _link(specs: Sequence[StepSpec], places: Sequence[Place]) -> Topology:
    indexes: dict[str, int] = {}
    for index, spec in enumerate(specs):
        if (first := indexes.setdefault(spec.id, index)) != index:
            (places[index] / "id").refuse(
                f"'{spec.id}' is already the id of {places[first].path}; rename one"
            )
    listing = f"the steps are {list_some(indexes)}"
    for spec, place in zip(specs, places, strict=True):
        for position, name in enumerate(spec.depends_on):
            if name not in indexes:
                fix = place.findings.suggest(name, indexes, listing)
                (place / "dependsOn" / position).refuse(f"there is no step '{name[:64]}'; {fix}")
    topology = Topology([list({indexes[n] for n in spec.depends_on if n in indexes}) for spec in specs])
    for cycle in topology.cycles():
        spelt = " -> ".join(specs[index].id for index in cycle)
        (places[cycle[0]] / "dependsOn").refuse(
            f"makes a cycle, each step waiting for the next: {spelt}; remove one of these dependencies"
        )
    return topology


def _compile_condition(condition: str | bool | None, site: Site) -> Render | None:
    if isinstance(condition, str):
        return site.condition(condition)
    return None if condition is None else lambda _: condition


def _compile_output(output: Json, steps: Sequence[PlannedStep], site: Site) -> Render:
    def excuse(error: MissingPathError, scope: Scope) -> bool:
        return error.unreached or scope.state.first_failure is not None

    if output is not None:
        return site.template("output", output, excuse=excuse)
    terminals = [step.id for step in steps if not step.dependents]

    def terminal_outputs(scope: Scope) -> Json:
        states = scope.state.steps
        return {key: states[key].output for key in terminals if states[key].status is StepStatus.COMPLETED}

    return terminal_outputs
