"""Times validation and recovery at two sizes, to show that they grow no faster than the job."""

import asyncio
import subprocess
import sys
import tempfile
import time

from benchmarks.scratch import SCRATCH
from benchmarks.table import show
from benchmarks.trial import new_database
from benchmarks.wide import programs
from benchmarks.wide.cases import Case
from scripts.servers import postgres
from stepwell import Engine, Limits, Plugin, RunStatus

SIZES = (1000, 10_000)


async def validation_s(steps: int) -> float:
    definition, engine = programs.definition(Case(steps=steps)), Engine(plugins=[programs.wide])
    start = time.perf_counter()
    assert (await engine.pipelines.validate(definition)).valid
    return time.perf_counter() - start


async def get_stuck(db: str, runs: int) -> None:
    """Start the runs, and print a line once each is in its first step, which never ends."""
    stuck, case = Plugin("wide"), Case(steps=3, in_flight=runs)

    @stuck.function
    async def awaited(parcel: programs.Parcel) -> None:
        await asyncio.Future()

    async with Engine(db, plugins=[stuck], limits=Limits(max_active_runs=runs)) as engine:
        await engine.pipelines.apply(programs.definition(case))
        await asyncio.gather(*(engine.pipelines.run("relay", programs.input_of(case)) for _ in range(runs)))
        while await engine.workflow.list(status="pending", limit=1):
            await asyncio.sleep(0.1)
        print("stuck", flush=True)
        await asyncio.Future()


async def recovery_s(db: str, runs: int) -> float:
    """Time recovery from a kill, up to the last run's end. On PostgreSQL that includes the lease expiry."""
    command = [sys.executable, "-m", "benchmarks.sizes", db, str(runs)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None and process.stdout.readline()
        process.kill()
    start = time.perf_counter()
    async with Engine(db, plugins=[programs.wide]) as engine:
        while (await engine.workflow.stats()).by_status.get(RunStatus.COMPLETED, 0) < runs:
            await engine.idle()
            await asyncio.sleep(0.02)
        return time.perf_counter() - start


def row(title: str, seconds: list[float]) -> None:
    print(f"| {title} | {' | '.join(map(show, seconds))} |", flush=True)


def main() -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print(f"| Seconds to | {SIZES[0]:,} | {SIZES[1]:,} |\n|---|--:|--:|")
    row("validate a chain of so many steps", [asyncio.run(validation_s(size)) for size in SIZES])
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        row(
            "finish so many killed runs, on SQLite",
            [asyncio.run(recovery_s(f"{folder}/{n}", n)) for n in SIZES],
        )
    with postgres() as server:
        row("the same on PostgreSQL", [asyncio.run(recovery_s(new_database(server), n)) for n in SIZES])


if __name__ == "__main__":
    if sys.argv[1:]:
        asyncio.run(get_stuck(sys.argv[1], int(sys.argv[2])))
    else:
        main()
