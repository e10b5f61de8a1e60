"""Totals a bank statement by category, in typed steps. Run it with a CSV file, or with none for a sample.

The file has the columns date, payee and amount. A modifier leaves out transfers, without touching a step.
"""

import asyncio
import csv
import sys
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import msgspec

from stepwell.steps import (
    BasePipelineStep,
    Modified,
    Modifier,
    PipelineRunner,
    SkipPipeline,
    StepContext,
    StepStatusChanged,
)

SAMPLE = """date,payee,amount
2026-05-01,Corner Market,42.10
2026-05-02,Transfer to savings,500.00
2026-05-03,City Rail,12.40
2026-05-09,Fish Market,18.25
2026-05-11,Bookshop,9.99
"""
CATEGORIES = {"market": "food", "rail": "travel"}


@dataclass
class Payment:
    date: date
    payee: str
    amount: Decimal


class Parse(BasePipelineStep[str, list[Payment]]):
    name = "parse"
    description = "Read the statement's rows"
    category = "extraction"

    async def run(self, input: str, ctx: StepContext) -> list[Payment]:
        if not (rows := list(csv.DictReader(input.splitlines()))):
            raise SkipPipeline("the statement is empty")
        return msgspec.convert(rows, list[Payment])


class Total(BasePipelineStep[list[Payment], dict[str, Decimal]]):
    name = "total"
    description = "Add up the payments of each category"
    category = "aggregation"

    async def run(self, input: list[Payment], ctx: StepContext) -> dict[str, Decimal]:
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for payment in input:
            matches = (CATEGORIES[word] for word in payment.payee.lower().split() if word in CATEGORIES)
            totals[next(matches, "other")] += payment.amount
        return totals


async def drop_transfers(payments: list[Payment], ctx: StepContext) -> Modified[list[Payment]]:
    return Modified([payment for payment in payments if not payment.payee.startswith("Transfer")])


def show(change: StepStatusChanged) -> None:
    print(change.step_name, change.new_status, file=sys.stderr)


async def main(statement: str) -> str | None:
    runner = PipelineRunner(
        [Parse(), Total()], [Modifier("drop-transfers", ["total"], "before", drop_transfers)]
    )
    runner.on("pipeline:step-status-changed", show)
    result = await runner.run(statement)
    if result.outcome != "completed":
        return f"{result.outcome}: {result.reason}"
    for category, amount in result.output.items():
        print(category, amount)
    return None


if __name__ == "__main__":
    sys.exit(asyncio.run(main(Path(sys.argv[1]).read_text("utf-8-sig") if sys.argv[1:] else SAMPLE)))
