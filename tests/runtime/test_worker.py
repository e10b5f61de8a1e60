"""`stepwell worker`: sharing work, keeping or losing a lease, and stopping."""

import signal
from collections import Counter

import pytest

from tests.building import call, event_types, finish, pipeline, step, until
from tests.runtime.processes import HELD, LEASE_S

on_postgres = pytest.mark.parametrize("db", ["db_url"], indirect=True)
NEVER_LAPSES = {"STEPWELL_LEASE": "1h"}


async def interruptions(engine, run_id):
    events = await engine.workflow.events(run_id)
    return [event.data["crashed"] for event in events if event.type == "step_interrupted"]


async def test_workers_take_only_what_they_have_code_and_room_for(processes, observer, hold):
    await processes.worker(plugins=None)
    small, large = [await processes.worker("--max-runs", room, env=NEVER_LAPSES) for room in "23"]
    await observer.pipelines.create(HELD)
    run_ids = [(await observer.pipelines.run("p")).run_id for _ in range(8)]
    await until(lambda: len(processes.begun()) >= 5)

    # Only the worker without plugins has capacity, so this shows that it saw the other runs and left them.
    assert (await finish(observer, pipeline(step("a", "set", values={}), name="plain"))).status == "completed"
    assert Counter(pid for _, pid in processes.begun()) == {small.pid: 2, large.pid: 3}
    assert len(await observer.workflow.list(status="pending")) == 3
    hold.unlink()
    assert {(await observer.workflow.wait(run_id)).status for run_id in run_ids} == {"completed"}


async def test_sigterm_lets_a_step_finish_and_hands_its_run_over(processes, observer, busy_worker, hold):
    leaving = await busy_worker("--grace", "1h", env=NEVER_LAPSES)
    staying = await processes.worker()
    leaving.terminate()
    await processes.says(leaving, "Stopping")
    hold.unlink()

    assert await processes.ended(leaving) == 0
    assert (await observer.workflow.wait("r")).status == "completed"
    assert processes.begun() == [("a", leaving.pid), ("b", staying.pid)]


@pytest.mark.parametrize(
    ("grace", "signals", "status"),
    [("100ms", [signal.SIGTERM], 0), ("1h", [signal.SIGTERM] * 2, 143), ("1h", [signal.SIGINT] * 2, 130)],
    ids=["the grace ends", "SIGTERM twice", "Ctrl-C twice"],
)
async def test_a_stop_that_cannot_wait_hands_back_the_steps_in_flight(
    processes, observer, busy_worker, hold, grace, signals, status
):
    worker = await busy_worker(
        "--grace", grace, env=NEVER_LAPSES, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    for number in signals:
        worker.send_signal(number)
        await processes.says(worker, "Stopping")

    assert await processes.ended(worker) == status
    assert "Traceback" not in processes.output(worker, "err")
    assert (await observer.workflow.get("r")).status == "waiting"
    hold.unlink()
    assert await processes.ended(processes.node(until_idle=True)) == 0
    assert await interruptions(observer, "r") == [False]


@on_postgres
async def test_a_worker_paused_past_its_lease_cannot_write_and_rejoins(
    processes, observer, busy_worker, hold
):
    paused = await busy_worker()
    await processes.pause(paused)
    hold.unlink()
    other = await processes.worker()
    run, log = await observer.workflow.wait("r"), await observer.workflow.events("r")
    other.terminate()
    await processes.ended(other)
    paused.send_signal(signal.SIGCONT)
    await processes.says(paused, "lost its lease")

    assert run.output == {"b": other.pid}
    assert (await finish(observer, HELD)).output == {"b": paused.pid}
    assert await observer.workflow.events("r") == log
    assert [event.type for event in log].count("run_completed") == 1
    assert [entry["pid"] for entry in processes.ledger("begin") if entry["run"] == "r"] == [
        paused.pid,
        other.pid,
        other.pid,
    ]


async def test_a_step_that_blocks_its_worker_for_three_leases_runs_once(processes, observer, db, db_file):
    await processes.worker(), await processes.worker()
    # On SQLite, other nodes check for dead nodes five times a second.
    seconds = 1 if db == db_file else 3 * LEASE_S

    run = await finish(observer, pipeline(call("a", "t/block", params={"seconds": seconds})))
    assert await event_types(observer, run.run_id, "a") == ["step_started", "step_completed"]
    assert len(processes.begun()) == 1


async def test_a_worker_restarted_with_the_same_command_recovers_what_it_left(
    processes, observer, busy_worker, hold
):
    killed = await busy_worker()
    await processes.kill(killed)
    hold.unlink()
    restarted = await processes.worker()

    assert (await observer.workflow.wait("r")).output == {"b": restarted.pid}
    assert await interruptions(observer, "r") == [True]


@on_postgres
@pytest.mark.parametrize("error_s", [-600, 600])
async def test_the_databases_clock_governs_a_worker_whose_own_is_wrong(processes, observer, hold, error_s):
    wrong = await processes.worker(env={"CLOCK_ERROR_S": str(error_s), "STEPWELL_LEASE": "1m"})
    nap = pipeline(step("nap", "delay", duration="500ms"), call("a", "t/work", ["nap"]), name="nap")
    napped = await finish(observer, nap)
    await observer.pipelines.run(HELD, run_id="r")
    await until(lambda: len(processes.begun()) == 2)

    assert 0.5 <= (napped.completed_at - napped.created_at).total_seconds() < 300
    assert (await observer.workflow.get("r")).status == "running"  # The worker's lease has not expired.
    assert processes.begun() == [("a", wrong.pid)] * 2


@pytest.mark.parametrize("db", ["db_file"], indirect=True)
async def test_a_pool_of_processes_or_an_exit_in_a_step_does_not_stop_the_worker(processes, observer):
    worker = await processes.worker()

    for _ in range(5):
        assert (await finish(observer, pipeline(call("a", "t/use_pool")))).output == {"a": [1, 2]}
    assert "SystemExit: 3" in (await finish(observer, pipeline(call("a", "t/exit_in_task")))).error

    assert "Stopping" not in processes.output(worker, "err")
    worker.terminate()
    assert await processes.ended(worker) == 0
