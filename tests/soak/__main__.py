"""Runs work on three real workers while killing them, pausing them and crashing their database."""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.soak.checks import run_checks
from tests.soak.runner import soak


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--sqlite", action="store_true", help="on one file, not a throwaway PostgreSQL")
    parser.add_argument("--runs", type=int, default=20_000, help="each also starts a child (default: 20000)")
    parser.add_argument("--kills", type=int, default=100, help="default: 100")
    parser.add_argument("--pauses", type=int, default=100, help="each outlasts the lease (default: 100)")
    parser.add_argument("--restarts", type=int, help="of PostgreSQL (default: 5)")
    parser.add_argument("--lease", dest="lease_s", type=float, default=2, help="in seconds (default: 2)")
    parser.add_argument("--seed", type=int, default=0, help="orders the faults; timing is still real")
    args = parser.parse_args()
    if args.sqlite and args.restarts:
        parser.error("SQLite has no server to restart")
    if args.restarts is None:
        args.restarts = 0 if args.sqlite else 5

    folder, began_s = Path(tempfile.mkdtemp(prefix="stepwell-soak-")), time.monotonic()
    print(f"The workers' output is in {folder}, which is kept if the soak fails", flush=True)
    evidence, counts = asyncio.run(soak(folder, **vars(args)))
    findings = run_checks(evidence)
    for name, count in counts.items():
        print(f"{count:>9,}  {name}")
    for name, found in findings.items():
        print(f"{len(found):>9,}  {name}", *found[:5])
    failed = any(findings.values())
    print(f"{'FAILED' if failed else 'Passed'} in {time.monotonic() - began_s:.0f} s")
    if not failed:
        shutil.rmtree(folder)
    return int(failed)


sys.exit(main())
