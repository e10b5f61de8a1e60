"""A loopback TCP proxy in front of a test's PostgreSQL, which breaks connections at chosen moments."""

import asyncio
import contextlib

_COMMIT = b"Q\0\0\0\x0bCOMMIT\0"
_IDLE = b"Z\0\0\0\x05I"


class Proxy:
    def __init__(self, server):
        self.cuts = self.round_trips = 0
        self.is_stalled = False
        """While this is true, a connection that sends anything stops forwarding for good, but stays open."""
        self._server = server
        self._marker = self._moment = None
        self._tasks = set()

    def cut_next_commit(self, of, moment):
        """Close the connection of the next transaction that writes the bytes `of`.

        `moment` says what happens to its COMMIT, or to its only statement: it is "unsent", or "unanswered",
        or "delayed" until after the client has been disconnected.
        """
        self._marker, self._moment = of, moment

    @contextlib.asynccontextmanager
    async def serving(self):
        async with await asyncio.start_server(self._accept, "127.0.0.1", 0) as listener:
            port = listener.sockets[0].getsockname()[1]
            self.url = self._server.url.replace(f":{self._server.port}/", f":{port}/")
            try:
                yield self
            finally:
                listener.close()
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, from_client, to_client):
        self._tasks.add(task := asyncio.create_task(self._relay(from_client, to_client)))
        task.add_done_callback(lambda _: to_client.close())

    async def _relay(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server.port)
        replies, sent = asyncio.create_task(_copy(from_server, to_client)), b""
        try:
            while data := await from_client.read(2**16):
                if self.is_stalled:
                    replies.cancel()
                    await asyncio.Future()
                self.round_trips += 1
                sent += data
                if data == _COMMIT or b"BEGIN ISOLATION" not in sent:
                    if self._marker and self._marker in sent:
                        replies.cancel()
                        await self._cut(data, to_client, from_server, to_server)
                        return
                    sent = b""
                to_server.write(data)
        finally:
            replies.cancel()
            to_server.close()

    async def _cut(self, commit, to_client, from_server, to_server):
        self._marker, moment = None, self._moment
        self.cuts += 1
        if moment == "delayed":
            to_client.close()
        await asyncio.sleep(0.3 if moment == "delayed" else 0)
        if moment != "unsent":
            to_server.write(commit)
            await from_server.readuntil(_IDLE)


async def _copy(reader, writer):
    with contextlib.suppress(ConnectionError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.close()
