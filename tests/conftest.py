import asyncio
import os

import pytest
from hypothesis import settings

from stepwell import Engine
from tests.mock_server import MockServer
from tests.virtual_loop import VirtualLoop

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_asyncio_loop_factories(item):
    return (
        {"virtual": VirtualLoop}
        if item.get_closest_marker("virtual_time")
        else {"real": asyncio.new_event_loop}
    )


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for variable in [name for name in os.environ if name.startswith("STEPWELL_")]:
        monkeypatch.delenv(variable)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
async def engine(db):
    async with Engine(db) as engine:
        yield engine


@pytest.fixture
async def mock():
    async with MockServer.serving() as server:
        yield server
