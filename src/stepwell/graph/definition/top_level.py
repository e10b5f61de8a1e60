"""The top level of a definition, and the JSON Schema that is generated from it."""

import functools
import operator
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec

from stepwell.core.durations import MAX_DURATION_MS
from stepwell.core.names import NAME_PATTERN, NAME_RULE
from stepwell.core.values import Json
from stepwell.graph.definition.fields import Part, doc
from stepwell.graph.definition.findings import Location
from stepwell.graph.definition.steps import STEP_TYPES, UNDO_TYPES
from stepwell.graph.definition.steps.base import NOT_IN_UNDO, Description, Steps, Ui
from stepwell.graph.definition.triggers import TRIGGER_TYPES
from stepwell.kernel.budget import Budget, Dollars, Tokens
from stepwell.kernel.operations import RunPolicy

_DEFAULTS = RunPolicy()
_TRIGGERS = doc(
    "Up to 100 things that start runs, besides people and programs.",
    [{"type": "cron", "schedule": "0 9 * * *"}],
    max_length=100,
)


class BudgetOption(Part, kw_only=True):
    """A cap on the model calls of a run and its children. At the cap, the run waits."""

    dollars: Annotated[Dollars | None, doc("In US dollars.", 5)] = None
    tokens: Annotated[Tokens | None, doc("Input and output tokens together.", 1_000_000)] = None

    def compile(self, location: Location) -> Budget:
        is_faulty = any(each.is_refused for each in (location, location / "dollars", location / "tokens"))
        if self.dollars is None and self.tokens is None and not is_faulty:
            location.refuse('needs dollars, tokens or both, such as {"dollars": 5}')
        return Budget(self.dollars, self.tokens)


class Options(Part, kw_only=True):
    """Limits on the pipeline's runs."""

    concurrency: Annotated[int, doc("The steps of one run that may execute at once.", 8, ge=1)] = 4
    max_concurrent_runs: Annotated[
        int, doc("The runs of this pipeline that may execute at once.", 8, ge=1, le=1_000_000)
    ] = 1
    concurrency_key: Annotated[
        str | None,
        doc(
            "A template over input and trigger. maxConcurrentRuns then counts for each value.",
            "{{input.customer}}",
        ),
    ] = None
    hold_turn: Annotated[
        bool | None,
        doc("Whether a parked run keeps later runs waiting. By default, only with a concurrencyKey."),
    ] = None
    max_events: Annotated[
        int, doc("The step, wait and signal events after which a run fails.", 10_000, ge=1, le=1_000_000_000)
    ] = _DEFAULTS.max_events
    execution_timeout: Annotated[
        int, doc("The milliseconds that a run may last from its start.", 3_600_000, ge=1, le=MAX_DURATION_MS)
    ] = _DEFAULTS.execution_timeout_ms
    budget: Annotated[
        BudgetOption | None, doc("What a run and its children may spend on model calls.", {"dollars": 5})
    ] = None


class Definition(Part, kw_only=True):
    """A Stepwell pipeline."""

    name: Annotated[str, doc(f"The pipeline's name: {NAME_RULE}.", "my-pipeline", pattern=NAME_PATTERN)]
    steps: Steps
    triggers: Annotated[tuple[Any, ...], _TRIGGERS] = ()
    output: Annotated[
        dict[str, Any] | None,
        doc("The run's output, as an object of templates.", {"count": "{{steps.fetch.output.count}}"}),
    ] = None
    input_schema: Annotated[
        dict[str, Any] | None,
        doc(
            "A JSON Schema that the input must fit before a run exists.",
            {"type": "object", "required": ["id"]},
        ),
    ] = None
    on_failure: Annotated[
        Annotated[str, doc(NAME_RULE, pattern=NAME_PATTERN)] | None,
        doc("The pipeline to start when a run fails. Its input is {run, error}.", "alert"),
    ] = None
    options: Annotated[Options, doc("Limits on the pipeline's runs.")] = msgspec.field(
        default_factory=Options
    )
    enabled: Annotated[bool, doc("Whether triggers and other pipelines may start it.")] = True
    description: Description = None
    ui: Ui = None
    schema: Annotated[str | None, doc("Where editors find this schema.")] = msgspec.field(
        default=None, name="$schema"
    )


def without_layout(part: Json) -> Json:
    """Return a valid definition, or one of its steps, without the `ui` fields that only editors use."""
    if type(part) is not dict:
        return part
    kept = {key: value for key, value in part.items() if key != "ui"}
    return kept | {"steps": list(map(without_layout, part["steps"]))} if "steps" in part else kept


def called_pipelines(part: Json) -> set[str]:
    """The pipelines that a valid definition starts: in a step at any depth, or as its `onFailure`."""
    name = part["name"] if part.get("type") == "pipeline" else part.get("onFailure")
    return ({name} if name else set()).union(*map(called_pipelines, part.get("steps", ())))


def handlers_first(definitions: Iterable[Json]) -> list[Json]:
    """Valid definitions in an order that can be stored: each after its `onFailure`, if that is among them."""
    left, ordered = {definition["name"]: definition for definition in definitions}, []
    for name in list(left):
        chain = []
        while name in left:
            chain.append(left.pop(name))
            name = chain[-1].get("onFailure")
        ordered += reversed(chain)
    return ordered


def json_schema() -> Json:
    step, trigger = (functools.reduce(operator.or_, kinds.values()) for kinds in (STEP_TYPES, TRIGGER_TYPES))
    (_, step_schema, trigger_schema), parts = msgspec.json.schema_components([Definition, step, trigger])
    schema = parts.pop("Definition")
    parts["Step"] = _one_of(step_schema, parts, "step")
    undos = {f"{tag.title()}Undo": _as_undo(parts[kind.__name__]) for tag, kind in UNDO_TYPES.items()}
    for part in [schema, *(parts[kind.__name__] for kind in STEP_TYPES.values())]:
        if "steps" in part["properties"]:
            part["properties"]["steps"]["items"] = {"$ref": "#/$defs/Step"}
        if "undo" in part["properties"]:
            part["properties"]["undo"]["anyOf"] = [{"$ref": "#/$defs/Undo"}, {"type": "null"}]
    parts |= undos
    parts["Undo"] = _one_of({"anyOf": [{"$ref": f"#/$defs/{name}"} for name in undos]}, parts, "undo")
    schema["properties"]["triggers"]["items"] = _one_of(trigger_schema, parts, "trigger")
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "$defs": parts}
    return msgspec.json.decode(msgspec.json.encode(schema))


def _as_undo(step: Json) -> Json:
    properties = {name: field for name, field in step["properties"].items() if name not in NOT_IN_UNDO}
    required = [name for name in step["required"] if name in properties]
    return {
        **step,
        "title": step["title"].replace("Step", "Undo"),
        "properties": properties,
        "required": required,
    }


def _one_of(union: Json, parts: dict[str, Json], what: str) -> Json:
    """Lists the types beside the alternatives, so that an editor offers them before one is chosen."""
    tags = []
    for alternative in union["anyOf"]:
        part = parts[alternative["$ref"].rpartition("/")[2]]
        part["properties"]["type"]["description"] = part["description"]
        tags += part["properties"]["type"]["enum"]
    tag = {"description": f"The kind of {what}.", "enum": tags}
    about = {"description": f"Any {what}.", "type": "object", "required": ["type"]}
    return {**about, "properties": {"type": tag}, "anyOf": union["anyOf"]}
