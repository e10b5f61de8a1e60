"""Steps that set the same variable cause a warning, unless their conditions are mutually exclusive."""

import pytest

from stepwell import Engine
from tests.building import pipeline, step

BOTH = "{{input.a}} > 1 and {{input.b}}"


@pytest.mark.parametrize(
    ("one", "other", "other_after", "are_exclusive"),
    [
        ("{{vars.n}} > 100", "{{vars.n}} <= 100", "start", True),
        ("{{vars.n}} == 1", "not {{vars.n}} == 1", "start", True),
        ("{{vars.n}} > 100", "{{vars.n}} <= 100", "again", False),
        (BOTH, f"not ({BOTH})", "start", True),
        (BOTH, f"not {BOTH}", "start", False),
        ("({{input.a}}) or ({{input.b}})", "not ({{input.a}}) or ({{input.b}})", "start", False),
    ],
)
async def test_an_if_and_its_else_may_set_one_variable(db_file, one, other, other_after, are_exclusive):
    definition = pipeline(
        step("start", "set", values={"n": "{{input.n}}"}),
        step("again", "set", ["start"], values={"n": "{{input.m}}"}),
        step("if", "set", ["start"], condition=one, values={"size": 1}),
        step("else", "set", [other_after], condition=other, values={"size": 2}),
    )
    validation = await Engine(db_file).pipelines.validate(definition)

    assert (validation.valid, len(validation.warnings)) == (True, 0 if are_exclusive else 1)
