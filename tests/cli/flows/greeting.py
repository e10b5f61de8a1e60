"""A workflow for servers and remote workers."""

import logging

from stepwell import WorkflowContext, workflow


def shout(name: str) -> str:
    logging.getLogger("greeting").warning("shouting %s", name)
    return name.upper()


@workflow
async def greet(ctx: WorkflowContext, name: str = "ada") -> str:
    return await ctx.step(shout, name)
