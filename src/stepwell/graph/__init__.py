"""Compiles JSON pipelines and drives their runs. Like the kernel, this package does no I/O.

`compiler` turns a definition into a `Plan` or a list of issues, once per version. `driver` walks a plan.
"""
