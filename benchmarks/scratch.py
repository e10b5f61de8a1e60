"""Where the benchmarks keep peers, databases and figures."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRATCH = ROOT / ".tools" / "benchmarks"  # On the project's disk: a temporary folder may be in memory.
