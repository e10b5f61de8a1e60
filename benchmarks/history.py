"""Measures starting, claiming and listing with a million ended runs stored, and with hardly any."""

import argparse
import asyncio
import contextlib
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable

from benchmarks.scratch import SCRATCH
from scripts.servers import postgres
from stepwell import Engine

SAMPLES = 500
AT_ONCE = 1000
FEW_RUNS = 100  # Enough runs to fill a page of results in both databases.


def pipeline(name: str) -> dict[str, object]:
    steps = [{"id": "a", "type": "set", "values": {"n": 1}}]
    return {"name": name, "steps": steps, "options": {"maxConcurrentRuns": AT_ONCE}}


async def fill(engine: Engine, runs: int) -> None:
    await engine.pipelines.create(pipeline("p"))
    for done in range(0, runs, AT_ONCE):
        await asyncio.gather(*(engine.pipelines.run("p") for _ in range(min(AT_ONCE, runs - done))))
        await engine.idle()


async def sample(db: str, times: dict[str, list[float]]) -> None:
    """Time each operation. One engine only starts the runs, and another claims and ends them."""

    async def timed(name: str, call: Callable[[], Awaitable[object]]) -> None:
        start = time.perf_counter()
        await call()
        times[name].append(time.perf_counter() - start)

    async with Engine(db, dispatch=False) as client:
        for _ in range(SAMPLES // 5):
            await timed("start a run", lambda: client.pipelines.run("p"))
        assert len(await client.workflow.list(status="pending", limit=1000)) == SAMPLES // 5
        async with Engine(db) as worker:
            await timed(f"claim and end {SAMPLES // 5} runs", worker.idle)
            for _ in range(SAMPLES // 5):
                await timed("start, claim and end a run", lambda: worker.pipelines.run("p"))
        assert not await client.workflow.list(status="pending")
        for _ in range(SAMPLES // 5):
            await timed("list the newest 50", client.workflow.list)
            await timed("list by name", lambda: client.workflow.list(workflow_name="pipeline.p"))
            await timed("list by a status that none has", lambda: client.workflow.list(status="failed"))
        await timed("count by status", client.workflow.stats)


async def compare(small: str, large: str, runs: int) -> None:
    for db, count in ((small, FEW_RUNS), (large, runs)):
        async with Engine(db) as engine:
            await fill(engine, count)
    few, many = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
    for _ in range(5):
        await sample(small, few)
        await sample(large, many)
    print(f"| Milliseconds to | With {FEW_RUNS} runs | With {runs:,} | Ratio |\n|---|--:|--:|--:|")
    for name in few:
        before, after = statistics.median(few[name]) * 1000, statistics.median(many[name]) * 1000
        print(f"| {name} | {before:.2f} | {after:.2f} | {after / before:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--postgres", action="store_true")
    args = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        if args.postgres:
            stem = f"{stack.enter_context(postgres()).url}?schema="
        else:
            stem = f"{stack.enter_context(tempfile.TemporaryDirectory(dir=SCRATCH))}/"
        asyncio.run(compare(f"{stem}small", f"{stem}large", args.runs))
