"""Workers on real sockets, and in processes that are killed and paused."""

import asyncio
import contextlib
import itertools
import signal
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web

from stepwell import (
    Engine,
    ForbiddenError,
    StepContext,
    UnauthorizedError,
    Worker,
    workflow,
)
from stepwell.server.listener import bind
from stepwell.workflows.protocol import Terms
from tests.building import until
from tests.runtime.processes import Processes
from tests.serving import served
from tests.workflows.running import echo, outcome

ROOT = str(Path(__file__).parents[2])


@pytest.fixture
def processes(tmp_path):
    with contextlib.closing(Processes(tmp_path, "unused")) as processes:
        (tmp_path / "hold").touch()
        yield processes


@pytest.fixture
async def alone(db_file):
    """A server, on SQLite only."""
    async with Engine(db_file) as engine, served(engine) as server:
        yield server


def spawn(processes, server):
    return processes.python("-m", "tests.workers.process", server.url, server.token, env={"PYTHONPATH": ROOT})


def counting():
    """Return a workflow, the list of steps that it has performed, and an event that releases
    its third step.
    """
    performed, go = [], asyncio.Event()

    async def note(ctx: StepContext, n: int) -> int:
        performed.append((ctx.run_id, n))
        if n == 2:
            await go.wait()
        return n

    @workflow
    async def counter(ctx):
        total = sum([await ctx.options(timeout=150).step(note, n) for n in range(4)])
        await ctx.sleep(0.01)
        return total + sum(await asyncio.gather(ctx.step(note, 4), ctx.step(note, 5)))

    return counter, performed, go


async def test_a_killed_workers_run_finishes_on_another(server, processes):
    first = spawn(processes, server)
    await server.engine.workflow.start("held", run_id="r")
    await until(lambda: len(processes.begun()) == 2)
    await processes.kill(first)
    (processes.folder / "hold").unlink()
    second = spawn(processes, server)

    assert (await server.engine.workflow.wait("r")).output == [first.pid, second.pid, second.pid]
    begun = processes.ledger("begin")
    assert [entry["step"] for entry in begun] == ["work", "work:2", "work:2", "work:3"]
    assert begun[1]["key"] == begun[2]["key"] != begun[3]["key"]


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
async def test_a_paused_workers_late_write_is_refused(server, processes):
    engine, first = server.engine, spawn(processes, server)
    await engine.workflow.start("held", run_id="r")
    await until(lambda: len(processes.begun()) == 2)
    await processes.pause(first)
    second = spawn(processes, server)
    await until(lambda: len(processes.begun()) == 3)
    (processes.folder / "hold").unlink()
    run, log = await engine.workflow.wait("r"), await engine.workflow.events("r")
    first.send_signal(signal.SIGCONT)
    await processes.says(first, "the lease on run r is over")

    assert run.output == [first.pid, second.pid, second.pid]
    assert (await engine.workflow.events("r"), len(processes.begun())) == (log, 4)


async def test_a_step_that_kills_its_worker_fails_after_six_deaths_and_spares_the_rest(alone, processes):
    engine, worker = alone.engine, spawn(processes, alone)
    await engine.workflow.start("held", run_id="beside")
    await until(lambda: len(processes.begun()) == 2)
    await engine.workflow.start("lethal", run_id="r")
    ending = asyncio.gather(engine.workflow.wait("r"), engine.workflow.wait("beside"))
    while not ending.done():
        await until(lambda worker=worker: ending.done() or worker.poll() is not None)
        if len(processes.started) == 2:
            (processes.folder / "hold").unlink()
        worker = ending.done() or spawn(processes, alone)
    lethal, beside = await ending

    assert [step for step, _ in processes.begun()].count("kill") == 6
    assert "its process died 6 times" in lethal.output[1]
    assert (lethal.steps["work"].status, beside.status) == ("completed", "completed")


async def test_a_worker_waits_for_its_server_and_repeats_no_step_across_a_restart(db):
    counter, performed, go = counting()
    async with Engine(db) as engine:
        token = (await engine.tokens.create("worker", "workflows")).token
        await engine.workflow.start("counter", run_id="r")
    with bind("127.0.0.1", 0) as reserved:
        port = reserved.getsockname()[1]

    async with Worker(f"http://127.0.0.1:{port}", token, workflows=[counter], lease="1m"):
        async with Engine(db) as engine, served(engine, port):
            await until(lambda: len(performed) == 3)
        go.set()
        async with Engine(db) as engine, served(engine, port):
            assert (await engine.workflow.wait("r")).output == 15

    assert performed == [("r", n) for n in range(6)]


async def test_two_servers_take_turns_behind_a_proxy_that_loses_answers(db):
    counter, performed, go = counting()
    go.set()
    async with contextlib.AsyncExitStack() as stack:
        engines = [await stack.enter_async_context(Engine(db)) for _ in range(2)]
        servers = [await stack.enter_async_context(served(engine)) for engine in engines]
        session = await stack.enter_async_context(aiohttp.ClientSession())
        numbers = itertools.count()

        async def forward(request):
            number, headers = next(numbers), {"Authorization": request.headers["Authorization"]}
            url = servers[number % 2].url + request.path_qs
            async with session.request(
                request.method, url, data=await request.read(), headers=headers
            ) as got:
                body = await got.read()
            return web.Response(status=502) if number % 5 == 4 else web.Response(status=got.status, body=body)

        await (proxy := web.ServerRunner(web.Server(forward, handler_cancellation=True))).setup()
        stack.push_async_callback(proxy.cleanup)
        await web.TCPSite(proxy, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{proxy.addresses[0][1]}"
        await stack.enter_async_context(Worker(url, servers[0].token, workflows=[counter], lease="1m"))
        runs = await asyncio.gather(*(outcome(engines[0], counter) for _ in range(5)))

    assert [run.output for run in runs] == [15] * 5
    assert len(performed) == len(set(performed)) == 30


async def test_several_results_of_the_largest_size_arrive_at_once(alone):
    async def pad(message: str) -> str:
        return message * (alone.engine.limits.max_value_bytes - 2)

    @workflow
    async def large(ctx):
        return [text[-1] for text in await asyncio.gather(*(ctx.step(pad, message) for message in "abc"))]

    async with Worker(alone.url, alone.token, workflows=[large], lease="1m"):
        assert (await outcome(alone.engine, large)).output == ["a", "b", "c"]


async def test_a_worker_takes_only_the_runs_of_its_database(alone):
    @workflow
    async def job(ctx):
        return await ctx.step(echo, 1)

    engine = alone.engine
    token = (await engine.tokens.create("worker", "workflows", database="other")).token
    for db_name in ("default", "other"):
        await engine.workflow.start("job", run_id="r", db_name=db_name)
    with pytest.raises(ForbiddenError):
        async with Worker(alone.url, token, workflows=[job]):
            pass
    async with Worker(alone.url, token, workflows=[job], db_name="other"):
        assert (await engine.workflow.wait("r", db_name="other")).output == 1

    assert (await engine.workflow.get("r")).status == "pending"


async def test_revoking_its_token_stops_a_worker_that_is_busy(alone):
    counter, performed, _ = counting()
    engine, made = alone.engine, await alone.engine.tokens.create("worker", "workflows")
    async with Worker(alone.url, made.token, workflows=[counter], max_runs=1) as worker:
        await engine.workflow.start("counter")
        await until(lambda: len(performed) == 3)
        await engine.tokens.revoke(made.id)

        with pytest.raises(UnauthorizedError, match="token"):
            await worker.wait()


async def test_a_long_poll_whose_caller_has_gone_takes_no_job(alone):
    engine, waiting = alone.engine, alone.engine.jobs._job_poller._waiting
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {alone.token}"}) as session:
        body = {"workflows": [{"name": "job"}], "wait": 100}
        poll = asyncio.ensure_future(session.post(f"{alone.url}/api/workflows/jobs", json=body))
        await until(lambda: waiting)
        poll.cancel()
    await until(lambda: not waiting)
    await engine.workflow.start("job", run_id="r")

    assert [job.run_id for job in await engine.jobs.take([Terms("job")])] == ["r"]
