"""When a stored result is reused, and when it must not be."""

import asyncio
import enum
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from stepwell import Engine, PipelineBuilder, Plugin, Provider, Setting, User
from stepwell.steps import AiUsage, Modified, Modifier, PipelineRunner
from tests.steps.making import fail, failing_once, typed


class Grade(enum.Enum):
    GOOD = "good"


@dataclass
class Quote:
    grades: tuple[Grade, ...]
    at: datetime
    price: Decimal


QUOTE = Quote((Grade.GOOD,), datetime(2026, 5, 1, tzinfo=UTC), Decimal("1.10"))


def quote(value, ctx):
    ctx.metrics.add_usage(AiUsage("acme", "big", 1, 10, 5, 0.25))
    return QUOTE


def shop(a=1, b=quote, gives=Quote, modifiers=(), **attributes):
    """Return a plugin with three steps: a plain step, a step with a checkpoint, and a step that fails."""
    steps = [typed("a", lambda value, ctx: a), typed("b", b, int, gives, checkpoint=True, **attributes)]
    return Plugin("p", steps=[*steps, typed("c", fail)], modifiers=modifiers, settings={"size": Setting(1)})


async def test_a_retry_reuses_a_checkpoint_and_runs_the_other_steps_again(host):
    steps = [typed("a"), typed("b", quote, gives=Quote, checkpoint=True), failing_once()]
    failed = await host.run(steps, 1)

    run = await host.retry(failed)

    assert (failed.outcome, run.outcome) == ("failed", "completed")
    assert [step.inputs for step in steps] == [[1, 1], [1], [QUOTE, QUOTE]]
    assert [step.cached for step in run.steps.values()] == [False, True, False]
    assert (failed.steps["b"].metrics.cost, run.steps["b"].metrics.cost) == (0.25, 0)
    assert (run.steps["b"].metrics.ai_usage, run.steps["b"].metrics.cache_hits) == ([], 1)


async def test_another_run_of_the_same_work_and_input_shares_nothing(host):
    await host.load(shop())
    await host.start()

    assert not (await host.start()).steps["b"].cached


async def test_a_failure_leaves_no_checkpoint(host):
    run = await host.retry(await host.run([failing_once(checkpoint=True)]))

    assert (run.outcome, run.steps["flaky"].cached) == ("completed", False)


async def test_a_checkpoint_outlasts_a_restart_and_a_chain_of_retries_with_its_types(durable):
    await durable.load(shop())
    first = await durable.start()
    await durable.load(restarted := shop())

    run = await durable.retry(await durable.retry(first))

    assert (first.cost, run.cost) == (0.25, 0)
    assert [step.inputs for step in restarted.steps[1:]] == [[], [QUOTE, QUOTE]]


@pytest.mark.parametrize(
    ("change", "admin"), [({"a": 2}, {}), ({"version": 2}, {}), ({}, {"p": {"size": 2}})], ids=repr
)
async def test_another_input_version_or_setting_is_never_served_the_old_result(durable, change, admin):
    await durable.load(shop())
    first = await durable.start()
    await durable.load(changed := shop(**change), settings=admin)

    run = await durable.retry(first)

    assert (len(changed.steps[1].inputs), run.steps["b"].cached, run.cost) == (1, False, 0.25)


async def test_a_replacement_is_not_served_its_targets_result(durable):
    other = Quote((), QUOTE.at, Decimal(9))
    await durable.load(shop())
    first = await durable.start()
    await durable.load(
        changed := shop(modifiers=[Modifier("m", "b", "replace", lambda v, c: Modified(other))])
    )

    await durable.retry(first)

    assert changed.steps[2].inputs == [other]


async def test_an_edited_work_is_not_served_the_old_result(durable):
    await durable.load(shop())
    first = await durable.start()
    await durable.engine.works.update("w", "another prompt")

    assert not (await durable.retry(first)).steps["b"].cached


async def test_runners_of_one_builder_share_a_checkpoint_only_for_the_same_user_and_provider():
    providers = Plugin("web", providers=[Provider(name, "search", print) for name in ("one", "two")])
    builder = PipelineBuilder([shop(), providers], providers={"search": "one"})

    async def is_cached(**choices):
        return (await builder.build(**choices).run(run_id="r")).state.steps["b"].cached

    assert [await is_cached(), await is_cached()] == [False, True]
    assert [await is_cached(user=User("ann")), await is_cached(overrides={"search": "two"})] == [False, False]


@dataclass
class Checked:
    price: Decimal

    def __post_init__(self):
        assert self.price > 5


@pytest.mark.parametrize(("gives", "value"), [(int, 7), (Checked, {"price": "7"})])
async def test_an_entry_that_no_longer_decodes_is_a_reported_miss(durable, gives, value):
    def giving(output):
        return lambda input, ctx: output

    await durable.load(shop(b=giving(QUOTE)))
    first = await durable.start()
    await durable.load(shop(b=giving(value), gives=gives))

    run = await durable.retry(first)

    assert (run.steps["b"].status, run.steps["b"].cached) == ("completed", False)
    assert [(step, "checkpoint cannot be used" in line) for step, line, _ in run.reports] == [("b", True)]


@pytest.mark.virtual_time
@pytest.mark.parametrize(("attributes", "ttl_s"), [({}, 86_400), ({"checkpoint_ttl": "10m"}, 600)])
async def test_a_checkpoint_expires(host, monkeypatch, attributes, ttl_s):
    monkeypatch.setattr("stepwell.actions.attempts.caches.monotonic", asyncio.get_running_loop().time)
    await host.load(shop(**attributes))
    first = await host.start()

    await asyncio.sleep(ttl_s - 1)
    assert (await host.retry(first)).steps["b"].cached
    await asyncio.sleep(2)
    assert not (await host.retry(first)).steps["b"].cached


class DictStore(dict):
    async def get(self, key):
        return super().get(key)

    async def put(self, key, text, ttl_ms):
        self[key] = text


async def test_a_store_of_ones_own_carries_checkpoints_from_runner_to_runner():
    store = DictStore()
    await PipelineRunner(shop().steps, checkpoints=store).run(run_id="r")

    result = await PipelineRunner(shop().steps, checkpoints=store).run(run_id="r")

    assert (len(store), result.state.steps["b"].cached) == (1, True)


async def test_a_store_that_is_down_is_reported_and_fails_no_step():
    class Down:
        async def get(self, *arguments):
            raise ConnectionError("down")

        put = get

    runner, reports = PipelineRunner([typed("a", checkpoint=True)], checkpoints=Down()), []
    runner.on("pipeline:step-reported", reports.append)

    assert (await runner.run(7)).output == 7
    assert [report.line.endswith("ConnectionError: down") for report in reports] == [True, True]


@pytest.mark.virtual_time
async def test_what_a_step_stored_is_there_for_its_next_attempt_and_the_runs_retry(host):
    restored = []

    async def climb(value, ctx):
        restored.append(height := await ctx.restore("height", Decimal))
        await ctx.checkpoint("height", (height or Decimal(0)) + 1)
        return fail(value, ctx) if len(restored) < 3 else None

    other = typed("other", lambda value, ctx: ctx.restore("height"))
    run = await host.retry(await host.run([typed("a", climb, retries=1), other]))

    assert repr(restored) == repr([None, Decimal(1), Decimal(2)])
    assert (run.outcome, run.output) == ("completed", None)


async def test_a_stored_value_of_another_type_is_a_reported_miss(host):
    async def misread(value, ctx):
        await ctx.checkpoint("page", "seven")
        return [await ctx.restore("page", int), await ctx.restore("page")]

    run = await host.run([typed("a", misread)])

    assert run.output == [None, "seven"]
    assert "the checkpoint 'page' no longer decodes" in run.reports[0][1]


async def test_a_fix_to_a_step_discards_its_checkpoint(durable):
    await durable.load(shop())
    first = await durable.start()
    await durable.load(shop(b=lambda value, ctx: QUOTE))

    assert not (await durable.retry(first)).steps["b"].cached


async def test_a_dry_run_tells_checkpoints_apart_and_a_retry_from_a_step_renews_them(db_file):
    steps = [typed("a", checkpoint=True), typed("b", quote, gives=Quote, checkpoint=True), typed("c", fail)]
    async with Engine(db_file, plugins=Plugin("p", steps=steps)) as engine:
        runs = engine.workflow
        await runs.wait((await runs.start("p", 1, run_id="r")).run_id)

        plain, forced = await runs.plan_retry("r"), await runs.plan_retry("r", from_step="b")
        second = await runs.wait((await runs.retry("r", from_step="b")).run_id)
        third = await runs.wait((await runs.retry(second.run_id)).run_id)

    assert ([step.key for step in plain.steps], plain.reused, plain.cost) == (["c"], 2, 0)
    assert ([step.key for step in forced.steps], forced.cost) == (["b", "c"], 0.25)
    assert [[step.cached for step in run.steps.values()] for run in (second, third)] == [
        [True, False, False],
        [True, True, False],
    ]
