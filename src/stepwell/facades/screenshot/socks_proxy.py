"""A SOCKS5 proxy on loopback (RFC 1928), which puts a browser's every connection under the address rule.

The browser sends a host's name, and it is resolved here, so the address that is checked is the one used.
"""

import asyncio
import contextlib
import ipaddress
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeAlias

Connect: TypeAlias = Callable[[str, int], Awaitable[tuple[StreamReader, StreamWriter]]]

_CONNECT = 1
_IPV4, _NAME, _IPV6 = 1, 3, 4
_NO_AUTHENTICATION = b"\5\0"
_GRANTED, _REFUSED = (bytes([5, code, 0, _IPV4, 0, 0, 0, 0, 0, 0]) for code in (0, 2))


@contextlib.asynccontextmanager
async def socks_proxy(connect: Connect) -> AsyncIterator[str]:
    """Run the proxy and yield its URL. `connect` refuses a destination by raising `OSError`."""
    tunnels: set[asyncio.Task[None]] = set()

    def accept(reader: StreamReader, writer: StreamWriter) -> None:
        tunnels.add(tunnel := asyncio.create_task(_tunnel(reader, writer, connect)))
        tunnel.add_done_callback(tunnels.discard)
        tunnel.add_done_callback(lambda _: writer.close())

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    try:
        yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for tunnel in tunnels:
            tunnel.cancel()
        await asyncio.gather(*tunnels, return_exceptions=True)


async def _tunnel(reader: StreamReader, writer: StreamWriter, connect: Connect) -> None:
    try:
        far_reader, far_writer = await connect(*await _destination(reader, writer))
    except (OSError, EOFError, ValueError):
        writer.write(_REFUSED)
        return
    with contextlib.closing(far_writer):
        writer.write(_GRANTED)
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _destination(reader: StreamReader, writer: StreamWriter) -> tuple[str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_AUTHENTICATION)
    _, command, _, kind = await reader.readexactly(4)
    if command != _CONNECT or kind not in (_IPV4, _NAME, _IPV6):
        raise ValueError("only TCP connections are carried")
    if kind == _NAME:
        host = (await reader.readexactly(ord(await reader.readexactly(1)))).decode("ascii")
    else:
        host = str(ipaddress.ip_address(await reader.readexactly(4 if kind == _IPV4 else 16)))
    return host, int.from_bytes(await reader.readexactly(2))


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while chunk := await reader.read(2**16):
            writer.write(chunk)
            await writer.drain()
