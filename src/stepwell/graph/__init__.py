"""JSON pipelines: what a definition may say, and how it drives a run. Pure, like the kernel.

`compiler` turns a definition into a `Plan` or a list of issues, once per version. `driver` walks a plan.
"""
