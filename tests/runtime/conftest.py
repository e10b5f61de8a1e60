import contextlib

import pytest

from stepwell import Engine
from tests.runtime.processes import Processes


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
    """Steps that are held by it do not end until it is deleted."""
    (file := tmp_path / "hold").touch()
    return file
