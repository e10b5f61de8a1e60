"""SQLite on a disk that is full, or mounted read-only.

Each scenario runs in a process with mounts of its own, which Linux lets any user make.
"""

import asyncio
import contextlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from stepwell import Engine, StorageError
from tests.building import finish, pipeline, step

QUICK = pipeline(step("a", "set", values={}), options={"maxConcurrentRuns": 100})


@contextlib.contextmanager
def running(scenario, db, mount):
    """Start a scenario of this module on a database, after `mount` with those options on its folder."""
    unshare = ["unshare", "--mount"]
    if sys.platform == "linux" and os.geteuid():
        unshare.append("--map-root-user")
    if sys.platform != "linux" or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no process have mounts of its own")
    commands = (
        ["mount", *mount, str(db.parent)],
        ["exec", sys.executable, "-m", __name__, scenario.__name__, str(db)],
    )
    command = [*unshare, "sh", "-c", " && ".join(map(shlex.join, commands))]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


async def fill(engine):
    """Start runs until the disk is full, and return a lower bound on how many were acknowledged."""
    started = 0
    with pytest.raises(StorageError, match="the disk is full"):
        while True:
            await asyncio.gather(*(engine.pipelines.run(QUICK, "x" * 2000) for _ in range(10)))
            started += 10
    return started


def take_the_rest(db):
    with contextlib.suppress(OSError), db.with_name("log").open("ab", buffering=0) as log:
        while True:
            log.write(bytes(4096))


async def prune_and_go_on(engine, started):
    assert await engine.workflow.prune("0s") >= started > 100
    assert (await finish(engine, QUICK, "x" * 2000)).status == "completed"


async def prune_at_once(db):
    async with Engine(db) as engine:
        started = await fill(engine)
        take_the_rest(db)
        await prune_and_go_on(engine, started)


async def prune_after_a_restart(db):
    async with Engine(db) as engine:
        started = await fill(engine)
    take_the_rest(db)
    async with Engine(db) as engine:
        await prune_and_go_on(engine, started)


async def keep_open(db):
    async with Engine(db, dispatch=False) as engine:
        print(len(await engine.workflow.list()), flush=True)
        await asyncio.Event().wait()


@pytest.mark.parametrize("scenario", [prune_at_once, prune_after_a_restart])
def test_a_database_that_filled_its_disk_can_be_pruned(tmp_path, scenario):
    with running(scenario, tmp_path / "test.db", ["-t", "tmpfs", "-o", "size=4m", "tmpfs"]) as process:
        assert process.wait() == 0


async def test_a_process_that_may_only_read_does_not_stop_work_when_the_wal_goes(tmp_path):
    async with Engine(db := tmp_path / "test.db") as engine:
        await finish(engine, QUICK)
        with running(keep_open, db, ["--bind", "-o", "ro", str(tmp_path)]) as reader:
            assert await asyncio.to_thread(reader.stdout.readline) == b"1\n"
            db.with_name("test.db-wal").unlink()

            assert (await finish(engine, QUICK)).status == "completed"
            assert len(await engine.workflow.list()) == 2


if __name__ == "__main__":
    asyncio.run(globals()[sys.argv[1]](Path(sys.argv[2])))
