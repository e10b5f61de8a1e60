"""Node workers that die, stall, stop, or lose their server."""

import signal

import aiohttp
import pytest
from aiohttp import web

from tests.building import until
from tests.serving import served


@pytest.fixture
def expire_leases(engine):
    """A function that expires leases until the run `r` is free, so that the test need not wait for one."""

    async def is_free():
        run = await engine.workflow.get("r")
        if run.status == "running":
            await engine._core.write(lambda sql: sql.execute("restart_job_leases", 1))
        return run.status != "running"

    return lambda: until(is_free)


async def blocked_worker(nodes, engine, **options):
    """Return a worker that is blocked in the middle step of the run `r`."""
    worker = nodes.worker(**options)
    await engine.workflow.start("three", run_id="r")
    await nodes.noted("held")
    return worker


async def finishing_process(engine):
    """Wait for the run `r`, and return the process whose middle step was committed."""
    return (await engine.workflow.wait("r", timeout=60)).output


async def test_a_killed_workers_run_finishes_on_another_without_repeating_a_completed_step(node, engine):
    killed = await blocked_worker(node, engine, lease=1)  # This lease expires in real time.
    killed.kill()
    await node.ended(killed)
    node.open_gate()

    other = node.worker()

    assert await finishing_process(engine) == other.pid
    assert node.ledger() == ["first", "held", "held", "last"]
    assert len(set((node.folder / "keys").read_text().split())) == 1


async def test_a_paused_workers_late_write_is_refused(node, engine, expire_leases):
    # The worker is at capacity, so it has no open poll that would take the run back.
    paused = await blocked_worker(node, engine, lease="1h", maxRuns=1)
    paused.send_signal(signal.SIGSTOP)
    await expire_leases()
    other = node.worker()
    await node.noted("held", 2)
    node.open_gate()
    assert await finishing_process(engine) == other.pid
    log = await engine.workflow.events("r")

    paused.send_signal(signal.SIGCONT)

    await until(lambda: "the lease on run r is over" in node.output(paused, "err"))
    assert (await engine.workflow.events("r"), node.ledger().count("last")) == (log, 1)


async def test_losing_the_lease_aborts_the_steps_in_flight(node, engine):
    paused = await blocked_worker(node, engine, lease=1, maxRuns=1)
    paused.send_signal(signal.SIGSTOP)
    node.worker()
    await node.noted("held", 2)

    paused.send_signal(signal.SIGCONT)

    await node.noted("aborted")
    await until(lambda: "its steps here were stopped" in node.output(paused, "err"))


async def test_cancelling_a_run_aborts_its_step(node, engine):
    await blocked_worker(node, engine)

    await engine.workflow.cancel("r")

    await node.noted("aborted")
    assert (await engine.workflow.wait("r", timeout=60)).status == "cancelled"


async def test_a_stopping_worker_finishes_its_step_and_hands_the_run_back(node, engine):
    stopping = await blocked_worker(node, engine, lease="1h", shutdownGrace="1h")
    stopping.terminate()
    await node.noted("stopping")
    node.open_gate()
    await node.succeeded(stopping)
    assert "last" not in node.ledger()

    node.worker()

    assert await finishing_process(engine) == stopping.pid


async def test_a_step_that_outlasts_the_grace_is_aborted_and_runs_elsewhere_at_once(node, engine):
    stopping = await blocked_worker(node, engine, lease="1h", shutdownGrace=0.05)
    stopping.terminate()
    await node.succeeded(stopping)
    node.open_gate()

    other = node.worker()

    assert await finishing_process(engine) == other.pid
    assert node.ledger() == ["first", "held", "stopping", "aborted", "held", "last"]


async def test_a_result_is_kept_through_a_restart_of_the_server(nodes, engine):
    async with served(engine) as server:
        nodes.aim_at(server)
        worker = await blocked_worker(nodes, engine, lease="1h")
    nodes.open_gate()
    await until(lambda: "Trying again" in nodes.output(worker, "err"))

    async with served(engine, port=int(server.url.rpartition(":")[2])):
        assert await finishing_process(engine) == worker.pid

    assert nodes.ledger() == ["first", "held", "last"]


async def test_answers_that_are_lost_on_the_way_lose_and_repeat_nothing(node, server, engine, mock):
    answered = []

    async def lose_every_other_answer(request):
        url, headers = server.url + request.raw_path, {"Authorization": request.headers["Authorization"]}
        async with aiohttp.request(request.method, url, headers=headers, data=await request.read()) as reply:
            answer = web.Response(status=reply.status, body=await reply.read())
        if request.method == "DELETE":
            return answer
        answered.append(request.path)
        return web.Response(status=500) if answered.count(request.path) % 2 else answer

    mock.routes["api"] = lose_every_other_answer
    node.aim_at(server, through=mock.url)
    node.open_gate()
    await engine.workflow.start("three", run_id="r")

    worker = node.worker(lease="1h")

    assert (await finishing_process(engine), node.ledger()) == (worker.pid, ["first", "held", "last"])


async def test_a_step_that_kills_its_workers_is_tried_alone_and_fails_alone(node, engine, expire_leases):
    await engine.workflow.start("poisoned", run_id="r")

    async def has_ended_under_supervision():
        if not node.started or node.started[-1].poll() is not None:
            await expire_leases()
            node.worker(lease="1h")
        return (await engine.workflow.get("r")).completed_at

    await until(has_ended_under_supervision, timeout=120)

    poison, bystander = (await engine.workflow.get("r")).output
    assert ("its process died 6 times" in poison, bystander) == (True, "spared")
