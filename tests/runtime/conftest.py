import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from stepwell import Engine
from tests.building import until

PLUGINS = str(Path(__file__).with_name("plugins"))

NODE = """
import asyncio, os, sys
from stepwell import Engine

async def main():
    async with Engine(os.environ["STEPWELL_DB"], plugins=[sys.argv[1]]) as engine:
        await (engine.idle() if sys.argv[2:] else asyncio.Event().wait())

asyncio.run(main())
"""


class Processes:
    """Real processes in one folder, on one database, with the functions of plugins/ledger.py."""

    def __init__(self, folder, db):
        self.environment = {**os.environ, "STEPWELL_DB": str(db), "STEPWELL_LEASE": "2s"}
        self.folder = folder
        self.started = []

    def node(self, *, until_idle=False):
        return self._start("-c", NODE, PLUGINS, *["idle"] * until_idle)

    async def worker(self, *arguments):
        """`stepwell worker`, once it is at work."""
        process = self._start("-m", "stepwell", "worker", "--plugins", PLUGINS, *arguments)
        await until(lambda: "Working" in self.output(process, "err"))
        return process

    def run(self, definition, *arguments, **options):
        """`stepwell run` on a definition."""
        (self.folder / "pipeline.json").write_text(json.dumps(definition))
        command = ["run", "pipeline.json", "--plugins", PLUGINS, "--json", *arguments]
        return self._start("-m", "stepwell", *command, **options)

    async def ended(self, process):
        await until(lambda: process.poll() is not None, timeout=120)
        return process.returncode

    async def kill(self, process):
        process.kill()
        await asyncio.to_thread(process.wait)

    def output(self, process, stream="out"):
        return (self.folder / f"{self.started.index(process)}.{stream}").read_text()

    def ledger(self, what=None):
        file = self.folder / "ledger.jsonl"
        entries = map(json.loads, file.read_text().split("\n")[:-1] if file.exists() else [])
        return [entry for entry in entries if what in (None, entry["what"])]

    def _start(self, *arguments, **options):
        stem = self.folder / str(len(self.started))
        with stem.with_suffix(".out").open("w") as out, stem.with_suffix(".err").open("w") as err:
            command = [sys.executable, *arguments]
            options |= {"cwd": self.folder, "env": self.environment, "stdout": out, "stderr": err}
            self.started.append(subprocess.Popen(command, **options))
        return self.started[-1]


@pytest.fixture
async def observer(db):
    async with Engine(db, dispatch=False) as engine:
        yield engine


@pytest.fixture
def processes(tmp_path, db):
    processes = Processes(tmp_path, db)
    yield processes
    for process in processes.started:
        process.kill()
        process.wait()
