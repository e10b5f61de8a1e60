import contextlib

import pytest

from stepwell import Engine
from tests.building import until
from tests.runtime.processes import HELD, Processes


@pytest.fixture
async def observer(db):
    async with Engine(db, dispatch=False) as engine:
        yield engine


@pytest.fixture
def processes(tmp_path, db):
    with contextlib.closing(Processes(tmp_path, db)) as processes:
        yield processes


@pytest.fixture
def hold(tmp_path):
    """A file that blocks the steps that name it in `held_by`, until it is deleted."""
    (file := tmp_path / "hold").touch()
    return file


@pytest.fixture
def busy_worker(processes, observer, hold):
    """A function that starts a worker, and returns it once it is blocked in the first step of the run `r`."""

    async def start(*arguments, **options):
        worker = await processes.worker(*arguments, **options)
        await observer.pipelines.run(HELD, run_id="r")
        await until(processes.begun)
        return worker

    return start
