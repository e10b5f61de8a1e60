"""The events that a runner sends to its listeners."""

import asyncio
import sys

import pytest

from stepwell import InvalidError
from stepwell.steps import PipelineRunner
from tests.steps.making import Gate, fail, failing_once, statuses, typed

STATE, STATUS = "pipeline:state-changed", "pipeline:step-status-changed"


def heard(runner, event):
    runner.on(event, (events := []).append)
    return events


def moves(changes):
    return [f"{each.step_name} {each.previous_status}>{each.new_status}" for each in changes]


async def test_each_transition_is_emitted_as_a_change_and_as_the_whole_state():
    runner = PipelineRunner([typed("a"), typed("b", fail), typed("c")])
    changes, states = heard(runner, STATUS), heard(runner, STATE)

    result = await runner.run()

    assert moves(changes) == [
        "a pending>running",
        "a running>completed",
        "b pending>running",
        "b running>failed",
        "c pending>skipped",
    ]
    assert [(state.status, *statuses(state.steps).values()) for state in states] == [
        ("running", "running", "pending", "pending"),
        ("running", "completed", "pending", "pending"),
        ("running", "completed", "running", "pending"),
        ("running", "completed", "failed", "pending"),
        ("running", "completed", "failed", "skipped"),
        ("failed", "completed", "failed", "skipped"),
    ]
    assert states[-1] == result.state
    assert [each.error for each in changes] == [None, None, None, "ValueError: no good", None]
    assert [each.metrics is not None for each in changes] == [False, True, False, True, False]


async def test_a_cancelled_run_ends_with_its_final_state():
    runner = PipelineRunner([typed("a", gate := Gate()), typed("b")])
    changes, states = heard(runner, STATUS), heard(runner, STATE)
    running = asyncio.create_task(runner.run())
    await gate.reached.wait()
    assert moves(changes) == ["a pending>running"]

    runner.cancel()

    assert (await running).state == states[-1]
    assert states[-1].status == "cancelled"
    assert moves(changes[1:]) == ["a running>cancelled", "b pending>skipped"]


@pytest.mark.virtual_time
async def test_a_step_is_waiting_between_its_attempts():
    runner = PipelineRunner([failing_once("a", retries=1)])
    changes = heard(runner, STATUS)

    await runner.run()

    assert moves(changes[1:]) == ["a running>waiting", "a waiting>running", "a running>completed"]


async def test_a_result_from_a_checkpoint_is_reported_as_cached():
    runner = PipelineRunner([typed("a", checkpoint=True)])
    changes = heard(runner, STATUS)

    await runner.run(1, run_id=(await runner.run(1)).run_id)

    assert [each.cached for each in changes if each.new_status == "completed"] == [False, True]


async def fail_later(event):
    await asyncio.sleep(0)
    raise ValueError("no good")


@pytest.mark.parametrize(
    "listener", [lambda event: 1 / 0, lambda event: sys.exit(), fail_later, lambda: None]
)
async def test_a_listener_that_raises_is_logged_and_harms_neither_the_run_nor_the_others(listener, caplog):
    runner = PipelineRunner([typed("a")])
    runner.on(STATUS, listener)
    changes = heard(runner, STATUS)

    assert (await runner.run(7)).output == 7
    assert len(changes) == 2
    assert caplog.messages == [f"a listener for {STATUS} failed"] * 2


@pytest.mark.virtual_time
async def test_async_listeners_hold_up_no_step_and_finish_before_the_run_returns():
    runner, changes = PipelineRunner([typed("a"), typed("b", lambda value, ctx: len(changes))]), []

    async def slowly(change):
        await asyncio.sleep(1)
        changes.append(change)

    runner.on(STATUS, slowly)

    assert (await runner.run()).output == 0
    assert len(changes) == 4


@pytest.mark.virtual_time
async def test_a_listener_that_never_returns_does_not_keep_the_result():
    runner = PipelineRunner([typed("a")])
    runner.on(STATUS, lambda change: asyncio.Event().wait())

    assert (await runner.run(7)).output == 7


async def test_a_listener_hears_only_what_happens_while_it_listens():
    changes, stops = [], []
    begin = typed("a", lambda value, ctx: stops.append(runner.on(STATUS, changes.append)))
    runner = PipelineRunner([typed("first"), begin, typed("b", lambda value, ctx: stops[0]())])

    await runner.run()

    assert moves(changes) == ["a running>completed", "b pending>running"]


async def test_the_whole_state_is_built_only_for_a_listener(monkeypatch):
    built = []
    monkeypatch.setattr("stepwell.steps.listeners.pipeline_state", built.append)
    runner = PipelineRunner([typed("a")])
    heard(runner, STATUS)
    await runner.run()
    assert built == []

    heard(runner, STATE)
    await runner.run()
    assert len(built) == 3


async def test_reports_and_a_plugins_own_events_reach_their_listeners():
    def tell(value, ctx):
        ctx.report("half way", {"done": 5})
        ctx.plugin.emit("found", [1])

    runner = PipelineRunner([typed("a", tell)], name="shop")
    reports, found = heard(runner, "pipeline:step-reported"), heard(runner, "shop:found")

    await runner.run()

    assert [(each.step_name, each.line) for each in reports] == [("a", "half way"), ("a", "shop:found")]
    assert [each.data for each in reports + found] == [{"done": 5}, [1], [1]]


@pytest.mark.parametrize("event", ["state-changed", "pipeline:step-changed"])
def test_a_mistyped_event_is_refused(event):
    with pytest.raises(InvalidError, match=f"there is no event '{event}'; use {STATE}"):
        PipelineRunner([typed("a")]).on(event, print)
