"""Processes that a benchmark keeps beside it, each with its log in a folder."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.scratch import ROOT

STEPWELL = [sys.executable, "-m", "stepwell"]
TOKEN = os.urandom(24).hex()


@contextlib.contextmanager
def started(name: str, *command: str, folder: Path = Path()) -> Iterator["subprocess.Popen[str]"]:
    """Start a process that has the token, and none of the caller's other Stepwell settings."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("STEPWELL_")}
    environment |= {"STEPWELL_ADMIN_TOKEN": TOKEN, "STEPWELL_TOKEN": TOKEN}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        (folder / f"{name}.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=log, text=True, **pipes) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def serving(*options: str, folder: Path = Path()) -> Iterator[tuple[int, str]]:
    """Start `stepwell serve`, and yield its process id and its URL."""
    log = folder / "server.log"
    with started("server", *STEPWELL, "serve", "--port=0", *options, folder=folder) as server:
        while not (url := log.read_text().partition("Serving on ")[2].strip()):
            if server.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.02)
        yield server.pid, url
