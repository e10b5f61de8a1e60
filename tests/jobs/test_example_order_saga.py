"""Runs the "order saga" example."""

import asyncio
import copy
from collections import defaultdict
from pathlib import Path

import pytest
import yaml
from aiohttp import web

from stepwell import Engine
from tests.building import until
from tests.jobs.killing import node_to_kill
from tests.runtime.processes import LEASE_S

EXAMPLES = Path(__file__).parents[2] / "examples"
DEFINITION = yaml.safe_load((EXAMPLES / "order-saga.yaml").read_text("utf-8"))
IMPATIENT = copy.deepcopy(DEFINITION) | {"name": "impatient"}
IMPATIENT["steps"][1] |= {"timeout": 1.5, "retries": 0}

THINGS = ["reservations", "charges", "shipments"]
RESERVE, CHARGE, SHIP = [f"PUT {thing}" for thing in THINGS]
RELEASE, REFUND = [f"DELETE {thing}" for thing in THINGS[:2]]
# For each story: the status that its runs end with, and the requests at which they may be killed.
STORIES = {
    "smooth": ("completed", [RESERVE, CHARGE, SHIP]),
    "cancelled": ("cancelled", [RESERVE, CHARGE, SHIP]),
    "declined": ("failed", [RESERVE, CHARGE, RELEASE]),
    "unshippable": ("failed", [RESERVE, CHARGE, SHIP, REFUND, RELEASE]),
    "silent": ("failed", [RESERVE, REFUND, RELEASE]),
    "broken": ("failed", [RESERVE, REFUND]),
}
REFUSALS = {("declined", CHARGE): 402, ("unshippable", SHIP): 422}


class Shop:
    """The mock services.

    A run's id begins with its story. A `silent` charge takes effect without a reply, and a `broken` charge
    takes effect but returns a 500.
    """

    def __init__(self):
        self.ledger = defaultdict(list)
        self.holds = {}
        """For each run, the request to leave unanswered, and whether to hold it before or after
        its effect.
        """

    async def handle(self, request):
        _, thing, run_id = request.path.split("/")
        asked, story, entries = f"{request.method} {thing}", run_id.partition("-")[0], self.ledger[run_id]
        await self._hold(run_id, asked, "before")
        status = REFUSALS.get((story, asked), 200 if f"PUT {thing}" in [asked, *entries] else 404)
        if status == 200 and asked not in entries:
            entries.append(asked)
        await self._hold(run_id, asked, "after")
        if (story, asked) == ("silent", CHARGE):
            await asyncio.Future()
        return web.json_response({}, status=500 if (story, asked) == ("broken", CHARGE) else status)

    async def _hold(self, run_id, *boundary):
        if self.holds.get(run_id) == boundary:
            del self.holds[run_id]
            await asyncio.Future()


@pytest.fixture
def shop(mock, monkeypatch):
    shop = Shop()
    mock.routes |= dict.fromkeys(THINGS, shop.handle)
    monkeypatch.setenv("STEPWELL_SECRET_SHOP_URL", mock.url)
    return shop


async def begin_to_cancel(engine, run_id):
    """Begin cancelling a run. It cannot end yet, because its undos wait for the request in flight."""

    async def is_unwinding():
        return any(event.type == "run_unwinding" for event in await engine.workflow.events(run_id))

    cancelling = asyncio.create_task(engine.workflow.cancel(run_id))
    await until(is_unwinding)
    cancelling.cancel()
    await asyncio.wait([cancelling])


async def test_killed_at_every_boundary_the_ledger_ends_all_done_or_all_undone(shop, db, tmp_path):
    """One order waits at each boundary, so a single kill tests them all."""
    runs = {}
    async with node_to_kill(db, tmp_path) as observer:
        await observer.pipelines.apply(DEFINITION)
        await observer.pipelines.apply(IMPATIENT)
        for story, (_, requests) in STORIES.items():
            for boundary in [(asked, when) for asked in requests for when in ("before", "after")]:
                run_id = "-".join([story, *boundary]).replace(" ", "-")
                runs[run_id], shop.holds[run_id] = story, boundary
                order = {"order": run_id, "sku": "kettle", "cents": 2500}
                name = "impatient" if story in ("silent", "broken") else "order-saga"
                await observer.pipelines.run(name, order, run_id=run_id)
        await until(lambda: not shop.holds)
        for run_id in [run_id for run_id, story in runs.items() if story == "cancelled"]:
            await begin_to_cancel(observer, run_id)
    async with Engine(db, lease=LEASE_S) as engine:
        ends = {run_id: await engine.workflow.wait(run_id) for run_id in runs}

    for run_id, story in runs.items():
        entries = shop.ledger[run_id]
        done = [entry for entry in entries if entry.startswith("PUT")]
        undone = [] if story == "smooth" else [entry.replace("PUT", "DELETE") for entry in reversed(done)]
        assert (ends[run_id].status, entries) == (STORIES[story][0], done + undone), run_id
        if story == "smooth":
            assert done == [RESERVE, CHARGE, SHIP]
        if story == "broken":
            assert ("HTTP 500" in ends[run_id].error, REFUND in entries) == (True, True)
        if story == "silent":
            assert ("timed out" in ends[run_id].error, REFUND in entries) == (True, True)
