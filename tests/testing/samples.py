"""Sample code in each style, for the scenario tests to exercise."""

import asyncio
from dataclasses import dataclass

from stepwell import Plugin, StepContext, WorkflowContext, workflow
from stepwell.steps import BasePipelineStep, Modified, Modifier, SkipPipeline
from tests.building import pipeline, step

shop = Plugin("shop")


@shop.function
def price(sku: str, count: int = 1) -> int:
    return {"kettle": 25, "cup": 3}[sku] * count


@shop.function
async def pay(cents: int, ctx: StepContext) -> str:
    return f"paid {cents} under a key of {len(ctx.idempotency_key)}"


@dataclass
class Quote:
    seller: str
    price: int


def get_quote(seller: str) -> Quote:
    return Quote(seller, {"north": 5, "east": 4}[seller])


@workflow
async def buy(ctx: WorkflowContext, sellers: list[str]) -> str:
    try:
        quotes = await asyncio.gather(*(ctx.options(retries=1).step(get_quote, each) for each in sellers))
    except KeyError:
        return "no such seller"
    best = min(quotes, key=lambda quote: quote.price)
    return f"{best.seller}: {await ctx.wait_for_signal('verdict', str)}"


class Split(BasePipelineStep[str, list[str]]):
    name, description, category = "split", "Find the words", "test"

    async def run(self, input, ctx):
        if not input:
            raise SkipPipeline("no text")
        return input.split()


class Count(BasePipelineStep[list[str], int]):
    name, description, category = "count", "Count them", "test"

    async def run(self, input, ctx):
        return len(input)


async def distinct(words: list[str], ctx: StepContext) -> Modified[list[str]]:
    return Modified(sorted(set(words)))


words = Plugin(
    "words", steps=[Split(), Count()], modifiers=[Modifier("distinct", ["count"], "before", distinct)]
)


def http(id, after=(), **fields):
    return step(id, "http", after, **{"url": f"https://shop.example/{id}", **fields})


def each(inner, **fields):
    return pipeline(step("each", "map", items="{{input}}", steps=[inner], **fields))
