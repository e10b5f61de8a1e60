"""Real Node processes that use the installed SDK, and share a folder."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

from scripts.node import SDK, find_path
from tests.building import until

PRELUDE = """
import assert from "node:assert/strict";
import * as sdk from "stepwell";
const { STEPWELL_URL: url } = process.env;
const client = new sdk.Client(url);
const print = (value) => console.log(JSON.stringify(value));
"""

_path = functools.cache(find_path)


class Nodes:
    def __init__(self, folder):
        self.folder = folder
        self.started = []
        self._environment = {"PATH": _path()}
        shutil.copy(Path(__file__).with_name("worker.mjs"), folder)

    def aim_at(self, server, through=None):
        self._environment |= {"STEPWELL_URL": through or server.url, "STEPWELL_TOKEN": server.token}

    def start(self, code):
        """Start Node on `code`, which can use `client`, `sdk`, `url`, `assert` and `print`."""
        return self.spawn("--input-type=module", "--eval", PRELUDE + code)

    async def run(self, code):
        return await self.succeeded(self.start(code))

    async def succeeded(self, process):
        """Check that the process exits successfully with no warning, and return the values that
        it printed.
        """
        assert (await self.ended(process), self.output(process, "err")) == (0, "")
        return [json.loads(line) for line in self.output(process).splitlines()]

    def worker(self, version="old", **options):
        """Start a worker with the workflows of worker.mjs."""
        return self.spawn("worker.mjs", version, json.dumps(options))

    async def type_errors(self, *sources):
        """Return the type errors in the sources, and compile them to example0.mjs, example1.mjs and so on."""
        files = [self.folder / f"example{number}.mts" for number in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            file.write_text(source)
        options = [
            "--strict",
            "--module",
            "nodenext",
            "--target",
            "es2022",
            "--lib",
            "es2023",
            "--skipLibCheck",
        ]
        types = ["--types", "node", "--typeRoots", SDK / "node_modules/@types"]
        await self.ended(
            process := self.spawn(SDK / "node_modules/typescript/bin/tsc", *options, *types, *files)
        )
        return self.output(process) + self.output(process, "err")

    def spawn(self, *arguments):
        stem = self.folder / str(len(self.started))
        with stem.with_suffix(".out").open("w") as out, stem.with_suffix(".err").open("w") as err:
            options = {
                "cwd": self.folder,
                "env": os.environ | self._environment,
                "stdout": out,
                "stderr": err,
            }
            self.started.append(subprocess.Popen(["node", *arguments], **options))
        return self.started[-1]

    async def ended(self, process):
        await until(lambda: process.poll() is not None, timeout=120)
        return process.returncode

    def output(self, process, stream="out"):
        return (self.folder / f"{self.started.index(process)}.{stream}").read_text()

    def ledger(self):
        """Return the lines that the workers have recorded, in order."""
        file = self.folder / "ledger"
        return file.read_text().splitlines() if file.exists() else []

    async def noted(self, line, times=1):
        await until(lambda: self.ledger().count(line) >= times)

    def open_gate(self):
        (self.folder / "gate").touch()

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()
