"""Runs the "AI enrichment" example."""

import asyncio
import json
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from stepwell import Engine
from tests.building import finish, until
from tests.facades.dialects import DIALECTS
from tests.facades.model_server import KEY, ModelServer
from tests.jobs.killing import node_to_kill
from tests.runtime.processes import LEASE_S
from tests.server.asking import sqlite_only

EXAMPLES = Path(__file__).parents[2] / "examples"
DEFINITION = yaml.safe_load((EXAMPLES / "ai-enrichment.yaml").read_text("utf-8"))
IN_FLIGHT = DEFINITION["steps"][0]["concurrency"]
OPENAI = DIALECTS["openai"]


def rows(count):
    return {"rows": [{"id": n, "text": str(n)} for n in range(count)]}


@pytest.fixture
def model(mock, monkeypatch):
    """A model that never answers for the rows in `held`, and refuses the rows in `refused`."""
    model = SimpleNamespace(asked=Counter(), held=(), refused=())

    async def label(request):
        sent = await request.json()
        model.asked[row := int(sent["messages"][-1]["content"])] += 1
        if row in model.held:
            await asyncio.Future()
        text = json.dumps({"mood": "good", "topic": f"topic {row}"})
        return OPENAI.answer(sent, text, "content_filter" if row in model.refused else "stop")

    (server := ModelServer(mock, OPENAI, None)).will(label)
    monkeypatch.setenv("STEPWELL_AI_PROVIDER", "openai")
    monkeypatch.setenv("STEPWELL_AI_MODEL", OPENAI.model)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    return model


@sqlite_only
async def test_after_a_kill_only_the_rows_in_flight_are_asked_twice(model, db, tmp_path):
    model.held = range(30, 50)
    async with node_to_kill(db, tmp_path) as observer:
        await observer.pipelines.run(DEFINITION, rows(50), run_id="r")
        await until(lambda: len(model.asked) == 30 + IN_FLIGHT)
    model.held = ()
    async with Engine(db, lease=LEASE_S) as engine:
        run = await engine.workflow.wait("r")

    assert run.output["rows"] == [{"id": n, "mood": "good", "topic": f"topic {n}"} for n in range(50)]
    assert model.asked == Counter([*range(50), *range(30, 30 + IN_FLIGHT)])
    assert run.steps["rows"].metrics.cost == pytest.approx(50 * OPENAI.cost)


async def test_a_row_that_the_model_refuses_is_null_and_is_counted(model, db_file):
    model.refused = [1]
    async with Engine(db_file) as engine:
        run = await finish(engine, DEFINITION, rows(3))

    assert [row and row["id"] for row in run.output["rows"]] == [0, None, 2]
    assert run.steps["rows"].metrics.ai_usage[0].calls == 3


async def test_a_retry_asks_only_about_the_rows_that_failed_and_says_first_what_they_cost(model, db):
    model.refused = range(5, 100, 10)
    async with Engine(db) as engine:
        first = await finish(engine, DEFINITION, rows(100))
        model.refused, model.asked = (), Counter()
        plan = await engine.workflow.plan_retry(first.run_id)
        run = await engine.workflow.wait((await engine.workflow.retry(first.run_id)).run_id)

    assert (model.asked, [row["id"] for row in run.output["rows"]]) == (
        Counter(range(5, 100, 10)),
        [*range(100)],
    )
    assert (len(plan.steps), plan.reused, plan.cost) == (10, 90, pytest.approx(10 * OPENAI.cost))
    assert run.steps["rows"].metrics.cost == pytest.approx(10 * OPENAI.cost)
