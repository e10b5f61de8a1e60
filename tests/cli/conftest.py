import os
import uuid

import pytest

from tests.cli.shell import PLUGINS, WORKFLOWS, Shell


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    yield shell
    shell.close()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("server"))
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("STEPWELL_")]:
            patch.delenv(name)
        server = shell.serve("--db", "served.db", *PLUGINS, *WORKFLOWS)
    yield server
    shell.close()


@pytest.fixture
def remote(shell, shared_server):
    """A shell whose commands go to a server, in a namespace of their own."""
    shell.env, shell.options = shared_server.env, ("--db-name", f"n{uuid.uuid4().hex}")
    return shell


@pytest.fixture(params=["shell", "remote"], ids=["db", "url"])
def either(request):
    return request.getfixturevalue(request.param)
