"""Measures what parked runs cost, and how soon work resumes after a kill. It reads /proc, so needs Linux."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.scratch import SCRATCH
from stepwell import Engine

PARKED_RUNS = 100_000
IDLE_S = 10
STEPS = 2000

PLUGIN = """
import asyncio
from stepwell import Plugin

bench = Plugin("bench")

@bench.function
async def work():
    print("working", flush=True)
    await asyncio.sleep(0.01)
"""


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


async def idle_percent() -> float:
    start = time.process_time()
    await asyncio.sleep(IDLE_S)
    return (time.process_time() - start) / IDLE_S * 100


async def parked(folder: Path) -> None:
    steps = [
        {"id": "gate", "type": "signal", "name": "go"},
        {"id": "nap", "type": "delay", "duration": "30d"},
    ]
    async with Engine(folder / "parked.db") as engine:
        await engine.pipelines.create({"name": "p", "steps": steps, "options": {"maxConcurrentRuns": 100}})
        await engine.pipelines.run("p")
        idle_before, before_mb, start = await idle_percent(), resident_mb(), time.perf_counter()
        for _ in range(PARKED_RUNS // 100):
            await asyncio.gather(*(engine.pipelines.run("p") for _ in range(100)))
        await engine.idle()
        assert not await engine.workflow.list(status="pending")
        print(f"parked {PARKED_RUNS:,} runs in {time.perf_counter() - start:.1f} s")
        print(f"memory: {before_mb:.1f} MB with one, {resident_mb():.1f} MB with all")
        print(f"idle CPU: {idle_before:.2f}% of a core with one, {await idle_percent():.2f}% with all")


def resumption(folder: Path) -> None:
    steps = [{"id": f"s{n}", "type": "plugin", "target": "bench/work"} for n in range(STEPS)]
    (folder / "p.json").write_text(json.dumps({"name": "p", "steps": steps}))
    (folder / "bench_plugin.py").write_text(PLUGIN)
    command = [sys.executable, "-m", "stepwell", "run", "p.json", "--plugins", "."]
    times = []
    for _ in range(8):
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE) as process:
            assert process.stderr is not None
            steps_begun = (line for line in process.stderr if line.startswith(b"working"))
            next(steps_begun)
            times.append(time.perf_counter() - start)
            for _ in range(STEPS // 10):
                next(steps_begun)
            process.kill()
    restarts = times[1:]
    print(
        f"restart to first step, {STEPS:,} steps: median {statistics.median(restarts):.2f} s, "
        f"worst {max(restarts):.2f} s"
    )


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        asyncio.run(parked(Path(scratch)))
        resumption(Path(scratch))
