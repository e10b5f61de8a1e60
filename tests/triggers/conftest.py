import pytest

from stepwell import MemoryDatabase
from stepwell.testing.virtual_loop import loop_clock


@pytest.fixture
async def memory():
    """An in-memory database.

    Under the `virtual_time` mark, its clock starts on Friday 2027-01-15 at 08:00Z.
    """
    return MemoryDatabase(loop_clock())
