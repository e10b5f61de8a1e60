import pytest

from stepwell import MemoryDatabase
from stepwell.testing.virtual_loop import loop_clock
from tests.workflows.running import replayed, undisturbed


@pytest.fixture(params=[undisturbed, replayed], ids=["undisturbed", "replayed"])
def run(request):
    return request.param


@pytest.fixture
async def memory():
    return MemoryDatabase(loop_clock())
