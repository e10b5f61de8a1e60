import pytest

from stepwell import MemoryDatabase
from stepwell.testing.virtual_loop import loop_clock


@pytest.fixture
async def memory():
    """With the `virtual_time` mark, its time is virtual, and begins on Friday 2027-01-15 at 08:00Z."""
    return MemoryDatabase(loop_clock())
