import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.building import until

PLUGINS = str(Path(__file__).with_name("plugins"))

NODE = """
import asyncio, sys
from stepwell import Engine

async def main():
    async with Engine("test.db", plugins=[sys.argv[1]]) as engine:
        await (engine.idle() if sys.argv[2:] else asyncio.Event().wait())

asyncio.run(main())
"""


class Processes:
    """Real processes in one folder, on its test.db, with the functions of plugins/ledger.py."""

    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def node(self, *, until_idle=False):
        return self._start("-c", NODE, PLUGINS, *["idle"] * until_idle)

    def run(self, definition, *arguments, **options):
        """`stepwell run` on a definition."""
        (self.folder / "pipeline.json").write_text(json.dumps(definition))
        command = ["run", "pipeline.json", "--db", "test.db", "--plugins", PLUGINS, "--json", *arguments]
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
            self.started.append(subprocess.Popen(command, cwd=self.folder, stdout=out, stderr=err, **options))
        return self.started[-1]


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    for process in processes.started:
        process.kill()
        process.wait()
