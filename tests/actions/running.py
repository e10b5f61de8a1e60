"""Shorthand for running one step, and for giving a mock server a reply."""

import asyncio
import contextlib

from aiohttp import web

from stepwell import Engine, Plugin
from tests.building import call, finish, pipeline, step


async def send(engine, url, *input, **fields):
    """Run one `http` step, whose id is `a`, and return the ended run."""
    return await finish(engine, pipeline(step("a", "http", url=url, **fields)), *input)


def body_of(run):
    assert run.status == "completed", run.error
    return run.output["a"]["body"]


def reply(mock, body=b"", status=200, name="reply", **headers):
    """Add a route that gives this reply to the mock server, and return its URL."""

    async def answer(request):
        named = {key.replace("_", "-"): value for key, value in headers.items()}
        return web.Response(body=body, status=status, headers=named)

    mock.routes[name] = answer
    return f"{mock.url}/{name}"


@contextlib.asynccontextmanager
async def raw_server(answer):
    """Yield the URL of a server that sends `answer(request_head)` and closes the connection."""

    async def serve(reader, writer):
        with contextlib.closing(writer):
            writer.write(answer(await reader.readuntil(b"\r\n\r\n")))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def plugin_of(function, **options):
    """Return a plugin that registers `function` as `t/f`."""
    plugin = Plugin("t")
    plugin.function(function, name="f", **options)
    return plugin


async def invoke(function, *input, **fields):
    """Run one step, `a`, that calls `function`. Return the ended run and its events."""
    async with Engine(":memory:", plugins=[plugin_of(function)]) as engine:
        run = await finish(engine, pipeline(call("a", "t/f", **fields)), *input)
        return run, await engine.workflow.events(run.run_id)


def data_of(events, type):
    return [event.data for event in events if event.type == type]
