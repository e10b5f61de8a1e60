"""The step contract, the outcomes, errors, retries and timeouts."""

import asyncio
import re
import subprocess
import sys
import threading

import pytest

from stepwell import InvalidError, Limits, NonRetryableError
from stepwell.steps import BasePipelineStep, Modified, Modifier, PipelineRunner, SkipPipeline, StepContext
from tests.steps.making import Gate, appending_step, fail, failing_once, statuses, typed


class Count(BasePipelineStep[str, int]):
    name = "count"
    description = "Count the words"
    category = "extraction"
    checkpoint = True

    async def run(self, input: str, ctx: StepContext) -> int:
        return len(input.split())


async def double(value: int, ctx: StepContext) -> Modified[int]:
    return Modified(value * 2)


async def test_a_step_class_and_a_modifier_make_a_pipeline(capsys):
    runner = PipelineRunner(
        [Count()], modifiers=[Modifier("double", targets=["count"], hook="after", run=double)]
    )
    runner.on("pipeline:step-status-changed", print)
    result = await runner.run("a b c")

    seen = (
        result.outcome,
        result.output,
        result.failed_step,
        result.reason,
        result.state.steps["count"].status,
    )
    assert seen == ("completed", 6, None, None, "completed")
    assert re.findall(r"step_name='(\w+)'", capsys.readouterr().out) == ["count", "count", "double", "double"]


def test_a_runner_and_its_builder_import_no_database():
    code = """
import asyncio, sys
from stepwell.testing import MockPipelineBuilder
assert asyncio.run(MockPipelineBuilder({"a": 1}).build().run()).output == 1
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert {"stepwell.steps.runner", "stepwell.plugins.builder"} <= set(loaded)
    unwanted = r"apsw|_?sqlite3|asyncpg|aiohttp|pydantic|stepwell\.(store|engine|runtime)"
    assert [name for name in loaded if re.match(unwanted, name)] == []


async def test_each_step_takes_the_output_of_the_one_before(host):
    names = [f"s{n}" for n in range(40)]

    run = await host.run(map(appending_step, names), ["input"])

    assert (run.outcome, run.output) == ("completed", ["input", *names])
    assert list(statuses(run.steps).items()) == [(name, "completed") for name in names]


@pytest.mark.virtual_time
async def test_steps_never_overlap_but_one_may_fan_out_without_limit(host):
    async def fan_out(spans, ctx):
        began = asyncio.get_running_loop().time()
        await asyncio.gather(*(asyncio.sleep(60) for _ in range(2000)))
        return [*spans, round(began)]

    run = await host.run([typed("a", fan_out), typed("b", fan_out), typed("c", fan_out)], [])

    assert run.output == [0, 60, 120]


async def test_a_plain_def_runs_in_a_thread(host):
    run = await host.run([typed("a", run=lambda self, input, ctx: threading.get_ident())])

    assert run.outcome == "completed"
    assert run.output != threading.get_ident()


async def test_an_exception_fails_its_step_once_and_skips_the_rest(host):
    steps = [typed("a"), typed("b", fail), typed("c")]

    run = await host.run(steps)

    assert (run.outcome, run.failed_step, run.reason, run.output) == (
        "failed",
        "b",
        "ValueError: no good",
        None,
    )
    assert statuses(run.steps) == {"a": "completed", "b": "failed", "c": "skipped"}
    assert run.steps["b"].error == "ValueError: no good"
    assert [len(step.inputs) for step in steps] == [1, 1, 0]


async def test_a_runners_result_shows_where_the_exception_came_from():
    result = await PipelineRunner([typed("a", fail)]).run()

    assert 'in fail\n    raise ValueError("no good")' in result.trace


@pytest.mark.parametrize("error", [SystemExit(3), asyncio.CancelledError()], ids=repr)
async def test_even_an_exit_or_a_stray_cancellation_only_fails_the_step(host, error):
    def throw(value, ctx):
        raise error

    run = await host.run([typed("a", throw)])

    assert run.outcome == "failed"
    assert run.reason.startswith(type(error).__name__)


async def test_a_step_with_nothing_to_do_skips_the_run(host):
    def skip(value, ctx):
        raise SkipPipeline("nothing has changed")

    run = await host.run([typed("a", skip, retries=3), typed("b")], 1)

    assert (run.outcome, run.reason, run.failed_step, run.output) == (
        "skipped",
        "nothing has changed",
        None,
        None,
    )
    assert (run.steps["a"].attempts, run.steps["b"].status) == (1, "skipped")


@pytest.mark.virtual_time
async def test_a_step_that_sets_retries_waits_longer_after_each_failure(host):
    attempts = []

    def note(value, ctx):
        attempts.append((ctx.attempt, round(asyncio.get_running_loop().time())))
        fail(value, ctx)

    run = await host.run([typed("a", note, retries=2)])

    assert attempts == [(1, 0), (2, 1), (3, 3)]
    assert (run.outcome, run.steps["a"].attempts) == ("failed", 3)


@pytest.mark.virtual_time
async def test_a_step_that_recovers_leaves_no_error(host):
    run = await host.run([failing_once(retries=1), appending_step("next")], [])

    assert (run.output, run.steps["flaky"].attempts, run.steps["flaky"].error) == (["next"], 2, None)


async def test_a_non_retryable_error_gives_up_the_retries(host):
    def refuse(value, ctx):
        raise NonRetryableError("the account is closed")

    run = await host.run([typed("a", refuse, retries=5)])

    assert (run.reason, run.steps["a"].attempts) == ("the account is closed", 1)


@pytest.mark.virtual_time
async def test_a_timeout_stops_each_attempt_and_sets_its_signal(host):
    gate = Gate()

    run = await host.run([typed("a", gate, timeout="2s", retries=1)])

    assert (run.reason, run.steps["a"].attempts) == ("timed out after 2 s", 2)
    assert run.steps["a"].metrics.duration_ms == pytest.approx(5000, abs=100)
    assert gate.ctx.signal.is_set()


@pytest.mark.virtual_time
async def test_a_step_has_no_timeout_unless_it_sets_one(host):
    run = await host.run([typed("a", lambda value, ctx: asyncio.sleep(200, "done"))])

    assert run.output == "done"


async def test_one_runner_keeps_concurrent_runs_apart():
    runner = PipelineRunner([typed("a", lambda n, ctx: asyncio.sleep(0, 10 // n))])

    results = await asyncio.gather(*map(runner.run, [1, 0, 5]))

    assert [result.output for result in results] == [10, None, 2]
    assert len({result.run_id for result in results}) == 3


async def test_a_runner_takes_its_own_limit_on_a_values_size():
    runner = PipelineRunner([typed("a", lambda n, ctx: "x" * n, int, str)], limits=Limits(max_value_bytes=50))

    assert (await runner.run(10)).outcome == "completed"
    assert "over the limit of 50 (max_value_bytes)" in (await runner.run(100)).reason


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([Count], r"is not a step; write Count\(\)"),
        ([fail], "is not a step; subclass BasePipelineStep"),
        ([Count(), Count()], "two steps or modifiers of 'steps' are called 'count'"),
        ([typed("a", description=None)], "needs a description"),
        ([typed("a", category=None)], "needs a category"),
        ([typed("two words")], "cannot be a step's name"),
        ([typed("a", retries=-1)], "the step 'a'.*retries must be"),
        ([typed("a", timeout="soon")], "the step 'a'.*'soon' is not a duration"),
        ([typed("a", run=lambda self, input: 1)], "the step 'a' must take a value and a StepContext"),
    ],
)
def test_a_badly_written_step_is_refused_when_the_runner_is_made(steps, message):
    with pytest.raises(InvalidError, match=message):
        PipelineRunner(steps)
