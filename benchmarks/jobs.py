"""The example jobs at full size, and a large map, on both databases. It reads /proc, so needs Linux.

Each node is a new process on a new database. This process serves a mock API and model on loopback.
"""

import argparse
import asyncio
import contextlib
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from aiohttp import web

from benchmarks.scratch import ROOT, SCRATCH
from benchmarks.table import show
from benchmarks.trial import new_database, trial
from benchmarks.workloads import IN_FLIGHT
from scripts.servers import Server, postgres
from stepwell import Engine, Plugin

CONTACTS_PER_PAGE = 10
LARGE_BYTES = 10_000
_SPAWN = multiprocessing.get_context("spawn")

bench = Plugin("bench")


@bench.function
async def pad(size: int) -> str:
    return "x" * size


class Job(NamedTuple):
    definition: dict[str, Any]
    input: object = None
    warm_up: object = None
    """The input of a small run to make first, so that imports are not timed."""


class Figures(NamedTuple):
    seconds: float
    before_mb: float
    peak_mb: float
    get_ms: float
    list_ms: float
    contacts: int


def example(name: str) -> Any:
    return yaml.safe_load((ROOT / "examples" / name).read_text("utf-8"))


def enrichment(count: int) -> Job:
    definition = example("ai-enrichment.yaml")
    definition["steps"][0]["maxFailures"] = 0
    # Each row still takes a permit, but never waits for one.
    definition["steps"][0]["steps"][0]["rateLimit"] |= {"limit": 1000, "per": "10ms"}
    rows = [{"id": n, "text": str(n)} for n in range(count)]
    return Job(definition, {"rows": rows}, {"rows": [{"id": -1, "text": "-1"}]})


def plain_map(count: int, size: int) -> Job:
    """Each item's step returns `size` bytes, of which the item keeps none."""
    inner = {"id": "pad", "type": "plugin", "target": "bench/pad", "params": {"size": size}}
    each = {"id": "each", "type": "map", "items": "{{input}}", "steps": [inner], "output": "{{item}}"}
    return Job({"name": "map", "steps": [each | {"concurrency": IN_FLIGHT}]}, list(range(count)), [0])


# In a node's process


def peak_mb() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


async def median_ms(call: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        await call()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def node(db: str, job: Job | None) -> Figures:
    """Run a job in this process. With no job, finish the one that a killed node left."""

    async def work() -> Figures:
        async with Engine(db, plugins=[bench]) as engine:
            if job and job.warm_up:
                await engine.workflow.wait((await engine.pipelines.run(job.definition, job.warm_up)).run_id)
            before_mb, start = peak_mb(), time.perf_counter()
            if job:
                await engine.pipelines.run(job.definition, job.input, run_id="r")
            run = await engine.workflow.wait("r")
            seconds, after_mb = time.perf_counter() - start, peak_mb()
            assert run.status == "completed", run.error
            get_ms = await median_ms(lambda: engine.workflow.get("r"))
            list_ms = await median_ms(engine.workflow.list)
            contacts = sum(collection.count for collection in await engine.records.collections())
            return Figures(seconds, before_mb, after_mb, get_ms, list_ms, contacts)

    return asyncio.run(work())


# In this process


class MockServices:
    """The mock API and model. They count requests, and kill a node at the request numbered `kill_at`."""

    def __init__(self, pages: int) -> None:
        self.asked: Counter[int] = Counter()
        self.refused = range(0)
        self._pages = pages
        self._kills: dict[int, Callable[[], None]] = {}

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        app = web.Application()
        app.add_routes([web.get("/contacts", self._page), web.post("/chat/completions", self._label)])
        await (runner := web.AppRunner(app, access_log=None)).setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        os.environ.update(STEPWELL_SECRET_CRM_URL=url, STEPWELL_SECRET_CRM_TOKEN="a-made-up-token")
        os.environ.update(STEPWELL_AI_PROVIDER="openai", OPENAI_BASE_URL=url, OPENAI_API_KEY="a-made-up-key")
        os.environ.update(STEPWELL_AI_MODEL="gpt-4o-mini", STEPWELL_AI_SIMPLE_MODEL="gpt-4o-mini")
        try:
            yield
        finally:
            await runner.cleanup()

    async def kill_and_resume(self, db: str, job: Job, kill_at: int) -> Figures:
        self.asked.clear()
        (process := _SPAWN.Process(target=node, args=(db, job))).start()
        self._kills[kill_at] = process.kill
        await asyncio.to_thread(process.join)
        assert kill_at not in self._kills, "the node ended before it could be killed"
        figures = await in_a_node(db, None)
        del self.asked[-1]  # The warm-up.
        return figures

    def _note(self, number: int) -> None:
        self.asked[number] += 1
        if kill := self._kills.pop(number, None):
            kill()

    async def _page(self, request: web.Request) -> web.Response:
        self._note(page := int(request.query.get("cursor", 0)))
        contacts = [{"id": page * CONTACTS_PER_PAGE + n, "name": "A name"} for n in range(CONTACTS_PER_PAGE)]
        return web.json_response({"contacts": contacts, "next": page + 1 if page + 1 < self._pages else None})

    async def _label(self, request: web.Request) -> web.Response:
        try:
            sent = await request.json()
        except ConnectionError:  # Its node has been killed.
            return web.Response()
        self._note(row := int(sent["messages"][-1]["content"]))
        message = {"role": "assistant", "content": json.dumps({"mood": "good", "topic": "kettles"})}
        reply = {"id": "1", "object": "chat.completion", "created": int(time.time()), "model": sent["model"]}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "content_filter" if row in self.refused else "stop",
        }
        return web.json_response({**reply, "choices": [choice], "usage": usage})


async def in_a_node(db: str, job: Job | None) -> Figures:
    with ProcessPoolExecutor(1, _SPAWN) as pool:
        return await asyncio.wrap_future(pool.submit(node, db, job))


@contextlib.contextmanager
def database(server: Server | None) -> Iterator[str]:
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        yield new_database(server) if server else str(Path(folder, "bench.db"))


async def sync(services: MockServices, server: Server | None, shrink: int) -> None:
    pages, kill_at = 1000 // shrink, 400 // shrink
    with database(server) as db:
        figures = await services.kill_and_resume(db, Job(example("api-sync.yaml")), kill_at)
    assert (len(services.asked), figures.contacts) == (pages, pages * CONTACTS_PER_PAGE)
    again = services.asked.total() - pages
    print(f"sync killed at page {kill_at:,} of {pages:,}: {again} fetched again, {figures.contacts:,} kept")


async def enrich(services: MockServices, server: Server | None, shrink: int) -> None:
    count, kill_at = 5000 // shrink, 3000 // shrink
    with database(server) as db:
        await services.kill_and_resume(db, job := enrichment(count), kill_at)
    assert len(services.asked) == count
    twice, in_flight = services.asked.total() - count, job.definition["steps"][0]["concurrency"]
    print(f"enrichment killed at row {kill_at:,} of {count:,}: {twice} asked twice, of {in_flight} in flight")


async def retry(services: MockServices, server: Server | None, shrink: int) -> None:
    job = enrichment(count := 5000 // shrink)
    job.definition["steps"][0]["maxFailures"], services.refused = 10, range(0, count, count // 10)
    with database(server) as db:
        async with Engine(db) as engine:
            await engine.workflow.wait(
                (await engine.pipelines.run(job.definition, job.input, run_id="r")).run_id
            )
            services.refused, start = range(0), time.perf_counter()
            services.asked.clear()
            run = await engine.workflow.wait((await engine.workflow.retry("r")).run_id)
    assert all(run.output["rows"])
    took_s = time.perf_counter() - start
    print(f"retry of {count:,} rows, 10 of them failed: {services.asked.total()} calls, {took_s:.2f} s")


async def flat(services: MockServices, server: Server | None, shrink: int) -> None:
    for count in (500 // shrink, 5000 // shrink, 50_000 // shrink):
        with database(server) as db:
            figures = await in_a_node(db, enrichment(count))
        print(f"enrichment of {count:,} rows: {figures.seconds / count * 1000:.2f} ms a row")


async def large_map(services: MockServices, server: Server | None, shrink: int) -> None:
    count = 50_000 // shrink
    command = [sys.executable, "-m", "benchmarks.on_stepwell", "throughput", "json"]
    w1 = (await asyncio.to_thread(trial, command, server))["figure"]
    print(f"w1: {w1:,.0f} steps/s")
    for size in (0, LARGE_BYTES):
        with database(server) as db:
            figures = await in_a_node(db, plain_map(count, size))
        rate = count / figures.seconds
        print(
            f"map of {count:,} items with {size:,}-byte steps: {rate:,.0f} items/s ({rate / w1:.2f}x w1); "
            f"peak {figures.peak_mb:.0f} MB, from {figures.before_mb:.0f}; "
            f"get {show(figures.get_ms)} ms, list {show(figures.list_ms)} ms"
        )


PARTS = {"sync": sync, "enrich": enrich, "retry": retry, "flat": flat, "map": large_map}


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS), help="only these parts")
    parser.add_argument("--on", choices=["sqlite", "postgres"], help="only this database")
    parser.add_argument(
        "--shrink", type=int, default=1, metavar="N", help="divide every size by N, up to 100"
    )
    args = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    services = MockServices(pages=1000 // args.shrink)
    async with services.serving():
        for name in [args.on] if args.on else ["sqlite", "postgres"]:
            print(f"On {name}")
            with postgres() if name == "postgres" else contextlib.nullcontext() as server:
                for part in args.only:
                    await PARTS[part](services, server, args.shrink)


if __name__ == "__main__":
    asyncio.run(main())
