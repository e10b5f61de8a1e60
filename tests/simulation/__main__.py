"""Runs the seeded simulation. Fails on any violation, and on any kind of fault that never hit."""

import argparse
import gc
import sys
import time

from tests.simulation.faults import Fault
from tests.simulation.seeds import run_seeds
from tests.simulation.transcript import transcript
from tests.simulation.world import simulate

COMMAND = "python -m tests.simulation"


def main(arguments):
    parser = argparse.ArgumentParser(COMMAND, description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, metavar="N", help="how many to run (1000)")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="the seed to begin with (0)")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to share them among (1)")
    parser.add_argument("--seed", type=int, metavar="N", help="run only this one, and print its history")
    options = parser.parse_args(arguments)
    if options.seeds < 1 or options.jobs < 1:
        parser.error("--seeds and --jobs must be at least 1")
    if options.seed is not None:
        return _replay(options.seed)
    return _run_and_report(range(options.first, options.first + options.seeds), options.jobs)


def _replay(seed):
    history, violations = simulate(seed)
    print(transcript(history))
    for checker, message in violations:
        print(f"VIOLATION of {checker}: {message}")
    return int(bool(violations))


def _run_and_report(seeds, jobs):
    began_s = time.monotonic()
    found = run_seeds(seeds, jobs)
    took_s = time.monotonic() - began_s
    for fault in Fault:
        print(f"{found.faults[fault]:>10,}  {fault}")
    for seed, ((checker, message), *_) in found.violations.items():
        print(f"seed {seed} violates {checker}: {message}")
    totals = ", ".join(f"{count:,} {name}" for name, count in found.totals.items())
    print(f"{len(seeds):,} seeds ({totals}) in {took_s:.0f} s: {len(found.violations)} failed")
    if found.violations:
        print(f"to see why: {COMMAND} --seed {next(iter(found.violations))}")
    if found.missing_faults:
        print(f"these faults never hit, so run more seeds: {', '.join(found.missing_faults)}")
    return int(bool(found.violations or found.missing_faults))


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(20_000)
    sys.exit(main(sys.argv[1:]))
