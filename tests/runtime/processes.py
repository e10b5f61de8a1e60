"""Real `stepwell` processes that share a folder and a database."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

from tests import forking
from tests.building import call, pipeline, until

PLUGINS = str(Path(__file__).with_name("plugins"))
LEASE_S = 2
HELD = pipeline(
    call("a", "t/work", params={"held_by": "hold"}, timeout=120),
    call("b", "t/work", ["a"]),
    options={"maxConcurrentRuns": 100},
)

NODE = """
import asyncio, os, sys
from stepwell import Engine

async def main():
    async with Engine(os.environ["STEPWELL_DB"], plugins=[sys.argv[1]]) as engine:
        await (engine.idle() if sys.argv[2:] else asyncio.Event().wait())

asyncio.run(main())
"""


class Processes:
    """Starts processes, which load the functions of plugins/ledger.py by default."""

    def __init__(self, folder, db, lease_s=LEASE_S):
        self.environment = {**os.environ, "STEPWELL_DB": str(db), "STEPWELL_LEASE": f"{lease_s}s"}
        self.folder = folder
        self.started = []

    def node(self, *, until_idle=False):
        return self.python("-c", NODE, PLUGINS, *["idle"] * until_idle)

    def command(self, *arguments, **options):
        return self.python("-m", "stepwell", *arguments, **options)

    async def worker(self, *arguments, plugins=PLUGINS, **options):
        """Start `stepwell worker`, and return it once it is ready."""
        process = self.command("worker", *["--plugins", plugins] * bool(plugins), *arguments, **options)
        await self.says(process, "Working")
        return process

    def run(self, definition, *arguments, **options):
        """Start `stepwell run` on a definition."""
        (self.folder / "pipeline.json").write_text(json.dumps(definition))
        return self.command("run", "pipeline.json", "--plugins", PLUGINS, "--json", *arguments, **options)

    async def says(self, process, text):
        await until(lambda: process.poll() is not None or text in self.output(process, "err"))
        assert text in self.output(process, "err")

    async def ended(self, process):
        await until(lambda: process.poll() is not None, timeout=120)
        return process.returncode

    async def kill(self, process):
        process.kill()
        await asyncio.to_thread(process.wait)

    async def pause(self, process):
        """Pause a process, and return once all its threads have stopped."""
        process.send_signal(signal.SIGSTOP)
        await asyncio.to_thread(process.wait_until_paused)

    def output(self, process, stream="out"):
        return (self.folder / f"{self.started.index(process)}.{stream}").read_text()

    def ledger(self, what=None):
        file = self.folder / "ledger.jsonl"
        entries = map(json.loads, file.read_text().split("\n")[:-1] if file.exists() else [])
        return [entry for entry in entries if what in (None, entry["what"])]

    def begun(self):
        """Return the step and process id of each execution."""
        return [(entry["step"], entry["pid"]) for entry in self.ledger("begin")]

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()

    def python(self, *arguments, env=None, **options):
        stem = self.folder / str(len(self.started))
        with stem.with_suffix(".out").open("w") as out, stem.with_suffix(".err").open("w") as err:
            options |= {"env": self.environment | (env or {}), "stdout": out, "stderr": err}
            self.started.append(forking.start([sys.executable, *arguments], cwd=self.folder, **options))
        return self.started[-1]
