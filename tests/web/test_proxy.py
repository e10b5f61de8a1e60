"""The web app and the clients behind a proxy that serves them under a path."""

import contextlib

import aiohttp
import pytest
from aiohttp import web
from playwright.async_api import expect
from yarl import URL

from stepwell import Client, Engine
from stepwell.server.listener import bind, url_of
from tests.building import parked, pipeline, step
from tests.server.asking import ask
from tests.serving import served
from tests.web.browser import button, heading, link

GATED = pipeline(step("gate", "approval", message="Pay?"), step("ask", "signal", ["gate"], name="go"))


@contextlib.asynccontextmanager
async def behind_a_proxy(db, prefix):
    """Serve behind a proxy that strips the prefix and, like nginx by default, does not forward Host."""

    async def forward(request):
        if not request.raw_path.startswith(f"{prefix}/"):
            raise web.HTTPNotFound
        target = URL(server.url + request.raw_path.removeprefix(prefix), encoded=True)
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        sent = {"headers": headers, "data": await request.read() or None, "auto_decompress": False}
        async with aiohttp.request(request.method, target, **sent) as answer:
            response = web.StreamResponse(status=answer.status, headers=answer.headers)
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
        return response

    with bind("127.0.0.1", 0) as listening:
        async with Engine(db, public_url=url_of(listening) + prefix) as engine, served(engine) as server:
            await (runner := web.ServerRunner(web.Server(forward, handler_cancellation=True))).setup()
            await web.SockSite(runner, listening).start()
            try:
                yield server
            finally:
                server.app.close()
                await runner.cleanup()


@pytest.mark.parametrize("prefix", ["/tools/flows", "/workflows"])
async def test_signing_in_deciding_and_following_a_run_work_under_the_prefix(page, db_file, prefix):
    async with (
        behind_a_proxy(db_file, prefix) as server,
        Client(server.engine.public_url, server.token) as client,
    ):
        public = server.engine.public_url
        await client.pipelines.run(GATED, run_id="a/b")
        await parked(client, "a/b", "approval")

        await page.goto(f"{public}/approvals/a%2Fb/gate#token={server.token}")
        await button(page, "Approve").click()
        await link(page, "a/b").click()
        await expect(heading(page)).to_contain_text("waiting")
        await client.workflow.send_signal("a/b", "go")

        await expect(heading(page)).to_contain_text("completed")
        assert page.url == f"{public}/workflows/a%2Fb"
        assert [event async for event in client.workflow.watch("a/b")] == await client.workflow.events("a/b")


async def test_the_server_can_still_be_visited_directly_with_or_without_the_prefix(page, db_file):
    async with behind_a_proxy(db_file, "/flows") as server:
        await server.engine.pipelines.create(GATED)
        await page.goto(f"{server.url}/pipelines#token={server.token}")
        await link(page, "p").click()

        await expect(page).to_have_url(f"{server.url}/flows/pipelines/p")
        assert (await ask(server, "GET /flows")).status == 200
        assert (await ask(server, "GET /flows/openapi.json")).json["servers"] == [{"url": "/flows"}]
        assert (
            await ask(server, "GET /flows/api/me", headers={"Origin": "http://127.0.0.1:1"})
        ).status == 403


async def test_a_prefix_that_is_also_a_page_does_not_hide_the_routes_under_it(db_file):
    async with behind_a_proxy(db_file, "/workflows") as server:
        for path in ("/healthz", "/openapi.json", "/api/me"):
            assert (await ask(server, f"GET /workflows{path}")).json == (
                await ask(server, f"GET {path}")
            ).json
