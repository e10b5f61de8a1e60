"""The soak's only step. Each execution has a unique token, and is logged to a file that survives a kill."""

import asyncio
import json
import os

from stepwell import Plugin, StepContext

soak = Plugin("soak")
_execution_log = os.open("trail.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT)


@soak.function
async def work(ctx: StepContext, seconds: float, given: str) -> str:
    token = os.urandom(8).hex()
    execution = [token, os.getpid(), ctx.run_id, ctx.step_id, ctx.idempotency_key, given]
    os.write(_execution_log, f"{json.dumps(execution)}\n".encode())
    try:
        await asyncio.sleep(seconds)
    finally:
        os.write(_execution_log, f"{json.dumps([token])}\n".encode())
    return token
