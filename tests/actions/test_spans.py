"""OpenTelemetry spans."""

import asyncio
import subprocess
import sys

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from stepwell import Engine, MemoryDatabase, Plugin, StepContext, workflow
from tests.building import call, pipeline

t = Plugin("t")


@t.function
def in_a_thread():
    return trace.get_current_span().name


@t.function
async def on_the_loop():
    await asyncio.sleep(0)
    return trace.get_current_span().name


@t.function
async def flaky(ctx: StepContext, text: str):
    if ctx.attempt == 1:
        raise ValueError(text)
    return text


@t.function
async def hang():
    await asyncio.Future()


@workflow
async def twice(ctx):
    return [await ctx.step(in_a_thread), await ctx.wait_for_signal("go"), await ctx.step(in_a_thread)]


@pytest.fixture
def provider(monkeypatch):
    """A tracer provider. It is patched in, because a process may set the global provider only once."""
    provider = TracerProvider(shutdown_on_exit=False)
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return provider


@pytest.fixture
def spans(provider):
    provider.add_span_processor(SimpleSpanProcessor(exporter := InMemorySpanExporter()))
    return exporter.get_finished_spans


async def finish(*steps):
    async with Engine(":memory:", plugins=[t]) as engine:
        await engine.pipelines.run(pipeline(*steps), run_id="r")
        return await engine.workflow.wait("r")


async def test_a_span_is_current_while_its_step_runs_and_is_no_other_steps_parent(spans):
    run = await finish(
        call("a", "t/in_a_thread"), call("b", "t/on_the_loop"), call("c", "t/on_the_loop", ["b"])
    )
    assert run.output == {"a": "step a", "c": "step c"}
    assert [span.parent for span in spans()] == [None] * 3


@pytest.mark.virtual_time
async def test_each_attempt_has_a_span_with_its_outcome_and_none_of_its_data(spans):
    await finish(
        call("a", "t/flaky", params={"text": "private"}, retries=1), call("b", "t/hang", ["a"], timeout=5)
    )
    assert [dict(span.attributes) for span in spans()] == [
        {
            "stepwell.run_id": "r",
            "stepwell.step": key,
            "stepwell.step_type": "plugin",
            "stepwell.attempt": attempt,
            "stepwell.outcome": outcome,
        }
        for key, attempt, outcome in [("a", 1, "failed"), ("a", 2, "completed"), ("b", 1, "timed_out")]
    ]
    assert [span.status.is_ok for span in spans()] == [False, True, False]
    assert not any("private" in span.to_json() for span in spans())


async def test_a_replay_makes_no_span(spans):
    database = MemoryDatabase()
    async with Engine(database, workflows=[twice]) as engine:
        await engine.workflow.start(twice, run_id="r")
        await engine.idle()
    async with Engine(database, workflows=[twice]) as engine:
        await engine.workflow.send_signal("r", "go")
        assert (await engine.workflow.wait("r")).output == ["step in_a_thread", None, "step in_a_thread"]
    assert [span.attributes["stepwell.step"] for span in spans()] == ["in_a_thread", "in_a_thread:2"]


@pytest.mark.parametrize("hook", ["on_start", "on_end"])
async def test_a_broken_span_processor_fails_no_step(provider, hook, caplog):
    provider.add_span_processor(type("Broken", (SpanProcessor,), {hook: lambda *_, **__: 1 / 0})())
    assert (await finish(call("a", "t/in_a_thread"))).status == "completed"
    assert "ZeroDivisionError" in caplog.text


def test_a_run_loads_no_telemetry_unless_a_plugin_sets_it_up(tmp_path):
    (tmp_path / "p.json").write_text(
        '{"name": "p", "steps": [{"id": "a", "type": "plugin", "target": "t/f"}]}'
    )
    (tmp_path / "t.py").write_text("import stepwell\nt = stepwell.Plugin('t')\n@t.function\ndef f(): pass")
    script = "import sys, stepwell.cli as c; c.main(['run', 'p.json', '--plugins', '.']); print(*sys.modules)"

    def run():
        return subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)

    modules = set(run().stderr.split())
    assert "stepwell.actions.attempts.spans" in modules
    assert modules.isdisjoint({"opentelemetry", "prometheus_client", "starlette", "stepwell.client"})
    (tmp_path / "tracing.py").write_text(
        "from opentelemetry import trace\nfrom opentelemetry.sdk.trace import TracerProvider, export\n"
        "trace.set_tracer_provider(provider := TracerProvider())\n"
        "provider.add_span_processor(export.BatchSpanProcessor(export.ConsoleSpanExporter()))"
    )
    assert '"name": "step a"' in run().stderr
