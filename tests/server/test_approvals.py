"""The routes of approvals."""

import pytest

from tests.building import parked, pipeline, step
from tests.server.asking import RUNS, ask, sqlite_only

GATED = pipeline(step("gate", "approval", message="Pay {{input}}?"))
GATE = f"{RUNS}/r/approvals/gate"


@pytest.fixture
async def asked(server):
    await server.engine.pipelines.run(GATED, "a-private-sum", run_id="r")
    await parked(server.engine, "r", "approval")
    return server


@sqlite_only
async def test_the_answer_is_recorded_under_the_tokens_name_whatever_the_request_says(asked):
    token = (await asked.engine.tokens.create("finance", "approver")).token

    for body in ({"approved": True, "by": "director"}, {"approved": "false"}, {}):
        assert (await ask(asked, f"POST {GATE}", token=token, json=body)).status == 400
    assert (await ask(asked, f"POST {GATE}?by=director", token=token, json={"approved": True})).status == 400
    answer = await ask(asked, f"POST {GATE}", token=token, json={"approved": True})
    again = await ask(asked, f"POST {GATE}", json={"approved": False})

    assert (answer.json["status"], answer.json["by"]) == ("approved", "finance")
    assert (again.status, "already approved by finance" in again.message) == (409, True)


@sqlite_only
async def test_a_get_request_never_decides_an_approval(asked):
    for line in (f"{verb} {path}" for verb in ("GET", "HEAD") for path in ("/approvals/r/gate", GATE)):
        assert (await ask(asked, line, json={"approved": True})).status == 200
    assert (await asked.engine.approvals.get("r", "gate")).status == "pending"
