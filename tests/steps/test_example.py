"""The example of typed steps, run as a user would run it."""

import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments):
    command = [sys.executable, EXAMPLES / "typed_steps.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_sample_is_totalled_without_its_transfer():
    done = run()

    assert (done.returncode, done.stdout) == (0, "food 60.35\ntravel 12.40\nother 9.99\n")
    assert "drop-transfers completed" in done.stderr


def test_a_bad_row_is_named(tmp_path):
    (file := tmp_path / "statement.csv").write_text("date,payee,amount\n2026-05-01,Shop,lots\n")

    done = run(file)

    assert (done.returncode, done.stdout) == (1, "")
    assert "$[0].amount" in done.stderr
