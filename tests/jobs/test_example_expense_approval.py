"""Runs the "approval with escalation" example."""

import asyncio
import contextlib
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
import yaml

from stepwell import Client, ConflictError, Engine, ForbiddenError, MemoryDatabase, create_app
from stepwell.server.listener import bind, serving, url_of
from stepwell.testing.virtual_loop import loop_clock
from tests.building import until

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = (EXAMPLES / "expense-approval.yaml").read_text("utf-8")
CLAIM = {"employee": "e-17", "amount": 132.4, "purpose": "a train ticket"}
DAY_S = 86_400


@contextlib.asynccontextmanager
async def in_virtual_time():
    """Yield an engine with the run `r`. Virtual time allows no sockets, so delays replace the requests."""
    definition = yaml.safe_load(TEXT)
    for step in definition["steps"]:
        if step["type"] == "http":
            for field in ("url", "headers", "body"):
                step.pop(field, None)
            step |= {"type": "delay", "duration": "1ms"}
    async with Engine(MemoryDatabase(loop_clock())) as engine:
        await engine.pipelines.run(definition, CLAIM, run_id="r")
        yield engine


async def waiting(backend):
    return [approval.step for approval in await backend.approvals.list()]


@pytest.mark.virtual_time
async def test_the_managers_silence_goes_to_the_director_after_two_days():
    async with in_virtual_time() as engine:
        await asyncio.sleep(2 * DAY_S - 1)
        assert await waiting(engine) == ["manager"]
        await asyncio.sleep(2)
        assert await waiting(engine) == ["director"]
        with pytest.raises(ConflictError, match="too late"):
            await engine.approvals.decide("r", "manager", True, by="manager")
        await engine.approvals.decide("r", "director", True, by="director")
        run = await engine.workflow.wait("r")

    assert (run.output, run.steps["pay"].status) == ({"approvedBy": "director"}, "completed")


@pytest.mark.virtual_time
async def test_nothing_is_paid_if_nobody_answers():
    async with in_virtual_time() as engine:
        run = await engine.workflow.wait("r")

    assert (run.status, run.steps["pay"].status) == ("failed", "skipped")
    assert run.completed_at - run.started_at > timedelta(days=9)


@pytest.fixture
async def office(db, mock, monkeypatch):
    """A server, a client for each approver, and the requests that the chat and payment services received."""
    monkeypatch.setenv("STEPWELL_SECRET_CHAT_URL", f"{mock.url}/text/chat")
    monkeypatch.setenv("STEPWELL_SECRET_PAYMENTS_TOKEN", "a-token-for-payments")

    async def sent(name):
        return [await request.json() for request in mock.requests if request.path.endswith(name)]

    async def claim(timeout_s=2 * DAY_S):
        text = TEXT.replace("https://payments.example.com", f"{mock.url}/text")
        definition = yaml.safe_load(text.replace("timeout: 2d", f"timeout: {timeout_s}"))
        await engine.pipelines.run(definition, CLAIM, run_id="r")

    async def asked(who):
        async def is_asked():
            return await waiting(engine) == [who]

        await until(is_asked)

    with bind("127.0.0.1", 0) as listening:
        async with (
            Engine(db, public_url=url_of(listening)) as engine,
            serving(create_app(engine), listening) as url,
            Client(url, (await engine.tokens.create("manager", "workflows")).token) as manager,
            Client(url, (await engine.tokens.create("director", "workflows")).token) as director,
        ):
            yield SimpleNamespace(manager=manager, director=director, sent=sent, claim=claim, asked=asked)


async def test_a_prefetched_link_passes_no_gate_and_a_double_click_pays_once(office):
    await office.claim()
    await office.asked("manager")
    [message] = await office.sent("chat")
    for verb, status in (("HEAD", 200), ("GET", 200), ("POST", 405)):
        async with aiohttp.request(verb, message["text"].split()[-1]) as reply:
            assert reply.status == status
    assert await waiting(office.manager) == ["manager"]

    clicks = [office.manager.approvals.decide("r", "manager", True) for _ in range(2)]
    [second] = [c for c in await asyncio.gather(*clicks, return_exceptions=True) if isinstance(c, Exception)]
    run = await office.manager.workflow.wait("r")

    assert "already approved by manager" in str(second)
    assert (run.status, run.steps["director"].status) == ("completed", "skipped")
    assert await office.sent("payouts") == [{"to": "e-17", "amount": 132.4, "approvedBy": "manager"}]


async def test_a_late_answer_is_told_so_and_does_not_pass_the_directors_gate(office):
    await office.claim(timeout_s=0.01)
    await office.asked("director")

    with pytest.raises(ConflictError, match="too late"):
        await office.manager.approvals.decide("r", "manager", True)
    with pytest.raises(ForbiddenError, match="only director"):
        await office.manager.approvals.decide("r", "director", True)
    assert (await office.sent("chat"))[1]["text"].endswith("/approvals/r/director")
    assert await office.sent("payouts") == []

    await office.director.approvals.decide("r", "director", True)
    assert (await office.director.workflow.wait("r")).output == {"approvedBy": "director"}
    assert len(await office.sent("payouts")) == 1


async def test_a_rejection_is_not_escalated(office):
    await office.claim()
    await office.asked("manager")

    await office.manager.approvals.decide("r", "manager", False, "no receipt")
    run = await office.manager.workflow.wait("r")

    assert (run.status, run.steps["director"].status) == ("failed", "skipped")
    assert 'rejected by manager: "no receipt"' in run.error
    assert (len(await office.sent("chat")), await office.sent("payouts")) == (1, [])
