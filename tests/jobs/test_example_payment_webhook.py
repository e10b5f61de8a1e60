"""Runs the "payment webhook intake" example."""

import asyncio
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from aiohttp import web

from stepwell import Engine
from tests.building import every_run, until
from tests.serving import served
from tests.triggers.signing import OTHER_SECRET, SECRET, deliver, signed

EXAMPLES = Path(__file__).parents[2] / "examples"
DEFINITION = yaml.safe_load((EXAMPLES / "payment-webhook.yaml").read_text("utf-8"))


@pytest.fixture
async def shop(server, mock, monkeypatch):
    """A mock shop. Its reply for the customer `slow` waits until `release` is set."""
    shop = SimpleNamespace(asked=[], release=asyncio.Event())

    async def fulfil(request):
        order = await request.json()
        shop.asked.append(order["payment"])
        if order["customer"] == "slow":
            await shop.release.wait()
        return web.json_response({})

    mock.routes["fulfilments"] = fulfil
    monkeypatch.setenv("STEPWELL_SECRET_SHOP_URL", mock.url)
    monkeypatch.setenv("STEPWELL_SECRET_STRIPE_WEBHOOK_SECRET", SECRET)
    await server.client.pipelines.apply(DEFINITION)
    return shop


async def send(server, payment, customer="c", secret=SECRET, type="payment_intent.succeeded", **fields):
    intent = {"id": payment, "customer": customer, "amount_received": 1250}
    body = json.dumps({"id": f"evt_{payment}", "type": type, "data": {"object": intent}, **fields}).encode()
    return await deliver(server, body, signed("stripe", body, secret), "payment-webhook")


async def ended(server, reply):
    return (await server.engine.workflow.wait(reply.json["runId"])).status


async def test_twenty_copies_of_an_event_at_two_servers_give_one_run(server, shop, db):
    async with Engine(db) as engine, served(engine) as other:
        replies = await asyncio.gather(
            *(send((server, other)[n % 2], "pi_1", pending_webhooks=n) for n in range(20))
        )
        assert await ended(server, replies[0]) == "completed"

    (run,) = await every_run(server.engine)
    assert [(reply.status, reply.json) for reply in replies] == [(200, {"runId": run.run_id})] * 20
    assert shop.asked == ["pi_1"]
    assert (await server.client.records.get("payments", "pi_1"))["status"] == "fulfilled"


async def test_a_wrong_signature_gives_401_and_no_run(server, shop):
    reply = await send(server, "pi_1", secret=OTHER_SECRET)

    assert (reply.status, await every_run(server.engine)) == (401, [])


async def test_one_slow_customer_holds_up_no_other_and_keeps_its_own_order(server, shop):
    slow = [await send(server, f"slow_{n}", "slow") for n in range(3)]
    await until(lambda: shop.asked)

    for payment, customer in [("quick", "c"), ("guest", None)]:
        assert await ended(server, await send(server, payment, customer)) == "completed"
    assert await ended(server, await send(server, "other", type="charge.updated")) == "completed"
    shop.release.set()

    assert [await ended(server, reply) for reply in slow] == ["completed"] * 3
    assert shop.asked == ["slow_0", "quick", "guest", "slow_1", "slow_2"]
