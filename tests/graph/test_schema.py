import json

import pytest
from jsonschema import Draft202012Validator

from stepwell.graph.compiler import compile_definition
from stepwell.graph.definition.steps import STEP_TYPES
from stepwell.graph.definition.top_level import json_schema
from tests.graph.definitions import EVERY_FIELD, ROOT, changed, positions, shipped_definitions
from tests.kernel.harness import LIMITS

SCHEMA = json_schema()
VALIDATOR = Draft202012Validator(SCHEMA)
FIELDS = [
    path
    for path in positions(EVERY_FIELD)
    if isinstance(path[-1], str) and (len(path) in (1, 3) or path[0] == "options")
]


def test_the_published_schema_is_valid_and_current():
    Draft202012Validator.check_schema(SCHEMA)

    published = json.loads((ROOT / "docs/pipeline.schema.json").read_text("utf-8"))
    assert published == SCHEMA, "run: stepwell schema > docs/pipeline.schema.json"


def test_the_schema_and_the_compiler_accept_every_definition_that_we_ship():
    for name, definition in {"every field": EVERY_FIELD, **shipped_definitions()}.items():
        assert [error.message for error in VALIDATOR.iter_errors(definition)] == [], name
        assert compile_definition(definition, LIMITS, {}).issues == [], name


@pytest.mark.parametrize("path", FIELDS, ids=lambda path: ".".join(map(str, path)))
def test_the_schema_and_the_compiler_refuse_any_misspelt_field(path):
    definition = changed(EVERY_FIELD, path, lambda part, key: part.update({f"{key}x": part.pop(key)}))
    advice = "needs a type" if path[-1] == "type" else f"did you mean '{path[-1]}'?"

    assert not VALIDATOR.is_valid(definition)
    assert any(advice in issue.message for issue in compile_definition(definition, LIMITS, {}).issues)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("name",), "p\n"),
        (("steps",), []),
        (("steps", 0, "id"), "a b"),
        (("steps", 0, "type"), "shell"),
        (("steps", 0, "retries"), 101),
        (("steps", 0, "timeout"), 0),
        (("steps", 4, "method"), "FETCH"),
        (("triggers", 1, "actions"), ["insert"]),
        (("options", "concurrency"), 0),
    ],
)
def test_the_schema_and_the_compiler_refuse_the_same_values(path, value):
    definition = changed(EVERY_FIELD, path, lambda part, key: part.update({key: value}))

    assert not VALIDATOR.is_valid(definition)
    assert compile_definition(definition, LIMITS, {}).plan is None


def test_an_editor_finds_a_description_of_every_object_and_field():
    for name, part in {"Definition": SCHEMA, **SCHEMA["$defs"]}.items():
        assert part["description"], name
        assert [field for field, about in part["properties"].items() if "description" not in about] == [], (
            name
        )


def test_an_editor_can_offer_the_choices():
    http = SCHEMA["$defs"]["HttpStep"]["properties"]

    assert set(SCHEMA["$defs"]["Step"]["properties"]["type"]["enum"]) == set(STEP_TYPES)
    assert set(http["onError"]["enum"]) == {"fail", "continue"}
    assert "PATCH" in http["method"]["anyOf"][0]["enum"]
