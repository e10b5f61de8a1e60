"""Runs one case in the current folder, and prints a lone run's seconds and the runs a second under load."""

import asyncio
import contextlib
import json
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import TypeAlias

import msgspec

from benchmarks.processes import STEPWELL, TOKEN, serving, started
from benchmarks.wide import programs
from benchmarks.wide.cases import Case
from benchmarks.wide.surroundings import SlowDisk, mock_server
from stepwell import Client, Engine

Rate: TypeAlias = Callable[[int, float], Awaitable[float]]
"""Measures runs per second, given the number in flight and the seconds to measure for."""

_SDK = ["node", str(Path(__file__).with_name("sdk.mjs"))]
_PLUGINS = ["--plugins", "."]


def rate_of(run: Callable[[], Awaitable[None]]) -> Rate:
    async def rate(in_flight: int, seconds: float) -> float:
        async def client_loop() -> int:
            runs = 0
            while not runs or time.perf_counter() < start + seconds:
                await run()
                runs += 1
            return runs

        start = time.perf_counter()
        return sum(await asyncio.gather(*(client_loop() for _ in range(in_flight)))) / (
            time.perf_counter() - start
        )

    return rate


def through(backend: Engine | Client, case: Case) -> Rate:
    start = backend.workflow.start if case.style in ("workflow", "typed") else backend.pipelines.run
    name, input = "typed" if case.style == "typed" else "relay", programs.input_of(case)

    async def run() -> None:
        run = await backend.workflow.wait((await start(name, input)).run_id)
        assert run.output["count"] == (1 if case.style == "map" else case.steps), run.error

    return rate_of(run)


@contextlib.asynccontextmanager
async def in_process(case: Case, db: str) -> AsyncIterator[Rate]:
    with mock_server("api") if case.style == "http" else contextlib.nullcontext() as port:
        if case.backlog:
            await queue_up(case, db)
        typed = programs.typed(case)
        async with Engine(db, plugins=[programs.wide], workflows=[programs.relay, typed]) as engine:
            await engine.pipelines.apply(programs.definition(case, f"http://127.0.0.1:{port}/"))
            yield draining(engine) if case.backlog else through(engine, case)


async def queue_up(case: Case, db: str) -> None:
    input = programs.input_of(case)
    async with Engine(db, dispatch=False) as engine:
        await engine.pipelines.apply(programs.definition(case))
        for _ in range(case.backlog // 1000):
            await asyncio.gather(*(engine.pipelines.run("relay", input) for _ in range(1000)))


def draining(engine: Engine) -> Rate:
    async def completed() -> int:
        return len(await engine.workflow.list(status="completed", limit=1000))

    async def rate(_in_flight: int, seconds: float) -> float:
        before, start = await completed(), time.perf_counter()
        await asyncio.sleep(seconds / 2)  # Half the time, so that the completed runs fit in one page.
        after = await completed()
        assert after < 1000
        return (after - before) / (time.perf_counter() - start)

    return rate


@contextlib.asynccontextmanager
async def by_command(case: Case, db: str) -> AsyncIterator[Rate]:
    Path("relay.json").write_text(json.dumps(programs.definition(case)))
    options = ["--db", db, "--input", json.dumps(programs.input_of(case)), *_PLUGINS]

    async def run() -> None:
        process = await asyncio.create_subprocess_exec(
            *STEPWELL, "run", "relay.json", *options, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        output, errors = await process.communicate()
        assert json.loads(output)["count"] == case.steps, errors

    yield rate_of(run)


@contextlib.asynccontextmanager
async def over_http(case: Case, db: str) -> AsyncIterator[Rate]:
    with contextlib.ExitStack() as stack:
        plugins = [] if "worker" in case.interface else _PLUGINS
        _, url = stack.enter_context(serving("--db", db, *plugins))
        if case.interface == "worker":
            stack.enter_context(started("worker", *STEPWELL, "worker", "--url", url, *_PLUGINS))
        elif case.interface == "sdk worker":
            stack.enter_context(started("worker", *_SDK, url, "work"))
        async with Client(url, TOKEN) as client:
            await client.pipelines.apply(programs.definition(case))
            if case.interface == "sdk":
                yield asking(stack.enter_context(started("load", *_SDK, url, "load")), case)
            else:
                yield through(client, case)


def asking(load: "subprocess.Popen[str]", case: Case) -> Rate:
    async def rate(in_flight: int, seconds: float) -> float:
        assert load.stdout is not None
        print(json.dumps([in_flight, seconds, programs.input_of(case)]), file=load.stdin, flush=True)
        return float(load.stdout.readline())

    return rate


async def main(case: Case, db: str) -> None:
    Path("plugins.py").write_text(f"from {programs.__name__} import relay, wide")
    interface = {"engine": in_process, "command": by_command}.get(case.interface, over_http)
    async with interface(case, db) as rate:
        if case.in_flight == 1:  # Such a run takes seconds, so one is enough.
            alone = loaded = await rate(1, 1)
        else:
            await rate(min(case.in_flight, 8), 0.5)
            alone, loaded = await rate(1, 0.5), await rate(case.in_flight, 1.5)
        print(1 / alone, loaded)


if __name__ == "__main__":
    asked = msgspec.json.decode(sys.argv[1], type=Case)
    disk = SlowDisk(asked.sync_ms) if asked.sync_ms else None
    asyncio.run(main(asked, sys.argv[2]))
