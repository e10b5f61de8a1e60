import pytest

from tests.directory.world import World


@pytest.fixture
def world(mock, tmp_path, monkeypatch):
    monkeypatch.setenv("STEPWELL_ALLOW_NETWORKS", "127.0.0.1/32")
    for variable in ("TAVILY_API_KEY", "BRAVE_API_KEY", "SEARXNG_URL"):
        monkeypatch.delenv(variable, raising=False)
    return World(mock, tmp_path)
