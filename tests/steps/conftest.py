import pytest

from stepwell import MemoryDatabase
from stepwell.testing.virtual_loop import loop_clock
from tests.steps.making import OnEngine, OnRunner


@pytest.fixture(params=["runner", "engine"])
async def host(request):
    """A stand-alone runner, then a durable engine."""
    if request.param == "runner":
        yield OnRunner()
        return
    host = OnEngine(MemoryDatabase(loop_clock()))
    async with host.closing:
        yield host


@pytest.fixture
async def durable(db):
    """An engine on each database. Each call of `load` restarts it with different code."""
    host = OnEngine(db)
    async with host.closing:
        yield host
