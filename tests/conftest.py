import asyncio
import contextlib
import gc
import itertools
import os
from types import SimpleNamespace

import asyncpg
import pytest
from hypothesis import settings

from scripts import servers
from stepwell import Engine
from stepwell.testing.virtual_loop import VirtualLoop
from tests.mock_server import MockServer
from tests.schemas import Schemas
from tests.serving import served

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
_schemas = itertools.count()


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Freeze the objects made during collection.

    They live to the end, so garbage collection can skip them.
    """
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


def pytest_asyncio_loop_factories(item):
    return (
        {"virtual": VirtualLoop}
        if item.get_closest_marker("virtual_time")
        else {"real": asyncio.new_event_loop}
    )


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    ours = ("STEPWELL_", "TAVILY_", "BRAVE_", "SEARXNG_")
    for variable in [name for name in os.environ if name.startswith(ours)]:
        monkeypatch.delenv(variable)


@pytest.fixture(scope="session")
def postgres():
    with servers.postgres("fsync=off", "max_connections=200") as server:
        yield server


@pytest.fixture(scope="session")
def schemas(postgres):
    with contextlib.closing(Schemas(postgres.url)) as schemas:
        yield schemas


@pytest.fixture
async def admin(postgres):
    """A superuser's connection."""
    connection = await asyncpg.connect(postgres.url)
    yield connection
    await connection.close()


@pytest.fixture
def db_file(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
def schema():
    return f"test_{next(_schemas)}"


@pytest.fixture
def db_url(postgres, schema):
    return f"{postgres.url}?schema={schema}"


@pytest.fixture
async def role(admin, db_url, schema):
    """A PostgreSQL role that can only log in. The fixture has its name, password and URL."""
    name, password = f"role_{schema}", "hunter2"
    await admin.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{password}'")
    return SimpleNamespace(
        name=name, password=password, url=db_url.replace("stepwell@", f"{name}:{password}@")
    )


@pytest.fixture(params=["db_file", "db_url"], ids=["sqlite", "postgres"])
def db(request):
    """An empty SQLite database, then an empty PostgreSQL one.

    For a schema with no tables yet, use `db_url`.
    """
    if request.param == "db_url":
        request.getfixturevalue("schemas").pass_on(request.getfixturevalue("schema"))
    return request.getfixturevalue(request.param)


@pytest.fixture
async def engine(db):
    async with Engine(db) as engine:
        yield engine


@pytest.fixture
async def server(engine):
    async with served(engine) as server:
        yield server


@pytest.fixture
async def mock():
    async with MockServer.serving() as server:
        yield server
