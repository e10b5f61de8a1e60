"""Measures how much more three workers do than one, on PostgreSQL, when each has a fixed capacity."""

import asyncio
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.trial import new_database
from scripts.servers import postgres
from stepwell import Engine

CAPACITY = 16
STEPS = 5
RUNS_PER_NODE = 640

PLUGIN = """
import asyncio
from stepwell import Plugin

bench = Plugin("bench")

@bench.function
async def work():
    await asyncio.sleep(0.05)
"""


async def steps_per_s(url: str, nodes: int, plugins: str) -> float:
    steps = [
        {"id": f"s{n}", "type": "plugin", "target": "bench/work", "dependsOn": [f"s{n - 1}"] * bool(n)}
        for n in range(STEPS)
    ]
    command = [sys.executable, "-m", "stepwell", "worker", "--db", url, "--plugins", plugins]
    with contextlib.ExitStack() as stack:
        for _ in range(nodes):
            worker = stack.enter_context(
                subprocess.Popen([*command, f"--max-runs={CAPACITY}"], stderr=subprocess.PIPE)
            )
            stack.callback(worker.terminate)
            assert worker.stderr is not None and b"Working" in worker.stderr.readline()
        async with Engine(url, dispatch=False) as engine:
            await engine.pipelines.create(
                {"name": "p", "steps": steps, "options": {"maxConcurrentRuns": 1000}}
            )
            start = time.perf_counter()
            runs = await asyncio.gather(*(engine.pipelines.run("p") for _ in range(RUNS_PER_NODE * nodes)))
            while await engine.workflow.list(status="pending", limit=1) or await engine.workflow.list(
                status="running", limit=1
            ):
                await asyncio.sleep(0.05)
            took = time.perf_counter() - start
            for run in runs:
                assert (await engine.workflow.get(run.run_id)).status == "completed"
    return len(runs) * STEPS / took


if __name__ == "__main__":
    with postgres() as server, tempfile.TemporaryDirectory() as folder:
        Path(folder, "bench_plugin.py").write_text(PLUGIN)
        one, three = (asyncio.run(steps_per_s(new_database(server), nodes, folder)) for nodes in (1, 3))
    print(f"one worker: {one:,.0f} steps/s; three: {three:,.0f} steps/s, {three / one:.2f} times as many")
