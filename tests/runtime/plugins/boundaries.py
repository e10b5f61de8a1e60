"""A workflow and a typed pipeline that kill their process once at every boundary, if the input says so."""

import asyncio
import os
import signal
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from ledger import record

from stepwell import Plugin, StepContext, WorkflowContext, workflow
from stepwell.steps import BasePipelineStep, Modified, Modifier


@dataclass
class Total:
    kills: bool
    value: Decimal = Decimal("1.5")


def boundary(total: Total, name: str) -> None:
    if total.kills and not (mark := Path(f"passed-{name}")).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)


async def add(ctx: StepContext, total: Total, amount: int) -> Total:
    """Add to the total. The process is killed once before the effect and once after it."""
    boundary(total, f"before-{ctx.step_id}")
    record("begin", ctx)
    boundary(total, f"after-{ctx.step_id}")
    if not amount:
        raise ValueError("nothing to add")
    return Total(total.kills, total.value * 2 + amount)


@workflow
async def nested(ctx: WorkflowContext, total: Total) -> Total:
    return await ctx.options(name="inner").step(add, total, 7)


@workflow
async def as_function(ctx: WorkflowContext, kills: bool) -> Decimal:
    boundary(Total(kills), "start")
    try:
        await ctx.step(add, Total(kills), 0)
    except ValueError:
        await ctx.sleep("1ms")
    boundary(Total(kills), "woken")
    total, _ = await asyncio.gather(ctx.step(add, Total(kills), 1), ctx.sleep("1ms"))
    total = await ctx.child(nested, {"total": total})
    boundary(total, "end")
    return total.value


class Add(BasePipelineStep[Total, Total]):
    description, category = "Adds", "test"

    def __init__(self, name: str, *, checkpoint: bool = False) -> None:
        self.name, self.checkpoint = name, checkpoint

    async def run(self, input: Total, ctx: StepContext) -> Total:
        return await add(ctx, input, len(self.name))


async def skip(total: Total, ctx: StepContext) -> Modified[Total]:
    return Modified(await add(ctx, total, 3), skip_next=True)


as_steps = Plugin(
    "as_steps",
    steps=[Add("a"), Add("skipped"), Add("kept", checkpoint=True)],
    modifiers=[Modifier("skip", ["a"], "after", skip)],
)


@workflow
async def poison(ctx: WorkflowContext, kills: bool) -> str:
    if kills:
        os.kill(os.getpid(), signal.SIGKILL)
    return "spared"
