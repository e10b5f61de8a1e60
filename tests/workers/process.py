"""A remote worker as a program, for tests that kill it: `python -m tests.workers.process URL TOKEN`."""

import asyncio
import os
import sys
from pathlib import Path

from stepwell import StepContext, Worker, workflow
from tests.runtime.plugins.ledger import record


async def work(ctx: StepContext, held_by: str = "") -> int:
    """Record the call, and block while the file `held_by` exists."""
    record("begin", ctx)
    while held_by and Path(held_by).exists():
        await asyncio.sleep(0.01)
    return os.getpid()


async def kill(ctx: StepContext) -> None:
    record("begin", ctx)
    os._exit(9)


@workflow
async def held(ctx):
    return [await ctx.options(timeout=150).step(work, held_by) for held_by in ("", "hold", "")]


@workflow
async def lethal(ctx):
    return [str(end) for end in await asyncio.gather(ctx.step(work), ctx.step(kill), return_exceptions=True)]


async def main():
    async with Worker(*sys.argv[1:], workflows=[held, lethal]) as worker:
        await worker.wait()


if __name__ == "__main__":
    asyncio.run(main())
