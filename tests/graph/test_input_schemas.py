"""Schemas and values that could exhaust the validator's stack or memory."""

import functools
import sys

import pytest

from stepwell import Engine, InvalidError, QueueFullError, schema_checks
from stepwell.core.values import encode
from stepwell.schema_checks import require_fit
from tests.building import pipeline, step


async def test_a_chain_of_references_that_would_overflow_the_stack_is_invalid():
    links = {f"d{n}": {"$ref": f"#/$defs/d{n + 1}", "unevaluatedProperties": False} for n in range(2500)}
    schema = {"$ref": "#/$defs/d0", "$defs": links | {"d2500": {}}}
    definition = pipeline(step("a", "set", values={}), inputSchema=schema)
    (issue,) = (await Engine(":memory:").pipelines.validate(definition)).issues

    assert "more than 1,000 objects" in issue.message


def doubling(levels, **beside):
    """Return a schema in which each level applies the next level twice."""
    links = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2, **beside} for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": links | {f"d{levels}": {"type": "object"}}}


async def faults(value, schema):
    try:
        await require_fit(value, encode(schema), "input")
    except InvalidError as refusal:
        return refusal.issues or refusal.message
    return []


@pytest.mark.parametrize(
    ("schema", "advice"),
    [
        (doubling(40, unevaluatedProperties=False), "combines too many schemas"),
        ({"allOf": [{"pattern": f"\\p{{L}}{{{n}}}"} for n in range(100, 300)]}, "too large to compile"),
    ],
)
async def test_a_schema_that_would_take_long_to_compile_is_invalid(schema, advice):
    definition = pipeline(step("a", "set", values={}), inputSchema=schema)
    (issue,) = (await Engine(":memory:").pipelines.validate(definition)).issues

    assert advice in issue.message


async def test_the_faults_of_a_long_value_are_located():
    schema = {"items": {"type": "string"}}

    assert [fault.path for fault in await faults(["right"] * 60_000 + [0], schema)] == ["input[60000]"]
    assert await faults(["right"] * 60_000, schema) == []


async def test_a_typo_deep_in_recursive_alternatives_is_refused_and_the_mended_value_is_not():
    def nested(op):
        return functools.reduce(lambda inner, _: {"args": [inner], "op": "and"}, range(30), {"op": op})

    choices = [
        {"properties": {"args": {"items": {"$ref": "#"}}, "op": {"const": op}}} for op in ("and", "or", "not")
    ]

    assert [fault.path for fault in await faults(nested("typo"), {"oneOf": choices})] == ["input"]
    assert await faults(nested("or"), {"oneOf": choices}) == []


async def test_a_check_that_would_never_end_is_stopped(monkeypatch):
    monkeypatch.setattr(schema_checks, "_MAX_CPU_S", 1)

    assert "takes more than 1 s" in await faults({}, doubling(60))


@pytest.fixture(params=["frozen", "embedded", "missing", "killed", "starved"])
def no_process(request, monkeypatch, tmp_path):
    """Make the validation process fail, in each way that is unrelated to the value being checked."""
    program = tmp_path / ("uwsgi" if request.param == "embedded" else "python")
    ready = f"printf '{schema_checks._READY.decode()}'"
    scripts = {"killed": f"{ready}; kill -9 $$", "starved": f"{ready}; exec sleep 60"}
    if request.param != "missing":
        program.write_text(f"#!/bin/sh\n{scripts.get(request.param, f'touch {tmp_path}/ran')}\n")
        program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setattr(sys, "frozen", request.param == "frozen", raising=False)
    monkeypatch.setattr(schema_checks, "_MAX_WALL_S", 0.1)
    yield
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it runs shell scripts")
async def test_ordinary_input_is_judged_where_no_process_can_check_it(no_process):
    schema = {"items": {"type": "string", "pattern": "^[a-z]{1,200}$"}}

    assert await faults(["word"] * 50_000, schema) == []
    assert [fault.path for fault in await faults(["word"] * 500 + [1], schema)] == ["input[500]"]
    with pytest.raises(QueueFullError, match="needs a process of its own"):
        await faults({}, doubling(60))


async def test_what_an_interpreter_prints_as_it_starts_is_not_taken_for_a_finding(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import atexit; print('hi'); atexit.register(print, 'bye')")
    monkeypatch.syspath_prepend(tmp_path)

    assert await faults({}, {"$ref": "#a", "$defs": {"a": {"$anchor": "a"}}}) == []


@pytest.mark.parametrize("draft", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
@pytest.mark.parametrize(
    ("format", "good", "bad"),
    [
        ("date", "2024-02-29", "2023-02-29"),
        ("email", "ada@example.com", "ada"),
        ("uuid", "00000000-0000-4000-8000-000000000000", "0"),
    ],
)
async def test_a_known_format_is_enforced_and_any_other_is_only_a_note(draft, format, good, bad):
    assert await faults(good, draft | {"format": format}) == []
    assert [format in fault.message for fault in await faults(bad, draft | {"format": format})] == [True]
    assert await faults(bad, draft | {"format": "password"}) == []
