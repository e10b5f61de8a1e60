"""The workloads through Stepwell's public `Engine`: plugin steps, a SQLite file, default durability."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from benchmarks.workloads import IN_FLIGHT, Shape, measure
from stepwell import Engine, Plugin

bench = Plugin("bench")


@bench.function
async def inc(n: int) -> dict[str, int]:
    return {"n": n + 1}


def definition(shape: Shape, count: int) -> dict[str, object]:
    """In a chain, each step reads the output of the one before it."""
    steps: list[dict[str, object]] = []
    for index in range(count):
        steps.append({"id": f"s{index}", "type": "plugin", "target": "bench/inc", "params": {"n": 0}})
        if shape == "chain" and index:
            before = f"s{index - 1}"
            steps[-1] |= {"dependsOn": [before], "params": {"n": f"{{{{steps.{before}.output.n}}}}"}}
    options = {"maxConcurrentRuns": IN_FLIGHT} if shape == "chain" else {"concurrency": 1000}
    return {"name": f"{shape}-{count}", "steps": steps, "options": options}


class Stepwell:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    async def prepare(self, shape: Shape, steps: int) -> Callable[[], Awaitable[float]]:
        name = (await self.engine.pipelines.apply(definition(shape, steps))).name

        async def run() -> float:
            start = time.perf_counter()
            run = await self.engine.workflow.wait((await self.engine.pipelines.run(name)).run_id)
            took = time.perf_counter() - start
            assert sum(output["n"] for output in run.output.values()) == steps, run
            return took

        return run

    async def park(self) -> Callable[[], Awaitable[float]]:
        await self.engine.pipelines.apply(
            {"name": "gate", "steps": [{"id": "g", "type": "signal", "name": "go"}]}
        )
        run_id = (await self.engine.pipelines.run("gate")).run_id

        async def finish() -> float:
            start = time.perf_counter()
            await self.engine.workflow.send_signal(run_id, "go", {"go": 1})
            assert (await self.engine.workflow.wait(run_id)).output == {"g": {"go": 1}}
            return time.perf_counter() - start

        return finish


async def main() -> None:
    async with Engine("bench.db", plugins=[bench]) as engine:
        await measure(Stepwell(engine))


if __name__ == "__main__":
    asyncio.run(main())
