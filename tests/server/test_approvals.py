"""The routes of approvals, and the page that their links lead to."""

import base64
import hashlib
import re

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from stepwell import Engine, create_app
from stepwell.server.listener import bind, serving, url_of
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
    token = (await asked.engine.tokens.create("finance", "workflows")).token

    for body in ({"approved": True, "by": "director"}, {"approved": "false"}, {}):
        assert (await ask(asked, f"POST {GATE}", token=token, json=body)).status == 400
    answer = await ask(asked, f"POST {GATE}?by=director", token=token, json={"approved": True})
    again = await ask(asked, f"POST {GATE}", json={"approved": False})

    assert (answer.json["status"], answer.json["by"]) == ("approved", "finance")
    assert (again.status, "already approved by finance" in again.message) == (409, True)


@sqlite_only
async def test_the_page_is_the_same_for_every_link_and_no_read_decides(asked):
    page = await ask(asked, "GET /approvals/r/gate", token=None)

    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert page.text == (await ask(asked, "GET /approvals/%3Cb%3E/none?dbName=x&utm=1", token=None)).text
    for line in (f"{verb} {path}" for verb in ("GET", "HEAD") for path in ("/approvals/r/gate", GATE)):
        assert (await ask(asked, line, json={"approved": True})).status == 200
    assert (await asked.engine.approvals.get("r", "gate")).status == "pending"


@sqlite_only
async def test_the_page_runs_only_its_own_script_writes_no_markup_and_cannot_be_framed(server):
    page = await ask(server, "GET /approvals/r/gate", token=None)
    policy = dict(rule.split(" ", 1) for rule in page.headers["content-security-policy"].split("; "))

    for tag in ("script", "style"):
        text = re.search(rf"<{tag}.*?>(.*)</{tag}>", page.text, re.DOTALL)[1]
        digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        assert policy.pop(f"{tag}-src") == f"'sha256-{digest}'"
    assert policy == {
        **dict.fromkeys(("default-src", "base-uri", "form-action", "frame-ancestors"), "'none'"),
        "connect-src": "'self'",
        "require-trusted-types-for": "'script'",
    }


async def test_a_link_leads_to_the_page_under_a_prefix_whatever_its_ids_hold(db_file):
    tell = step("tell", "set", values={"link": "{{links.gate}}"})
    each = step("each", "map", items=[1], steps=[tell, *GATED["steps"]])
    with bind("127.0.0.1", 0) as listening:
        engine = Engine(db_file, db_name="team", public_url=f"{url_of(listening)}/flows")
        outer = Starlette(routes=[Mount("/flows", app := create_app(engine))])
        outer.close = app.close
        async with engine, serving(outer, listening) as outer.url:
            await engine.pipelines.run(pipeline(each), run_id="a/b é")
            await parked(engine, "a/b é", "approval")
            [told] = [e for e in await engine.workflow.events("a/b é") if e.type == "step_completed"]
            path = told.data["output"]["link"].removeprefix(outer.url)

            assert path == "/flows/approvals/a%2Fb%20%C3%A9/each%5B0%5D.gate?dbName=team"
            assert "Stepwell approval" in (await ask(outer, f"GET {path}", token=None)).text
