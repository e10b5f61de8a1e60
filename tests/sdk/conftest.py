import fcntl
import os
import subprocess
import sys

import pytest

from scripts.node import SDK, find_path
from stepwell import Engine
from tests.sdk.nodes import Nodes
from tests.serving import served


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A folder with only the packed SDK installed. It is built once and shared by all pytest processes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "project"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "node_modules").exists():
            pack = [
                sys.executable,
                "-m",
                "scripts.node",
                SDK.name,
                "pack",
                "--loglevel=warn",
                "--pack-destination",
                folder,
            ]
            subprocess.run(pack, cwd=SDK.parent, check=True)
            (folder / "package.json").write_text('{"type": "module"}')
            install = ["npm", "install", "--offline", "--no-audit", *folder.glob("*.tgz")]
            subprocess.run(install, cwd=folder, check=True, env=os.environ | {"PATH": find_path()})
    return folder


@pytest.fixture
def engine_options():
    return {}


@pytest.fixture
async def engine(db_file, engine_options):
    """An engine on SQLite only, because the SDK does not depend on the kind of database."""
    async with Engine(db_file, **engine_options) as engine:
        yield engine


@pytest.fixture
async def server(engine):
    async with served(engine) as server:
        yield server


@pytest.fixture
async def nodes(project, tmp_path):
    """Node processes without a server, for a test that starts and stops its own."""
    (tmp_path / "node_modules").symlink_to(project / "node_modules")
    nodes = Nodes(tmp_path)
    yield nodes
    nodes.close()


@pytest.fixture
def node(nodes, server):
    nodes.aim_at(server)
    yield nodes
    nodes.close()
