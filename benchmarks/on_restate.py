"""The throughput of Restate's server, whose program is the last argument, with its Python SDK.

It has one partition, which is faster on a small machine than its default of 24. The workflow is served from
this process, which also makes the load. As it starts, the server asks GitHub for its latest release, even
with telemetry off; it does not need the answer.
"""

import asyncio
import contextlib
import logging
import socket
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

import restate

from benchmarks.raw_http import RawHttp
from benchmarks.workloads import throughput

CONFIG = """
disable-telemetry = true
listen-mode = "tcp"
bind-ip = "127.0.0.1"
advertised-host = "127.0.0.1"
bind-address = "127.0.0.1:{fabric}"
advertised-address = "http://127.0.0.1:{fabric}/"
default-num-partitions = 1
log-filter = "error"
[admin]
bind-address = "127.0.0.1:{admin}"
disable-web-ui = true
[ingress]
bind-address = "127.0.0.1:{ingress}"
"""

chain = restate.Workflow("chain")


async def inc(n: int) -> dict[str, int]:
    return {"n": n + 1}


@chain.main(name="run")
async def run_chain(ctx: Any, steps: int) -> int:
    n = 0
    for _ in range(steps):
        n = (await ctx.run_typed("inc", inc, n=n))["n"]
    return n


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


async def main() -> None:
    logging.disable(logging.INFO)  # The SDK's access log.
    fabric, admin, ingress, service = free_ports(4)
    Path("restate.toml").write_text(CONFIG.format(fabric=fabric, admin=admin, ingress=ingress))
    http = RawHttp(ingress)

    async def run() -> None:
        assert await http.post(f"/chain/{uuid.uuid4().hex}/run", 10) == 10

    serving = asyncio.create_task(restate.serve(restate.app([chain]), host="127.0.0.1", port=service))
    with subprocess.Popen([sys.argv[-1], "-c", "restate.toml"], stdout=subprocess.DEVNULL) as server:
        try:
            async with asyncio.timeout(60):
                while True:
                    with contextlib.suppress(OSError):
                        await RawHttp(admin).post("/deployments", {"uri": f"http://127.0.0.1:{service}"})
                        await run()
                        break
                    await asyncio.sleep(0.1)
            print(await throughput(run), flush=True)
        finally:
            server.kill()
            serving.cancel()


if __name__ == "__main__":
    asyncio.run(main())
