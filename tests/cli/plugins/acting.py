"""Plugin functions for the command's tests. Files in the working folder record and control their calls."""

import subprocess
import sys
import time
from pathlib import Path

from stepwell import Plugin, StepContext

t = Plugin("t")


@t.function
def mark(ctx: StepContext):
    with Path("marks").open("a") as marks:
        marks.write(f"{ctx.run_id}\n")


@t.function
def hold(ctx: StepContext, line: str = "holding"):
    ctx.report(line)
    while not Path("release").exists():
        time.sleep(0.01)


@t.function
async def noisy(lines: int = 1):
    for n in range(lines):
        print(f"printed [bold]{n}[/bold]")
    subprocess.run(["echo", "from a subprocess"], check=True)
    sys.stdout.write("unfinished")
    sys.stdout.flush()
    return "done"


@t.function
def say(text: str, ctx: StepContext):
    ctx.report(text)
    return text


@t.function
def fail(text: str = "boom"):
    raise ValueError(text)


@t.function
def flaky(ctx: StepContext):
    if ctx.attempt == 1:
        raise ValueError("not yet")
