"""Runs CI's sample of seeds, and tests the command that runs more."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.simulation.__main__ import main
from tests.simulation.seeds import run_seeds
from tests.simulation.transcript import transcript
from tests.simulation.world import simulate

PRINT_HISTORIES = """
from tests.simulation.__main__ import main
for seed in range(10):
    main(["--seed", str(seed)])
"""


@pytest.mark.timeout(600)
def test_a_sample_of_seeds_meets_every_kind_of_fault_and_breaks_no_promise():
    found = run_seeds(range(120))

    assert found.violations == {}
    assert found.missing_faults == []


def test_a_seed_gives_the_same_history_whatever_the_order_of_hashes():
    first, second = (
        subprocess.run(
            [sys.executable, "-c", PRINT_HISTORIES],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            check=True,
        ).stdout.splitlines()
        for hash_seed in ("1", "2")
    )

    assert sum("step_interrupted" in line for line in first) > 10
    assert first == second


def test_a_history_depends_on_its_seed_and_not_on_those_that_ran_before():
    first, other, again = (transcript(simulate(seed).history) for seed in (7, 8, 7))

    assert first == again != other


def test_the_command_fails_when_a_kind_of_fault_never_hit(capsys):
    status = main(["--seeds", "1", "--first", "3"])

    assert status == 1
    assert "0 failed\nthese faults never hit" in capsys.readouterr().out


def test_seeds_shared_among_processes_add_up_to_the_same():
    command = [sys.executable, "-m", "tests.simulation", "--seeds", "6", "--jobs"]
    alone, shared = (
        subprocess.run([*command, jobs], cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout
        for jobs in ("1", "2")
    )

    assert "6 seeds" in alone
    assert alone.partition(") in ")[0] == shared.partition(") in ")[0]
