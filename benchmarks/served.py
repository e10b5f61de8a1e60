"""Measures a `stepwell serve` process over loopback: beside Restate, under open streams, and under a flood.

The server has its default settings and log level, on a SQLite file. Restate runs as it does in `compare`.
"""

import argparse
import asyncio
import contextlib
import resource
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.on_stepwell import definition
from benchmarks.processes import TOKEN, serving
from benchmarks.raw_http import RawHttp, read_reply
from benchmarks.scratch import SCRATCH
from benchmarks.setups import RESTATE
from benchmarks.table import show
from benchmarks.trial import trial
from benchmarks.workloads import throughput
from stepwell import Client, Limits, WorkflowContext, workflow

STREAMS = 1000
RUNS = "/api/workflows/runs"
PLUGINS = "from benchmarks.on_stepwell import bench, chain, gate\nfrom benchmarks.served import talk"


async def say(size: int) -> str:
    return "x" * size


@workflow
async def talk(ctx: WorkflowContext, size: int, times: int) -> None:
    for _ in range(times):
        await ctx.step(say, size)
        await ctx.sleep("20ms")
    await ctx.wait_for_signal("never")


class Served(NamedTuple):
    pid: int
    client: Client
    http: RawHttp

    async def by_one_request(self) -> None:
        run = await self.http.post("/api/pipelines/chain-10/runs?wait=60", {})
        assert run["output"] == {"s9": {"n": 10}}, run

    async def by_client(self) -> None:
        run = await self.client.workflow.wait((await self.client.pipelines.run("chain-10")).run_id)
        assert run.output == {"s9": {"n": 10}}, run

    async def by_client_as_workflow(self) -> None:
        run = await self.client.workflow.start("chain", {"steps": 10})
        assert (await self.client.workflow.wait(run.run_id)).output == 10

    async def metric(self, name: str) -> float:
        reader, writer = await self.http.send("GET", "/metrics")
        with contextlib.closing(writer):
            return float((await read_reply(reader))[1].decode().partition(f"\n{name} ")[2].split()[0])

    def rss_mb(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024


@contextlib.asynccontextmanager
async def served() -> AsyncIterator[Served]:
    """A new process on a new database."""
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        Path(folder, "plugins.py").write_text(PLUGINS)
        with serving("--plugins", ".", folder=Path(folder)) as (pid, url):
            async with Client(url, TOKEN) as client:
                await client.pipelines.apply(definition("chain", 10))
                with contextlib.closing(RawHttp(int(url.rpartition(":")[2]), TOKEN)) as http:
                    yield Served(pid, client, http)


async def ours(run: Callable[[Served], Awaitable[None]]) -> float:
    async with served() as server:
        return await throughput(lambda: run(server))


def restate() -> float:
    return trial(RESTATE.command("throughput", "async"))["figure"]


async def with_streams(on: Literal["parked", "busy"]) -> float:
    """Measure throughput with streams open. One is stalled, with far more pending than its socket holds."""

    async def drain(reader: asyncio.StreamReader) -> None:
        while await reader.read(2**16):
            pass

    async with served() as server:
        start = server.client.workflow.start
        runs = [await start("talk", {"size": 2**20, "times": 24})]
        if on == "busy":
            runs += [await start("talk", {"size": 10, "times": 2000})] * (STREAMS - 1)
        else:
            runs += [await start("gate") for _ in range(STREAMS - 1)]
        paths = [f"{RUNS}/{run.run_id}/events" for run in runs]
        links = [await server.http.send("GET", path, accept="text/event-stream") for path in paths]
        reading = [asyncio.create_task(drain(reader)) for reader, _ in links[1:]]
        figure = await throughput(server.by_one_request)
        assert await server.metric("stepwell_http_open_streams") == STREAMS
        for _, writer in links:
            writer.close()
        await asyncio.wait(reading)
        return figure


def table(title: str, rounds: int, subjects: dict[str, Callable[[], float]]) -> None:
    """Measure the subjects in interleaved rounds, and print each one's ratio to the first."""
    figures: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        for name, subject in subjects.items():
            figures[name].append(subject())
    medians = {name: statistics.median(values) for name, values in figures.items()}
    print(f"| {title} | steps/s | Ratio |\n|---|--:|--:|")
    for name, median in medians.items():
        print(f"| {name} | {show(median)} | {median / next(iter(medians.values())):.2f}x |")
    print(flush=True)


async def flood(waves: int) -> None:
    """Flood the server in waves: first too many and too large bodies, then too many long polls."""
    limits, answers = Limits(), Counter[str]()
    large = b'"%b"' % (b"x" * (limits.max_value_bytes - 2))

    async def ask(verb: str, path: str, body: bytes = b"") -> None:
        try:
            reader, writer = await server.http.send(verb, path, body)
            with contextlib.closing(writer):
                answers[str((await read_reply(reader))[0])] += 1
        except (OSError, EOFError):
            answers["cut off"] += 1

    async with served() as server:
        run_id = (await server.client.workflow.start("gate")).run_id
        print("| Flood | Answers | Peak RSS (MB) | RSS afterwards (MB) |\n|---|---|--:|--:|")
        print(f"| Before | | | {show(server.rss_mb())} |")
        for wave in range(waves):
            answers.clear()
            # Validating stores nothing, so what grows is not the database's cache.
            bodies = [ask("POST", "/api/pipelines/validate", body) for body in [large, large * 2] * 16]
            polls = [ask("GET", f"{RUNS}/{run_id}?wait=5") for _ in range(limits.max_open_requests + 1000)]
            peak_mb = 0.0
            for requests in (bodies, polls):
                flooding = asyncio.gather(*requests)
                while not (await asyncio.wait([flooding], timeout=0.05))[0]:
                    peak_mb = max(peak_mb, server.rss_mb())
                await flooding
            await server.by_client()
            counts = ", ".join(f"{status}: {count:,}" for status, count in sorted(answers.items()))
            print(f"| Wave {wave + 1} | {counts} | {show(peak_mb)} | {show(server.rss_mb())} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="figures to take the median of (default: 3)")
    parser.add_argument("--only", choices=("runs", "streams", "flood"), help="only this table")
    args = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_000), hard))

    if args.only in (None, "runs"):
        subjects = {
            f"{RESTATE.title}, one request": restate,
            "JSON pipeline, one request with `?wait=`": lambda: asyncio.run(ours(Served.by_one_request)),
            "JSON pipeline, `Client`": lambda: asyncio.run(ours(Served.by_client)),
            "Workflow, `Client`": lambda: asyncio.run(ours(Served.by_client_as_workflow)),
        }
        table("10-step runs, 64 in flight", args.rounds, subjects)
    if args.only in (None, "streams"):
        subjects = {
            "None": lambda: asyncio.run(ours(Served.by_one_request)),
            f"{STREAMS:,} on parked runs, one stalled": lambda: asyncio.run(with_streams("parked")),
            f"{STREAMS:,} on a busy run, one stalled": lambda: asyncio.run(with_streams("busy")),
        }
        table("Open streams", args.rounds, subjects)
    if args.only in (None, "flood"):
        asyncio.run(flood(waves=2 * args.rounds))


if __name__ == "__main__":
    main()
