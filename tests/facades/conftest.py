import pytest

from stepwell.net import HttpClient
from tests.facades.dialects import DIALECTS
from tests.facades.model_server import ModelServer
from tests.facades.repositories import repo  # noqa: F401
from tests.facades.sites import private_site, site  # noqa: F401
from tests.facades.supplying import make  # noqa: F401


@pytest.fixture
def dialect():
    return DIALECTS["openai"]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The delays between retries, in seconds. They are recorded instead of slept."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr("stepwell.facades.retrying.sleep", note)
    return noted


@pytest.fixture
async def server(mock, dialect):
    http = HttpClient([])
    server = ModelServer(mock, dialect, http)
    yield server
    for facade in server.facades:
        await facade.aclose()
    await http.close()


@pytest.fixture
def ai(server):
    return server.facade()
