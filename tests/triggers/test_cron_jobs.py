"""Cron jobs, which start a pipeline or call a plugin function."""

import asyncio
import subprocess
import sys

import pydantic
import pytest

from stepwell import ConflictError, Engine, InvalidError, NotFoundError, Plugin
from tests.building import until
from tests.triggers.ticking import HOUR, MINUTE, make_overdue, ms, nodes, outcomes, runs_of, triggered

virtual_time = pytest.mark.virtual_time
plugin = Plugin("t")


@plugin.function(max_timeout=HOUR)
async def divide(n: int, by: int = 1, seconds: int = 0):
    await asyncio.sleep(seconds)
    return n // by


class Order(pydantic.BaseModel):
    currency: str

    @pydantic.field_validator("currency")
    @classmethod
    def spell(cls, currency):
        return {"eur": "EUR"}[currency]


@plugin.function
async def ship(order: Order):
    return order.currency


@virtual_time
async def test_a_job_starts_a_pipeline_with_its_input_until_it_is_disabled_or_deleted(memory):
    async with nodes(memory) as engine:
        await engine.pipelines.create(triggered())
        await engine.cron.create("j", "* * * * *", "pipeline://p", {"n": 1})
        await asyncio.sleep(MINUTE + 1)
        for change in ({"input": [2]}, {"enabled": False}, {"timezone": "Asia/Tokyo"}, {"enabled": True}):
            job = await engine.cron.update("j", **change)
            await asyncio.sleep(MINUTE)
        await engine.cron.delete("j")
        await asyncio.sleep(HOUR)

        assert (job.schedule, job.input, job.timezone) == ("* * * * *", [2], "Asia/Tokyo")
        assert (job.previous_at.minute, job.next_at.minute) == (2, 5)
        assert [run.input for run in await runs_of(engine, "pipeline.p")] == [{"n": 1}, [2], [2]]
        for request in (engine.cron.get, engine.cron.update, engine.cron.delete):
            with pytest.raises(NotFoundError, match="no cron job 'j'"):
                await request("j")


@virtual_time
async def test_an_instant_is_skipped_with_the_reason_while_its_pipeline_is_unknown_or_disabled(memory):
    async with nodes(memory) as engine:
        await engine.cron.create("j", "* * * * *", "pipeline://p")
        await asyncio.sleep(MINUTE + 1)
        await engine.pipelines.create(triggered(), enabled=False)
        await asyncio.sleep(MINUTE)
        await engine.pipelines.update("p", enabled=True)
        await asyncio.sleep(MINUTE)
        started, disabled, unknown = await engine.schedules.fires("job", "j")

    assert (unknown.outcome, disabled.outcome, started.outcome) == ("skipped", "skipped", "started")
    assert "there is no pipeline 'p'" in unknown.reason
    assert "is disabled" in disabled.reason


@virtual_time
async def test_an_instant_is_skipped_with_the_reason_while_its_input_does_not_fit(memory):
    async with nodes(memory) as engine:
        await engine.pipelines.create(triggered(inputSchema={"type": "object", "required": ["city"]}))
        await engine.cron.create("j", "* * * * *", "pipeline://p", {})
        await asyncio.sleep(MINUTE + 1)
        await engine.cron.update("j", input={"city": "Oslo"})
        await asyncio.sleep(MINUTE)
        started, refused = await engine.schedules.fires("job", "j")

    assert (refused.outcome, started.outcome) == ("skipped", "started")
    assert "city" in refused.reason


@virtual_time
async def test_a_function_is_called_with_the_input_for_as_long_as_it_allows(memory):
    async with nodes(memory, plugins=[plugin]) as engine:
        await engine.cron.create("j", "1 8 * * *", "plugin://t/divide", {"n": 6, "by": 2, "seconds": 600})
        await asyncio.sleep(HOUR)

        assert [run.output for run in await runs_of(engine, "cron.j")] == [{"call": 3}]


@virtual_time
async def test_a_call_waits_for_a_node_with_its_plugin_and_builds_no_backlog(memory):
    async with nodes(memory) as engine:
        await engine.cron.create("j", "* * * * *", "plugin://t/divide", {"n": 1})
        await asyncio.sleep(3 * MINUTE + 1)
        (run,) = await runs_of(engine)
        assert "t/divide" in run.waiting_on[0].message

        async with Engine(memory, plugins=[plugin]):
            await asyncio.sleep(MINUTE)
        assert await outcomes(engine, "job", "j") == ["started", "skipped", "skipped", "started"]
        assert [run.status for run in await runs_of(engine)] == ["completed"] * 2


@virtual_time
async def test_the_retry_of_a_call_joins_the_jobs_queue_whoever_asked_for_it(memory):
    async with nodes(memory, plugins=[plugin]) as engine:
        await engine.cron.create("j", "* * * * *", "plugin://t/divide", {"n": 1, "by": 0, "seconds": 30})
        await asyncio.sleep(2 * MINUTE + 1)
        failed, running = await runs_of(engine)
        async with Engine(memory, dispatch=False) as asker:
            retry = await asker.workflow.retry(failed.run_id)
        await asyncio.sleep(1)

        assert (await engine.workflow.get(retry.run_id)).waiting_on[0].run_ids == (running.run_id,)
        assert "by zero" in (await engine.workflow.wait(retry.run_id)).error


async def test_a_job_warns_for_as_long_as_its_target_or_its_input_is_wrong(db):
    async with Engine(db, plugins=[plugin]) as engine:

        async def warning(command, input):
            await engine.cron.update("j", command=command, input=input)
            (job,) = await engine.cron.list()
            return job.warning

        assert "no pipeline 'p'" in (await engine.cron.create("j", "0 0 29 2 *", "pipeline://p")).warning
        await engine.pipelines.create(triggered(inputSchema={"required": ["city"]}))
        assert "city" in await warning("pipeline://p", {})
        assert await warning("pipeline://p", {"city": "Oslo"}) is None
        await engine.pipelines.update("p", enabled=False)
        assert "is disabled" in (await engine.cron.get("j")).warning
        assert "did you mean 't/divide'" in await warning("plugin://t/divid", {"n": 1})
        assert "params.n" in await warning("plugin://t/divide", {"n": "one"})
        assert await warning("plugin://t/divide", {"n": 1}) is None
        assert "KeyError" in await warning("plugin://t/ship", {"order": {"currency": "xyz"}})
        assert "collection" in await warning("plugin://records/list", {})


@virtual_time
async def test_a_job_does_not_warn_of_a_function_that_another_node_has_run(memory):
    async with Engine(memory) as engine, Engine(memory, plugins=[plugin]):
        assert (await engine.cron.create("j", "* * * * *", "plugin://t/divide", {"n": 1})).warning
        await asyncio.sleep(MINUTE + 1)

        assert (await engine.cron.get("j")).warning is None


@virtual_time
@pytest.mark.parametrize("is_deleted", [False, True])
async def test_a_job_runs_once_its_mistyped_function_is_corrected(memory, is_deleted):
    async with nodes(memory, plugins=[plugin]) as engine:
        await engine.cron.create("j", "* * * * *", "plugin://t/divid", {"n": 1})
        await asyncio.sleep(MINUTE + 1)
        if is_deleted:
            await engine.cron.delete("j")
        correct = engine.cron.create if is_deleted else engine.cron.update
        await correct("j", "* * * * *", "plugin://t/divide", {"n": 1})
        await asyncio.sleep(MINUTE)

        assert [run.status for run in await runs_of(engine)] == ["cancelled", "completed"]


@virtual_time
@pytest.mark.parametrize("command", [None, "pipeline://p"])
async def test_a_call_that_blocks_nothing_waits_for_its_worker_though_its_job_is_deleted_or_changed(
    memory, command
):
    async with Engine(memory) as engine:
        await engine.pipelines.create(triggered())
        await engine.cron.create("j", "* * * * *", "plugin://t/divide", {"n": 1})
        await asyncio.sleep(MINUTE + 1)
        await (engine.cron.update("j", command=command) if command else engine.cron.delete("j"))
        await asyncio.sleep(MINUTE)
        assert len(await runs_of(engine, "pipeline.p")) == bool(command)

        async with Engine(memory, plugins=[plugin]):
            (call,) = await runs_of(engine, "cron.j")
            assert (await engine.workflow.wait(call.run_id)).status == "completed"


@virtual_time
async def test_correcting_a_command_cancels_only_the_calls_that_no_node_can_run(memory):
    async with Engine(memory, plugins=[plugin]) as engine:
        await engine.cron.create("j", "* * * * *", "plugin://t/divide", {"n": 1, "seconds": 10 * MINUTE})
        await asyncio.sleep(2 * MINUTE + 1)
        await engine.cron.update("j", command="plugin://t/divid")
        await asyncio.sleep(MINUTE)
        await engine.cron.update("j", command="plugin://t/divide")
        await asyncio.sleep(1)

        assert [run.status for run in await runs_of(engine)] == ["running", "pending", "cancelled"]


async def test_the_command_line_shows_the_run_of_a_call(db_file):
    async with Engine(db_file, plugins=[plugin]) as engine:
        await engine.cron.create("j", "0 0 29 2 *", "plugin://t/divide", {"n": 42})
        await make_overdue(engine, ms("2024-02-29T00:00Z"), kind="job", name="j")
        (run,) = await until(lambda: runs_of(engine))
        await engine.workflow.wait(run.run_id)
    command = [sys.executable, "-m", "stepwell", "runs", "show", run.run_id, "--db", db_file]
    shown = await asyncio.to_thread(subprocess.check_output, command, text=True)

    assert all(part in shown for part in ("cron.j", "completed", "call", "42"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"schedule": "daily"}, "needs 5 fields"),
        ({"schedule": "0 0 30 2 *"}, "impossible day of month"),
        ({"schedule": 5}, "schedule"),
        ({"timezone": "Europe/Berln"}, "Europe/Berlin"),
        ({"catch_up": "some"}, "catchUp"),
        ({"command": "https://example.com"}, "write pipeline://NAME or plugin://"),
        ({"command": "plugin://t"}, "is not a command"),
        ({"command": 5}, "is not a command"),
        ({"input": [1]}, "must be an object"),
    ],
)
async def test_a_bad_job_or_change_is_refused_and_leaves_the_job_as_it_was(memory, change, message):
    good = {"schedule": "0 0 29 2 *", "command": "plugin://t/divide"}
    async with Engine(memory) as engine:
        job = await engine.cron.create("j", **good)
        with pytest.raises(InvalidError, match=message):
            await engine.cron.create("k", **good | change)
        with pytest.raises(InvalidError, match=message):
            await engine.cron.update("j", **change)
        with pytest.raises(ConflictError, match="already exists"):
            await engine.cron.create("j", **good)

        assert (await engine.cron.list()).data == [job]
