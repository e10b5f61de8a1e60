"""The AI facade's typed answers."""

import dataclasses
import enum
import json
from typing import Any, Literal

import jsonschema
import msgspec
import pydantic
import pytest

from stepwell.errors import InvalidError, NonRetryableError
from stepwell.facades.ai import NoAnswerError
from tests.facades.model_server import for_providers


class Domain(enum.Enum):
    SOFTWARE = "software"
    GENERAL = "general"


@dataclasses.dataclass
class Tool:
    name: str
    domain: Domain


class Link(msgspec.Struct, rename="camel"):
    source_url: str
    note: str | None = None


class Licence(pydantic.BaseModel):
    name: str = pydantic.Field(min_length=2)


class Project(pydantic.BaseModel):
    licence: Licence
    domain: Domain


class Topic(msgspec.Struct):
    parts: list["Topic"]


TOOL = {"name": "Qdrant", "domain": "software"}
PROJECT = {"licence": {"name": "MIT"}, "domain": "general"}
SHAPES = [
    (Tool, TOOL, Tool("Qdrant", Domain.SOFTWARE)),
    (Link, {"sourceUrl": "a", "note": None}, Link("a")),
    (Project, PROJECT, Project(**PROJECT)),
    (list[Tool], {"answer": [TOOL]}, [Tool("Qdrant", Domain.SOFTWARE)]),
    (list[Project], {"answer": [PROJECT]}, [Project(**PROJECT)]),
    (Domain, {"answer": "general"}, Domain.GENERAL),
    (Literal[1, 2], {"answer": 2}, 2),
    (bool, {"answer": False}, False),
]


@for_providers()
async def test_each_kind_of_shape_is_enforced_shown_to_the_model_and_decoded(ai, server, dialect):
    for shape, answer, value in SHAPES:
        server.will(json.dumps(answer))

        assert await ai.ask_for(shape, "Tell me", instructions="Be exact.") == value

        instructions = dialect.instructions(server.sent[-1])
        assert instructions.startswith("Be exact.")
        for schema in (dialect.schema(server.sent[-1]), json.loads(instructions.splitlines()[-1])):
            assert schema["type"] == "object"
            jsonschema.validate(answer, schema)
    assert len(server.sent) == len(SHAPES)


@for_providers()
async def test_a_recursive_shape_works_even_where_it_cannot_be_enforced(ai, server):
    server.will('{"parts": [{"parts": []}]}')

    assert await ai.ask_for(Topic, "Outline") == Topic([Topic([])])
    assert len(server.sent) == 1


@for_providers()
async def test_a_request_that_is_refused_for_another_cause_is_not_sent_again_without_its_schema(ai, server):
    server.will(server.fail(401))

    with pytest.raises(NonRetryableError, match="refused the API key"):
        await ai.ask_for(int, "Count")
    assert len(server.sent) == 1


@for_providers("anthropic")
@pytest.mark.parametrize("shape", [dict[str, int], Any])
async def test_a_mapping_is_not_put_under_a_strict_mode_that_would_empty_it(ai, server, dialect, shape):
    server.will('{"answer": {"a": 1}}')

    assert await ai.ask_for(shape, "Count") == {"a": 1}
    assert dialect.schema(server.sent[0]) is None


@for_providers("anthropic")
async def test_a_model_that_cannot_enforce_a_schema_is_still_shown_it(server, dialect):
    server.will(f"Here it is:\n```json\n{json.dumps(TOOL)}\n```")

    assert await server.facade(model="home-made").ask_for(Tool, "One") == Tool("Qdrant", Domain.SOFTWARE)
    assert dialect.schema(server.sent[0]) is None
    assert '"software"' in dialect.instructions(server.sent[0])


@for_providers("openai", "openai-compatible")
@pytest.mark.parametrize(
    ("status", "said"),
    [
        (400, {"message": "This response_format type is unavailable now"}),
        (422, {"message": "response_format.type `json_schema` is unavailable now"}),
        (400, {"message": "Failed to generate JSON.", "code": "json_validate_failed"}),
        (400, {"code": "json_validate_failed", "failed_generation": "{name: Guardrails AI"}),
        (422, {"detail": [{"msg": "Extra inputs are not permitted", "input": "List content filters"}]}),
    ],
)
async def test_a_service_that_takes_no_schema_is_asked_without_one(ai, server, dialect, status, said):
    server.will(server.send(status, {"error": said}), '{"answer": 3}')

    assert [await ai.ask_for(int, "Count"), await ai.ask_for(int, "Again")] == [3, 3]
    assert [bool(dialect.schema(sent)) for sent in server.sent] == [True, False, False]
    assert '"answer"' in dialect.instructions(server.sent[1])


@for_providers()
async def test_a_malformed_answer_is_sent_back_with_its_fault_and_is_paid_for(ai, server):
    server.will("Certainly!", '{"name": "Qdrant", "domain": "cookery"}', json.dumps(TOOL))

    assert await ai.ask_for(Tool, "One") == Tool("Qdrant", Domain.SOFTWARE)
    assert "Certainly!" in str(server.sent[1])
    assert "$.domain" in str(server.sent[2])
    assert [(usage.calls, usage.input_tokens) for usage in server.metrics.ai_usage] == [(3, 3000)]


async def test_three_malformed_answers_fail_with_the_last_fault(ai, server):
    server.will(json.dumps({**PROJECT, "licence": {"name": "x"}}))

    with pytest.raises(NoAnswerError, match=r"(?s)gave 3 answers that do not fit.*at least 2 characters"):
        await ai.ask_for(Project, "One")

    assert server.metrics.ai_usage[0].calls == len(server.sent) == 3


async def test_a_type_with_no_json_form_is_refused(ai, server):
    with pytest.raises(InvalidError, match="a model cannot be asked for <class 'complex'>"):
        await ai.ask_for(complex, "One")

    assert server.requests == []
