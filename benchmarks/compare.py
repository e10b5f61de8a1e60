"""Measures Stepwell beside DBOS, interleaved in one sitting, and prints the tables of docs/performance.md."""

import argparse
import contextlib
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from scripts.servers import Server, postgres, program

ROOT = Path(__file__).resolve().parents[1]
SCRATCH = ROOT / ".tools" / "benchmarks"  # On the project's disk: a temporary folder may be in memory.
DBOS_VERSION = "3.9.0"
OUR_STYLES = ("json", "workflow")


class Workload(NamedTuple):
    title: str
    name: str
    scale: float = 1000
    floor: tuple[str, str, float] | None = None
    """The floor script's name for it, the key of its figure, and what turns that into ours."""


WORKLOADS = [
    Workload("w1: 10-step runs, 64 in flight (steps/s)", "throughput", 1, ("throughput", "steps_per_s", 1)),
    Workload("w2: one 3-step run (ms)", "chain:3", floor=("latency", "p50_ms", 0.001)),
    Workload("w3: 1,000-step chain (ms)", "chain:1000", floor=("chain", "seconds", 1)),
    Workload("w4: 1,000-wide fan-out (ms)", "fan:1000", floor=("fanout", "seconds", 1)),
    Workload("w5: signal to result (ms)", "signal"),
    Workload("w6: cold start to first result (ms)", "cold"),
    Workload("memory after w6 (MB)", "memory", 1),
]


def peer_python(package: str, version: str) -> Path:
    """A peer gets an environment of its own, so that it is no dependency of the project."""
    home = SCRATCH / f"{package.partition('[')[0]}-{version}"
    python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (home / "installed").exists():
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", f"{package}=={version}"], check=True)
        (home / "installed").touch()
    return python


def new_database(server: Server) -> str:
    """Returns its URL. The one before it is dropped, so that its vacuuming disturbs no other figure."""
    statements = ["DROP DATABASE IF EXISTS bench WITH (FORCE)", "CREATE DATABASE bench", "CHECKPOINT"]
    commands = [f"--command={statement}" for statement in statements]
    subprocess.run([program("psql"), *commands, server.url], check=True, capture_output=True)
    return f"{server.url.rpartition('/')[0]}/bench"


def measure(python: str | Path, subject: str, workload: str, style: str, server: Server | None) -> float:
    """One figure, from a new process on a new database."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "DO_NOT_TRACK": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if server:
        environment["BENCHMARK_POSTGRES"] = new_database(server)
    command = [python, "-m", f"benchmarks.on_{subject}", workload, style]
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as process:
            assert process.stdout is not None
            lines = [process.stdout.readline()]
            first_line_s = time.perf_counter() - start
            lines += process.stdout
        if process.returncode:
            sys.exit(f"{subject} failed on {workload}")
    return first_line_s if workload == "cold" else float(lines[-1])


def measure_floor(script: Path, name: str, key: str, factor: float) -> float:
    environment = {**os.environ, "TMPDIR": str(SCRATCH)}
    output = subprocess.check_output([sys.executable, script, "sqlite", name], env=environment)
    return float(json.loads(output)[key]) * factor


def compare(workload: Workload, rounds: int, server: Server | None, floor: Path | None) -> str:
    figures: dict[str, list[float]] = defaultdict(list)
    styles = ["async"] if workload.name.startswith("fan") else ["plain", "async"]
    for _ in range(rounds):
        for style in OUR_STYLES:
            figures[style].append(measure(sys.executable, "stepwell", workload.name, style, server))
        for style in styles:
            python = peer_python("dbos", DBOS_VERSION)
            figures[style].append(measure(python, "dbos", workload.name, style, server))
        if floor and workload.floor:
            figures["floor"].append(measure_floor(floor, *workload.floor))
    medians = {subject: statistics.median(values) * workload.scale for subject, values in figures.items()}
    higher_is_better = workload.name == "throughput"
    dbos = (max if higher_is_better else min)(medians[style] for style in styles)
    cells = [
        f"{show(ours)} ({ours / dbos if higher_is_better else dbos / ours:.1f}x)"
        for ours in map(medians.__getitem__, OUR_STYLES)
    ]
    cells += [show(dbos), *[show(medians["floor"]) if "floor" in medians else ""] * bool(floor)]
    return f"| {workload.title} | {' | '.join(cells)} |"


def per_step(shape: str, style: str, rounds: int, server: Server | None) -> str:
    seconds = [
        statistics.median(
            measure(sys.executable, "stepwell", f"{shape}:{n}", style, server) for _ in range(rounds)
        )
        / n
        for n in (100, 1000, 10_000)
    ]
    return f"| {shape}, {style} | {' | '.join(show(each * 1e6) for each in seconds)} |"


def show(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 20 else f"{figure:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="figures to take the median of (default: 3)")
    parser.add_argument(
        "--only", metavar="WORD", default="", help="only rows with this word, such as w2 or flat"
    )
    parser.add_argument("--postgres", action="store_true", help="on one new PostgreSQL server, not on SQLite")
    parser.add_argument("--floor", type=Path, metavar="SCRIPT", help="also run this bare engine's script")
    args = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)

    columns = [
        "PostgreSQL" if args.postgres else "SQLite",
        "JSON pipeline",
        "Workflow",
        f"DBOS {DBOS_VERSION}",
    ]
    columns += ["Bare engine"] * bool(args.floor)
    print(f"| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")
    with postgres() if args.postgres else contextlib.nullcontext() as server:
        for workload in WORKLOADS:
            if args.only in workload.title:
                print(compare(workload, args.rounds, server, args.floor), flush=True)
        if args.only in "flat":
            print("\n| Microseconds per step | 100 steps | 1,000 | 10,000 |\n|---|--:|--:|--:|")
            for shape, style in itertools.product(("chain", "fan"), OUR_STYLES):
                print(per_step(shape, style, args.rounds, server), flush=True)


if __name__ == "__main__":
    main()
