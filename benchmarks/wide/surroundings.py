"""Simulates a slow disk, a distant database and an API. Run as a module, it serves one of the last two."""

import asyncio
import contextlib
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

import apsw


class SlowDisk(apsw.VFS):
    """While it exists, each sync of a SQLite file in this process takes that much longer."""

    def __init__(self, sync_ms: int) -> None:
        self._real = apsw.vfs_names()[0]
        super().__init__("slow", self._real, makedefault=True)
        self._sync_s = sync_ms / 1000

    def xOpen(self, name: Any, flags: list[int]) -> apsw.VFSFile:  # noqa: N802
        sync_s = self._sync_s

        class File(apsw.VFSFile):
            def xSync(self, flags: int) -> None:  # noqa: N802
                time.sleep(sync_s)
                super().xSync(flags)

        return File(self._real, name, flags)


@contextlib.contextmanager
def mock_server(*arguments: object) -> Iterator[int]:
    """Run this module in a new process, and yield the port on which it listens."""
    command = [sys.executable, "-m", __name__, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield int(process.stdout.readline())
        finally:
            process.kill()


def _serve_delaying_proxy(listener: socket.socket, port: int, round_trip_ms: int) -> None:
    """Proxy connections with a delay. It uses threads, as an event loop's timers are too coarse."""

    def take(source: socket.socket, line: SimpleQueue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(2**20):
                line.put((time.monotonic() + round_trip_ms / 2000, data))
        line.put((0, b""))

    def give(sink: socket.socket, line: SimpleQueue[tuple[float, bytes]]) -> None:
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(OSError):
            for due_s, data in iter(line.get, (0, b"")):
                time.sleep(max(0, due_s - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    while True:
        near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        for source, sink in ((near, far), (far, near)):
            line = SimpleQueue[tuple[float, bytes]]()
            threading.Thread(target=take, args=(source, line)).start()
            threading.Thread(target=give, args=(sink, line)).start()


async def _serve_api(listener: socket.socket) -> None:
    from aiohttp import web

    async def answer(request: web.BaseRequest) -> web.Response:
        parcel = await request.json()
        return web.json_response(parcel | {"count": parcel["count"] + 1})

    await asyncio.get_running_loop().create_server(web.Server(answer, access_log=None), sock=listener)
    await asyncio.Future()


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as listening:
        print(listening.getsockname()[1], flush=True)
        if sys.argv[1] == "api":
            asyncio.run(_serve_api(listening))
        else:
            _serve_delaying_proxy(listening, *map(int, sys.argv[2:]))
