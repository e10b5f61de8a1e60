"""An expense claim inside a Python program: small ones are paid at once, and large ones wait for approval."""

import asyncio
from decimal import Decimal

from stepwell import Engine, Plugin, StepContext

expenses = Plugin("expenses")


@expenses.function
async def total(amounts: list[Decimal]) -> dict[str, Decimal | bool]:
    amount = sum(amounts, Decimal(0))
    return {"amount": amount, "large": amount > 100}


@expenses.function
async def pay(amount: Decimal, ctx: StepContext) -> str:
    # A real payment would pass this key on, so that an attempt repeated after a crash pays once.
    return f"paid {amount}, reference {ctx.idempotency_key[:8]}"


PAY = {"type": "plugin", "target": "expenses/pay", "params": {"amount": "{{steps.total.output.amount}}"}}
CLAIM = {
    "name": "expense-claim",
    "steps": [
        {"id": "total", "type": "plugin", "target": "expenses/total", "params": "{{input}}"},
        {"id": "pay-now", **PAY, "dependsOn": ["total"], "condition": "not {{steps.total.output.large}}"},
        {
            "id": "approve",
            "type": "signal",
            "name": "approval",
            "dependsOn": ["total"],
            "condition": "{{steps.total.output.large}}",
        },
        {
            "id": "pay-later",
            **PAY,
            "dependsOn": ["approve"],
            "condition": "{{steps.approve.output.ok}} == true",
        },
    ],
}


async def main() -> None:
    async with Engine("expenses.db", plugins=[expenses]) as engine:
        await engine.pipelines.apply(CLAIM)
        run = await engine.pipelines.run("expense-claim", {"amounts": ["89.90", "42.50"]})
        async for event in engine.workflow.watch(run.run_id):
            print(event.seq, event.type, event.correlation_id or "")
            if event.type == "signal_waiting":
                await engine.workflow.send_signal(run.run_id, "approval", {"ok": True})
        print((await engine.workflow.get(run.run_id)).output)


if __name__ == "__main__":
    asyncio.run(main())
