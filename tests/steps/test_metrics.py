"""What a step's metrics hold, however it ends, and with a model on loopback behind `ctx.ai`."""

import asyncio

import pytest

from stepwell import Plugin
from stepwell.steps import AiUsage, StepMetrics
from tests.facades.dialects import DIALECTS
from tests.facades.model_server import KEY, ModelServer
from tests.steps.making import fail, typed


@pytest.mark.virtual_time
@pytest.mark.parametrize(("ending", "output_size"), [("completed", 5), ("failed", None), ("cancelled", None)])
async def test_a_step_has_metrics_however_it_ends(host, ending, output_size):
    async def work(text, ctx):
        ctx.metrics.http_requests += 2
        ctx.metrics.cache_hits += 1
        await asyncio.sleep(60 if ending == "cancelled" else 3)
        return fail(text, ctx) if ending == "failed" else 12345

    running = asyncio.create_task(host.run([typed("a", work, str, int)], "é"))
    if ending == "cancelled":
        await asyncio.sleep(3)
        await host.cancel()

    step = (await running).steps["a"]
    assert step.status == ending
    assert step.metrics == StepMetrics(pytest.approx(3000, abs=1), 4, output_size, [], 2, 1)


@pytest.mark.virtual_time
async def test_the_attempts_of_a_step_add_up(host):
    def spend(value, ctx):
        ctx.metrics.add_usage(AiUsage("acme", "big", 1, 10, 5, 0.25))
        fail(value, ctx)

    run = await host.run([typed("a", spend, retries=1), typed("b")])

    assert run.steps["a"].metrics.ai_usage == [AiUsage("acme", "big", 2, 20, 10, 0.5)]
    assert run.steps["b"].metrics is None


@pytest.fixture
def server(mock):
    return ModelServer(mock, DIALECTS["openai"], None)


async def load(host, server, *steps):
    models = {"model": "gpt-4o-mini", "complex_model": "gpt-4o", "simple_model": "home-made"}
    settings = {"openai": {"api_key": KEY, "base_url": server.url, **models}}
    await host.load(Plugin("p", steps=steps), settings=settings)


def asking(name, *tiers, **options):
    return typed(
        name, lambda value, ctx: asyncio.gather(*(ctx.ai.ask("Hi", tier=t, **options) for t in tiers))
    )


async def test_usage_is_kept_per_model_and_an_unknown_price_is_not_zero(host, server):
    server.will("Hello")
    await load(host, server, asking("a", "medium", "complex", "medium"), asking("b", "medium", "simple"))

    a, b = (step.metrics for step in (await host.start()).steps.values())

    assert sorted(a.ai_usage, key=lambda usage: usage.calls) == [
        AiUsage("openai", "gpt-4o", 1, 1000, 100, pytest.approx(0.0035)),
        AiUsage("openai", "gpt-4o-mini", 2, 2000, 200, pytest.approx(0.00042)),
    ]
    assert (a.cost, a.http_requests) == (pytest.approx(0.00392), 3)
    assert AiUsage("openai", "home-made", 1, 1000, 100, None) in b.ai_usage
    assert b.cost is None


async def test_a_works_history_has_the_cost_of_each_run_and_step(durable, server):
    server.will("Hello")
    await load(durable, server, asking("a", "medium"), asking("b", "complex"), typed("c", fail))

    known = await durable.start()
    unknown = await durable.start(work={"settings": {"openai": {"model": "home-made"}}})

    assert [step.metrics.cost for step in known.steps.values()] == pytest.approx([0.00021, 0.0035, 0])
    assert (known.cost, unknown.cost) == (pytest.approx(0.00371), None)
    assert unknown.steps["b"].metrics.cost == pytest.approx(0.0035)


async def test_a_cached_answer_is_a_hit_that_costs_nothing(host, server):
    server.will("Hello")
    await load(host, server, asking("a", "medium", cache=True))
    await host.start()

    run = await host.start()

    metrics = run.steps["a"].metrics
    assert (run.output, len(server.requests)) == (["Hello"], 1)
    assert (metrics.cache_hits, metrics.http_requests, metrics.cost) == (1, 0, 0)


async def test_cancellation_hangs_up_on_the_model_and_keeps_what_was_spent(host, server):
    async def ask_twice(value, ctx):
        return await ctx.ai.ask(await ctx.ai.ask("Hi"))

    server.will("Hello", server.hold)
    await load(host, server, typed("a", ask_twice))
    running = asyncio.create_task(host.start())
    await server.held.acquire()

    await host.cancel()

    await server.hung_up.acquire()
    step = (await running).steps["a"]
    assert (step.status, step.metrics.http_requests) == ("cancelled", 2)
    assert step.metrics.ai_usage[0].cost == pytest.approx(0.00021)
    assert (step.metrics.unanswered_calls, step.metrics.cost) == (1, None)


async def test_a_refused_key_fails_the_step_at_once_and_is_not_shown(host, server):
    server.will(server.fail(401, f"No good: {KEY}"))
    await load(host, server, typed("a", lambda value, ctx: ctx.ai.ask("Hi"), retries=3))

    run = await host.start()

    assert "refused the API key; check OPENAI_API_KEY" in run.reason
    assert (len(server.requests), KEY in run.told) == (1, False)
