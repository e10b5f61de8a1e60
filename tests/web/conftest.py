import pytest

from stepwell import Engine
from tests.facades.dialects import DIALECTS
from tests.facades.model_server import KEY, ModelServer
from tests.web.browser import browsing
from tests.web.busy import CODE


@pytest.fixture
async def engine(db_file):
    """An engine on SQLite only, because the web app does not depend on the kind of database."""
    async with Engine(db_file, plugins=CODE) as engine:
        yield engine


@pytest.fixture
def model(mock, monkeypatch):
    """A model on loopback. Each call uses 1,100 tokens."""
    openai = DIALECTS["openai"]
    model = ModelServer(mock, openai, None)

    async def answer(request):
        return openai.answer(await request.json(), "fine")

    model.will(answer)
    monkeypatch.setenv("STEPWELL_AI_PROVIDER", "openai")
    monkeypatch.setenv("STEPWELL_AI_MODEL", openai.model)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    return model


@pytest.fixture
async def page():
    async with browsing() as page:
        yield page
