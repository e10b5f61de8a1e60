"""Just enough HTTP/1.1 to make load on loopback, so that the figures are the server's and not a library's."""

import asyncio
import json
from typing import Any, TypeAlias

Link: TypeAlias = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class RawHttp:
    def __init__(self, port: int, token: str = "") -> None:
        self._port = port
        self._headers = "host: 127.0.0.1\r\n" + f"authorization: Bearer {token}\r\n" * bool(token)
        self._idle: list[Link] = []

    async def post(self, path: str, value: object) -> Any:
        """POST JSON on a connection that is kept alive for the next request."""
        link = await self.send(
            "POST", path, json.dumps(value).encode(), self._idle.pop() if self._idle else None
        )
        status, body = await read_reply(link[0])
        self._idle.append(link)
        if status >= 300:
            raise OSError(f"{path} answered {status}: {body!r}")
        return json.loads(body or "null")

    async def send(
        self,
        verb: str,
        path: str,
        body: bytes = b"",
        link: Link | None = None,
        accept: str = "application/json",
    ) -> Link:
        link = link or await asyncio.open_connection("127.0.0.1", self._port)
        about = f"accept: {accept}\r\ncontent-type: application/json\r\ncontent-length: {len(body)}\r\n"
        link[1].write(f"{verb} {path} HTTP/1.1\r\n{self._headers}{about}\r\n".encode() + body)
        return link

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()


async def read_reply(reader: asyncio.StreamReader) -> tuple[int, bytes]:
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    length = head.partition(b"content-length:")[2].split()[:1] or [b"0"]
    return int(head[9:12]), await reader.readexactly(int(length[0]))
