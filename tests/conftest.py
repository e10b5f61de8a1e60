import asyncio
import itertools
import os

import pytest
from hypothesis import settings

from scripts import servers
from stepwell import Engine
from tests.mock_server import MockServer
from tests.virtual_loop import VirtualLoop

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
_schemas = itertools.count()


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


@pytest.fixture(scope="session")
def postgres():
    with servers.postgres("fsync=off", "max_connections=200") as server:
        yield server


@pytest.fixture
def db_file(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
def db_url(postgres):
    return f"{postgres.url}?schema=test_{next(_schemas)}"


@pytest.fixture(params=["db_file", "db_url"], ids=["sqlite", "postgres"])
def db(request):
    """A new database of each kind in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
async def engine(db):
    async with Engine(db) as engine:
        yield engine


@pytest.fixture
async def mock():
    async with MockServer.serving() as server:
        yield server
