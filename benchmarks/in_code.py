"""Measures what is particular to code: replay, many waits, and the runner that has no database."""

import asyncio
import itertools
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.on_stepwell import inc
from benchmarks.scratch import SCRATCH
from stepwell import Engine, StepContext, WorkflowContext, workflow
from stepwell.steps import BasePipelineStep, PipelineRunner

ROUNDS = 5


@workflow
async def long(ctx: WorkflowContext, steps: int, waits: int) -> int:
    n = 0
    for _ in range(steps):
        n = (await ctx.step(inc, n))["n"]
    for _ in range(waits):
        n += await ctx.wait_for_signal("go", int)
    return n


class Inc(BasePipelineStep[int, int]):
    description, category = "Adds one", "benchmark"

    def __init__(self, name: str) -> None:
        self.name = name

    async def run(self, input: int, ctx: StepContext) -> int:
        return input + 1


async def replay_s(db: Path, steps: int) -> float:
    """Return the seconds from the signal to the result, on an engine that has never seen the run."""
    async with Engine(db, workflows=[long]) as engine:
        run = await engine.workflow.start(long, {"steps": steps, "waits": 1})
        await engine.idle()
    async with Engine(db, workflows=[long]) as engine:
        start = time.perf_counter()
        await engine.workflow.send_signal(run.run_id, "go", 1)
        assert (await engine.workflow.wait(run.run_id)).output == steps + 1
        return time.perf_counter() - start


async def per_wait_s(db: Path, waits: int, nodes: int) -> float:
    """Return the seconds per wait. The run parks before each signal, and two engines alternate."""
    async with Engine(db, workflows=[long]) as first, Engine(db, workflows=[long]) as second:
        run = await first.workflow.start(long, {"steps": 0, "waits": waits})
        start = time.perf_counter()
        for number in range(waits):
            engine = (first, second)[number % nodes]
            await engine.workflow.send_signal(run.run_id, "go", 1)
            await engine.idle()
        assert (await first.workflow.wait(run.run_id)).output == waits
        return (time.perf_counter() - start) / waits


async def per_step_s(steps: int, listens: bool) -> float:
    runner, repeats = PipelineRunner([Inc(f"s{n}") for n in range(steps)]), max(3000 // steps, 1)
    if listens:
        runner.on("pipeline:step-status-changed", lambda _: None)
    start = time.perf_counter()
    for _ in range(repeats):
        assert (await runner.run(0)).output == steps
    return (time.perf_counter() - start) / steps / repeats


async def main(db: Path) -> None:
    for steps in (1000, 10_000):
        seconds = statistics.median([await replay_s(db, steps) for _ in range(ROUNDS)])
        print(f"replay of {steps:,} steps: {seconds:.3f} s")
    for nodes, waits in itertools.product((1, 2), (100, 1000, 10_000)):
        print(
            f"one wait of {waits:,}, on {nodes} engine(s): {await per_wait_s(db, waits, nodes) * 1000:.2f} ms"
        )
    for listens, steps in itertools.product((False, True), (1, 15, 1000, 10_000)):
        seconds = statistics.median([await per_step_s(steps, listens) for _ in range(ROUNDS)])
        print(f"one step of {steps:,} on a runner{' with a listener' * listens}: {seconds * 1e6:.0f} us")


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        asyncio.run(main(Path(folder, "bench.db")))
