"""General-purpose code with no I/O and no knowledge of runs: JSON values, names, durations and limits."""
