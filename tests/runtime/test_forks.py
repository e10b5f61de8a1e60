"""A forked child can use the `Blocking` that it inherits, and does its parent no harm."""

import os

import pytest

from tests.building import until
from tests.server.asking import sqlite_only

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

PRELUDE = """
import multiprocessing, os, sys, threading, time
from stepwell import *

plugin = Plugin("t")
QUICK = {"name": "quick", "steps": [{"id": "a", "type": "plugin", "target": "t/pid"}]}

@plugin.function
def pid() -> int:
    return os.getpid()

def finish(definition=QUICK):
    run = blocking.workflow.wait(blocking.pipelines.run(definition).run_id)
    assert run.status == "completed", run.error
    return run.output["a"]

def in_child(work):
    '''The child exits as a server's worker does: through the interpreter, which finalizes what it holds.'''
    if not (child := os.fork()):
        work()
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0
"""

PRELOADED = """
blocking = Blocking({wrapped}).__enter__()
finish()
os.chdir("/")
stop = threading.Event()
def keep_busy():
    while not stop.is_set():
        finish()
(busy := threading.Thread(target=keep_busy, daemon=True)).start()
for work in (finish, lambda: None, lambda: in_child(finish), lambda: blocking.__exit__(None, None, None)):
    in_child(work)
assert busy.is_alive()
stop.set()
busy.join()
finish()
blocking.__exit__(None, None, None)
"""


async def run(processes, program, **options):
    process = processes.python("-W", "ignore::DeprecationWarning", "-c", PRELUDE + program, **options)
    status = await processes.ended(process)
    assert (status, processes.output(process, "err")) == (0, "")
    return processes.output(process)


@pytest.fixture
def processes(processes):
    """Start each process from scratch: a different hash seed stops it being forked from the shared parent."""
    processes.environment["PYTHONHASHSEED"] = "1"
    return processes


async def test_children_and_their_parent_all_use_a_preloaded_engine(processes, db):
    name = repr(db if isinstance(db, str) else db.name)

    await run(processes, PRELOADED.format(wrapped=f"Engine({name}, plugins=[plugin])"))


@sqlite_only
async def test_children_and_their_parent_all_use_a_preloaded_client(processes, server):
    program = "Blocking(Engine(os.environ['STEPWELL_DB'], plugins=[plugin])).__enter__()\n"
    program += PRELOADED.format(wrapped=f"Client({server.url!r}, {server.token!r})")

    await run(processes, program)


async def test_a_pool_that_a_step_forks_starts_runs_and_leaves_them_to_its_parent(processes):
    program = """
FORKS = {"name": "forks", "steps": [{"id": "a", "type": "plugin", "target": "t/forks"}]}
calls = []

def work(_):
    return finish()

@plugin.function
def forks() -> list[int]:
    calls.append(1)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.map(work, range(4))

with Blocking(Engine(os.environ["STEPWELL_DB"], plugins=[plugin])) as blocking:
    assert (finish(FORKS), calls) == ([os.getpid()] * 4, [1])
"""
    await run(processes, program)


async def test_a_child_that_outlives_its_parent_does_not_keep_its_lease(processes, observer, hold):
    program = """
@plugin.function
def forks() -> None:
    if not os.fork():
        while os.path.exists("hold"):
            time.sleep(0.02)
    os._exit(0)

with Blocking(Engine(os.environ["STEPWELL_DB"], plugins=[plugin])) as blocking:
    finish({"name": "forks", "steps": [{"id": "a", "type": "plugin", "target": "t/forks"}]})
"""
    try:
        await run(processes, program)

        async def has_died():
            return list((await observer._core.read(lambda sql: sql.lapsed_nodes())).values()) == [True]

        await until(has_died)
    finally:
        hold.unlink()


@sqlite_only
async def test_what_a_child_cannot_use_is_refused(processes):
    program = """
import asyncio

def refused(work):
    try:
        work()
    except StepwellError as error:
        print(error, flush=True)

with Blocking(Engine(":memory:")) as blocking:
    in_child(lambda: refused(blocking.ping))
blocking = Blocking(engine := Engine(os.environ["STEPWELL_DB"], plugins=[plugin])).__enter__()
next(events := blocking.workflow.watch(blocking.pipelines.run(QUICK).run_id))
in_child(lambda: refused(lambda: asyncio.run(engine.ping())))
in_child(lambda: refused(lambda: next(events)))
assert list(events)
"""
    in_memory, not_reopened, iterator = (await run(processes, program)).splitlines()

    assert "in memory" in in_memory
    assert "before this process forked" in not_reopened
    assert "begun before a fork" in iterator


@sqlite_only
async def test_a_child_keeps_neither_a_servers_port_nor_its_connections_open(processes, hold):
    program = """
import asyncio
from stepwell.server.listener import bind, serving

async def main():
    async with Engine(":memory:") as engine:
        with bind("127.0.0.1", 0) as listening:
            address = listening.getsockname()
            async with serving(create_app(engine), listening):
                reader, writer = await asyncio.open_connection(*address)
                writer.write(b"GET /healthz HTTP/1.1\\r\\n\\r\\n")
                await reader.readuntil(b"}")
                if not os.fork():
                    while os.path.exists("hold"):
                        time.sleep(0.02)
                    os._exit(0)
        await reader.read()
        writer.close()
        bind(*address).close()

asyncio.run(main())
"""
    try:
        await run(processes, program)
    finally:
        hold.unlink()
