"""Resources that steps share are bounded, and a shortage makes steps wait instead of fail."""

import asyncio
import errno
import functools
import gc
import socket
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import web

from stepwell import Engine, Limits, Plugin, StepContext, WorkflowContext, connector, workflow
from stepwell.actions.attempts import running as attempts
from stepwell.actions.attempts import threads
from stepwell.sharing import FairSemaphore
from tests.building import call, finish, pipeline, step, until


@pytest.fixture
def gate():
    yield (gate := threading.Event())
    gate.set()


@pytest.fixture
async def threaded(db_file, gate):
    """An engine with two threads. `engine.calls` lists the calls that have begun."""
    t, calls = Plugin("t"), []

    @t.function
    def hold(name: str = "") -> int:
        calls.append(name)
        gate.wait()
        return threading.get_ident()

    @t.function
    def quick() -> str:
        calls.append("quick")
        return "done"

    @t.function
    async def hold_aside(count: int = 1) -> None:
        await asyncio.gather(*[asyncio.to_thread(hold) for _ in range(count)])

    @t.function
    async def quick_aside() -> str:
        return await asyncio.to_thread(quick)

    async with Engine(db_file, plugins=[t], limits=Limits(max_threads=2)) as engine:
        engine.calls = calls
        yield engine


def each(count, inner, **fields):
    return pipeline(
        step("each", "map", items=list(range(count)), concurrency=count, steps=[inner], **fields), name="wide"
    )


async def test_plain_functions_share_a_bounded_pool_and_runs_take_turns(threaded, gate, caplog):
    wide = await threaded.pipelines.run(each(20, call("a", "t/hold")))
    await until(lambda: len(threaded.calls) == 2)
    other = await threaded.pipelines.run(pipeline(call("a", "t/quick", timeout=1)))
    # This outlasts the other step's timeout, which must not count while that step waits.
    await asyncio.sleep(1.3)
    assert len(threaded.calls) == 2
    gate.set()

    assert (await threaded.workflow.wait(other.run_id)).output == {"a": "done"}
    idents = {item["a"] for item in (await threaded.workflow.wait(wide.run_id)).output["each"]}
    assert len(idents) == 2
    assert threaded.calls.index("quick") < 6
    assert "all 2 threads for steps are busy" in caplog.text


@pytest.mark.parametrize(("hanging", "healthy"), [("hold", "quick"), ("hold_aside", "quick_aside")])
async def test_a_function_whose_threads_keep_hanging_fails_at_once_and_spares_others(
    threaded, gate, mock, hanging, healthy
):
    for _ in range(3):
        wide = await finish(threaded, each(2, call("a", f"t/{hanging}", timeout=1)))

    assert len(threaded.calls) == 4
    assert f"{hanging} was not called, since 4 of its earlier calls are still running" in wide.error
    assert (await finish(threaded, pipeline(call("a", f"t/{healthy}")))).output == {"a": "done"}
    url = mock.url.replace("127.0.0.1", "localhost") + "/text"
    assert (await finish(threaded, pipeline(step("a", "http", url=url)))).error is None

    gate.set()
    mended = pipeline(call("a", f"t/{hanging}", retries=5, backoff={"delay": "50ms"}))
    assert (await finish(threaded, mended)).error is None


async def test_a_step_that_hangs_with_every_thread_times_out_though_it_waits_for_more(threaded):
    run = await finish(threaded, pipeline(call("a", "t/hold_aside", params={"count": 5}, timeout=1)))

    assert "timed out after 1 s" in run.error
    assert len(threaded.calls) == 2


async def test_a_cancelled_thread_keeps_its_slot_for_a_while(threaded, monkeypatch):
    monkeypatch.setattr(threads, "_CANCELLED_GRACE_S", 0.3)
    wide = await threaded.pipelines.run(each(2, call("a", "t/hold")))
    await until(lambda: len(threaded.calls) == 2)
    began_s = asyncio.get_running_loop().time()
    await threaded.workflow.cancel(wide.run_id)

    assert (await finish(threaded, pipeline(call("a", "t/quick")))).output == {"a": "done"}
    assert asyncio.get_running_loop().time() - began_s >= 0.3


async def test_a_step_waits_while_the_system_gives_no_thread(threaded, monkeypatch):
    start, refusals = threading.Thread.start, [RuntimeError("can't start new thread")] * 2

    def start_or_refuse(thread):
        if thread.name == "stepwell-step" and refusals:
            raise refusals.pop()
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)

    assert (await finish(threaded, pipeline(call("a", "t/quick")))).output == {"a": "done"}
    assert not refusals


async def test_what_ended_threads_kept_open_is_freed_before_new_threads_start(monkeypatch):
    monkeypatch.setattr(threads, "_IDLE_S", 0.01)
    pool, local, connections = threads.Threads(1), threading.local(), weakref.WeakSet()

    class Connection:
        def __init__(self):
            self.cycle = self
            connections.add(self)

    def connect():
        local.connection = Connection()
        return threading.current_thread()

    gc.disable()
    try:
        for _ in range(20):
            await asyncio.to_thread((await pool.run(connect, connect)).join)
        assert len(connections) <= 8
    finally:
        gc.enable()


async def test_the_hosts_own_executor_still_gets_the_hosts_work(db_file):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(thread_name_prefix="host"))
    async with Engine(db_file):
        assert (await asyncio.to_thread(threading.current_thread)).name.startswith("host")


def first_large() -> int:
    return next(n for n in [1, 2] if n > 5)


async def first_large_aside() -> int:
    return await asyncio.to_thread(first_large)


@pytest.mark.parametrize("function", [first_large, first_large_aside])
async def test_a_next_that_finds_nothing_fails_its_step(db_file, function):
    @workflow
    async def lookup(ctx: WorkflowContext) -> int:
        return await ctx.step(function)

    async with Engine(db_file, workflows=[lookup]) as engine:
        run = await engine.workflow.wait((await engine.workflow.start("lookup")).run_id)

    assert "StopIteration" in run.error


async def test_requests_wait_for_a_connection_without_timing_out(db_file, mock, monkeypatch, caplog):
    monkeypatch.setattr(connector, "_MOST_CONNECTIONS", 2)
    async with Engine(db_file) as engine:
        run = await finish(engine, each(30, step("a", "http", url=f"{mock.url}/slow/0.2", timeout=2)))

    assert run.error is None
    assert (run.completed_at - run.started_at).total_seconds() >= 3
    assert "all 2 connections for steps are in use" in caplog.text


@pytest.mark.parametrize("is_closed_properly", [True, False])
async def test_a_step_that_times_out_while_it_holds_a_connection_frees_it(
    db_file, mock, monkeypatch, gate, is_closed_properly
):
    monkeypatch.setattr(connector, "_MOST_CONNECTIONS", 1)
    t = Plugin("t")

    async def endless(request):
        await (reply := web.StreamResponse()).prepare(request)
        await until(gate.is_set)
        return reply

    @t.function
    async def download(ctx: StepContext) -> None:
        request = ctx.plugin.http.request("GET", f"{mock.url}/endless", private=True)
        if is_closed_properly:
            async with request as reply:
                await reply.read()
        else:
            reply = await request
            await asyncio.Event().wait()

    mock.routes["endless"] = endless
    async with Engine(db_file, plugins=[t]) as engine:
        assert "timed out" in (await finish(engine, pipeline(call("a", "t/download", timeout=1)))).error
        run = await engine.pipelines.run(pipeline(step("a", "http", url=f"{mock.url}/text")))

        assert (await engine.workflow.wait(run.run_id, timeout=10)).status == "completed"
    gate.set()


async def test_a_request_waits_while_other_code_holds_every_descriptor(db_file, mock, monkeypatch):
    refusals = [OSError(errno.EMFILE, "Too many open files")] * 2

    class Scarce(socket.socket):
        def __init__(self, *args, **kwargs):
            if refusals:
                raise refusals.pop()
            super().__init__(*args, **kwargs)

    async with Engine(db_file) as engine:
        monkeypatch.setattr(socket, "socket", Scarce)
        run = await finish(engine, pipeline(step("a", "http", url=f"{mock.url}/text")))

    assert (run.error, refusals) == (None, [])


async def test_large_replies_are_read_a_few_at_a_time(db_file, mock, monkeypatch, caplog):
    monkeypatch.setattr(attempts, "_LARGE_REPLIES", 1)

    async def large(request):
        return web.Response(text="x" * 3_000_000)

    mock.routes["large"] = large
    fetch = step("a", "http", url=f"{mock.url}/large")
    async with Engine(db_file) as engine:
        run = await finish(engine, each(4, fetch, output="{{steps.a.status}}"))

    assert run.output == {"each": ["completed"] * 4}
    assert "1 large replies are being read" in caplog.text


async def test_a_waiter_that_is_cancelled_as_it_gets_a_slot_passes_the_slot_on():
    slots = FairSemaphore(1, "short")
    release = await slots.acquire()
    second, third = asyncio.create_task(slots.acquire()), asyncio.create_task(slots.acquire())
    await asyncio.sleep(0)
    release()
    second.cancel()

    (await asyncio.wait_for(third, 60))()
    assert second.cancelled()


async def test_threads_that_delay_a_leases_renewal_get_shorter_turns(db_url, gate, request):
    request.addfinalizer(functools.partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(0.02)
    t = Plugin("t")

    @t.function
    def spin() -> None:
        while sys.getswitchinterval() > 0.001 and not gate.is_set():
            pass

    async with Engine(db_url, plugins=[t]) as engine:
        assert (await finish(engine, each(12, call("a", "t/spin", timeout=120)))).error is None
