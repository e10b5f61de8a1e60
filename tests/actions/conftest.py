import socket

import pytest

from tests.mock_server import MockServer


@pytest.fixture
async def other():
    """A second mock server, which has a different origin."""
    async with MockServer.serving() as server:
        yield server


@pytest.fixture
def refusing_url():
    """The URL of a loopback port that this test has reserved, and that refuses connections."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}"
