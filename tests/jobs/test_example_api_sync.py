"""Runs the "paginated API sync" example."""

import asyncio
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from aiohttp import web

from stepwell import Engine
from tests.building import finish, parked, until
from tests.jobs.killing import node_to_kill
from tests.runtime.processes import LEASE_S

EXAMPLES = Path(__file__).parents[2] / "examples"
DEFINITION = yaml.safe_load((EXAMPLES / "api-sync.yaml").read_text("utf-8"))
PAGES, TOKEN = 20, "crm-token-0123"


@pytest.fixture
def crm(mock, monkeypatch):
    """A mock CRM. `once` maps a page to a handler that replaces the first reply for that page."""
    crm = SimpleNamespace(asked=[], asked_s={}, once={})

    async def contacts(request):
        page = int(request.query.get("cursor", 0))
        crm.asked.append(page)
        crm.asked_s[page] = time.time()
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return web.Response(status=401)
        if instead := crm.once.pop(page, None):
            return await instead()
        rows = [{"id": page * 3 + n, "page": page} for n in range(3)]
        return web.json_response({"contacts": rows, "next": str(page + 1) if page + 1 < PAGES else None})

    mock.routes["contacts"] = contacts
    monkeypatch.setenv("STEPWELL_SECRET_CRM_URL", mock.url)
    monkeypatch.setenv("STEPWELL_SECRET_CRM_TOKEN", TOKEN)
    return crm


async def test_a_kill_costs_one_page_and_loses_no_contact(crm, db, tmp_path):
    crm.once[8] = asyncio.Future
    async with node_to_kill(db, tmp_path) as observer:
        await observer.pipelines.run(DEFINITION, run_id="r")
        await until(lambda: 8 in crm.asked)
    async with Engine(db, lease=LEASE_S) as engine:
        run, kept = await engine.workflow.wait("r"), await engine.records.list("contacts", limit=1000)

    assert run.output == {"lastPage": PAGES - 1}
    assert crm.asked == sorted([*range(PAGES), 8])
    assert sorted((int(row["id"]), row["page"]) for row in kept) == [(n, n // 3) for n in range(PAGES * 3)]


async def test_no_request_comes_before_its_retry_after_though_the_node_is_killed(crm, db, tmp_path):
    async def refuse():
        return web.Response(status=429, headers={"Retry-After": "3600"})

    crm.once[2] = refuse
    async with node_to_kill(db, tmp_path) as observer:
        await observer.pipelines.run(DEFINITION, run_id="r")
        await parked(observer, "r", on="retry")
    async with Engine(db) as engine:
        await engine.idle()
        (wait,) = (await engine.workflow.get("r")).waiting_on

    assert crm.asked == [0, 1, 2]
    assert wait.until.timestamp() >= crm.asked_s[2] + 3600


async def test_the_sync_goes_on_once_the_retry_after_has_passed(crm, engine):
    refused_s = []

    async def refuse():
        refused_s.append(time.time())
        return web.Response(status=503, headers={"Retry-After": "0.6"})

    crm.once[2] = refuse

    assert (await finish(engine, DEFINITION)).status == "completed"
    assert crm.asked_s[2] >= refused_s[0] + 0.6


async def test_a_401_is_not_retried(crm, engine, monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_CRM_TOKEN", "an-expired-token")

    assert "HTTP 401" in (await finish(engine, DEFINITION)).error
    assert crm.asked == [0]
