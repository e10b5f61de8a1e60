"""Sends raw HTTP requests, as programs that do not use `Client` would."""

import asyncio
import contextlib
import json
import re
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import pytest
from yarl import URL

from tests.building import parked, pipeline, step

sqlite_only = pytest.mark.parametrize("db", ["db_file"], indirect=True, ids=[pytest.HIDDEN_PARAM])
ASKS = pipeline(step("ask", "signal", name="go"), output={"got": "{{steps.ask.output}}"})
ECHO = pipeline(step("a", "set", values={"x": 1}), name="echo", output={"got": "{{input}}"})
RUNS = "/api/workflows/runs"
STREAM = {"Accept": "text/event-stream"}


@contextlib.asynccontextmanager
async def opened(server, line, *, token=..., headers=(), **options):
    """Yield the response to `line`, a method and a path.

    The token defaults to the admin's; None sends none.
    """
    (verb, path), token = line.split(" "), server.token if token is ... else token
    headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **dict(headers)}
    async with aiohttp.request(
        verb, URL(server.url + path, encoded=True), headers=headers, allow_redirects=False, **options
    ) as response:
        yield response


async def ask(server, line, **options):
    async with opened(server, line, **options) as response:
        text = await response.text()
    body = json.loads(text) if text and response.content_type == "application/json" else None
    message = body["error"]["message"] if body and response.status >= 400 else None
    return SimpleNamespace(
        status=response.status, headers=response.headers, text=text, json=body, message=message
    )


@contextlib.asynccontextmanager
async def connected(server, sent=b""):
    """Yield a raw connection with a small receive buffer, so that an unread reply soon blocks the server."""
    sock = socket.socket()
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**14)
    sock.connect(("127.0.0.1", urlsplit(server.url).port))
    reader, writer = await asyncio.open_connection(sock=sock)
    try:
        writer.write(sent)
        yield reader, writer
    finally:
        writer.transport.abort()


def head(line, token, *headers):
    lines = [f"{line} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {token}", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


async def read_status(reader):
    return int((await reader.readuntil(b"\r\n\r\n")).split()[1])


def streamed_ids(text):
    return [int(id) for id in re.findall(r"^id: (\d+)$", text, re.MULTILINE)]


async def asking(engine, run_id="r", **options):
    """Start a run, and return it once it waits for the signal `go`."""
    await engine.pipelines.run(ASKS, run_id=run_id, **options)
    return await parked(engine, run_id)
