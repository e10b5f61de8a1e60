"""Starts a peer's own server as a child of the measured process, so that its start and its memory count."""

import asyncio
import contextlib
import socket
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

T = TypeVar("T")

_START_S = 60


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


@contextlib.contextmanager
def own_server(*command: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            yield server
        finally:
            server.kill()


async def when_up(server: subprocess.Popen[bytes], request: Callable[[], Awaitable[T]]) -> T:
    """Repeats the request until the server answers it."""
    give_up_s = time.monotonic() + _START_S
    while True:
        try:
            return await request()
        except (OSError, RuntimeError) as refusal:
            if server.poll() is not None or time.monotonic() > give_up_s:
                raise RuntimeError(f"{server.args!r} did not start") from refusal
        await asyncio.sleep(0.01)
