"""One SQLite file under writers, readers and pruning all at once. BUSY_FILE_RUNS sets the size."""

import asyncio
import contextlib
import json
import os

import apsw
import pytest

from stepwell.store.sqlite.wal import MAX_WAL_BYTES
from tests.building import every_run, parked, pipeline, step, until

RUNS_EACH = -(-int(os.environ.get("BUSY_FILE_RUNS", 750)) // 3)
INPUT_BYTES = 50_000
SHORT = pipeline(step("a", "set", values={"copy": "{{input}}"}), options={"maxConcurrentRuns": 100})

STARTER = f"""
import asyncio, os
from stepwell import Engine

async def main():
    async with Engine(os.environ["STEPWELL_DB"], dispatch=False) as engine:
        for _ in range({RUNS_EACH}):
            await engine.pipelines.run("p", "x" * {INPUT_BYTES})

asyncio.run(main())
"""


@pytest.fixture
def db(db_file):
    return db_file


async def read_without_a_gap(db, wal_sizes):
    """Keep overlapping reads open, so that SQLite never has an idle moment in which to restart its WAL."""
    with contextlib.ExitStack() as stack:
        older, newer = (stack.enter_context(contextlib.closing(apsw.Connection(str(db)))) for _ in range(2))
        while True:
            newer.set_busy_timeout(60_000)
            newer.execute("BEGIN; SELECT count(*) FROM runs").fetchall()
            if older.in_transaction:
                older.execute("COMMIT")
            older, newer = newer, older
            wal_sizes.append(db.with_name(f"{db.name}-wal").stat().st_size)
            await asyncio.sleep(0.02)


async def test_no_lock_error_shows_and_the_log_stays_bounded(db, processes, observer):
    await processes.worker()
    await observer.pipelines.create(SHORT)
    await observer.pipelines.run(pipeline(step("gate", "signal", name="go"), name="gate"), run_id="parked")
    await parked(observer, "parked")
    stream = processes.command("runs", "events", "parked", "--follow")
    wal_sizes, pruned = [], 0
    reading = asyncio.create_task(read_without_a_gap(db, wal_sizes))
    starters = [processes.python("-c", STARTER) for _ in range(3)]

    while any(starter.poll() is None for starter in starters) or len(await every_run(observer)) > 1:
        pruner = processes.command("runs", "prune", "--older-than", "0s", "--json")
        assert await processes.ended(pruner) == 0
        pruned += json.loads(processes.output(pruner))["pruned"]
    await until(lambda: wal_sizes[-1] <= MAX_WAL_BYTES)
    assert reading.cancel()
    await observer.workflow.send_signal("parked", "go")

    assert [await processes.ended(process) for process in (*starters, stream)] == [0] * 4
    assert "run_completed" in processes.output(stream)
    assert "cannot use" not in "".join(processes.output(process, "err") for process in processes.started)
    assert pruned == 3 * RUNS_EACH
    # Each run stores its input, the step's output and its own output.
    written_bytes = pruned * INPUT_BYTES * 3
    print(f"The log peaked at {max(wal_sizes):,} bytes, of {written_bytes:,} written")
    assert max(wal_sizes) < written_bytes / 2
