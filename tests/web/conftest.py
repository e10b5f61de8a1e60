import pytest

from stepwell import Engine
from tests.web.browser import browsing
from tests.web.busy import CODE


@pytest.fixture
async def engine(db_file):
    """The web app cannot tell one database from the other."""
    async with Engine(db_file, plugins=CODE) as engine:
        yield engine


@pytest.fixture
async def page():
    async with browsing() as page:
        yield page
