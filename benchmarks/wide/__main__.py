"""Prints the wide table of docs/performance.md. Each pair of cells is from a new process and database."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile

import msgspec

from benchmarks.scratch import ROOT, SCRATCH
from benchmarks.table import show
from benchmarks.trial import new_database
from benchmarks.wide.cases import CASES, Case
from benchmarks.wide.surroundings import mock_server
from scripts.servers import Server, postgres


def cells(case: Case, db: str) -> str:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("STEPWELL_")}
    environment["PYTHONPATH"] = str(ROOT)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "benchmarks.wide.case", msgspec.json.encode(case).decode(), db]
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        lone_s, runs_per_s = map(float, subprocess.check_output(command, cwd=folder, env=environment).split())
    return f"{show(lone_s * 1000)} | {show(runs_per_s * case.steps)}"


def on_sqlite(case: Case) -> str:
    return "|" if case.round_trip_ms else cells(case, "bench.db")


def on_postgres(case: Case, server: Server) -> str:
    url = new_database(server)
    if case.sync_ms:
        url += f"?commit_delay={case.sync_ms * 1000}&commit_siblings=0"  # A wait before each flush.
    with contextlib.ExitStack() as stack:
        if case.round_trip_ms:
            port = stack.enter_context(mock_server("distance", server.port, case.round_trip_ms))
            url = url.replace(f":{server.port}/", f":{port}/")
        return cells(case, url)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="only the rows with one of these")
    args = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    cases = {title: case for title, case in CASES.items() if any(word in title for word in args.words)}
    if any("sdk" in case.interface for case in cases.values()):
        subprocess.run([sys.executable, "-m", "scripts.node", "sdk-ts", "run", "-s", "build"], check=True)

    print("| | SQLite: one run (ms) | steps/s | PostgreSQL: one run (ms) | steps/s |\n|---|--:|--:|--:|--:|")
    with postgres() as server:
        for title, case in cases.items():
            print(f"| {title} | {on_sqlite(case)} | {on_postgres(case, server)} |", flush=True)


if __name__ == "__main__":
    main()
